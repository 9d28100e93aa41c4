package builtins

import (
	"math"
	"testing"

	"scoria/tests/harness"
)

// The specification prescribes these results, down to the sign of a zero.
func TestPrescribedResults(t *testing.T) {
	inf, nan, minusZero := math.Inf(1), math.NaN(), math.Copysign(0, -1)
	type point struct{ x, y, want float64 }
	prescribed := map[string][]point{
		"acospi(x)":         {{1, 0, 0}, {2, 0, nan}},
		"cosh(x) + sinh(x)": {{nan, 0, nan}, {inf, 0, inf}},
		"tanh(x)":           {{inf, 0, 1}, {-inf, 0, -1}},
		"erf(x)":            {{inf, 0, 1}, {-inf, 0, -1}},
		"erfc(x)":           {{inf, 0, 0}, {-inf, 0, 2}},
		"expm1(x)":          {{inf, 0, inf}, {1000, 0, inf}, {-inf, 0, -1}},
		"exp(x)":            {{inf, 0, inf}, {1000, 0, inf}, {-inf, 0, 0}, {0, 0, 1}},
		"pow(x, y)":         {{10, 400, inf}, {-10, 401, -inf}, {1, math.MaxFloat32, 1}, {2, 10, 1024}},
		"tgamma(x)":         {{200, 0, inf}},
		"maxmag(x, y)":      {{-2, 1, -2}, {-2, 2, 2}, {nan, 1, 1}, {1, nan, 1}},
		"minmag(x, y)":      {{-2, 1, 1}, {2, -2, -2}, {nan, 1, 1}, {1, nan, 1}},
		"asinpi(x)":         {{minusZero, 0, minusZero}, {-2, 0, nan}},
		"atanpi(x)":         {{minusZero, 0, minusZero}, {-inf, 0, -0.5}},
		"atan2pi(x, y)":     {{minusZero, minusZero, -1}, {0, 0, 0}, {0, -3, 1}, {-3, 0, -0.5}, {-3, inf, minusZero}, {inf, -inf, 0.75}},
		"sinpi(x)":          {{1, 0, 0}, {2, 0, 0}, {-1, 0, minusZero}, {-2, 0, minusZero}, {minusZero, 0, minusZero}, {inf, 0, nan}},
		"cospi(x)":          {{0.5, 0, 0}, {1.5, 0, 0}, {-0.5, 0, 0}, {minusZero, 0, 1}, {-inf, 0, nan}},
		"tanpi(x)": {
			{2, 0, 0}, {-2, 0, minusZero}, {1, 0, minusZero}, {-1, 0, 0}, {0.5, 0, inf}, {1.5, 0, -inf}, {-0.5, 0, -inf}, {inf, 0, nan},
		},
		"pown(x, (int)y)":     {{nan, 0, 1}, {minusZero, -3, -inf}, {minusZero, -2, inf}, {minusZero, 2, 0}, {minusZero, 3, minusZero}},
		"rootn(x, (int)y)":    {{minusZero, -3, -inf}, {minusZero, 2, 0}, {minusZero, 3, minusZero}, {-4, 2, nan}, {4, 0, nan}},
		"lgamma_r(x, &i), i":  {{0, 0, 0}, {-2, 0, 0}, {-0.5, 0, -1}, {3, 0, 1}},
		"remquo(x, y, &i), i": {{inf, 1, 0}, {1, 0, 0}, {nan, 1, 0}, {-7, 2, -4}},
	}
	forEach(t, floatTypes[1:], func(_ *testing.T, s *harness.Session, n number) {
		for text, points := range prescribed {
			var inputs []triple
			for _, p := range points {
				inputs = append(inputs, triple{n.nearest(p.x), n.nearest(p.y), n.nearest(p.want)})
			}
			checkExact(s, n, "", []exact{{expression{text, n}, func(in triple) (uint64, bool) { return in[2], true }}}, inputs)
		}
	})
}
