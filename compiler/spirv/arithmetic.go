package spirv

import (
	"math"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var arithmeticExpressions = map[spv.Op]expression{
	spv.OpIAdd: binaryOp(ir.OpAdd), spv.OpISub: binaryOp(ir.OpSub), spv.OpIMul: binaryOp(ir.OpMul),
	spv.OpUDiv: binaryOp(ir.OpUDiv), spv.OpSDiv: binaryOp(ir.OpSDiv),
	spv.OpUMod: binaryOp(ir.OpURem), spv.OpSRem: binaryOp(ir.OpSRem), spv.OpSMod: (*reader).signedModulo,
	spv.OpBitwiseAnd: binaryOp(ir.OpAnd), spv.OpBitwiseOr: binaryOp(ir.OpOr), spv.OpBitwiseXor: binaryOp(ir.OpXor),
	spv.OpShiftLeftLogical: shift(ir.OpShl), spv.OpShiftRightLogical: shift(ir.OpLShr), spv.OpShiftRightArithmetic: shift(ir.OpAShr),
	spv.OpNot: negated((*reader).same), spv.OpLogicalNot: negated((*reader).same),
	spv.OpSNegate: func(r *reader, in spv.Inst, t *typ) *ir.Value { return r.Binary(ir.OpSub, r.Zero(t.ir), r.arg(in, 3)) },

	spv.OpIAddCarry: paired(ir.OpAdd, carry), spv.OpISubBorrow: paired(ir.OpSub, borrow),
	spv.OpUMulExtended: paired(ir.OpMul, high(ir.OpUMulHi)), spv.OpSMulExtended: paired(ir.OpMul, high(ir.OpSMulHi)),

	spv.OpBitCount: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		x := r.operand(in[3])
		return r.resized(r.builtin("popcount", unsigned, x.Type, x), t.ir, unsigned)
	},
	spv.OpBitReverse: builtinOf("bit_reverse", unsigned), spv.OpBitFieldInsert: builtinOf("bitfield_insert", unsigned),
	spv.OpBitFieldSExtract: builtinOf("bitfield_extract_signed", signed), spv.OpBitFieldUExtract: builtinOf("bitfield_extract_unsigned", unsigned),

	spv.OpSDot: integerDot(signed, signed), spv.OpUDot: integerDot(unsigned, unsigned), spv.OpSUDot: integerDot(signed, unsigned),
	spv.OpSDotAccSat: accumulatedDot(signed, signed), spv.OpUDotAccSat: accumulatedDot(unsigned, unsigned),
	spv.OpSUDotAccSat: accumulatedDot(signed, unsigned),

	spv.OpFAdd: binaryOp(ir.OpFAdd), spv.OpFSub: binaryOp(ir.OpFSub), spv.OpFMul: binaryOp(ir.OpFMul), spv.OpFDiv: binaryOp(ir.OpFDiv),
	spv.OpFRem: builtinOf("fmod", signed), spv.OpFMod: (*reader).floatModulo, spv.OpDot: (*reader).dot,
	spv.OpFNegate: func(r *reader, in spv.Inst, t *typ) *ir.Value { return r.Op(ir.OpFNeg, t.ir, r.arg(in, 3)) },
	spv.OpVectorTimesScalar: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.Binary(ir.OpFMul, r.arg(in, 3), r.Splat(r.arg(in, 4), int(t.ir.Lanes)))
	},

	spv.OpLogicalAnd: binaryOp(ir.OpAnd), spv.OpLogicalOr: binaryOp(ir.OpOr),
	spv.OpLogicalEqual: binaryOp(ir.OpEq), spv.OpLogicalNotEqual: binaryOp(ir.OpNe),
	spv.OpAny: reduction(ir.OpOr), spv.OpAll: reduction(ir.OpAnd),

	spv.OpIEqual: binaryOp(ir.OpEq), spv.OpINotEqual: binaryOp(ir.OpNe),
	spv.OpPtrEqual: binaryOp(ir.OpEq), spv.OpPtrNotEqual: binaryOp(ir.OpNe),
	spv.OpULessThan: binaryOp(ir.OpULt), spv.OpULessThanEqual: binaryOp(ir.OpULe),
	spv.OpSLessThan: binaryOp(ir.OpSLt), spv.OpSLessThanEqual: binaryOp(ir.OpSLe),
	spv.OpUGreaterThan: swapped(ir.OpULt), spv.OpUGreaterThanEqual: swapped(ir.OpULe),
	spv.OpSGreaterThan: swapped(ir.OpSLt), spv.OpSGreaterThanEqual: swapped(ir.OpSLe),

	spv.OpFOrdEqual: binaryOp(ir.OpFEq), spv.OpFUnordNotEqual: binaryOp(ir.OpFNe),
	spv.OpFOrdNotEqual: lessOrGreater, spv.OpLessOrGreater: lessOrGreater, spv.OpFUnordEqual: negated(lessOrGreater),
	spv.OpFOrdLessThan: binaryOp(ir.OpFLt), spv.OpFUnordGreaterThanEqual: negated(binaryOp(ir.OpFLt)),
	spv.OpFOrdLessThanEqual: binaryOp(ir.OpFLe), spv.OpFUnordGreaterThan: negated(binaryOp(ir.OpFLe)),
	spv.OpFOrdGreaterThan: swapped(ir.OpFLt), spv.OpFUnordLessThanEqual: negated(swapped(ir.OpFLt)),
	spv.OpFOrdGreaterThanEqual: swapped(ir.OpFLe), spv.OpFUnordLessThan: negated(swapped(ir.OpFLe)),
	spv.OpUnordered: unordered, spv.OpOrdered: negated(unordered),

	spv.OpIsNan: negated(versusInfinity(ir.OpULe)), spv.OpIsInf: versusInfinity(ir.OpEq), spv.OpIsFinite: versusInfinity(ir.OpULt),
	spv.OpIsNormal:   (*reader).isNormal,
	spv.OpSignBitSet: func(r *reader, in spv.Inst, _ *typ) *ir.Value { return r.signBit(r.arg(in, 3)) },
}

