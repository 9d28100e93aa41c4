package lower

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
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
func (k *Kernel) fieldPart(b *ir.Builder, in layout.Input, size, offset int, t ir.Type) *ir.Value {
	if t == ir.I64 && !k.Target.Int64 {
		low, high := k.fieldPart(b, in, size, offset, ir.I32), k.fieldPart(b, in, size, offset+4, ir.I32)
		return rewrite.Repack(b, []*ir.Value{low, high}, t)[0]
	}
	f := k.inputs.fields[in]
	if f == nil {
		f = &field{layout.Field{Input: in, Size: uint32(size)}, map[int]*ir.Input{}}
		k.inputs.fields[in] = f
	}
	if f.parts[offset] == nil {
		f.parts[offset] = &ir.Input{Kind: ir.PushInput, Offset: uint32(offset)}
		k.inputs.parts[f.parts[offset]] = f
	}
	return b.OpAux(ir.OpInput, f.parts[offset], t)
}

// field reads a whole I32 or I64 input.
func (k *Kernel) field(b *ir.Builder, source layout.Source, index int, t ir.Type) *ir.Value {
	return k.fieldPart(b, inputOf(source, index), t.Size(), 0, t)
}

// address returns a pointer to a buffer of the runtime; analysis.IsRuntimeBuffer knows it by its flag.
func (k *Kernel) address(b *ir.Builder, source layout.Source) *ir.Value {
	return b.OpFlags(ir.OpIntToPtr, ir.RuntimeBuffer, ir.Pointer(ir.GlobalSpace), k.field(b, source, 0, ir.I64))
}

// CheckBuffer returns a pointer to the buffer that layout.Checks describes.
func (k *Kernel) CheckBuffer(b *ir.Builder) *ir.Value { return k.address(b, layout.CheckBuffer) }

// CheckValue reads a parameter of the kernel's checks, as an I32 or I64.
func (k *Kernel) CheckValue(b *ir.Builder, which layout.CheckParameter, t ir.Type) *ir.Value {
	return k.field(b, layout.CheckValue, int(which), t)
}

func (k *Kernel) internedInput(b *ir.Builder, in ir.Input) *ir.Value {
	if k.inputs.interned[in] == nil {
		k.inputs.interned[in] = &in
	}
	return b.OpAux(ir.OpInput, k.inputs.interned[in], ir.I32)
}

// BuiltIn reads a lane of one of Vulkan's variables, or all of it if lane is -1.
func (k *Kernel) BuiltIn(b *ir.Builder, variable spv.BuiltIn, lane int) *ir.Value {
	return k.internedInput(b, ir.Input{Kind: ir.BuiltInInput, BuiltIn: uint32(variable), Lane: lane})
}

// specID returns the specialisation constant for an input.
func (k *Kernel) specID(in layout.Input, scale int) uint32 {
	id, ok := k.inputs.specs[in]
	if !ok {
		id = uint32(len(k.Out.SpecConstants))
		k.inputs.specs[in] = id
		k.Out.SpecConstants = append(k.Out.SpecConstants, layout.SpecConstant{Input: in, ID: id, Unit: uint32(scale)})
	}
	return id
}

func (k *Kernel) specConstant(b *ir.Builder, id uint32) *ir.Value {
	return k.internedInput(b, ir.Input{Kind: ir.SpecInput, SpecID: id})
}

// The blocks of a kernel's fields.
const (
	pushBlock  = 0
	spillBlock = 1
)

// Inputs puts the fields in use in the push constants, and those that do
// not fit in a buffer, whose address is pushed if it has one.
//
//	v = input @argument7    →   v = load (add (input @spill) 24)
func Inputs(k *Kernel) bool {
	var used []*field
	total := 0
	for v := range k.Body.Values {
		in, _ := v.Aux.(*ir.Input)
		if f := k.inputs.parts[in]; f != nil && !slices.Contains(used, f) {
			used = append(used, f)
			total += f.room()
		}
	}
	// Fields that are a multiple of 8 bytes come first, so that none needs padding.
	slices.SortStableFunc(used, func(a, b *field) int { return a.room()%8 - b.room()%8 })
	k.Out.BlockSizes = []uint32{0}
	if total <= int(k.Target.MaxPushConstants) {
		for _, f := range used {
			k.place(f)
		}
		return false
	}

	k.Out.BlockSizes = []uint32{0, 0}
	b := rewrite.Folding(k.Body)
	spill := inputOf(layout.BlockData, spillBlock)
	if k.Target.DeviceAddresses {
		k.field(b, layout.BlockData, spillBlock, ir.I64)
		k.place(k.inputs.fields[spill])
	}
	k.chooseSpills(used)
	for _, f := range used {
		k.place(f)
	}
	return rewrite.Each(b, func(v *ir.Value) *ir.Value {
		in, _ := v.Aux.(*ir.Input)
		if f := k.inputs.parts[in]; f == nil || f.Block == pushBlock {
			return nil
		}
		return k.loadFrom(b, v.Type, spill, b.Word(int(in.Offset)))
	})
}

func (f *field) room() int { return round.Up(int(f.Size), 4) }

// chooseSpills keeps as many fields as it can in the push constants.
func (k *Kernel) chooseSpills(fields []*field) {
	left := int(k.Target.MaxPushConstants - k.Out.BlockSizes[pushBlock])
	for _, f := range slices.SortedStableFunc(slices.Values(fields), func(a, b *field) int { return a.room() - b.room() }) {
		left -= f.room()
		if left < 0 {
			f.Block = spillBlock
		}
	}
}

func (k *Kernel) place(f *field) {
	f.Offset = k.Out.BlockSizes[f.Block]
	k.Out.BlockSizes[f.Block] += uint32(f.room())
	k.Out.Fields = append(k.Out.Fields, f.Field)
	for offset, in := range f.parts {
		in.Offset = f.Offset + uint32(offset)
	}
}
