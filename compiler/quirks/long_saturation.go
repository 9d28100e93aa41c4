package quirks

import (
	"math"

	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

// LongSaturation serves a driver that takes a select of all ones, or on an unsigned
// comparison, for saturating arithmetic, and computes that wrongly in 64 bits.
//
//	select c -1 x    →   bitcast (construct (select c -1 x.lo) (select c -1 x.hi))
func LongSaturation(k *lower.Kernel) bool {
	if !k.Body.Contains(maySaturate) || !k.Target.FaultyLongSaturation.Holds() {
		return false
	}
	w := rewrite.WordPairs{Builder: ir.NewBuilder(k.Body)}
	return rewrite.Each(w.Builder, func(v *ir.Value) *ir.Value {
		if !maySaturate(v) {
			return nil
		}
		return w.Join(w.SelectPair(v.Args[0], w.Unpack(v.Args[1]), w.Unpack(v.Args[2])))
	})
}

func maySaturate(v *ir.Value) bool {
	if v.Op != ir.OpSelect || v.Type != ir.I64 {
		return false
	}
	test := v.Args[0]
	comparesLongs := (test.Op == ir.OpULt || test.Op == ir.OpULe) && test.Args[0].Type == ir.I64
	return comparesLongs || v.Args[1].Is(math.MaxUint64) || v.Args[2].Is(math.MaxUint64)
}
