// Package layout is the contract between the compilers and the runtime: what a
// device offers (Target), what a kernel asks of its caller (Signature), and
// where a lowered kernel expects each input (Kernel). It imports nothing of Scoria.
package layout

import (
	"slices"
	"strings"
)

// Target is everything that the compilers know about a device. Targets that
// print alike with %#v give identical output.
type Target struct {
	Capabilities
	Tuning
	Faults

	// Provisional holds once a Fact has been given its safe answer for want of a
	// true one. Code lowered by then is right, but not worth storing.
	Provisional Fact
	// ChosenSubgroupSize, unless 0, is the user's size of sub-group for kernels that require none.
	ChosenSubgroupSize uint32
	// SubgroupsAreRows is set if the user wants those of such kernels to be the rows of their groups, where they can be.
	SubgroupsAreRows bool
	// Adreno is set where the device goes by that name, from which programs expect Qualcomm's extensions.
	Adreno bool
	// MisalignedPointers makes accesses of global memory right whatever their address.
	MisalignedPointers bool
	// BoundsCheck makes kernels report and suppress accesses outside their variables and images.
	BoundsCheck bool
	// FullCheck makes them do that, and report data races, reads of unset local memory and divergent barriers too.
	FullCheck bool
	// DisabledPasses is a comma-separated list of optional compiler passes to leave out.
	DisabledPasses string
}

// Disables reports whether DisabledPasses names a pass.
func (t *Target) Disables(pass string) bool {
	return t.DisabledPasses != "" && slices.Contains(strings.Split(t.DisabledPasses, ","), pass)
}

// ChecksKernels reports whether kernels are to have Checks.
func (t *Target) ChecksKernels() bool { return t.BoundsCheck || t.FullCheck }

// BindsBuffers reports whether kernels may reach their buffers through descriptors.
func (t *Target) BindsBuffers() bool { return t.PreferBindings || !t.DeviceAddresses }

