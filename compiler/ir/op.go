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
	OpPrintf   // (format, promoted arguments...), giving I32

	// The image is a kernel's parameter once calls are inlined. Coordinates have
	// one lane for each dimension and then one for the layer. A texel is four
	// F32 lanes, or four I32 lanes with Int set to 1 if they are signed.
	OpImageRead   // (image, I32 coordinates), which must be in range
	OpImageSample // (image, sampler, F32 coordinates), which are normalised whatever the sampler says
	OpImageWrite  // (image, I32 coordinates, texel)
	OpImageQuery  // (image): the ImageQuery in Int

	// Only passes make these.
	OpInput // Aux is an *Input; Int, unless 0, has the bits that the value may have set
	OpGet   // the value of Aux, a *Register
	OpSet   // (value) into Aux, a *Register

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

// The work-item queries. From WorkDim on, the dimension is ignored.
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
)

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
)

type opTraits uint8

const (
	pure        opTraits = 1 << iota // the result depends on the arguments alone
	reads                            // no effect, but the result depends on memory
	commutative                      // in its first two arguments
	lanewise
)

const (
	arithmetic = pure | lanewise
	symmetric  = arithmetic | commutative
	anyArgs    = -1
)

var opTable = [opCount]struct {
	name   string
	args   int8
	traits opTraits
}{
	OpInvalid: {"invalid", 0, 0}, OpConst: {"const", 0, pure}, OpParam: {"param", 0, pure}, OpGlobal: {"global", 0, pure},
	OpPhi: {"phi", anyArgs, reads}, OpAlloca: {"alloca", 0, reads},

	OpAdd: {"add", 2, symmetric}, OpSub: {"sub", 2, arithmetic}, OpMul: {"mul", 2, symmetric},
	OpUMulHi: {"umulhi", 2, symmetric}, OpSMulHi: {"smulhi", 2, symmetric},
	OpUDiv: {"udiv", 2, arithmetic}, OpSDiv: {"sdiv", 2, arithmetic}, OpURem: {"urem", 2, arithmetic}, OpSRem: {"srem", 2, arithmetic},
	OpAnd: {"and", 2, symmetric}, OpOr: {"or", 2, symmetric}, OpXor: {"xor", 2, symmetric},
	OpShl: {"shl", 2, arithmetic}, OpLShr: {"lshr", 2, arithmetic}, OpAShr: {"ashr", 2, arithmetic},

	OpFAdd: {"fadd", 2, symmetric}, OpFSub: {"fsub", 2, arithmetic}, OpFMul: {"fmul", 2, symmetric},
	OpFDiv: {"fdiv", 2, arithmetic}, OpFNeg: {"fneg", 1, arithmetic}, OpMad: {"mad", 3, symmetric},

	OpEq: {"eq", 2, symmetric}, OpNe: {"ne", 2, symmetric},
	OpULt: {"ult", 2, arithmetic}, OpULe: {"ule", 2, arithmetic}, OpSLt: {"slt", 2, arithmetic}, OpSLe: {"sle", 2, arithmetic},
	OpFEq: {"feq", 2, symmetric}, OpFNe: {"fne", 2, symmetric}, OpFLt: {"flt", 2, arithmetic}, OpFLe: {"fle", 2, arithmetic},

	OpTrunc: {"trunc", 1, arithmetic}, OpZExt: {"zext", 1, arithmetic}, OpSExt: {"sext", 1, arithmetic},
	OpFConvert: {"fconvert", 1, arithmetic}, OpFToS: {"ftos", 1, arithmetic}, OpFToU: {"ftou", 1, arithmetic},
	OpSToF: {"stof", 1, arithmetic}, OpUToF: {"utof", 1, arithmetic}, OpBitcast: {"bitcast", 1, pure},
	OpPtrToInt: {"ptrtoint", 1, pure}, OpIntToPtr: {"inttoptr", 1, pure}, OpSpaceCast: {"spacecast", 1, pure},

	OpSelect: {"select", 3, arithmetic}, OpConstruct: {"construct", anyArgs, pure}, OpExtract: {"extract", 1, pure},

	OpPtrAdd: {"ptradd", 2, pure}, OpInSpace: {"inspace", 1, pure},
	OpLoad: {"load", 1, reads}, OpStore: {"store", 2, 0}, OpCopy: {"copy", 2, 0}, OpZero: {"zero", 1, 0},
	OpAtomic: {"atomic", anyArgs, 0}, OpFence: {"fence", 3, 0}, OpBarrier: {"barrier", 2, 0},

	OpCall: {"call", anyArgs, 0}, OpNative: {"native", anyArgs, pure}, OpWorkItem: {"workitem", 1, pure}, OpPrintf: {"printf", anyArgs, 0},

	OpImageRead: {"imageread", 2, reads}, OpImageSample: {"imagesample", 3, reads},
	OpImageWrite: {"imagewrite", 3, 0}, OpImageQuery: {"imagequery", 1, pure},

	OpInput: {"input", 0, pure}, OpGet: {"get", 0, reads}, OpSet: {"set", 1, 0},
}

func (op Op) String() string { return opTable[op].name }

// Commutative reports whether the first two arguments can be swapped.
func (op Op) Commutative() bool { return opTable[op].traits&commutative != 0 }

// Lanewise reports whether op acts on each lane of a vector by itself.
func (op Op) Lanewise() bool { return opTable[op].traits&lanewise != 0 }

// IsComparison reports whether op compares two values.
func (op Op) IsComparison() bool { return OpEq <= op && op <= OpFLe }
