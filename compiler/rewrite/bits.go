package rewrite

import (
	"math/bits"

	"scoria/compiler/ir"
)

// ToBits returns a scalar's bits as an integer.
func ToBits(b *ir.Builder, v *ir.Value) *ir.Value {
	if v.Type.Kind == ir.KindPointer {
		return b.Op(ir.OpPtrToInt, ir.I64, v)
	}
	return b.Bitcast(v, v.Type.AsInt())
}

// Reinterpret gives a scalar another type of the same size.
func Reinterpret(b *ir.Builder, v *ir.Value, t ir.Type) *ir.Value {
	switch {
	case v.Type == t:
		return v
	case v.Is(0):
		return b.Zero(t)
	case t.Kind == ir.KindImage || v.Type.Kind == ir.KindImage:
		ir.FailAt(v, "an image is used as plain data")
	case t.Kind == ir.KindPointer:
		return b.Op(ir.OpIntToPtr, t, ToBits(b, v))
	}
	return b.Bitcast(ToBits(b, v), t)
}

// ShiftBytes returns v's bits as an integer of type t, moved up by n bytes, or down if n is negative.
func ShiftBytes(b *ir.Builder, v *ir.Value, n int, t ir.Type) *ir.Value {
	v = ToBits(b, v)
	if n < 0 {
		v = b.BinaryInt(ir.OpLShr, v, int64(-8*n))
	}
	v = b.ResizeUnsigned(v, t)
	if n > 0 {
		v = b.BinaryInt(ir.OpShl, v, int64(8*n))
	}
	return v
}

// Repack regroups the bytes of scalars of one size, little-endian, into scalars of type t.
func Repack(b *ir.Builder, from []*ir.Value, t ir.Type) []*ir.Value {
	fromSize, size := from[0].Type.ElemSize(), t.ElemSize()
	to := make([]*ir.Value, len(from)*fromSize/size)
	for i := range to {
		first := i * size / fromSize
		if fromSize == size {
			to[i] = Reinterpret(b, from[first], t)
			continue
		}
		v := ShiftBytes(b, from[first], first*fromSize-i*size, t.AsInt())
		for j := 1; j < size/fromSize; j++ {
			v = b.Binary(ir.OpOr, v, ShiftBytes(b, from[first+j], j*fromSize, t.AsInt()))
		}
		to[i] = Reinterpret(b, v, t)
	}
	return to
}

// Log2 returns the exponent of a power of two.
func Log2(n int) int64 { return int64(bits.TrailingZeros(uint(n))) }
