package quirks

import (
	"math"

	"scoria/compiler/ir"
)

// longComparison compares longs as unsigned numbers with their signs flipped. The driver takes a widened int for
// greater than any small constant, and it may find both where Scoria sees neither: through memory, or by unrolling.
//
//	a < b    →   (ulong)(a ^ LONG_MIN) < (ulong)(b ^ LONG_MIN)
func (h hider) longComparison(v *ir.Value) *ir.Value {
	if v.Op != ir.OpSLt && v.Op != ir.OpSLe || v.Args[0].Type != ir.I64 || !h.Target.FaultyLongComparison.Holds() {
		return nil
	}
	flipped := func(x *ir.Value) *ir.Value { return h.b.BinaryInt(ir.OpXor, x, math.MinInt64) }
	return h.b.Binary(v.Op.Unsigned(), flipped(v.Args[0]), flipped(v.Args[1]))
}
