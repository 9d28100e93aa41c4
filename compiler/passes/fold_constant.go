package passes

import (
	"math"
	"math/bits"

	"scoria/compiler/ir"
)

// foldConstants returns the value of an instruction whose arguments are all constants, or nil.
func foldConstants(f *ir.Body, v *ir.Value) *ir.Value {
	if len(v.Args) == 0 || len(v.Args) > 3 || v.Type.Lanes != 1 {
		return nil
	}
	var args [3]uint64
	for i, a := range v.Args {
		if !a.IsConst() {
			return nil
		}
		args[i] = a.Int
	}
	if result, ok := evaluate(v, args); ok {
		return f.Const(v.Type, result)
	}
	return nil
}

// evaluate computes a scalar instruction from the bits of its arguments.
func evaluate(v *ir.Value, args [3]uint64) (result uint64, ok bool) {
	from := v.Args[0].Type
	switch op := v.Op; {
	case from.IsVector():
		return 0, false
	case ir.OpAdd <= op && op <= ir.OpAShr:
		result, ok = evaluateInt(op, from, args[0], args[1])
	case ir.OpFAdd <= op && op <= ir.OpMad:
		result, ok = evaluateFloat(op, from, args)
	case op.IsComparison():
		if ok = true; evaluateComparison(op, from, args[0], args[1]) {
			result = 1
		}
	case ir.OpTrunc <= op && op <= ir.OpBitcast:
		result, ok = evaluateConversion(op, from, v.Type, args[0])
	case op == ir.OpSelect:
		result, ok = args[2-args[0]], true
	}
	return result & v.Type.Mask(), ok
}

func evaluateInt(op ir.Op, t ir.Type, x, y uint64) (uint64, bool) {
	sx, sy := t.SignExtend(x), t.SignExtend(y)
	if ir.OpUDiv <= op && op <= ir.OpSRem && y == 0 {
		return 0, true
	}
	switch op {
	case ir.OpAdd:
		return x + y, true
	case ir.OpSub:
		return x - y, true
	case ir.OpMul:
		return x * y, true
	case ir.OpUMulHi:
		high, _ := bits.Mul64(x<<(64-t.Bits), y)
		return high, true
	case ir.OpSMulHi:
		high, _ := bits.Mul64(x<<(64-t.Bits), y)
		return high - uint64(sx>>63)&y - uint64(sy>>63)&x, true
	case ir.OpUDiv:
		return x / y, true
	case ir.OpSDiv:
		return uint64(sx / sy), true
	case ir.OpURem:
		return x % y, true
	case ir.OpSRem:
		return uint64(sx % sy), true
	case ir.OpAnd:
		return x & y, true
	case ir.OpOr:
		return x | y, true
	case ir.OpXor:
		return x ^ y, true
	case ir.OpShl:
		return x << y, true
	case ir.OpLShr:
		return x >> y, true
	default:
		return uint64(sx >> y), true
	}
}

// evaluateFloat computes in float64. That has over twice the precision of the
// narrower types, so rounding again gives their correctly rounded result.
func evaluateFloat(op ir.Op, t ir.Type, args [3]uint64) (uint64, bool) {
	x, y := ir.FloatValue(t, args[0]), ir.FloatValue(t, args[1])
	var r float64
	switch op {
	case ir.OpFNeg:
		return args[0] ^ signBit(t), true
	case ir.OpFAdd:
		r = x + y
	case ir.OpFSub:
		r = x - y
	case ir.OpFMul:
		r = x * y
	case ir.OpFDiv:
		r = x / y
	default:
		// A Mad may be fused or not. Fold it only where that makes no difference.
		z := ir.FloatValue(t, args[2])
		product := ir.FloatValue(t, ir.FloatBits(t, x*y))
		r = product + z
		if ir.FloatBits(t, r) != ir.FloatBits(t, math.FMA(x, y, z)) {
			return 0, false
		}
	}
	if math.IsNaN(r) {
		// The sign of a new NaN depends on the host's processor; output must not.
		r = math.Copysign(r, 1)
	}
	return ir.FloatBits(t, r), true
}

func evaluateComparison(op ir.Op, t ir.Type, x, y uint64) bool {
	switch op {
	case ir.OpEq:
		return x == y
	case ir.OpNe:
		return x != y
	case ir.OpULt:
		return x < y
	case ir.OpULe:
		return x <= y
	case ir.OpSLt:
		return t.SignExtend(x) < t.SignExtend(y)
	case ir.OpSLe:
		return t.SignExtend(x) <= t.SignExtend(y)
	case ir.OpFEq:
		return ir.FloatValue(t, x) == ir.FloatValue(t, y)
	case ir.OpFNe:
		return ir.FloatValue(t, x) != ir.FloatValue(t, y)
	case ir.OpFLt:
		return ir.FloatValue(t, x) < ir.FloatValue(t, y)
	default:
		return ir.FloatValue(t, x) <= ir.FloatValue(t, y)
	}
}

func evaluateConversion(op ir.Op, from, to ir.Type, x uint64) (uint64, bool) {
	switch op {
	case ir.OpSExt:
		return uint64(from.SignExtend(x)), true
	case ir.OpFConvert:
		return ir.FloatBits(to, ir.FloatValue(from, x)), true
	case ir.OpFToS:
		r, limit := math.Trunc(ir.FloatValue(from, x)), float64(signBit(to))
		return uint64(int64(r)), -limit <= r && r < limit
	case ir.OpFToU:
		r := math.Trunc(ir.FloatValue(from, x))
		return uint64(r), 0 <= r && r < 2*float64(signBit(to))
	case ir.OpSToF:
		if to.Bits == 32 {
			return uint64(math.Float32bits(float32(from.SignExtend(x)))), true
		}
		return ir.FloatBits(to, float64(from.SignExtend(x))), true
	case ir.OpUToF:
		if to.Bits == 32 {
			return uint64(math.Float32bits(float32(x))), true
		}
		return ir.FloatBits(to, float64(x)), true
	default:
		return x, true
	}
}
