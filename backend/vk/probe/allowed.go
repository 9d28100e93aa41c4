package probe

import (
	"math"
	"slices"
)

// An Interval is the results from Low to High, as unsigned numbers.
type Interval struct{ Low, High uint64 }

// Wanted returns the lanes as a device that is exactly right leaves them.
func (p *Probe) Wanted() []Lane {
	given, lanes := p.Lanes(), p.Lanes()
	for i := range lanes {
		lanes[i].Result, lanes[i].Ran = p.want(given, i), uint64(i+1)
	}
	return lanes
}

// Allowed returns the results that pass in a lane of Wanted, for a program that cannot call Judge. They lie around the
// wanted one, the zeros and the NaNs, each with or without the flag of truncation.
func (p *Probe) Allowed(wanted Lane) (allowed []Interval) {
	passes := func(got uint64) bool {
		return got == wanted.Result || p.accepts != nil && p.accepts(wanted.Inputs, got)
	}
	seeds := []uint64{wanted.Result, 0, 1 << 31, 0x7fc00000, 0xffc00000, 0x7e00, 0xfe00}
	if wanted.Result > math.MaxUint32 {
		seeds = []uint64{wanted.Result, 0x7ff8 << 48, 0xfff8 << 48}
	}
	if p.flagsTruncation {
		for _, seed := range append(slices.Clone(seeds), wanted.Result-1) {
			seeds = append(seeds, seed|truncatedFlag)
		}
	}
	for _, seed := range seeds {
		known := slices.ContainsFunc(allowed, func(i Interval) bool { return i.Low <= seed && seed <= i.High })
		if !known && passes(seed) {
			below := reach(seed, func(n uint64) bool { return passes(seed - n) })
			above := reach(math.MaxUint64-seed, func(n uint64) bool { return passes(seed + n) })
			allowed = append(allowed, Interval{seed - below, seed + above})
		}
	}
	return allowed
}

// reach returns how far a condition goes on holding from 0, up to a limit. It gallops, and then bisects.
func reach(limit uint64, holds func(uint64) bool) (distance uint64) {
	step := uint64(1)
	for ; step != 0 && step <= limit-distance && holds(distance+step); step *= 2 {
		distance += step
	}
	for step /= 2; step > 0; step /= 2 {
		if step <= limit-distance && holds(distance+step) {
			distance += step
		}
	}
	return distance
}
