package interpret

import (
	"math"
	"unsafe"

	"scoria/compiler/ir"
)

// clocks order accesses. Time advances at each barrier, and from each group to the next.
type clocks struct {
	now, groupStart uint32
	// The last barrier that ordered each kind of memory.
	localFence, globalFence uint32
	// synchronises is set once an atomic operation has run, by which work-items may order their other accesses.
	synchronises bool
}

func (c *clocks) startGroup() {
	c.passBarrier(ir.FenceLocal | ir.FenceGlobal)
	c.groupStart = c.now
}

func (c *clocks) passBarrier(fences uint64) {
	c.now++
	if fences&ir.FenceLocal != 0 {
		c.localFence = c.now
	}
	if fences&ir.FenceGlobal != 0 {
		c.globalFence = c.now
	}
}

// A stamp says who made an access, and when. That of no access has the time 0.
type stamp struct{ item, time uint32 }

// several is the item of accesses by more than one work-item.
const several = math.MaxUint32

// A history is the accesses of one byte that a later one may race with.
type history struct {
	read, write stamp
	// atomic is set if the write was the atomic operation op.
	atomic bool
	op     ir.AtomicOp
}

const historyPageSize = 256

type historyPage [historyPageSize]history

// histories calls visit for each byte of a span, if it is one in which races are looked for.
func (w *workItem) histories(s span, visit func(*history)) {
	if !w.judges() || s.space != ir.GlobalSpace && s.space != ir.Local {
		return
	}
	if s.history == nil {
		s.history = map[int]*historyPage{}
	}
	var page *historyPage
	for at := s.offset; at < s.offset+s.size; at++ {
		if page == nil || at%historyPageSize == 0 {
			page = s.history[at/historyPageSize]
		}
		if page == nil {
			w.charge(s.space, uint64(unsafe.Sizeof(*page)))
			page = new(historyPage)
			s.history[at/historyPageSize] = page
		}
		visit(&page[at%historyPageSize])
	}
}

// isConcurrent reports whether nothing orders an earlier access before one that the work-item makes now.
func (w *workItem) isConcurrent(earlier stamp, space ir.Space) bool {
	fence := w.globalFence
	if space == ir.Local {
		fence = w.localFence
	}
	return earlier.time != 0 && (earlier.time < w.groupStart || earlier.time >= fence && earlier.item != w.index)
}

// join returns the stamp that stands for an earlier access and for one that the work-item makes now.
func (w *workItem) join(earlier stamp, space ir.Space) stamp {
	switch {
	case !w.isConcurrent(earlier, space):
		return stamp{w.index, w.now}
	case earlier.time < w.groupStart:
		return earlier
	}
	return stamp{several, w.now}
}

func (w *workItem) race(v *ir.Value, s span, verb, otherVerb string) {
	if w.synchronises {
		unsupported("kernels that may order their accesses by atomic operations")
	}
	w.fail(v, "%s %v memory that another work-item %s, with no barrier between them", verb, s.space, otherVerb)
}

func (w *workItem) noteRead(v *ir.Value, s span) {
	w.histories(s, func(h *history) {
		if w.isConcurrent(h.write, s.space) {
			w.race(v, s, "reads", "writes")
		}
		h.read = w.join(h.read, s.space)
	})
}

func (w *workItem) noteWrite(v *ir.Value, s span, changesNothing bool) {
	w.histories(s, func(h *history) {
		if w.isConcurrent(h.read, s.space) {
			w.race(v, s, "writes", "reads")
		}
		if w.isConcurrent(h.write, s.space) {
			if !changesNothing || h.atomic {
				w.race(v, s, "writes", "writes")
			}
			w.noteLapse(v, "writes the same value as another work-item, with no barrier between them")
		}
		h.write, h.atomic = w.join(h.write, s.space), false
	})
}

// noteAtomic reports whether what the operation leaves is the same in any order of the work-items.
func (w *workItem) noteAtomic(v *ir.Value, s span, op ir.AtomicOp) (settled bool) {
	settled = true
	w.histories(s, func(h *history) {
		contended := w.isConcurrent(h.write, s.space)
		if contended && !h.atomic || w.isConcurrent(h.read, s.space) {
			w.race(v, s, "updates", "uses without an atomic operation")
		}
		settled = settled && (!contended || commute(h.op, op))
		h.write, h.atomic, h.op = w.join(h.write, s.space), true, op
	})
	w.synchronises = true
	return settled
}