// Capabilities are what a device can do. Without one, code emulates it or is refused.
type Capabilities struct {
	// SPIRVVersion is the newest accepted module version, as in a module's header.
	SPIRVVersion uint32

	// DeviceAddresses lets shaders reach memory by its address. Without
	// them the runtime makes addresses up, which serve only to tell buffers apart.
	DeviceAddresses  bool
	VariablePointers bool
	NonSemanticInfo  bool
	// UniformStandardLayout allows std430 uniform buffers.
	UniformStandardLayout bool
	// ExplicitLocalLayout is SPV_KHR_workgroup_memory_explicit_layout, which needs SPIR-V 1.4.
	ExplicitLocalLayout bool
	// MemoryModel is the Vulkan memory model, with device scope.
	MemoryModel bool

	Int8, Int16, Int64  bool
	Storage8, Storage16 bool
	// Int64Atomics covers both buffers and local memory.
	Int64Atomics bool
	// AtomicAddFloat32 and AtomicAddFloat64 cover buffers.
	AtomicAddFloat32, AtomicAddFloat64 bool
	IntegerDotProduct                  bool
	// SubgroupClock and DeviceClock are the scopes at which a shader can read a clock.
	SubgroupClock, DeviceClock bool
	// LongHighProduct holds where the driver computes the high half of a 64-bit product.
	LongHighProduct Fact

	Float16, Float32, Float64 Float
	// ComparesNaN holds where comparisons of floats and doubles honour infinities and NaN.
	ComparesNaN Fact
	// RoundsWhenDividing holds where a kernel that divides floats must still ask for them to round to even.
	// Elsewhere that is the driver's habit, and asking may buy a correctly rounded division at three times the cost.
	RoundsWhenDividing Fact
	// RoundingKeepsDenormals is set where asking for that stops some operations from flushing denormals, so no kernel should.
	RoundingKeepsDenormals bool
	// FastMathModes is SPV_KHR_float_controls2, whose modes cover GLSL's instructions too.
	FastMathModes bool
	// SpecialValues holds where NMin, NMax, Sqrt, InverseSqrt and the instructions that round
	// to whole numbers give IEEE's results for NaN, infinities and zeros.
	SpecialValues Fact
	// DenormalFunctions holds where float division, Sqrt, InverseSqrt, Floor and Ceil
	// keep denormals, which Float32.PreserveDenormals does not promise.
	DenormalFunctions Fact

	Images bool
	// ReadWithoutFormat and WriteWithoutFormat are about storage images. Without
	// either, Variant.ImageFormats names the formats.
	ReadWithoutFormat, WriteWithoutFormat bool
	// SwappedBGRA is set where BGRA images are RGBA ones to Vulkan, so that kernels swap two channels of storage images.
	SwappedBGRA bool
	// ImagesInMemory is set where Variant.ImageFormats may have InMemory: for an image that cannot be
	// bound, and for all that a kernel writes if they are more than MaxStorageImages.
	ImagesInMemory   bool
	MaxStorageImages uint32
	// PreciseFiltering means that the samplers' linear filter is within OpenCL's
	// limits. Without it kernels filter by themselves.
	PreciseFiltering Fact

	// SubgroupSize is the usual size of the hardware's sub-groups, or 0 if they are not to be used.
	SubgroupSize uint32
	SubgroupOps  SubgroupOps
	// SubgroupControl is zero unless a pipeline can ask for other sizes.
	SubgroupControl SubgroupControl
	// OrderedSubgroups holds where a group of one row fills the hardware's sub-groups in the order of its ids.
	OrderedSubgroups Fact
	// FullSubgroups means that a group may be one row of any size, and that whole sub-groups fill it if they can.
	FullSubgroups bool
	// SubgroupReconvergence is SPV_KHR_subgroup_uniform_control_flow. Without it, only whole groups are promised to reconverge.
	SubgroupReconvergence bool

	MaxPushConstants uint32
	MaxUniformBuffer uint32
	MaxLocalMemory   uint32
	MaxGroupSize     uint32
	// A kernel can bind MaxStorageBuffers, each of MaxStorageRange bytes, which is at most 1<<31.
	MaxStorageBuffers, MaxStorageRange uint32

	// Embedded is set where a limit is below those of OpenCL's full profile.
	Embedded bool
}

// Float describes one floating-point width.
type Float struct {
	Supported bool
	// The execution modes that the device offers. Rounding chooses between the last two.
	PreserveSignedZeroInfNaN, PreserveDenormals, RoundToEven, RoundToZero bool
	// Truncates means that arithmetic may round toward zero, and not to the nearest.
	Truncates Fact
	// EmulateTruncation makes the compiler truncate for a driver that cannot, to imitate one that must.
	EmulateTruncation bool
	// FusedFMA means that an instruction multiplies and adds with one rounding:
	// that of SPV_KHR_fma with ExactFMAInstruction, else GLSL's Fma.
	FusedFMA            Fact
	ExactFMAInstruction bool
	// ExactDivision means that division and square root are correctly rounded.
	ExactDivision Fact
	// AccurateNative means that Exp2, Log2, Sin, Cos, Sqrt and InverseSqrt stay within
	// Vulkan's limits over their whole range, and give IEEE's results for special arguments.
	AccurateNative Fact
}

// Rounding is an execution mode for the rounding of one width.
type Rounding uint8

// The roundings. With AnyRounding, the driver chooses.
const (
	AnyRounding Rounding = iota
	ToNearestEven
	TowardZero
)

// Rounding returns the mode that shaders ask for.
func (f Float) Rounding() Rounding {
	switch {
	case f.RoundToZero && f.Truncates.Holds():
		return TowardZero
	case f.RoundToEven:
		return ToNearestEven
	}
	return AnyRounding
}

// FloatOf returns the description of the floating-point type with that many bits.
func (t *Capabilities) FloatOf(bits int) Float {
	switch bits {
	case 16:
		return t.Float16
	case 64:
		return t.Float64
	}
	return t.Float32
}
