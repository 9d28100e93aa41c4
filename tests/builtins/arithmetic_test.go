package builtins

import (
	"flag"
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

var fmaCases = flag.Int("fmas", 30000, "how many hard cases of fma to test")

// fused returns x * y + z, rounded once.
func (n number) fused(x, y, z float64, mode big.RoundingMode) float64 {
	special := func(v float64) bool { return math.IsNaN(v - v) }
	if n == doubleType || slices.ContainsFunc([]float64{x, y, z}, special) {
		return math.FMA(x, y, z)
	}
	const wideEnough = 1000
	return n.real(n.round(new(big.Float).SetPrec(wideEnough).Add(big.NewFloat(x*y), big.NewFloat(z)), mode))
}

func TestArithmeticRoundsAsReported(t *testing.T) {
	forEach(t, floatTypes[:2], func(_ *testing.T, s *harness.Session, n number) {
		mode, minusZero := n.rounding(s), math.Copysign(0, -1)
		operations := map[string]realFunction{
			"x + y": func(x, y, _ float64) float64 { return n.fused(x, 1, y, mode) },
			"x - y": func(x, y, _ float64) float64 { return n.fused(x, 1, -y, mode) },
			"x * y": func(x, y, _ float64) float64 { return n.fused(x, y, minusZero, mode) },
		}
		checkExact(s, n, "", exactReals(n, operations), n.inputs(5000))

		// The compiler computes these itself, and must agree with the device.
		x, y := n.real(n.nearest(1.9)), n.real(n.nearest(0.37))
		folded := map[string]realFunction{"i = 33554431, (T)(i >> (24 - PRECISION))": func(_, _, _ float64) float64 {
			return n.fused(float64(int(33554431)>>(24-n.precision)), 1, 0, mode)
		}}
		for step := range 4 {
			y := n.real(n.nearest(y) + uint64(step))
			for text, f := range operations {
				folded[fmt.Sprintf("({ T x = %xf, y = %xf; %s; })", x, y, text)] = func(_, _, _ float64) float64 { return f(x, y, 0) }
			}
		}
		checkExact(s, n, fmt.Sprint("-DPRECISION=", n.precision), exactReals(n, folded), []triple{{}})
	})
}

// hardForFMA returns operands of every size whose result lies at or next to a tie, or cancels, or is near a limit of the type.
func (n number) hardForFMA(count int) []triple {
	r := rand.New(rand.NewPCG(2, uint64(n.bits)))
	top := n.maxExponent()
	between := func(least, greatest int) int { return least + r.IntN(greatest-least+1) }
	// Short significands make ties, and those of nearly all ones make products just beside them.
	value := func(exponent int) float64 {
		length := between(1, n.precision)
		significand := []uint64{r.Uint64() | 1<<63, math.MaxUint64, 1<<63 | 1<<(64-length)}[r.IntN(3)] >> (64 - length)
		return n.real(n.nearest(math.Ldexp(float64(significand), exponent+1-length)) ^ uint64(r.IntN(2))*n.signBit())
	}
	inputs := make([]triple, count)
	for i := range inputs {
		least := 2 - top - n.precision
		ofProduct := []int{between(-top, top), between(least-n.precision, 2-top), between(top-2, top+1), between(2*least, 2*top)}[r.IntN(4)]
		ofX := between(max(least, ofProduct-top), min(top, ofProduct-least))
		x, y := value(ofX), value(ofProduct-ofX)
		z := []float64{
			-x * y, value(between(least, top)), value(ofProduct + between(-2*n.precision-2, n.precision+6)),
			value(ofProduct + n.precision + between(0, 1)),
		}[r.IntN(4)]
		inputs[i] = triple{n.nearest(x), n.nearest(y), n.nearest(z)}
	}
	return inputs
}

func TestFMAIsFused(t *testing.T) {
	forEach(t, floatTypes, func(_ *testing.T, s *harness.Session, n number) {
		mode, keepsDenormals := n.rounding(s), n.reports(s, cl.FP_DENORM)
		inputs := append(n.inputs(10000), n.hardForFMA(*fmaCases)...)
		for _, x := range n.edges() {
			for _, in := range n.inputs(0) {
				inputs = append(inputs, triple{in[0], in[1], x})
			}
		}
		checkExact(s, n, "", []exact{{expression{"fma(x, y, z)", n}, func(in triple) (uint64, bool) {
			x, y, z := n.real(in[0]), n.real(in[1]), n.real(in[2])
			want := n.fused(x, y, z, mode)
			mayFlush := slices.ContainsFunc([]float64{x, y, z, want, n.fused(x, y, z, big.ToZero)}, n.isDenormal)
			return n.nearest(want), keepsDenormals || !mayFlush
		}}}, inputs)
	})
}

func TestLiteralsAndOverflowRoundAsReported(t *testing.T) {
	forEach(t, floatTypes[:2], func(_ *testing.T, s *harness.Session, n number) {
		mode, suffix := n.rounding(s), map[int]string{11: "h", 24: "f"}[n.precision]
		constant := func(x float64) realFunction { return func(_, _, _ float64) float64 { return x } }
		want := map[string]realFunction{"M_PI_" + strings.ToUpper(suffix): constant(n.real(n.nearest(math.Pi)))}
		for _, x := range []float64{0.1, 0.3, 0.5, 3.14, 10.3456} {
			want[fmt.Sprint(x, suffix)] = constant(n.fused(x, 1, 0, mode))
		}
		if suffix == "h" {
			want["exp(x + 32)"] = constant(map[big.RoundingMode]float64{big.ToZero: 65504, big.ToNearestEven: math.Inf(1)}[mode])
			want["(x + 1000) / 0x1p-10h"] = want["exp(x + 32)"]
		}
		checkExact(s, n, "", exactReals(n, want), []triple{{}})
	})
}

func TestLdexpOfHalfRoundsAsReported(t *testing.T) {
	s := harness.Open(t)
	s.Need(halfType.extension)
	checkExact(s, halfType, "", []exact{{expression{"ldexp(x, -1)", halfType}, func(in triple) (uint64, bool) {
		return halfType.round(big.NewFloat(halfType.real(in[0])/2), halfType.rounding(s)), true
	}}}, []triple{{0x3ff}, {0x8003}, {0x7ff}})
}
