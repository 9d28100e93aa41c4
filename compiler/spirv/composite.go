package spirv

import (
	"math"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
	"scoria/internal/round"
)

var compositeExpressions = map[spv.Op]expression{
	spv.OpUndef:              func(r *reader, _ spv.Inst, t *typ) *ir.Value { return r.zero(t) },
	spv.OpCopyObject:         (*reader).same,
	spv.OpExpectKHR:          (*reader).same,
	spv.OpCopyLogical:        (*reader).copyLogical,
	spv.OpCompositeConstruct: (*reader).compositeConstruct,
	spv.OpCompositeExtract:   (*reader).compositeExtract,
	spv.OpCompositeInsert:    (*reader).compositeInsert,
	spv.OpVectorShuffle:      (*reader).shuffle,
	spv.OpSelect:             (*reader).choose,
	spv.OpVectorExtractDynamic: func(r *reader, in spv.Inst, _ *typ) *ir.Value {
		return r.ExtractAt(r.arg(in, 3), r.arg(in, 4))
	},
	spv.OpVectorInsertDynamic: func(r *reader, in spv.Inst, _ *typ) *ir.Value {
		return r.InsertAt(r.arg(in, 3), r.arg(in, 5), r.arg(in, 4))
	},
}

func (r *reader) same(in spv.Inst, _ *typ) *ir.Value { return r.arg(in, 3) }

func (r *reader) compositeConstruct(in spv.Inst, t *typ) *ir.Value {
	if t.aggregate {
		return r.aggregate(t, r.operands(in[3:])...)
	}
	var lanes []*ir.Value
	for _, part := range r.operands(in[3:]) {
		lanes = append(lanes, r.Lanes(part.Value)...)
	}
	return r.vector(t, lanes)
}

// vector makes a t of its lanes.
func (r *reader) vector(t *typ, lanes []*ir.Value) *ir.Value {
	if len(lanes) == 0 || len(lanes) != int(t.ir.Lanes) {
		failf("a value of type %%%d is made of %d lanes", t.id, len(lanes))
	}
	return r.Construct(lanes...)
}

// aggregate makes a t of its parts.
func (r *reader) aggregate(t *typ, parts ...value) *ir.Value {
	result := r.temporary(t)
	for i, part := range parts {
		_, offset := t.part(uint32(i))
		r.store(r.Offset(result, offset), part, round.AlignmentAt(t.align, offset), 0)
	}
	return result
}

func (r *reader) compositeExtract(in spv.Inst, _ *typ) *ir.Value {
	whole := r.operand(in[3])
	t, offset := whole.typ.path(in[4:])
	if !whole.typ.aggregate {
		return r.Extract(whole.Value, int(at(in, 4)))
	}
	return r.load(t, r.Offset(whole.Value, offset), round.AlignmentAt(whole.typ.align, offset), 0)
}

func (r *reader) compositeInsert(in spv.Inst, _ *typ) *ir.Value {
	part, whole := r.operand(in[3]), r.operand(in[4])
	t := whole.typ
	_, offset := t.path(in[5:])
	if !t.aggregate {
		lanes := r.Lanes(whole.Value)
		lanes[at(in, 5)] = part.Value
		return r.Construct(lanes...)
	}
	result := r.load(t, whole.Value, t.align, 0)
	r.store(r.Offset(result, offset), part, round.AlignmentAt(t.align, offset), 0)
	return result
}

func (r *reader) shuffle(in spv.Inst, t *typ) *ir.Value {
	x, y := r.arg(in, 3), r.arg(in, 4)
	var lanes []*ir.Value
	for _, word := range in[5:] {
		switch i := int(word); {
		case word == math.MaxUint32:
			lanes = append(lanes, r.Zero(t.ir.Scalar()))
		case i < int(x.Type.Lanes):
			lanes = append(lanes, r.Extract(x, i))
		case i < int(x.Type.Lanes+y.Type.Lanes):
			lanes = append(lanes, r.Extract(y, i-int(x.Type.Lanes)))
		default:
			failf("the shuffle %%%d has a bad index", in.Result())
		}
	}
	return r.vector(t, lanes)
}

func (r *reader) choose(in spv.Inst, t *typ) *ir.Value {
	condition, x, y := r.arg(in, 3), r.operand(in[4]), r.operand(in[5])
	if !t.aggregate {
		return r.Select(condition, x.Value, y.Value)
	}
	result := r.temporary(t)
	r.If(condition, func() { r.store(result, x, t.align, 0) }, func() { r.store(result, y, t.align, 0) })
	return result
}

func (r *reader) copyLogical(in spv.Inst, t *typ) *ir.Value {
	result, from := r.temporary(t), r.operand(in[3])
	r.relayout(result, t, from.Value, from.typ)
	return result
}

// relayout copies between types that have the same parts, but may be packed differently.
func (r *reader) relayout(to *ir.Value, toType *typ, from *ir.Value, fromType *typ) {
	switch {
	case toType == fromType || !toType.aggregate || toType.size == 0:
		r.Copy(to, from, toType.size, 1)
	case r.NumValues() > maxBound || toType.op != fromType.op:
		failf("an OpCopyLogical is invalid or too large")
	case toType.op == spv.OpTypeArray:
		r.For(r.Zero(ir.I64), r.Int(ir.I64, int64(toType.size/toType.elem.size)), r.Int(ir.I64, 1), func(i *ir.Value) {
			r.relayout(r.element(to, i, toType.elem), toType.elem, r.element(from, i, fromType.elem), fromType.elem)
		})
	default:
		for i, field := range toType.members {
			part, offset := fromType.part(uint32(i))
			r.relayout(r.Offset(to, field.offset), field.typ, r.Offset(from, offset), part)
		}
	}
}
