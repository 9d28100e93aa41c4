package lower

import (
	"fmt"
	"slices"

	"scoria/compiler/ir"
)

// maxIrreducibleWork bounds the blocks visited to untangle one function.
const maxIrreducibleWork = 1 << 25

// Reducible gives each cycle a single way in. A cycle with several gets a
// new head that dispatches on a variable, so no code is duplicated. The body has
// no phis yet, and every later pass keeps it reducible.
//
//	if (c) goto B;           next = c ? B : A;
//	A: ...              →    for (;;) switch (next) {
//	B: ...; goto A;            case A: ...; next = B; continue;
//	                           case B: ...; next = A; }
func Reducible(f *ir.Body) bool {
	for work := 0; ; work += len(f.Blocks) {
		dom := f.Dominators()
		from, to := irreducibleEdge(f, dom)
		if from == nil {
			return work > 0
		}
		if work > maxIrreducibleWork {
			ir.Fail(fmt.Errorf("function '%s' exceeds the limit on loops that are entered in the middle", f.Func.Name))
		}
		addDispatcher(f, dom, cycleThrough(f, to, dom.Common(from, to)))
	}
}

// irreducibleEdge finds an edge that goes backwards to a block that does not dominate it.
func irreducibleEdge(f *ir.Body, dom *ir.Dominators) (from, to *ir.Block) {
	for _, b := range f.Blocks {
		for _, p := range b.Preds {
			if dom.Rank(p) >= dom.Rank(b) && !dom.Dominates(b, p) {
				return p, b
			}
		}
	}
	return nil, nil
}

// cycleThrough marks the blocks that lie on a cycle with start that avoids above.
func cycleThrough(f *ir.Body, start, above *ir.Block) []bool {
	reach := func(next func(*ir.Block) []*ir.Block) []bool {
		seen := make([]bool, f.NumBlocks())
		seen[start.ID] = true
		for work := []*ir.Block{start}; len(work) > 0; work = work[1:] {
			for _, b := range next(work[0]) {
				if b != above && !seen[b.ID] {
					seen[b.ID] = true
					work = append(work, b)
				}
			}
		}
		return seen
	}
	inCycle := reach(func(b *ir.Block) []*ir.Block { return b.Succs })
	for id, reaches := range reach(func(b *ir.Block) []*ir.Block { return b.Preds }) {
		inCycle[id] = inCycle[id] && reaches
	}
	return inCycle
}

func addDispatcher(f *ir.Body, dom *ir.Dominators, inCycle []bool) {
	var cases []ir.Case
	for _, b := range f.Blocks {
		if inCycle[b.ID] && slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return !inCycle[p.ID] }) {
			cases = append(cases, ir.Case{Value: uint64(len(cases)), Target: b})
		}
	}
	b := ir.NewBuilder(f)
	next, head := b.Alloca(4, 4), f.NewBlock()
	for _, c := range cases {
		for _, p := range slices.Clone(c.Target.Preds) {
			if dom.Dominates(c.Target, p) {
				continue // the back edge of a proper loop stays as it is
			}
			b.Block = f.SplitEdge(p, c.Target)
			c.Target.RemovePred(b.Block)
			b.Block.Succs = nil
			b.Store(next, b.Const(ir.I32, c.Value), 4)
			b.Jump(head)
		}
	}
	b.Block = head
	b.Switch(b.Load(ir.I32, next, 4), cases[0].Target, cases[1:])
}
