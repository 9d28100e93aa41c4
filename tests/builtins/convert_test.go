package builtins

import (
	"maps"
	"math"
	"math/big"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
)

var roundings = map[string]big.RoundingMode{
	"_rte": big.ToNearestEven, "_rtz": big.ToZero, "_rtp": big.ToPositiveInf, "_rtn": big.ToNegativeInf,
}

// value returns nil for NaN.
func (n number) value(bits uint64) *big.Float {
	if n.precision == 0 {
		return new(big.Float).SetInt(n.integer(bits))
	}
	if x := n.real(bits); !math.IsNaN(x) {
		return big.NewFloat(x)
	}
	return nil
}

// mayFlush reports whether bits are a denormal that a device need not keep.
// Conversions must keep those of half and double.
func (n number) mayFlush(bits uint64) bool { return n == floatType && n.isDenormal(n.real(bits)) }

func toFloat(from, to number, mode big.RoundingMode) func(triple) (uint64, bool) {
	return func(in triple) (uint64, bool) {
		x := from.value(in[0])
		if x == nil {
			return to.nearest(math.NaN()), true
		}
		bits := to.round(x, mode)
		return bits, !from.mayFlush(in[0]) && !to.mayFlush(to.round(x, big.ToZero)) && !to.mayFlush(bits)
	}
}

func toSaturatedInteger(from, to number, mode big.RoundingMode) func(triple) (uint64, bool) {
	return func(in triple) (uint64, bool) {
		x := from.value(in[0])
		if x == nil {
			return 0, true
		}
		if x.IsInf() {
			x = big.NewFloat(float64(x.Sign()) * math.MaxFloat64)
		}
		return to.saturate(roundToInteger(x, mode)), !from.mayFlush(in[0])
	}
}

func TestConversions(t *testing.T) {
	forEach(t, slices.Concat(integerTypes, floatTypes), func(_ *testing.T, s *harness.Session, from number) {
		var cases []exact
		for _, to := range floatTypes {
			if to.on(s) {
				cases = append(cases, exact{expression{"convert_" + to.name + "(x)", to}, toFloat(from, to, to.rounding(s))})
			}
		}
		for suffix, mode := range roundings {
			for _, to := range floatTypes {
				if to.on(s) {
					cases = append(cases, exact{expression{"convert_" + to.name + suffix + "(x)", to}, toFloat(from, to, mode)})
				}
			}
			for _, to := range integerTypes {
				if from.precision > 0 || mode == big.ToZero {
					cases = append(cases, exact{expression{"convert_" + to.name + "_sat" + suffix + "(x)", to}, toSaturatedInteger(from, to, mode)})
				}
			}
		}
		checkExact(s, from, "", cases, from.inputs(1500))
	})
}

func TestStoreHalf(t *testing.T) {
	forEach(t, floatTypes[1:], func(_ *testing.T, s *harness.Session, from number) {
		// The result is an integer for the kernel, because the device need not have half.
		stored := halfType
		stored.name = "ushort"
		var cases []exact
		modes := maps.Clone(roundings)
		modes[""] = from.rounding(s)
		for suffix, mode := range modes {
			text := "i = 0, vstore_half" + suffix + "(x, 1, (half *)&i), i >> 16"
			cases = append(cases, exact{expression{text, stored}, toFloat(from, halfType, mode)})
		}
		checkExact(s, from, "", cases, from.inputs(5000))
	})
}

func TestLoadEveryHalf(t *testing.T) {
	s := harness.Open(t)
	halves := make([]uint16, 1<<16)
	for i := range halves {
		halves[i] = uint16(i)
	}
	got := harness.Compute[[4]float32](s, `kernel void load(global float4 *out, global const half *in) {
		size_t i = get_global_id(0);
		out[i] = (float4)(vloada_half3(i, in), vload_half(4 * i + 3, in));
	}`, len(halves)/4, harness.Buffer(s, halves))
	for i := range halves {
		x, want := float64(got[i/4][i%4]), halfType.real(uint64(i))
		if !math.IsNaN(x) || !math.IsNaN(want) {
			if !assert.Equal(t, math.Float64bits(want), math.Float64bits(x), "half %#x", i) {
				return
			}
		}
	}
}
