package vk

import (
	"bytes"
	"slices"
	"sync"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

// A program that waits for each launch also waits while it is recorded. So a pipeline keeps
// command buffers for the dispatches that it repeats on an idle queue, and those are only submitted.

const (
	// maxReruns serves a loop that takes a few buffers in turn.
	maxReruns = 4
	// worthKeeping is how often a dispatch must have come, since a command buffer is slow to make.
	worthKeeping = 32
)

// reruns has a pipeline's latest dispatches that were all of a batch.
type reruns struct {
	mu   sync.Mutex
	list [maxReruns]rerun
	// next is the one to replace.
	next int
}

type rerun struct {
	push   []byte
	groups [3]uint32
	open   bool
	seen   int
	// cmd has the dispatch once it has been seen often enough.
	cmd *vulkan.Commands
	// batches counts those that run cmd.
	batches int
}

// repeatable reports whether the current region is all that the batch will run, and refers to nothing of the batch's own.
func (b *batch) repeatable() bool {
	l := &b.launch
	if !l.alone || !b.dev.config.rerunLaunches || len(b.held) > 0 || b.meter.stamps > 0 {
		return false
	}
	// An image may need copies, even where it has no descriptor.
	if l.kernel.hasDescriptors() || slices.ContainsFunc(l.Args, func(a backend.Arg) bool { return a.Image != nil }) {
		return false
	}
	grid := groupGrid(&l.Range)
	return grid[0] == l.region[0].count && grid[1] == l.region[1].count && grid[2] == l.region[2].count
}

// borrow returns the kept form of a launch's dispatch, or nil if it has none. Trouble in making one only costs time.
func (c *reruns) borrow(l *launch, p *pipeline, open bool) *rerun {
	c.mu.Lock()
	defer c.mu.Unlock()
	r := c.find(l.push, l.groups(), open)
	if r == nil {
		return nil
	}
	if r.seen++; r.seen < worthKeeping {
		return nil
	}
	if r.seen == worthKeeping && r.record(p) != nil {
		r.seen = 0
		return nil
	}
	r.batches++
	return r
}

// find takes another's place for a new dispatch, unless that one is running.
func (c *reruns) find(push []byte, groups [3]uint32, open bool) *rerun {
	for i := range c.list {
		if r := &c.list[i]; r.groups == groups && r.open == open && bytes.Equal(r.push, push) {
			return r
		}
	}
	r := &c.list[c.next]
	if c.next = (c.next + 1) % maxReruns; r.batches > 0 {
		return nil
	}
	r.push, r.groups, r.open, r.seen = append(r.push[:0], push...), groups, open, 0
	return r
}

func (r *rerun) record(p *pipeline) (err error) {
	if r.cmd == nil {
		if r.cmd, err = p.kernel.dev.vk.NewCommands(); err != nil {
			return err
		}
	}
	if err := r.cmd.Begin(true); err != nil {
		return err
	}
	r.cmd.BeginLabel(p.kernel.name)
	r.cmd.Dispatch(p.handle, p.kernel.layout, r.push, r.groups)
	endCommands(r.cmd, r.open)
	return r.cmd.End()
}

func (c *reruns) giveBack(r *rerun) {
	c.mu.Lock()
	defer c.mu.Unlock()
	r.batches--
}

func (c *reruns) destroy(vk *vulkan.Device) {
	for i := range c.list {
		if cmd := c.list[i].cmd; cmd != nil {
			vk.Destroy(cmd)
		}
	}
}
