package spirv

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var memoryExpressions = map[spv.Op]expression{
	spv.OpVariable: (*reader).variable,
	spv.OpLoad: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		p := r.pointerTo(t, in[3])
		align, flags, _ := memoryOperands(p, t, in[4:])
		return r.load(t, p.Value, align, flags)
	},
	spv.OpPtrDiff: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		bytes := r.Binary(ir.OpSub, r.Op(ir.OpPtrToInt, ir.I64, r.arg(in, 3)), r.Op(ir.OpPtrToInt, ir.I64, r.arg(in, 4)))
		return r.resized(r.BinaryInt(ir.OpSDiv, bytes, int64(r.pointee(r.operand(in[3]).typ).size)), t.ir, signed)
	},
	spv.OpSizeOf: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.Int(t.ir, int64(r.pointee(r.operand(in[3]).typ).size))
	},
	spv.OpGenericPtrMemSemantics: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.Select(r.inSpace(r.arg(in, 3), ir.Local),
			r.Int(t.ir, int64(spv.MemorySemanticsWorkgroupMemory)), r.Int(t.ir, int64(spv.MemorySemanticsCrossWorkgroupMemory)))
	},
}

var memoryStatements = map[spv.Op]statement{
	spv.OpStore: func(r *reader, in spv.Inst) {
		v := r.operand(in[2])
		p := r.pointerTo(v.typ, in[1])
		align, flags, _ := memoryOperands(p, v.typ, in[3:])
		r.store(p.Value, v, align, flags)
	},
	spv.OpCopyMemory: func(r *reader, in spv.Inst) {
		t := r.pointee(r.operand(in[1]).typ)
		r.copyMemory(in, t, r.Int(ir.I64, int64(t.size)), in[3:])
	},
	spv.OpCopyMemorySized: func(r *reader, in spv.Inst) {
		r.copyMemory(in, &typ{align: 1}, r.arg(in, 3), in[4:])
	},
	spv.OpAccessChain:            (*reader).accessChain,
	spv.OpInBoundsAccessChain:    (*reader).accessChain,
	spv.OpPtrAccessChain:         (*reader).accessChain,
	spv.OpInBoundsPtrAccessChain: (*reader).accessChain,
}

// pointerTo returns an operand through which a t is accessed.
func (r *reader) pointerTo(t *typ, id uint32) value {
	p := r.operand(id)
	if there := r.pointee(p.typ); there.ir != t.ir || there.size != t.size || there.op != t.op {
		failf("a value of type %%%d is not what its pointer points at, in %%%d", t.id, id)
	}
	return p
}

// temporary returns private memory for a t.
func (r *reader) temporary(t *typ) *ir.Value { return r.Alloca(t.size, t.align) }

func (r *reader) variable(in spv.Inst, pointer *typ) *ir.Value {
	t := r.pointee(pointer)
	var name string
	if r.Checks {
		name = r.name(in.Result())
	}
	p := r.Variable(name, t.size, r.alignment(in.Result(), t))
	if len(in) > 4 {
		r.store(p, r.operand(in[4]), t.align, 0)
	}
	return p
}

// memoryOperands reads the optional operands of an access to a t through p, and returns the words after them.
func memoryOperands(p value, t *typ, words []uint32) (align int, flags ir.Flags, rest []uint32) {
	align = t.align
	if p.unaligned {
		align = 1
	}
	if len(words) == 0 {
		return align, 0, nil
	}
	mask, rest := spv.MemoryAccess(words[0]), words[1:]
	if mask&spv.MemoryAccessVolatile != 0 {
		flags = ir.Volatile
	}
	if mask&spv.MemoryAccessAligned != 0 && len(rest) > 0 {
		if rest[0] != 0 {
			align = int(rest[0] & -rest[0])
		}
		rest = rest[1:]
	}
	return align, flags, rest
}

func (r *reader) load(t *typ, p *ir.Value, align int, flags ir.Flags) *ir.Value {
	if t.aggregate {
		result := r.temporary(t)
		r.Copy(result, p, t.size, min(align, t.align)).Flags |= flags
		return result
	}
	v := r.Load(t.stored(), p, align)
	v.Flags |= flags
	if t.ir.Kind == ir.KindBool {
		return r.BinaryInt(ir.OpNe, v, 0)
	}
	return v
}

func (r *reader) store(p *ir.Value, v value, align int, flags ir.Flags) {
	switch {
	case v.typ.aggregate:
		r.Copy(p, v.Value, v.typ.size, min(align, v.typ.align)).Flags |= flags
	case v.Type.Kind == ir.KindBool:
		r.Store(p, r.resized(v.Value, ir.I8, unsigned), align).Flags |= flags
	default:
		r.Store(p, v.Value, align).Flags |= flags
	}
}

func (r *reader) copyMemory(in spv.Inst, t *typ, size *ir.Value, operands []uint32) {
	to, from := r.operand(in[1]), r.operand(in[2])
	align, flags, rest := memoryOperands(to, t, operands)
	if len(rest) == 0 {
		rest = operands
	}
	fromAlign, fromFlags, _ := memoryOperands(from, t, rest)
	align, flags = min(align, fromAlign), flags|fromFlags
	if size.IsConst() && size.Int <= maxData {
		r.Copy(to.Value, from.Value, int(size.Int), align).Flags |= flags
		return
	}
	r.For(r.Zero(ir.I64), r.resized(size, ir.I64, unsigned), r.Int(ir.I64, 1), func(i *ir.Value) {
		r.Copy(r.PtrAdd(to.Value, i), r.PtrAdd(from.Value, i), 1, 1).Flags |= flags
	})
}

func (r *reader) accessChain(in spv.Inst) {
	p, indexes := r.operand(in[3]), in[4:]
	t := r.pointee(p.typ)
	if in.Op() == spv.OpPtrAccessChain || in.Op() == spv.OpInBoundsPtrAccessChain {
		p.Value, indexes = r.element(p.Value, r.arg(in, 4), t), in[5:]
	}
	for _, index := range r.operands(indexes) {
		switch {
		case t.op == spv.OpTypeStruct && index.IsConst():
			field, offset := t.part(uint32(index.Int))
			p.Value, p.unaligned, t = r.Offset(p.Value, offset), p.unaligned || t.packed, field
		case t.op == spv.OpTypeArray || t.op == spv.OpTypeVector:
			p.Value, t = r.element(p.Value, index.Value, t.elem), t.elem
		default:
			failf("the access chain %%%d has a bad index", in.Result())
		}
	}
	p.typ = r.typeOf(in.Type())
	r.define(in, p)
}

// element returns the address of an element of an array of t.
func (r *reader) element(p, index *ir.Value, t *typ) *ir.Value {
	if index.IsConst() {
		return r.Offset(p, int(index.Signed())*t.size)
	}
	return r.PtrAdd(p, r.OpFlags(ir.OpMul, ir.NoSignedWrap, ir.I64, r.resized(index, ir.I64, signed), r.Int(ir.I64, int64(t.size))))
}

func (r *reader) inSpace(p *ir.Value, space ir.Space) *ir.Value {
	return r.OpInt(ir.OpInSpace, uint64(space), ir.Bool, p)
}
