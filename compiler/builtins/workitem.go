package builtins

import "scoria/compiler/ir"

func workItemFamilies() []family {
	const byDimension = "size_t(uint)"
	return []family{
		plain("get_work_dim", "uint()", wordQuery(ir.WorkDim)),
		plain("get_global_id", byDimension, query(ir.GlobalID)),
		plain("get_local_id", byDimension, query(ir.LocalID)),
		plain("get_group_id", byDimension, query(ir.GroupID)),
		plain("get_global_offset", byDimension, query(ir.GlobalOffset)),
		plain("get_global_size", byDimension, query(ir.GlobalSize)),
		plain("get_local_size", byDimension, query(ir.LocalSize)),
		plain("get_enqueued_local_size", byDimension, query(ir.EnqueuedLocalSize)),
		plain("get_num_groups", byDimension, query(ir.GroupCount)),
		plain("get_global_linear_id", "size_t()", globalLinearID),
		plain("get_local_linear_id", "size_t()", func(e *emitter, _ []*ir.Value) *ir.Value {
			return e.Resize(e.localLinearID(), ir.I64, false)
		}),

		plain("barrier", "void(uint)", barrier(ir.ScopeWorkGroup)),
		plain("work_group_barrier", "void(uint); void(uint, int)", barrier(ir.ScopeWorkGroup)),
		plain("mem_fence", "void(uint)", fence(ir.AcqRel)),
		plain("read_mem_fence", "void(uint)", fence(ir.Acquire)),
		plain("write_mem_fence", "void(uint)", fence(ir.Release)),
		plain("atomic_work_item_fence", "void(uint, int, int)", func(e *emitter, a []*ir.Value) *ir.Value {
			e.Op(ir.OpFence, ir.Void, a...)
			return nil
		}),
		plain("get_fence", "uint(const generic void*)", func(e *emitter, a []*ir.Value) *ir.Value {
			return e.Select(e.inSpace(a[0], ir.Local), e.i32(ir.FenceLocal), e.i32(ir.FenceGlobal))
		}),
	}
}

func query(q ir.Query) body {
	return func(e *emitter, a []*ir.Value) *ir.Value { return e.WorkItem(q, a[0]) }
}

func wordQuery(q ir.Query) body {
	return func(e *emitter, _ []*ir.Value) *ir.Value { return e.queryWord(q, 0) }
}

func (e *emitter) queryWord(q ir.Query, dim int) *ir.Value { return e.word(e.WorkItem(q, e.i32(dim))) }

func (e *emitter) inSpace(p *ir.Value, s ir.Space) *ir.Value {
	return e.OpInt(ir.OpInSpace, uint64(s), ir.Bool, p)
}

func globalLinearID(e *emitter, _ []*ir.Value) *ir.Value {
	id := e.Zero(ir.I64)
	for d := 2; d >= 0; d-- {
		dim := e.i32(d)
		along := e.sub(e.WorkItem(ir.GlobalID, dim), e.WorkItem(ir.GlobalOffset, dim))
		id = e.add(e.mul(id, e.WorkItem(ir.GlobalSize, dim)), along)
	}
	return id
}

// linearID numbers a position in the work-group, given as up to three I32s.
func (e *emitter) linearID(position ...*ir.Value) *ir.Value {
	id := e.i32(0)
	for d := len(position) - 1; d >= 0; d-- {
		id = e.add(e.mul(id, e.queryWord(ir.LocalSize, d)), position[d])
	}
	return id
}

func (e *emitter) localLinearID() *ir.Value {
	return e.linearID(e.queryWord(ir.LocalID, 0), e.queryWord(ir.LocalID, 1), e.queryWord(ir.LocalID, 2))
}

// volume is the I32 product of a size's three dimensions.
func (e *emitter) volume(size ir.Query) *ir.Value {
	return e.mul(e.mul(e.queryWord(size, 0), e.queryWord(size, 1)), e.queryWord(size, 2))
}

func barrier(among int) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		e.OpInt(ir.OpBarrier, uint64(among), ir.Void, a[0], e.optional(a, 1, among))
		return nil
	}
}

func (e *emitter) groupBarrier(flags int) {
	e.OpInt(ir.OpBarrier, ir.ScopeWorkGroup, ir.Void, e.i32(flags), e.i32(ir.ScopeWorkGroup))
}

// optional returns a[i], or an I32 default in the forms that lack it.
func (e *emitter) optional(a []*ir.Value, i, otherwise int) *ir.Value {
	if i < len(a) {
		return a[i]
	}
	return e.i32(otherwise)
}

// fence orders global memory across the device. The specification promises only
// the work-group, but OpenCL 1.x kernels have no other fence to build on.
func fence(order int) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		global := e.isNonZero(e.BinaryInt(ir.OpAnd, a[0], ir.FenceGlobal))
		e.Op(ir.OpFence, ir.Void, a[0], e.i32(order), e.Select(global, e.i32(ir.ScopeDevice), e.i32(ir.ScopeWorkGroup)))
		return nil
	}
}
