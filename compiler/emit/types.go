package emit

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// declaration identifies a type or a constant, which a module declares once.
type declaration struct {
	op       spv.Op
	operands [7]id
}

func (m *module) lookUp(op spv.Op, operands []id) (result id, isNew bool) {
	key := declaration{op: op}
	copy(key.operands[:], operands)
	if m.declared[key] == 0 {
		m.declared[key], isNew = m.newID(), true
	}
	return m.declared[key], isNew
}

func (m *module) declareType(op spv.Op, operands ...id) id {
	result, isNew := m.lookUp(op, operands)
	if isNew {
		m.declarations.add(op, append([]id{result}, operands...)...)
	}
	return result
}

// declareValue declares a constant; its type comes first in operands.
func (m *module) declareValue(op spv.Op, operands ...id) id {
	result, isNew := m.lookUp(op, operands)
	if isNew {
		m.declarations.add(op, append([]id{operands[0], result}, operands[1:]...)...)
	}
	return result
}

func (m *module) typeOf(t ir.Type) id {
	if known := m.types[t]; known != 0 {
		return known
	}
	var result id
	switch {
	case t.IsVector():
		result = m.declareType(spv.OpTypeVector, m.typeOf(t.Scalar()), id(t.Lanes))
	case t.Kind == ir.KindVoid:
		result = m.declareType(spv.OpTypeVoid)
	case t.Kind == ir.KindBool:
		result = m.declareType(spv.OpTypeBool)
	case t.Kind == ir.KindInt:
		m.needWidth(t)
		result = m.declareType(spv.OpTypeInt, id(t.Bits), 0)
	case t.Kind == ir.KindFloat:
		m.needWidth(t)
		result = m.declareType(spv.OpTypeFloat, id(t.Bits))
	default:
		m.fail("a value of type %s cannot be traced to its source", t)
	}
	m.types[t] = result
	return result
}

func (m *module) needWidth(t ir.Type) {
	capability, offered := spv.CapabilityShader, true
	switch t {
	case ir.I8:
		capability, offered = spv.CapabilityInt8, m.target.Int8
	case ir.I16:
		capability, offered = spv.CapabilityInt16, m.target.Int16
	case ir.I64:
		capability, offered = spv.CapabilityInt64, m.target.Int64
	case ir.F16:
		capability, offered = spv.CapabilityFloat16, m.target.Float16.Supported
	case ir.F64:
		capability, offered = spv.CapabilityFloat64, m.target.Float64.Supported
	}
	if !offered {
		m.fail("the device has no arithmetic of type %s", t)
	}
	m.need(capability, "")
}

func (m *module) pointerTo(class spv.StorageClass, pointee id) id {
	return m.declareType(spv.OpTypePointer, id(class), pointee)
}

func (m *module) constant(t ir.Type, bits uint64) id {
	switch {
	case t == ir.Bool && bits != 0:
		return m.declareValue(spv.OpConstantTrue, m.typeOf(t))
	case t == ir.Bool:
		return m.declareValue(spv.OpConstantFalse, m.typeOf(t))
	case t.Bits == 64:
		return m.declareValue(spv.OpConstant, m.typeOf(t), id(bits), id(bits>>32))
	}
	return m.declareValue(spv.OpConstant, m.typeOf(t), id(bits))
}

func (m *module) word(n uint32) id { return m.constant(ir.I32, uint64(n)) }

func (m *module) specConstant(specID uint32) id {
	word := m.typeOf(ir.I32)
	result, isNew := m.lookUp(spv.OpSpecConstant, []id{specID})
	if isNew {
		m.declarations.add(spv.OpSpecConstant, word, result, 1)
		m.decorate(result, spv.DecorationSpecId, specID)
	}
	return result
}
