package opt

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// How many instructions a loop may grow to by being unrolled fully.
const (
	hintedBudget  = 1 << 16 // the source asks for it
	privateBudget = 1 << 12 // it lets a private array live in registers
	hotBudget     = 1 << 9  // the kernel is hot, and is kept only if it measures faster
	tinyBudget    = 1 << 6
	maxTrips      = 1 << 10
)

// Where the driver seldom unrolls, a loop of few trips may grow to eagerBudget, while the kernel stays under eagerRoom.
const (
	eagerTrips  = 32
	eagerBudget = 1 << 10
	eagerRoom   = 1 << 12
	// eagerVectorBytes bounds the global vectors that the copies load, as a driver may start all those loads at once.
	eagerVectorBytes = 256
)

// maxLoopCopies bounds the inner loops that unrolling makes unasked. A loop costs a driver far more than its instructions.
const maxLoopCopies = 16

// Unroll replaces loops that run a known number of times by copies of their bodies.
// Of a nest it takes only the innermost such loops, as folding must show what the outer ones cost.
//
//	for (i = 0; i < 2; i++) a[i] = x;    →   a[0] = x; a[1] = x;
func Unroll(f *ir.Body, tuning *layout.Tuning, hot bool) bool {
	leastBudget, eager := tinyBudget, 0
	if hot {
		leastBudget = hotBudget
	}
	if tuning.EagerUnrolling {
		eager = eagerRoom - f.Size()
	}
	loops := analysis.FindLoops(f)
	trips := map[*analysis.Loop]int{}
	waits := map[*analysis.Loop]bool{} // loops around one that is unrolled in this round
	innerLoops := map[*analysis.Loop]int{}
	for _, l := range loops.All {
		innerLoops[l.Parent] += 1 + innerLoops[l]
	}
	room := rewrite.MaxInstructions/2 - f.Size()
	for _, l := range loops.All {
		if waits[l] {
			continue
		}
		size, budget := unrollCost(l, leastBudget)
		limit := min(min(budget, room)/size, maxTrips)
		if l.Head.Unroll == 0 && eager > 0 {
			limit = max(limit, min(min(eagerBudget, eager)/size, eagerTrips, eagerVectorBytes/max(vectorBytes(l), 1)))
		}
		if inner := innerLoops[l]; inner > 0 && l.Head.Unroll == 0 {
			limit = min(limit, maxLoopCopies/inner)
		}
		n := tripCount(loops, l, limit)
		if n == 0 || l.Head.Unroll > 0 && l.Head.Unroll < n-1 {
			continue
		}
		trips[l] = n
		room, eager = room-n*size, eager-n*size
		for outer := l.Parent; outer != nil; outer = outer.Parent {
			waits[outer] = true
		}
	}
	if len(trips) == 0 {
		return false
	}
	for _, l := range loops.All {
		if trips[l] > 0 {
			l.Preheader(f) // the edge into this loop may be an edge out of another
		}
	}
	var regs rewrite.Registers
	regs.Demote(f, func(def, use *ir.Block) bool {
		for l := loops.Of(def); l != nil; l = l.Parent {
			if trips[l] > 0 {
				return !loops.Contains(l, use)
			}
		}
		return false
	})
	c := rewrite.Cloner{B: rewrite.Folding(f)}
	for _, l := range loops.All {
		if trips[l] > 0 {
			peel(&c, loops, l, trips[l])
		}
	}
	regs.Promote(f)
	return true
}

func unrollCost(l *analysis.Loop, leastBudget int) (size, budget int) {
	budget = leastBudget
	for _, b := range l.Blocks {
		size++
		for _, v := range b.Values {
			if v.Op != ir.OpPhi && v.Op != ir.OpPtrAdd && v.Op != ir.OpExtract && v.Op != ir.OpConstruct && !v.IsExtension() {
				size++
			}
			if v.Op == ir.OpPtrAdd && v.Type.Space == ir.Private && (!v.Args[1].IsConst() || v.Args[0].Op == ir.OpPhi) {
				budget = privateBudget
			}
		}
	}
	switch hint := l.Head.Unroll; {
	case hint == ir.UnrollNever:
		budget = 0
	case hint != 0:
		budget = hintedBudget
	}
	return size, budget
}

func vectorBytes(l *analysis.Loop) (bytes int) {
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			if v.Op == ir.OpLoad && v.Type.IsVector() && v.Args[0].Type.Space == ir.GlobalSpace {
				bytes += v.Type.Size()
			}
		}
	}
	return bytes
}

// tripCount returns how many times at most l's head runs, if simulating its
// constants shows that to be within limit. Otherwise it returns 0.
func tripCount(loops *analysis.Loops, l *analysis.Loop, limit int) int {
	if !l.HasOneEntry() || limit <= 0 {
		return 0
	}
	var tests []*ir.Block
	for _, b := range l.Blocks {
		if b.Exit == ir.If && loops.Leaves(l, b) && loops.Dominates(b, l.Latch) {
			tests = append(tests, b)
		}
	}
	back := l.Head.PredIndex(l.Latch)
	sim := simulation{}.advance(l.Head, 1-back)
	for n := 1; n <= limit+1; n++ {
		known := false
		for _, b := range tests {
			cond, ok := sim.value(b.Control, simulationDepth)
			if ok && !loops.Contains(l, b.Succs[1-cond]) {
				return n
			}
			known = known || ok
		}
		if !known {
			break
		}
		sim = sim.advance(l.Head, back)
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
	return ir.Evaluate(v, args)
}

// peel puts up to n copies of l's body before l. If the last does not go round
// again, l itself is left unreachable.
func peel(c *rewrite.Cloner, loops *analysis.Loops, l *analysis.Loop, n int) {
	f, head := c.B.Body, l.Head
	entry := 1 - head.PredIndex(l.Latch)
	before, phis := head.Preds[entry], head.Phis()
	incoming := make([]*ir.Value, len(phis))
	for i, phi := range phis {
		incoming[i] = phi.Args[entry]
	}
	next := f.NewBlock()
	before.ReplaceSucc(head, next)
	next.Preds = []*ir.Block{before}
	head.RemovePred(before)

	copyIterations(c, loops, l, next, incoming, 0, n).JumpTo(head)
	for i, phi := range phis {
		phi.Args = append(phi.Args, incoming[i])
	}
}

// copyIterations copies up to n iterations of l, from the open block next on, and returns the block that follows
// them. It takes the values of the head's phis from incoming, and leaves there those of their arguments number back.
func copyIterations(c *rewrite.Cloner, loops *analysis.Loops, l *analysis.Loop, next *ir.Block, incoming []*ir.Value, back, n int) *ir.Block {
	phis := l.Head.Phis()
	c.Grow()
	c.Leave = func(to *ir.Block) *ir.Block {
		switch {
		case to == l.Head:
			return next
		case loops.Contains(l, to):
			return nil
		}
		return to
	}
	for ; n > 0 && len(next.Preds) > 0; n-- {
		c.B.Block, next = next, c.B.NewBlock()
		for i, phi := range phis {
			c.Values[phi.ID] = incoming[i]
		}
		c.Region(l.Blocks)
		for i, phi := range phis {
			incoming[i] = c.Value(phi.Args[back])
		}
	}
	c.Forget(l.Blocks)
	return next
}
