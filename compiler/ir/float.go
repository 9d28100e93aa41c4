package ir

import (
	"math"

	"scoria/internal/half"
)

// FloatBits returns the bits of x, rounded to nearest even, in t's elements.
func FloatBits(t Type, x float64) uint64 {
	switch t.Bits {
	case 16:
		return uint64(half.Bits(x))
	case 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// FloatValue is the inverse of FloatBits.
func FloatValue(t Type, bits uint64) float64 {
	switch t.Bits {
	case 16:
		return half.Value(uint16(bits))
	case 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}
