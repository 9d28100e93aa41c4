package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// maxSpeculated is how many instructions are worth computing in vain to save a branch.
const maxSpeculated = 16

// Flatten is if-conversion: it turns short conditionals into selects, and chains of
// conditions into one. That spares divergence, and the flags that structured
// control flow needs for && and ||.
//
//	if c { x = a + 1 } else { x = b }    →   x = select c (a + 1) b
//	if c { if d goto L }; goto M         →   if c & d goto L else goto M
func Flatten(f *ir.Body) bool {
	f.Order()
	heads := analysis.LoopHeads(f)
	b := rewrite.Folding(f)
	changed := false
	for _, block := range slices.Backward(f.Blocks) {
		b.Block = block
		for block.Exit == ir.If && (flattenDiamond(b, heads) || flattenChain(b, heads)) {
			changed = true
		}
	}
	if changed {
		f.Order()
		f.Settle()
	}
	return changed
}

// speculable reports whether an arm is cheap and harmless to run regardless.
func speculable(arm *ir.Block) bool { return len(arm.Preds) == 1 && areCheap(arm.Values) }

func areCheap(values []*ir.Value) bool {
	cost := 0
	for _, v := range values {
		switch {
		case !v.IsPure() || v.IsDivision():
			return false
		case v.Op == ir.OpFDiv || v.Op == ir.OpNative:
			cost += maxSpeculated / 3
		case v.Op != ir.OpBitcast && v.Op != ir.OpExtract:
			cost++
		}
	}
	return cost <= maxSpeculated
}

// speculate moves the first n values of an arm to the end of another block.
func speculate(arm *ir.Block, n int, into *ir.Block) {
	for _, v := range arm.Values[:n] {
		into.Append(v)
	}
	arm.Values = arm.Values[n:]
}

// selectPhiArgs makes the phis of join take, on the edge from keep, a choice
// between what the two edges brought, and removes the edge from drop.
func selectPhiArgs(b *ir.Builder, join, keep, drop *ir.Block, keepIf *ir.Value) {
	i, j := join.PredIndex(keep), join.PredIndex(drop)
	for _, phi := range join.Phis() {
		phi.Args[i] = b.Select(keepIf, phi.Args[i].Resolve(), phi.Args[j].Resolve())
	}
	join.RemovePred(drop)
}

func flattenDiamond(b *ir.Builder, heads []bool) bool {
	head := b.Block
	// Each side arrives at a join from its arm, or from the head if it has none.
	var from, joins [2]*ir.Block
	for i, s := range head.Succs {
		from[i], joins[i] = head, s
		if s.Exit == ir.Jump && speculable(s) {
			from[i], joins[i] = s, s.Succs[0]
		}
	}
	join := joins[0]
	if join != joins[1] || heads[join.ID] {
		return false
	}
	for _, arm := range from {
		if arm != head {
			speculate(arm, len(arm.Values), head)
			arm.Exit, arm.Preds, arm.Succs = ir.Unreachable, nil, nil
		}
	}
	selectPhiArgs(b, join, from[0], from[1], head.Control.Resolve())
	join.Preds[join.PredIndex(from[0])] = head
	head.Exit, head.Control, head.Succs = ir.Jump, nil, []*ir.Block{join}
	if len(join.Preds) == 1 {
		absorb(head, join)
	}
	return true
}

func flattenChain(b *ir.Builder, heads []bool) bool {
	head := b.Block
	for i, inner := range head.Succs {
		shared := head.Succs[1-i]
		j := slices.Index(inner.Succs, shared)
		if inner.Exit != ir.If || j < 0 || heads[shared.ID] || !speculable(inner) {
			continue
		}
		speculate(inner, len(inner.Values), head)
		toInner, onward := head.Control.Resolve(), inner.Control.Resolve()
		if i == 1 {
			toInner = b.Not(toInner)
		}
		if j == 0 {
			onward = b.Not(onward)
		}
		selectPhiArgs(b, shared, inner, head, toInner)
		inner.Control = b.Binary(ir.OpAnd, toInner, onward)
		inner.Succs = []*ir.Block{inner.Succs[1-j], shared}
		inner.Preds = nil
		inner.MoveExit(head)
		return true
	}
	return false
}
