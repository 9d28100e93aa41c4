package passes

import "scoria/compiler/ir"

// keepRotations serves software drivers, in which LLVM takes the halves of a
// rotation for two more terms of a sum, and then finds no rotation.
//
//	add (or (shl x 5) (lshr x 27)) y    →   add (xor (shl x 5) (lshr x 27)) y
func keepRotations(u *unit) bool {
	if !u.target.WholeRotations {
		return false
	}
	changed := false
	for v := range u.f.Values {
		for _, a := range v.Args {
			if _, _, ok := rotation(a); ok && v.Op == ir.OpAdd && a.Op == ir.OpOr {
				a.Op, changed = ir.OpXor, true
			}
		}
	}
	return changed
}
