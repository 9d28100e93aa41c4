package interpret

import (
	"math"
	"math/bits"

	"scoria/compiler/ir"
)

// onFloats computes an instruction with a floating-point operand or result.
func (f *frame) onFloats(v *ir.Value, xBits, yBits, zBits uint64) lane {
	from, to := v.Args[0].Type, v.Type
	if from.Kind != ir.KindFloat {
		return f.round(to, fromInteger(v.Op == ir.OpSToF, from, to, xBits))
	}
	x, y, z := ir.FloatValue(from, xBits), ir.FloatValue(from, yBits), ir.FloatValue(from, zBits)
	var result lane
	switch v.Op {
	case ir.OpFNeg:
		return lane{bits: xBits ^ from.SignBit()}
	case ir.OpFAdd:
		result = f.round(to, sum(to, x, y))
	case ir.OpFSub:
		result = f.round(to, sum(to, x, -y))
	case ir.OpFMul:
		result = f.round(to, x*y)
	case ir.OpFDiv:
		result = f.round(to, x/y)
	case ir.OpMad:
		product := ir.FloatValue(to, f.round(to, x*y).bits)
		result = f.round(to, sum(to, product, z))
	case ir.OpFConvert:
		result = f.round(to, x)
	case ir.OpFToS, ir.OpFToU:
		result = toInteger(v.Op == ir.OpFToS, to, x)
	case ir.OpFEq:
		result.bits = truth(x == y)
	case ir.OpFNe:
		result.bits = truth(x != y)
	case ir.OpFLt:
		result.bits = truth(x < y)
	case ir.OpFLe:
		result.bits = truth(x <= y)
	default:
		unsupported("the instruction " + v.Op.String())
	}
	if !f.inProgram() {
		return result
	}
	mayFlush := isDenormal(from, xBits) || isDenormal(from, yBits) || isDenormal(from, zBits)
	mayRearrange := v.Flags&(ir.Fast|ir.Contract) != 0
	mayFuse := v.Op == ir.OpMad && result != f.round(to, fusedSum(to, x, y, z))
	if mayFlush || mayRearrange || mayFuse || v.Op == ir.OpFDiv && to.Bits < 64 {
		result.doubt = max(result.doubt, Approximate)
	}
	result.doubt = max(result.doubt, floatDoubt(to, result.bits))
	return result
}

// round returns x in a floating-point type, rounded as the device's arithmetic is.
func (m *machine) round(t ir.Type, x float64) lane {
	nearest := ir.FloatBits(t, x)
	truncates := t.Bits == 32 && m.TruncatesFloats || t.Bits == 16 && m.TruncatesHalves
	if truncates && math.Abs(ir.FloatValue(t, nearest)) > math.Abs(x) {
		nearest--
	}
	return lane{bits: nearest}
}

// sum returns x + y, ready to be rounded to t. For a narrower type than
// double that is the sum rounded to odd, after which a second rounding is exact.
func sum(t ir.Type, x, y float64) float64 {
	s := x + y
	if t.Bits == 64 || math.IsInf(s, 0) || math.IsNaN(s) {
		return s
	}
	// Knuth's TwoSum.
	yPart := s - x
	lost := (x - (s - yPart)) + (y - yPart)
	if lost == 0 || math.Float64bits(s)&1 == 1 {
		return s
	}
	return math.Nextafter(s, math.Copysign(math.Inf(1), lost))
}

// fusedSum is like sum, for x * y + z. A double holds the product of two narrower numbers exactly.
func fusedSum(t ir.Type, x, y, z float64) float64 {
	if t.Bits == 64 {
		return math.FMA(x, y, z)
	}
	return sum(t, float64(x*y), z)
}

// fromInteger is like sum, for a conversion.
func fromInteger(signed bool, from, to ir.Type, x uint64) float64 {
	sign := 1.0
	if signed && from.SignExtend(x) < 0 {
		sign, x = -1, -uint64(from.SignExtend(x))
	}
	const precision = 53
	if excess := bits.Len64(x) - precision; excess > 0 && to.Bits < 64 {
		lost := truth(bits.TrailingZeros64(x) < excess)
		x = (x>>excess | lost) << excess
	}
	return sign * float64(x)
}

func toInteger(signed bool, t ir.Type, x float64) lane {
	x = math.Trunc(x)
	limit := math.Ldexp(1, int(t.Bits))
	switch {
	case signed && x >= -limit/2 && x < limit/2:
		return lane{bits: uint64(int64(x)) & t.Mask()}
	case !signed && x >= 0 && x < limit:
		return lane{bits: uint64(x)}
	}
	return lane{doubt: Unspecified}
}

// isDenormal reports whether a device may take a value for zero. None may for a double.
func isDenormal(t ir.Type, x uint64) bool {
	if t.Kind != ir.KindFloat || t.Bits == 64 {
		return false
	}
	leastNormal := uint64(1) << 23
	if t.Bits == 16 {
		leastNormal = 1 << 10
	}
	magnitude := x &^ t.SignBit()
	return magnitude != 0 && magnitude < leastNormal
}

// floatDoubt doubts the results whose bits OpenCL leaves open.
func floatDoubt(t ir.Type, x uint64) Doubt {
	if isDenormal(t, x) || t.Kind == ir.KindFloat && math.IsNaN(ir.FloatValue(t, x)) {
		return Approximate
	}
	return Certain
}
