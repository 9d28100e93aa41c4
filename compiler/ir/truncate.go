package ir

import (
	"math"
	"math/big"
)

// towardZero turns the nearest result of a Truncating instruction into the one that is rounded toward zero.
// It reports false where that depends on the device, as a quotient and a Mad do.
func towardZero(v *Value, args [3]uint64, nearest uint64) (result uint64, ok bool) {
	from := v.Args[0].Type.Scalar()
	// This holds the sum of any two floats, and any double.
	const precision = 300
	exact := new(big.Float).SetPrec(precision)
	switch v.Op {
	case OpSToF:
		exact.SetInt64(from.SignExtend(args[0]))
	case OpUToF:
		exact.SetUint64(args[0])
	case OpFConvert, OpFAdd, OpFSub, OpFMul:
		x, y := FloatValue(from, args[0]), FloatValue(from, args[1])
		if !isFinite(x) || !isFinite(y) {
			return nearest, true
		}
		exact.SetFloat64(x)
		if operate := exactOperations[v.Op]; operate != nil {
			operate(exact, exact, big.NewFloat(y))
		}
	default:
		return 0, false
	}
	if size := math.Abs(FloatValue(v.Type.Scalar(), nearest)); big.NewFloat(size).Cmp(exact.Abs(exact)) > 0 {
		return nearest - 1, true
	}
	return nearest, true
}

var exactOperations = map[Op]func(result, x, y *big.Float) *big.Float{
	OpFAdd: (*big.Float).Add, OpFSub: (*big.Float).Sub, OpFMul: (*big.Float).Mul,
}

func isFinite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