func binaryOp(op ir.Op) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		var flags ir.Flags
		if op.MayWrap() && r.decoration(in.Result(), spv.DecorationNoSignedWrap) != nil {
			flags = ir.NoSignedWrap
		}
		return r.OpFlags(op, flags, t.ir, r.arg(in, 3), r.arg(in, 4))
	}
}

func swapped(op ir.Op) expression {
	return func(r *reader, in spv.Inst, _ *typ) *ir.Value { return r.Binary(op, r.arg(in, 4), r.arg(in, 3)) }
}

func negated(e expression) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value { return r.Not(e(r, in, t)) }
}

func shift(op ir.Op) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.Binary(op, r.arg(in, 3), r.resized(r.arg(in, 4), t.ir, unsigned))
	}
}

func reduction(op ir.Op) expression {
	return func(r *reader, in spv.Inst, _ *typ) *ir.Value { return r.reduce(op, r.arg(in, 3)) }
}

func (r *reader) reduce(op ir.Op, x *ir.Value) *ir.Value {
	lanes := r.Lanes(x)
	result := lanes[0]
	for _, lane := range lanes[1:] {
		result = r.Binary(op, result, lane)
	}
	return result
}

// dot is spelt out because SPIR-V, unlike OpenCL C, has it for every width.
func (r *reader) dot(in spv.Inst, _ *typ) *ir.Value {
	return r.reduce(ir.OpFAdd, r.Binary(ir.OpFMul, r.arg(in, 3), r.arg(in, 4)))
}

func integerDot(first, second sign) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		widen := func(x *ir.Value, s sign) *ir.Value {
			if !x.Type.IsVector() {
				x = r.Bitcast(x, ir.I8.Vector(4))
			}
			return r.resized(x, t.ir, s)
		}
		return r.reduce(ir.OpAdd, r.Binary(ir.OpMul, widen(r.arg(in, 3), first), widen(r.arg(in, 4), second)))
	}
}

