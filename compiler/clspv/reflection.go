package clspv

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// The instructions that are newer than the grammar in Debian 12.
const (
	normalizedSamplerMaskPushConstant spv.Clspv = 41
	workgroupVariableSize             spv.Clspv = 42
)

// A handler takes in one reflection instruction.
type handler func(r *reader)

var handlers = map[spv.Clspv]handler{
	spv.ClspvKernel:       (*reader).declareKernel,
	spv.ClspvArgumentInfo: (*reader).declareInfo,
	spv.ClspvPropertyRequiredWorkgroupSize: func(r *reader) {
		r.kernel().signature.RequiredGroupSize = [3]uint32{r.integer(), r.integer(), r.integer()}
	},
	workgroupVariableSize: (*reader).localVariable,

	spv.ClspvArgumentStorageBuffer:      boundArgument(layout.GlobalPointer, layout.StorageBuffer, layout.ReadWrite),
	spv.ClspvArgumentUniform:            boundArgument(layout.ConstantPointer, layout.UniformBuffer, layout.Read),
	spv.ClspvArgumentSampledImage:       boundArgument(layout.Image, layout.SampledImage, layout.Read),
	spv.ClspvArgumentStorageImage:       boundArgument(layout.Image, layout.StorageImage, layout.ReadWrite),
	spv.ClspvArgumentUniformTexelBuffer: boundArgument(layout.Image, layout.UniformTexelBuffer, layout.Read),
	spv.ClspvArgumentStorageTexelBuffer: boundArgument(layout.Image, layout.StorageTexelBuffer, layout.ReadWrite),
	spv.ClspvArgumentSampler:            boundArgument(layout.Sampler, layout.SamplerState, 0),
	spv.ClspvArgumentWorkgroup:          (*reader).localArgument,

	spv.ClspvArgumentPodPushConstant:     fieldArgument(layout.ByValue, pushConstants),
	spv.ClspvArgumentPodUniform:          fieldArgument(layout.ByValue, buffer(layout.UniformBuffer)),
	spv.ClspvArgumentPodStorageBuffer:    fieldArgument(layout.ByValue, buffer(layout.StorageBuffer)),
	spv.ClspvArgumentPointerPushConstant: fieldArgument(layout.GlobalPointer, pushConstants),
	spv.ClspvArgumentPointerUniform:      fieldArgument(layout.GlobalPointer, buffer(layout.UniformBuffer)),

	spv.ClspvImageArgumentInfoChannelOrderPushConstant:    argumentFact(layout.ArgChannelOrder, pushConstants),
	spv.ClspvImageArgumentInfoChannelDataTypePushConstant: argumentFact(layout.ArgChannelType, pushConstants),
	spv.ClspvImageArgumentInfoChannelOrderUniform:         argumentFact(layout.ArgChannelOrder, buffer(layout.UniformBuffer)),
	spv.ClspvImageArgumentInfoChannelDataTypeUniform:      argumentFact(layout.ArgChannelType, buffer(layout.UniformBuffer)),
	normalizedSamplerMaskPushConstant:                     argumentFact(layout.ArgSampler, pushConstants),

	spv.ClspvSpecConstantWorkgroupSize:   specConstants(layout.LocalSize, 3),
	spv.ClspvSpecConstantGlobalOffset:    specConstants(layout.GlobalOffset, 3),
	spv.ClspvSpecConstantWorkDim:         specConstants(layout.WorkDim, 1),
	spv.ClspvSpecConstantSubgroupMaxSize: specConstants(layout.SubgroupMaxSize, 1),

	spv.ClspvPushConstantGlobalOffset:      dimensions(layout.GlobalOffset),
	spv.ClspvPushConstantEnqueuedLocalSize: dimensions(layout.EnqueuedLocalSize),
	spv.ClspvPushConstantGlobalSize:        dimensions(layout.GlobalSize),
	spv.ClspvPushConstantRegionOffset:      dimensions(layout.RegionOffset),
	spv.ClspvPushConstantNumWorkgroups:     dimensions(layout.GroupCount),
	spv.ClspvPushConstantRegionGroupOffset: dimensions(layout.RegionGroupOffset),

	spv.ClspvConstantDataStorageBuffer:               constants(described(layout.StorageBuffer)),
	spv.ClspvConstantDataUniform:                     constants(described(layout.UniformBuffer)),
	spv.ClspvConstantDataPointerPushConstant:         constants(addressed),
	spv.ClspvProgramScopeVariablesStorageBuffer:      variables(described(layout.StorageBuffer)),
	spv.ClspvProgramScopeVariablePointerPushConstant: variables(addressed),
	spv.ClspvProgramScopeVariablePointerRelocation:   (*reader).relocation,
	spv.ClspvLiteralSampler:                          (*reader).literalSampler,

	spv.ClspvPrintfInfo:                      (*reader).printfFormat,
	spv.ClspvPrintfBufferStorageBuffer:       printfBuffer(described(layout.StorageBuffer)),
	spv.ClspvPrintfBufferPointerPushConstant: printfBuffer(addressed),
}

