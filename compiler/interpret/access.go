package interpret

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"scoria/compiler/ir"
)

// A span is the bytes that an instruction touches.
type span struct {
	*region
	offset, size int
}

func (s span) content() []byte { return s.bytes[s.offset:][:s.size] }
func (s span) shadow() []Doubt { return s.doubts[s.offset:][:s.size] }

// storedType is AccessType, for lowered code too.
func storedType(v *ir.Value) ir.Type {
	if v.Op != ir.OpAtomic && v.Int != 0 {
		return ir.Int(int(v.Int))
	}
	return v.AccessType()
}

// locate returns the bytes that an argument of v names, and fails unless v may touch them. verb is "reads" or "writes".
func (f *frame) locate(v, place *ir.Value, size int, verb string) span {
	lanes := f.lanes(place)
	address, doubt := lanes[0].bits, lanes[0].doubt
	if len(lanes) == 2 {
		address, doubt = address|lanes[1].bits<<32, max(doubt, lanes[1].doubt)
	}
	// An approximation may look its argument up in a table.
	if f.builtin == nil || !f.builtin.approximates {
		f.rely(v, verb+" at an address that depends on", doubt)
	}
	var r *region
	var offset int64
	switch aux := v.Aux.(type) {
	case *ir.Array:
		r, offset = f.array(cmp.Or(aux.ViewOf, aux)), int64(address)*int64(size)
	case *ir.Buffer:
		start := f.shader.bindings[aux.Binding]
		r = f.pointee(v, start, verb)
		offset = int64(start-r.start) + int64(address)*int64(ir.Stride(storedType(v)))
	default:
		r = f.pointee(v, address, verb)
		offset = int64(address - r.start)
		f.checkPointer(v, place.Type, r, address, verb)
	}
	if offset < 0 || offset+int64(size) > int64(len(r.bytes)) {
		f.fail(v, "%s %d bytes at offset %d of a %v object of %d bytes", verb, size, offset, r.space, len(r.bytes))
	}
	return span{r, int(offset), size}
}

func (f *frame) pointee(v *ir.Value, address uint64, verb string) *region {
	r := f.regionAt(address)
	if r == nil {
		f.fail(v, "%s through a pointer that is null, wild or dangling", verb)
	}
	return r
}

func (f *frame) checkPointer(v *ir.Value, pointer ir.Type, r *region, address uint64, verb string) {
	if pointer.Kind == ir.KindPointer && pointer.Space != ir.Generic && pointer.Space.Memory() != r.space.Memory() {
		f.fail(v, "%s %v memory through a %v pointer", verb, r.space, pointer.Space)
	}
	alignment := uint64(v.Align)
	if v.Op == ir.OpAtomic {
		alignment = uint64(v.AccessType().Size())
	}
	if alignment != 0 && address%alignment != 0 {
		f.fail(v, "%s at an address that need not be aligned to %d bytes", verb, alignment)
	}
}

func (f *frame) source(v, place *ir.Value, size int) span {
	s := f.locate(v, place, size, "reads")
	f.noteRead(v, s)
	return s
}

func (f *frame) destination(v *ir.Value, size int) span {
	s := f.locate(v, v.Args[0], size, "writes")
	if s.space == ir.Constant {
		f.fail(v, "writes constant memory")
	}
	return s
}

// overwrite replaces the bytes of a span.
func (f *frame) overwrite(v *ir.Value, s span, content []byte, doubts []Doubt) {
	f.noteWrite(v, s, bytes.Equal(s.content(), content))
	copy(s.content(), content)
	copy(s.shadow(), doubts)
}

func (f *frame) load(v *ir.Value, result []lane) {
	t := storedType(v)
	s := f.source(v, v.Args[0], t.Size())
	s.read(s.offset, t, result)
	if t.Kind == ir.KindPointer {
		result[0] = asPointer(result[0])
	}
}

func (f *frame) store(v *ir.Value) {
	t := storedType(v)
	s := f.destination(v, t.Size())
	var contentRoom [maxValueSize]byte
	var doubtRoom [maxValueSize]Doubt
	value := region{bytes: contentRoom[:s.size], doubts: doubtRoom[:s.size]}
	value.write(0, t, f.lanes(v.Args[1]))
	least := Certain
	switch {
	case t.Kind == ir.KindPointer:
		least = Address
	case f.builtin != nil:
		least = f.builtin.doubt
	}
	for i, doubt := range value.doubts {
		value.doubts[i] = max(doubt, least)
	}
	if worst := slices.Max(value.doubts); worst > Address && s.space == ir.GlobalSpace {
		f.noteLapse(v, fmt.Sprint("writes ", worst, " to global memory"))
	}
	f.overwrite(v, s, value.bytes, value.doubts)
}

// bytesPerStep converts the work of a copy to steps.
const bytesPerStep = 16

// copyMemory may copy bytes that were never set, as the padding of a structure is.
func (f *frame) copyMemory(v *ir.Value) {
	size := int(v.Int)
	f.spend(size / bytesPerStep)
	from, to := f.source(v, v.Args[1], size), f.destination(v, size)
	if distance := max(from.offset-to.offset, to.offset-from.offset); from.region == to.region && distance > 0 && distance < size {
		f.fail(v, "copies an object over a part of itself")
	}
	f.overwrite(v, to, from.content(), from.shadow())
}

func (f *frame) clearMemory(v *ir.Value) {
	to := f.destination(v, int(v.Int))
	f.spend(to.size / bytesPerStep)
	f.overwrite(v, to, make([]byte, to.size), make([]Doubt, to.size))
}
