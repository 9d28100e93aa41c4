package opt

import (
	"cmp"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// These bound the registers that a loop gains, and the work of the pass.
const (
	maxAccumulatedLanes = 32
	maxLoopAccesses     = 256
	maxLoopExits        = 4
)

// Accumulators is scalar promotion in loops: a place in global or local memory that every iteration
// writes, and that nothing else in the loop can touch, is loaded before the loop and stored after it.
//
//	for (k = 0; k < n; k++) c[i] += f(k);    →   if (0 < n) t = c[i]; for (k = 0; k < n; k++) t += f(k); if (0 < n) c[i] = t;
func Accumulators(f *ir.Body, distinctArguments bool) bool {
	loops := analysis.FindLoops(f)
	eligible := slices.DeleteFunc(slices.Clone(loops.All), func(l *analysis.Loop) bool {
		return !l.HasOneEntry() || !l.Has(isSharedStore) || l.Has(analysis.SharesMemory)
	})
	if len(eligible) == 0 {
		return false
	}
	p := accumulation{
		b: ir.NewBuilder(f), loops: loops, aliases: analysis.FindAliases(f, distinctArguments),
		invariance: analysis.FindInvariance(f, loops, analysis.Speculatable),
	}
	// A loop around a changed one has blocks that the analyses do not know.
	stale := map[*analysis.Loop]bool{}
	for _, l := range eligible {
		if stale[l] || !p.promote(l) {
			continue
		}
		for ; l != nil; l = l.Parent {
			stale[l] = true
		}
	}
	if len(p.registers) == 0 {
		return false
	}
	f.Settle()
	p.registers.Promote(f)
	return true
}

func isSharedStore(v *ir.Value) bool { return v.Op == ir.OpStore && v.Memory() != ir.PrivateMemory }

type accumulation struct {
	b          *ir.Builder
	loops      *analysis.Loops
	aliases    analysis.Aliases
	invariance *analysis.Invariance
	registers  rewrite.Registers
}

// accumulator is a place, known by a store that every iteration makes.
type accumulator struct {
	store *ir.Value
	lanes []*ir.Register
}

func (p *accumulation) promote(l *analysis.Loop) bool {
	exits := p.loops.Exits(l)
	if len(exits) > maxLoopExits {
		return false
	}
	homes := p.findPlaces(l, exits)
	if len(homes) == 0 {
		return false
	}
	var places []*accumulator
	for _, block := range l.Blocks {
		for _, v := range block.Values {
			if a := homes[v]; a != nil && a.store == v {
				places = append(places, a)
			}
		}
	}

	var runs *ir.Value
	p.insertIn(l.Preheader(p.b.Body), func() {
		runs = p.b.Bool(true)
		if slices.Contains(exits, l.Head) && l.Head != l.Latch {
			runs = p.entersBody(l)
		}
		for _, a := range places {
			p.moveBefore(l, a.store.Args[0])
		}
		p.b.If(runs, func() {
			for _, a := range places {
				p.set(a, rewrite.LoadLike(p.b, a.store, a.store.AccessType(), a.store.Args[0], int(a.store.Align)))
			}
		}, nil)
	})
	p.useRegisters(l, homes)
	for _, exit := range exits {
		for _, to := range slices.Clone(exit.Succs) {
			if p.loops.Contains(l, to) {
				continue
			}
			p.insertIn(p.b.SplitEdge(exit, to), func() {
				p.b.If(runs, func() {
					for _, a := range places {
						rewrite.StoreLike(p.b, a.store, a.store.Args[0], p.get(a), int(a.store.Align))
					}
				}, nil)
			})
		}
	}
	return true
}

// findPlaces returns the accumulator of each access that is to use one.
func (p *accumulation) findPlaces(l *analysis.Loop, exits []*ir.Block) map[*ir.Value]*accumulator {
	var accesses []*ir.Value
	for _, block := range l.Blocks {
		for _, v := range block.Values {
			if v.IsAccess() && v.Memory() != ir.PrivateMemory && v.Flags&ir.ReadOnly == 0 {
				accesses = append(accesses, v)
			}
		}
	}
	if len(accesses) > maxLoopAccesses {
		return nil
	}
	homes, room := map[*ir.Value]*accumulator{}, maxAccumulatedLanes
	for _, store := range accesses {
		t := store.AccessType()
		if store.Op != ir.OpStore || homes[store] != nil || t.IsHandle() || int(t.Lanes) > room ||
			!p.invariance.IsInvariant(l, store.Args[0]) || !p.alwaysRuns(l, exits, store.Block) {
			continue
		}
		users := slices.DeleteFunc(slices.Clone(accesses), func(v *ir.Value) bool { return !p.aliases.Conflict(v, store) })
		if slices.ContainsFunc(users, func(v *ir.Value) bool { return !analysis.SamePlace(v, store) }) {
			continue
		}
		a := &accumulator{store: store}
		for range t.Lanes {
			a.lanes = append(a.lanes, p.registers.Add(t.Scalar()))
		}
		for _, v := range users {
			homes[v] = a
		}
		room -= int(t.Lanes)
	}
	return homes
}

// alwaysRuns reports whether l cannot be left without running a block, unless by its first test, which can be made beforehand.
func (p *accumulation) alwaysRuns(l *analysis.Loop, exits []*ir.Block, block *ir.Block) bool {
	isImpure := func(v *ir.Value) bool { return v.Op != ir.OpPhi && !v.IsPure() }
	return p.loops.Dominates(block, l.Latch) && !slices.ContainsFunc(exits, func(exit *ir.Block) bool {
		if exit == l.Head && exit != l.Latch {
			return exit.Exit != ir.If || slices.ContainsFunc(exit.Values, isImpure)
		}
		return !p.loops.Dominates(block, exit)
	})
}

// insertIn has build emit code, which may branch, at the end of a block.
func (p *accumulation) insertIn(block *ir.Block, build func()) {
	tail := p.b.NewBlock()
	block.MoveExit(tail)
	p.b.Block = block
	build()
	p.b.Jump(tail)
}

// entersBody repeats the test of l's head as its first iteration has it.
func (p *accumulation) entersBody(l *analysis.Loop) *ir.Value {
	entry := 1 - l.Head.PredIndex(l.Latch)
	first := map[*ir.Value]*ir.Value{}
	initial := func(v *ir.Value) *ir.Value { return cmp.Or(first[v], v) }
	for _, v := range l.Head.Values {
		if v.Op == ir.OpPhi {
			first[v] = v.Args[entry]
			continue
		}
		w := rewrite.Duplicate(p.b.Body, v, v.Type, v.Args...)
		for i, a := range w.Args {
			w.Args[i] = initial(a)
		}
		first[v] = p.b.Insert(w)
	}
	if p.loops.Contains(l, l.Head.Succs[0]) {
		return initial(l.Head.Control)
	}
	return p.b.Not(initial(l.Head.Control))
}

// moveBefore moves an invariant value, and what it is computed from, out of l to the builder's block.
func (p *accumulation) moveBefore(l *analysis.Loop, v *ir.Value) {
	if p.loops.IsOutside(l, v) {
		return
	}
	for _, a := range v.Args {
		p.moveBefore(l, a)
	}
	p.b.Block.Append(v)
}

// useRegisters replaces the accesses of l that have an accumulator, and forgets the values that have been moved out.
func (p *accumulation) useRegisters(l *analysis.Loop, homes map[*ir.Value]*accumulator) {
	for _, block := range l.Blocks {
		values := block.Values
		block.Values, p.b.Block = nil, block
		for _, v := range values {
			switch a := homes[v]; {
			case v.Block != block:
			case a == nil:
				block.Append(v)
			case v.Op == ir.OpStore:
				p.set(a, v.Args[1])
			default:
				v.ReplaceWith(p.get(a))
			}
		}
	}
}

func (p *accumulation) set(a *accumulator, x *ir.Value) {
	for i, lane := range p.b.Lanes(x) {
		p.b.Insert(rewrite.NewSet(p.b.Body, a.lanes[i], lane))
	}
}

func (p *accumulation) get(a *accumulator) *ir.Value {
	lanes := make([]*ir.Value, len(a.lanes))
	for i, r := range a.lanes {
		lanes[i] = p.b.Insert(rewrite.NewGet(p.b.Body, r))
	}
	return p.b.Construct(lanes...)
}
