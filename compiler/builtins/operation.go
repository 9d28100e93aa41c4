package builtins

import (
	"math"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// operation is a way for reductions and atomics to combine two values.
type operation int

const (
	opAdd operation = iota
	opMul
	opMin
	opMax
	opAnd
	opOr
	opXor
)

var operations = [...]struct {
	name string
	// The instructions for two values, where there are any.
	integer, float ir.Op
	// The instructions for a sub-group.
	groupSigned, groupUnsigned, groupFloat spv.Op
}{
	opAdd: {"add", ir.OpAdd, ir.OpFAdd, spv.OpGroupNonUniformIAdd, spv.OpGroupNonUniformIAdd, spv.OpGroupNonUniformFAdd},
	opMul: {"mul", ir.OpMul, ir.OpFMul, spv.OpGroupNonUniformIMul, spv.OpGroupNonUniformIMul, spv.OpGroupNonUniformFMul},
	opMin: {"min", 0, 0, spv.OpGroupNonUniformSMin, spv.OpGroupNonUniformUMin, spv.OpGroupNonUniformFMin},
	opMax: {"max", 0, 0, spv.OpGroupNonUniformSMax, spv.OpGroupNonUniformUMax, spv.OpGroupNonUniformFMax},
	opAnd: {"and", ir.OpAnd, 0, spv.OpGroupNonUniformBitwiseAnd, spv.OpGroupNonUniformBitwiseAnd, 0},
	opOr:  {"or", ir.OpOr, 0, spv.OpGroupNonUniformBitwiseOr, spv.OpGroupNonUniformBitwiseOr, 0},
	opXor: {"xor", ir.OpXor, 0, spv.OpGroupNonUniformBitwiseXor, spv.OpGroupNonUniformBitwiseXor, 0},
}

// combine applies op to two scalars that have the sign of the generic type.
func (e *emitter) combine(op operation, x, y *ir.Value) *ir.Value {
	isFloat := x.Type.Kind == ir.KindFloat
	switch {
	case op != opMin && op != opMax:
		return e.Binary(choose(isFloat, operations[op].float, operations[op].integer), x, y)
	case isFloat:
		return e.call("f"+operations[op].name, x, y)
	case op == opMin:
		return e.min(x, y, e.signed())
	}
	return e.max(x, y, e.signed())
}

// identity is the result of op over no values of the generic type, widened.
func (e *emitter) identity(op operation) *ir.Value {
	t := e.generic.Type()
	wide := t
	wide.Bits = max(t.Bits, 32)
	if t.Kind == ir.KindFloat {
		return e.Float(wide, [...]float64{opAdd: 0, opMul: 1, opMin: math.Inf(1), opMax: math.Inf(-1)}[op])
	}
	least, greatest := limits(t, e.signed())
	return e.Int(wide, [...]int64{opMul: 1, opMin: int64(greatest), opMax: least, opAnd: -1, opXor: 0}[op])
}

// extent says whose values a collective function combines.
type extent struct {
	name string
	kind spv.GroupOperation
}

var extents = []extent{
	{"reduce_", spv.GroupOperationReduce},
	{"scan_inclusive_", spv.GroupOperationInclusiveScan},
	{"scan_exclusive_", spv.GroupOperationExclusiveScan},
}

// ofTruths makes a function of predicates out of a bitwise one.
func ofTruths(bitwise body) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		args := append([]*ir.Value{e.word(e.isNonZero(a[0]))}, a[1:]...)
		return e.and(bitwise(e, args), e.i32(1))
	}
}