// reader collects a module's reflection. After a fault its methods return
// harmless values, and err has the first.
type reader struct {
	*module
	err error
	// result and operands are those of the present instruction that have not been taken yet.
	result   uint32
	operands []uint32

	kernels  []*kernel
	declared map[uint32]*kernel
	infos    map[uint32]argumentInfo
	// shared has the inputs of every kernel, and printing those of the kernels that may print.
	shared, printing layout.Kernel
	formats          []layout.PrintfFormat
	globals          *layout.Data
	relocations      []relocation
}

type relocation struct{ object, pointer, size uint32 }

func (m *module) reflect(target *layout.Target) (*Program, error) {
	r := &reader{module: m, declared: map[uint32]*kernel{}, infos: map[uint32]argumentInfo{}}
	for _, in := range m.reflection {
		which := spv.Clspv(in[4])
		handle := handlers[which]
		if handle == nil {
			return nil, fmt.Errorf("the instruction %v of NonSemantic.ClspvReflection is unknown to this release", which)
		}
		r.result, r.operands = in.Result(), in[5:]
		if handle(r); r.err != nil {
			return nil, fmt.Errorf("the reflection instruction %v: %w", which, r.err)
		}
	}
	if len(r.kernels) != len(m.entries) {
		return nil, errors.New("the module's entry points are not described by clspv's reflection")
	}
	r.relocate()
	program := &Program{Globals: r.globals}
	for _, k := range r.kernels {
		r.complete(k, target)
		program.Signatures, program.Kernels = append(program.Signatures, &k.signature), append(program.Kernels, &k.Kernel)
	}
	r.checkDescriptors()
	if r.err != nil {
		return nil, r.err
	}
	return program, nil
}

func (r *reader) failf(format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf(format, args...)
	}
}

func (r *reader) more() bool { return len(r.operands) > 0 }

func (r *reader) id() uint32 {
	if !r.more() {
		r.failf("an operand is missing")
		return 0
	}
	id := r.operands[0]
	r.operands = r.operands[1:]
	return id
}

// take looks the next operand up in a table.
func take[T any](r *reader, table map[uint32]T, what string) T {
	id := r.id()
	v, ok := table[id]
	if !ok {
		r.failf("%%%d is not %s", id, what)
	}
	return v
}

func (r *reader) integer() uint32 { return take(r, r.integers, "a 32-bit constant") }
func (r *reader) text() string    { return take(r, r.strings, "a string") }

// below takes an integer that has a limit.
func (r *reader) below(limit uint32, what string) uint32 {
	n := r.integer()
	if n >= limit {
		r.failf("%s %d is too large", what, n)
		return 0
	}
	return n
}

// The limits are beyond those of any device, and keep sums and tables small.
const (
	maxSets      = 32
	maxBindings  = 1 << 16
	maxArguments = 1 << 12
	maxOffset    = 1 << 24
)

func (r *reader) descriptor(input layout.Input, kind layout.DescriptorKind) layout.Descriptor {
	return layout.Descriptor{Input: input, Kind: kind, Set: r.below(maxSets, "the set"), Binding: r.below(maxBindings, "the binding")}
}

func (r *reader) field(input layout.Input, block uint32) layout.Field {
	return layout.Field{Input: input, Block: block, Offset: r.below(maxOffset, "the offset"), Size: r.below(maxOffset, "the size")}
}

