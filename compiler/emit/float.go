package emit

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// floatControls asks for IEEE behaviour, as far as the device offers it, at each width in use.
func (m *module) floatControls(f *ir.Body, entry id, modes *section) {
	for _, bits := range [...]id{16, 32, 64} {
		float := m.declared[declaration{op: spv.OpTypeFloat, operands: [7]id{bits}}]
		if float == 0 {
			continue
		}
		offer := m.target.FloatOf(int(bits))
		if m.target.FastMathModes {
			m.need(spv.CapabilityFloatControls2, spv.ExtensionFloatControls2)
			modes.add(spv.OpExecutionModeId, entry, id(spv.ExecutionModeFPFastMathDefault), float, m.word(uint32(assumptions(offer))))
		}
		for _, control := range [...]struct {
			wanted     bool
			capability spv.Capability
			mode       spv.ExecutionMode
		}{
			{offer.PreserveSignedZeroInfNaN && !m.target.FastMathModes, spv.CapabilitySignedZeroInfNanPreserve, spv.ExecutionModeSignedZeroInfNanPreserve},
			{offer.PreserveDenormals, spv.CapabilityDenormPreserve, spv.ExecutionModeDenormPreserve},
			{offer.Rounding() == layout.ToNearestEven && (bits != 32 || !m.roundsUnasked(f)), spv.CapabilityRoundingModeRTE, spv.ExecutionModeRoundingModeRTE},
			{offer.Rounding() == layout.TowardZero, spv.CapabilityRoundingModeRTZ, spv.ExecutionModeRoundingModeRTZ},
		} {
			if control.wanted {
				m.need(control.capability, "SPV_KHR_float_controls")
				modes.add(spv.OpExecutionMode, entry, id(control.mode), bits)
			}
		}
	}
}

// roundsUnasked reports whether to leave floats' rounding to the driver's habit. A division
// that the library takes for exact was found so under the mode, and must keep it.
func (m *module) roundsUnasked(f *ir.Body) bool {
	divides := func(v *ir.Value) bool {
		n, _ := v.Aux.(*ir.Native)
		isRoot := n != nil && (spv.GLSL(n.GLSL) == spv.GLSLSqrt || spv.GLSL(n.GLSL) == spv.GLSLInverseSqrt)
		return v.Type == ir.F32 && (v.Op == ir.OpFDiv || isRoot)
	}
	gains := m.target.RoundingKeepsDenormals
	if f.Contains(divides) {
		gains = !m.target.Float32.ExactDivision.Holds()
	}
	return gains && !m.target.RoundsWhenDividing.Holds()
}

// assumptions are the fast-math flags that Vulkan insists on for a width.
func assumptions(offer layout.Float) spv.FPFastMathMode {
	if offer.PreserveSignedZeroInfNaN {
		return 0
	}
	return spv.FPFastMathModeNSZ | spv.FPFastMathModeNotInf | spv.FPFastMathModeNotNaN
}

// exact forbids the driver to rearrange an operation, unless the program asked for that.
// Rearranging is Vulkan's default, and with fast-math modes it is the other way round.
func (m *module) exact(v *ir.Value, result id) id {
	switch fast := v.Flags&ir.Fast != 0; {
	case !fast && !m.target.FastMathModes:
		m.decorate(result, spv.DecorationNoContraction)
	case fast && m.target.FastMathModes:
		const rearranging = spv.FPFastMathModeAllowRecip | spv.FPFastMathModeAllowContract |
			spv.FPFastMathModeAllowReassoc | spv.FPFastMathModeAllowTransform
		m.decorate(result, spv.DecorationFPFastMathMode, id(rearranging|assumptions(m.target.FloatOf(int(v.Type.Bits)))))
	}
	return result
}
