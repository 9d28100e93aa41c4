package passes

import "scoria/compiler/ir"

// How a loop without a hint is unrolled, and the most that one with a hint is.
const (
	defaultFactor = 4
	defaultBudget = 128
	maxFactor     = 32
)

// unrollPartially puts before a short counting loop a copy that does several
// iterations at a time, so that their loads can be in flight together. The
// original does what is left.
//
//	for (; i < n; i += s) A(i);    →   for (; i < n && s <= (n-i)/4; i += 4*s) { A(i); ... A(i+3*s); }
//	                                   for (; i < n; i += s) A(i);
func unrollPartially(u *unit) bool {
	forest := findLoops(u.f)
	c := cloner{b: foldingBuilder(u.f)}
	changed := false
	for _, l := range forest.loops {
		count, ok := countingLoop(forest, l)
		if factor := u.unrollFactor(l); ok && factor > 1 {
			count.unroll(&c, factor)
			changed = true
		}
	}
	return changed
}

func (u *unit) unrollFactor(l *loop) int {
	size, _ := unrollCost(l)
	synchronises := func(v *ir.Value) bool { return v.Op == ir.OpBarrier || v.Op == ir.OpNative && !v.IsPure() }
	loads := func(v *ir.Value) bool { return v.Op == ir.OpLoad && v.Args[0].Type.Space != ir.Private }
	switch hint := l.head.Unroll; {
	case l.has(synchronises) || hint == ir.UnrollNever:
	case hint > 0 && size*min(hint, maxFactor) <= privateBudget:
		return 1 << log2(min(hint, maxFactor))
	case !u.target.SoftwareDevice && l.has(loads) && size*defaultFactor <= defaultBudget:
		return defaultFactor
	}
	return 1
}

// counter is a loop of two blocks that runs while index is below limit, and adds step to it.
type counter struct {
	*loop
	index, increment, limit, step *ir.Value
}

func countingLoop(forest *loopForest, l *loop) (c counter, ok bool) {
	test := l.head.Control
	if len(l.blocks) != 2 || len(l.head.Preds) != 2 || l.head.Exit != ir.If || l.latch.Exit != ir.Jump ||
		l.head.Succs[0] != l.latch || test.Op < ir.OpULt || test.Op > ir.OpSLe {
		return c, false
	}
	c = counter{loop: l, index: test.Args[0], limit: test.Args[1]}
	if c.index.Op != ir.OpPhi || c.index.Block != l.head {
		return c, false
	}
	c.increment = c.index.Args[l.head.PredIndex(l.latch)]
	for i, a := range c.increment.Args {
		if c.increment.Op == ir.OpAdd && a == c.index {
			c.step = c.increment.Args[1-i]
		}
	}
	return c, c.step != nil && forest.isOutside(l, c.step) && forest.isOutside(l, c.limit)
}

func (count counter) unroll(c *cloner, factor int) {
	b, head := c.b, count.head
	before := count.preheader(b.Body)
	entry, phis := head.PredIndex(before), head.Phis()
	fast := b.SplitEdge(before, head)
	rest := b.SplitEdge(fast, head)
	fast.Succs, rest.Preds = nil, nil
	fast.Unroll, head.Unroll = ir.UnrollNever, ir.UnrollNever

	c.grow()
	for _, phi := range phis {
		phi.Args[entry] = fast.Append(b.NewValue(ir.OpPhi, phi.Type, phi.Args[entry]))
		c.values[phi.ID] = phi.Args[entry]
	}
	b.Block = fast
	index, body := c.value(count.index), b.NewBlock()
	room := b.BinaryInt(ir.OpLShr, b.Binary(ir.OpSub, count.limit, index), log2(factor))
	b.Branch(b.Binary(ir.OpAnd, b.Binary(head.Control.Op, index, count.limit), b.Binary(ir.OpULe, count.step, room)), body, rest)

	// In the copies the index stays below the limit, so it does not wrap.
	flags := count.increment.Flags
	if unsignedComparison(head.Control.Op) == head.Control.Op {
		count.increment.Flags |= ir.NoUnsignedWrap
	}
	b.Block = body
	next := make([]*ir.Value, len(phis))
	for range factor {
		for _, block := range count.blocks {
			for _, v := range block.Values[len(block.Phis()):] {
				c.instruction(v)
			}
		}
		for i, phi := range phis {
			next[i] = c.value(phi.Args[1-entry])
		}
		for i, phi := range phis {
			c.values[phi.ID] = next[i]
		}
	}
	count.increment.Flags = flags
	b.Jump(fast)
	for i, phi := range fast.Phis() {
		phi.Args = append(phi.Args, next[i])
	}
	c.forget(count.blocks)
}
