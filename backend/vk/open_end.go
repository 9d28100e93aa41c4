package vk

import (
	"slices"
	"sync/atomic"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

// A batch ends with a barrier, for later batches and for the host. That takes a tenth of a short launch that is
// waited for, and is often in vain: the fence orders the launch before what is submitted later, and the host reads
// nothing of it. So a launch that is alone, in a device's only stream, may have an open end. A batch that
// follows it closely starts with the barrier.

// closedAfterRead is the number of launches that keep their barrier once the host has read the window.
const closedAfterRead = 64

// openEnds is what a queue knows of those. It numbers its batches in the order that they are submitted.
type openEnds struct {
	// submitted is guarded by the queue's lock.
	submitted uint64
	// opened is the last batch with an open end, retired the last retired one, and closed the last of those without.
	opened, retired, closed atomic.Uint64
	streams                 atomic.Int32
	// toClose counts down from closedAfterRead.
	toClose atomic.Int32
}

func (e *openEnds) submit(b *batch) {
	e.submitted++
	if b.number = e.submitted; b.open {
		e.opened.Store(b.number)
	}
}

func (e *openEnds) retire(b *batch) {
	if e.retired.Store(b.number); !b.open {
		e.closed.Store(b.number)
	}
}

// letsHostRead reports whether all launches so far will have shown the host what they wrote to the window, once they are done.
func (e *openEnds) letsHostRead() bool {
	e.toClose.Store(closedAfterRead)
	return e.closed.Load() >= e.opened.Load()
}

// mayStayOpen decides for the launch that is being recorded.
func (b *batch) mayStayOpen() bool {
	l, e := &b.launch, &b.dev.queue.ends
	if c := &b.dev.config; !l.alone || !c.openEnds || c.unifiedMemory || e.streams.Load() > 1 {
		return false
	}
	if len(b.held) > 0 || l.kernel.code.Untraceable || slices.ContainsFunc(l.Args, isSeenOutside) {
		return false
	}
	return e.toClose.Load() <= 0 || e.toClose.Add(-1) < 0
}

// isSeenOutside reports whether the host or another device may read an argument's memory without a word to the stream.
func isSeenOutside(a backend.Arg) bool {
	b, isBuffer := a.Memory.Buffer.(*buffer)
	if !isBuffer {
		return a.Address != 0 || a.Image != nil
	}
	return b.shared || b.imported || b.external || b.mapped != nil && b.kind != windowPool
}

// followOpenEnd orders the batch after a launch with an open end, if one may be running.
func (b *batch) followOpenEnd() {
	if e := &b.dev.queue.ends; e.opened.Load() > e.retired.Load() {
		b.cmd.Barrier(vulkan.ComputeStage, deviceStages)
	}
}
