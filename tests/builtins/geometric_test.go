package builtins

import (
	"math"
	"math/rand/v2"
	"testing"

	"scoria/tests/harness"
)

func norm(x, y float64) float64 { return math.Hypot(x, y) }

func TestLengthsHaveFullRange(t *testing.T) {
	forEach(t, floatTypes, func(t *testing.T, s *harness.Session, n number) {
		t.Helper()
		var inputs []triple
		for exponent := 3 - n.maxExponent(); exponent < n.maxExponent()-1; exponent++ {
			inputs = append(inputs, triple{n.nearest(math.Ldexp(1.25, exponent)), n.nearest(math.Ldexp(-0.875, exponent))})
		}
		vector := "(" + n.name + "3)"
		checkSamples(t, s, n, []approximation{
			{"length(" + vector + "(x, 0, y))", 4, of2(norm)},
			{"distance(" + vector + "(x, 0, 1), " + vector + "(0, y, 1))", 8, of2(norm)},
			{"normalize(" + vector + "(x, y, 0)).y", 5, func(x, y, _ float64) float64 { return y / norm(x, y) }},
			{"normalize(" + vector + "(x, -INFINITY, INFINITY)).y", 5, func(_, _, _ float64) float64 { return -math.Sqrt(0.5) }},
			{"normalize(" + vector + "(x - x)).x", 0, func(_, _, _ float64) float64 { return 0 }},
		}, inputs, 0)
	})
}

// Small integers make every product exact, whether or not it is fused.
func TestProductsAndCommonFunctions(t *testing.T) {
	forEach(t, floatTypes, func(_ *testing.T, s *harness.Session, n number) {
		var inputs []triple
		for i := range 125 {
			inputs = append(inputs, triple{n.nearest(float64(i%5 - 2)), n.nearest(float64(i/5%5 + 1)), n.nearest(float64(i/25 + 7))})
		}
		vector := "(" + n.name + "3)"
		checkExact(s, n, "", exactReals(n, map[string]realFunction{
			"dot(" + vector + "(x, y, z), " + vector + "(y, z, 3))":     func(x, y, z float64) float64 { return x*y + y*z + z*3 },
			"cross(" + vector + "(x, y, z), " + vector + "(y, z, 3)).y": func(x, y, z float64) float64 { return z*y - x*3 },
			"clamp(4 * x, y, z)": func(x, y, z float64) float64 { return min(max(4*x, y), z) },
			"mix(x, z, y / 4)":   func(x, y, z float64) float64 { return x + (z-x)*y/4 },
			"step(x, y)":         func(x, y, _ float64) float64 { return truth(y >= x) },
			"sign(x)":            func(x, _, _ float64) float64 { return truth(x > 0) - truth(x < 0) },
			"smoothstep((T)1, (T)5, y)": func(_, y, _ float64) float64 {
				along := (y - 1) / 4
				return along * along * (3 - 2*along)
			},
		}), inputs)
	})
}

// These keep denormals even where the driver's own arithmetic does not.
func TestShortFunctionsKeepDoubleDenormals(t *testing.T) {
	s := harness.Open(t)
	n := doubleType
	s.Need(n.extension)
	inputs := n.inputs(0)
	r := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		inputs = append(inputs, triple{r.Uint64() >> (8 + r.IntN(50)), n.random(r), r.Uint64()>>(7+r.IntN(8)) | r.Uint64()<<63})
	}
	of := func(text string, f realFunction) exact {
		return exact{expression{text, n}, func(in triple) (uint64, bool) {
			want := f(n.real(in[0]), n.real(in[1]), n.real(in[2]))
			// Some drivers make no NaN from infinities.
			return math.Float64bits(want), !math.IsNaN(want)
		}}
	}
	checkExact(s, n, "", []exact{
		of("dot(x, y)", func(x, y, _ float64) float64 { return x * y }),
		of("dot((double2)(x, z), (double2)1)", func(x, _, z float64) float64 { return x + z }),
		of("distance(x, z)", func(x, _, z float64) float64 { return math.Abs(x - z) }),
		of("length((double2)(0, z))", func(_, _, z float64) float64 { return math.Abs(z) }),
		of("fmax(fabs(x), fabs(z))", func(x, _, z float64) float64 { return max(math.Abs(x), math.Abs(z)) }),
		of("ldexp(x, 70)", func(x, _, _ float64) float64 { return math.Ldexp(x, 70) }),
		of("ldexp(y, -1050)", func(_, y, _ float64) float64 { return y * 0x1p-1050 }),
	}, inputs)
}
