package spirv

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/internal/round"
)

// typ is a SPIR-V type, laid out as OpenCL C lays it out.
type typ struct {
	op spv.Op
	id uint32
	// ir is the type of a value. That of an aggregate is a pointer to its bytes.
	ir          ir.Type
	aggregate   bool
	size, align int
	depth       int

	// elem is the element of a vector or an array, or the image of a sampled image.
	elem    *typ
	members []member
	packed  bool
	// pointeeID may name a type that is declared later.
	pointeeID uint32

	shape  layout.ImageShape
	access layout.Access
}

type member struct {
	*typ
	offset int
}

var spaces = map[spv.StorageClass]ir.Space{
	spv.StorageClassFunction:        ir.Private,
	spv.StorageClassInput:           ir.Private, // each function has its own copy of a built-in variable
	spv.StorageClassCrossWorkgroup:  ir.GlobalSpace,
	spv.StorageClassUniformConstant: ir.Constant,
	spv.StorageClassWorkgroup:       ir.Local,
	spv.StorageClassGeneric:         ir.Generic,
}

func spaceOf(class uint32) ir.Space {
	space, ok := spaces[spv.StorageClass(class)]
	if !ok {
		failf("the storage class %v is not supported", spv.StorageClass(class))
	}
	return space
}

func (m *Module) typeOf(id uint32) *typ {
	t := m.types[id]
	if t == nil {
		failf("%%%d is not a type", id)
	}
	return t
}

// valueType is typeOf for a type that must have values.
func (m *Module) valueType(id uint32) *typ {
	t := m.typeOf(id)
	if t.ir == ir.Void {
		failf("the type %%%d has no values", id)
	}
	return t
}

func (m *Module) pointee(t *typ) *typ {
	if t.op != spv.OpTypePointer {
		failf("%%%d is not a pointer type", t.id)
	}
	return m.typeOf(t.pointeeID)
}

func (m *Module) declareType(in spv.Inst) {
	t := &typ{op: in.Op(), id: in[1], align: 1}
	switch t.op {
	case spv.OpTypeVoid, spv.OpTypeFunction, spv.OpTypeOpaque:
	case spv.OpTypeBool:
		t.ir, t.size = ir.Bool, 1
	case spv.OpTypeInt:
		t.setPlain(ir.Int(oneOf(in, 2, 8, 16, 32, 64)))
	case spv.OpTypeFloat:
		t.setPlain(ir.Float(oneOf(in, 2, 16, 32, 64)))
	case spv.OpTypeVector:
		t.setVector(m.typeOf(in[2]), oneOf(in, 3, 2, 3, 4, 8, 16))
	case spv.OpTypeForwardPointer:
		t.op, t.pointeeID = spv.OpTypePointer, at(m.def(t.id), 3)
		t.setPlain(ir.Pointer(spaceOf(in[2])))
	case spv.OpTypePointer:
		t.pointeeID = in[3]
		t.setPlain(ir.Pointer(spaceOf(in[2])))
	case spv.OpTypeArray:
		t.setArray(m.typeOf(in[2]), m.integer(in[3]))
	case spv.OpTypeStruct:
		t.packed = m.decoration(t.id, spv.DecorationCPacked) != nil
		m.setStruct(t, in[2:])
	case spv.OpTypeImage:
		t.setImage(in)
	case spv.OpTypeSampledImage:
		t.elem = m.typeOf(in[2])
		t.setPlain(ir.Image)
	case spv.OpTypeSampler:
		t.setPlain(ir.I32)
	case spv.OpTypePipe:
		t.setPipe(in)
	case spv.OpTypeEvent, spv.OpTypeReserveId:
		t.setPlain(ir.I64)
	default:
		failf("%v is not supported", t.op)
	}
	if t.depth > maxDepth || t.size > maxData {
		failf("the type %%%d is over the limit of %d levels or of %d MiB", t.id, maxDepth, maxData>>20)
	}
	m.types[t.id] = t
}

