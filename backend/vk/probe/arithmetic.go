package probe

import (
	"fmt"
	"math"
	"math/big"
	"math/bits"
	"strings"

	"scoria/compiler/layout"
)

var arithmeticProbes = []*Probe{
	fmaProbe(floatFormat, "fma", "fma rounds once", "fused-fma32"),
	fmaProbe(doubleFormat, "fma-double", "Double fma rounds once", "fused-fma64"),
	fmaProbe(halfFormat, "fma-half", "Half fma rounds once", "fused-fma16"),
	roundingProbe(floatFormat, "rounding", "Floats round to the nearest, ties to even", "truncation32"),
	roundingProbe(halfFormat, "rounding-half", "Halves round to the nearest, ties to even", "truncation16"),
	defaultRoundingProbe(),
	unsignedConversionProbe,
	divisionProbe(floatFormat, "division", "Division and square root are correctly rounded",
		"Scoria corrects them under -cl-fp32-correctly-rounded-divide-sqrt (exact-division32 is off)."),
	divisionProbe(doubleFormat, "division-double", "Double division and square root are correctly rounded",
		"Scoria corrects them (exact-division64 is off)."),
	{
		Name: "nan-default", Title: "inf * 0.0 is NaN without being asked",
		Workaround: "Scoria asks for SignedZeroInfNanPreserve where it is offered (float-controls); see the next probe.",
		input:      just(math.Inf(1)), want: each(timesZero), accepts: floatFormat.acceptsNaN(timesZero),
		shader: func(*layout.Capabilities) (Source, error) {
			return floatFormat.plain("%r = OpFMul %real %p %zero"), nil
		},
	},
	{
		Name: "nan", Title: "inf * 0.0 is NaN", Workaround: hiddenZero,
		input: just(math.Inf(1)), want: each(timesZero), accepts: floatFormat.acceptsNaN(timesZero),
		shader: floatFormat.shader("%r = OpFMul %real %p %zero"), Kernel: floatFormat.kernel("p * 0.0f"),
	},
	{
		Name: "signed-zero", Title: "-0.0 + 0.0 is +0.0", Workaround: hiddenZero,
		input: just(math.Copysign(0, -1)), want: each(func(Inputs) uint64 { return 0 }),
		shader: floatFormat.shader("%r = OpFAdd %real %p %zero"), Kernel: floatFormat.kernel("p + 0.0f"),
	},
	zeroQuotientProbe,
	comparisonsProbe,
	{
		Name: "denormals", Title: "Float denormals are kept",
		Workaround: "OpenCL allows flushing them, and the device does not report CL_FP_DENORM.",
		input:      func(i uint32) Inputs { return Inputs{A: noise(i, 0) >> 42, B: floatFormat.bits(1.5)} },
		want:       floatFormat.of2(func(p, q float64) float64 { return p * q }),
		shader:     floatFormat.shader("%r = OpFMul %real %p %q"),
		Kernel:     Kernel{Body: floatFormat.kernel("p * q").Body, Needs: "CL_FP_DENORM"},
	},
	{
		Name: "denormals-double", Title: "Double denormals are kept",
		Workaround: "Scoria tests each operation on doubles, and computes tiny results itself (emulate-denormals64 is on).",
		input:      func(i uint32) Inputs { return Inputs{A: noise(i, 0) >> 13, B: noise(i, 1) >> 13} },
		want:       doubleFormat.of2(func(p, q float64) float64 { return p + q }),
		shader:     doubleFormat.shader("%r = OpFAdd %real %p %q"), Kernel: doubleFormat.kernel("p + q"),
	},
}

const hiddenZero = "The driver simplifies arithmetic on a constant zero. Scoria disguises zeros (hide-zero-operands is on)."

var zeroQuotientProbe = func() *Probe {
	want := func(in Inputs) uint64 {
		p := floatFormat.value(in.A)
		return floatFormat.bits([]float64{0 / p, p * infinity}[in.C])
	}
	return &Probe{
		Name: "zero-quotient", Title: "0.0 / 0.0 is NaN, and 1.0 / 0.0 is infinite",
		Workaround: "Scoria disguises the operands of divisions (hide-zero-quotients is on).",
		input:      func(i uint32) Inputs { return Inputs{A: floatFormat.bits(float64(i/2%3) - 1), C: uint64(i % 2)} },
		want:       each(want), accepts: floatFormat.acceptsNaN(want),
		shader: floatFormat.shader(choose("%real", "OpFDiv %real %zero %p", "OpFDiv %real %p %zero")),
		Kernel: floatFormat.kernel("c ? p / 0.0f : 0.0f / p"),
	}
}()