func accumulatedDot(first, second sign) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.builtin("add_sat", first, t.ir, plain(integerDot(first, second)(r, in, t)), r.operand(in[5]))
	}
}

// paired translates an instruction whose result is a structure of op's result and a second half.
func paired(op ir.Op, second func(r *reader, x, y, first *ir.Value) *ir.Value) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		x, y := r.operand(in[3]), r.arg(in, 4)
		first := r.Binary(op, x.Value, y)
		return r.aggregate(t, value{Value: first, typ: x.typ}, value{Value: second(r, x.Value, y, first), typ: x.typ})
	}
}

func carry(r *reader, x, _, sum *ir.Value) *ir.Value { return borrow(r, sum, x, nil) }

func borrow(r *reader, x, y, _ *ir.Value) *ir.Value {
	return r.resized(r.Binary(ir.OpULt, x, y), x.Type, unsigned)
}

func high(op ir.Op) func(r *reader, x, y, _ *ir.Value) *ir.Value {
	return func(r *reader, x, y, _ *ir.Value) *ir.Value { return r.Binary(op, x, y) }
}

// signedModulo gives the remainder with the sign of the divisor.
func (r *reader) signedModulo(in spv.Inst, _ *typ) *ir.Value {
	y := r.arg(in, 4)
	rest := r.Binary(ir.OpSRem, r.arg(in, 3), y)
	wrongSign := r.Binary(ir.OpAnd, r.BinaryInt(ir.OpNe, rest, 0), r.signBit(r.Binary(ir.OpXor, rest, y)))
	return r.Select(wrongSign, r.Binary(ir.OpAdd, rest, y), rest)
}

// floatModulo gives the remainder with the sign of the divisor.
func (r *reader) floatModulo(in spv.Inst, t *typ) *ir.Value {
	y := r.operand(in[4])
	rest := r.builtin("fmod", signed, t.ir, r.operand(in[3]), y)
	wrongSign := r.Binary(ir.OpAnd, r.BinaryInt(ir.OpNe, r.magnitude(rest), 0), r.Binary(ir.OpNe, r.signBit(rest), r.signBit(y.Value)))
	return r.builtin("copysign", signed, t.ir, plain(r.Select(wrongSign, r.Binary(ir.OpFAdd, rest, y.Value), rest)), y)
}

func lessOrGreater(r *reader, in spv.Inst, t *typ) *ir.Value {
	return r.Binary(ir.OpOr, binaryOp(ir.OpFLt)(r, in, t), swapped(ir.OpFLt)(r, in, t))
}

// Floats are classified by their bits, since a Vulkan driver may assume that there are no NaNs.

func (r *reader) signBit(x *ir.Value) *ir.Value {
	return r.BinaryInt(ir.OpSLt, r.Bitcast(x, x.Type.AsInt()), 0)
}

func (r *reader) magnitude(x *ir.Value) *ir.Value {
	return r.BinaryInt(ir.OpAnd, r.Bitcast(x, x.Type.AsInt()), int64(x.Type.Mask()>>1))
}

func infinity(t ir.Type) int64 { return int64(ir.FloatBits(t, math.Inf(1))) }

func (r *reader) compareWithInfinity(op ir.Op, x *ir.Value) *ir.Value {
	return r.BinaryInt(op, r.magnitude(x), infinity(x.Type))
}

func versusInfinity(op ir.Op) expression {
	return func(r *reader, in spv.Inst, _ *typ) *ir.Value { return r.compareWithInfinity(op, r.arg(in, 3)) }
}

func unordered(r *reader, in spv.Inst, _ *typ) *ir.Value {
	return r.Not(r.Binary(ir.OpAnd, r.compareWithInfinity(ir.OpULe, r.arg(in, 3)), r.compareWithInfinity(ir.OpULe, r.arg(in, 4))))
}

func (r *reader) isNormal(in spv.Inst, _ *typ) *ir.Value {
	x := r.arg(in, 3)
	exponents := infinity(x.Type)
	least := exponents & -exponents
	return r.BinaryInt(ir.OpULt, r.BinaryInt(ir.OpSub, r.magnitude(x), least), exponents-least)
}
