package spirv

import (
	"math"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var atomicExpressions = map[spv.Op]expression{
	spv.OpAtomicLoad: atomicOf(ir.AtomicLoad), spv.OpAtomicExchange: atomicOf(ir.AtomicExchange),
	spv.OpAtomicIAdd: atomicOf(ir.AtomicAdd), spv.OpAtomicISub: atomicOf(ir.AtomicSub),
	spv.OpAtomicSMin: atomicOf(ir.AtomicSMin), spv.OpAtomicUMin: atomicOf(ir.AtomicUMin),
	spv.OpAtomicSMax: atomicOf(ir.AtomicSMax), spv.OpAtomicUMax: atomicOf(ir.AtomicUMax),
	spv.OpAtomicAnd: atomicOf(ir.AtomicAnd), spv.OpAtomicOr: atomicOf(ir.AtomicOr), spv.OpAtomicXor: atomicOf(ir.AtomicXor),
	spv.OpAtomicIIncrement: atomicByOne(ir.AtomicAdd), spv.OpAtomicIDecrement: atomicByOne(ir.AtomicSub),
	spv.OpAtomicCompareExchange: compareExchange, spv.OpAtomicCompareExchangeWeak: compareExchange,
	spv.OpAtomicFAddEXT: floatAtomic("add"), spv.OpAtomicFMinEXT: floatAtomic("min"), spv.OpAtomicFMaxEXT: floatAtomic("max"),
	spv.OpAtomicFlagTestAndSet: func(r *reader, in spv.Inst, _ *typ) *ir.Value {
		return r.BinaryInt(ir.OpNe, r.atomic(ir.AtomicExchange, ir.I32, in[3:], r.Int(ir.I32, 1)), 0)
	},
}

var atomicStatements = map[spv.Op]statement{
	spv.OpAtomicStore: func(r *reader, in spv.Inst) {
		x := r.arg(in, 4)
		r.atomic(ir.AtomicStore, ir.Void, in[1:], r.Bitcast(x, x.Type.AsInt()))
	},
	spv.OpAtomicFlagClear: func(r *reader, in spv.Inst) { r.atomic(ir.AtomicStore, ir.Void, in[1:], r.Zero(ir.I32)) },
	spv.OpMemoryBarrier: func(r *reader, in spv.Inst) {
		r.Op(ir.OpFence, ir.Void, r.fenceFlags(in[2]), r.fenceOrder(in[2]), r.scope(in[1]))
	},
	spv.OpControlBarrier: func(r *reader, in spv.Inst) {
		among := uint64(ir.ScopeWorkGroup)
		if r.isSubgroup(in[1]) {
			among = ir.ScopeSubgroup
		}
		r.OpInt(ir.OpBarrier, among, ir.Void, r.fenceFlags(in[3]), r.scope(in[2]))
	},
	spv.OpGroupWaitEvents: func(r *reader, in spv.Inst) {
		r.builtin("wait_group_events", signed, ir.Void, r.operand(in[2]), r.operand(in[3]))
	},
}

// atomic emits an operation on the pointer, scope and semantics that access starts with.
func (r *reader) atomic(op ir.AtomicOp, t ir.Type, access []uint32, operands ...*ir.Value) *ir.Value {
	return r.Atomic(op, t, r.operand(access[0]).Value, r.order(access[2]), r.scope(access[1]), operands...)
}

func atomicOf(op ir.AtomicOp) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		var operands []*ir.Value
		if op != ir.AtomicLoad {
			operands = append(operands, r.Bitcast(r.arg(in, 6), t.ir.AsInt()))
		}
		return r.Bitcast(r.atomic(op, t.ir.AsInt(), in[3:], operands...), t.ir)
	}
}

func atomicByOne(op ir.AtomicOp) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value { return r.atomic(op, t.ir, in[3:], r.Int(t.ir, 1)) }
}

func compareExchange(r *reader, in spv.Inst, t *typ) *ir.Value {
	return r.atomic(ir.AtomicCompareExchange, t.ir, in[3:], r.arg(in, 7), r.arg(in, 8))
}

func floatAtomic(name string) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.builtin("atomic_fetch_"+name+"_explicit", signed, t.ir,
			r.operand(in[3]), r.operand(in[6]), plain(r.order(in[5])), plain(r.scope(in[4])))
	}
}

// semantics returns a Memory Semantics operand. One that is not a constant counts as the strongest.
func (r *reader) semantics(id uint32) spv.MemorySemantics {
	if v := r.operand(id); v.IsConst() {
		return spv.MemorySemantics(v.Int)
	}
	return math.MaxUint32
}

func (r *reader) order(id uint32) *ir.Value {
	order := int64(ir.Relaxed)
	switch s := r.semantics(id); {
	case s&spv.MemorySemanticsSequentiallyConsistent != 0:
		order = ir.SeqCst
	case s&spv.MemorySemanticsAcquireRelease != 0:
		order = ir.AcqRel
	case s&spv.MemorySemanticsAcquire != 0:
		order = ir.Acquire
	case s&spv.MemorySemanticsRelease != 0:
		order = ir.Release
	}
	return r.Int(ir.I32, order)
}

// fenceOrder is order for a fence. llvm-spirv gives OpenCL C 1.2's mem_fence none.
func (r *reader) fenceOrder(id uint32) *ir.Value {
	if order := r.order(id); !order.Is(ir.Relaxed) {
		return order
	}
	return r.Int(ir.I32, ir.AcqRel)
}

func (r *reader) fenceFlags(id uint32) *ir.Value {
	s := r.semantics(id)
	flag := func(memory spv.MemorySemantics, flag uint64) uint64 { return bit(s&memory != 0) * flag }
	return r.Bits(ir.I32, flag(spv.MemorySemanticsWorkgroupMemory, ir.FenceLocal)|
		flag(spv.MemorySemanticsCrossWorkgroupMemory, ir.FenceGlobal)|flag(spv.MemorySemanticsImageMemory, ir.FenceImage))
}

var scopes = [...]int64{
	spv.ScopeCrossDevice: ir.ScopeAllDevices, spv.ScopeDevice: ir.ScopeDevice, spv.ScopeWorkgroup: ir.ScopeWorkGroup,
	spv.ScopeSubgroup: ir.ScopeSubgroup, spv.ScopeInvocation: ir.ScopeWorkItem,
}

func (r *reader) scope(id uint32) *ir.Value {
	if v := r.operand(id); v.IsConst() && v.Int < uint64(len(scopes)) {
		return r.Int(ir.I32, scopes[v.Int])
	}
	return r.Int(ir.I32, ir.ScopeAllDevices)
}

func (r *reader) isSubgroup(scope uint32) bool { return r.operand(scope).Is(uint64(spv.ScopeSubgroup)) }