func just(x float64) func(uint32) Inputs {
	return func(uint32) Inputs { return Inputs{A: floatFormat.bits(x)} }
}

func timesZero(in Inputs) uint64 { return floatFormat.bits(floatFormat.value(in.A) * 0) }

// of2 rounds a function of two operands. For one operation on floats, rounding to double first does no harm.
func (f *format) of2(op func(p, q float64) float64) func([]Lane, int) uint64 {
	return each(func(in Inputs) uint64 { return f.bits(op(f.value(in.A), f.value(in.B))) })
}

// largest returns the exponent of the format's greatest power of two.
func (f *format) largest() int { return 1<<(f.width-f.precision-1) - 1 }

// truncatedFlag, in the result of a half or float fma, says that the device's sums truncate, and so should this.
const truncatedFlag = 1 << 32

func fmaProbe(f *format, name, title, feature string) *Probe {
	special := [][3]float64{{infinity, 2, 1}, {infinity, 0, 1}, {1, 1, -infinity}, {nan, 0, 1}, {1, 1, nan}, {0, -1, minusZero}, {1, 1, -1}}
	input := func(i uint32) Inputs {
		if int(i) < len(special) {
			return f.inputs(special[i][0], special[i][1], special[i][2])
		}
		p, q := f.unit(i, 0), f.unit(i, 1)
		switch i % 4 {
		case 0:
			// Only the product's rounding error is left.
			p = math.Ldexp(p, 12)
			return f.inputs(p, q, -f.value(f.bits(p*q)))
		case 1:
			// The product is half way between two numbers, and a tiny addend decides. This catches a sum in a wider type.
			odd := 1 + math.Ldexp(float64(f.significand(i, 0)>>(f.precision/2)|1), 1-f.precision)
			return f.inputs(math.Ldexp(odd, f.largest()-1), 1.5, math.Ldexp(float64(i&4)-2, 1-f.largest()))
		case 2:
			// The product alone would overflow.
			return f.inputs(math.Ldexp(1+p/4, f.largest()), 2, -math.Ldexp(q, f.largest()))
		}
		return f.inputs(p, -q, math.Ldexp(f.unit(i, 2), int(i/4%8)+2))
	}
	nearest := func(in Inputs) uint64 { return f.fma(in, big.ToNearestEven) }
	accepts := func(in Inputs, got uint64) bool {
		if f != doubleFormat && got&truncatedFlag != 0 {
			if got ^= truncatedFlag; got == f.fma(in, big.ToZero) {
				return true
			}
		}
		return f.acceptsNaN(nearest)(in, got)
	}
	body, kernel := "%r = OpExtInst %real %glsl Fma %p %q %s", f.kernel("fma(p, q, s)")
	if f != doubleFormat {
		// Only truncation makes anything of taking one from so large a number.
		large := 4 << f.precision
		body += fmt.Sprintf(`
			%%whole = OpIAdd %%uint %%lane %%u%d
			%%large = OpConvertUToF %%real %%whole
			%%one = OpConvertUToF %%real %%u1
			%%less = OpFSub %%real %%large %%one
			%%truncates = OpFOrdLessThan %%bool %%less %%large
			%%flag = OpSelect %%uint %%truncates %%u1 %%u0
			OpStore %%result_high %%flag`, large)
		kernel.Body += fmt.Sprintf("\n%s large = lane + %d;\n*result |= (ulong)(large - 1 < large) << 32;", f.name, large)
	}
	return &Probe{
		Name: name, Title: title, Workaround: "Scoria computes it in software (" + feature + " is off).",
		groups: 2, input: input, want: each(nearest), accepts: accepts, shader: f.shader(body), Kernel: kernel,
		flagsTruncation: f != doubleFormat,
	}
}

var roundedOperations = choose("%real", "OpFAdd %real %p %q", "OpFMul %real %p %q", "OpConvertSToF %real %a")

// roundingProbe tries a sum, a product and a conversion from int.
func roundingProbe(f *format, name, title, feature string) *Probe {
	const sum, product, conversion = 0, 1, 2
	p := &Probe{
		Name: name, Title: title, Workaround: "Scoria reports rounding toward zero, and allows for it (" + feature + " is on).", groups: 3,
		input: func(i uint32) Inputs {
			in := f.inputs(f.unit(i, 0), f.unit(i, 1), 0)
			switch in.C = uint64(i % 3); in.C {
			case sum:
				in.A, in.B = f.bits(math.Ldexp(f.unit(i, 0), f.precision)), f.bits(float64(i/3%4)/2)
			case conversion:
				in.A = 4<<f.precision + noise(i, 0)>>(64-f.precision)
			}
			return in
		},
		want: each(func(in Inputs) uint64 {
			p, q := f.value(in.A), f.value(in.B)
			return f.bits([]float64{sum: p + q, product: p * q, conversion: float64(in.A)}[in.C])
		}),
		shader: f.shader(roundedOperations),
	}
	// A kernel can be made to depend only on what the device reports of floats.
	if f == floatFormat {
		p.Kernel = Kernel{Body: f.kernel("c == 0 ? p + q : c == 1 ? p * q : (int)a").Body, Needs: "CL_FP_ROUND_TO_NEAREST"}
	}
	return p
}

