package ir

// Op is the operation of a Value. Arithmetic, comparisons, conversions and
// Select work lane by lane on vectors.
type Op uint8

// The operations. "Int" and "Aux" are the fields of Value.
const (
	OpInvalid Op = iota

	// Leaves, which are in no block.
	OpConst  // a scalar whose bits are Int; a pointer constant is null
	OpParam  // parameter number Int
	OpGlobal // the address of Aux, a *Global

	OpPhi    // one argument for each predecessor
	OpAlloca // Int private bytes with Align; always in the entry block

	// Both operands have the result's type. And, Or and Xor also take Bool.
	// Division by zero and shifts by the width or more give an unspecified value.
	OpAdd
	OpSub
	OpMul
	OpUMulHi
	OpSMulHi
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpAnd
	OpOr
	OpXor
	OpShl
	OpLShr
	OpAShr

	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFNeg
	OpMad // a*b+c, fused or not

	// Comparisons give Bool lanes. The integer ones also take pointers, and Eq and Ne take Bool.
	OpEq
	OpNe
	OpULt
	OpULe
	OpSLt
	OpSLe
	OpFEq // false for NaN
	OpFNe // true for NaN
	OpFLt // false for NaN
	OpFLe // false for NaN

	// Conversions to floating point round to nearest even, and to integers toward zero.
	OpTrunc
	OpZExt // also from Bool
	OpSExt // also from Bool
	OpFConvert
	OpFToS
	OpFToU
	OpSToF
	OpUToF
	OpBitcast   // between integers and floats of the same Size, whatever their lanes
	OpPtrToInt  // to I64
	OpIntToPtr  // from I64
	OpSpaceCast // to or from Generic, or between Constant and GlobalSpace

	OpSelect    // (condition, ifTrue, ifFalse); the condition is one Bool, or one for each lane
	OpConstruct // a vector from its lanes
	OpExtract   // lane Int of a vector

	OpPtrAdd  // (pointer, I64 bytes)
	OpInSpace // whether a Generic pointer points into the Space Int; null is in none
	// In lowered code, a load or store of an I32 with an Int of 8 or 16 touches only that many bits. The load extends them with zeros.
	OpLoad  // (pointer) with Align
	OpStore // (pointer, value) with Align
	OpCopy  // (to, from): Int bytes with Align; they are the same bytes or do not overlap
	OpZero  // (pointer): Int bytes with Align

	// OpAtomic is (pointer, order, scope, operand, comparand), cut to what the
	// AtomicOp in Int needs. It gives the old value. Order and scope are I32
	// values; one that does not fold to a constant counts as the strongest.
	OpAtomic
	OpFence   // (fence flags, order, scope)
	OpBarrier // (fence flags, memory scope) among the Scope in Int

	OpCall     // Aux is a *Func
	OpNative   // Aux is a *Native
	OpWorkItem // (I32 dimension): the Query in Int, as I64, with OpenCL's answer for any dimension
	OpTrap     // ends the work-item, and fails the launch
	OpPrintf   // (format, promoted arguments...), giving I32

	// The image is a kernel's parameter once calls are inlined. Coordinates have
	// one lane for each dimension and then one for the layer. A texel is four
	// F32 lanes, or four I32 lanes with Int set to 1 if they are signed.
	OpImageRead   // (image, I32 coordinates), which must be in range
	OpImageSample // (image, sampler, F32 coordinates), which are normalised whatever the sampler says
	OpImageWrite  // (image, I32 coordinates, texel)
	OpImageQuery  // (image): the ImageQuery in Int

	// OpCheck is (Bool fault, I64 detail, subject), with a layout.Action in Int. It asks for a report if there is
	// a fault, and is made only for Builder.Checks. The subject is an image, and the detail its coordinates as
	// layout.Record packs them. Or the subject is the I64 length of an array, the detail an index, and Aux a *Label.
	OpCheck

	// Only passes make these.
	OpInput  // Aux is an *Input; Int, unless 0, has the bits that the value may have set
	OpGet    // the value of Aux, a *Register
	OpSet    // (value) into Aux, a *Register
	OpForget // the value of Aux, a *Register, will not be read

	opCount
)

// The memory orders, numbered as clang numbers memory_order.
const (
	Relaxed = 0
	Acquire = 2
	Release = 3
	AcqRel  = 4
	SeqCst  = 5
)

// The scopes, numbered as clang numbers memory_scope.
const (
	ScopeWorkItem   = 0
	ScopeWorkGroup  = 1
	ScopeDevice     = 2
	ScopeAllDevices = 3
	ScopeSubgroup   = 4
)

// The fence flags, numbered as CLK_LOCAL_MEM_FENCE and its kin.
const (
	FenceLocal  = 1
	FenceGlobal = 2
	FenceImage  = 4
)

// AtomicOp says what an OpAtomic does. All work on I32 and I64, except AtomicFAdd.
type AtomicOp uint8

// The atomic operations.
const (
	AtomicLoad  AtomicOp = iota // no operand
	AtomicStore                 // no result
	AtomicExchange
	AtomicCompareExchange
	AtomicAdd
	AtomicSub
	AtomicAnd
	AtomicOr
	AtomicXor
	AtomicSMin
	AtomicUMin
	AtomicSMax
	AtomicUMax
	AtomicFAdd // only on GlobalSpace pointers, and only where the target has it
)

// Query says what an OpWorkItem asks for.
type Query uint8

// The work-item queries.
const (
	GlobalID Query = iota
	LocalID
	GroupID
	GlobalOffset
	GlobalSize
	LocalSize
	EnqueuedLocalSize
	GroupCount
	WorkDim
	SubgroupID
	SubgroupLocalID
	SubgroupCount
	SubgroupSize // the work-items in this one
	MaxSubgroupSize
)

// HasDimensions reports whether q has an answer for each dimension. The others ignore theirs.
func (q Query) HasDimensions() bool {
	return q != WorkDim && q != MaxSubgroupSize && !q.IsAboutSubgroups()
}

// IsAboutSubgroups reports whether q asks about the work-item's sub-group.
func (q Query) IsAboutSubgroups() bool {
	return q == SubgroupID || q == SubgroupLocalID || q == SubgroupCount || q == SubgroupSize
}

// IsSize reports whether q counts work-items or groups, so that it is 1 and not 0 in a dimension that a launch lacks.
func (q Query) IsSize() bool {
	return q == GlobalSize || q == LocalSize || q == EnqueuedLocalSize || q == GroupCount
}

// ImageQuery says what an OpImageQuery asks for.
type ImageQuery uint8

// The image queries. ChannelOrder and ChannelType give the CL_ values, which equal the CLK_ ones.
const (
	ImageWidth ImageQuery = iota
	ImageHeight
	ImageDepth
	ImageLayers
	ChannelOrder
	ChannelType
	// FiltersCoarsely is 1 if the device's linear filter may be too inexact for the image's format, else 0.
	FiltersCoarsely
	// ImageInMemory is 1 if the launch gives the image as plain memory, else 0. ImageAddress, an I64, is then where.
	ImageInMemory
	ImageAddress
	// The sizes that normalised coordinates span, which are greater if the image is padded.
	PaddedWidth
	PaddedHeight
	PaddedDepth
)
