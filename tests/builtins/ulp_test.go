package builtins

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"runtime"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

var stride = flag.Uint("stride", 32749, "the sweeps test one float in so many")

// approximation is a function with the specification's limit for float, in units in the last place.
type approximation struct {
	text  string
	limit float64
	want  realFunction
}

func sinPi(x float64) float64 {
	r := math.Remainder(x, 2)
	if math.Abs(r) > 0.5 {
		r = math.Copysign(1-math.Abs(r), r)
	}
	if r == 0 {
		return math.Copysign(0, x)
	}
	return math.Sin(math.Pi * r)
}

func powr(x, y float64) float64 {
	if x < 0 || math.IsNaN(y*math.Log(x)) {
		return math.NaN()
	}
	return math.Pow(math.Abs(x), y)
}

// swept are the functions that the library computes by itself for float.
var swept = []approximation{
	{"exp(x)", 3, of1(math.Exp)},
	{"exp2(x)", 3, of1(math.Exp2)},
	{"exp10(x)", 3, of1(func(x float64) float64 { return math.Exp(x * math.Ln10) })},
	{"log(x)", 3, of1(math.Log)},
	{"log2(x)", 3, of1(func(x float64) float64 { return math.Log(x) * math.Log2E })},
	{"log10(x)", 3, of1(math.Log10)},
	{"sin(x)", 4, of1(math.Sin)},
	{"cos(x)", 4, of1(math.Cos)},
	{"tan(x)", 5, of1(math.Tan)},
	{"acos(x)", 4, of1(math.Acos)},
	{"asin(x)", 4, of1(math.Asin)},
	{"atan(x)", 5, of1(math.Atan)},
	{"atan2(x, y)", 6, of2(math.Atan2)},
	{"cbrt(x)", 2, of1(math.Cbrt)},
	{"cosh(x)", 4, of1(math.Cosh)},
	{"sinh(x)", 4, of1(math.Sinh)},
	{"tanh(x)", 5, of1(math.Tanh)},
	{"erf(x)", 16, of1(math.Erf)},
	{"expm1(x)", 3, of1(math.Expm1)},
	{"log1p(x)", 2, of1(math.Log1p)},
	{"hypot(x, y)", 4, of2(math.Hypot)},
	{"erfc(x)", 16, of1(math.Erfc)},
	{"tgamma(x)", 16, of1(math.Gamma)},
	{"sqrt(x)", 3, of1(math.Sqrt)},
	{"rsqrt(x)", 2, of1(func(x float64) float64 { return 1 / math.Sqrt(x) })},
	{"x / y", 2.5, of2(func(x, y float64) float64 { return x / y })},
	{"pow(x, y)", 16, of2(math.Pow)},
	{"powr(x, y)", 16, of2(powr)},
	{"acosh(x)", 4, of1(math.Acosh)},
	{"asinh(x)", 4, of1(math.Asinh)},
	{"atanh(x)", 5, of1(math.Atanh)},
	{"sinpi(x)", 4, of1(sinPi)},
	{"cospi(x)", 4, of1(func(x float64) float64 { return sinPi(0.5 - math.Abs(math.Remainder(x, 2))) })},
}

var sampled = []approximation{
	{"sincos(x, &t), t", 4, of1(math.Cos)},
	{"sincos(x, &t)", 4, of1(math.Sin)},
	{"pown(x, -7)", 16, of1(func(x float64) float64 { return math.Pow(x, -7) })},
	{"pown(x, 12)", 16, of1(func(x float64) float64 { return math.Pow(x, 12) })},
	{"pown(x, -12)", 16, of1(func(x float64) float64 { return math.Pow(x, -12) })},
	{"pown(x, 13)", 16, of1(func(x float64) float64 { return math.Pow(x, 13) })},
	{"pown(x, 6)", 16, of1(func(x float64) float64 { return math.Pow(x, 6) })},
	{"pown(x, -6)", 16, of1(func(x float64) float64 { return math.Pow(x, -6) })},
	{"rootn(x, 3)", 16, of1(math.Cbrt)},
	{"rootn(x, -1)", 16, of1(func(x float64) float64 { return 1 / x })},
	{"asinpi(x)", 5, of1(func(x float64) float64 { return math.Asin(x) / math.Pi })},
	{"acospi(x)", 5, of1(func(x float64) float64 { return math.Acos(x) / math.Pi })},
	{"atanpi(x)", 5, of1(func(x float64) float64 { return math.Atan(x) / math.Pi })},
	{"atan2pi(x, y)", 6, of2(func(y, x float64) float64 { return math.Atan2(y, x) / math.Pi })},
}

// limitOn returns the function's limit on a device. One that truncates is held to those of the
// embedded profile, which are 3 for division and else at least 4.
func (a approximation) limitOn(s *harness.Session, n number) float64 {
	switch {
	case n.rounding(s) == big.ToNearestEven:
		return a.limit
	case a.text == "x / y":
		return 3
	}
	return max(a.limit, 4)
}

// ulps is the error of got. NaN, infinities and the sign of a zero must be
// right, except that a result may be flushed to zero or overflow within the limit.
func (n number) ulps(got, want float64) float64 {
	beyond := math.Ldexp(1, n.maxExponent()+1)
	switch {
	case math.IsNaN(got) && math.IsNaN(want), got == 0 && n.isFlushable(want):
		return 0
	case got == want && math.Signbit(got) == math.Signbit(want):
		return 0
	case math.IsNaN(got) || math.IsNaN(want) || math.IsInf(want, 0) && n == doubleType || want == 0:
		return math.Inf(1)
	}
	bound := func(x float64) float64 { return max(min(x, beyond), -beyond) }
	got, want = bound(got), bound(want)
	if got == 0 && n != doubleType {
		got = math.Copysign(n.leastNormal(), want)
		return min(math.Abs(want), math.Abs(got-want)) / math.Ldexp(n.leastNormal(), 1-n.precision)
	}
	_, exponent := math.Frexp(max(math.Abs(want), n.leastNormal()))
	return math.Abs(got-want) / math.Ldexp(1, min(exponent, n.maxExponent()+1)-n.precision)
}

