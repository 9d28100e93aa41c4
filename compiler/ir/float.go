package ir

import "math"

// FloatBits returns the bits of x, rounded to nearest even, in t's elements.
func FloatBits(t Type, x float64) uint64 {
	switch t.Bits {
	case 16:
		return uint64(halfBits(x))
	case 32:
		return uint64(math.Float32bits(float32(x)))
	}
	return math.Float64bits(x)
}

// FloatValue is the inverse of FloatBits.
func FloatValue(t Type, bits uint64) float64 {
	switch t.Bits {
	case 16:
		return halfValue(uint16(bits))
	case 32:
		return float64(math.Float32frombits(uint32(bits)))
	}
	return math.Float64frombits(bits)
}

const (
	halfSign     = 0x8000
	halfInfinity = 0x7c00
	halfNaN      = 0x7e00
)

func halfBits(x float64) uint16 {
	sign := uint16(math.Float64bits(x)>>48) & halfSign
	x = math.Abs(x)
	switch {
	case math.IsNaN(x):
		return sign | halfNaN
	case x >= 65520:
		return sign | halfInfinity
	case x < 0x1p-14:
		return sign | uint16(math.RoundToEven(x*0x1p24))
	}
	fraction, exponent := math.Frexp(x)
	// A mantissa that rounds up to 2048 carries into the exponent.
	return sign | (uint16(exponent+13)<<10 + uint16(math.RoundToEven(fraction*2048)))
}

func halfValue(h uint16) float64 {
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
	if h&halfSign != 0 {
		return -x
	}
	return x
}
