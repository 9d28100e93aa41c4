package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// maxRotated is how many instructions of a loop's test are worth copying.
const maxRotated = 24

// rotateLoops moves a loop's test to its end. Lavapipe leaves a loop only
// there, so after a test at the start it runs the whole body once more, for nobody.
//
//	while (c) X;    →   if (c) do X; while (c);
func rotateLoops(u *unit) bool {
	if !u.target.TestsAtEnd {
		return false
	}
	f := u.f
	forest := findLoops(f)
	loops := slices.DeleteFunc(slices.Clone(forest.loops), func(l *loop) bool {
		head := l.head
		return !l.hasOneEntry() || head.Exit != ir.If || !forest.leaves(l, head) || l.latch.Exit != ir.Jump ||
			len(head.Values)-len(head.Phis()) > maxRotated || slices.ContainsFunc(head.Values, isConvergent)
	})
	if len(loops) == 0 {
		return false
	}
	rotated := make([]bool, f.NumBlocks())
	bodies := make([]*ir.Block, len(loops))
	for i, l := range loops {
		rotated[l.head.ID] = true
		bodies[i] = l.head.Succs[slices.IndexFunc(l.head.Succs, func(s *ir.Block) bool { return forest.contains(l, s) })]
	}
	// Each loop gets a new block for its new head, which no inner loop shares.
	for i, l := range loops {
		f.SplitEdge(l.head, bodies[i]).Unroll, l.head.Unroll = l.head.Unroll, 0
	}
	befores := make([]*ir.Block, len(loops))
	for i, l := range loops {
		befores[i] = l.preheader(f)
	}
	var regs registers
	regs.demote(f, func(def, _ *ir.Block) bool { return int(def.ID) < len(rotated) && rotated[def.ID] })
	c := cloner{b: foldingBuilder(f), leave: func(to *ir.Block) *ir.Block { return to }}
	c.grow()
	for i, l := range loops {
		copyHead(&c, befores[i], l.head)
	}
	regs.promote(f)
	return true
}

// copyHead ends before with a copy of head, in place of its jump there.
func copyHead(c *cloner, before, head *ir.Block) {
	for _, phi := range head.Phis() {
		c.values[phi.ID] = phi.Args[head.PredIndex(before)]
	}
	head.RemovePred(before)
	before.Exit, before.Succs = ir.Open, nil
	c.b.Block = before
	c.region([]*ir.Block{head})
	c.forget([]*ir.Block{head})
}
