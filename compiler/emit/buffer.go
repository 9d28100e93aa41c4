package emit

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// view is a storage buffer as an array of one type. A binding has a variable for each of its views.
type view struct {
	buffer *ir.Buffer
	elem   ir.Type
	flags  ir.Flags
}

// bufferElement returns a pointer to the t at an index of a storage buffer.
func (m *module) bufferElement(buffer *ir.Buffer, t ir.Type, flags ir.Flags, index id) id {
	const class = spv.StorageClassStorageBuffer
	key := view{buffer, t, m.decorating(flags)}
	if m.views[key] == 0 {
		variable := m.variable(class, m.blockOf(m.runtimeArray(t), flags))
		m.decorate(variable, spv.DecorationDescriptorSet, 0)
		m.decorate(variable, spv.DecorationBinding, buffer.Binding)
		m.views[key], m.viewOrder = variable, append(m.viewOrder, key)
	}
	return m.op(spv.OpAccessChain, m.pointerTo(class, m.typeOf(t)), m.views[key], m.word(0), index)
}

func (m *module) runtimeArray(t ir.Type) id {
	elem := m.typeOf(t)
	array, isNew := m.lookUp(spv.OpTypeRuntimeArray, []id{elem})
	if isNew {
		m.declarations.add(spv.OpTypeRuntimeArray, array, elem)
		m.decorate(array, spv.DecorationArrayStride, id(ir.Stride(t)))
	}
	return array
}

// declareAliasing marks the views that may show what another writes. A driver may take any others for disjoint.
func (m *module) declareAliasing() {
	changing := map[*ir.Buffer]int{}
	for _, v := range m.viewOrder {
		if v.flags&ir.ReadOnly == 0 {
			changing[v.buffer]++
		}
	}
	for _, v := range m.viewOrder {
		if v.flags&ir.ReadOnly == 0 && (v.buffer.Aliased || changing[v.buffer] > 1) {
			m.decorate(m.views[v], spv.DecorationAliased)
		}
	}
}
