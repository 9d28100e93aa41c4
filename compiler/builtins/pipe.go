package builtins

import (
	"fmt"
	"unsafe"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// A pipe is a ring in global memory. A kernel uses one end of it, and what it does shows at the other
// end only once it has finished. So a reservation is final as soon as it is made, and a commit does nothing.
//
// A reserve_id_t has the first slot in its low word, and one more than the number of packets in its
// high word. Neither SPIR-V's null, which is zero, nor clang's, which has every bit set, is valid.

func pipeFamilies() []family {
	const either = "uint(read_only pipe); uint(write_only pipe)"
	families := []family{
		plain("is_valid_reserve_id", "bool(reserve_id_t)", func(e *emitter, a []*ir.Value) *ir.Value {
			_, packets := e.reservation(a[0])
			return e.Binary(ir.OpULe, packets, e.i32(layout.MaxPipePackets))
		}),
		plain("__null_reserve_id", "reserve_id_t()", nullary(func(e *emitter) *ir.Value { return e.Zero(ir.I64) })),
		plain("get_pipe_max_packets", either, func(e *emitter, a []*ir.Value) *ir.Value { return pipe{e, a[0]}.capacity() }),
		plain("get_pipe_num_packets", either, func(e *emitter, a []*ir.Value) *ir.Value {
			p := pipe{e, a[0]}
			return e.min(e.max(p.update(pipeCount, ir.AtomicLoad), e.i32(0), true), p.capacity(), true)
		}),
		// The front ends make read_pipe and write_pipe of this and a copy, since they know the packet's type.
		plain("__pipe_packet",
			"global void*(read_only pipe, reserve_id_t, uint, uint); global void*(write_only pipe, reserve_id_t, uint, uint)", pipePacket),
	}
	for _, end := range []pipeEnd{{"read", pipeHead, -1}, {"write", pipeTail, 1}} {
		families = append(families, end.families("", end.reserve)...)
		families = append(families, end.families("work_group_", end.reserveOnce((*emitter).localLinearID, "work_group_broadcast", ir.I64))...)
		families = append(families, end.families("sub_group_", end.reserveOnce((*emitter).laneID, "sub_group_broadcast", ir.I32))...)
	}
	return families
}

// The offsets of the header's fields.
const (
	pipeCapacity   = unsafe.Offsetof(layout.PipeHeader{}.Capacity)
	pipePacketSize = unsafe.Offsetof(layout.PipeHeader{}.PacketSize)
	pipeCount      = unsafe.Offsetof(layout.PipeHeader{}.Count)
	pipeHead       = unsafe.Offsetof(layout.PipeHeader{}.Head)
	pipeTail       = unsafe.Offsetof(layout.PipeHeader{}.Tail)
)

type pipe struct {
	*emitter
	header *ir.Value
}

func (p pipe) constant(field uintptr) *ir.Value {
	return p.Load(ir.I32, p.Offset(p.header, int(field)), ir.I32.Size())
}

func (p pipe) capacity() *ir.Value { return p.constant(pipeCapacity) }

func (p pipe) update(field uintptr, op ir.AtomicOp, operands ...*ir.Value) *ir.Value {
	return p.Atomic(op, ir.I32, p.Offset(p.header, int(field)), p.i32(ir.Relaxed), p.i32(ir.ScopeDevice), operands...)
}

// wrap takes a position that is less than twice the capacity.
func (p pipe) wrap(position *ir.Value) *ir.Value {
	capacity := p.capacity()
	return p.Select(p.less(position, capacity, false), position, p.sub(position, capacity))
}

func (e *emitter) reservation(id *ir.Value) (first, packets *ir.Value) {
	first, high := e.halves(id)
	return first, e.sub(high, e.i32(1))
}

// pipePacket returns the address of a reserved packet of some size, or null if there is none.
func pipePacket(e *emitter, a []*ir.Value) *ir.Value {
	p, index, size := pipe{e, a[0]}, a[2], a[3]
	first, packets := e.reservation(a[1])
	reserved := e.and(e.less(index, packets, false), e.Binary(ir.OpULe, packets, p.capacity()))
	fits := e.Binary(ir.OpULe, size, p.constant(pipePacketSize))
	offset := e.mul(e.Resize(p.wrap(e.add(first, index)), ir.I64, false), e.Resize(size, ir.I64, false))
	return e.Select(e.and(reserved, fits), e.PtrAdd(e.Offset(p.header, layout.PipeSlots), offset), e.Zero(p.header.Type))
}

// A pipeEnd is the reading or the writing one.
type pipeEnd struct {
	name     string
	position uintptr
	// step is what each packet adds to the count.
	step int64
}

func (end pipeEnd) families(prefix string, reserve body) []family {
	return []family{
		plain(prefix+"reserve_"+end.name+"_pipe", fmt.Sprintf("reserve_id_t(%s_only pipe, uint)", end.name), reserve),
		plain(prefix+"commit_"+end.name+"_pipe", fmt.Sprintf("void(%s_only pipe, reserve_id_t)", end.name),
			func(*emitter, []*ir.Value) *ir.Value { return nil }),
	}
}

// reserveOnce has the first work-item of a group reserve for all.
func (end pipeEnd) reserveOnce(place func(*emitter) *ir.Value, broadcast string, placeType ir.Type) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		id := e.Choose(e.isZero(place(e)), ir.I64, func() *ir.Value { return end.reserve(e, a) }, func() *ir.Value { return e.Zero(ir.I64) })
		return e.call(broadcast, id, e.Zero(placeType))
	}
}

