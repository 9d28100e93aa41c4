package lower

import (
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Scalarize splits vector arithmetic into lanes. GPUs compute on scalars, and
// later passes then need no vector cases. Vectors remain only as the operands
// and results of memory accesses, calls and native instructions.
//
//	v = add i32x2 x y    →   v = construct (add x.0 y.0) (add x.1 y.1)
func Scalarize(f *ir.Body) bool {
	onVectors := func(v *ir.Value) bool {
		return v.Op.Lanewise() && v.Type.IsVector() || v.Op == ir.OpBitcast && (v.Type.IsVector() || v.Args[0].Type.IsVector())
	}
	if !f.Contains(onVectors) {
		return false
	}
	b := rewrite.Folding(f)
	return rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if !onVectors(v) {
			return nil
		}
		if v.Op == ir.OpBitcast {
			return b.Construct(rewrite.Repack(b, b.Lanes(v.Args[0]), v.Type.Scalar())...)
		}
		lanes := make([]*ir.Value, v.Type.Lanes)
		for i := range lanes {
			lane := rewrite.Duplicate(f, v, v.Type.Scalar(), v.Args...)
			for j, a := range lane.Args {
				lane.Args[j] = b.Extract(a, i)
			}
			lanes[i] = b.Insert(lane)
		}
		return b.Construct(lanes...)
	})
}
