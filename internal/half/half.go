// Package half converts to and from IEEE 754 16-bit floating point.
package half

import "math"

const (
	signBit  = 0x8000
	infinity = 0x7c00
	quietNaN = 0x7e00
)

// Bits returns the half nearest to x, with ties to even.
func Bits(x float64) uint16 {
	sign := uint16(math.Float64bits(x)>>48) & signBit
	x = math.Abs(x)
	switch {
	case math.IsNaN(x):
		return sign | quietNaN
	case x >= 65520:
		return sign | infinity
	case x < 0x1p-14:
		return sign | uint16(math.RoundToEven(x*0x1p24))
	}
	fraction, exponent := math.Frexp(x)
	// A mantissa that rounds up to 2048 carries into the exponent.
	return sign | (uint16(exponent+13)<<10 + uint16(math.RoundToEven(fraction*2048)))
}

// Value returns the number that a half stands for.
func Value(h uint16) float64 {
	exponent, mantissa := int(h>>10&0x1f), float64(h&0x3ff)
	var x float64
	switch {
	case exponent == 0:
		x = mantissa * 0x1p-24
	case exponent < 0x1f:
		x = math.Ldexp(mantissa+1024, exponent-25)
	case mantissa == 0:
		x = math.Inf(1)
	default:
		x = math.NaN()
	}
	if h&signBit != 0 {
		return -x
	}
	return x
}
