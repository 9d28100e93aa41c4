package builtins

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

var runs = flag.Int("runs", 16, "how many random runs of double arithmetic to test")

// nearUnderflow returns doubles that are denormal, or whose sums, products or quotients are.
func nearUnderflow(count int) []triple {
	r := rand.New(rand.NewPCG(3, 64))
	tiny := func() uint64 { return r.Uint64()>>(6+r.IntN(58)) | r.Uint64()<<63 }
	inputs := append(doubleType.inputs(count), doubleType.hardForFMA(4*count)...)
	for range count {
		x, ordinary := tiny(), doubleType.random(r)
		opposite := x ^ 1<<63 ^ r.Uint64()>>(12+r.IntN(52))
		inputs = append(inputs, triple{x, tiny(), tiny()}, triple{x, opposite, x}, triple{x, ordinary, tiny()}, triple{ordinary, x, 0})
	}
	return inputs
}

func TestDoubleArithmeticKeepsDenormals(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	inputs := nearUnderflow(3000)
	checkExact(s, doubleType, "", exactReals(doubleType, map[string]realFunction{
		"x + y":         of2(func(x, y float64) float64 { return x + y }),
		"x - y":         of2(func(x, y float64) float64 { return x - y }),
		"x * y":         of2(func(x, y float64) float64 { return x * y }),
		"x / y":         of2(func(x, y float64) float64 { return x / y }),
		"x / 8":         of1(func(x float64) float64 { return x / 8 }),
		"x * 0x1p-1070": of1(func(x float64) float64 { return x * 0x1p-1070 }),
		"1 / x":         of1(func(x float64) float64 { return 1 / x }),
		"-x":            of1(func(x float64) float64 { return -x }),
		"sqrt(x)":       of1(math.Sqrt),
		"x < y":         of2(func(x, y float64) float64 { return truth(x < y) }),
		"x >= y":        of2(func(x, y float64) float64 { return truth(x >= y) }),
		"x == y":        of2(func(x, y float64) float64 { return truth(x == y) }),
		"x != z":        func(x, _, z float64) float64 { return truth(x != z) },
		"x > 0":         of1(func(x float64) float64 { return truth(x > 0) }),
		"(bool)x":       of1(func(x float64) float64 { return truth(x != 0) }),
		"step(x, y)":    of2(func(edge, x float64) float64 { return 1 - truth(x < edge) }),
		"radians(x)":    of1(func(x float64) float64 { return x * (math.Pi / 180) }),

		"isunordered(x, y) ? 0 : fabs(max(x, y))": of2(func(x, y float64) float64 { return orZero(math.Abs(max(x, y))) }),
		"isunordered(x, y) ? 0 : fabs(clamp(x, -1e-310, fabs(y)))": of2(func(x, y float64) float64 {
			return orZero(math.Abs(min(max(x, -1e-310), math.Abs(y))))
		}),
	}), inputs)

	// A product and a sum may be fused or not.
	for i, got := range evaluate(s, doubleType, "", []expression{{"x * y + z", doubleType}}, inputs)[0] {
		x, y, z := doubleType.real(inputs[i][0]), doubleType.real(inputs[i][1]), doubleType.real(inputs[i][2])
		fused, unfused := math.FMA(x, y, z), float64(x*y)+z
		either := []uint64{doubleType.nearest(fused), doubleType.nearest(unfused)}
		if !assert.Contains(t, either, doubleType.nearest(math.Float64frombits(got)), "%x * %x + %x", x, y, z) {
			return
		}
	}
}

func orZero(x float64) float64 {
	if math.IsNaN(x) {
		return 0
	}
	return x
}

// These have no wide reference. gamma(-171.5) follows from gamma(1/2) by the recurrence.
func TestRareDoubleFunctionsKeepDenormals(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	const limit = 16
	for text, points := range map[string][][2]float64{
		"tanpi(x)":           {{0x1p-1060, 0x1p-1060 * math.Pi}, {-0x1p-1022, -0x1p-1022 * math.Pi}},
		"tgamma(x)":          {{0x1.8p-1023, 0x1p1023 / 1.5}, {-0x1p-1074, math.Inf(-1)}, {-171.5, 1.9316265431712e-310}},
		"lgamma(x)":          {{0x1p-1060, 1060 * math.Ln2}, {-0x1p-1074, 1074 * math.Ln2}},
		"lgamma_r(x, &i), i": {{0x1p-1060, 1}, {-0x1p-1060, -1}},
		"pown(x, 1)":         {{0x1p-1060, 0x1p-1060}},
		"pown(x, 2)":         {{0x1.8p-530, 0x1.2p-1059}},
		"pown(x, -1)":        {{0x1p1023, 0x1p-1023}, {-0x1p-1023, -0x1p1023}},
		"mix(x, 0.0, 0.25)":  {{0x1p-1060, 0x1.8p-1061}},

		"cross((double3)(x, 0, 0), (double3)(0, 3, 0)).z":    {{0x1p-1060, 0x1.8p-1059}},
		"distance((double2)(3 * x, 0), (double2)(0, 4 * x))": {{0x1p-1060, 0x1.4p-1058}},
	} {
		for _, p := range points {
			got := math.Float64frombits(evaluate(s, doubleType, "", []expression{{text, doubleType}}, []triple{{math.Float64bits(p[0])}})[0][0])
			assert.LessOrEqual(t, doubleType.ulps(got, p[1]), float64(limit), "%s at %x is %x, not %x", text, p[0], got, p[1])
		}
	}
}

