package lower

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// InferSpaces moves the phis and selects of generic pointers into the one space
// that they can be in, if there is one. Folding then removes the casts.
func InferSpaces(f *ir.Body) bool {
	if !f.Contains(isGeneric) {
		return false
	}
	o := analysis.FindOrigins(f)
	inferred := map[*ir.Value]ir.Space{}
	var phis []*ir.Value
	for v := range f.Values {
		if !isGeneric(v) || v.Op != ir.OpPhi && v.Op != ir.OpSelect {
			continue
		}
		if spaces := o.Of(v).Spaces(); len(spaces) == 1 {
			inferred[v] = spaces[0]
		}
	}
	b := ir.NewBuilder(f)
	changed := rewrite.Each(b, func(v *ir.Value) *ir.Value {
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
