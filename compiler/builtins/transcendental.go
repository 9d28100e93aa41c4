package builtins

import (
	"math"
	"strings"

	"scoria/compiler/ir"
)

func transcendentalFamilies() []family {
	return []family{
		maths("exp exp2 exp10 log log2", "T(T)", relaxable(inSourceByWidth("exponential"))),
		maths("log10", "T(T)", inSourceByWidth("exponential")),
		maths("pow powr", "T(T, T)", inSource("power.cl")),
		maths("pown", "T(T, intn)", perLane(wholePower)),
		maths("sin cos", "T(T)", linearNearZero(relaxable(inSource("trigonometric.cl")))),
		maths("tan sinpi cospi", "T(T)", linearNearZero(inSource("trigonometric.cl"))),
		maths("expm1 log1p sinh cosh tanh", "T(T)", linearNearZero(inSourceByWidth("hyperbolic"))),
		maths("asinh acosh atanh", "T(T)", linearNearZero(inSource("area.cl"))),
		maths("asin acos atan", "T(T)", linearNearZero(inSourceByWidth("inverse"))),
		maths("atan2", "T(T, T)", inSourceByWidth("inverse")),
		maths("cbrt", "T(T)", inSourceByWidth("root")),
		maths("hypot", "T(T, T)", inSourceByWidth("root")),
		maths("erf erfc", "T(T)", linearNearZero(inSourceByWidth("erf"))),
		maths("tgamma", "T(T)", inSource("gamma.cl")),

		maths("asinpi lgamma", "T(T)", linearNearZero(perLane(callLibclc))),
		maths("acospi atanpi tanpi", "T(T)", linearNearZero(perLane(correctedLibclc))),
		maths("atan2pi", "T(T, T)", perLane(angleInHalfTurns)),
		maths("rootn", "T(T, intn)", perLane(generalPower)),

		define(privatePrefix+"near_fma", "T(T, T, T)", wideFloats, anyLanes, ternary(nearFMA)),
		define(privatePrefix+"cancelling_fma", "T(T, T, T)", wideFloats, scalar, ternary(nearFMA)),
		define(privatePrefix+"multiply", "T(T, T)", wideFloats, scalar, binary((*emitter).fmul)),
		define(privatePrefix+"divide", "T(T, T)", wideFloats, scalar, binary((*emitter).rawDivide)),
		define(privatePrefix+"sqrt", "T(T)", wideFloats, scalar, instruction(squareRoot)),
		define(privatePrefix+"saturate", "T(T)", onlyFloat, scalar, unary(func(e *emitter, x *ir.Value) *ir.Value {
			return e.Native(bounded, x.Type, x, e.Zero(x.Type), e.Float(x.Type, 1))
		})),
	}
}

// inSourceByWidth takes the float forms from NAME.cl, and the double forms from NAME64.cl.
func inSourceByWidth(name string) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		return inSource(name+choose(e.generic.Base == ir.BaseDouble, "64.cl", ".cl"))(e, a)
	}
}

// generalPower is pown or rootn for any integer.
func generalPower(e *emitter, a []*ir.Value) *ir.Value {
	if a[0].Type == ir.F64 {
		return callLibclc(e, a)
	}
	return e.callSource("power.cl", 32, e.Func.Name, a...)
}

// wholePower takes the powers that it can by a few multiplications.
func wholePower(e *emitter, a []*ir.Value) *ir.Value {
	t := a[0].Type
	result := e.Alloca(t.Size(), t.Size())
	done := e.callSource("power.cl", t.Bits, "small_power", a[0], a[1], result)
	e.If(e.Not(done), func() { e.Store(result, generalPower(e, a), t.Size()) }, nil)
	return e.Load(t, result, t.Size())
}

// relaxed reports whether the device's instructions may stand for the float
// functions whose relaxed limits in OpenCL are their limits in Vulkan.
func (l *Library) relaxed() bool { return l.opts.UnsafeMath && l.target.Float32.AccurateNative.Holds() }

func relaxable(accurate body) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		if e.lib.relaxed() && e.generic.Base == ir.BaseFloat {
			return e.call("native_"+e.Func.Name, a...)
		}
		return accurate(e, a)
	}
}

// approximateFamilies are the native_ and half_ functions. Those named half_ must
// work over a range where Vulkan's instructions do not, so they are the accurate ones.
func approximateFamilies() []family {
	approximate := func(names, prototypes string, b body) family {
		return define(names, prototypes, onlyFloat, anyLanes, b)
	}
	exp := func(log2OfBase float64) body {
		return unary(func(e *emitter, x *ir.Value) *ir.Value {
			return e.Native(nativeExp2, ir.F32, e.fmul(x, e.Float(ir.F32, log2OfBase)))
		})
	}
	log := func(logOf2 float64) body {
		return unary(func(e *emitter, x *ir.Value) *ir.Value {
			return e.fmul(e.Native(nativeLog2, ir.F32, x), e.Float(ir.F32, logOf2))
		})
	}
	accurate := func(e *emitter, a []*ir.Value) *ir.Value {
		return e.call(strings.TrimPrefix(e.Func.Name, "half_"), a...)
	}
	reciprocal := func(divide string) body {
		return func(e *emitter, a []*ir.Value) *ir.Value { return e.call(divide, e.Float(a[0].Type, 1), a[0]) }
	}
	return []family{
		approximate("native_exp2", "T(T)", instruction(nativeExp2)),
		approximate("native_exp", "T(T)", exp(math.Log2E)),
		approximate("native_exp10", "T(T)", exp(math.Ln10/math.Ln2)),
		approximate("native_log2", "T(T)", instruction(nativeLog2)),
		approximate("native_log", "T(T)", log(math.Ln2)),
		approximate("native_log10", "T(T)", log(math.Ln2/math.Ln10)),
		approximate("native_sin", "T(T)", instruction(nativeSin)),
		approximate("native_cos", "T(T)", instruction(nativeCos)),
		approximate("native_tan", "T(T)", unary(func(e *emitter, x *ir.Value) *ir.Value {
			return e.rawDivide(e.Native(nativeSin, ir.F32, x), e.Native(nativeCos, ir.F32, x))
		})),
		approximate("native_powr", "T(T, T)", binary(func(e *emitter, x, y *ir.Value) *ir.Value {
			return e.Native(nativeExp2, ir.F32, e.fmul(y, e.Native(nativeLog2, ir.F32, x)))
		})),
		approximate("native_sqrt half_sqrt", "T(T)", instruction(squareRoot)),
		approximate("native_rsqrt half_rsqrt", "T(T)", instruction(inverseRoot)),
		approximate("native_divide", "T(T, T)", binary((*emitter).rawDivide)),
		approximate("native_recip", "T(T)", reciprocal("native_divide")),

		approximate(prefixed("half_", "exp exp2 exp10 log log2 log10 sin cos tan"), "T(T)", accurate),
		approximate("half_powr", "T(T, T)", accurate),
		approximate("half_divide", "T(T, T)", binary(fullRangeDivide)),
		approximate("half_recip", "T(T)", reciprocal("half_divide")),
	}
}
