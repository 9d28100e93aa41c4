package emit

import (
	"maps"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// variables holds the ids of what a module has declared for the IR's auxiliary objects.
type variables struct {
	types      map[ir.Type]id
	storage    map[ir.Aux]id // of arrays and registers
	builtIns   map[uint32]id
	images     map[imageKey]id
	views      map[view]id
	viewOrder  []view
	push       id
	pushMember map[uint32]int // by offset
	// globals are all the variables outside the function.
	globals []id
	// localOffsets is nil if the driver lays local memory out.
	localOffsets map[*ir.Array]int
}

func newVariables() variables {
	return variables{
		types: map[ir.Type]id{}, storage: map[ir.Aux]id{}, builtIns: map[uint32]id{},
		images: map[imageKey]id{}, views: map[view]id{}, pushMember: map[uint32]int{},
	}
}

func (m *module) variable(class spv.StorageClass, t id) id {
	pointer, result := m.pointerTo(class, t), m.newID()
	home := &m.declarations
	if class == spv.StorageClassFunction {
		home = &m.locals
	} else {
		m.globals = append(m.globals, result)
	}
	home.add(spv.OpVariable, pointer, result, id(class))
	return result
}

// declarePushConstants makes a block with one member for each input that f reads.
func (m *module) declarePushConstants(f *ir.Body) {
	types := map[uint32]ir.Type{}
	for v := range f.Values {
		if in, ok := v.Aux.(*ir.Input); ok && in.Kind == ir.PushInput {
			types[in.Offset] = v.Type
		}
	}
	if len(types) == 0 {
		return
	}
	block := m.newID()
	operands := []id{block}
	for i, offset := range slices.Sorted(maps.Keys(types)) {
		operands = append(operands, m.typeOf(types[offset]))
		m.decorateMember(block, i, spv.DecorationOffset, offset)
		m.pushMember[offset] = i
	}
	m.declarations.add(spv.OpTypeStruct, operands...)
	m.decorate(block, spv.DecorationBlock)
	m.push = m.variable(spv.StorageClassPushConstant, block)
}

func (m *module) input(in *ir.Input, t ir.Type) id {
	switch in.Kind {
	case ir.SpecInput:
		return m.specConstant(in.SpecID)
	case ir.PushInput:
		member := m.element(spv.StorageClassPushConstant, t, m.push, m.word(uint32(m.pushMember[in.Offset])))
		return m.op(spv.OpLoad, m.typeOf(t), member)
	default:
	}
	whole := t.Vector(3)
	if in.Lane < 0 {
		whole = t
		// The other scalars describe sub-groups.
		if spv.BuiltIn(in.BuiltIn) != spv.BuiltInLocalInvocationIndex {
			m.need(spv.CapabilityGroupNonUniform, "")
		}
	}
	if m.builtIns[in.BuiltIn] == 0 {
		m.builtIns[in.BuiltIn] = m.variable(spv.StorageClassInput, m.typeOf(whole))
		m.decorate(m.builtIns[in.BuiltIn], spv.DecorationBuiltIn, in.BuiltIn)
		m.inputs = append(m.inputs, m.builtIns[in.BuiltIn])
	}
	value := m.op(spv.OpLoad, m.typeOf(whole), m.builtIns[in.BuiltIn])
	if in.Lane < 0 {
		return value
	}
	return m.op(spv.OpCompositeExtract, m.typeOf(t), value, id(in.Lane))
}

// element returns a pointer to the t at an index of a composite in memory.
func (m *module) element(class spv.StorageClass, t ir.Type, base, index id) id {
	return m.op(spv.OpAccessChain, m.pointerTo(class, m.typeOf(t)), base, index)
}

func (m *module) register(r *ir.Register) id {
	if m.storage[r] == 0 {
		m.storage[r] = m.variable(spv.StorageClassFunction, m.typeOf(r.Type))
	}
	return m.storage[r]
}

func arrayClass(a *ir.Array) spv.StorageClass {
	if a.Space == ir.Local {
		return spv.StorageClassWorkgroup
	}
	return spv.StorageClassFunction
}

func (m *module) array(a *ir.Array) id {
	if m.storage[a] == 0 {
		m.storage[a] = m.variable(arrayClass(a), m.declareType(spv.OpTypeArray, m.typeOf(a.Elem), m.arrayLength(a)))
	}
	return m.storage[a]
}

func (m *module) arrayLength(a *ir.Array) id {
	compute := func(op spv.Op, x, y id) id {
		return m.declareValue(spv.OpSpecConstantOp, m.typeOf(ir.I32), id(op), x, y)
	}
	if a.Length == 0 && len(a.Extra) == 1 && a.ExtraScale == 1 {
		return m.specConstant(a.Extra[0])
	}
	length := m.word(uint32(a.Length))
	for _, extra := range a.Extra {
		length = compute(spv.OpIAdd, length, compute(spv.OpIMul, m.specConstant(extra), m.word(uint32(a.ExtraScale))))
	}
	return length
}
