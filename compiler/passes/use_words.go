package passes

import "scoria/compiler/ir"

// useWords spells two 64-bit idioms in words. It comes last, since folding would undo it.
//
// Joining two words as a bitcast costs drivers nothing, where shifts might:
//
//	or (zext lo) (shl (zext hi) 32)    →   bitcast (construct lo hi)
//
// NVIDIA's driver takes a select of all ones for a saturating add, and computes that wrongly:
//
//	select c -1 x    →   bitcast (construct (select c -1 x.lo) (select c -1 x.hi))
func useWords(u *unit) {
	saturates := func(v *ir.Value) bool {
		return v.Op == ir.OpSelect && v.Type == ir.I64 && (v.Args[1].Is(allOnes) || v.Args[2].Is(allOnes))
	}
	w := wordPairs{ir.NewBuilder(u.f)}
	words := func(v *ir.Value) pair {
		if v.IsConst() {
			return w.split(v)
		}
		return w.reinterpret(v)
	}
	if rewrite(w.Builder, func(v *ir.Value) *ir.Value {
		if lo, hi, ok := halvesOf(v); ok {
			return w.join(pair{lo, hi})
		}
		if saturates(v) {
			return w.join(w.choose(v.Args[0], words(v.Args[1]), words(v.Args[2])))
		}
		return nil
	}) {
		removeDeadCode(u)
	}
}
