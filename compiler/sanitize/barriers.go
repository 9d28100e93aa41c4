package sanitize

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

// The layout.BarrierWords of a group's area. Those of its sub-groups follow.
const (
	arrivalWord = 0
	// There are two vote words, used in turn, so that a quick work-item's next vote cannot hide this one from a slow one.
	voteWords = 1
)

// checkBarriers takes every work-item through every barrier, so that none can hang the device, and
// tests there whether those that the source would have brought are all or none.
func (c *checker) checkBarriers() {
	lower.LockStep(c.Body, lower.Stepping{
		Meets:   func(v *ir.Value) bool { return v.Op == ir.OpBarrier },
		Replace: c.meet,
		Vote:    c.vote,
	})
}

func (c *checker) meet(b *ir.Builder, v, arrived *ir.Value) *ir.Value {
	c.b = b
	number := b.BinaryInt(ir.OpAdd, b.Get(c.shadows.meetings), 1)
	b.Set(c.shadows.meetings, number)
	found := c.compareArrival(v, number, arrived)
	if v.Flags&ir.Hidden == 0 && c.beginEpochs(v, number, arrived) {
		exhausted := c.and(arrived, b.Binary(ir.OpULe, b.Word(int(c.out.Tags.Epochs)), number))
		found.problem = b.Select(c.isZero(found.problem), c.wordIf(exhausted, int(layout.OutOfEpochs)), found.problem)
	}
	b.If(c.isNonZero(found.problem), func() { c.claim(c.placeOf(v), found) }, nil)
	scope := v.Args[1]
	if scope.Is(ir.ScopeSubgroup) {
		scope = b.Word(ir.ScopeWorkGroup)
	}
	c.barrier(v.Args[0], scope)
	return rewrite.Dropped
}

// barrier orders global memory whatever its flags, since the shadows are there.
func (c *checker) barrier(flags, scope *ir.Value) {
	c.b.OpInt(ir.OpBarrier, ir.ScopeWorkGroup, ir.Void, c.b.BinaryInt(ir.OpOr, flags, ir.FenceGlobal), scope)
}

// compareArrival swaps one word with the work-item before, in whatever order they come. If not all agree, two neighbours differ.
func (c *checker) compareArrival(v, number, arrived *ir.Value) finding {
	const numberShift = layout.LocalIDBits + 1
	b := c.b
	word := b.BinaryInt(ir.OpAdd, c.groupArea, arrivalWord)
	if v.Int == ir.ScopeSubgroup {
		word = b.Binary(ir.OpAdd, b.BinaryInt(ir.OpAdd, c.groupArea, layout.BarrierWords), c.shadows.subgroup)
	}
	arrival := c.wordIf(arrived, layout.ArrivedBit)
	own := c.or(b.BinaryInt(ir.OpShl, number, numberShift), c.or(arrival, c.localID))
	other := c.atomic(ir.AtomicExchange, word, own)
	differs := b.BinaryInt(ir.OpEq, b.BinaryInt(ir.OpLShr, b.Binary(ir.OpXor, own, other), layout.LocalIDBits), 1)
	return finding{c.wordIf(differs, int(layout.Divergent)), arrival, other}
}

// beginEpochs moves on the levels that a barrier orders, and reports whether there may be any.
func (c *checker) beginEpochs(v, number, arrived *ir.Value) (begun bool) {
	b, s := c.b, c.shadows
	last := b.Word(int(c.out.Tags.Epochs))
	epoch := b.BinaryInt(ir.OpShl, b.Select(b.Binary(ir.OpULt, number, last), number, last), int64(s.epochShift))
	for _, m := range [...]*memoryShadow{&s.local, &s.global} {
		if !m.isUsed || !mayHave(v.Args[0], m.fence) {
			continue
		}
		orders := c.and(arrived, c.isNonZero(b.BinaryInt(ir.OpAnd, v.Args[0], int64(m.fence))))
		for _, l := range m.levels {
			if l.Level == layout.WithinGroup && (l.actors == workItems || v.Int != ir.ScopeSubgroup) {
				b.Set(l.epoch, b.Select(orders, epoch, b.Get(l.epoch)))
				begun = true
			}
		}
	}
	return begun
}

func (c *checker) vote(b *ir.Builder, condition, number *ir.Value) *ir.Value {
	c.b = b
	word := b.Binary(ir.OpAdd, b.BinaryInt(ir.OpAdd, c.groupArea, voteWords), b.BinaryInt(ir.OpAnd, number, 1))
	b.If(condition, func() { c.atomic(ir.AtomicStore, word, number) }, nil)
	c.barrier(b.Word(0), b.Word(ir.ScopeWorkGroup))
	return b.Binary(ir.OpEq, c.atomic(ir.AtomicLoad, word), number)
}
