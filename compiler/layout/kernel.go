package layout

import "slices"

// Variant selects one lowering of a kernel. The zero value serves most launches.
type Variant struct {
	// WideIndex is needed when a global offset plus the global size reaches 1<<31.
	WideIndex bool
	// UnalignedPointers is needed when a pointer argument is not a multiple of
	// PointerAlignment, as an SVM pointer may be.
	UnalignedPointers bool
	// AliasedPointers is needed when two pointer arguments are in one allocation.
	// Without it, what a kernel does not write through one argument is constant.
	AliasedPointers bool
	// Unbindable is needed, where the target binds buffers and has addresses too, when a pointer argument is
	// shared virtual memory, points into the middle of a buffer, or has more than MaxStorageRange bytes.
	Unbindable bool
	// ImageFormats has one byte for each argument: InMemory, or the SPIR-V ImageFormat
	// of an image that the target needs a format for, else 0. It is empty if all would be 0.
	ImageFormats string
	// GuardRange asks for Kernel.GuardsRange, of a kernel that ignores groups.
	GuardRange bool
	// CoarseFiltering is needed when an image that may be sampled has a format
	// that samplers cannot filter, or filter less exactly than OpenCL allows.
	CoarseFiltering bool
	// HostPointers is needed once the context has a host allocation whose pointer is not its device address.
	HostPointers bool
	// CopiesCalls gives each call its own copy of the function, in a kernel with Usage.SharesCalls.
	CopiesCalls bool
	// SubgroupSize, unless 0, takes the place of the usual size of sub-group.
	SubgroupSize uint32
	// ExtraPrintf is the number of bytes by which the printf buffer should exceed PrintfBufferSize.
	ExtraPrintf uint32
	// Constants has the values of some of Usage.Specializable.
	Constants Constants
}

// CentreSampler is the LiteralSampler with which a kernel fetches single texels. It
// scales their coordinates by ArgPaddedWidth and its fellows, and so allows padding.
const CentreSampler = AddressClampToEdge | NormalizedCoords

// InMemory in Variant.ImageFormats makes a kernel reach an image as plain memory. The image's
// ArgMemory, as a Field or a StorageBuffer, is then its pixels, which lie with no gaps.
const InMemory = 0xff

// ImageFormats returns Variant.ImageFormats for a kernel, given the byte of each of its images.
func (t *Target) ImageFormats(s *Signature, formatOf func(arg int) byte) string {
	if t.ReadWithoutFormat && t.WriteWithoutFormat && !t.ImagesInMemory {
		return ""
	}
	var formats []byte
	crowded := t.ImagesInMemory && s.writableImages() > t.MaxStorageImages
	for i := range s.Args {
		arg := &s.Args[i]
		writes := arg.Access&Write != 0
		if arg.Kind != Image || !writes && arg.Shape != Image1DBuffer {
			continue
		}
		format := formatOf(i)
		if writes && crowded {
			format = InMemory
		}
		named := writes && !t.WriteWithoutFormat || arg.Access == ReadWrite && !t.ReadWithoutFormat
		if format != InMemory && !named {
			continue
		}
		if formats == nil {
			formats = make([]byte, len(s.Args))
		}
		formats[i] = format
	}
	return string(formats)
}

func (s *Signature) writableImages() (count uint32) {
	for i := range s.Args {
		if s.Args[i].Kind == Image && s.Args[i].Access&Write != 0 {
			count++
		}
	}
	return count
}

// PointerAlignment is the alignment, in bytes, that kernels assume of their pointer arguments.
const PointerAlignment = 16

// PointerAlignment returns what the variant may assume of them.
func (v Variant) PointerAlignment() int {
	if v.UnalignedPointers {
		return 1
	}
	return PointerAlignment
}

