package builtins

import (
	"math"
	"math/big"
	"slices"
	"testing"

	"scoria/tests/harness"
)

type realFunction func(x, y, z float64) float64

func of1(f func(float64) float64) realFunction { return func(x, _, _ float64) float64 { return f(x) } }

func of2(f func(x, y float64) float64) realFunction {
	return func(x, y, _ float64) float64 { return f(x, y) }
}

func truth(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// exactReals makes cases whose answers are rounded from float64. That has over
// twice the precision of float, so rounding twice does no harm to a quotient or root.
func exactReals(n number, functions map[string]realFunction) []exact {
	var cases []exact
	for text, f := range functions {
		cases = append(cases, exact{expression{text, n}, func(in triple) (uint64, bool) {
			x, y, z := n.real(in[0]), n.real(in[1]), n.real(in[2])
			want := f(x, y, z)
			return n.nearest(want), !slices.ContainsFunc([]float64{x, y, z, want}, n.isFlushable)
		}})
	}
	return cases
}

func ignoringNaN(f func(x, y float64) float64) realFunction {
	return func(x, y, _ float64) float64 {
		switch {
		case math.IsNaN(x):
			x = y
		case math.IsNaN(y):
			y = x
		}
		return math.Abs(f(x, y))
	}
}

func TestExactMaths(t *testing.T) {
	forEach(t, floatTypes, func(_ *testing.T, s *harness.Session, n number) {
		mode := n.rounding(s)
		checkExact(s, n, "", exactReals(n, map[string]realFunction{
			"fabs(x)": of1(math.Abs), "floor(x)": of1(math.Floor), "ceil(x)": of1(math.Ceil), "trunc(x)": of1(math.Trunc),
			"rint(x)": of1(math.RoundToEven), "round(x)": of1(math.Round), "logb(x)": of1(math.Logb),
			"fabs(fmin(x, y))": ignoringNaN(math.Min), "fabs(fmax(x, y))": ignoringNaN(math.Max),
			"copysign(x, isnan(y) ? (T)1 : y)": of2(math.Copysign),
			"modf(x, &t), t":                   of1(math.Trunc),
			"frexp(x, &i)":                     func(x, _, _ float64) float64 { fraction, _ := math.Frexp(x); return fraction },
			"frexp(x, &i), i":                  func(x, _, _ float64) float64 { _, exponent := math.Frexp(x); return float64(exponent) },
			"ldexp(x, convert_int_sat(y))": func(x, y, _ float64) float64 {
				exponent := intType.integer(first(toSaturatedInteger(doubleType, intType, big.ToZero)(triple{math.Float64bits(y)})))
				scaled := math.Ldexp(x, int(exponent.Int64()))
				if n == halfType && math.Abs(scaled) <= math.MaxFloat32 {
					return n.real(n.round(big.NewFloat(scaled), mode))
				}
				return scaled
			},
			"fdim(x, y)": func(x, y, _ float64) float64 {
				if x <= y {
					return 0
				}
				return n.fused(x, 1, -y, mode)
			},
			"fract(x, &t)": func(x, _, _ float64) float64 {
				if x == 0 || math.IsInf(x, 0) {
					return math.Copysign(0, x)
				}
				return min(n.fused(x, 1, -math.Floor(x), mode), 1-math.Ldexp(1, -n.precision))
			},
			"isnan(x)":            func(x, _, _ float64) float64 { return truth(math.IsNaN(x)) },
			"isinf(x)":            func(x, _, _ float64) float64 { return truth(math.IsInf(x, 0)) },
			"isnormal(x)":         func(x, _, _ float64) float64 { return truth(n.leastNormal() <= math.Abs(x) && !math.IsInf(x, 0)) },
			"islessgreater(x, y)": func(x, y, _ float64) float64 { return truth(x < y || x > y) },
			"isgreaterequal((" + n.name + "2)x, (" + n.name + "2)y).y + 1": func(x, y, _ float64) float64 { return 1 - truth(x >= y) },
		}), append(n.inputs(2000), triple{n.nearest(0.5) - 1}, triple{n.nearest(1.5) - 1}, triple{n.nearest(math.Ldexp(1, n.precision-1)) - 1}))
	})
}

func first(bits uint64, _ bool) uint64 { return bits }

// lowQuotient is the seven low bits, with their sign, of x / y rounded to even.
func lowQuotient(x, y float64) float64 {
	if math.IsNaN(math.Remainder(x, y)) || math.IsInf(y, 0) {
		return 0
	}
	q := roundToInteger(new(big.Float).SetPrec(2300).Quo(big.NewFloat(x), big.NewFloat(y)), big.ToNearestEven)
	return float64(q.Rem(q, big.NewInt(128)).Int64())
}

func TestRemainders(t *testing.T) {
	forEach(t, floatTypes, func(_ *testing.T, s *harness.Session, n number) {
		inputs := n.inputs(1000)
		for i, in := range inputs {
			// Quotients of every length, at or next to a whole number or a half.
			multiple := n.nearest(n.real(in[1]) * float64(in[2]*0x9e3779b97f4a7c15>>(12+i%52)) / 2)
			inputs = append(inputs, triple{multiple, in[1]}, triple{(multiple + 1) & n.mask(), in[1]}, triple{(multiple - 1) & n.mask(), in[1]})
		}
		checkExact(s, n, "", exactReals(n, map[string]realFunction{
			"fmod(x, y)": of2(math.Mod), "remainder(x, y)": of2(math.Remainder), "remquo(x, y, &i), i": of2(lowQuotient),
		}), inputs)
	})
}

func TestNextAfter(t *testing.T) {
	cases := func(n number, next func(x, y float64) float64) []exact {
		return []exact{{expression{"nextafter(x, y)", n}, func(in triple) (uint64, bool) {
			x, y := n.real(in[0]), n.real(in[1])
			if x == y {
				return in[1], true
			}
			return n.nearest(next(x, y)), true
		}}}
	}
	forEach(t, floatTypes[1:], func(_ *testing.T, s *harness.Session, n number) {
		next := math.Nextafter
		if n == floatType {
			next = func(x, y float64) float64 { return float64(math.Nextafter32(float32(x), float32(y))) }
		}
		checkExact(s, n, "", cases(n, next), n.inputs(500))
	})
}

func TestCorrectlyRoundedDivideAndSqrt(t *testing.T) {
	forEach(t, floatTypes[1:], func(_ *testing.T, s *harness.Session, n number) {
		checkExact(s, n, "-cl-fp32-correctly-rounded-divide-sqrt", exactReals(n, map[string]realFunction{
			"x / y":   func(x, y, _ float64) float64 { return x / y },
			"sqrt(x)": of1(math.Sqrt),
		}), n.inputs(20000))
	})
}
