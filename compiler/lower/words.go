package lower

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Words spells some 64-bit idioms in words. Folding would undo it.
//
// Joining two words as a bitcast costs drivers nothing, where shifts might:
//
//	or (zext lo) (shl (zext hi) 32)    →   bitcast (construct lo hi)
//
// A GPU rotates by one funnel shift for each word, but only if it is asked for just that:
//
//	or (lshr x n) (shl x 64-n)    →   bitcast (construct (x.lo >> n | x.hi << 32-n) (x.hi >> n | x.lo << 32-n))
func Words(k *Kernel) bool {
	w := rewrite.WordPairs{Builder: ir.NewBuilder(k.Body)}
	changed := rewrite.Each(w.Builder, func(v *ir.Value) *ir.Value {
		if lo, hi, ok := analysis.HalvesOf(v); ok {
			return w.Join(rewrite.Pair{Lo: lo, Hi: hi})
		}
		if x, n, ok := analysis.Rotation(v); ok && v.Type == ir.I64 && !k.Target.WholeRotations {
			return w.Join(w.RotateRight(w.Unpack(x), n))
		}
		return nil
	})
	if changed {
		rewrite.DeadCode(k.Body)
	}
	return changed
}
