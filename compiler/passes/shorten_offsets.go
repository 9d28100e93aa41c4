package passes

import "scoria/compiler/ir"

// shortenOffsets computes in 32 bits how far each global access is from the
// argument or variable that it is in, where no buffer is large enough to need more.
//
//	load (ptradd p (shl (sext i) 2))    →   load (ptradd p (sext (shl i 2)))
func shortenOffsets(u *unit) bool {
	if !u.target.ShortOffsets {
		return false
	}
	roots := soleRoots(u.f)
	b := ir.NewBuilder(u.f)
	offsets := make([]*ir.Value, len(roots))
	offset := func(p *ir.Value) *ir.Value {
		if p.Block == nil {
			return b.Zero(ir.I32)
		}
		return offsets[p.ID]
	}
	var phis []*ir.Value
	changed := false
	rewrite(b, func(v *ir.Value) *ir.Value {
		switch {
		case isAccess(v) && roots[v.Args[0].ID] != nil:
			p := v.Args[0]
			v.Args[0], changed = b.PtrAdd(roots[p.ID], b.Resize(offset(p), ir.I64, true)), true
		case roots[v.ID] == nil:
		case v.Op == ir.OpPhi:
			offsets[v.ID], phis = newPhi(u.f, b.Block, ir.I32), append(phis, v)
		case v.Op == ir.OpPtrAdd:
			offsets[v.ID] = b.Binary(ir.OpAdd, offset(v.Args[0]), b.Resize(v.Args[1], ir.I32, false))
		case v.Op == ir.OpSelect:
			offsets[v.ID] = b.Select(v.Args[0], offset(v.Args[1]), offset(v.Args[2]))
		default:
			offsets[v.ID] = offset(v.Args[0])
		}
		return nil
	})
	for _, phi := range phis {
		for _, a := range phi.Args {
			offsets[phi.ID].Args = append(offsets[phi.ID].Args, offset(a))
		}
	}
	return changed
}

// soleRoots returns, by value ID, the one buffer that a computed pointer must be in. A pointer whose
// value the program looks at has none, since the program might add to it the distance to another buffer.
func soleRoots(f *ir.Body) []*ir.Value {
	f.Order()
	o := findOrigins(f)
	roots := make([]*ir.Value, f.NumValues())
	for v := range f.Values {
		if !derivesPointer(v) {
			continue
		}
		if group := o.of(v); len(group.roots) == 1 && !group.observed && isDeviceSpace(group.roots[0].Type.Space) {
			roots[v.ID] = group.roots[0]
		}
	}
	return roots
}
