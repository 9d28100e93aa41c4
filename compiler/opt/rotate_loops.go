package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// maxRotated is how many instructions of a loop's test are worth copying.
const maxRotated = 24

// RotateLoops moves a loop's test to its end. A driver that leaves a loop only
// there otherwise runs one extra iteration with all lanes inactive. A loop that work-items start at
// places of their own, as in a reduction, is left alone: that driver runs it a third more slowly when rotated.
//
//	while (c) X;    →   if (c) do X; while (c);
func RotateLoops(f *ir.Body) bool {
	loops := analysis.FindLoops(f)
	chosen := slices.DeleteFunc(slices.Clone(loops.All), func(l *analysis.Loop) bool {
		head := l.Head
		return !l.HasOneEntry() || head.Exit != ir.If || !loops.Leaves(l, head) || l.Latch.Exit != ir.Jump ||
			len(head.Values)-len(head.Phis()) > maxRotated || slices.ContainsFunc(head.Values, (*ir.Value).IsConvergent)
	})
	if len(chosen) > 0 {
		chosen = slices.DeleteFunc(chosen, startsApart(f, loops))
	}
	if len(chosen) == 0 {
		return false
	}
	rotated := make([]bool, f.NumBlocks())
	bodies := make([]*ir.Block, len(chosen))
	for i, l := range chosen {
		rotated[l.Head.ID] = true
		bodies[i] = l.Head.Succs[slices.IndexFunc(l.Head.Succs, func(s *ir.Block) bool { return loops.Contains(l, s) })]
	}
	// Each loop gets a new block for its new head, which no inner loop shares.
	for i, l := range chosen {
		f.SplitEdge(l.Head, bodies[i]).Unroll, l.Head.Unroll = l.Head.Unroll, 0
	}
	befores := make([]*ir.Block, len(chosen))
	for i, l := range chosen {
		befores[i] = l.Preheader(f)
	}
	var regs rewrite.Registers
	regs.Demote(f, func(def, _ *ir.Block) bool { return int(def.ID) < len(rotated) && rotated[def.ID] })
	c := rewrite.Cloner{B: rewrite.Folding(f), Leave: func(to *ir.Block) *ir.Block { return to }}
	c.Grow()
	for i, l := range chosen {
		copyHead(&c, befores[i], l.Head)
	}
	regs.Promote(f)
	return true
}

// startsApart returns a test of whether a loop counts from a value that depends on the work-item's id.
func startsApart(f *ir.Body, loops *analysis.Loops) func(*analysis.Loop) bool {
	divergent := analysis.IDDependence(f)
	invariance := analysis.FindInvariance(f, loops, analysis.Speculatable)
	return func(l *analysis.Loop) bool {
		test, counted := invariance.ExitTest(l)
		return counted && divergent[test.Start.ID] != 0
	}
}

// copyHead ends before with a copy of head, in place of its jump there.
func copyHead(c *rewrite.Cloner, before, head *ir.Block) {
	for _, phi := range head.Phis() {
		c.Values[phi.ID] = phi.Args[head.PredIndex(before)]
	}
	head.RemovePred(before)
	before.Exit, before.Succs = ir.Open, nil
	c.B.Block = before
	c.Region([]*ir.Block{head})
	c.Forget([]*ir.Block{head})
}
