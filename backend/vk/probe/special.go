package probe

import (
	"fmt"
	"math"
	"slices"

	"scoria/compiler/layout"
)

// An operation is an instruction on floats that Vulkan's execution modes do not wholly cover.
type operation struct {
	instruction, expression string
	exact                   func(p, q float64) float64
}

func unary(instruction, function string, exact func(float64) float64) operation {
	return operation{"OpExtInst %real %glsl " + instruction + " %p", function + "(p)", func(p, _ float64) float64 { return exact(p) }}
}

// extreme is NMin or NMax of p and q, or of p and a constant, which a driver may simplify.
func extreme(instruction, function string, exact func(p, q float64) float64) []operation {
	ignoringNaN := func(p, q float64) float64 {
		switch {
		case math.IsNaN(p):
			return q
		case math.IsNaN(q):
			return p
		}
		return exact(p, q)
	}
	return []operation{
		{"OpExtInst %real %glsl " + instruction + " %p %q", function + "(p, q)", ignoringNaN},
		{"OpExtInst %real %glsl " + instruction + " %p %one", function + "(p, 1.0f)", func(p, _ float64) float64 { return ignoringNaN(p, 1) }},
	}
}

var (
	directedRoundings = []operation{unary("Floor", "floor", math.Floor), unary("Ceil", "ceil", math.Ceil)}
	roots             = []operation{unary("Sqrt", "sqrt", math.Sqrt), unary("InverseSqrt", "rsqrt", inverseRoot)}

	specialValuesProbe = operationsProbe(&Probe{
		Name: "special-values", Title: "fmin, fmax, roots and rounding to whole numbers honour NaN, infinities and signed zeros",
		Workaround: "Scoria tests for those values itself (special-values is off).",
	}, [][2]float64{{nan, 3}, {4, nan}, {nan, nan}, {infinity, 1}, {-infinity, nan}, {0, 1}, {minusZero, 1}, {-0.25, -infinity}},
		slices.Concat(directedRoundings, roots, extreme("NMin", "fmin", math.Min), extreme("NMax", "fmax", math.Max),
			[]operation{unary("Trunc", "trunc", math.Trunc), unary("RoundEven", "rint", math.RoundToEven)}))

	denormalFunctionsProbe = withDenormals(operationsProbe(&Probe{
		Name: "denormal-functions", Title: "Division, roots, floor and ceil keep float denormals",
		Workaround: "Scoria scales their operands, and rounds with integers (denormal-functions is off).",
	}, [][2]float64{{0x1p-148, 0x1p-100}, {-0x1.8p-130, 0x1.4p-20}, {0x1.cp-127, 1.25}, {0x1.4p-100, 0x1.8p35}},
		slices.Concat(directedRoundings, roots, []operation{{"OpFDiv %real %p %q", "p / q", func(p, q float64) float64 { return p / q }}})))
)

func inverseRoot(x float64) float64 { return 1 / math.Sqrt(x) }

// operationsProbe makes p try each operation on each pair of operands. A finite result other than zero may be a little off.
func operationsProbe(p *Probe, operands [][2]float64, operations []operation) *Probe {
	var instructions []string
	expression := ""
	for i, o := range operations {
		instructions = append(instructions, o.instruction)
		expression += fmt.Sprintf("c == %d ? %s : ", i, o.expression)
	}
	exact := func(in Inputs) float64 {
		return operations[in.C].exact(floatFormat.value(in.A), floatFormat.value(in.B))
	}
	p.groups = (len(operands)*len(operations) + GroupSize - 1) / GroupSize
	p.input = func(i uint32) Inputs {
		pair := operands[int(i)/len(operations)%len(operands)]
		return Inputs{floatFormat.bits(pair[0]), floatFormat.bits(pair[1]), uint64(int(i) % len(operations))}
	}
	p.want = each(func(in Inputs) uint64 { return floatFormat.bits(exact(in)) })
	p.accepts = func(in Inputs, result uint64) bool {
		got, want := floatFormat.value(result), exact(in)
		if math.IsNaN(want) {
			return math.IsNaN(got)
		}
		const limit = 2
		return want != 0 && (ulps(got, want) <= limit || math.Abs(got-want) <= limit*math.SmallestNonzeroFloat32)
	}
	p.shader = floatFormat.shader("%one = OpBitcast %real %u0x3f800000\n" + choose("%real", instructions...))
	p.Kernel = floatFormat.kernel(expression + "0")
	return p
}

// withDenormals limits a probe to devices that keep float denormals.
func withDenormals(p *Probe) *Probe {
	shader := p.shader
	p.Kernel.Needs = "CL_FP_DENORM"
	p.shader = func(device *layout.Capabilities) (Source, error) {
		if !device.Float32.PreserveDenormals {
			return Source{}, fmt.Errorf("keeping float denormals is %w", ErrNotApplicable)
		}
		return shader(device)
	}
	return p
}