func TestCollectivesKeepDoubleDenormals(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp64", "__opencl_c_subgroups", "__opencl_c_work_group_collective_functions")
	const items = 20
	out := harness.Zeros[uint64](s, 3)
	s.Launch(s.Kernel(`kernel void k(global double *out) {
		double x = as_double(get_local_id(0) + 1);
		double sum = work_group_reduce_add(x), most = work_group_reduce_max(x), scanned = sub_group_scan_inclusive_add(x);
		if (get_local_id(0) == 0) out[0] = sum, out[1] = most, out[2] = scanned;
	}`, "-cl-std=CL3.0"), cl.Global(items).In(items), out)
	assert.Equal(t, []uint64{items * (items + 1) / 2, items, 1}, harness.Read[uint64](s, out))
}

// randomRun returns statements that leave a double in t, and a function that does the same.
func randomRun(r *rand.Rand, steps int) (string, realFunction) {
	type operand struct {
		index int
		sign  float64
	}
	type step struct {
		form     int
		operands [3]operand
	}
	forms := []string{"%[1]s + %[2]s", "%[1]s - %[2]s", "%[1]s * %[2]s", "%[1]s * %[2]s", "%[1]s / %[2]s", "fma(%s, %s, %s)"}
	names, constants := []string{"x", "y", "z", "0.7", "0x1p-1000"}, []float64{0.7, 0x1p-1000}
	var text strings.Builder
	program := make([]step, steps)
	for i := range program {
		program[i].form = r.IntN(len(forms))
		var spelt [3]string
		for k := range spelt {
			// The first operand makes a chain.
			o := operand{len(names) - 1, float64(1 - 2*r.IntN(2))}
			if k > 0 || i == 0 {
				o.index = []int{r.IntN(3), r.IntN(len(names))}[r.IntN(2)]
			}
			program[i].operands[k], spelt[k] = o, map[float64]string{1: "+", -1: "-"}[o.sign]+names[o.index]
		}
		names = append(names, fmt.Sprint("v", i))
		fmt.Fprintf(&text, "T v%d = %s; t = v%[1]d; ", i, fmt.Sprintf(forms[program[i].form], spelt[0], spelt[1], spelt[2]))
	}
	return "({ " + text.String() + "t; })", func(x, y, z float64) float64 {
		values := append([]float64{x, y, z}, constants...)
		for _, s := range program {
			value := func(k int) float64 { return s.operands[k].sign * values[s.operands[k].index] }
			a, b := value(0), value(1)
			values = append(values, []float64{a + b, a - b, a * b, a * b, a / b, math.FMA(a, b, value(2))}[s.form])
		}
		return values[len(values)-1]
	}
}

// Each run has a kernel of its own, so that another's test for tiny values cannot stand in for one that it lacks.
func TestRunsOfDoubleArithmeticKeepDenormals(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	r := rand.New(rand.NewPCG(4, 64))
	inputs := nearUnderflow(200)
	for range 4000 {
		// Products of two to six such values are near underflow.
		exponent := -1040 / (1 + r.IntN(6))
		value := func() uint64 { return math.Float64bits(math.Ldexp(r.Float64()-0.5, exponent*r.IntN(2)+r.IntN(24)-12)) }
		inputs = append(inputs, triple{value(), value(), value()})
	}
	for run := range *runs {
		text, want := randomRun(r, 1+run%8)
		checkExact(s, doubleType, "", exactReals(doubleType, map[string]realFunction{text: want}), inputs)
	}
	const long = 300
	checkExact(s, doubleType, "", exactReals(doubleType, map[string]realFunction{
		"t = x, " + strings.Repeat("t *= -0.875, t -= y, ", long/2) + "t": of2(func(x, y float64) float64 {
			for range long / 2 {
				x = float64(x*-0.875) - y
			}
			return x
		}),
	}), inputs)
}
