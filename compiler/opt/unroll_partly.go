package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// countedLoop is a loop that is being unrolled.
type countedLoop struct{ *analysis.ExitTest }

// span computes, before the loop, two unsigned numbers: the test holds in every iteration k with k*step < distance.
func (t countedLoop) span(b *preheader) (distance, step *ir.Value) {
	extend := func(v *ir.Value) *ir.Value { return b.Resize(v, t.Value.Type, t.Value.Op == ir.OpSExt) }
	first, step := t.Start, b.invariant(t.Step)
	if t.Narrow() == t.Next {
		first = b.Binary(ir.OpAdd, first, step)
	}
	low, high, step := extend(first), b.invariant(t.Limit), extend(step)
	if t.Down {
		low, high, step = high, low, b.Binary(ir.OpSub, b.Zero(step.Type), step)
	}
	return b.Select(b.Binary(t.Op, low, high), b.Binary(ir.OpSub, high, low), b.Zero(low.Type)), step
}

const (
	// usualFactor is how many iterations run at once where the source does not say.
	usualFactor = 4
	// maxFactor bounds what the source may ask for.
	maxFactor = 32
	// partialBudget is how many instructions a loop may grow to, unless the source asks.
	partialBudget = 256
)

// UnrollPartly puts before a small counted loop a copy that does several
// iterations at once, so that their loads wait together. The loop itself does the rest.
//
//	for (; i < n; i++) f(i);    →   for (k = 0, m = n - i; k < m - 3; k += 4) { f(i++); f(i++); f(i++); f(i++); }
//	                                for (; i < n; i++) f(i);
func UnrollPartly(f *ir.Body, tuning *layout.Tuning) bool {
	loops := analysis.FindLoops(f)
	var divergent []uint8
	if tuning.CostlyDivergence && len(loops.All) > 0 {
		divergent = analysis.IDDependence(f)
	}
	invariance := analysis.FindInvariance(f, loops, analysis.Speculatable)
	c := rewrite.Cloner{B: rewrite.Folding(f)}
	room, changed := analysis.HugeKernel-f.Size(), false
	for _, l := range loops.All {
		if !l.IsInnermost || l.Has((*ir.Value).IsConvergent) {
			continue
		}
		test, counted := invariance.ExitTest(l)
		// Work-items with counts of their own would wait for each other in both loops.
		if !counted || divergent != nil && divergent[test.Start.ID]|divergent[test.Limit.ID] != 0 {
			continue
		}
		size, _ := unrollCost(l, 0)
		factor, budget := usualFactor, partialBudget
		if hint := l.Head.Unroll; hint > 0 {
			factor, budget = min(hint, maxFactor), privateBudget
		}
		if runsFewerThan(test, factor) {
			// A driver that knows less would unroll it in vain.
			if l.Head.Unroll == 0 && !test.Start.IsConst() {
				l.Head.Unroll, changed = ir.UnrollNever, true
			}
			continue
		}
		if factor > 1 && factor*size <= min(budget, room) {
			countedLoop{test}.unroll(&c, loops, l, factor)
			room, changed = room-factor*size, true
		}
	}
	return changed
}

// runsFewerThan reports whether a loop is known to take fewer than n steps to its limit,
// as one over a remainder does, or one in which a group's work-items share out a small tile.
func runsFewerThan(t *analysis.ExitTest, n int) bool {
	if t.Down || !t.Step.IsConst() || t.Step.Signed() <= 0 || !analysis.IsNonNegative(t.Start) {
		return false
	}
	return analysis.NonzeroBits(t.Limit)/t.Step.Int < uint64(n)
}

// rounds returns the words that count the unrolled loop: from 0, by stride, while below end.
func (t countedLoop) rounds(b *preheader, factor int) (stride, end *ir.Value) {
	// These bounds keep the words from overflowing. A step away from the limit is beyond its bound.
	const longestDistance, longestStep = 1 << 30, 1 << 30 / maxFactor
	distance, step := t.span(b)
	distance = b.Select(b.BinaryInt(ir.OpULt, distance, longestDistance), distance, b.Int(distance.Type, longestDistance))
	fits := b.BinaryInt(ir.OpULe, step, longestStep)
	distance = b.Select(fits, distance, b.Zero(distance.Type))
	step = b.Select(fits, b.ResizeUnsigned(step, ir.I32), b.Zero(ir.I32))
	end = b.Binary(ir.OpSub, b.ResizeUnsigned(distance, ir.I32), b.BinaryInt(ir.OpMul, step, int64(factor-1)))
	return b.BinaryInt(ir.OpMul, step, int64(factor)), end
}

func (t countedLoop) unroll(c *rewrite.Cloner, loops *analysis.Loops, l *analysis.Loop, factor int) {
	b, f, head := c.B, c.B.Body, l.Head
	stride, end := t.rounds(newPreheader(b, loops, l), factor)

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

	test := t.Block.Control
	t.Block.Control = b.Bool(loops.Contains(l, t.Block.Succs[0]))
	b.Block = copyIterations(c, loops, l, body, incoming, 1-entry, factor)
	t.Block.Control = test
	incoming = append(incoming, b.Binary(ir.OpAdd, done, stride))
	b.Jump(top)
	for i, phi := range top.Phis() {
		phi.Args = append(phi.Args, incoming[i])
	}
}
