package builtins

import (
	"math"
	"slices"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var (
	absolute    = glsl("FAbs", spv.GLSLFAbs)
	minimum     = glsl("NMin", spv.GLSLNMin)
	maximum     = glsl("NMax", spv.GLSLNMax)
	bounded     = glsl("NClamp", spv.GLSLNClamp)
	floor       = glsl("Floor", spv.GLSLFloor)
	ceil        = glsl("Ceil", spv.GLSLCeil)
	trunc       = glsl("Trunc", spv.GLSLTrunc)
	roundEven   = glsl("RoundEven", spv.GLSLRoundEven)
	squareRoot  = glsl("Sqrt", spv.GLSLSqrt)
	inverseRoot = glsl("InverseSqrt", spv.GLSLInverseSqrt)

	// Vulkan has these for float only, and with errors that suit graphics.
	nativeExp2 = glsl("Exp2", spv.GLSLExp2)
	nativeLog2 = glsl("Log2", spv.GLSLLog2)
	nativeSin  = glsl("Sin", spv.GLSLSin)
	nativeCos  = glsl("Cos", spv.GLSLCos)
)

// maths defines functions at every floating-point type, with half computed in float.
func maths(names, prototypes string, b body) family {
	return define(names, prototypes, floats, anyLanes, inFloat(b))
}

// inFloat computes the half forms of a function by its float forms.
func inFloat(b body) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		if e.generic.Base != ir.BaseHalf {
			return b(e, a)
		}
		result := e.call(e.Func.Name, mapped(a, func(x *ir.Value) *ir.Value {
			if x.Type.Kind != ir.KindFloat {
				return x
			}
			return e.convertFloat(x, ir.F32.Vector(int(x.Type.Lanes)))
		})...)
		return e.narrowResult(result, e.Func.Result)
	}
}

// mathsFamilies are the functions whose results are exact or correctly rounded, and the common functions.
func mathsFamilies() []family {
	const withScalar = "T(T, T); T(T, S)"
	bitwise := func(names, prototypes string, b body) family { return define(names, prototypes, floats, anyLanes, b) }
	return slices.Concat([]family{
		bitwise("fabs", "T(T)", unary(fabs)),
		bitwise("copysign", "T(T, T)", binary(func(e *emitter, x, sign *ir.Value) *ir.Value {
			return e.Bitcast(e.mergeBits(e.asInt(sign), e.asInt(x), e.Bits(x.Type.AsInt(), x.Type.Mask()>>1)), x.Type)
		})),
		bitwise("nan", "T(U)", unary(func(e *emitter, code *ir.Value) *ir.Value {
			return e.Bitcast(e.or(code, e.Bits(code.Type, ir.FloatBits(e.result(), math.NaN()))), e.result())
		})),
		bitwise("nextafter", "T(T, T)", binary(nextAfter)),
		bitwise("mad", "T(T, T, T)", ternary((*emitter).mad)),
		bitwise("fma", "T(T, T, T)", ternary(fma)),

		maths("floor", "T(T)", toWhole(floor, downward)),
		maths("ceil", "T(T)", toWhole(ceil, upward)),
		maths("trunc", "T(T)", toWhole(trunc, towardZero)),
		maths("rint", "T(T)", toWhole(roundEven, nearestEven)),
		maths("fmin", withScalar, extreme(minimum)),
		maths("fmax", withScalar, extreme(maximum)),
		maths("min", withScalar, binary(func(e *emitter, x, y *ir.Value) *ir.Value { return e.lesserOrGreater(minimum, x, y) })),
		maths("max", withScalar, binary(func(e *emitter, x, y *ir.Value) *ir.Value { return e.lesserOrGreater(maximum, x, y) })),
		maths("sqrt", "T(T)", unary(sqrt)),
		maths("rsqrt", "T(T)", unary(rsqrt)),
		maths("clamp", "T(T, T, T); T(T, S, S)", ternary(func(e *emitter, x, low, high *ir.Value) *ir.Value {
			return e.lesserOrGreater(minimum, e.ignoringNaN(maximum, x, low), high)
		})),

		maths("round logb", "T(T)", inSource("basic.cl")),
		maths("fdim maxmag minmag", "T(T, T)", inSource("basic.cl")),
		maths("fmod remainder", "T(T, T)", inSource("remainder.cl")),
		maths("ilogb", "intn(T)", inSource("basic.cl")),
		maths("ldexp", "T(T, intn); T(T, int)", func(e *emitter, a []*ir.Value) *ir.Value {
			return inSource(choose(e.lib.emulatesDenormals(a[0].Type) || e.lib.truncates(a[0].Type), "gradual.cl", "basic.cl"))(e, a)
		}),

		maths("degrees radians sign", "T(T)", inSource("common.cl")),
		maths("mix", "T(T, T, T); T(T, T, S)", inSource("common.cl")),
		maths("step", "T(T, T); T(S, T)", inSource("common.cl")),
		maths("smoothstep", "T(T, T, T); T(S, S, T)", inSource("common.cl")),
	}, twoResultFamilies())
}