// sized returns f, which must have that size.
func (r *reader) sized(f layout.Field, size uint32) layout.Field {
	if f.Size != size {
		r.failf("the size is %d and not %d", f.Size, size)
	}
	return f
}

func specConstants(source layout.Source, count uint32) handler {
	return func(r *reader) {
		for i := range count {
			input := layout.Input{Source: source, Index: i}
			r.shared.SpecConstants = append(r.shared.SpecConstants, layout.SpecConstant{Input: input, ID: r.integer()})
		}
	}
}

// dimensions reads a push constant that has a word for each dimension.
func dimensions(source layout.Source) handler {
	return func(r *reader) {
		whole := r.sized(r.field(layout.Input{}, 0), 12)
		for i := range uint32(3) {
			input := layout.Input{Source: source, Index: i}
			r.shared.Fields = append(r.shared.Fields, layout.Field{Input: input, Offset: whole.Offset + 4*i, Size: 4})
		}
	}
}

// A route reads how one of the module's own buffers reaches the kernels.
type route func(r *reader, k *layout.Kernel, source layout.Source)

func described(kind layout.DescriptorKind) route {
	return func(r *reader, k *layout.Kernel, source layout.Source) {
		k.Descriptors = append(k.Descriptors, r.descriptor(layout.Input{Source: source}, kind))
	}
}

func addressed(r *reader, k *layout.Kernel, source layout.Source) {
	k.Fields = append(k.Fields, r.sized(r.field(layout.Input{Source: source}, 0), 8))
}

// data takes a buffer's content, of which there must have been none before.
func (r *reader) data(before *layout.Data) *layout.Data {
	bytes, err := hex.DecodeString(r.text())
	if err != nil || len(bytes) == 0 || before != nil {
		r.failf("the data is not hexadecimal, or is given twice")
	}
	return &layout.Data{Bytes: bytes}
}

func constants(reach route) handler {
	return func(r *reader) {
		reach(r, &r.shared, layout.ConstantData)
		r.shared.Constants = r.data(r.shared.Constants)
	}
}

func variables(reach route) handler {
	return func(r *reader) {
		reach(r, &r.shared, layout.GlobalData)
		r.globals = r.data(r.globals)
	}
}

func (r *reader) relocation() {
	r.relocations = append(r.relocations, relocation{r.integer(), r.integer(), r.integer()})
}

func (r *reader) relocate() {
	for _, rel := range r.relocations {
		if r.globals == nil || rel.size != 8 || int(rel.pointer)+8 > len(r.globals.Bytes) {
			r.failf("a pointer in the program's variables is misplaced or is not 64 bits wide")
			return
		}
		binary.LittleEndian.PutUint64(r.globals.Bytes[rel.pointer:], uint64(rel.object))
		r.globals.Relocations = append(r.globals.Relocations, rel.pointer)
	}
}

func (r *reader) literalSampler() {
	d := r.descriptor(layout.Input{Source: layout.LiteralSampler}, layout.SamplerState)
	d.Index = r.integer()
	r.shared.Descriptors = append(r.shared.Descriptors, d)
}

func (r *reader) printfFormat() {
	format := layout.PrintfFormat{ID: r.integer(), Text: r.text()}
	for r.more() {
		format.ArgSizes = append(format.ArgSizes, (r.below(layout.PrintfBufferSize, "the size")+3)&^3)
	}
	r.formats = append(r.formats, format)
}

func printfBuffer(reach route) handler {
	return func(r *reader) {
		reach(r, &r.printing, layout.PrintfBuffer)
		r.below(layout.PrintfBufferSize+1, "the size of the printf buffer")
	}
}

// checkDescriptors makes sure that no variable would be left unbound.
func (r *reader) checkDescriptors() {
	type slot struct{ set, binding uint32 }
	known := map[slot]bool{}
	all := slices.Clone(r.printing.Descriptors)
	for _, k := range r.kernels {
		all = append(all, k.Descriptors...)
	}
	for _, d := range all {
		known[slot{d.Set, d.Binding}] = true
	}
	for id, binding := range r.bindings {
		if !known[slot{r.sets[id], binding}] {
			r.failf("the reflection does not describe all of the module's descriptors")
		}
	}
}
