package emit

import (
	"cmp"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
	"scoria/internal/round"
)

// A kernel that has two views of a local array lays its local memory out by itself: each array and each
// view is then a block, all blocks overlap, and the offsets of their members keep the arrays apart.

// placeLocalArrays gives each local array its offset, if any has a view.
func (m *module) placeLocalArrays(f *ir.Body) {
	isView := func(v *ir.Value) bool {
		a, _ := v.Aux.(*ir.Array)
		return a != nil && a.ViewOf != nil
	}
	if !f.Contains(isView) {
		return
	}
	m.need(spv.CapabilityWorkgroupMemoryExplicitLayoutKHR, "SPV_KHR_workgroup_memory_explicit_layout")
	m.localOffsets = map[*ir.Array]int{}
	next := 0
	for v := range f.Values {
		a, _ := v.Aux.(*ir.Array)
		if a == nil || a.Space != ir.Local {
			continue
		}
		a = cmp.Or(a.ViewOf, a)
		if _, placed := m.localOffsets[a]; !placed {
			m.localOffsets[a] = next
			next += round.Up(a.Length*a.Elem.Size(), ir.ViewAlignment)
		}
	}
}

func (m *module) laysOutLocal() bool { return m.localOffsets != nil }

// placedElement returns a pointer to an element of a local array, or of a view of one.
func (m *module) placedElement(a *ir.Array, index id) id {
	const class = spv.StorageClassWorkgroup
	elem := m.typeOf(a.Elem)
	if m.storage[a] == 0 {
		length := m.word(uint32(a.Length))
		// A private array of the same shape must not have the stride.
		array, block := m.newID(), m.newID()
		m.declarations.add(spv.OpTypeArray, array, elem, length)
		m.decorate(array, spv.DecorationArrayStride, id(a.Elem.Size()))
		m.declarations.add(spv.OpTypeStruct, block, array)
		m.decorate(block, spv.DecorationBlock)
		m.decorateMember(block, 0, spv.DecorationOffset, id(m.localOffsets[cmp.Or(a.ViewOf, a)]))
		m.storage[a] = m.variable(class, block)
		m.decorate(m.storage[a], spv.DecorationAliased)
	}
	return m.op(spv.OpAccessChain, m.pointerTo(class, elem), m.storage[a], m.word(0), index)
}
