package builtins

import (
	"fmt"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

func workGroupFamilies() []family {
	families := []family{
		plain("work_group_all", "int(int)", ofTruths(groupCollective(opAnd, spv.GroupOperationReduce))),
		plain("work_group_any", "int(int)", ofTruths(groupCollective(opOr, spv.GroupOperationReduce))),
		define("work_group_broadcast", "T(T, size_t); T(T, size_t, size_t); T(T, size_t, size_t, size_t)", wideNumbers, scalar, groupBroadcast),
	}
	for op := range operation(len(operations)) {
		for _, x := range extents {
			prefix, name, emit := "work_group_"+x.name, operations[op].name, groupCollective(op, x.kind)
			bases := wideNumbers
			if op == opAnd || op == opOr || op == opXor {
				bases = slices.Concat(ints32, ints64)
				families = append(families, plain(prefix+"logical_"+name, "int(int)", ofTruths(emit)))
			}
			families = append(families, define(prefix+name, "T(T)", bases, scalar, emit))
		}
	}
	return families
}

// scratch is an array in local memory that the work-group functions of a kernel
// share. Each ends with a barrier, so that the next finds it free.
type scratch struct {
	e     *emitter
	t     ir.Type
	array *ir.Global
}

type scratchKey struct {
	t      ir.Type
	length int
}

func (e *emitter) scratch(t ir.Type, length int) scratch {
	return scratch{e, t, e.lib.scratch.get(scratchKey{t, length}, func() *ir.Global {
		name := fmt.Sprintf("%sscratch_%s_%d", privatePrefix, t, length)
		return &ir.Global{Name: name, Space: ir.Local, Size: length * t.Size(), Align: t.Size()}
	})}
}

func (s scratch) at(i *ir.Value) *ir.Value {
	return s.e.element(s.e.Address(s.array), s.e.Resize(i, ir.I64, false), s.t.Size())
}

func (s scratch) get(i *ir.Value) *ir.Value { return s.e.Load(s.t, s.at(i), s.t.Size()) }

func (s scratch) set(i, x *ir.Value) { s.e.Store(s.at(i), x, s.t.Size()) }

// before returns the element so many places before i, or otherwise if there is none.
func (s scratch) before(i, places, otherwise *ir.Value) *ir.Value {
	none := s.e.less(i, places, false)
	return s.e.Select(none, otherwise, s.get(s.e.Select(none, i, s.e.sub(i, places))))
}

func groupBroadcast(e *emitter, a []*ir.Value) *ir.Value {
	x := e.widen(a[0])
	cell := e.scratch(x.Type, 1)
	e.If(e.Binary(ir.OpEq, e.localLinearID(), e.linearID(mapped(a[1:], e.word)...)), func() { cell.set(e.i32(0), x) }, nil)
	e.groupBarrier(ir.FenceLocal)
	x = cell.get(e.i32(0))
	e.groupBarrier(ir.FenceLocal)
	return e.narrow(x, a[0].Type)
}

// groupCollective leaves scans to local memory, because Vulkan does not say that
// sub-groups follow the order of local ids.
func groupCollective(op operation, kind spv.GroupOperation) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		if t := &e.lib.target; kind == spv.GroupOperationReduce && t.HasSubgroups() && t.SubgroupOps.Has(layout.SubgroupArithmetic) {
			return reduceBySubgroups(e, op, a[0])
		}
		return scanInMemory(op, kind)(e, a)
	}
}

func reduceBySubgroups(e *emitter, op operation, x *ir.Value) *ir.Value {
	part := collective{op, spv.GroupOperationReduce}.apply(e, e.widen(x), nil)
	parts := e.scratch(part.Type, int(e.lib.target.MaxGroupSize))
	e.If(e.isZero(e.laneID()), func() { parts.set(e.queryWord(ir.SubgroupID, 0), part) }, nil)
	e.groupBarrier(ir.FenceLocal)
	total := e.NewVar(parts.get(e.i32(0)))
	e.For(e.i32(1), e.queryWord(ir.SubgroupCount, 0), e.i32(1), func(i *ir.Value) {
		e.Set(total, e.combine(op, e.Get(total), parts.get(i)))
	})
	e.groupBarrier(ir.FenceLocal)
	return e.narrow(e.Get(total), x.Type)
}

// scanInMemory makes an inclusive scan by doubling distances, and reads the answer from it.
func scanInMemory(op operation, kind spv.GroupOperation) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		id, count, identity := e.localLinearID(), e.volume(ir.LocalSize), e.identity(op)
		sums := e.scratch(identity.Type, int(e.lib.target.MaxGroupSize))
		sums.set(id, e.widen(a[0]))
		e.groupBarrier(ir.FenceLocal)
		distance := e.NewVar(e.i32(1))
		e.While(func() *ir.Value { return e.less(e.Get(distance), count, false) }, func() {
			sum := e.combine(op, sums.before(id, e.Get(distance), identity), sums.get(id))
			e.groupBarrier(ir.FenceLocal)
			sums.set(id, sum)
			e.groupBarrier(ir.FenceLocal)
			e.Set(distance, e.BinaryInt(ir.OpShl, e.Get(distance), 1))
		})
		var result *ir.Value
		switch kind {
		case spv.GroupOperationReduce:
			result = sums.get(e.sub(count, e.i32(1)))
		case spv.GroupOperationExclusiveScan:
			result = sums.before(id, e.i32(1), identity)
		default:
			result = sums.get(id)
		}
		e.groupBarrier(ir.FenceLocal)
		return e.narrow(result, a[0].Type)
	}
}
