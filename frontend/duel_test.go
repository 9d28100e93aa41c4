package frontend

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// fight runs a duel in which each time is known before the next launch, and counts the challenger's launches.
func fight(timeOf func(launch int, challengers bool) float64) (won bool, launches int) {
	d := newDuel()
	for launch, over := 0, false; !over; launch++ {
		timed, challengers := d.nextTurn()
		launches += when(challengers, 1)
		if timed {
			over, won = d.score(challengers, timeOf(launch, challengers))
		}
	}
	return won, launches
}

func TestChallengerWinsOnlyByAClearAndSteadyLead(t *testing.T) {
	steady := func(share float64) func(int, bool) float64 {
		return func(_ int, challengers bool) float64 { return 1 + when(challengers, share-1) }
	}
	won, _ := fight(steady(0.9))
	assert.True(t, won)
	for name, timeOf := range map[string]func(int, bool) float64{
		"level":       steady(0.99),
		"unmeasured":  steady(0),
		"alternating": func(launch int, _ bool) float64 { return float64(2 + launch%2) },
		"speeding up": func(launch int, _ bool) float64 { return float64(20 - launch) },
	} {
		won, _ := fight(timeOf)
		assert.False(t, won, name)
	}
	won, launches := fight(steady(3))
	assert.False(t, won)
	assert.Equal(t, 2, launches)
}

func TestChallengerWaitsForItsFirstTime(t *testing.T) {
	d, launches := newDuel(), 0
	for range 100 {
		_, challengers := d.nextTurn()
		launches += when(challengers, 1)
	}
	assert.Equal(t, 2, launches)
}
