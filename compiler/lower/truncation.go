package lower

import "scoria/compiler/ir"

// MarkTruncation marks the instructions that the device rounds toward zero, so that folding does the same.
//
//	v = fadd f32 x y    →   v = fadd truncating f32 x y
func MarkTruncation(f *Function) bool {
	changed := false
	for v := range f.Body.Values {
		rounds := v.Op.IsFloat() && v.Op != ir.OpFNeg && v.Type.Kind == ir.KindFloat && v.Flags&ir.Raw == 0
		if rounds && f.Target.FloatOf(int(v.Type.Bits)).Truncates.Holds() {
			v.Flags |= ir.Truncating
			changed = true
		}
	}
	return changed
}
