package probe

import (
	"fmt"
	"math"
	"math/big"
	"strings"

	"scoria/compiler/layout"
	"scoria/internal/half"
)

// format is a floating-point type, as the host and a shader see it.
type format struct {
	width, precision int
	bits             func(float64) uint64
	value            func(uint64) float64
	// operands makes %p, %q and %s of the inputs, in the type %real. epilogue stores %r.
	operands, epilogue Source
	// The type and its extension in OpenCL C, and the unsigned integer of its size.
	name, extension, integer string
}

var (
	halfFormat = &format{
		width: 16, precision: 11, name: "half", extension: "cl_khr_fp16", integer: "ushort",
		bits:  func(x float64) uint64 { return uint64(half.Bits(x)) },
		value: func(bits uint64) float64 { return half.Value(uint16(bits)) },
		operands: Source{
			Capabilities: []string{"Float16"},
			Declarations: "%real = OpTypeFloat 16\n%pair = OpTypeVector %real 2\n%real_zero = OpConstant %real 0",
			Body:         forOperands("%$r_pair = OpBitcast %pair %$w\n%$r = OpCompositeExtract %real %$r_pair 0"),
		},
		epilogue: Source{Body: "%r_pair = OpCompositeConstruct %pair %r %real_zero\n%r_bits = OpBitcast %uint %r_pair\nOpStore %result %r_bits"},
	}
	floatFormat = &format{
		width: 32, precision: 24, name: "float", integer: "uint",
		bits:     func(x float64) uint64 { return uint64(math.Float32bits(float32(x))) },
		value:    func(bits uint64) float64 { return float64(math.Float32frombits(uint32(bits))) },
		operands: Source{Body: forOperands("%$r = OpBitcast %real %$w")},
		epilogue: Source{Body: "%r_bits = OpBitcast %uint %r\nOpStore %result %r_bits"},
	}
	doubleFormat = &format{
		width: 64, precision: 53, name: "double", extension: "cl_khr_fp64", integer: "ulong",
		bits: math.Float64bits, value: math.Float64frombits,
		operands: Source{
			Capabilities: []string{"Float64"},
			Declarations: "%real = OpTypeFloat 64",
			Body:         forOperands("%$r_words = OpCompositeConstruct %uvec2 %$w %$w_high\n%$r = OpBitcast %real %$r_words"),
		},
		epilogue: storeBothWords,
	}
)

var storeBothWords = Source{Body: `%r_words = OpBitcast %uvec2 %r
	%r_low = OpCompositeExtract %uint %r_words 0
	%r_high = OpCompositeExtract %uint %r_words 1
	OpStore %result %r_low
	OpStore %result_high %r_high`}

// forOperands repeats instructions for each operand $r and its input $w.
func forOperands(instructions string) (all string) {
	for operand, input := range []string{"a", "b", "c"} {
		all += strings.NewReplacer("$r", "pqs"[operand:operand+1], "$w", input).Replace(instructions) + "\n"
	}
	return all
}

// shader computes %r from %p, %q and %s, as a kernel would: with the device's execution modes, and no contraction.
func (f *format) shader(body string) func(*layout.Capabilities) (Source, error) {
	return func(device *layout.Capabilities) (Source, error) {
		offered := device.FloatOf(f.width)
		if !offered.Supported {
			return Source{}, fmt.Errorf("%s is %w", f.name, ErrNotApplicable)
		}
		return join(f.plain(body), modes(offered, f.width), exact(body)), nil
	}
}

// plain is a shader that asks for nothing.
func (f *format) plain(body string) Source {
	s := join(f.operands, Source{Declarations: "%zero = OpConstant %real 0", Body: body}, f.epilogue)
	if f.width == 32 {
		// A module declares each type once, and the frame has this one.
		s.Declarations = strings.ReplaceAll(s.Declarations, "%real", "%float")
		s.Body = strings.ReplaceAll(s.Body, "%real", "%float")
	}
	return s
}

