// Package layout is the contract between the compilers and the runtime: what a
// device offers (Target), what a kernel asks of its caller (Signature), and
// where a lowered kernel expects each input (Kernel). It imports nothing of Scoria.
package layout

// Target is everything that the compilers know about a device. It is
// comparable, and equal targets give identical output.
type Target struct {
	// SPIRVVersion is the newest accepted module version, as in a module's header.
	SPIRVVersion uint32

	// DeviceAddresses is required by the built-in compiler.
	DeviceAddresses  bool
	VariablePointers bool
	NonSemanticInfo  bool
	// UniformStandardLayout allows std430 uniform buffers.
	UniformStandardLayout bool
	// MemoryModel is the Vulkan memory model, with device scope.
	MemoryModel bool

	Int8, Int16, Int64  bool
	Storage8, Storage16 bool
	// Int64Atomics covers both buffers and local memory.
	Int64Atomics bool
	// AtomicAddFloat32 and AtomicAddFloat64 cover buffers.
	AtomicAddFloat32, AtomicAddFloat64 bool
	IntegerDotProduct                  bool
	// LongHighProduct is set where the driver computes the high half of a 64-bit product well.
	LongHighProduct bool

	Float16, Float32, Float64 Float

	Images bool
	// ReadWithoutFormat and WriteWithoutFormat are about storage images. Without
	// either, Variant.ImageFormats names the formats.
	ReadWithoutFormat, WriteWithoutFormat bool
	// SwappedBGRA is set where BGRA images are RGBA ones to Vulkan, so that kernels swap two channels.
	SwappedBGRA bool
	// PreciseFiltering means that the samplers' linear filter is within OpenCL's
	// limits. Without it kernels filter by themselves.
	PreciseFiltering bool
	// FetchBySampler is set where sampling the centre of a texel is quicker than fetching it.
	FetchBySampler bool

	// SubgroupSize is the size of every sub-group of a pipeline, or 0 if
	// sub-groups are not to be used.
	SubgroupSize uint32
	SubgroupOps  SubgroupOps

	MaxPushConstants uint32
	MaxUniformBuffer uint32
	MaxLocalMemory   uint32
	MaxGroupSize     uint32

	// Embedded is set where a limit is below those of OpenCL's full profile.
	Embedded bool
	// SoftwareDevice is set where kernels run on the host's processor, so that
	// code size costs more than branches do.
	SoftwareDevice bool
	// OmitFences is set where memory is ordered anyway and the driver takes a
	// fence, or an ordered atomic operation, for a work-group barrier.
	OmitFences bool
	// IdleLoads is set where the driver may load from memory in code that no
	// work-item runs. It needs sub-group ballots.
	IdleLoads bool
	// DerivedIDs is set where sub-groups hold consecutive work-items, and the
	// driver's own work-item ids cost more than ids made from the sub-group's.
	DerivedIDs bool
	// TestsAtEnd is set where a loop is quicker with its test at the end.
	TestsAtEnd bool
	// ExitsAtTop is set where a work-item that leaves a loop before its neighbours loses what it loaded in its last iteration.
	ExitsAtTop bool
	// FlushesDoubles is set where the driver takes double denormals for zero.
	FlushesDoubles bool
	// These are set where the driver miscompiles an idiom; the feature table describes each.
	FaultyByteSwap, FaultyLongParity, FaultyLongConversion, FaultyNarrowCount, FaultyScaledIndex bool
	// BoundsCheck makes kernels report and suppress out-of-range buffer accesses.
	BoundsCheck bool
	// DisabledPasses is a comma-separated list of optional compiler passes to leave out.
	DisabledPasses string
}

// Float describes one floating-point width.
type Float struct {
	Supported bool
	// The execution modes that the device offers.
	PreserveSignedZeroInfNaN, PreserveDenormals, RoundToEven bool
	// FusedFMA means that the Fma instruction rounds once.
	FusedFMA bool
	// ExactDivision means that division and square root are correctly rounded.
	ExactDivision bool
	// AccurateNative means that Exp2, Log2, Sin, Cos and InverseSqrt are hardware
	// instructions that stay within Vulkan's limits over their whole range.
	AccurateNative bool
}

// SubgroupOps is a set of sub-group instruction families, numbered as VkSubgroupFeatureFlagBits.
type SubgroupOps uint32

// The sub-group instruction families.
const (
	SubgroupBasic SubgroupOps = 1 << iota
	SubgroupVote
	SubgroupArithmetic
	SubgroupBallot
	SubgroupShuffle
	SubgroupShuffleRelative
	SubgroupClustered
)

// Has reports whether every family of want is in s.
func (s SubgroupOps) Has(want SubgroupOps) bool { return s&want == want }

// FloatOf returns the description of the floating-point type with that many bits.
func (t *Target) FloatOf(bits int) Float {
	switch bits {
	case 16:
		return t.Float16
	case 64:
		return t.Float64
	}
	return t.Float32
}