func defaultRoundingProbe() *Probe {
	p := roundingProbe(floatFormat, "rounding-default", "Floats round to even without being asked", "")
	p.Workaround, p.Kernel = "Every kernel asks for that, where it is offered (rounding-mode32 is on).", Kernel{}
	p.shader = func(device *layout.Capabilities) (Source, error) {
		unasked := *device
		unasked.Float32.RoundToEven = false
		return floatFormat.shader(roundedOperations)(&unasked)
	}
	return p
}

var unsignedConversionProbe = &Probe{
	Name: "unsigned-conversion", Title: "A large uint is rounded to float once",
	Workaround: "Scoria converts it in two halves (split-unsigned-conversions is on).",
	// Each value is one away from a tie, which rounding to 31 bits first makes a tie.
	input:  func(i uint32) Inputs { return Inputs{A: noise(i, 0)>>40<<8 | 3<<30 | uint64(0x7f+i%2*2)} },
	want:   each(func(in Inputs) uint64 { return floatFormat.bits(float64(in.A)) }),
	shader: floatFormat.shader("%r = OpConvertUToF %real %a"),
	Kernel: Kernel{Body: floatFormat.kernel("(uint)a").Body, Needs: "CL_FP_ROUND_TO_NEAREST"},
}

// divisionProbe has results that lie as near to a tie as any can, since a refined
// estimate is right for nearly all others; and operands at the ends of the range.
func divisionProbe(f *format, name, title, workaround string) *Probe {
	const quotient, root = 0, 1
	special := []float64{0, math.Inf(1), -3, math.Ldexp(1.75, f.largest()), math.Ldexp(1.25, 1-f.largest()), math.NaN()}
	input := func(i uint32) Inputs {
		if n := len(special); int(i) < n*n+n {
			in := Inputs{A: f.bits(special[int(i)%n]), B: f.bits(special[int(i)/n%n]), C: uint64(int(i) / (n * n))}
			if size := math.Abs(f.value(in.A) / f.value(in.B)); in.C == quotient && size < math.Ldexp(1, 1-f.largest()) && f.value(in.A) != 0 {
				// A driver may flush this result.
				in.A = 0
			}
			return in
		}
		scale := int(noise(i, 3)%uint64(f.largest())) - f.largest()/2 - f.precision
		if i%2 == root {
			return Inputs{A: f.bits(math.Ldexp(f.hardRadicand(i), scale&^1)), C: root}
		}
		p, q := f.hardQuotient(i)
		return Inputs{f.bits(math.Ldexp(p, scale)), f.bits(math.Ldexp(q, scale/2)), quotient}
	}
	want := func(in Inputs) uint64 {
		if in.C == root {
			return f.bits(math.Sqrt(f.value(in.A)))
		}
		return f.bits(f.value(in.A) / f.value(in.B))
	}
	kernel := f.kernel("c ? sqrt(p) : p / q")
	if f == floatFormat {
		kernel.Options, kernel.Needs = "-cl-fp32-correctly-rounded-divide-sqrt", "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"
	}
	return &Probe{
		Name: name, Title: title, Workaround: workaround, groups: 16, input: input, want: each(want), accepts: f.acceptsNaN(want),
		shader: f.shader(choose("%real", "OpFDiv %real %p %q", "OpExtInst %real %glsl Sqrt %p")), Kernel: kernel,
	}
}

// hardQuotient returns whole numbers whose quotient misses a tie by the least possible amount.
// A tie is an odd number m of precision+1 bits, so it solves q·m ≡ ±1 modulo 2^(precision+1).
func (f *format) hardQuotient(lane uint32) (p, q float64) {
	divisor := f.significand(lane, 0) | 1
	if lane%32 == 0 {
		// Significands of nearly all ones are the classic failures of Newton's method.
		divisor = 1<<f.precision - 1 - uint64(lane/16%32)
	}
	inverse := divisor
	for range 5 {
		inverse *= 2 - divisor*inverse
	}
	return f.nearestMultiple(divisor, f.withTopBit(inverse), f.precision+1), float64(divisor)
}

