package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// MergeLoads makes one load of two that are the only costly work of a conditional's arms, and read one buffer.
// The conditional can then be flattened, and the load can wait for memory together with its neighbours.
//
//	if c { x = p[i] } else { x = p[j] }    →   x = p[c ? i : j]
func MergeLoads(f *ir.Body) bool {
	b := rewrite.Folding(f)
	changed := false
	for _, head := range f.Blocks {
		if head.Exit != ir.If {
			continue
		}
		yes, no := soleLoad(head.Succs[0]), soleLoad(head.Succs[1])
		if yes == nil || no == nil || yes.Block.Succs[0] != no.Block.Succs[0] || !readAlike(yes, no) {
			continue
		}
		speculate(yes.Block, slices.Index(yes.Block.Values, yes), head)
		speculate(no.Block, slices.Index(no.Block.Values, no), head)
		b.Block = head
		address := selectInside(b, head.Control.Resolve(), yes.Args[0], no.Args[0], addressDepth)
		merged := rewrite.LoadLike(b, yes, yes.Type, address, int(min(yes.Align, no.Align)))
		yes.ReplaceWith(merged)
		no.ReplaceWith(merged)
		changed = true
	}
	if changed {
		f.Settle()
	}
	return changed
}

// soleLoad returns the one plain load of global memory in an arm that is otherwise cheap and harmless, or nil.
func soleLoad(arm *ir.Block) *ir.Value {
	i := slices.IndexFunc(arm.Values, func(v *ir.Value) bool { return v.Op == ir.OpLoad })
	if i < 0 || arm.Exit != ir.Jump || len(arm.Preds) != 1 {
		return nil
	}
	load := arm.Values[i]
	if !analysis.IsPlainAccess(load) || load.Args[0].Type.Space != ir.GlobalSpace || !areCheap(slices.Concat(arm.Values[:i], arm.Values[i+1:])) {
		return nil
	}
	return load
}

// readAlike asks for one root, since a choice between two buffers would keep both from being bound.
func readAlike(v, w *ir.Value) bool {
	return v.Type == w.Type && v.Flags == w.Flags && analysis.RootOf(v.Args[0].Resolve()) == analysis.RootOf(w.Args[0].Resolve())
}

const addressDepth = 6

// selectInside chooses between two addresses where they begin to differ, so that the rest is computed once.
func selectInside(b *ir.Builder, cond, x, y *ir.Value, depth int) *ir.Value {
	x, y = x.Resolve(), y.Resolve()
	x.ResolveArgs()
	y.ResolveArgs()
	inside := func(i int) *ir.Value { return selectInside(b, cond, x.Args[i], y.Args[i], depth-1) }
	switch alike := depth > 0 && x.Op == y.Op && x.Flags == y.Flags; {
	case alike && x.IsExtension() && x.Args[0].Type == y.Args[0].Type:
		return b.Op(x.Op, x.Type, inside(0))
	case !alike || !slices.Contains([]ir.Op{ir.OpPtrAdd, ir.OpAdd, ir.OpMul, ir.OpShl}, x.Op) || x.Args[1].Type != y.Args[1].Type:
	case x.Args[0] == y.Args[0]:
		return b.OpFlags(x.Op, x.Flags, x.Type, x.Args[0], inside(1))
	case x.Args[1] == y.Args[1]:
		return b.OpFlags(x.Op, x.Flags, x.Type, inside(0), x.Args[1])
	}
	return b.Select(cond, x, y)
}
