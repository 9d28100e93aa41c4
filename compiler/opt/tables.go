package opt

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Tables reads a private array that only ever holds its constant
// initialiser from the initialiser itself, so that no work-item copies it.
//
//	const int t[] = {...};              constant int t[] = {...};
//	x = t[i];                      →    x = t[i];
func Tables(f *ir.Body) bool {
	sources := map[*ir.Value]*ir.Value{} // by alloca; nil if it is written otherwise
	for v := range f.Values {
		for i, a := range v.Args {
			if a.Type != ir.Pointer(ir.Private) || v.Op == ir.OpLoad || v.Op == ir.OpPtrAdd || v.Op == ir.OpCopy && i == 1 {
				continue
			}
			root := analysis.RootOf(a)
			earlier, seen := sources[root]
			sources[root] = nil
			if v.Op == ir.OpCopy && initialises(v, a) && (!seen || earlier == v.Args[1]) {
				sources[root] = v.Args[1]
			}
		}
	}
	forward := func(b *ir.Builder, p *ir.Value) *ir.Value {
		if source := sources[analysis.RootOf(p)]; source != nil {
			return b.PtrAdd(source, rewrite.OffsetFromRoot(b, p))
		}
		return p
	}
	if !f.Contains(func(v *ir.Value) bool { return v.Op == ir.OpAlloca && sources[v] != nil }) {
		return false
	}
	rewrite.Ops(f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op == ir.OpCopy && sources[v.Args[0]] != nil {
			return rewrite.Dropped
		}
		read := len(v.Args) - 1
		v.Args[read] = forward(b, v.Args[read])
		return nil
	}, ir.OpLoad, ir.OpCopy)
	rewrite.DeadCode(f)
	return true
}

// initialises reports whether a copy fills all of the alloca p from a constant variable.
func initialises(copied, p *ir.Value) bool {
	g, _ := analysis.ConstantAt(copied.Args[1])
	return p.Op == ir.OpAlloca && copied.Int == p.Int && copied.Args[1].Op == ir.OpGlobal && g != nil && int(p.Align) <= max(g.Align, analysis.MaxAccessSize)
}
