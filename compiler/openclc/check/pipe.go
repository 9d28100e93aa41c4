package check

import (
	"math"

	"scoria/compiler/layout"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

func (c *checker) pipeType(packet *types.Type, pos source.Pos) types.Qualified {
	switch {
	case !c.Pipes:
		return c.typeErrorf(pos, "'pipe' requires OpenCL C 2.0 or later and the __opencl_c_pipes feature")
	case !packet.IsComplete() || packet.IsOpaque() || packet.Atomic || packet.Kind == types.Array:
		return c.typeErrorf(pos, "a pipe cannot have packets of type '%s'", packet)
	case packet.Kind == types.Half && !c.Half:
		return c.typeErrorf(pos, "a pipe of 'half' requires cl_khr_fp16 support")
	}
	return types.Qualified{Type: types.PipeOf(packet)}
}

var pipeTransfers = map[string]layout.Access{"read_pipe": layout.Read, "write_pipe": layout.Write}

// pipeTransfer checks read_pipe or write_pipe, with or without a reservation.
func (c *checker) pipeTransfer(name string, e *syntax.Call) tree.Expr {
	const unreserved, reserved = 2, 4
	count := unreserved
	if len(e.Args) > unreserved {
		count = reserved
	}
	return c.withArguments(e, count, func(args []tree.Expr) tree.Expr {
		t, data := args[0].Type(), args[count-1]
		reads := pipeTransfers[name] == layout.Read
		switch {
		case t.Kind != types.Pipe || t.ImageAccess() != pipeTransfers[name]:
			return c.errorf(args[0].Pos(), "'%s' cannot take a first argument of type '%s'", name, t)
		case data.Type().Kind != types.Pointer || !types.Identical(data.Type().Elem, t.Elem) || reads && data.Type().Target.ReadOnly():
			return c.errorf(data.Pos(), "invalid argument type to function '%s' (expecting '%s *' having '%s')", name, t.Elem, data.Type())
		}
		f := formula{c, e.At}
		pipe, withPipe := share(args[0])
		data, withData := share(data)
		var id, index tree.Expr
		if count == reserved {
			id, index = c.assignable(args[1], types.Basic(types.ReserveID), passing), c.assignable(args[2], uintType, passing)
		} else {
			id, index = f.library("reserve_"+name, pipe, f.number(uintType, 1)), f.number(uintType, 0)
		}
		slot := f.library("__pipe_packet", pipe, id, index, f.number(uintType, uint64(t.Elem.Size())))
		if isInvalid(slot) {
			return slot
		}
		slot = convert(slot, c.pointerTo(types.Qualified{Type: t.Elem, Qualifiers: types.Qualifiers{Space: types.Global}}))
		return withPipe(withData(f.movePacket(slot, data, reads)))
	})
}

// movePacket copies from or to a slot and yields 0, or yields -1 if the slot is null.
func (f formula) movePacket(slot, data tree.Expr, reads bool) tree.Expr {
	slot, withSlot := share(slot)
	to, from := f.deref(slot, f.pos), f.deref(data, f.pos)
	if reads {
		to, from = from, to
	}
	moved := &tree.Sequence{Typed: typed(intType, f.pos), Before: []tree.Stmt{f.set(to, from)}, Result: f.number(intType, 0)}
	failed := f.number(intType, math.MaxUint32)
	return withSlot(&tree.Conditional{Typed: moved.Typed, Cond: convert(slot, boolType), Then: moved, Else: failed})
}
