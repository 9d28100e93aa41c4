package vk

import (
	"encoding/binary"
	"math"
	"math/bits"
	"sync"
	"sync/atomic"

	"scoria/backend"
	"scoria/internal/round"
)

// magnitudes are the bit lengths of the numbers that a launch's time may grow with: first that of
// its work-items, and then those of its by-value arguments, word by word. Late words share places.
type magnitudes [16]uint8

// growth returns the number of doublings by which m exceeds earlier ones.
func (m *magnitudes) growth(earlier *magnitudes) (doublings int) {
	for i := range m {
		doublings += max(int(m[i])-int(earlier[i]), 0)
	}
	return doublings
}

// workload is what a launch's time is estimated from.
type workload struct {
	// items counts the lanes that the groups occupy, and no fewer than the device runs side by side.
	items      uint64
	magnitudes magnitudes
}

// groupGrid returns the number of groups along each dimension.
func groupGrid(r *backend.NDRange) (grid backend.Extent) {
	// Most launches leave a dimension or two unused, and a division takes long.
	grid = r.Global
	for d, local := range r.Local {
		if local > 1 {
			grid[d] = (grid[d]-1)/local + 1
		}
	}
	return grid
}

// groupLanes returns the lanes that one group occupies.
func (d *device) groupLanes(r *backend.NDRange) uint64 {
	return round.Up(volume(r.Local), uint64(d.info.GroupMultiple))
}

func (d *device) workloadOf(l *backend.Launch) (w workload) {
	w.items = max(volume(groupGrid(&l.Range))*d.groupLanes(&l.Range), d.pace.narrowest)
	w.magnitudes[0] = uint8(bits.Len64(volume(l.Range.Global)))
	words := 0
	for i := range l.Args {
		for rest := l.Args[i].Bytes; len(rest) > 0; words++ {
			var word [4]byte
			rest = rest[copy(word[:], rest):]
			value := int32(binary.LittleEndian.Uint32(word[:]))
			magnitude := &w.magnitudes[1+words%(len(w.magnitudes)-1)]
			*magnitude = max(*magnitude, uint8(bits.Len32(uint32(value^value>>31))))
		}
	}
	return w
}

// estimate is the nanoseconds of the device that each item of a workload is expected to take.
type estimate struct {
	perItem float64
	// measured is the part of perItem that has been seen. The rest is a guess.
	measured float64
}

func (e estimate) guessed() bool { return e.perItem > e.measured }

type measurement struct {
	perItem    float64
	magnitudes magnitudes
}

// extrapolate takes the time to grow in proportion to each number that has grown.
func (m *measurement) extrapolate(to *magnitudes) estimate {
	const mostDoublings = 64
	return estimate{math.Ldexp(m.perItem, min(to.growth(&m.magnitudes), mostDoublings)), m.perItem}
}

// cost is what is known of the time that a kernel takes.
type cost struct {
	// prior is the time of an item as the code suggests it, which is about the most that it can be without loops.
	prior float64
	loops bool
	// launches counts those that could have been timed.
	launches atomic.Uint32

	mu sync.Mutex
	// worst has the longest time and the greatest magnitudes of all measurements.
	latest, worst measurement
}

// guess sets the prior, given the time that one instruction of one work-item takes.
func (c *cost) guess(module []uint32, perInstruction float64) {
	const (
		header    = 5
		loopMerge = 246
		// iterations is assumed of a kernel with loops.
		iterations = 256
	)
	for i := header; i < len(module); i += max(int(module[i]>>16), 1) {
		c.prior += perInstruction
		c.loops = c.loops || uint16(module[i]) == loopMerge
	}
	if c.loops {
		c.prior *= iterations
	}
}

func (c *cost) estimate(w *workload) estimate {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.latest.perItem == 0 {
		return estimate{perItem: c.prior}
	}
	e := c.latest.extrapolate(&w.magnitudes)
	if !e.guessed() {
		return e
	}
	if bound := c.worst.extrapolate(&w.magnitudes); bound.perItem < e.perItem {
		e = bound
	}
	if !c.loops {
		e.perItem = min(e.perItem, max(c.prior, e.measured))
	}
	return e
}

// learn notes the nanoseconds that a workload took.
func (c *cost) learn(w *workload, time float64) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.latest = measurement{max(time, 1) / float64(w.items), w.magnitudes}
	c.worst.perItem = max(c.worst.perItem, c.latest.perItem)
	for i, magnitude := range w.magnitudes {
		c.worst.magnitudes[i] = max(c.worst.magnitudes[i], magnitude)
	}
}
