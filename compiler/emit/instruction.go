package emit

import (
	"math"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// direct maps the operations that are one SPIR-V instruction with the same arguments.
var direct = [math.MaxUint8]spv.Op{
	ir.OpAdd: spv.OpIAdd, ir.OpSub: spv.OpISub, ir.OpMul: spv.OpIMul,
	ir.OpUDiv: spv.OpUDiv, ir.OpSDiv: spv.OpSDiv, ir.OpURem: spv.OpUMod,
	ir.OpAnd: spv.OpBitwiseAnd, ir.OpOr: spv.OpBitwiseOr, ir.OpXor: spv.OpBitwiseXor,
	ir.OpShl: spv.OpShiftLeftLogical, ir.OpLShr: spv.OpShiftRightLogical, ir.OpAShr: spv.OpShiftRightArithmetic,
	ir.OpFAdd: spv.OpFAdd, ir.OpFSub: spv.OpFSub, ir.OpFMul: spv.OpFMul, ir.OpFDiv: spv.OpFDiv, ir.OpFNeg: spv.OpFNegate,
	ir.OpEq: spv.OpIEqual, ir.OpNe: spv.OpINotEqual,
	ir.OpULt: spv.OpULessThan, ir.OpULe: spv.OpULessThanEqual, ir.OpSLt: spv.OpSLessThan, ir.OpSLe: spv.OpSLessThanEqual,
	ir.OpFEq: spv.OpFOrdEqual, ir.OpFNe: spv.OpFUnordNotEqual, ir.OpFLt: spv.OpFOrdLessThan, ir.OpFLe: spv.OpFOrdLessThanEqual,
	ir.OpTrunc: spv.OpUConvert, ir.OpZExt: spv.OpUConvert, ir.OpSExt: spv.OpSConvert, ir.OpFConvert: spv.OpFConvert,
	ir.OpFToS: spv.OpConvertFToS, ir.OpFToU: spv.OpConvertFToU, ir.OpSToF: spv.OpConvertSToF, ir.OpUToF: spv.OpConvertUToF,
	ir.OpBitcast: spv.OpBitcast, ir.OpSelect: spv.OpSelect, ir.OpConstruct: spv.OpCompositeConstruct,
}

// logical maps the operations on Bool.
var logical = map[ir.Op]spv.Op{
	ir.OpAnd: spv.OpLogicalAnd, ir.OpOr: spv.OpLogicalOr, ir.OpXor: spv.OpLogicalNotEqual,
	ir.OpEq: spv.OpLogicalEqual, ir.OpNe: spv.OpLogicalNotEqual,
}

// op appends an instruction with a result of type t.
func (m *module) op(op spv.Op, t id, operands ...id) id {
	result := m.newID()
	m.code = append(append(m.code, uint32(len(operands)+3)<<16|uint32(op), t, result), operands...)
	return result
}

func (m *module) value(v *ir.Value) id {
	if m.values[v.ID] == 0 {
		if !v.IsConst() {
			m.fail("%s cannot be traced to its source", v)
		}
		m.values[v.ID] = m.constant(v.Type, v.Int)
	}
	return m.values[v.ID]
}

func (m *module) instruction(v *ir.Value) id {
	var buffer [5]id
	args := buffer[:0]
	for _, a := range v.Args {
		args = append(args, m.value(a))
	}
	switch aux := v.Aux.(type) {
	case *ir.Input:
		return m.input(aux, v.Type)
	case *ir.Native:
		return m.native(v, aux, args)
	case *ir.Binding:
		return m.image(v, aux, args)
	case *ir.Register:
		if v.Op == ir.OpGet {
			return m.op(spv.OpLoad, m.typeOf(v.Type), m.register(aux))
		}
		if v.Op == ir.OpForget {
			args = append(args, m.declareValue(spv.OpUndef, m.typeOf(aux.Type)))
		}
		m.code.add(spv.OpStore, m.register(aux), args[0])
		return 0
	}
	switch v.Op {
	case ir.OpLoad, ir.OpStore:
		return m.access(v, args)
	case ir.OpAtomic:
		return m.atomic(v, args)
	case ir.OpFence, ir.OpBarrier:
		m.barrier(v)
		return 0
	default:
		return m.compute(v, args)
	}
}

func (m *module) compute(v *ir.Value, args []id) id {
	t := m.typeOf(v.Type)
	if extreme := extremeOf(v); extreme != 0 {
		return m.op(spv.OpExtInst, t, m.glsl, extreme, args[1], args[2])
	}
	onBool := len(args) > 0 && v.Args[0].Type == ir.Bool
	switch op := v.Op; {
	case op == ir.OpXor && v.Args[1].Is(math.MaxUint64) && onBool:
		return m.op(spv.OpLogicalNot, t, args[0])
	case op == ir.OpXor && v.Args[1].Is(math.MaxUint64):
		return m.op(spv.OpNot, t, args[0])
	case onBool && logical[op] != 0:
		return m.op(logical[op], t, args...)
	case onBool && op == ir.OpZExt:
		return m.op(spv.OpSelect, t, args[0], m.constant(v.Type, 1), m.constant(v.Type, 0))
	case onBool && op == ir.OpSExt:
		return m.op(spv.OpSelect, t, args[0], m.constant(v.Type, v.Type.Mask()), m.constant(v.Type, 0))
	case op == ir.OpSRem:
		// Vulkan leaves OpSRem undefined for negative operands.
		return m.op(spv.OpISub, t, args[0], m.op(spv.OpIMul, t, m.op(spv.OpSDiv, t, args...), args[1]))
	case op == ir.OpUMulHi:
		return m.op(spv.OpCompositeExtract, t, m.op(spv.OpUMulExtended, m.declareType(spv.OpTypeStruct, t, t), args...), 1)
	case op == ir.OpSMulHi:
		return m.op(spv.OpCompositeExtract, t, m.op(spv.OpSMulExtended, m.declareType(spv.OpTypeStruct, t, t), args...), 1)
	case op == ir.OpExtract:
		return m.op(spv.OpCompositeExtract, t, args[0], id(v.Int))
	case op == ir.OpMad:
		// The driver fuses this or not, whichever is cheaper, and still may not move it past its neighbours.
		return m.exact(v, m.op(spv.OpExtInst, t, m.glsl, id(spv.GLSLFma), args[0], args[1], args[2]))
	case op.IsFloat():
		return m.exact(v, m.op(direct[op], t, args...))
	case direct[op] == 0:
		m.fail("%s was not lowered", v)
	}
	return m.op(direct[v.Op], t, args...)
}

func (m *module) native(v *ir.Value, n *ir.Native, args []id) id {
	for _, capability := range n.Capabilities {
		m.need(spv.Capability(capability), n.Extension)
	}
	if n.LiteralAfter != 0 {
		args = slices.Insert(args, n.LiteralAfter, n.Literal)
	}
	t := m.typeOf(v.Type)
	if spv.Op(n.Opcode) == spv.OpFmaKHR {
		return m.exact(v, m.op(spv.OpFmaKHR, t, args...))
	}
	if n.Opcode != 0 {
		return m.op(spv.Op(n.Opcode), t, args...)
	}
	result := m.op(spv.OpExtInst, t, append([]id{m.glsl, n.GLSL}, args...)...)
	if v.Type.Kind == ir.KindFloat {
		m.exact(v, result)
	}
	return result
}
