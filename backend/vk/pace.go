package vk

import (
	"math"
	"time"

	"scoria/backend"
)

// Times that are estimated are in nanoseconds.
const (
	millisecond = float64(time.Millisecond)
	// jobTime is what a job aims at. The shortest watchdogs, Panfrost's and msm's, allow five times as long.
	jobTime = 100 * millisecond
	// rowTime is for each row of a copy, of which some drivers make a dispatch.
	rowTime = float64(time.Microsecond)
)

const (
	// maxSlices bounds the command buffers of one launch.
	maxSlices = 1024
	// maxGuessedSlices is the factor by which a guess may multiply the slices of a launch.
	maxGuessedSlices = 32
	// fullSlice is the number of waves from which the half-empty last one of a slice costs little.
	fullSlice = 4
)

// pace is what a class of device is taken to do, at worst, until that is measured.
type pace struct {
	// wave is the most work-items that run at once, and narrowest the fewest.
	wave, narrowest uint64
	// The fewest items of a slice, by measurement and by guess.
	leastSlice, leastGuessedSlice uint64
	// longestJob is how long a slice may take in order to keep the device full.
	longestJob float64

	perInstruction, perByte float64
	// jobBytes is what a job copies or fills.
	jobBytes uint64
}

func paceOf(info *backend.Info, c *config) pace {
	units := uint64(info.ComputeUnits)
	p := pace{wave: 2048 * units, narrowest: 256 * units}
	if info.Kind == backend.DiscreteGPU {
		p.leastSlice, p.leastGuessedSlice, p.longestJob = p.wave, fullSlice*p.wave, 10*jobTime
		p.perInstruction, p.jobBytes = 0.125/float64(units), 1<<30
	} else {
		p.leastSlice, p.leastGuessedSlice, p.longestJob = p.narrowest, p.wave, 3*jobTime
		p.perInstruction, p.jobBytes = 1/float64(units), 128<<20
	}
	p.perByte = jobTime / float64(p.jobBytes)
	if !c.shortJobs {
		p.jobBytes = math.MaxInt64
	}
	return p
}

// sliceOf returns how many of a launch's items one job should run.
func (p *pace) sliceOf(items uint64, e estimate) uint64 {
	fitting := func(perItem float64) uint64 {
		within := func(time float64) uint64 { return uint64(min(time/perItem, float64(items))) }
		return max(within(jobTime), min(within(p.longestJob), fullSlice*p.wave), p.leastSlice)
	}
	slice := fitting(e.measured)
	if e.guessed() {
		slice = min(slice, max(fitting(e.perItem), p.leastGuessedSlice, (slice-1)/maxGuessedSlices+1))
	}
	return max(slice, (items-1)/maxSlices+1)
}
