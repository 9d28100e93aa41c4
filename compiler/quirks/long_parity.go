package quirks

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// longParity hides the mask that takes the lowest bit of a 64-bit value. Where the
// driver joins that test to another condition, it compares the high word with junk.
func (h hider) longParity(v *ir.Value) *ir.Value {
	isLong := func(w *ir.Value) bool { return w.Type == ir.I64 && !w.IsExtension() }
	if x, mask, ok := analysis.WithConstant(v, ir.OpAnd); ok && mask.Is(1) && v.Type != ir.Bool && involves(x, isLong) && h.Target.FaultyLongParity.Holds() {
		return h.like(v, x, h.opaque(v.Type, 1))
	}
	return nil
}