// hardRadicand returns a whole number whose root misses a tie by very little.
// For the tie m it solves m² ≡ r modulo 2^(precision+2), with a small r, bit by bit.
func (f *format) hardRadicand(lane uint32) float64 {
	residue := uint64(1 + 8*(int64(lane/2)-256))
	m := uint64(1)
	for bit := 3; bit < f.precision+2; bit++ {
		m |= (m*m - residue) >> bit & 1 << (bit - 1)
	}
	m = f.withTopBit(m)
	return math.Ldexp(f.nearestMultiple(m, m, f.precision+2), f.precision%2)
}

// withTopBit returns m or -m, whichever has precision+1 bits modulo 2^(precision+1).
func (f *format) withTopBit(m uint64) uint64 {
	if m>>f.precision&1 == 0 {
		m = -m
	}
	return m & (1<<(f.precision+1) - 1)
}

// nearestMultiple returns x·y / 2^shift, rounded to the nearest whole number.
func (*format) nearestMultiple(x, y uint64, shift int) float64 {
	high, low := bits.Mul64(x, y)
	return float64(high<<(64-shift) | low>>shift + low>>(shift-1)&1)
}

var comparisonsProbe = &Probe{
	Name: "comparisons", Title: "Comparisons honour infinities and NaN",
	Workaround: "isnan, isinf and isfinite test bits (nan-comparisons is off).",
	input: func(i uint32) Inputs {
		x := []float64{1, math.Inf(1), math.Inf(-1), math.NaN()}[i%4]
		return Inputs{A: floatFormat.bits(x), B: math.Float64bits(x), C: floatFormat.bits(1)}
	},
	want: each(func(in Inputs) (flags uint64) {
		x := math.Float64frombits(in.B)
		finite := !math.IsNaN(x) && !math.IsInf(x, 0)
		for i, holds := range []bool{math.IsNaN(x), math.IsInf(x, 0), finite, !finite} {
			if holds {
				flags |= 1 << i
			}
		}
		return flags
	}),
	shader: comparisonsShader,
	Kernel: Kernel{Body: "*result = isnan(x) | isinf(x) << 1 | isfinite(x) << 2 | isnan(x * z - x) << 3;"},
}

// comparisonsShader classifies a float, and a double if the device has them. The high word shows where the two differ.
func comparisonsShader(device *layout.Capabilities) (Source, error) {
	floats := classify("%float", "%x", "%z", "%infinity = OpBitcast %float %u0x7f800000")
	s := join(floats, modes(device.Float32, 32))
	if !device.Float64.Supported || !device.Float64.PreserveSignedZeroInfNaN {
		return join(s, Source{Body: "OpStore %result %float_flags"}), nil
	}
	operands := Source{Capabilities: []string{"Float64"}, Declarations: "%double = OpTypeFloat 64", Body: `
		%q_words = OpCompositeConstruct %uvec2 %b %b_high
		%q = OpBitcast %double %q_words
		%one = OpFConvert %double %z
		%infinity_words = OpCompositeConstruct %uvec2 %u0 %u0x7ff00000`}
	doubles := classify("%double", "%q", "%one", "%infinity = OpBitcast %double %infinity_words")
	return join(s, operands, doubles, modes(device.Float64, 64), Source{Body: `
		%differences = OpBitwiseXor %uint %float_flags %double_flags
		OpStore %result %float_flags
		OpStore %result_high %differences`}), nil
}

// classify makes the flags of the comparisons probe for an operand, in an id named like its type with _flags.
func classify(floatType, operand, one, infinity string) Source {
	body := strings.NewReplacer("%infinity ", floatType+"_infinity ", "$", floatType, "%p", operand, "%one", one).Replace(infinity + `
		$_size = OpExtInst $ %glsl FAbs %p
		$_scaled = OpFMul $ %p %one
		$_difference = OpFSub $ $_scaled %p
		$_is0 = OpFUnordNotEqual %bool %p %p
		$_is1 = OpFOrdEqual %bool $_size $_infinity
		$_is2 = OpFOrdLessThan %bool $_size $_infinity
		$_is3 = OpFUnordNotEqual %bool $_difference $_difference
		$_flag0 = OpSelect %uint $_is0 %u1 %u0
		$_flag1 = OpSelect %uint $_is1 %u2 $_flag0
		$_flag2 = OpSelect %uint $_is2 %u4 $_flag1
		$_flag3 = OpSelect %uint $_is3 %u8 %u0
		$_flags = OpBitwiseOr %uint $_flag2 $_flag3`)
	return join(Source{Body: body}, exact(body))
}
