package passes

import (
	"slices"

	"scoria/compiler/ir"
)

const (
	// usualFactor is how many iterations run at once where the source does not say.
	usualFactor = 4
	// maxFactor bounds what the source may ask for.
	maxFactor = 32
	// partialBudget is how many instructions a loop may grow to, unless the source asks.
	partialBudget = 256
)

// unrollPartly puts before a small counted loop a copy that does several
// iterations at once, so that their loads wait together. The loop itself does the rest.
//
//	for (; i < n; i++) f(i);    →   for (k = 0, m = n - i; k < m - 3; k += 4) { f(i++); f(i++); f(i++); f(i++); }
//	                                for (; i < n; i++) f(i);
func unrollPartly(u *unit) bool {
	forest := findLoops(u.f)
	var varying []uint8
	if u.target.CostlyDivergence && len(forest.loops) > 0 {
		varying = mayVary(u.f)
	}
	c := cloner{b: foldingBuilder(u.f)}
	room, changed := hugeKernel-u.f.Size(), false
	for _, l := range forest.loops {
		if !l.innermost || l.has(isConvergent) {
			continue
		}
		test, counted := forest.countTest(l)
		// Work-items with limits of their own would wait for each other in both loops.
		if !counted || varying != nil && varying[test.limit.ID] != 0 {
			continue
		}
		size, _ := unrollCost(l)
		factor, budget := usualFactor, partialBudget
		if hint := l.head.Unroll; hint > 0 {
			factor, budget = min(hint, maxFactor), privateBudget
		}
		if factor > 1 && factor*size <= min(budget, room) {
			test.unroll(&c, forest, l, factor)
			room, changed = room-factor*size, true
		}
	}
	return changed
}

// isConvergent reports whether v involves the other work-items that have reached it.
func isConvergent(v *ir.Value) bool {
	return v.Op == ir.OpBarrier || v.Op == ir.OpNative && !v.IsPure()
}

// rounds returns the words that count the unrolled loop: from 0, by stride, while below end.
func (t *countTest) rounds(b *ir.Builder, forest *loopForest, l *loop, factor int) (stride, end *ir.Value) {
	// These bounds keep the words from overflowing. A step away from the limit is beyond its bound.
	const longestDistance, longestStep = 1 << 30, 1 << 30 / maxFactor
	distance, step := t.span(b, forest, l)
	distance = b.Select(b.BinaryInt(ir.OpULt, distance, longestDistance), distance, b.Int(distance.Type, longestDistance))
	fits := b.BinaryInt(ir.OpULe, step, longestStep)
	distance = b.Select(fits, distance, b.Zero(distance.Type))
	step = b.Select(fits, b.Resize(step, ir.I32, false), b.Zero(ir.I32))
	end = b.Binary(ir.OpSub, b.Resize(distance, ir.I32, false), b.BinaryInt(ir.OpMul, step, int64(factor-1)))
	return b.BinaryInt(ir.OpMul, step, int64(factor)), end
}

func (t *countTest) unroll(c *cloner, forest *loopForest, l *loop, factor int) {
	b, f, head := c.b, c.b.Body, l.head
	b.Block = l.preheader(f)
	stride, end := t.rounds(b, forest, l, factor)

	// The new loop's head goes on the way into the old one.
	top, body := f.SplitEdge(b.Block, head), f.NewBlock()
	entry := head.PredIndex(top)
	var incoming []*ir.Value
	for _, phi := range head.Phis() {
		phi.Args[entry] = top.Append(f.NewValue(ir.OpPhi, phi.Type, phi.Args[entry]))
		incoming = append(incoming, phi.Args[entry])
	}
	done := top.Append(f.NewValue(ir.OpPhi, ir.I32, b.Zero(ir.I32)))
	top.Exit, top.Control = ir.If, top.Append(f.NewValue(ir.OpSLt, ir.Bool, done, end))
	top.AddSucc(body)
	slices.Reverse(top.Succs)

	test := t.block.Control
	t.block.Control = b.Bool(forest.contains(l, t.block.Succs[0]))
	b.Block = copyIterations(c, forest, l, body, incoming, 1-entry, factor)
	t.block.Control = test
	incoming = append(incoming, b.Binary(ir.OpAdd, done, stride))
	b.Jump(top)
	for i, phi := range top.Phis() {
		phi.Args = append(phi.Args, incoming[i])
	}
}
