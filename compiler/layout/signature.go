package layout

// Signature is what is known of a kernel as soon as its program is built.
type Signature struct {
	Name string
	Args []Arg
	// HasArgInfo says whether the arguments' names, type names and qualifiers are known.
	HasArgInfo bool
	// Attributes is the answer to CL_KERNEL_ATTRIBUTES.
	Attributes string
	// RequiredGroupSize is all zero unless the kernel asks for one size.
	RequiredGroupSize    [3]uint32
	RequiredSubgroupSize uint32
	// RequiredSubgroupCount is 0 unless a module of SPIR-V fixes the sub-groups in each group.
	RequiredSubgroupCount uint32
	// NonUniformGroups allows a global size that the local size does not divide.
	NonUniformGroups bool
	// SourceLines asks for a shader that says which line each instruction comes from (-g).
	SourceLines bool
}

// Arg is one parameter of a kernel.
type Arg struct {
	Name, TypeName string
	Kind           ArgKind
	// Size is the size of a ByValue argument. It is 0 if a module does not tell.
	Size uint32
	// Align is the alignment of a ByValue argument or of what a pointer points at.
	Align                     uint32
	Const, Restrict, Volatile bool
	// Pipe marks a GlobalPointer that is a pipe to the application.
	Pipe bool
	// Shape describes an Image argument, and Access that or a pipe.
	Shape  ImageShape
	Access Access
}

// NeedsObject reports whether the argument takes a memory object that cannot be null.
func (a *Arg) NeedsObject() bool { return a.Kind == Image || a.Pipe }

// ArgKind says what clSetKernelArg takes for an argument.
type ArgKind uint8

// The kinds of argument.
const (
	ByValue ArgKind = iota
	GlobalPointer
	ConstantPointer
	LocalPointer
	Image
	Sampler
)

// ImageShape is an OpenCL C image type without its access qualifier.
type ImageShape uint8

// The image shapes. ShapeUnknown is for modules that do not tell.
const (
	ShapeUnknown ImageShape = iota
	Image1D
	Image1DBuffer
	Image1DArray
	Image2D
	Image2DArray
	Image2DDepth
	Image2DArrayDepth
	Image3D
)

// ImageShapes lists those that OpenCL C has a type for.
var ImageShapes = [...]ImageShape{Image1D, Image1DBuffer, Image1DArray, Image2D, Image2DArray, Image2DDepth, Image2DArrayDepth, Image3D}

// Access is a set of ways to use memory.
type Access uint8

// The kinds of access.
const (
	Read Access = 1 << iota
	Write
	ReadWrite = Read | Write
)

// SamplerBits is a sampler's state, as the CLK_ constants of OpenCL C spell it.
type SamplerBits uint32

// The fields of SamplerBits.
const (
	NormalizedCoords      SamplerBits = 0x01
	AddressNone           SamplerBits = 0x00
	AddressClampToEdge    SamplerBits = 0x02
	AddressClamp          SamplerBits = 0x04
	AddressRepeat         SamplerBits = 0x06
	AddressMirroredRepeat SamplerBits = 0x08
	AddressMask           SamplerBits = 0x0e
	FilterNearest         SamplerBits = 0x10
	FilterLinear          SamplerBits = 0x20
)
