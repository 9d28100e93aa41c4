package passes

import (
	"math/bits"

	"scoria/compiler/ir"
)

// toBits returns a scalar's bits as an integer.
func toBits(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Type.Kind == ir.KindPointer {
		return b.Op(ir.OpPtrToInt, ir.I64, v)
	}
	return b.Bitcast(v, v.Type.AsInt())
}

// reinterpret gives a scalar another type of the same size.
func reinterpret(b *ir.Builder, v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case v.Is(0):
		return b.Zero(t)
	case t.Kind == ir.KindImage || v.Type.Kind == ir.KindImage:
		failAt(v, "an image is used as plain data")
	case t.Kind == ir.KindPointer:
		return b.Op(ir.OpIntToPtr, t, toBits(b, v))
	}
	return b.Bitcast(toBits(b, v), t)
}

// shiftBytes returns v's bits as an integer of type t, moved up by n bytes, or down if n is negative.
func shiftBytes(b *ir.Builder, v *ir.Value, n int, t ir.Type) *ir.Value {
	v = toBits(b, v)
	if n < 0 {
		v = b.BinaryInt(ir.OpLShr, v, int64(-8*n))
	}
	v = b.Resize(v, t, false)
	if n > 0 {
		v = b.BinaryInt(ir.OpShl, v, int64(8*n))
	}
	return v
}

// repack regroups the bytes of scalars of one size, little-endian, into scalars of type t.
func repack(b *ir.Builder, from []*ir.Value, t ir.Type) []*ir.Value {
	fromSize, size := from[0].Type.ElemSize(), t.ElemSize()
	to := make([]*ir.Value, len(from)*fromSize/size)
	for i := range to {
		first := i * size / fromSize
		if fromSize == size {
			to[i] = reinterpret(b, from[first], t)
			continue
		}
		v := shiftBytes(b, from[first], first*fromSize-i*size, t.AsInt())
		for j := 1; j < size/fromSize; j++ {
			v = b.Binary(ir.OpOr, v, shiftBytes(b, from[first+j], j*fromSize, t.AsInt()))
		}
		to[i] = reinterpret(b, v, t)
	}
	return to
}

func log2(n int) int64 { return int64(bits.TrailingZeros(uint(n))) }

const knownBitsDepth = 5

// possibleBits returns a mask of the bits that may be set in an integer.
func possibleBits(v *ir.Value) uint64 { return possibleBitsAt(v, knownBitsDepth) }

func possibleBitsAt(v *ir.Value, depth int) uint64 {
	all := v.Type.Mask()
	if v.IsConst() {
		return v.Int
	}
	if depth == 0 {
		return all
	}
	arg := func(i int) uint64 { return possibleBitsAt(v.Args[i].Resolve(), depth-1) }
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
		return bitRange(bits.TrailingZeros64(arg(0)), 64) & all
	case ir.OpShl, ir.OpLShr:
		if count := v.Args[1]; !count.IsConst() || count.Int >= uint64(v.Type.Bits) {
			return all
		} else if v.Op == ir.OpShl {
			return arg(0) << count.Int & all
		}
		return arg(0) >> v.Args[1].Int
	case ir.OpAdd:
		either := arg(0) | arg(1)
		return bitRange(bits.TrailingZeros64(either), bits.Len64(either)+1) & all
	case ir.OpSub:
		return bitRange(bits.TrailingZeros64(arg(0)|arg(1)), 64) & all
	case ir.OpMul:
		x, y := arg(0), arg(1)
		return bitRange(bits.TrailingZeros64(x)+bits.TrailingZeros64(y), bits.Len64(x)+bits.Len64(y)) & all
	case ir.OpInput:
		if v.Int != 0 {
			return v.Int
		}
	default:
	}
	return all
}

// bitRange has the bits from low up to, but not including, high.
func bitRange(low, high int) uint64 { return (uint64(1)<<high - 1) &^ (uint64(1)<<low - 1) }

func signBit(t ir.Type) uint64 { return 1 << (t.Bits - 1) }

func isNonNegative(v *ir.Value) bool { return possibleBits(v)&signBit(v.Type) == 0 }
