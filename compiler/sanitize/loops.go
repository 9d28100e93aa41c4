package sanitize

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// A bad read gives zero, so a search that has run off its array would never end. A work-item that has made one therefore
// gets only layout.IterationsAfterFault more of those loops whose end depends on memory, and then returns.

// loopGuard is a place on a loop's back edge: an empty block, and the one after it.
type loopGuard struct {
	test, onward *ir.Block
	at           *ir.Position
}

// findUnboundedLoops makes room for a guard in each loop that no counter ends.
func (c *checker) findUnboundedLoops() {
	loops := analysis.FindLoops(c.Body)
	isCounter := func(v *ir.Value) bool {
		l := loops.Of(v.Block)
		return v.Op == ir.OpPhi && l != nil && l.Head == v.Block
	}
	counted := dependents(c.Body, isCounter)
	// Any other phi may stand for a branch on what was read.
	loaded := dependents(c.Body, func(v *ir.Value) bool { return isOwn(v) || v.Op == ir.OpPhi && !isCounter(v) })
	var unbounded []*analysis.Loop
	for _, l := range loops.All {
		bounds := func(exit *ir.Block) bool {
			return loops.Dominates(exit, l.Latch) && counted[exit.Control.ID] && !loaded[exit.Control.ID]
		}
		if exits := loops.Exits(l); len(exits) > 0 && !slices.ContainsFunc(exits, bounds) {
			unbounded = append(unbounded, l)
			c.guards = append(c.guards, loopGuard{at: exits[0].Control.Pos})
		}
	}
	for i, l := range unbounded {
		g := &c.guards[i]
		g.test = c.Body.SplitEdge(l.Latch, l.Head)
		g.onward = c.Body.SplitEdge(g.test, l.Head)
	}
}

// dependents marks, by ID, some instructions and all that are computed from them.
func dependents(f *ir.Body, isSource func(*ir.Value) bool) []bool {
	marked := make([]bool, f.NumValues())
	isMarked := func(v *ir.Value) bool { return marked[v.ID] }
	for grew := true; grew; {
		grew = false
		for v := range f.Values {
			if !marked[v.ID] && (isSource(v) || slices.ContainsFunc(v.Args, isMarked)) {
				marked[v.ID], grew = true, true
			}
		}
	}
	return marked
}

// startCountdown starts the count of iterations, unless the problem leaves the kernel's values as they would be.
func (c *checker) startCountdown(problem *ir.Value) {
	b := c.b
	spoils := c.or(b.BinaryInt(ir.OpEq, problem, int64(layout.Outside)), b.BinaryInt(ir.OpEq, problem, int64(layout.Unset)))
	b.Set(c.sinceFault, c.or(b.Get(c.sinceFault), c.wordIf(spoils, 1)))
}

// guardLoops counts in twos, so that the lowest bit can say that there has been a fault.
func (c *checker) guardLoops() {
	b := c.b
	for _, g := range c.guards {
		g.test.Exit, g.test.Succs, g.onward.Preds = ir.Open, nil, nil
		b.Block, b.Pos = g.test, g.at
		count := b.Get(c.sinceFault)
		count = b.Binary(ir.OpAdd, count, b.BinaryInt(ir.OpShl, b.BinaryInt(ir.OpAnd, count, 1), 1))
		b.Set(c.sinceFault, count)
		stop := b.NewBlock()
		b.Branch(b.BinaryInt(ir.OpULt, count, 2*layout.IterationsAfterFault), g.onward, stop)

		b.Start(stop)
		place := c.number(placeKey{Place: placeAt(g.at, layout.Loops)})
		c.claim(place, finding{b.Word(int(layout.Stopped)), b.Word(0), b.Word(0)})
		b.Return(nil)
	}
	c.Body.Order()
}
