package builtins

import (
	"fmt"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// emitter writes the body of one form of a built-in function.
type emitter struct {
	*ir.Builder
	lib *Library
	// form is nil in a replacement for an instruction.
	form    *ir.Builtin
	generic ir.CType
}

func (e *emitter) signed() bool { return e.generic.Base.IsSigned() }

// result is the type of one lane of the function's result.
func (e *emitter) result() ir.Type { return e.Func.Result.Scalar() }

// call calls the first form of another built-in function that takes args.
// Values have no sign, so it suits only functions that do not care for one.
func (e *emitter) call(name string, args ...*ir.Value) *ir.Value {
	for _, form := range e.lib.overloads(name) {
		if slices.EqualFunc(form.Func.Params, args, func(t ir.Type, a *ir.Value) bool { return t == a.Type }) {
			return e.Call(form.Func, args...)
		}
	}
	panic(fmt.Sprintf("builtins: %s calls a form of %s that does not exist", e.Func.Name, name))
}

// lane returns one lane of each value. A scalar stands for every lane.
func (e *emitter) lane(values []*ir.Value, i int) []*ir.Value {
	return mapped(values, func(v *ir.Value) *ir.Value { return e.Extract(v, i) })
}

// vector builds a value lane by lane.
func (e *emitter) vector(lanes uint8, lane func(i int) *ir.Value) *ir.Value {
	values := make([]*ir.Value, lanes)
	for i := range values {
		values[i] = lane(i)
	}
	return e.Construct(values...)
}

// fold combines the lanes of x with op.
func (e *emitter) fold(op ir.Op, x *ir.Value) *ir.Value {
	lanes := e.Lanes(x)
	for _, lane := range lanes[1:] {
		lanes[0] = e.Binary(op, lanes[0], lane)
	}
	return lanes[0]
}

func mapped(values []*ir.Value, f func(*ir.Value) *ir.Value) []*ir.Value {
	out := make([]*ir.Value, len(values))
	for i, v := range values {
		out[i] = f(v)
	}
	return out
}

// perLane makes a body for vectors out of one for scalars.
func perLane(one body) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		return e.vector(e.Func.Result.Lanes, func(i int) *ir.Value { return one(e, e.lane(a, i)) })
	}
}

// unary, binary and ternary make bodies that apply a function of scalars to each lane.
func unary(f func(e *emitter, x *ir.Value) *ir.Value) body {
	return perLane(func(e *emitter, a []*ir.Value) *ir.Value { return f(e, a[0]) })
}

func binary(f func(e *emitter, x, y *ir.Value) *ir.Value) body {
	return perLane(func(e *emitter, a []*ir.Value) *ir.Value { return f(e, a[0], a[1]) })
}

func ternary(f func(e *emitter, x, y, z *ir.Value) *ir.Value) body {
	return perLane(func(e *emitter, a []*ir.Value) *ir.Value { return f(e, a[0], a[1], a[2]) })
}

// instruction is a body that applies a Vulkan instruction to each lane.
func instruction(n *ir.Native) body {
	return perLane(func(e *emitter, a []*ir.Value) *ir.Value { return e.Native(n, a[0].Type, a...) })
}

func glsl(name string, number spv.GLSL) *ir.Native {
	return &ir.Native{Name: name, GLSL: uint32(number)}
}

func (e *emitter) i32(n int) *ir.Value { return e.Int(ir.I32, int64(n)) }

func (e *emitter) add(x, y *ir.Value) *ir.Value  { return e.Binary(ir.OpAdd, x, y) }
func (e *emitter) sub(x, y *ir.Value) *ir.Value  { return e.Binary(ir.OpSub, x, y) }
func (e *emitter) mul(x, y *ir.Value) *ir.Value  { return e.Binary(ir.OpMul, x, y) }
func (e *emitter) and(x, y *ir.Value) *ir.Value  { return e.Binary(ir.OpAnd, x, y) }
func (e *emitter) or(x, y *ir.Value) *ir.Value   { return e.Binary(ir.OpOr, x, y) }
func (e *emitter) xor(x, y *ir.Value) *ir.Value  { return e.Binary(ir.OpXor, x, y) }
func (e *emitter) fadd(x, y *ir.Value) *ir.Value { return e.Binary(ir.OpFAdd, x, y) }
func (e *emitter) fsub(x, y *ir.Value) *ir.Value { return e.Binary(ir.OpFSub, x, y) }
func (e *emitter) fmul(x, y *ir.Value) *ir.Value { return e.Binary(ir.OpFMul, x, y) }

func (e *emitter) fneg(x *ir.Value) *ir.Value { return e.Op(ir.OpFNeg, x.Type, x) }

func (e *emitter) mad(x, y, z *ir.Value) *ir.Value { return e.Op(ir.OpMad, x.Type, x, y, z) }

// rawDivide is Vulkan's division, with its limited range and accuracy. It is
// Fast so that a driver may multiply by a reciprocal.
func (e *emitter) rawDivide(x, y *ir.Value) *ir.Value {
	return e.OpFlags(ir.OpFDiv, ir.Raw|ir.Fast, x.Type, x, y)
}

func (e *emitter) isZero(x *ir.Value) *ir.Value     { return e.BinaryInt(ir.OpEq, x, 0) }
func (e *emitter) isNonZero(x *ir.Value) *ir.Value  { return e.BinaryInt(ir.OpNe, x, 0) }
func (e *emitter) isNegative(x *ir.Value) *ir.Value { return e.BinaryInt(ir.OpSLt, x, 0) }

// asInt returns the bits of x as an integer.
func (e *emitter) asInt(x *ir.Value) *ir.Value { return e.Bitcast(x, x.Type.AsInt()) }

// word extends or truncates an integer or Bool to 32 bits, without a sign.
func (e *emitter) word(x *ir.Value) *ir.Value { return e.Resize(x, ir.I32, false) }

// halves returns the low and high words of an I64.
func (e *emitter) halves(x *ir.Value) (low, high *ir.Value) {
	return e.word(x), e.word(e.BinaryInt(ir.OpLShr, x, 32))
}

// join returns the integer, twice as wide, that has those halves.
func (e *emitter) join(low, high *ir.Value) *ir.Value {
	t := ir.Int(2 * int(low.Type.Bits))
	return e.or(e.BinaryInt(ir.OpShl, e.Resize(high, t, false), int64(low.Type.Bits)), e.Resize(low, t, false))
}

// element returns the address of an I64 index into an array of size-byte elements.
func (e *emitter) element(p, index *ir.Value, size int) *ir.Value {
	return e.PtrAdd(p, e.BinaryInt(ir.OpMul, index, int64(size)))
}

func choose[T any](cond bool, ifTrue, ifFalse T) T {
	if cond {
		return ifTrue
	}
	return ifFalse
}
