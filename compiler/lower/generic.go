package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

func isGeneric(v *ir.Value) bool { return v.Type == ir.Pointer(ir.Generic) }

// Generic gives every access a named address space. Where the pointer may
// be in several, the access is repeated for each, under a test of its tag.
//
//	v = load p    →   v = inspace local p ? load (local)p : load (global)p
func Generic(f *ir.Body) bool {
	if !f.Contains(isGeneric) {
		return false
	}
	groups := analysis.FindOrigins(f).AccessOrigins(f)
	rewrite.Ops(f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !isGeneric(v.Args[0]) {
			return nil
		}
		spaces := groups[v.ID].Spaces()
		if v.Op == ir.OpAtomic && len(spaces) > 1 {
			spaces = slices.DeleteFunc(spaces, func(s ir.Space) bool { return s == ir.Private })
		}
		return accessEach(b, v, spaces)
	}, ir.OpLoad, ir.OpStore, ir.OpAtomic)
	return true
}

func accessEach(b *ir.Builder, v *ir.Value, spaces []ir.Space) *ir.Value {
	first := func() *ir.Value {
		access := rewrite.Duplicate(b.Body, v, v.Type, v.Args...)
		access.Args[0] = b.SpaceCast(v.Args[0], spaces[0])
		return b.Insert(access)
	}
	if len(spaces) == 1 {
		return first()
	}
	inFirst := b.OpInt(ir.OpInSpace, uint64(spaces[0]), ir.Bool, v.Args[0])
	return rewrite.Choose(b, inFirst, v.Type, first, func() *ir.Value { return accessEach(b, v, spaces[1:]) })
}
