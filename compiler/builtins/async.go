package builtins

import (
	"strings"

	"scoria/compiler/ir"
)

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
		plain("async_work_group_copy_2D2D", boxPrototypes(4), func(e *emitter, a []*ir.Value) *ir.Value {
			none := e.Zero(ir.I64)
			return copyBox(e, a[4], [3]*ir.Value{a[5], a[6], e.Int(ir.I64, 1)}, boxSide{a[0], a[1], a[8], none}, boxSide{a[2], a[3], a[7], none}, a[9])
		}),
		plain("async_work_group_copy_3D3D", boxPrototypes(7), func(e *emitter, a []*ir.Value) *ir.Value {
			return copyBox(e, a[4], [3]*ir.Value(a[5:8]), boxSide{a[0], a[1], a[10], a[11]}, boxSide{a[2], a[3], a[8], a[9]}, a[12])
		}),
		plain("async_work_group_copy_fence", "void(uint)", barrier(ir.ScopeWorkGroup)),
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
	return e.copyEvent(event)
}

// copyEvent returns the event of a copy that may have been given one.
func (e *emitter) copyEvent(given *ir.Value) *ir.Value {
	return e.Select(e.isZero(given), e.Int(ir.I64, 1), given)
}

// boxPrototypes returns those of a copy that takes so many sizes after that of an element.
func boxPrototypes(sizes int) string {
	rest := " void*, size_t, size_t, " + strings.Repeat("size_t, ", sizes) + "event_t)"
	return "event_t(local void*, size_t, const global" + rest + "; event_t(global void*, size_t, const local" + rest
}

// A boxSide is the source or the destination of a 2D or 3D copy. Its numbers count elements.
type boxSide struct{ start, offset, line, plane *ir.Value }

// copyBox moves words if every line allows that, and else bytes. The pointers have no type to go by.
func copyBox(e *emitter, elementSize *ir.Value, size [3]*ir.Value, to, from boxSide, event *ir.Value) *ir.Value {
	lineBytes := e.word(e.mul(size[0], elementSize))
	lines, planes := e.word(size[1]), e.word(size[2])
	bits := lineBytes
	for _, side := range []boxSide{to, from} {
		steps := e.mul(e.or(side.offset, e.or(side.line, side.plane)), elementSize)
		bits = e.or(bits, e.word(e.or(steps, e.Op(ir.OpPtrToInt, ir.I64, side.start))))
	}
	move := func(t ir.Type) {
		perLine := e.Binary(ir.OpUDiv, lineBytes, e.i32(t.Size()))
		e.For(e.localLinearID(), e.mul(perLine, e.mul(lines, planes)), e.volume(ir.LocalSize), func(i *ir.Value) {
			long := func(op ir.Op, x, y *ir.Value) *ir.Value { return e.Resize(e.Binary(op, x, y), ir.I64, false) }
			row := e.Binary(ir.OpUDiv, i, perLine)
			x, y, z := long(ir.OpURem, i, perLine), long(ir.OpURem, row, lines), long(ir.OpUDiv, row, lines)
			at := func(side boxSide) *ir.Value {
				first := e.add(side.offset, e.add(e.mul(y, side.line), e.mul(z, side.plane)))
				return e.element(e.PtrAdd(side.start, e.mul(first, elementSize)), x, t.Size())
			}
			e.Store(at(to), e.Load(t, at(from), t.Size()), t.Size())
		})
	}
	e.If(e.isZero(e.BinaryInt(ir.OpAnd, bits, 3)), func() { move(ir.I32) }, func() { move(ir.I8) })
	return e.copyEvent(event)
}