// oneOf returns word i of an instruction, which must be among the allowed values.
func oneOf(in spv.Inst, i int, allowed ...int) int {
	for _, n := range allowed {
		if in[i] == uint32(n) {
			return n
		}
	}
	failf("%v with the size %d is not supported", in.Op(), in[i])
	return 0
}

func (t *typ) setPlain(plain ir.Type) { t.ir, t.size, t.align = plain, plain.Size(), plain.Size() }

func (t *typ) setVector(elem *typ, lanes int) {
	if elem.op != spv.OpTypeBool && elem.op != spv.OpTypeInt && elem.op != spv.OpTypeFloat {
		failf("vectors of %v are not supported", elem.op)
	}
	t.elem, t.ir = elem, elem.ir.Vector(lanes)
	t.size = elem.size * (lanes + lanes&1)
	t.align = t.size
}

func (t *typ) setArray(elem *typ, length uint64) {
	t.ir, t.aggregate = ir.Pointer(ir.Private), true
	t.elem, t.align, t.depth = elem, elem.align, elem.depth+1
	t.size = elem.size * int(min(length, maxData+1))
}

func (m *Module) setStruct(t *typ, memberIDs []uint32) {
	t.ir, t.aggregate = ir.Pointer(ir.Private), true
	for _, id := range memberIDs {
		field := m.typeOf(id)
		if !t.packed {
			t.size, t.align = round.Up(t.size, field.align), max(t.align, field.align)
		}
		t.members = append(t.members, member{field, t.size})
		t.size, t.depth = t.size+field.size, max(t.depth, field.depth+1)
	}
	t.size = round.Up(t.size, t.align)
}

type imageForm struct {
	dim            spv.Dim
	arrayed, depth bool
}

var imageShapes = map[imageForm]layout.ImageShape{
	{spv.Dim1D, false, false}: layout.Image1D, {spv.Dim1D, true, false}: layout.Image1DArray,
	{spv.Dim2D, false, false}: layout.Image2D, {spv.Dim2D, true, false}: layout.Image2DArray,
	{spv.Dim2D, false, true}: layout.Image2DDepth, {spv.Dim2D, true, true}: layout.Image2DArrayDepth,
	{spv.Dim3D, false, false}: layout.Image3D, {spv.DimBuffer, false, false}: layout.Image1DBuffer,
}

var imageAccess = map[spv.AccessQualifier]layout.Access{
	spv.AccessQualifierReadOnly: layout.Read, spv.AccessQualifierWriteOnly: layout.Write, spv.AccessQualifierReadWrite: layout.ReadWrite,
}

func (t *typ) setImage(in spv.Inst) {
	t.setPlain(ir.Image)
	t.shape = imageShapes[imageForm{spv.Dim(in[3]), in[5] == 1, in[4] == 1}]
	t.access = imageAccess[spv.AccessQualifier(at(in, 9))]
	if multisampled := in[6] != 0; multisampled || t.shape == layout.ShapeUnknown || t.access == 0 {
		failf("the image type %%%d is not supported", t.id)
	}
}

// part returns the type and the offset of an element or a member.
func (t *typ) part(index uint32) (*typ, int) {
	switch {
	case t.op == spv.OpTypeStruct && int(index) < len(t.members):
		return t.members[index].typ, t.members[index].offset
	case t.op == spv.OpTypeVector && index < uint32(t.ir.Lanes),
		t.op == spv.OpTypeArray && (int(index)+1)*t.elem.size <= t.size:
		return t.elem, int(index) * t.elem.size
	}
	failf("the type %%%d has no part %d", t.id, index)
	return nil, 0
}

// path returns the type and the offset that a list of literal indexes leads to.
func (t *typ) path(indexes []uint32) (*typ, int) {
	total := 0
	for _, index := range indexes {
		var offset int
		t, offset = t.part(index)
		total += offset
	}
	return t, total
}

// stored returns the type that holds a value of t in memory.
func (t *typ) stored() ir.Type {
	if t.ir.Kind == ir.KindBool {
		return ir.I8.Vector(int(t.ir.Lanes))
	}
	return t.ir
}
