package builtins

import (
	"math"

	"scoria/compiler/ir"
)

func geometricFamilies() []family {
	upTo4 := anyLanes[:4]
	geometric := func(name, prototype string, b body) family { return define(name, prototype, floats, upTo4, inFloat(b)) }
	between := func(length string) body {
		return func(e *emitter, a []*ir.Value) *ir.Value { return e.call(length, e.fsub(a[0], a[1])) }
	}
	return []family{
		geometric("dot", "S(T, T)", func(e *emitter, a []*ir.Value) *ir.Value { return e.dot(a[0], a[1]) }),
		geometric("length", "S(T)", length),
		geometric("distance", "S(T, T)", between("length")),
		geometric("normalize", "T(T)", normalize),
		define("cross", "T(T, T)", floats, anyLanes[2:4], inFloat(cross)),
		define("fast_length", "S(T)", onlyFloat, upTo4, func(e *emitter, a []*ir.Value) *ir.Value {
			return e.call("native_sqrt", e.dot(a[0], a[0]))
		}),
		define("fast_distance", "S(T, T)", onlyFloat, upTo4, between("fast_length")),
		define("fast_normalize", "T(T)", onlyFloat, upTo4, func(e *emitter, a []*ir.Value) *ir.Value { return e.toUnit(a[0], a[0]) }),
	}
}

func (e *emitter) dot(x, y *ir.Value) *ir.Value {
	sum := e.fmul(e.Extract(x, 0), e.Extract(y, 0))
	for i := 1; i < int(x.Type.Lanes); i++ {
		sum = e.mad(e.Extract(x, i), e.Extract(y, i), sum)
	}
	return sum
}

func (e *emitter) scale(x, factor *ir.Value) *ir.Value {
	return e.fmul(x, e.Splat(factor, int(x.Type.Lanes)))
}

func cross(e *emitter, a []*ir.Value) *ir.Value {
	x, y := e.Lanes(a[0]), e.Lanes(a[1])
	return e.vector(a[0].Type.Lanes, func(i int) *ir.Value {
		if i == 3 {
			return e.Zero(x[0].Type)
		}
		j, k := (i+1)%3, (i+2)%3
		return e.fsub(e.fmul(x[j], y[k]), e.fmul(x[k], y[j]))
	})
}

// safeScale returns the power of two, and its inverse, that brings x to where
// its squares neither overflow nor vanish.
func (e *emitter) safeScale(x *ir.Value) (factor, inverse *ir.Value) {
	t, squares := x.Type.Scalar(), e.dot(x, x)
	limit, step := 100, 100
	if t == ir.F64 {
		limit, step = 900, 600
	}
	power := func(n int) *ir.Value { return e.Float(t, math.Ldexp(1, n)) }
	large, small := e.Binary(ir.OpFLt, power(limit), squares), e.Binary(ir.OpFLt, squares, power(-limit))
	pick := func(n int) *ir.Value { return e.Select(large, power(-n), e.Select(small, power(n), power(0))) }
	return pick(step), pick(-step)
}

func length(e *emitter, a []*ir.Value) *ir.Value {
	if !a[0].Type.IsVector() {
		return e.call("fabs", a[0])
	}
	if e.lib.opts.UnsafeMath {
		return e.call("sqrt", e.dot(a[0], a[0]))
	}
	factor, inverse := e.safeScale(a[0])
	x := e.scale(a[0], factor)
	return e.fmul(e.call("sqrt", e.dot(x, x)), inverse)
}

func normalize(e *emitter, a []*ir.Value) *ir.Value {
	x := a[0]
	if !e.lib.opts.FiniteMath {
		// Infinite lanes become ±1, and then the finite ones ±0.
		infinite := e.isInf(x)
		direction := e.call("copysign", e.Select(infinite, e.Float(x.Type, 1), e.Zero(x.Type)), x)
		x = e.Select(e.fold(ir.OpOr, infinite), e.Select(e.isNaN(x), x, direction), x)
	}
	if e.lib.opts.UnsafeMath {
		return e.toUnit(x, x)
	}
	// Scaling down comes last, so that it rounds small lanes only once.
	factor, _ := e.safeScale(x)
	one := e.Float(factor.Type, 1)
	unit := e.toUnit(e.scale(x, e.call("fmax", factor, one)), e.scale(x, factor))
	return e.scale(unit, e.call("fmin", factor, one))
}

// toUnit divides x by the length of measured, unless that is zero.
func (e *emitter) toUnit(x, measured *ir.Value) *ir.Value {
	squares := e.dot(measured, measured)
	return e.Select(e.Binary(ir.OpFEq, squares, e.Zero(squares.Type)), x, e.scale(x, e.call("rsqrt", squares)))
}
