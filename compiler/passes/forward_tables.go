package passes

import "scoria/compiler/ir"

// forwardTables reads a private array that only ever holds its constant
// initialiser from the initialiser itself, so that no work-item copies it.
//
//	const int t[] = {...};              constant int t[] = {...};
//	x = t[i];                      →    x = t[i];
func forwardTables(u *unit) bool {
	sources := map[*ir.Value]*ir.Value{} // by alloca; nil if it is written otherwise
	for v := range u.f.Values {
		for i, a := range v.Args {
			if a.Type != ir.Pointer(ir.Private) || v.Op == ir.OpLoad || v.Op == ir.OpPtrAdd || v.Op == ir.OpCopy && i == 1 {
				continue
			}
			root := rootOf(a)
			earlier, seen := sources[root]
			sources[root] = nil
			if v.Op == ir.OpCopy && initialises(v, a) && (!seen || earlier == v.Args[1]) {
				sources[root] = v.Args[1]
			}
		}
	}
	forward := func(b *ir.Builder, p *ir.Value) *ir.Value {
		if source := sources[rootOf(p)]; source != nil {
			return b.PtrAdd(source, offsetFromRoot(b, p))
		}
		return p
	}
	if !contains(u.f, func(v *ir.Value) bool { return v.Op == ir.OpAlloca && sources[v] != nil }) {
		return false
	}
	rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if v.Op == ir.OpCopy && sources[v.Args[0]] != nil {
			return dropped
		}
		read := len(v.Args) - 1
		v.Args[read] = forward(b, v.Args[read])
		return nil
	}, ir.OpLoad, ir.OpCopy)
	removeDeadCode(u)
	return true
}

// initialises reports whether a copy fills all of the alloca p from a constant variable.
func initialises(copied, p *ir.Value) bool {
	g, _ := constantAt(copied.Args[1])
	return p.Op == ir.OpAlloca && copied.Int == p.Int && copied.Args[1].Op == ir.OpGlobal && g != nil && int(p.Align) <= max(g.Align, maxAccessSize)
}
