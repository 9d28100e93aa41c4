package builtins

import (
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var (
	// Vulkan lets a driver split the first, and not the second.
	splittableFMA = glsl("Fma", spv.GLSLFma)
	exactFMA      = &ir.Native{
		Name: "FmaKHR", Opcode: uint32(spv.OpFmaKHR), Capabilities: []uint32{uint32(spv.CapabilityFMAKHR)}, Extension: spv.ExtensionFMA,
	}
)

// fusedInstruction returns the instruction that multiplies and adds with one rounding, or nil.
func (l *Library) fusedInstruction(t ir.Type) *ir.Native {
	float := l.target.FloatOf(int(t.Bits))
	if !float.FusedFMA.Holds() {
		return nil
	}
	return choose(float.ExactFMAInstruction, exactFMA, splittableFMA)
}

func fma(e *emitter, x, y, z *ir.Value) *ir.Value {
	t := x.Type
	if fused := e.lib.fusedInstruction(t); fused != nil {
		return e.Native(fused, t, x, y, z)
	}
	if t == ir.F16 {
		return e.narrow(e.callSource("half.cl", 32, "half_fma", e.widen(x), e.widen(y), e.widen(z)), t)
	}
	return e.callSource("fma.cl", t.Bits, "fma", x, y, z)
}

// nearFMA is the body of the library's own forms of fma, for where an error far below the
// last place does no harm. Without the instruction, each is shorter than the exact emulation.
func nearFMA(e *emitter, x, y, z *ir.Value) *ir.Value {
	if fused := e.lib.fusedInstruction(x.Type); fused != nil {
		result := e.Native(fused, x.Type, x, y, z)
		result.Flags |= ir.Raw
		return result
	}
	return e.callSource("fma.cl", x.Type.Bits, strings.TrimPrefix(e.Func.Name, privatePrefix), x, y, z)
}
