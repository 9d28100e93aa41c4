package probe

import (
	"fmt"
	"math"

	"scoria/compiler/layout"
)

var functionProbes = []*Probe{
	nativeProbe,
	accuracyProbe("exp2", "Exp2", math.Exp2, 3, func(t float64) float64 { return 200*t - 100 }),
	accuracyProbe("log2", "Log2", math.Log2, 3, func(t float64) float64 { return 0.75 + t/2 }),
	accuracyProbe("sin", "Sin", math.Sin, 4, func(t float64) float64 { return 1000 * t * t }),
	wholeDoublesProbe,
	extremesProbe,
	specialValuesProbe,
	denormalFunctionsProbe,
}

// A native is an instruction that the library uses on trust, with the error that it allows for.
type native struct {
	// instruction has its operand.
	instruction string
	exact       func(float64) float64
	// argument spreads t, from 0 to 1, over the range. special has the arguments whose results must be exact.
	argument func(t float64) float64
	special  []float64
	within   func(x, got, exact float64) bool
}

func withinULPs(limit float64) func(x, got, exact float64) bool {
	return func(_, got, exact float64) bool { return ulps(got, exact) <= limit }
}

func anyMagnitude(t float64) float64 { return math.Exp2(252*t - 126) }
func anyAngle(t float64) float64     { return 100 * (2*t - 1) * (2*t - 1) * (2*t - 1) }

func withinAngleLimit(_, got, exact float64) bool { return math.Abs(got-exact) <= 0x1p-11 }

var (
	infinity, nan, minusZero = math.Inf(1), math.NaN(), math.Copysign(0, -1)

	// exp2 is listed twice: most uses reduce its argument, and need it more exact than Vulkan promises.
	natives = []native{
		{"Exp2 %p", math.Exp2, func(t float64) float64 { return 2*t - 1 }, []float64{0}, withinULPs(2.2)},
		{"Exp2 %p", math.Exp2, func(t float64) float64 { return 252*t - 125 }, []float64{infinity, -infinity, nan, 128, 1e30, -1e30}, withinULPs(3)},
		{"Log2 %p", math.Log2, anyMagnitude, []float64{0, minusZero, 1, infinity, -1, -infinity, nan}, func(x, got, exact float64) bool {
			return ulps(got, exact) <= 3 || 0.5 <= x && x <= 2 && math.Abs(got-exact) <= 0x1p-21
		}},
		// The logarithms leave to this instruction the denormals that count as zero.
		{"Log2 %unkept", func(float64) float64 { return -infinity }, func(t float64) float64 { return t * 0x1p-127 }, nil, nil},
		{"Sin %p", math.Sin, anyAngle, nil, withinAngleLimit},
		{"Cos %p", math.Cos, anyAngle, nil, withinAngleLimit},
		{"Sqrt %p", math.Sqrt, anyMagnitude, []float64{0, infinity, -1, nan}, withinULPs(3)},
		{"InverseSqrt %p", inverseRoot, anyMagnitude, []float64{0, infinity, -1, nan}, withinULPs(2)},
	}
)

// fraction returns a number from 0 to 1.
func fraction(lane uint32) float64 { return doubleFormat.unit(lane, 0) - 1 }

var nativeProbe = &Probe{
	Name: "native", Title: "exp2, log2, sin, cos, sqrt and rsqrt are accurate over their whole range",
	Workaround: "Scoria uses its own polynomials, and tests for special arguments (accurate-native is off).",
	groups:     64,
	input: func(i uint32) Inputs {
		which, nth := int(i)%len(natives), int(i)/len(natives)
		x := natives[which].argument(fraction(i))
		if special := natives[which].special; nth < len(special) {
			x = special[nth]
		}
		return Inputs{A: floatFormat.bits(x), C: uint64(which)}
	},
	want: each(func(in Inputs) uint64 { return floatFormat.bits(natives[in.C].exact(floatFormat.value(in.A))) }),
	accepts: func(in Inputs, result uint64) bool {
		x, got := floatFormat.value(in.A), floatFormat.value(result)
		exact := natives[in.C].exact(x)
		if rounded := float64(float32(exact)); math.IsNaN(exact) || math.IsInf(rounded, 0) || rounded == 0 {
			return math.IsNaN(got) && math.IsNaN(exact)
		}
		return natives[in.C].within(x, got, exact)
	},
	shader: nativeShader,
}

