package builtins

import (
	"math"
	"strings"
	"testing"

	"scoria/tests/harness"
)

// A driver that sees a constant operand, or the same one twice, may apply a rule that holds only of real numbers.
func TestArithmeticOnValuesThatADriverCanKnow(t *testing.T) {
	minusZero := math.Copysign(0, -1)
	constants := map[string]float64{"0.0f": 0, "-0.0f": minusZero, "1.0f": 1, "-1.0f": -1, "INFINITY": math.Inf(1)}
	forEach(t, floatTypes, func(_ *testing.T, s *harness.Session, n number) {
		mode := n.rounding(s)
		add := func(x, y float64) float64 { return n.fused(x, 1, y, mode) }
		operations := map[string]func(x, c float64) float64{
			"x + C": add, "x - C": func(x, c float64) float64 { return add(x, -c) }, "C - x": func(x, c float64) float64 { return add(c, -x) },
			"x * C": func(x, c float64) float64 { return x * c }, "-(x * C)": func(x, c float64) float64 { return -(x * c) },
			"x / C":         func(x, c float64) float64 { return x / c },
			"mad(x, C, C)":  func(x, c float64) float64 { return add(x*c, c) },
			"fma(x, C, C)":  func(x, c float64) float64 { return add(x*c, c) },
			"x < C ? x : C": func(x, c float64) float64 { return map[bool]float64{true: x, false: c}[x < c] },
		}
		cases := map[string]realFunction{
			"(T)0 / x":       of1(func(x float64) float64 { return 0 / x }),
			"x - x":          of1(func(x float64) float64 { return add(x, -x) }),
			"-x + x":         of1(func(x float64) float64 { return add(x, -x) }),
			"-(x - y)":       of2(func(x, y float64) float64 { return -add(x, -y) }),
			"(T)(x < y) * z": func(x, y, z float64) float64 { return truth(x < y) * z },

			"(x < y ? (T)0 : (T)1) * z": func(x, y, z float64) float64 { return (1 - truth(x < y)) * z },
			"(x < y ? (T)0 : x) + z":    func(x, y, z float64) float64 { return add(map[bool]float64{false: x}[x < y], z) },
			// The driver learns the local size, and then unrolls.
			"({ t = 0; for (i = 0; i < min(get_local_size(1), (size_t)4); i++) t += x; t; })": of1(func(x float64) float64 { return add(0, x) }),
			"(T)(get_local_size(1) - 1) * x":                   of1(func(x float64) float64 { return 0 * x }),
			"((T)get_local_size(1) - 1) * x":                   of1(func(x float64) float64 { return 0 * x }),
			"({ T a[2] = {y, 0}; a[get_local_size(1)] * x; })": of1(func(x float64) float64 { return 0 * x }),
		}
		for name, c := range constants {
			for text, operate := range operations {
				cases[strings.ReplaceAll(text, "C", "((T)"+name+")")] = of1(func(x float64) float64 { return operate(x, c) })
			}
		}
		var inputs []triple
		for _, z := range n.edges() {
			for _, in := range n.inputs(0) {
				inputs = append(inputs, triple{in[0], in[1], z})
			}
		}
		checkExact(s, n, "", exactReals(n, cases), inputs)
	})
}
