package interpret

import (
	"math/bits"

	"scoria/compiler/ir"
)

func truth(holds bool) uint64 {
	if holds {
		return 1
	}
	return 0
}

// integer computes an instruction on integers or Bools of one type. It shares nothing
// with ir.Evaluate, so that a fault in folding shows as a difference.
func integer(op ir.Op, from, to ir.Type, x, y uint64) lane {
	sx, sy := from.SignExtend(x), from.SignExtend(y)
	if hasNoResult(op, from, y) {
		return lane{doubt: Unspecified}
	}
	var result uint64
	switch op {
	case ir.OpAdd:
		result = x + y
	case ir.OpSub:
		result = x - y
	case ir.OpMul:
		result = x * y
	case ir.OpUMulHi:
		high, low := bits.Mul64(x, y)
		result = high<<(64-from.Bits) | low>>from.Bits
	case ir.OpSMulHi:
		high, low := signedProduct(sx, sy)
		result = high<<(64-from.Bits) | low>>from.Bits
	case ir.OpUDiv:
		result = x / y
	case ir.OpURem:
		result = x % y
	case ir.OpSDiv:
		result = uint64(sx / sy)
	case ir.OpSRem:
		result = uint64(sx % sy)
	case ir.OpAnd:
		result = x & y
	case ir.OpOr:
		result = x | y
	case ir.OpXor:
		result = x ^ y
	case ir.OpShl:
		result = x << y
	case ir.OpLShr:
		result = x >> y
	case ir.OpAShr:
		result = uint64(sx >> y)
	case ir.OpEq:
		result = truth(x == y)
	case ir.OpNe:
		result = truth(x != y)
	case ir.OpULt:
		result = truth(x < y)
	case ir.OpULe:
		result = truth(x <= y)
	case ir.OpSLt:
		result = truth(sx < sy)
	case ir.OpSLe:
		result = truth(sx <= sy)
	case ir.OpTrunc, ir.OpZExt:
		result = x
	case ir.OpSExt:
		result = uint64(sx)
	default:
		unsupported("the instruction " + op.String())
	}
	if (op == ir.OpSDiv || op == ir.OpSRem) && x == from.SignBit() && sy == -1 {
		return lane{result & to.Mask(), Unspecified}
	}
	return lane{bits: result & to.Mask()}
}

func hasNoResult(op ir.Op, t ir.Type, y uint64) bool {
	switch op {
	case ir.OpUDiv, ir.OpURem, ir.OpSDiv, ir.OpSRem:
		return y == 0
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return y >= uint64(t.Bits)
	default:
		return false
	}
}

// signedProduct returns all 128 bits of a product.
func signedProduct(x, y int64) (high, low uint64) {
	high, low = bits.Mul64(uint64(x), uint64(y))
	return high - uint64(x>>63&y) - uint64(y>>63&x), low
}

// overflows reports whether a signed sum, difference or product is beyond its type.
func overflows(op ir.Op, t ir.Type, x, y uint64) bool {
	sx, sy := t.SignExtend(x), t.SignExtend(y)
	switch op {
	case ir.OpAdd:
		return t.SignExtend(x+y) < sx != (sy < 0)
	case ir.OpSub:
		return t.SignExtend(x-y) > sx != (sy < 0)
	default:
		high, low := signedProduct(sx, sy)
		return t.SignExtend(low) != int64(low) || int64(high) != int64(low)>>63
	}
}
