package quirks

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// Rotations serves drivers built on LLVM, which takes the halves of a
// rotation for two more terms of a sum, and then finds no rotation.
//
//	add (or (shl x 5) (lshr x 27)) y    →   add (xor (shl x 5) (lshr x 27)) y
func Rotations(f *ir.Body) bool {
	changed := false
	for v := range f.Values {
		for _, a := range v.Args {
			if _, _, ok := analysis.Rotation(a); ok && v.Op == ir.OpAdd && a.Op == ir.OpOr {
				a.Op, changed = ir.OpXor, true
			}
		}
	}
	return changed
}
