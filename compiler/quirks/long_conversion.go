package quirks

import "scoria/compiler/ir"

// longConversion shifts a float that was converted to 64 bits, so that its high word may reach
// the low one. For the low word alone the driver converts to 32 bits, which saturates.
func (h hider) longConversion(v *ir.Value) *ir.Value {
	if v.Op != ir.OpFToS && v.Op != ir.OpFToU || v.Type != ir.I64 || !h.Target.FaultyLongConversion.Holds() {
		return nil
	}
	return h.b.Binary(ir.OpLShr, h.like(v, v.Args...), h.opaque(ir.I64, 0))
}
