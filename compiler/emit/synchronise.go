package emit

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var atomics = [...]spv.Op{
	ir.AtomicLoad: spv.OpAtomicLoad, ir.AtomicStore: spv.OpAtomicStore,
	ir.AtomicExchange: spv.OpAtomicExchange, ir.AtomicCompareExchange: spv.OpAtomicCompareExchange,
	ir.AtomicAdd: spv.OpAtomicIAdd, ir.AtomicSub: spv.OpAtomicISub,
	ir.AtomicAnd: spv.OpAtomicAnd, ir.AtomicOr: spv.OpAtomicOr, ir.AtomicXor: spv.OpAtomicXor,
	ir.AtomicSMin: spv.OpAtomicSMin, ir.AtomicUMin: spv.OpAtomicUMin, ir.AtomicSMax: spv.OpAtomicSMax, ir.AtomicUMax: spv.OpAtomicUMax,
	ir.AtomicFAdd: spv.OpAtomicFAddEXT,
}

// ordering is a memory order as the two things that it can ask for.
type ordering struct{ acquire, release bool }

func (m *module) orderingOf(order *ir.Value) ordering {
	if m.target.OmitFences {
		return ordering{}
	}
	return ordering{
		acquire: !order.Is(ir.Relaxed) && !order.Is(ir.Release),
		release: !order.Is(ir.Relaxed) && !order.Is(ir.Acquire),
	}
}

// semantics returns the constant for an ordering of some classes of memory.
func (m *module) semantics(o ordering, memory spv.MemorySemantics) id {
	var order, publish spv.MemorySemantics
	switch {
	case o.acquire && o.release:
		order, publish = spv.MemorySemanticsAcquireRelease, spv.MemorySemanticsMakeAvailable|spv.MemorySemanticsMakeVisible
	case o.acquire:
		order, publish = spv.MemorySemanticsAcquire, spv.MemorySemanticsMakeVisible
	case o.release:
		order, publish = spv.MemorySemanticsRelease, spv.MemorySemanticsMakeAvailable
	default:
		return m.word(0)
	}
	if m.memoryModel {
		order |= publish
	}
	return m.word(uint32(order | memory))
}

// scope widens the scopes below a work-group, which no driver does faster.
func (m *module) scope(scope *ir.Value, onlyLocal bool) id {
	if onlyLocal || scope.Is(ir.ScopeWorkItem) || scope.Is(ir.ScopeSubgroup) || scope.Is(ir.ScopeWorkGroup) {
		return m.word(uint32(spv.ScopeWorkgroup))
	}
	return m.word(uint32(spv.ScopeDevice))
}

func (m *module) atomic(v *ir.Value, args []id) id {
	const memory = spv.MemorySemanticsUniformMemory | spv.MemorySemanticsWorkgroupMemory
	op, t := ir.AtomicOp(v.Int), v.AccessType()
	m.needAtomic(t)
	pointer, scope, order := m.pointer(v, t, args[0]), m.scope(v.Args[2], v.Memory() == ir.LocalMemory), m.orderingOf(v.Args[1])
	if order.acquire && order.release && !v.Args[1].Is(ir.AcqRel) {
		// Vulkan has no sequential consistency; a full fence first gives it on real hardware.
		m.code.add(spv.OpMemoryBarrier, scope, m.semantics(order, memory))
	}
	reading, writing := ordering{acquire: order.acquire}, ordering{release: order.release}
	switch op {
	case ir.AtomicLoad:
		return m.op(atomics[op], m.typeOf(t), pointer, scope, m.semantics(reading, memory))
	case ir.AtomicStore:
		m.code.add(atomics[op], pointer, scope, m.semantics(writing, memory), args[3])
		return 0
	case ir.AtomicCompareExchange:
		return m.op(atomics[op], m.typeOf(t), pointer, scope, m.semantics(order, memory), m.semantics(reading, memory), args[3], args[4])
	default:
		return m.op(atomics[op], m.typeOf(t), pointer, scope, m.semantics(order, memory), args[3])
	}
}

func (m *module) needAtomic(t ir.Type) {
	const floatAdd = "SPV_EXT_shader_atomic_float_add"
	offered := true
	switch t {
	case ir.I64:
		offered = m.target.Int64Atomics
		m.need(spv.CapabilityInt64Atomics, "")
	case ir.F32:
		offered = m.target.AtomicAddFloat32
		m.need(spv.CapabilityAtomicFloat32AddEXT, floatAdd)
	case ir.F64:
		offered = m.target.AtomicAddFloat64
		m.need(spv.CapabilityAtomicFloat64AddEXT, floatAdd)
	}
	if !offered {
		m.fail("the device has no atomic operations of type %s", t)
	}
}

// orderVolatile precedes an access. Drivers move volatile accesses of local memory past each other, although kernels
// exchange values in that way within a sub-group. So a fence begins each block's runs of such loads, and of such stores.
func (m *module) orderVolatile(v *ir.Value) {
	if v.Flags&ir.Volatile == 0 || v.Memory() != ir.LocalMemory || m.target.OmitFences {
		return
	}
	if last := m.lastVolatile; last == nil || last.Op != v.Op || last.Block != v.Block {
		m.code.add(spv.OpMemoryBarrier, m.word(uint32(spv.ScopeWorkgroup)), m.semantics(ordering{true, true}, spv.MemorySemanticsWorkgroupMemory))
	}
	m.lastVolatile = v
}

// barrier always orders local memory: that is free, and programs often name the wrong fence.
func (m *module) barrier(v *ir.Value) {
	memory, flags := spv.MemorySemanticsWorkgroupMemory, v.Args[0]
	if m.synchronises && (!flags.IsConst() || flags.Int&ir.FenceGlobal != 0) {
		memory |= spv.MemorySemanticsUniformMemory
	}
	if m.synchronises && (!flags.IsConst() || flags.Int&ir.FenceImage != 0) {
		memory |= spv.MemorySemanticsImageMemory
	}
	scope := m.scope(v.Args[len(v.Args)-1], memory == spv.MemorySemanticsWorkgroupMemory)
	if v.Op == ir.OpFence {
		if order := m.orderingOf(v.Args[1]); order != (ordering{}) {
			m.code.add(spv.OpMemoryBarrier, scope, m.semantics(order, memory))
		}
		return
	}
	among := spv.ScopeWorkgroup
	if v.Int == ir.ScopeSubgroup {
		if m.target.OmitFences {
			return
		}
		if m.target.OmitSubgroupBarriers {
			m.code.add(spv.OpMemoryBarrier, scope, m.semantics(ordering{true, true}, memory))
			return
		}
		among = spv.ScopeSubgroup
		m.need(spv.CapabilityGroupNonUniform, "")
	}
	m.code.add(spv.OpControlBarrier, m.word(uint32(among)), scope, m.semantics(ordering{true, true}, memory))
}
