package analysis

import (
	"math/bits"

	"scoria/compiler/ir"
)

const knownBitsDepth = 5

// NonzeroBits returns a mask of the bits that may be set in an integer. The others are known to be zero.
func NonzeroBits(v *ir.Value) uint64 { return nonzeroBits(v, knownBitsDepth) }

func nonzeroBits(v *ir.Value, depth int) uint64 {
	all := v.Type.Mask()
	if v.IsConst() {
		return v.Int
	}
	if depth == 0 {
		return all
	}
	arg := func(i int) uint64 { return nonzeroBits(v.Args[i].Resolve(), depth-1) }
	switch v.Op {
	case ir.OpAnd:
		return arg(0) & arg(1)
	case ir.OpOr, ir.OpXor:
		return arg(0) | arg(1)
	case ir.OpSelect:
		return arg(1) | arg(2)
	case ir.OpZExt, ir.OpTrunc:
		return arg(0) & all
	case ir.OpSExt:
		return BitRange(bits.TrailingZeros64(arg(0)), 64) & all
	case ir.OpShl, ir.OpLShr:
		count := v.Args[1]
		if !count.IsConst() || count.Int >= uint64(v.Type.Bits) {
			return all
		}
		if v.Op == ir.OpShl {
			return arg(0) << count.Int & all
		}
		return arg(0) >> count.Int
	case ir.OpAdd:
		either := arg(0) | arg(1)
		return BitRange(bits.TrailingZeros64(either), bits.Len64(either)+1) & all
	case ir.OpSub:
		return BitRange(bits.TrailingZeros64(arg(0)|arg(1)), 64) & all
	case ir.OpMul:
		x, y := arg(0), arg(1)
		return BitRange(bits.TrailingZeros64(x)+bits.TrailingZeros64(y), bits.Len64(x)+bits.Len64(y)) & all
	case ir.OpInput:
		if v.Int != 0 {
			return v.Int
		}
	default:
	}
	return all
}

// BitRange has the bits from low up to, but not including, high.
func BitRange(low, high int) uint64 { return (uint64(1)<<high - 1) &^ (uint64(1)<<low - 1) }

// IsNonNegative reports whether the sign bit of an integer is known to be zero.
func IsNonNegative(v *ir.Value) bool { return NonzeroBits(v)&v.Type.SignBit() == 0 }

// GroupSizeBits are those that a local id or size may have.
const GroupSizeBits = 1<<16 - 1