func (end pipeEnd) reserve(e *emitter, a []*ir.Value) *ir.Value {
	p, packets := pipe{e, a[0]}, a[1]
	return e.Choose(end.claim(p, packets), ir.I64, func() *ir.Value {
		first := p.wrap(p.update(end.position, ir.AtomicAdd, packets))
		// The one reservation that reaches the end of the ring takes the position back by a lap.
		e.If(e.Binary(ir.OpULe, p.capacity(), e.add(first, packets)), func() { p.update(end.position, ir.AtomicSub, p.capacity()) }, nil)
		return e.join(first, e.add(packets, e.i32(1)))
	}, func() *ir.Value { return e.Zero(ir.I64) })
}

// fewPackets is so few that the count cannot overflow if every running work-item overshoots by them.
const fewPackets = 256

// claim changes the count, and reports whether there were enough packets or there was enough room.
//
// With compare-and-swap, n work-items that meet take n² steps. So a claim of few packets adds first,
// and takes that back if it has overshot. Meanwhile a smaller claim that would have fitted is refused too.
func (end pipeEnd) claim(p pipe, packets *ir.Value) *ir.Value {
	change := p.BinaryInt(ir.OpMul, packets, end.step)
	allows := func(count *ir.Value) *ir.Value {
		available := choose(end.step < 0, count, p.sub(p.capacity(), count))
		return p.Binary(ir.OpULe, packets, p.max(available, p.i32(0), true))
	}
	seen := p.NewVar(p.update(pipeCount, ir.AtomicLoad))
	add := func() {
		p.Set(seen, p.update(pipeCount, ir.AtomicAdd, change))
		p.If(p.Not(allows(p.Get(seen))), func() { p.update(pipeCount, ir.AtomicSub, change) }, nil)
	}
	swap := func() {
		p.While(func() *ir.Value {
			expected := p.Get(seen)
			p.Set(seen, p.update(pipeCount, ir.AtomicCompareExchange, p.add(expected, change), expected))
			return p.and(p.Binary(ir.OpNe, p.Get(seen), expected), allows(p.Get(seen)))
		}, nil)
	}
	p.If(allows(p.Get(seen)), func() { p.If(p.Binary(ir.OpULe, packets, p.i32(fewPackets)), add, swap) }, nil)
	return allows(p.Get(seen))
}
