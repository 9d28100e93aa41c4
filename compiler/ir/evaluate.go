package ir

import (
	"math"
	"math/bits"
)

// Evaluate computes one lane of an instruction from the bits of that lane of its arguments.
// It is the compiler's only arithmetic on IR values. It reports false for an operation that
// is not arithmetic, and for a result that depends on the device.
func Evaluate(v *Value, args [3]uint64) (result uint64, ok bool) {
	op, from, to := v.Op, v.Args[0].Type.Scalar(), v.Type.Scalar()
	switch op.Class() {
	case IntArithmetic, Bitwise, Shift:
		if v.IsDivision() && args[1] == 0 {
			return 0, true
		}
		result, ok = evaluateInt(op, from, args[0], args[1]), true
	case FloatArithmetic:
		result, ok = evaluateFloat(op, from, args)
	case IntComparison, FloatComparison:
		if Compare(op, from, args[0], args[1]) {
			result = 1
		}
		ok = true
	case BitConversion, FloatConversion:
		result, ok = evaluateConversion(op, from, to, args[0])
	default:
		if op == OpSelect {
			result, ok = args[2-args[0]], true
		}
	}
	if ok && v.Flags&Truncating != 0 {
		return towardZero(v, args, result)
	}
	return result & to.Mask(), ok
}

func evaluateInt(op Op, t Type, x, y uint64) uint64 {
	sx, sy := t.SignExtend(x), t.SignExtend(y)
	switch op {
	case OpAdd:
		return x + y
	case OpSub:
		return x - y
	case OpMul:
		return x * y
	case OpUMulHi:
		high, _ := bits.Mul64(x<<(64-t.Bits), y)
		return high
	case OpSMulHi:
		high, _ := bits.Mul64(x<<(64-t.Bits), y)
		return high - uint64(sx>>63)&y - uint64(sy>>63)&x
	case OpUDiv:
		return x / y
	case OpSDiv:
		return uint64(sx / sy)
	case OpURem:
		return x % y
	case OpSRem:
		return uint64(sx % sy)
	case OpAnd:
		return x & y
	case OpOr:
		return x | y
	case OpXor:
		return x ^ y
	case OpShl:
		return x << y
	case OpLShr:
		return x >> y
	default:
		return uint64(sx >> y)
	}
}

// evaluateFloat computes in float64. That has over twice the precision of the
// narrower types, so rounding again gives their correctly rounded result.
func evaluateFloat(op Op, t Type, args [3]uint64) (uint64, bool) {
	x, y := FloatValue(t, args[0]), FloatValue(t, args[1])
	var r float64
	switch op {
	case OpFNeg:
		return args[0] ^ t.SignBit(), true
	case OpFAdd:
		r = x + y
	case OpFSub:
		r = x - y
	case OpFMul:
		r = x * y
	case OpFDiv:
		r = x / y
	default:
		// A Mad may be fused or not. Fold it only where that makes no difference.
		z := FloatValue(t, args[2])
		product := FloatValue(t, FloatBits(t, x*y))
		r = product + z
		if FloatBits(t, r) != FloatBits(t, math.FMA(x, y, z)) {
			return 0, false
		}
	}
	if math.IsNaN(r) {
		// The sign of a new NaN depends on the host's processor; output must not.
		r = math.Copysign(r, 1)
	}
	return FloatBits(t, r), true
}

// Compare reports whether a comparison holds of two values of type t, given as bits.
func Compare(op Op, t Type, x, y uint64) bool {
	switch op {
	case OpEq:
		return x == y
	case OpNe:
		return x != y
	case OpULt:
		return x < y
	case OpULe:
		return x <= y
	case OpSLt:
		return t.SignExtend(x) < t.SignExtend(y)
	case OpSLe:
		return t.SignExtend(x) <= t.SignExtend(y)
	case OpFEq:
		return FloatValue(t, x) == FloatValue(t, y)
	case OpFNe:
		return FloatValue(t, x) != FloatValue(t, y)
	case OpFLt:
		return FloatValue(t, x) < FloatValue(t, y)
	default:
		return FloatValue(t, x) <= FloatValue(t, y)
	}
}

func evaluateConversion(op Op, from, to Type, x uint64) (uint64, bool) {
	switch op {
	case OpSExt:
		return uint64(from.SignExtend(x)), true
	case OpFConvert:
		return FloatBits(to, FloatValue(from, x)), true
	case OpFToS:
		r, limit := math.Trunc(FloatValue(from, x)), float64(to.SignBit())
		return uint64(int64(r)), -limit <= r && r < limit
	case OpFToU:
		r := math.Trunc(FloatValue(from, x))
		return uint64(r), 0 <= r && r < 2*float64(to.SignBit())
	case OpSToF:
		if to.Bits == 32 {
			return uint64(math.Float32bits(float32(from.SignExtend(x)))), true
		}
		return FloatBits(to, float64(from.SignExtend(x))), true
	case OpUToF:
		if to.Bits == 32 {
			return uint64(math.Float32bits(float32(x))), true
		}
		return FloatBits(to, float64(x)), true
	default:
		return x, true
	}
}
