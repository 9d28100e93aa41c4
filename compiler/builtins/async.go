package builtins

import "scoria/compiler/ir"

// A work-group shares out the elements of an asynchronous copy and copies them
// at once, so waiting for its event is a barrier.
func asyncFamilies() []family {
	return []family{
		define("async_work_group_copy",
			"event_t(local T*, const global T*, size_t, event_t); event_t(global T*, const local T*, size_t, event_t)",
			numbers, anyLanes, func(e *emitter, a []*ir.Value) *ir.Value {
				return stridedCopy(e, []*ir.Value{a[0], a[1], a[2], e.Int(ir.I64, 1), a[3]})
			}),
		define("async_work_group_strided_copy",
			"event_t(local T*, const global T*, size_t, size_t, event_t); event_t(global T*, const local T*, size_t, size_t, event_t)",
			numbers, anyLanes, stridedCopy),
		plain("wait_group_events", "void(int, own event_t*)", func(e *emitter, _ []*ir.Value) *ir.Value {
			e.groupBarrier(ir.FenceLocal | ir.FenceGlobal)
			return nil
		}),
		// Prefetching is a hint, for which Vulkan has no instruction.
		define("prefetch", "void(const global T*, size_t)", numbers, anyLanes, func(*emitter, []*ir.Value) *ir.Value { return nil }),
	}
}

func stridedCopy(e *emitter, a []*ir.Value) *ir.Value {
	to, from, count, stride, event := a[0], a[1], a[2], a[3], a[4]
	t := e.generic.Type()
	size := paddedSize(t)
	t = t.Vector(size / t.ElemSize())
	// One side is local memory, so the count fits in a word.
	e.For(e.localLinearID(), e.word(count), e.volume(ir.LocalSize), func(i *ir.Value) {
		at := func(p *ir.Value) *ir.Value {
			index := e.Resize(i, ir.I64, false)
			if p.Type.Space == ir.GlobalSpace {
				index = e.mul(index, stride)
			}
			return e.element(p, index, size)
		}
		e.Store(at(to), e.Load(t, at(from), size), size)
	})
	return e.Select(e.isZero(event), e.Int(ir.I64, 1), event)
}