// Kernel is a Vulkan compute shader and the places of its inputs. It is
// immutable, and plain data so that it can be cached.
type Kernel struct {
	SPIRV []uint32
	Entry string

	// BlockSizes has the size of each block of Fields. Block 0 is the push
	// constants. Any other is a buffer, filled for each dispatch, that a
	// BlockData field or descriptor refers to.
	BlockSizes    []uint32
	Fields        []Field
	Descriptors   []Descriptor
	SpecConstants []SpecConstant

	// ArgAccess says, for each argument, how the kernel may use its memory.
	ArgAccess []Access
	// Untraceable is set if the kernel may touch global memory that is not
	// reached from an argument, such as through a pointer that it loaded.
	Untraceable bool
	// Divisible is set if a launch may be run as slices, each after the last has ended, in group
	// order: no group waits for a later one, and a dispatch of some groups gets the right ids.
	Divisible bool

	// Constants is read-only data of this kernel, or nil.
	Constants *Data
	// UsesGlobals is set if the kernel refers to its program's variables.
	UsesGlobals bool
	Printf      *Printf

	// LocalSize counts local memory other than that of LocalPointer arguments.
	LocalSize, PrivateSize uint32
	// ScratchSize is the part of PrivateSize that lies in a buffer of the runtime's.
	ScratchSize uint32
	// LocalAlignment is the greatest alignment of the local arrays. A driver may lay them
	// out in any order, so each counts as a multiple of it.
	LocalAlignment uint32
	// MaxGroupSize is the most work-items that a group of this kernel may have, or 0 if only the device limits that.
	MaxGroupSize uint32
	// GuardsRange is set if work-items past the global size do nothing, so that one pipeline serves launches of any size.
	GuardsRange bool
	// NearestSamplers is set if the kernel filters by itself, and wants every sampler bound without its linear filter.
	NearestSamplers bool
	// SubgroupSize is the size that Vulkan's sub-groups must have, or 0 if any will do.
	SubgroupSize uint32
	// FlatGroups is set if Vulkan sees each group as one row of work-items.
	FlatGroups bool
	// Checks is nil unless the target asks for any, and the built-in compiler made the kernel.
	Checks *Checks
	// Failures describes each way in which a work-item can fail the launch. It does so by storing
	// one more than the index in FailureReport, a zeroed word.
	Failures []string
	// Warnings are lines for the build log.
	Warnings []string
}

// MapsPointers reports whether the kernel reads the input PointerMap.
func (k *Kernel) MapsPointers() bool {
	return slices.ContainsFunc(k.Fields, func(f Field) bool { return f.Source == PointerMap })
}

// GroupLimit returns the most work-items that a group of a kernel can have.
func (t *Target) GroupLimit(k *Kernel) uint32 {
	if k.MaxGroupSize != 0 {
		return k.MaxGroupSize
	}
	return t.MaxGroupSize
}

// Input names a value that the runtime supplies.
type Input struct {
	Source Source
	// Index is an argument, a dimension or a block, as the source says.
	Index uint32
}

// Source is a kind of Input.
type Source uint8

// Indexing says what the Index of an Input names.
type Indexing uint8

// The ways to index.
const (
	NotIndexed Indexing = iota
	ByArgument
	ByDimension
	BySamplerBits
	ByBlock
)

// Indexing returns what the index of such an input names.
func (s Source) Indexing() Indexing {
	switch s {
	case ArgBytes, ArgMemory, ArgMemorySize, ArgSampler, ArgNormalSampler, ArgLocalLength,
		ArgChannelOrder, ArgChannelType, ArgImageWidth, ArgImageHeight, ArgImageDepth, ArgImageLayers,
		ArgPaddedWidth, ArgPaddedHeight, ArgPaddedDepth:
		return ByArgument
	case LocalSize, FlatLocalSize, EnqueuedLocalSize, GlobalSize, GlobalOffset, GroupCount, RegionOffset, RegionGroupOffset:
		return ByDimension
	case LiteralSampler:
		return BySamplerBits
	case BlockData:
		return ByBlock
	default:
		return NotIndexed
	}
}

// IsMemory reports whether such an input is a buffer or an image.
func (s Source) IsMemory() bool {
	switch s {
	case ArgMemory, BlockData, ConstantData, GlobalData, PrintfBuffer, CheckBuffer, FailureReport, Scratch, PointerMap:
		return true
	default:
		return false
	}
}

// Known reports whether s is one of the sources below.
func (s Source) Known() bool { return s < sourceCount }

