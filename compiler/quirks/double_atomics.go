package quirks

import (
	"slices"

	"scoria/compiler/ir"
)

// atomicOperands makes each operand of a 64-bit atomic operation on a buffer the result of integer
// arithmetic. The driver drops casts and whatever else it can fold, so any operand may be a double to it.
func (h hider) atomicOperands(v *ir.Value) *ir.Value {
	const firstOperand = 3
	if v.Op != ir.OpAtomic || v.Type != ir.I64 || !v.IsDeviceAccess() || len(v.Args) == firstOperand || !h.Target.FaultyDoubleAtomics {
		return nil
	}
	args := slices.Clone(v.Args)
	for i := firstOperand; i < len(args); i++ {
		args[i] = h.b.Binary(ir.OpXor, args[i], h.opaque(ir.I64, 0))
	}
	return h.like(v, args...)
}
