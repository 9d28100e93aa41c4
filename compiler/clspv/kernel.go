package clspv

import (
	"regexp"
	"slices"
	"strings"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/internal/round"
)

// kernel is the reflection of one entry point.
type kernel struct {
	layout.Kernel
	signature layout.Signature
	mayPrint  bool
	// variables is the entry point's interface.
	variables []uint32
	described map[uint32]bool
}

// argumentInfo is an ArgumentInfo instruction. The qualifiers have the API's values, or are 0.
type argumentInfo struct {
	name, typeName             string
	address, access, qualifier uint32
}

// The values of the CL_KERNEL_ARG_ qualifiers.
const (
	addressConstant = 0x119d
	accessWriteOnly = 0x11a1

	typeConst    = 1
	typeRestrict = 2
	typeVolatile = 4
)

const flagMayUsePrintf = 1

var attributePattern = regexp.MustCompile(`__attribute__\(\((\w+(?:\([^()]*\))?)\)\)`)

func (r *reader) declareKernel() {
	entry := take(r, r.entries, "an entry point")
	name, next := entry.Text(3)
	k := &kernel{mayPrint: true, variables: entry[next:], described: map[uint32]bool{}}
	k.Entry, k.BlockSizes = name, []uint32{0}
	k.signature = layout.Signature{Name: r.text(), HasArgInfo: true}
	if r.more() {
		k.grow(r.below(maxArguments, "the number of arguments"))
	}
	if r.more() {
		k.mayPrint = r.integer()&flagMayUsePrintf != 0
	}
	if r.more() {
		var attributes []string
		for _, match := range attributePattern.FindAllStringSubmatch(strings.Join(strings.Fields(r.text()), ""), -1) {
			attributes = append(attributes, match[1])
		}
		k.signature.Attributes = strings.Join(attributes, " ")
	}
	r.kernels, r.declared[r.result] = append(r.kernels, k), k
}

// grow makes room for n arguments.
func (k *kernel) grow(n uint32) {
	for len(k.ArgAccess) < int(n) {
		k.signature.Args, k.ArgAccess = append(k.signature.Args, layout.Arg{}), append(k.ArgAccess, 0)
	}
}

func (r *reader) kernel() *kernel {
	if k := take(r, r.declared, "a kernel"); k != nil {
		return k
	}
	return &kernel{described: map[uint32]bool{}}
}

func (r *reader) declareInfo() {
	info := argumentInfo{name: r.text()}
	if r.more() {
		info.typeName = r.text()
	}
	for _, qualifier := range []*uint32{&info.address, &info.access, &info.qualifier} {
		if r.more() {
			*qualifier = r.integer()
		}
	}
	r.infos[r.result] = info
}

// argument takes a kernel and the ordinal of one of its arguments.
func (r *reader) argument() (*kernel, uint32) {
	k, index := r.kernel(), r.below(maxArguments, "the ordinal")
	k.grow(index + 1)
	return k, index
}

// describe records an argument, with the ArgumentInfo that may end its instruction.
func (r *reader) describe(k *kernel, index uint32, arg layout.Arg, access layout.Access) {
	var info argumentInfo
	if r.more() {
		info = take(r, r.infos, "an ArgumentInfo")
	}
	arg.Name, arg.TypeName = info.name, info.typeName
	arg.Const, arg.Restrict, arg.Volatile = info.qualifier&typeConst != 0, info.qualifier&typeRestrict != 0, info.qualifier&typeVolatile != 0
	if arg.Kind == layout.GlobalPointer && info.address == addressConstant {
		arg.Kind, access = layout.ConstantPointer, layout.Read
	}
	if arg.Kind == layout.Image {
		// A storage image that does not say counts as write-only, which asks the least of the image.
		if arg.Access = access; access == layout.ReadWrite && (info.access == accessWriteOnly || info.access == 0) {
			arg.Access = layout.Write
		}
		arg.Shape = imageShapes[info.typeName]
	}
	if k.described[index] {
		r.failf("argument %d is described twice", index)
	}
	k.signature.HasArgInfo = k.signature.HasArgInfo && info.typeName != ""
	k.signature.Args[index], k.ArgAccess[index], k.described[index] = arg, access, true
}

var imageShapes = map[string]layout.ImageShape{
	"image1d_t": layout.Image1D, "image1d_buffer_t": layout.Image1DBuffer, "image1d_array_t": layout.Image1DArray,
	"image2d_t": layout.Image2D, "image2d_array_t": layout.Image2DArray, "image3d_t": layout.Image3D,
}

func boundArgument(kind layout.ArgKind, descriptor layout.DescriptorKind, access layout.Access) handler {
	return func(r *reader) {
		k, index := r.argument()
		input := layout.Input{Source: layout.ArgMemory, Index: index}
		if kind == layout.Sampler {
			input.Source = layout.ArgSampler
		}
		k.Descriptors = append(k.Descriptors, r.descriptor(input, descriptor))
		r.describe(k, index, layout.Arg{Kind: kind}, access)
	}
}