// modes asks for the exact behaviour that kernels ask for, but never for rounding toward zero, which a probe decides.
func modes(offered layout.Float, width int) (s Source) {
	for name, on := range map[string]bool{
		"SignedZeroInfNanPreserve": offered.PreserveSignedZeroInfNaN,
		"DenormPreserve":           offered.PreserveDenormals,
		"RoundingModeRTE":          offered.RoundToEven,
	} {
		if on {
			s.Extensions = []string{"SPV_KHR_float_controls"}
			s.Capabilities = append(s.Capabilities, name)
			s.Modes = append(s.Modes, fmt.Sprintf("%s %d", name, width))
		}
	}
	return s
}

// exact marks each floating-point instruction of a body NoContraction.
func exact(body string) (s Source) {
	for line := range strings.Lines(body) {
		fields := strings.Fields(line)
		if len(fields) > 2 && (strings.HasPrefix(fields[2], "OpF") || strings.HasPrefix(fields[2], "OpConvert") || fields[2] == "OpExtInst") {
			s.Decorations += "OpDecorate " + fields[0] + " NoContraction\n"
		}
	}
	return s
}

// choose makes %r, of a type, by the instruction that the input c numbers. All run, so there is no branch.
func choose(resultType string, instructions ...string) string {
	var body strings.Builder
	chosen := "%r0"
	for i, instruction := range instructions {
		fmt.Fprintf(&body, "%%r%d = %s\n", i, instruction)
		if i > 0 {
			fmt.Fprintf(&body, "%%is%d = OpIEqual %%bool %%c %%u%[1]d\n%%upto%[1]d = OpSelect %s %%is%[1]d %%r%[1]d %[3]s\n", i, resultType, chosen)
			chosen = fmt.Sprintf("%%upto%d", i)
		}
	}
	return body.String() + "%r = OpCopyObject " + resultType + " " + chosen
}

// kernel computes an expression of p, q and s.
func (f *format) kernel(expression string) Kernel {
	body := "T p = as_T((U)a), q = as_T((U)b), s = as_T((U)c), r = $;\n*result = as_U(r);"
	return Kernel{Body: strings.NewReplacer("T", f.name, "U", f.integer, "$", expression).Replace(body), Needs: f.extension}
}

func (f *format) inputs(p, q, s float64) Inputs { return Inputs{f.bits(p), f.bits(q), f.bits(s)} }

// significand returns a whole number with as many bits as the format has.
func (f *format) significand(lane, stream uint32) uint64 {
	return noise(lane, stream)>>(64-f.precision) | 1<<(f.precision-1)
}

// unit returns a number from 1 to 2.
func (f *format) unit(lane, stream uint32) float64 {
	return math.Ldexp(float64(f.significand(lane, stream)), 1-f.precision)
}

// fma rounds once, as long as the result is not a denormal. Doubles always round to the nearest.
func (f *format) fma(in Inputs, mode big.RoundingMode) uint64 {
	p, q, s := f.value(in.A), f.value(in.B), f.value(in.C)
	if f.width == 64 || p*q == 0 || math.IsInf(p*q+s, 0) || math.IsNaN(p*q+s) {
		return f.bits(math.FMA(p, q, s))
	}
	// A double holds the product of two narrower numbers.
	sum, _ := new(big.Float).SetPrec(uint(f.precision)).SetMode(mode).Add(big.NewFloat(p*q), big.NewFloat(s)).Float64()
	return f.bits(sum)
}

// acceptsNaN takes any NaN for another.
func (f *format) acceptsNaN(want func(Inputs) uint64) func(Inputs, uint64) bool {
	return func(in Inputs, got uint64) bool { return math.IsNaN(f.value(got)) && math.IsNaN(f.value(want(in))) }
}

// ulps returns the error of a float in units of the last place of the exact result.
func ulps(got, exact float64) float64 {
	_, exponent := math.Frexp(exact)
	return math.Abs(got-exact) / math.Ldexp(1, exponent-floatFormat.precision)
}
