package quirks

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// narrowCount hides that a value whose bits are counted is narrow. The driver would count its extended sign too.
func (h hider) narrowCount(v *ir.Value) *ir.Value {
	if n, ok := v.Aux.(*ir.Native); ok && spv.Op(n.Opcode) == spv.OpBitCount && involves(v.Args[0], (*ir.Value).IsNarrow) && h.Target.FaultyNarrowCount.Holds() {
		return h.like(v, h.b.Binary(ir.OpXor, v.Args[0], h.opaque(ir.I32, 0)))
	}
	return nil
}
