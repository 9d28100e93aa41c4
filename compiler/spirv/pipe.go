package spirv

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

var pipeExpressions = map[spv.Op]expression{
	spv.OpReadPipe: unreservedTransfer("reserve_read_pipe", layout.Read), spv.OpWritePipe: unreservedTransfer("reserve_write_pipe", layout.Write),
	spv.OpReservedReadPipe: reservedTransfer(layout.Read), spv.OpReservedWritePipe: reservedTransfer(layout.Write),

	spv.OpReserveReadPipePackets: pipeFunction("reserve_read_pipe", 2), spv.OpReserveWritePipePackets: pipeFunction("reserve_write_pipe", 2),
	spv.OpGroupReserveReadPipePackets: groupReserve("reserve_read_pipe"), spv.OpGroupReserveWritePipePackets: groupReserve("reserve_write_pipe"),

	spv.OpIsValidReserveId:  pipeFunction("is_valid_reserve_id", 1),
	spv.OpGetNumPipePackets: pipeFunction("get_pipe_num_packets", 1), spv.OpGetMaxPipePackets: pipeFunction("get_pipe_max_packets", 1),
}

// The library's reservations are final without a commit.
var pipeStatements = map[spv.Op]statement{
	spv.OpCommitReadPipe: commit, spv.OpCommitWritePipe: commit, spv.OpGroupCommitReadPipe: commit, spv.OpGroupCommitWritePipe: commit,
}

func commit(*reader, spv.Inst) {}

func (t *typ) setPipe(in spv.Inst) {
	t.setPlain(ir.Pointer(ir.GlobalSpace))
	if t.access = imageAccess[spv.AccessQualifier(in[2])]; t.access != layout.Read && t.access != layout.Write {
		failf("the pipe type %%%d is neither ReadOnly nor WriteOnly", t.id)
	}
}

// pipeFunction translates an instruction whose first operands are those of a function.
func pipeFunction(name string, operands int) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.builtin(name, unsigned, t.ir, r.operands(in[3:3+operands])...)
	}
}

func groupReserve(name string) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.builtin(r.groupPrefix(in[3])+name, unsigned, t.ir, r.operands(in[4:6])...)
	}
}

func unreservedTransfer(reserve string, access layout.Access) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		pipe := r.operand(in[3])
		id := r.builtin(reserve, unsigned, ir.I64, pipe, plain(r.Word(1)))
		return r.resized(r.movePacket(access, pipe, plain(id), plain(r.Word(0)), in[4:7]), t.ir, signed)
	}
}

func reservedTransfer(access layout.Access) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.resized(r.movePacket(access, r.operand(in[3]), r.operand(in[4]), r.operand(in[5]), in[6:9]), t.ir, signed)
	}
}

// movePacket copies a reserved packet and gives 0, or gives -1. The packet's operands are a pointer, a size and an alignment.
func (r *reader) movePacket(access layout.Access, pipe, id, index value, packet []uint32) *ir.Value {
	data, size, align := r.operand(packet[0]), r.integer(packet[1]), r.integer(packet[2])
	if pipe.typ.op != spv.OpTypePipe || pipe.typ.access != access || !data.IsPointer() {
		failf("the packet %%%d cannot be moved that way through that pipe", packet[0])
	}
	if size == 0 || size > maxData || align == 0 || align&(align-1) != 0 || size%align != 0 {
		failf("a packet cannot have %d bytes with an alignment of %d", size, align)
	}
	slot := r.builtin("__pipe_packet", unsigned, pipe.Type, pipe, id, index, plain(r.Word(int(size))))
	to, from := slot, data.Value
	if access == layout.Read {
		to, from = from, to
	}
	return r.Choose(r.Binary(ir.OpNe, slot, r.Zero(slot.Type)), ir.I32, func() *ir.Value {
		r.Copy(to, from, int(size), int(min(align, layout.PipeSlots)))
		return r.Word(0)
	}, func() *ir.Value { return r.Word(-1) })
}