// A launch may be split into regions, each one dispatch with one local size.
// Memory gives its address to a Field and itself to a Descriptor.
const (
	// Index is an argument.
	ArgBytes         Source = iota // the bytes of a ByValue argument
	ArgMemory                      // a buffer, SVM pointer or image; address 0 for null
	ArgMemorySize                  // bytes from ArgMemory to the end of its buffer
	ArgSampler                     // the sampler as given; SamplerBits in a Field or SpecConstant
	ArgNormalSampler               // the same sampler, but with normalised coordinates
	ArgLocalLength                 // a LocalPointer's size in units of SpecConstant.Unit, rounded up
	ArgChannelOrder                // an image's cl_channel_order
	ArgChannelType                 // an image's cl_channel_type
	ArgImageWidth                  // an image's sizes
	ArgImageHeight
	ArgImageDepth
	ArgImageLayers

	// Index is a dimension.
	LocalSize         // of this region
	EnqueuedLocalSize // of the launch
	GlobalSize        // of the launch
	GlobalOffset      // of the launch
	GroupCount        // of the launch
	RegionOffset      // the global id, with the global offset, of the region's first work-item
	RegionGroupOffset // the id of the region's first work-group

	// Index is SamplerBits.
	LiteralSampler

	// Index is a block.
	BlockData

	// Index is unused.
	WorkDim
	SubgroupMaxSize
	ConstantData // Kernel.Constants
	GlobalData   // the program's variables, shared by its kernels
	PrintfBuffer // see Printf
	CheckBuffer  // see Checks

	// Index is a dimension.
	FlatLocalSize // the LocalSize of a kernel with FlatGroups, as Vulkan sees it

	// Index is an argument.
	ArgPaddedWidth // the sizes of the Vulkan image that stands for an image; see CentreSampler
	ArgPaddedHeight
	ArgPaddedDepth

	// Index is unused.
	FailureReport // see Kernel.Failures
	Scratch       // Kernel.ScratchSize bytes for each work-item of the region
	PointerMap    // see PointerTree

	// Index is a CheckParameter.
	CheckValue

	sourceCount
)

// Field is an input that is written, little-endian, to a block.
type Field struct {
	Input
	Block, Offset, Size uint32
}

// Descriptor is an input that is bound through a descriptor set.
type Descriptor struct {
	Input
	Kind         DescriptorKind
	Set, Binding uint32
}

// DescriptorKind is a Vulkan descriptor type.
type DescriptorKind uint8

// The descriptor types.
const (
	StorageBuffer DescriptorKind = iota
	UniformBuffer
	SampledImage
	StorageImage
	UniformTexelBuffer
	StorageTexelBuffer
	SamplerState
)

// SpecConstant is a 32-bit input that is fixed when a pipeline is made.
type SpecConstant struct {
	Input
	ID uint32
	// Unit is the element size for ArgLocalLength.
	Unit uint32
}

// Data is the initial content of a buffer.
type Data struct {
	Bytes []byte
	// Relocations are the offsets of 64-bit words to which the buffer's own
	// device address must be added.
	Relocations []uint32
}

// PrintfBufferSize is the usual size in bytes of the buffer that one launch prints to.
const PrintfBufferSize = 1 << 20

// Printf describes a kernel's printf buffer. The runtime zeroes the buffer.
// Its first word counts the words that work-items asked for after it, and may
// exceed what fitted. Each record is a word with a format's id, then the arguments.
type Printf struct {
	Formats []PrintfFormat
	// StringsInConstants says that the word of a %s argument is an offset into
	// Kernel.Constants. Otherwise it is the id of a format.
	StringsInConstants bool
	// Truncates says that floats and halves are printed rounded toward zero, as the device computes them.
	Truncates bool
	// Extra is the number of bytes by which the buffer exceeds PrintfBufferSize.
	Extra uint32
}

// PrintfFormat is one call of printf.
type PrintfFormat struct {
	ID   uint32
	Text string
	// ArgSizes has each argument's size in bytes, a multiple of 4. A scalar
	// floating-point argument is a float or a double according to its size.
	// Vector elements are packed at their own size.
	ArgSizes []uint32
}
