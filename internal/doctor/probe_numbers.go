package doctor

import (
	"fmt"
	"math"
	"strings"

	"scoria/backend/vk/vulkan"
	"scoria/internal/barevk"
	"scoria/internal/cl"
	"scoria/internal/clrun"
)

const (
	one      = 0x3f800000
	signBit  = 0x80000000
	infinity = 0x7f800000
)

var (
	bits  = math.Float32bits
	value = math.Float32frombits
)

// mantissa returns 23 well-mixed bits.
func mantissa(seed uint32) uint32 { return (seed + 1) * 2654435761 >> 9 }

var numberProbes = []Probe{
	{
		Name: "fma", Title: "fma rounds once", Trust: "fused-fma32",
		Workaround: "Scoria computes fma in software (fused-fma32 is off).",
		input: func(i uint32) inputs {
			x := value(one | mantissa(i))
			return inputs{bits(x), bits(x), bits(-float32(x * x))}
		},
		want:   floats(func(x, y, z float64) float64 { return x*y + z }),
		shader: floatShader("OpExtInst %float %glsl Fma %x %y %z", "OpDecorate %r NoContraction"),
		kernel: floatKernel("fma(x, y, z)"),
	},
	{
		Name: "fma-double", Title: "Double fma rounds once", Trust: "fused-fma64",
		Workaround: "Scoria computes double fma in software (fused-fma64 is off).",
		// The operands are 1 + a·2⁻⁵², and 1 + 2a·2⁻⁵² negated, which leaves only the product's lowest bits.
		input: func(i uint32) inputs { return inputs{mantissa(i), 2 * mantissa(i), 0x3ff00000} },
		want:  doubles(func(p, q float64) float64 { return math.FMA(p, p, -q) }),
		shader: doubleShader(`%negated = OpFNegate %double %q
			%r = OpExtInst %double %glsl Fma %p %p %negated`),
		kernel: doubleKernel("fma(p, p, -q)"), prepare: needDouble,
	},
	{
		Name: "rounding", Title: "Sums round to the nearest, ties to even",
		input:  func(i uint32) inputs { return inputs{a: one + i/4, b: bits(float32(i%4) * 0x1p-25)} },
		want:   floats(func(x, y, _ float64) float64 { return x + y }),
		shader: floatShader("OpFAdd %float %x %y"),
		kernel: floatKernel("x + y"),
	},
	{
		Name: "division", Title: "Division is correctly rounded", Trust: "exact-division32",
		Workaround: "Scoria corrects quotients under -cl-fp32-correctly-rounded-divide-sqrt (exact-division32 is off).",
		input:      func(i uint32) inputs { return inputs{a: one | mantissa(i), b: one | mantissa(i*i+77)} },
		want:       floats(func(x, y, _ float64) float64 { return x / y }),
		shader:     floatShader("OpFDiv %float %x %y"),
		kernel:     floatKernel("x / y"), options: "-cl-fp32-correctly-rounded-divide-sqrt",
	},
	{
		Name: "nan-default", Title: "inf * 0.0 is NaN without being asked",
		Workaround: "Scoria asks for SignedZeroInfNanPreserve where it is offered (float-controls); see the next probe.",
		input:      constant(infinity), want: timesZero, same: bothNaN,
		shader: func(*vulkan.PhysicalDevice) (barevk.Source, error) { return floatSource("OpFMul %float %x %zero"), nil },
	},
	{
		Name: "nan", Title: "inf * 0.0 is NaN", Workaround: hiddenZero,
		input: constant(infinity), want: timesZero, same: bothNaN,
		shader: floatShader("OpFMul %float %x %zero"), kernel: floatKernel("x * 0.0f"),
	},
	{
		Name: "signed-zero", Title: "-0.0 + 0.0 is +0.0", Workaround: hiddenZero,
		input: constant(signBit), want: func([]inputs, int) uint32 { return 0 },
		shader: floatShader("OpFAdd %float %x %zero"), kernel: floatKernel("x + 0.0f"),
	},
	{
		Name: "denormals", Title: "Float denormals are kept",
		Workaround: "OpenCL allows flushing them, and the device does not report CL_FP_DENORM.",
		input:      func(i uint32) inputs { return inputs{a: mantissa(i) / 2, b: bits(1.5)} },
		want:       floats(func(x, y, _ float64) float64 { return x * y }),
		shader:     floatShader("OpFMul %float %x %y"),
		kernel:     floatKernel("x * y"), prepare: needDenormals,
	},
	{
		Name: "denormals-double", Title: "Double denormals are kept",
		input:  func(i uint32) inputs { return inputs{c: mantissa(i)>>4 | 1} },
		want:   doubles(func(p, q float64) float64 { return p + q }),
		shader: doubleShader("%r = OpFAdd %double %p %q"),
		kernel: doubleKernel("p + q"), prepare: needDouble,
	},
	nativeProbe("exp2", "Exp2", math.Exp2, 3, func(t float32) float32 { return 200*t - 100 }),
	nativeProbe("log2", "Log2", math.Log2, 3, func(t float32) float32 { return 0.75 + t/2 }),
	nativeProbe("sin", "Sin", math.Sin, 4, func(t float32) float32 { return 1000 * t * t }),
}

