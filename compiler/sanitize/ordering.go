package sanitize

import (
	"slices"

	"scoria/compiler/ir"
)

// ordering stands in for happens-before through atomics, which would need a vector clock for each work-item.
// Two accesses count as ordered if a release can follow the first, and the second can follow an acquisition.
// That never blames a lock or a flag that is used rightly, and misses some that are not. Its slices go by value ID.
type ordering struct {
	published, acquired []bool
	// signals are the writes that carry a release to other work-items, and receipts the reads that may see one.
	signals, receipts []bool
}

// findOrdering returns nil if the kernel releases nothing of the memory with some fence flag, to the group or to the device.
func (c *checker) findOrdering(fence uint64, toDevice bool) *ordering {
	reaches := func(scope *ir.Value) bool {
		return !scope.Is(ir.ScopeWorkItem) && (!toDevice || !scope.Is(ir.ScopeWorkGroup) && !scope.Is(ir.ScopeSubgroup))
	}
	// orders reports whether v has an order other than relaxed and one more.
	orders := func(v *ir.Value, other uint64) bool {
		switch v.Op {
		case ir.OpBarrier:
			return toDevice && mayHave(v.Args[0], fence) && reaches(v.Args[1])
		case ir.OpFence:
			return mayHave(v.Args[0], fence) && !v.Args[1].Is(ir.Relaxed) && !v.Args[1].Is(other) && reaches(v.Args[2])
		case ir.OpAtomic:
			return !v.Args[1].Is(ir.Relaxed) && !v.Args[1].Is(other) && reaches(v.Args[2])
		default:
			return false
		}
	}
	beforeWrite := c.spread(backwards, c.isSharedWrite)
	releasesByFence := func(v *ir.Value) bool { return !v.IsAccess() && orders(v, ir.Acquire) && beforeWrite[v.ID] }
	releases := func(v *ir.Value) bool { return releasesByFence(v) || c.isSharedWrite(v) && orders(v, ir.Acquire) }
	if !c.Body.Contains(releases) {
		return nil
	}
	// In OpenCL 1.x the writer has a fence, and it is common for the reader to have none.
	anyReadAcquires := c.Body.Contains(releasesByFence)
	afterFence := c.spread(forwards, releasesByFence)
	beforeFence := c.spread(backwards, func(v *ir.Value) bool { return !v.IsAccess() && orders(v, ir.Release) })

	o := &ordering{published: c.spread(backwards, releases), signals: make([]bool, len(c.accesses)), receipts: make([]bool, len(c.accesses))}
	for v := range c.Body.Values {
		o.signals[v.ID] = c.isSharedWrite(v) && v.Op == ir.OpAtomic && (releases(v) || afterFence[v.ID])
		o.published[v.ID] = o.published[v.ID] || o.signals[v.ID]
		o.receipts[v.ID] = c.isSharedRead(v) && (anyReadAcquires || orders(v, ir.Release) || beforeFence[v.ID])
	}
	if !slices.Contains(o.receipts, true) {
		return nil
	}
	o.acquired = c.spread(forwards, func(v *ir.Value) bool { return o.receipts[v.ID] })
	return o
}

// mayHave reports whether fence flags may include one.
func mayHave(flags *ir.Value, fence uint64) bool { return !flags.IsConst() || flags.Int&fence != 0 }

// isShared reports whether v is an atomic or volatile access to memory that other work-items see.
func (c *checker) isShared(v *ir.Value) bool {
	return c.accesses[v.ID] != nil && v.Memory() != ir.PrivateMemory && (v.Op == ir.OpAtomic || v.Flags&ir.Volatile != 0)
}

func (c *checker) isSharedWrite(v *ir.Value) bool {
	return c.isShared(v) && v.Op == ir.OpAtomic && ir.AtomicOp(v.Int) != ir.AtomicLoad
}

func (c *checker) isSharedRead(v *ir.Value) bool { return c.isShared(v) && c.accesses[v.ID].used }

type direction bool

const (
	forwards  direction = true
	backwards direction = false
)

// spread marks, by ID, the instructions that can run after one of some sources, or else before.
func (c *checker) spread(way direction, isSource func(*ir.Value) bool) []bool {
	onward := func(block *ir.Block) []*ir.Block {
		if way == forwards {
			return block.Succs
		}
		return block.Preds
	}
	var work []*ir.Block
	for _, block := range c.Body.Blocks {
		if slices.ContainsFunc(block.Values, isSource) {
			work = append(work, onward(block)...)
		}
	}
	entered := make([]bool, c.Body.NumBlocks())
	for ; len(work) > 0; work = work[1:] {
		if block := work[0]; !entered[block.ID] {
			entered[block.ID] = true
			work = append(work, onward(block)...)
		}
	}
	marked := make([]bool, len(c.accesses))
	for _, block := range c.Body.Blocks {
		values, reached := slices.All(block.Values), entered[block.ID]
		if way == backwards {
			values = slices.Backward(block.Values)
		}
		for _, v := range values {
			marked[v.ID] = reached
			reached = reached || isSource(v)
		}
	}
	return marked
}

// beforeSignal makes the tags that a work-item has written reach whoever sees its signal.
func (c *checker) beforeSignal(a *access) {
	if c.shadows != nil && slices.ContainsFunc(c.shadows.orderings, func(o *ordering) bool { return o.signals[a.ID] }) {
		c.fence(ir.Release)
	}
}

// afterReceipt is the other half of beforeSignal.
func (c *checker) afterReceipt(a *access) {
	if c.shadows != nil && slices.ContainsFunc(c.shadows.orderings, func(o *ordering) bool { return o.receipts[a.ID] }) {
		c.fence(ir.Acquire)
	}
}

func (c *checker) fence(order int) {
	b := c.b
	b.Op(ir.OpFence, ir.Void, b.Word(ir.FenceGlobal), b.Word(order), b.Word(ir.ScopeDevice))
}
