package quirks

import (
	"math/bits"

	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// scaledIndex masks an index into a private array, if it multiplies a value whose top bits the
// driver may first drop as unused, and then compare when it keeps the array in registers.
func (h hider) scaledIndex(v *ir.Value) *ir.Value {
	hasIdleBits := func(w *ir.Value) bool {
		return w.Op == ir.OpAShr || w.Op.Class() == ir.Bitwise && w.Args[1].IsConst() && w.Args[1].Signed() < 0
	}
	isScaled := func(w *ir.Value) bool {
		return (w.Op == ir.OpShl || w.Op == ir.OpMul) && w.Args[1].IsConst() && involves(w.Args[0], hasIdleBits)
	}
	if a, ok := v.Aux.(*ir.Array); ok && a.Space == ir.Private && involves(v.Args[0], isScaled) && h.Target.FaultyScaledIndex.Holds() {
		index := h.b.BinaryInt(ir.OpAnd, v.Args[0], 1<<bits.Len(uint(a.Length-1))-1)
		if w := h.like(v, append([]*ir.Value{index}, v.Args[1:]...)...); v.Type != ir.Void {
			return w
		}
		return rewrite.Dropped
	}
	return nil
}