func fabs(e *emitter, x *ir.Value) *ir.Value {
	if x.Type == ir.F16 {
		return e.Bitcast(e.magnitudeBits(x), x.Type)
	}
	return e.Native(absolute, x.Type, x)
}

// toWhole rounds to a whole number by an instruction, or else with integer arithmetic.
func toWhole(n *ir.Native, mode rounding) body {
	return unary(func(e *emitter, x *ir.Value) *ir.Value {
		if !e.lib.roundsToWhole(x.Type, mode) {
			return e.callSource("round.cl", x.Type.Bits, "to_whole", x, e.i32(int(mode)))
		}
		return e.Native(n, x.Type, x)
	})
}

// roundsToWhole reports whether the driver's instruction for a mode is right. Floor and Ceil must round a denormal away.
func (l *Library) roundsToWhole(t ir.Type, mode rounding) bool {
	directed := mode == upward || mode == downward
	if t == ir.F64 {
		return (!directed || !l.emulatesDenormals(t)) && !l.target.FaultyDoubleRounding.Holds()
	}
	return (!directed || !l.losesDenormals()) && !l.losesSpecialValues()
}

// losesSpecialValues reports whether GLSL's instructions may mistreat NaN, infinities or the sign of zero, and that matters.
func (l *Library) losesSpecialValues() bool {
	return !l.opts.FiniteMath && !l.target.SpecialValues.Holds()
}

// losesDenormals reports whether float denormals count, and the instructions that Vulkan lets flush them may do so.
func (l *Library) losesDenormals() bool {
	return l.keepsDenormals() && !l.target.DenormalFunctions.Holds()
}

// lesserOrGreater applies NMin or NMax.
func (e *emitter) lesserOrGreater(n *ir.Native, x, y *ir.Value) *ir.Value {
	if e.lib.emulatesDenormals(x.Type) {
		return e.callSource("gradual.cl", x.Type.Bits, choose(n == minimum, "fmin", "fmax"), x, y)
	}
	return e.Native(n, x.Type, x, y)
}

// ignoringNaN applies NMin or NMax, which should give the other operand if one is NaN.
func (e *emitter) ignoringNaN(n *ir.Native, x, y *ir.Value) *ir.Value {
	result := e.lesserOrGreater(n, x, y)
	if e.lib.losesSpecialValues() {
		return e.Select(e.isNaN(x), y, e.Select(e.isNaN(y), x, result))
	}
	return result
}

// extreme is fmin or fmax. A faulty driver compares two denormals as zeros and
// then returns either as it is, so its result has to be flushed.
func extreme(n *ir.Native) body {
	return binary(func(e *emitter, x, y *ir.Value) *ir.Value {
		result := e.ignoringNaN(n, x, y)
		if !e.lib.opts.UnsafeMath && e.lib.target.UnflushedExtremes.Holds() {
			return e.flushed(result)
		}
		return result
	})
}

func nextAfter(e *emitter, x, y *ir.Value) *ir.Value {
	from, to := e.asInt(x), e.asInt(y)
	toward := e.less(e.magnitudeBits(y), e.magnitudeBits(x), false)
	next := e.add(from, e.Select(e.or(toward, e.isNegative(e.xor(from, to))), e.Int(from.Type, -1), e.Int(from.Type, 1)))
	smallest := e.BinaryInt(ir.OpOr, e.xor(to, e.magnitudeBits(y)), 1)
	next = e.Select(e.isZero(e.magnitudeBits(x)), smallest, next)
	equal := e.or(e.Binary(ir.OpEq, from, to), e.isZero(e.or(e.magnitudeBits(x), e.magnitudeBits(y))))
	return e.Bitcast(e.Select(e.isNaN(x), from, e.Select(e.or(equal, e.isNaN(y)), to, next)), x.Type)
}

