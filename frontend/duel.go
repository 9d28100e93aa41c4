package frontend

import "math"

// A duel times launches of a challenger in turn with those of the holder. The challenger wins only if each of
// its times is clearly under each of the holder's, which chance alone would bring about in under one duel of 70.
type duel struct {
	// warm is set once the challenger has run, since drivers leave work for a pipeline's first launch.
	warm bool
	// begun counts the turns that have been given out, and ended those whose time is known.
	begun, ended                  int
	holdersBest, challengersWorst float64
}

// turns says which launches are the challenger's. The order is fair to a kernel whose times drift, or alternate.
var turns = [...]bool{false, true, true, false, false, true, true, false}

const (
	// openingTurns are timed before the others begin, so that a poor challenger runs only twice.
	openingTurns = 2
	// clearLead is the most of the holder's time that a winner takes.
	clearLead = 0.97
)

func newDuel() *duel { return &duel{holdersBest: math.Inf(1)} }

// nextTurn reports whether to time a launch, and whose that is.
func (d *duel) nextTurn() (timed, challengers bool) {
	if !d.warm {
		d.warm = true
		return false, true
	}
	if d.begun == len(turns) || d.begun == openingTurns && d.ended < openingTurns {
		return false, false
	}
	d.begun++
	return true, turns[d.begun-1]
}

// score takes the time of a turn, which is 0 if it could not be measured.
func (d *duel) score(challengers bool, time float64) (over, won bool) {
	d.ended++
	if challengers {
		d.challengersWorst = max(d.challengersWorst, time)
	} else {
		d.holdersBest = min(d.holdersBest, time)
	}
	leads := time > 0 && d.challengersWorst <= clearLead*d.holdersBest
	over = !leads || d.ended == len(turns)
	return over, over && leads
}