const hiddenZero = "The driver simplifies arithmetic on a constant zero. Scoria's code for it gives the right result."

func nativeProbe(function, instruction string, exact func(float64) float64, ulps int, argument func(t float32) float32) Probe {
	return Probe{
		Name: function, Title: fmt.Sprintf("%s is within %d ULP", function, ulps),
		Workaround: fmt.Sprintf("Only native_%s and fast maths use the driver's result as it is.", function),
		input:      func(i uint32) inputs { return inputs{a: bits(argument(float32(mantissa(i)) * 0x1p-23))} },
		want:       floats(func(x, _, _ float64) float64 { return exact(x) }),
		same:       func(got, want uint32) bool { return max(got, want)-min(got, want) <= uint32(ulps) },
		shader:     floatShader("OpExtInst %float %glsl " + instruction + " %x"),
		kernel:     floatKernel(function + "(x)"),
	}
}

func constant(a uint32) func(uint32) inputs { return func(uint32) inputs { return inputs{a: a} } }

var timesZero = floats(func(x, _, _ float64) float64 { return x * 0 })

func bothNaN(got, want uint32) bool { return got&^signBit > infinity && want&^signBit > infinity }

// floats gives the result of f, rounded to float. Double is wide enough that rounding twice does no harm.
func floats(f func(x, y, z float64) float64) func([]inputs, int) uint32 {
	return func(all []inputs, i int) uint32 {
		return bits(float32(f(float64(value(all[i].a)), float64(value(all[i].b)), float64(value(all[i].c)))))
	}
}

func floatKernel(expression string) string { return "*result = as_uint(" + expression + ");" }

func floatSource(instruction string) barevk.Source {
	return barevk.Source{
		Declarations: "%zero = OpConstant %float 0",
		Body:         "%r = " + instruction + "\n%r_bits = OpBitcast %uint %r\nOpStore %result %r_bits",
	}
}

func floatShader(instruction string, decorations ...string) func(*vulkan.PhysicalDevice) (barevk.Source, error) {
	return func(p *vulkan.PhysicalDevice) (barevk.Source, error) {
		source := floatSource(instruction)
		source.Decorations = strings.Join(decorations, "\n")
		return withModes(source, p.Floats[1], 32), nil
	}
}

// withModes asks for all the exact behaviour that the driver offers.
func withModes(source barevk.Source, offered vulkan.FloatControls, width int) barevk.Source {
	for _, mode := range []struct {
		name string
		on   bool
	}{
		{"SignedZeroInfNanPreserve", offered.SignedZeroInfNaN},
		{"DenormPreserve", offered.Denormals},
		{"RoundingModeRTE", offered.RoundToEven},
	} {
		if mode.on {
			source.Extensions = []string{"SPV_KHR_float_controls"}
			source.Capabilities = append(source.Capabilities, mode.name)
			source.Modes = append(source.Modes, fmt.Sprintf("%s %d", mode.name, width))
		}
	}
	return source
}

// The double probes have the operands p and q, whose low words are a and b and whose high word is c.
// Their result is the high word of a double.

func doubles(f func(p, q float64) float64) func([]inputs, int) uint32 {
	return func(all []inputs, i int) uint32 {
		operand := func(low uint32) float64 { return math.Float64frombits(uint64(all[i].c)<<32 | uint64(low)) }
		return uint32(math.Float64bits(f(operand(all[i].a), operand(all[i].b))) >> 32)
	}
}

func doubleKernel(expression string) string {
	return "double p = as_double((uint2)(a, c)), q = as_double((uint2)(b, c));\n*result = as_uint2(" + expression + ").y;"
}

func doubleShader(instructions string) func(*vulkan.PhysicalDevice) (barevk.Source, error) {
	return func(p *vulkan.PhysicalDevice) (barevk.Source, error) {
		if !p.Features.Float64 {
			return barevk.Source{}, fmt.Errorf("shaderFloat64 is %w", clrun.ErrUnsupported)
		}
		return withModes(barevk.Source{
			Capabilities: []string{"Float64"},
			Decorations:  "OpDecorate %r NoContraction",
			Declarations: "%double = OpTypeFloat 64",
			Body: `%p_words = OpCompositeConstruct %uvec2 %a %c
				%q_words = OpCompositeConstruct %uvec2 %b %c
				%p = OpBitcast %double %p_words
				%q = OpBitcast %double %q_words
				` + instructions + `
				%r_words = OpBitcast %uvec2 %r
				%high = OpCompositeExtract %uint %r_words 1
				OpStore %result %high`,
		}, p.Floats[2], 64), nil
	}
}

func needDouble(s *clrun.Session) []cl.Arg {
	s.Need("cl_khr_fp64")
	return nil
}

func needDenormals(s *clrun.Session) []cl.Arg {
	if config, err := cl.Info[uint64](s.Device, cl.DEVICE_SINGLE_FP_CONFIG); err == nil && config&cl.FP_DENORM == 0 {
		s.Note(fmt.Errorf("CL_FP_DENORM is %w", clrun.ErrUnsupported))
	}
	return nil
}
