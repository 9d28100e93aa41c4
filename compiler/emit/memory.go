package emit

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// pointer returns a pointer to the t that a load, store or atomic is about.
func (m *module) pointer(v *ir.Value, t ir.Type, place id) id {
	if a, ok := v.Aux.(*ir.Array); ok {
		if a.Space == ir.Local && m.laysOutLocal() {
			return m.placedElement(a, place)
		}
		return m.element(arrayClass(a), t, m.array(a), place)
	}
	switch t.Bits {
	case 8:
		m.need(spv.CapabilityStorageBuffer8BitAccess, "SPV_KHR_8bit_storage")
	case 16:
		m.need(spv.CapabilityStorageBuffer16BitAccess, "")
	}
	if buffer, ok := v.Aux.(*ir.Buffer); ok {
		return m.bufferElement(buffer, t, v.Flags, place)
	}
	if !m.target.DeviceAddresses {
		m.fail("%s has no binding", v)
	}
	m.need(spv.CapabilityPhysicalStorageBufferAddresses, "SPV_KHR_physical_storage_buffer")
	convert := spv.OpConvertUToPtr
	if v.Args[0].Type.IsVector() {
		convert = spv.OpBitcast
	}
	const class = spv.StorageClassPhysicalStorageBuffer
	declare := m.pointerTo
	if v.Op != ir.OpAtomic && v.Int != 0 {
		declare = m.forwardPointerTo
	}
	block := m.op(convert, declare(class, m.blockOf(m.typeOf(t), v.Flags)), place)
	return m.element(class, t, block, m.word(0))
}

// forwardPointerTo declares a pointer as GLSL's compiler does. SPIRV-Tools takes a cast
// to any other pointer to a narrow integer for arithmetic on that integer.
func (m *module) forwardPointerTo(class spv.StorageClass, pointee id) id {
	pointer, isNew := m.lookUp(spv.OpTypePointer, []id{id(class), pointee})
	if isNew {
		m.declarations.add(spv.OpTypeForwardPointer, pointer, id(class))
		m.declarations.add(spv.OpTypePointer, pointer, id(class), pointee)
	}
	return pointer
}

// decorating returns those of an access's flags that become decorations.
func (m *module) decorating(flags ir.Flags) ir.Flags {
	if m.memoryModel {
		return flags & ir.ReadOnly
	}
	return flags & (ir.ReadOnly | ir.Coherent | ir.Volatile)
}

// blockOf returns a block with one member. Drivers expect a device
// address to point at a block, and only a member can carry these decorations.
func (m *module) blockOf(member id, flags ir.Flags) id {
	flags = m.decorating(flags)
	block, isNew := m.lookUp(spv.OpMemberDecorate, []id{member, id(flags)})
	if !isNew {
		return block
	}
	m.declarations.add(spv.OpTypeStruct, block, member)
	m.decorate(block, spv.DecorationBlock)
	m.decorateMember(block, 0, spv.DecorationOffset, 0)
	if flags&ir.ReadOnly != 0 {
		m.decorateMember(block, 0, spv.DecorationNonWritable)
	}
	if flags&(ir.Coherent|ir.Volatile) != 0 {
		m.decorateMember(block, 0, spv.DecorationCoherent)
	}
	if flags&ir.Volatile != 0 {
		m.decorateMember(block, 0, spv.DecorationVolatile)
	}
	return block
}

func (m *module) access(v *ir.Value, args []id) id {
	m.orderVolatile(v)
	switch {
	case v.Int != 0:
		return m.narrowAccess(v, args)
	case v.Op == ir.OpLoad:
		return m.load(v, v.Type, args[0])
	}
	m.store(v, v.Args[1].Type, args[0], args[1])
	return 0
}

// narrowAccess uses a type that the device has only for storage, and so converts right beside the access.
func (m *module) narrowAccess(v *ir.Value, args []id) id {
	stored := ir.Int(int(v.Int))
	// Declaring the type here keeps typeOf from asking for its arithmetic.
	m.types[stored] = m.declareType(spv.OpTypeInt, id(stored.Bits), 0)
	if v.Op == ir.OpLoad {
		return m.op(spv.OpUConvert, m.typeOf(v.Type), m.load(v, stored, args[0]))
	}
	m.store(v, stored, args[0], m.op(spv.OpUConvert, m.typeOf(stored), args[1]))
	return 0
}

func (m *module) load(v *ir.Value, t ir.Type, place id) id {
	return m.op(spv.OpLoad, m.typeOf(t), m.withOperands(v, spv.MemoryAccessMakePointerVisible, m.pointer(v, t, place))...)
}

func (m *module) store(v *ir.Value, t ir.Type, place, value id) {
	m.code.add(spv.OpStore, m.withOperands(v, spv.MemoryAccessMakePointerAvailable, m.pointer(v, t, place), value)...)
}

// withOperands appends an access's memory operands. Under the memory model,
// barriers publish what non-private accesses did, and volatile ones publish themselves.
func (m *module) withOperands(v *ir.Value, publish spv.MemoryAccess, operands ...id) []id {
	memory := v.Memory()
	if memory == ir.PrivateMemory {
		return operands
	}
	var mask spv.MemoryAccess
	var extra []id
	scope := spv.ScopeWorkgroup
	if memory == ir.DeviceMemory {
		scope = spv.ScopeDevice
	}
	if memory == ir.DeviceMemory && !v.IsBound() {
		mask, extra = spv.MemoryAccessAligned, []id{v.Align}
	}
	volatile := v.Flags&ir.Volatile != 0
	if volatile {
		mask |= spv.MemoryAccessVolatile
	}
	if m.memoryModel && (memory == ir.LocalMemory || volatile || v.Flags&ir.Coherent != 0) {
		mask |= spv.MemoryAccessNonPrivatePointer
		if volatile && !m.target.OmitFences {
			mask |= publish
			extra = append(extra, m.word(uint32(scope)))
		}
	}
	if mask == 0 {
		return operands
	}
	return append(append(operands, id(mask)), extra...)
}
