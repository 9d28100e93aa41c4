package passes

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/internal/round"
)

// inputTable holds what a kernel has asked of the runtime. Fields get their
// places only once it is known which of them the optimised code still reads.
type inputTable struct {
	fields   map[layout.Input]*field
	parts    map[*ir.Input]*field
	interned map[ir.Input]*ir.Input
	specs    map[layout.Input]uint32
}

type field struct {
	layout.Field
	parts map[int]*ir.Input // by offset
}

func newInputTable() inputTable {
	return inputTable{
		fields: map[layout.Input]*field{}, parts: map[*ir.Input]*field{},
		interned: map[ir.Input]*ir.Input{}, specs: map[layout.Input]uint32{},
	}
}

func inputOf(source layout.Source, index int) layout.Input {
	return layout.Input{Source: source, Index: uint32(index)}
}

// fieldPart reads an I32 or I64 at an offset in a field of size bytes. A field
// is always read with the same type.
func (u *unit) fieldPart(b *ir.Builder, in layout.Input, size, offset int, t ir.Type) *ir.Value {
	if t == ir.I64 && !u.target.Int64 {
		low, high := u.fieldPart(b, in, size, offset, ir.I32), u.fieldPart(b, in, size, offset+4, ir.I32)
		return repack(b, []*ir.Value{low, high}, t)[0]
	}
	f := u.inputs.fields[in]
	if f == nil {
		f = &field{layout.Field{Input: in, Size: uint32(size)}, map[int]*ir.Input{}}
		u.inputs.fields[in] = f
	}
	if f.parts[offset] == nil {
		f.parts[offset] = &ir.Input{Kind: ir.PushInput, Offset: uint32(offset)}
		u.inputs.parts[f.parts[offset]] = f
	}
	return b.OpAux(ir.OpInput, f.parts[offset], t)
}

// field reads a whole I32 or I64 input.
func (u *unit) field(b *ir.Builder, source layout.Source, index int, t ir.Type) *ir.Value {
	return u.fieldPart(b, inputOf(source, index), t.Size(), 0, t)
}

// address returns a pointer to a buffer of the runtime; isRuntimeBuffer knows it by its flag.
func (u *unit) address(b *ir.Builder, source layout.Source) *ir.Value {
	return b.OpFlags(ir.OpIntToPtr, ir.Raw, ir.Pointer(ir.GlobalSpace), u.field(b, source, 0, ir.I64))
}

func (u *unit) internedInput(b *ir.Builder, in ir.Input) *ir.Value {
	if u.inputs.interned[in] == nil {
		u.inputs.interned[in] = &in
	}
	return b.OpAux(ir.OpInput, u.inputs.interned[in], ir.I32)
}

// builtIn reads a lane of one of Vulkan's variables, or all of it if lane is -1.
func (u *unit) builtIn(b *ir.Builder, variable spv.BuiltIn, lane int) *ir.Value {
	return u.internedInput(b, ir.Input{Kind: ir.BuiltInInput, BuiltIn: uint32(variable), Lane: lane})
}

// specID returns the specialisation constant for an input.
func (u *unit) specID(in layout.Input, scale int) uint32 {
	id, ok := u.inputs.specs[in]
	if !ok {
		id = uint32(len(u.out.SpecConstants))
		u.inputs.specs[in] = id
		u.out.SpecConstants = append(u.out.SpecConstants, layout.SpecConstant{Input: in, ID: id, Unit: uint32(scale)})
	}
	return id
}

func (u *unit) specConstant(b *ir.Builder, id uint32) *ir.Value {
	return u.internedInput(b, ir.Input{Kind: ir.SpecInput, SpecID: id})
}

// The blocks of a kernel's fields.
const (
	pushBlock  = 0
	spillBlock = 1
)

// placeInputs puts the fields in use in the push constants, and those that do
// not fit in a buffer whose address is pushed.
//
//	v = input @argument7    →   v = load (add (input @spill) 24)
func placeInputs(u *unit) bool {
	var used []*field
	total := 0
	for v := range u.f.Values {
		in, _ := v.Aux.(*ir.Input)
		if f := u.inputs.parts[in]; f != nil && !slices.Contains(used, f) {
			used = append(used, f)
			total += f.room()
		}
	}
	// Fields that are a multiple of 8 bytes come first, so that none needs padding.
	slices.SortStableFunc(used, func(a, b *field) int { return a.room()%8 - b.room()%8 })
	u.out.BlockSizes = []uint32{0}
	if total <= int(u.target.MaxPushConstants) {
		for _, f := range used {
			u.place(f)
		}
		return false
	}

	u.out.BlockSizes = []uint32{0, 0}
	b := foldingBuilder(u.f)
	spill := func() *ir.Value { return u.field(b, layout.BlockData, spillBlock, ir.I64) }
	spill()
	u.place(u.inputs.fields[inputOf(layout.BlockData, spillBlock)])
	u.chooseSpills(used)
	for _, f := range used {
		u.place(f)
	}
	return rewrite(b, func(v *ir.Value) *ir.Value {
		in, _ := v.Aux.(*ir.Input)
		if f := u.inputs.parts[in]; f == nil || f.Block == pushBlock {
			return nil
		}
		load := b.Load(v.Type, b.BinaryInt(ir.OpAdd, spill(), int64(in.Offset)), v.Type.Size())
		load.Flags = ir.ReadOnly
		return load
	})
}

func (f *field) room() int { return round.Up(int(f.Size), 4) }

// chooseSpills keeps as many fields as it can in the push constants.
func (u *unit) chooseSpills(fields []*field) {
	left := int(u.target.MaxPushConstants - u.out.BlockSizes[pushBlock])
	for _, f := range slices.SortedStableFunc(slices.Values(fields), func(a, b *field) int { return a.room() - b.room() }) {
		if left -= f.room(); left < 0 {
			f.Block = spillBlock
		}
	}
}

func (u *unit) place(f *field) {
	f.Offset = u.out.BlockSizes[f.Block]
	u.out.BlockSizes[f.Block] += uint32(f.room())
	u.out.Fields = append(u.out.Fields, f.Field)
	for offset, in := range f.parts {
		in.Offset = f.Offset + uint32(offset)
	}
}