// worst is the greatest error seen, and where.
type worst struct{ ulps, x, y, got float64 }

func (w *worst) see(n number, a approximation, x, y, got float64) {
	if n.isDenormal(x) || n.isDenormal(y) {
		return
	}
	if ulps := n.ulps(got, a.want(x, y, 0)); ulps > w.ulps {
		*w = worst{ulps, x, y, got}
	}
}

func (w *worst) check(t *testing.T, a approximation, limit float64) {
	t.Helper()
	t.Logf("%s: %.2f ulp", a.text, w.ulps)
	assert.LessOrEqual(t, w.ulps, limit, "%s with x = %x, y = %x: got %x, want %x", a.text, w.x, w.y, w.got, a.want(w.x, w.y, 0))
}

func checkSamples(t *testing.T, s *harness.Session, n number, functions []approximation, inputs []triple, slack float64) {
	t.Helper()
	expressions := make([]expression, len(functions))
	for k, a := range functions {
		expressions[k] = expression{a.text, n}
	}
	for k, results := range evaluate(s, n, "", expressions, inputs) {
		var w worst
		for i, got := range results {
			w.see(n, functions[k], n.real(inputs[i][0]), n.real(inputs[i][1]), n.real(got))
		}
		w.check(t, functions[k], functions[k].limitOn(s, n)+slack)
	}
}

func TestAccuracy(t *testing.T) {
	forEach(t, floatTypes[:2], func(t *testing.T, s *harness.Session, n number) {
		t.Helper()
		for functions := range slices.Chunk(slices.Concat(swept, sampled), 6) {
			checkSamples(t, s, n, functions, n.inputs(5000), 0)
		}
	})
}

// Go's functions have errors of their own in double, which grow outside this
// range and for the functions left out. TestDoubleFunctions has exact references.
func TestDoubleAccuracy(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	const referenceError = 2
	r := rand.New(rand.NewPCG(1, 2))
	inputs := make([]triple, 2000)
	for i := range inputs {
		inputs[i] = triple{math.Float64bits(r.Float64()*2.8 - 1.4), math.Float64bits(r.Float64()*6 - 3)}
	}
	for _, a := range slices.Concat(swept, sampled) {
		if slices.Contains([]string{"exp(x)", "log(x)", "sin(x)", "rsqrt(x)", "pow(x, y)", "atan2(x, y)", "cbrt(x)", "tgamma(x)"}, a.text) {
			checkSamples(t, s, doubleType, []approximation{a}, inputs, referenceError)
		}
	}
}

// partner gives a sweep its second argument: any float, or one that takes a power of x up to the limits of float.
func partner(x float32, r *rand.Rand) float32 {
	if r.IntN(4) == 0 {
		return math.Float32frombits(r.Uint32())
	}
	y := (r.Float64()*280 - 150) / math.Log2(math.Abs(float64(x)))
	if x < 0 {
		y = math.Round(y)
	}
	return float32(y)
}

// inParallel shares the indices below n among the processors.
func inParallel(n int, work func(from, to int)) {
	var wg sync.WaitGroup
	for from, step := 0, n/runtime.NumCPU()+1; from < n; from += step {
		wg.Go(func() { work(from, min(from+step, n)) })
	}
	wg.Wait()
}

func TestFloatSweeps(t *testing.T) {
	s := harness.Open(t)
	source := ""
	for _, a := range swept {
		source += "*out = " + a.text + "; out += get_global_size(0);\n"
	}
	kernel := s.Kernel(`kernel void sweep(global float *out, global const float2 *in) {
		float x = in[get_global_id(0)].x, y = in[get_global_id(0)].y;
		out += get_global_id(0);`+source+"}", "")

	step := uint64(*stride)
	inputs := make([][2]float32, min(1<<32/step+1, 1<<21))
	in, out := harness.Buffer(s, inputs), harness.Zeros[float32](s, len(inputs)*len(swept))
	errors := make([]worst, len(swept))
	var mu sync.Mutex
	for start := uint64(0); start < 1<<32; start += step * uint64(len(inputs)) {
		inParallel(len(inputs), func(from, to int) {
			r := rand.New(rand.NewPCG(start, uint64(from)))
			for i := from; i < to; i++ {
				x := math.Float32frombits(uint32(start + uint64(i)*step))
				inputs[i] = [2]float32{x, partner(x, r)}
			}
		})
		require.NoError(t, s.Queue.WriteBuffer(in, 0, cl.Bytes(inputs)))
		s.Launch(kernel, cl.Global(len(inputs)), out, in)
		results := harness.Read[float32](s, out)
		inParallel(len(inputs), func(from, to int) {
			for k, a := range swept {
				var w worst
				for i := from; i < to; i++ {
					w.see(floatType, a, float64(inputs[i][0]), float64(inputs[i][1]), float64(results[k*len(inputs)+i]))
				}
				mu.Lock()
				if w.ulps > errors[k].ulps {
					errors[k] = w
				}
				mu.Unlock()
			}
		})
	}
	for k, a := range swept {
		errors[k].check(t, a, a.limitOn(s, floatType))
	}
}