func (r *reader) localArgument() {
	k, index := r.argument()
	constant := layout.SpecConstant{Input: layout.Input{Source: layout.ArgLocalLength, Index: index}, ID: r.integer(), Unit: max(r.integer(), 1)}
	k.SpecConstants = append(k.SpecConstants, constant)
	// An element's alignment divides its size.
	k.LocalAlignment = max(k.LocalAlignment, uint32(round.AlignmentAt(layout.PointerAlignment, int(constant.Unit))))
	r.describe(k, index, layout.Arg{Kind: layout.LocalPointer}, 0)
}

func (r *reader) localVariable() {
	id, size := r.id(), r.below(maxOffset, "the size")
	// Before SPIR-V 1.4 an entry point does not list the variables that it uses.
	listed := r.stripped[spv.HeaderVersion] >= spv.Version(1, 4)
	for _, k := range r.kernels {
		if slices.Contains(k.variables, id) || !listed && len(r.entries) == 1 {
			k.LocalSize += size
		}
	}
}

// A place takes the operands that say which block of a kernel a field is in.
type place func(r *reader, k *kernel) (block uint32)

func pushConstants(*reader, *kernel) uint32 { return 0 }

func buffer(kind layout.DescriptorKind) place {
	return func(r *reader, k *kernel) uint32 {
		d := r.descriptor(layout.Input{Source: layout.BlockData, Index: uint32(len(k.BlockSizes))}, kind)
		for _, old := range k.Descriptors {
			if old.Source == layout.BlockData && old.Set == d.Set && old.Binding == d.Binding {
				return old.Index
			}
		}
		k.Descriptors, k.BlockSizes = append(k.Descriptors, d), append(k.BlockSizes, 0)
		return d.Index
	}
}

func fieldArgument(kind layout.ArgKind, where place) handler {
	return func(r *reader) {
		k, index := r.argument()
		field := r.field(layout.Input{Source: layout.ArgBytes, Index: index}, where(r, k))
		arg, access := layout.Arg{Kind: kind}, layout.Access(0)
		switch {
		case kind != layout.ByValue:
			field.Source, access = layout.ArgMemory, layout.ReadWrite
			r.sized(field, 8)
		case !slices.Contains([]uint32{3, 6, 12, 24}, field.Size):
			// Those sizes may be vectors of three lanes, for which the host passes four.
			arg.Size = field.Size
		}
		k.Fields = append(k.Fields, field)
		r.describe(k, index, arg, access)
	}
}

// argumentFact reads a word that tells a kernel about an image or a sampler.
func argumentFact(source layout.Source, where place) handler {
	return func(r *reader) {
		k, index := r.argument()
		k.Fields = append(k.Fields, r.sized(r.field(layout.Input{Source: source, Index: index}, where(r, k)), 4))
	}
}

// complete adds to a kernel what the module says of all of them.
func (r *reader) complete(k *kernel, target *layout.Target) {
	k.SPIRV, k.Constants, k.UsesGlobals = r.stripped, r.shared.Constants, r.globals != nil
	k.Untraceable = slices.Contains(r.capabilities, spv.CapabilityPhysicalStorageBufferAddresses)
	if slices.Contains(r.capabilities, spv.CapabilityGroupNonUniform) {
		k.SubgroupSize = target.SubgroupSize
	}
	k.include(&r.shared)
	if k.mayPrint && len(r.printing.Fields)+len(r.printing.Descriptors) > 0 {
		k.include(&r.printing)
		k.Printf = &layout.Printf{Formats: r.formats}
	}
	for _, f := range k.Fields {
		k.BlockSizes[f.Block] = max(k.BlockSizes[f.Block], (f.Offset+f.Size+3)&^3)
		r.applyField(k, f)
	}
	k.Divisible = r.sharing.divisible(k)
	if len(k.described) != len(k.ArgAccess) {
		r.failf("the reflection does not describe every argument of %q", k.signature.Name)
	}
	if k.BlockSizes[0] > target.MaxPushConstants {
		r.failf("%q needs %d bytes of push constants, and the device has %d", k.signature.Name, k.BlockSizes[0], target.MaxPushConstants)
	}
}

func (k *kernel) include(inputs *layout.Kernel) {
	k.Fields = append(k.Fields, inputs.Fields...)
	k.Descriptors = append(k.Descriptors, inputs.Descriptors...)
	k.SpecConstants = append(k.SpecConstants, inputs.SpecConstants...)
}

// applyField checks a field against the kernel's arguments, and draws its consequences.
func (r *reader) applyField(k *kernel, f layout.Field) {
	want := layout.Image
	switch f.Source {
	case layout.RegionOffset, layout.RegionGroupOffset:
		k.signature.NonUniformGroups = true
		return
	case layout.ArgSampler:
		// A kernel that asks for a sampler's state normalises the coordinates itself.
		for i, d := range k.Descriptors {
			if d.Input == f.Input {
				k.Descriptors[i].Source = layout.ArgNormalSampler
			}
		}
		want = layout.Sampler
	case layout.ArgChannelOrder, layout.ArgChannelType:
	default:
		return
	}
	if k.signature.Args[f.Index].Kind != want {
		r.failf("the reflection is mistaken about the kind of argument %d of %q", f.Index, k.signature.Name)
	}
}