func sqrt(e *emitter, x *ir.Value) *ir.Value {
	if e.lib.needsExactDivision(x.Type) {
		return e.callSource("divide.cl", x.Type.Bits, "sqrt", x)
	}
	if e.lib.emulatesDenormals(x.Type) {
		return e.callSource("gradual.cl", x.Type.Bits, "sqrt", x)
	}
	if x.Type == ir.F64 && e.lib.refinesDoubleRoots() {
		return e.callSource("root64.cl", x.Type.Bits, "sqrt", x)
	}
	if x.Type == ir.F32 && e.lib.guardsRoots() {
		return e.callSource("root.cl", x.Type.Bits, "sqrt", x)
	}
	return e.Native(squareRoot, x.Type, x)
}

// guardsRoots reports whether float roots need more than the driver's instruction.
func (l *Library) guardsRoots() bool {
	return !l.opts.UnsafeMath && (l.losesSpecialValues() || l.losesDenormals())
}

func rsqrt(e *emitter, x *ir.Value) *ir.Value {
	switch {
	case x.Type == ir.F32 && e.lib.guardsRoots():
		return e.callSource("root.cl", x.Type.Bits, "rsqrt", x)
	case x.Type == ir.F32:
		return e.Native(inverseRoot, x.Type, x)
	case e.lib.target.Float64.ExactDivision.Holds() && !e.lib.refinesDoubleRoots():
		return e.Binary(ir.OpFDiv, e.Float(x.Type, 1), sqrt(e, x))
	}
	return e.callSource("root64.cl", x.Type.Bits, "rsqrt", x)
}

// refinesDoubleRoots reports whether refining the hardware's float estimate is
// quicker than the driver's double square root, and as exact.
func (l *Library) refinesDoubleRoots() bool {
	return !l.target.QuickDoubleRoots && l.target.Float32.AccurateNative.Holds() && l.target.Float64.FusedFMA.Holds()
}

// twoResultFamilies return a second result through their last argument.
func twoResultFamilies() []family {
	two := func(names, prototypes string, one body) family {
		return define(names, prototypes, floats, anyLanes, twoResults(one))
	}
	from := func(file string) body {
		return func(e *emitter, a []*ir.Value) *ir.Value {
			return e.callSource(file, a[0].Type.Bits, e.Func.Name, a...)
		}
	}
	basic := from("basic.cl")
	return []family{
		two("modf", "T(T, writable T*)", basic),
		two("frexp", "T(T, writable intn*)", basic),
		two("fract", "T(T, writable T*)", func(e *emitter, a []*ir.Value) *ir.Value {
			belowOne := 1 - math.Ldexp(1, -precision(e.result()))
			return basic(e, append(a, e.Float(a[0].Type, belowOne)))
		}),
		two("sincos", "T(T, writable T*)", func(e *emitter, a []*ir.Value) *ir.Value {
			if a[0].Type == ir.F64 || !e.lib.relaxed() {
				return linearNearZero(from("trigonometric.cl"))(e, a)
			}
			e.Store(a[1], e.call("cos", a[0]), a[0].Type.Size())
			return e.call("sin", a[0])
		}),
		two("lgamma_r", "T(T, writable intn*)", correctedLibclc),
		two("remquo", "T(T, T, writable intn*)", from("remainder.cl")),
	}
}

// twoResults extends a function of float or double scalars and a private
// pointer to halves, vectors and every address space.
func twoResults(one body) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		last := len(a) - 1
		out := e.form.Params[last].Elem()
		wide := choose(out.Bits == 16, ir.F32, out.Scalar())
		cell := e.Alloca(wide.Size(), wide.Size())
		var seconds []*ir.Value
		first := e.vector(out.Lanes, func(i int) *ir.Value {
			result := one(e, append(mapped(e.lane(a[:last], i), e.widen), cell))
			seconds = append(seconds, e.narrow(e.Load(wide, cell, wide.Size()), out.Scalar()))
			return e.narrowResult(result, e.result())
		})
		e.Store(a[last], e.Construct(seconds...), paddedSize(out))
		return first
	}
}

// prefixed puts a prefix before each of the names.
func prefixed(prefix, names string) string {
	return prefix + strings.ReplaceAll(names, " ", " "+prefix)
}
