package builtins

import (
	"math"

	"scoria/compiler/ir"
)

type predicate func(e *emitter, a []*ir.Value) *ir.Value

func relationalFamilies() []family {
	of1 := func(name string, p func(*emitter, *ir.Value) *ir.Value) family {
		return define(name, "R(T)", floats, anyLanes, relation(func(e *emitter, a []*ir.Value) *ir.Value { return p(e, a[0]) }))
	}
	of2 := func(name string, p predicate) family { return define(name, "R(T, T)", floats, anyLanes, relation(p)) }
	return []family{
		of2("isequal", compare(ir.OpFEq, 0, 1)),
		of2("isnotequal", compare(ir.OpFNe, 0, 1)),
		of2("isless", compare(ir.OpFLt, 0, 1)),
		of2("islessequal", compare(ir.OpFLe, 0, 1)),
		of2("isgreater", compare(ir.OpFLt, 1, 0)),
		of2("isgreaterequal", compare(ir.OpFLe, 1, 0)),
		of2("islessgreater", func(e *emitter, a []*ir.Value) *ir.Value {
			return e.or(e.Binary(ir.OpFLt, a[0], a[1]), e.Binary(ir.OpFLt, a[1], a[0]))
		}),
		of2("isunordered", unordered),
		of2("isordered", func(e *emitter, a []*ir.Value) *ir.Value { return e.Not(unordered(e, a)) }),
		of1("isnan", (*emitter).isNaN),
		of1("isinf", (*emitter).isInf),
		of1("isfinite", (*emitter).isFinite),
		of1("isnormal", (*emitter).isNormal),
		of1("signbit", func(e *emitter, x *ir.Value) *ir.Value { return e.isNegative(e.asInt(x)) }),

		define("any", "int(T)", signedInts, anyLanes, topBits(ir.OpOr)),
		define("all", "int(T)", signedInts, anyLanes, topBits(ir.OpAnd)),
		define("bitselect", "T(T, T, T)", numbers, anyLanes, func(e *emitter, a []*ir.Value) *ir.Value {
			return e.Bitcast(e.mergeBits(e.asInt(a[0]), e.asInt(a[1]), e.asInt(a[2])), a[0].Type)
		}),
		define("select", "T(T, T, I); T(T, T, U)", numbers, anyLanes, func(e *emitter, a []*ir.Value) *ir.Value {
			return e.Select(e.BinaryInt(choose(a[2].Type.IsVector(), ir.OpSLt, ir.OpNe), a[2], 0), a[1], a[0])
		}),

		define("shuffle", "T(S2, U); T(S4, U); T(S8, U); T(S16, U)", numbers, evenLanes, shuffle),
		define("shuffle2", "T(S2, S2, U); T(S4, S4, U); T(S8, S8, U); T(S16, S16, U)", numbers, evenLanes, shuffle),
	}
}

// relation gives 1 for a true scalar and -1 for a true lane.
func relation(p predicate) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		return e.Resize(p(e, a), e.Func.Result, e.Func.Result.IsVector())
	}
}

func compare(op ir.Op, left, right int) predicate {
	return func(e *emitter, a []*ir.Value) *ir.Value { return e.Binary(op, a[left], a[right]) }
}

func unordered(e *emitter, a []*ir.Value) *ir.Value { return e.or(e.isNaN(a[0]), e.isNaN(a[1])) }

// classifiesByComparing reports whether comparisons of t can be trusted with infinities and NaN.
// Else floats are classified by their bits, because a driver may assume that it never meets those.
func (l *Library) classifiesByComparing(t ir.Type) bool {
	return t.Bits > 16 && l.target.FloatOf(int(t.Bits)).PreserveSignedZeroInfNaN && !l.opts.FiniteMath && l.target.ComparesNaN.Holds()
}

func (e *emitter) magnitudeBits(x *ir.Value) *ir.Value {
	return e.and(e.asInt(x), e.Bits(x.Type.AsInt(), x.Type.Mask()>>1))
}

func (e *emitter) infinityBits(t ir.Type) *ir.Value {
	return e.Bits(t.AsInt(), ir.FloatBits(t, math.Inf(1)))
}

func (e *emitter) isNaN(x *ir.Value) *ir.Value {
	if e.lib.classifiesByComparing(x.Type) {
		return e.OpFlags(ir.OpFNe, ir.Raw, ir.Bool.Vector(int(x.Type.Lanes)), x, x)
	}
	return e.less(e.infinityBits(x.Type), e.magnitudeBits(x), false)
}

func (e *emitter) isInf(x *ir.Value) *ir.Value {
	if e.lib.classifiesByComparing(x.Type) {
		return e.Binary(ir.OpFEq, e.call("fabs", x), e.Float(x.Type, math.Inf(1)))
	}
	return e.Binary(ir.OpEq, e.magnitudeBits(x), e.infinityBits(x.Type))
}

func (e *emitter) isFinite(x *ir.Value) *ir.Value {
	if e.lib.classifiesByComparing(x.Type) {
		return e.Binary(ir.OpFLt, e.call("fabs", x), e.Float(x.Type, math.Inf(1)))
	}
	return e.less(e.magnitudeBits(x), e.infinityBits(x.Type), false)
}

func (e *emitter) isNormal(x *ir.Value) *ir.Value {
	return e.and(e.isFinite(x), e.isNonZero(e.and(e.asInt(x), e.infinityBits(x.Type))))
}

func topBits(op ir.Op) body {
	return func(e *emitter, a []*ir.Value) *ir.Value { return e.word(e.isNegative(e.fold(op, a[0]))) }
}

// shuffle picks from the lanes of every argument but the last, which is the mask.
func shuffle(e *emitter, a []*ir.Value) *ir.Value {
	mask := a[len(a)-1]
	var lanes []*ir.Value
	for _, x := range a[:len(a)-1] {
		lanes = append(lanes, e.Lanes(x)...)
	}
	return e.vector(mask.Type.Lanes, func(i int) *ir.Value { return e.pick(lanes, e.word(e.Extract(mask, i))) })
}

// pick returns the value that the low bits of index name, among a power of two of them.
func (e *emitter) pick(values []*ir.Value, index *ir.Value) *ir.Value {
	half := len(values) / 2
	if half == 0 {
		return values[0]
	}
	return e.Select(e.isZero(e.and(index, e.i32(half))), e.pick(values[:half], index), e.pick(values[half:], index))
}
