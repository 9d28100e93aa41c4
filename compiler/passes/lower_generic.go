package passes

import (
	"slices"

	"scoria/compiler/ir"
)

func isGeneric(v *ir.Value) bool { return v.Type == ir.Pointer(ir.Generic) }

// lowerGeneric gives every access a named address space. Where the pointer may
// be in several, the access is repeated for each, under a test of its tag.
//
//	v = load p    →   v = inspace local p ? load (local)p : load (global)p
func lowerGeneric(u *unit) bool {
	if !contains(u.f, isGeneric) {
		return false
	}
	if inferSpaces(u.f) {
		tidy(u)
	}
	groups := findOrigins(u.f).accessOrigins(u.f)
	rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !isGeneric(v.Args[0]) {
			return nil
		}
		spaces := groups[v.ID].spaces()
		if v.Op == ir.OpAtomic && len(spaces) > 1 {
			spaces = slices.DeleteFunc(spaces, func(s ir.Space) bool { return s == ir.Private })
		}
		return accessEach(b, v, spaces)
	}, ir.OpLoad, ir.OpStore, ir.OpAtomic)
	return true
}

func accessEach(b *ir.Builder, v *ir.Value, spaces []ir.Space) *ir.Value {
	first := func() *ir.Value {
		access := duplicate(b.Body, v, v.Type, v.Args...)
		access.Args[0] = b.SpaceCast(v.Args[0], spaces[0])
		return b.Insert(access)
	}
	if len(spaces) == 1 {
		return first()
	}
	inFirst := b.OpInt(ir.OpInSpace, uint64(spaces[0]), ir.Bool, v.Args[0])
	return choose(b, inFirst, v.Type, first, func() *ir.Value { return accessEach(b, v, spaces[1:]) })
}

// inferSpaces moves the phis and selects of generic pointers into the one space
// that they can be in, if there is one. Folding then removes the casts.
func inferSpaces(f *ir.Body) bool {
	o := findOrigins(f)
	inferred := map[*ir.Value]ir.Space{}
	var phis []*ir.Value
	for v := range f.Values {
		if !isGeneric(v) || v.Op != ir.OpPhi && v.Op != ir.OpSelect {
			continue
		}
		if spaces := o.of(v).spaces(); len(spaces) == 1 {
			inferred[v] = spaces[0]
		}
	}
	b := ir.NewBuilder(f)
	changed := rewrite(b, func(v *ir.Value) *ir.Value {
		space, ok := inferred[v]
		if !ok {
			return nil
		}
		if v.Op == ir.OpSelect {
			return b.SpaceCast(b.Select(v.Args[0], b.SpaceCast(v.Args[1], space), b.SpaceCast(v.Args[2], space)), ir.Generic)
		}
		phi := b.Op(ir.OpPhi, ir.Pointer(space), v.Args...)
		phis = append(phis, phi)
		return b.SpaceCast(phi, ir.Generic)
	})
	for _, phi := range phis {
		for i, a := range phi.Args {
			b.Block = phi.Block.Preds[i]
			phi.Args[i] = b.SpaceCast(a, phi.Type.Space)
		}
	}
	return changed
}
