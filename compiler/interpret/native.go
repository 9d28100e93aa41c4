package interpret

import (
	"math"
	"math/bits"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var floatFunctions = map[spv.GLSL]func(float64) float64{
	spv.GLSLFAbs: math.Abs, spv.GLSLFloor: math.Floor, spv.GLSLCeil: math.Ceil, spv.GLSLTrunc: math.Trunc,
	spv.GLSLRoundEven: math.RoundToEven, spv.GLSLSqrt: math.Sqrt, spv.GLSLExp2: math.Exp2, spv.GLSLLog2: math.Log2,
	spv.GLSLSin: math.Sin, spv.GLSLCos: math.Cos,
	spv.GLSLInverseSqrt: func(x float64) float64 { return 1 / math.Sqrt(x) },
}

// native runs one of Vulkan's own instructions.
func (f *frame) native(v *ir.Value, result []lane) {
	n := v.Aux.(*ir.Native)
	switch {
	case spv.Op(n.Opcode) == spv.OpGroupNonUniformBallot && f.shader != nil && v.Args[1].Is(1):
		// A workaround asks in this way whether any work-item is running.
		clear(result)
		result[0].bits = 1
		return
	case n.Convergent:
		unsupported("sub-group functions")
	case n.Volatile:
		unsupported("clocks")
	}
	for i := range result {
		operands := f.operands(v, i)
		x, y, z := operands[0], operands[1], operands[2]
		if v.Type.Kind == ir.KindFloat {
			t := v.Type
			result[i] = f.round(t, nativeFloat(n, t, ir.FloatValue(t, x.bits), ir.FloatValue(t, y.bits), ir.FloatValue(t, z.bits)))
		} else {
			result[i].bits = uint64(nativeWord(n, uint32(x.bits), uint32(y.bits)))
		}
		result[i].doubt = max(x.doubt, y.doubt, z.doubt)
	}
}

func nativeFloat(n *ir.Native, t ir.Type, x, y, z float64) float64 {
	switch name := spv.GLSL(n.GLSL); {
	case name == spv.GLSLFma || spv.Op(n.Opcode) == spv.OpFmaKHR:
		return fusedSum(t, x, y, z)
	case name == spv.GLSLNMin:
		return ignoringNaN(math.Min, x, y)
	case name == spv.GLSLNMax:
		return ignoringNaN(math.Max, x, y)
	case name == spv.GLSLNClamp:
		return ignoringNaN(math.Min, ignoringNaN(math.Max, x, y), z)
	case floatFunctions[name] == nil:
		unsupported("the instruction " + n.Name)
	}
	return floatFunctions[spv.GLSL(n.GLSL)](x)
}

func ignoringNaN(choose func(x, y float64) float64, x, y float64) float64 {
	switch {
	case math.IsNaN(x):
		return y
	case math.IsNaN(y):
		return x
	}
	return choose(x, y)
}

func nativeWord(n *ir.Native, x, y uint32) uint32 {
	switch op, name := spv.Op(n.Opcode), spv.GLSL(n.GLSL); {
	case name == spv.GLSLFindUMsb:
		return uint32(bits.Len32(x) - 1)
	case name == spv.GLSLFindILsb:
		return uint32(bits.Len32(x&-x) - 1)
	case op == spv.OpBitCount:
		return uint32(bits.OnesCount32(x))
	case op == spv.OpBitReverse:
		return bits.Reverse32(x)
	case op == spv.OpUDot || op == spv.OpSDot || op == spv.OpSUDot:
		return dotOfBytes(x, y, op != spv.OpUDot, op == spv.OpSDot)
	}
	unsupported("the instruction " + n.Name)
	return 0
}

func dotOfBytes(x, y uint32, xSigned, ySigned bool) (dot uint32) {
	extend := func(word uint32, signed bool) uint32 {
		if signed {
			return uint32(int8(word))
		}
		return word & 0xff
	}
	for shift := 0; shift < 32; shift += 8 {
		dot += extend(x>>shift, xSigned) * extend(y>>shift, ySigned)
	}
	return dot
}
