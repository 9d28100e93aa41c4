package passes

import "scoria/compiler/ir"

// How many instructions a loop may grow to by being unrolled fully.
const (
	hintedBudget  = 1 << 16 // the source asks for it
	privateBudget = 1 << 12 // it lets a private array live in registers
	tinyBudget    = 1 << 6
	maxTrips      = 1 << 10
	maxLoopDepth  = 8
)

// unrollLoops replaces loops that run a known number of times by copies of
// their bodies, inner loops first.
//
//	for (i = 0; i < 2; i++) a[i] = x;    →   a[0] = x; a[1] = x;
func unrollLoops(u *unit) bool {
	changed := false
	for range maxLoopDepth {
		if !unrollRound(u) {
			break
		}
		changed = true
		u.check("unrolling")
		tidy(u)
	}
	return changed
}

func unrollRound(u *unit) bool {
	f := u.f
	forest := findLoops(f)
	trips := map[*loop]int{}
	waits := map[*loop]bool{} // loops around one that is unrolled in this round
	room := MaxInstructions/2 - f.Size()
	for _, l := range forest.loops {
		if waits[l] {
			continue
		}
		size, budget := unrollCost(l)
		n := tripCount(forest, l, min(min(budget, room)/size, maxTrips))
		if n == 0 || l.head.Unroll > 0 && l.head.Unroll < n-1 {
			continue
		}
		trips[l] = n
		room -= n * size
		for outer := l.parent; outer != nil; outer = outer.parent {
			waits[outer] = true
		}
	}
	if len(trips) == 0 {
		return false
	}
	for _, l := range forest.loops {
		if trips[l] > 0 {
			l.preheader(f) // the edge into this loop may be an edge out of another
		}
	}
	var regs registers
	regs.demote(f, func(def, use *ir.Block) bool {
		for l := forest.of(def); l != nil; l = l.parent {
			if trips[l] > 0 {
				return !forest.contains(l, use)
			}
		}
		return false
	})
	c := cloner{b: foldingBuilder(f)}
	for _, l := range forest.loops {
		if trips[l] > 0 {
			peel(&c, forest, l, trips[l])
		}
	}
	regs.promote(f)
	return true
}

func unrollCost(l *loop) (size, budget int) {
	budget = tinyBudget
	for _, b := range l.blocks {
		size++
		for _, v := range b.Values {
			if v.Op != ir.OpPhi && v.Op != ir.OpPtrAdd && v.Op != ir.OpExtract && v.Op != ir.OpConstruct && !isExtension(v) {
				size++
			}
			if v.Op == ir.OpPtrAdd && v.Type.Space == ir.Private && (!v.Args[1].IsConst() || v.Args[0].Op == ir.OpPhi) {
				budget = privateBudget
			}
		}
	}
	switch hint := l.head.Unroll; {
	case hint == ir.UnrollNever:
		budget = 0
	case hint != 0:
		budget = hintedBudget
	}
	return size, budget
}

// tripCount returns how many times at most l's head runs, if simulating its
// constants shows that to be within limit. Otherwise it returns 0.
func tripCount(forest *loopForest, l *loop, limit int) int {
	if !l.hasOneEntry() || limit <= 0 {
		return 0
	}
	var tests []*ir.Block
	for _, b := range l.blocks {
		if b.Exit == ir.If && forest.leaves(l, b) && forest.Dominates(b, l.latch) {
			tests = append(tests, b)
		}
	}
	back := l.head.PredIndex(l.latch)
	sim := simulation{}.advance(l.head, 1-back)
	for n := 1; n <= limit+1; n++ {
		known := false
		for _, b := range tests {
			cond, ok := sim.value(b.Control, simulationDepth)
			if ok && !forest.contains(l, b.Succs[1-cond]) {
				return n
			}
			known = known || ok
		}
		if !known {
			break
		}
		sim = sim.advance(l.head, back)
	}
	return 0
}

// simulation holds the values of a loop's phis in one iteration, where they are known.
type simulation map[*ir.Value]uint64

const simulationDepth = 6

func (s simulation) advance(head *ir.Block, edge int) simulation {
	next := simulation{}
	for _, phi := range head.Phis() {
		if x, ok := s.value(phi.Args[edge], simulationDepth); ok && phi.Type.Kind != ir.KindPointer {
			next[phi] = x
		}
	}
	return next
}

func (s simulation) value(v *ir.Value, depth int) (uint64, bool) {
	if v.IsConst() {
		return v.Int, true
	}
	if v.Op == ir.OpPhi || depth == 0 || !v.Op.Lanewise() {
		x, ok := s[v]
		return x, ok
	}
	var args [3]uint64
	for i, a := range v.Args {
		x, ok := s.value(a, depth-1)
		if !ok {
			return 0, false
		}
		args[i] = x
	}
	return evaluate(v, args)
}

// peel puts up to n copies of l's body before l. If the last does not go round
// again, l itself is left unreachable.
func peel(c *cloner, forest *loopForest, l *loop, n int) {
	f, head := c.b.Body, l.head
	entry := 1 - head.PredIndex(l.latch)
	before, phis := head.Preds[entry], head.Phis()
	incoming := make([]*ir.Value, len(phis))
	for i, phi := range phis {
		incoming[i] = phi.Args[entry]
	}
	next := f.NewBlock()
	before.ReplaceSucc(head, next)
	next.Preds = []*ir.Block{before}
	head.RemovePred(before)

	copyIterations(c, forest, l, next, incoming, 0, n).JumpTo(head)
	for i, phi := range phis {
		phi.Args = append(phi.Args, incoming[i])
	}
}

// copyIterations copies up to n iterations of l, from the open block next on, and returns the block that follows
// them. It takes the values of the head's phis from incoming, and leaves there those of their arguments number back.
func copyIterations(c *cloner, forest *loopForest, l *loop, next *ir.Block, incoming []*ir.Value, back, n int) *ir.Block {
	phis := l.head.Phis()
	c.grow()
	c.leave = func(to *ir.Block) *ir.Block {
		switch {
		case to == l.head:
			return next
		case forest.contains(l, to):
			return nil
		}
		return to
	}
	for ; n > 0 && len(next.Preds) > 0; n-- {
		c.b.Block, next = next, c.b.NewBlock()
		for i, phi := range phis {
			c.values[phi.ID] = incoming[i]
		}
		c.region(l.blocks)
		for i, phi := range phis {
			incoming[i] = c.value(phi.Args[back])
		}
	}
	c.forget(l.blocks)
	return next
}