func nativeShader(device *layout.Capabilities) (Source, error) {
	var instructions []string
	for _, n := range natives {
		instructions = append(instructions, "OpExtInst %real %glsl "+n.instruction)
	}
	// A device that keeps denormals is given zero, as q is.
	unkept := "%unkept = OpCopyObject %real %p\n"
	if device.Float32.PreserveDenormals {
		unkept = "%unkept = OpFMul %real %p %q\n"
	}
	return floatFormat.shader(unkept + choose("%real", instructions...))(device)
}

// accuracyProbe holds an instruction to the limit of the OpenCL function of the same name.
func accuracyProbe(function, instruction string, exact func(float64) float64, limit float64, argument func(t float64) float64) *Probe {
	return &Probe{
		Name: function, Title: fmt.Sprintf("%s is within %v ULP", function, limit),
		Workaround: fmt.Sprintf("Only native_%s and fast maths use the driver's result as it is.", function),
		input:      func(i uint32) Inputs { return Inputs{A: floatFormat.bits(argument(fraction(i)))} },
		want:       floatFormat.of2(func(x, _ float64) float64 { return exact(x) }),
		accepts: func(in Inputs, got uint64) bool {
			return ulps(floatFormat.value(got), exact(floatFormat.value(in.A))) <= limit
		},
		shader: floatFormat.shader("%r = OpExtInst %real %glsl " + instruction + " %p"),
		Kernel: floatFormat.kernel(function + "(p)"),
	}
}

var wholeDoublesProbe = &Probe{
	Name: "whole-doubles", Title: "rint, trunc, floor and ceil of doubles are right",
	Workaround: "Scoria rounds doubles by itself (emulate-rounding64 is on).",
	groups:     4,
	input: func(i uint32) Inputs {
		edges := []float64{0.5, 1.5, 2.5, 5.5, 0.9, 0.49999999999999994, 1<<31 + 0.5, 1<<52 - 0.5, 1<<52 + 1, 1e300, math.Inf(1)}
		x := math.Ldexp(doubleFormat.unit(i, 0), int(noise(i, 1)%56)-2)
		if nth := int(i / 8); nth < len(edges) {
			x = edges[nth]
		}
		return Inputs{A: math.Float64bits(x) | uint64(i/4%2)<<63, C: uint64(i % 4)}
	},
	want: each(func(in Inputs) uint64 {
		round := []func(float64) float64{math.RoundToEven, math.Trunc, math.Floor, math.Ceil}[in.C]
		return math.Float64bits(round(math.Float64frombits(in.A)))
	}),
	shader: doubleFormat.shader(choose("%real", "OpExtInst %real %glsl RoundEven %p", "OpExtInst %real %glsl Trunc %p",
		"OpExtInst %real %glsl Floor %p", "OpExtInst %real %glsl Ceil %p")),
	Kernel: doubleFormat.kernel("c == 0 ? rint(p) : c == 1 ? trunc(p) : c == 2 ? floor(p) : ceil(p)"),
}

// signAndFraction makes a float denormal of any bits.
const signAndFraction = 0x807fffff

var extremesProbe = &Probe{
	Name: "extremes", Title: "fmin and fmax of two denormals give the right one, or zero",
	Workaround: "Scoria flushes their results (flush-extremes is on).",
	input: func(i uint32) Inputs {
		return Inputs{noise(i, 0)&signAndFraction | 1, noise(i, 1)&signAndFraction | 1, uint64(i % 2)}
	},
	want: each(func(in Inputs) uint64 {
		p, q := floatFormat.value(in.A), floatFormat.value(in.B)
		return floatFormat.bits([]float64{min(p, q), max(p, q)}[in.C])
	}),
	accepts: func(_ Inputs, got uint64) bool { return floatFormat.value(got) == 0 },
	shader:  floatFormat.shader(choose("%real", "OpExtInst %real %glsl NMin %p %q", "OpExtInst %real %glsl NMax %p %q")),
	Kernel:  floatFormat.kernel("c ? fmax(p, q) : fmin(p, q)"),
}
