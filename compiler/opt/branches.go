package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// Branches folds branches on constants, steps over empty blocks, and
// joins each block to a predecessor that goes nowhere else.
func Branches(f *ir.Body) bool {
	changed := false
	for _, b := range f.Blocks {
		changed = foldBranch(b) || changed
	}
	changed = f.Order() || changed
	heads := analysis.LoopHeads(f)
	for _, b := range f.Blocks[1:] {
		// Stepping over the head of a loop could fuse it with a loop inside it, and
		// work-items would no longer meet between the two.
		if len(b.Values) == 0 && b.Exit == ir.Jump && !heads[b.ID] {
			changed = bypass(b, heads) || changed
		}
	}
	f.Order()
	for _, b := range f.Blocks {
		for b.Exit == ir.Jump && len(b.Succs[0].Preds) == 1 {
			absorb(b, b.Succs[0])
			changed = true
		}
	}
	if changed {
		f.Order()
		f.Settle()
	}
	return changed
}

func foldBranch(b *ir.Block) bool {
	if b.Exit != ir.If && b.Exit != ir.Switch {
		return false
	}
	taken := analysis.TakenBranch(b, b.Control)
	if taken == nil {
		if cond, ok := analysis.Negated(b.Control); ok {
			b.Control, b.Succs[0], b.Succs[1] = cond, b.Succs[1], b.Succs[0]
		}
		return false
	}
	for _, s := range b.Succs {
		if s != taken {
			s.RemovePred(b)
		}
	}
	b.Exit, b.Control, b.Cases, b.Succs = ir.Jump, nil, nil, []*ir.Block{taken}
	return true
}

// bypass sends the predecessors of an empty block straight to its successor.
func bypass(b *ir.Block, heads []bool) bool {
	next := b.Succs[0]
	if heads[next.ID] && len(b.Preds) > 1 {
		return false // b is where work-items meet before the next iteration
	}
	through := next.PredIndex(b)
	kept := b.Preds[:0]
	for _, p := range b.Preds {
		direct := slices.Index(p.Succs, next)
		switch {
		case direct < 0:
			p.ReplaceSucc(b, next)
			next.Preds = append(next.Preds, p)
			for _, phi := range next.Phis() {
				phi.Args = append(phi.Args, phi.Args[through])
			}
		case p.Exit == ir.If && samePhiArgs(next, through, next.PredIndex(p)):
			p.Exit, p.Control, p.Succs = ir.Jump, nil, []*ir.Block{next}
		default:
			kept = append(kept, p)
		}
	}
	changed := len(kept) < len(b.Preds)
	b.Preds = kept
	if len(kept) == 0 {
		next.RemovePred(b)
		b.Exit, b.Succs = ir.Unreachable, nil
	}
	return changed
}

func samePhiArgs(b *ir.Block, i, j int) bool {
	return !slices.ContainsFunc(b.Phis(), func(phi *ir.Value) bool { return phi.Args[i] != phi.Args[j] })
}

// absorb moves the code and ending of next, which only b reaches, into b.
func absorb(b, next *ir.Block) {
	for _, v := range next.Values {
		if v.Op == ir.OpPhi {
			v.ReplaceWith(v.Args[0])
		} else {
			b.Append(v)
		}
	}
	next.Values, next.Preds = nil, nil
	next.MoveExit(b)
}
