package ir

// Class is a family of operations that are checked, folded and emitted alike.
type Class uint8

// The classes.
const (
	Other Class = iota
	Leaf        // a value that is in no block
	IntArithmetic
	Bitwise
	Shift
	FloatArithmetic
	IntComparison
	FloatComparison
	BitConversion     // keeps, cuts or extends bits
	FloatConversion   // to or from floating point, so it may round
	PointerConversion // to, from or between pointers
	Access            // a load, store or atomic operation
	Bulk              // a copy or a clearing
)

type opTraits uint8

const (
	pure        opTraits = 1 << iota // the result depends on the arguments alone
	reads                            // no effect, but the result depends on memory
	commutative                      // in its first two arguments
	lanewise
	divides // an integer division or remainder
	mayWrap // can be marked NoSignedWrap
)

const (
	arithmetic = pure | lanewise
	symmetric  = arithmetic | commutative
	anyArgs    = -1
)

// opTable is all that is known of an operation. Nothing goes by the order of their numbers.
var opTable = [opCount]struct {
	name   string
	args   int8
	class  Class
	traits opTraits
	// goneBy is the first stage that does not have the operation, or Source if all do.
	goneBy Stage
}{
	OpInvalid: {name: "invalid", args: 0},

	OpConst:  {name: "const", args: 0, class: Leaf, traits: pure},
	OpParam:  {name: "param", args: 0, class: Leaf, traits: pure},
	OpGlobal: {name: "global", args: 0, class: Leaf, traits: pure, goneBy: Addressed},

	OpPhi:    {name: "phi", args: anyArgs, traits: reads, goneBy: Structured},
	OpAlloca: {name: "alloca", args: 0, traits: reads, goneBy: Addressed},

	OpAdd:    {name: "add", args: 2, class: IntArithmetic, traits: symmetric | mayWrap},
	OpSub:    {name: "sub", args: 2, class: IntArithmetic, traits: arithmetic | mayWrap},
	OpMul:    {name: "mul", args: 2, class: IntArithmetic, traits: symmetric | mayWrap},
	OpUMulHi: {name: "umulhi", args: 2, class: IntArithmetic, traits: symmetric},
	OpSMulHi: {name: "smulhi", args: 2, class: IntArithmetic, traits: symmetric},
	OpUDiv:   {name: "udiv", args: 2, class: IntArithmetic, traits: arithmetic | divides},
	OpSDiv:   {name: "sdiv", args: 2, class: IntArithmetic, traits: arithmetic | divides},
	OpURem:   {name: "urem", args: 2, class: IntArithmetic, traits: arithmetic | divides},
	OpSRem:   {name: "srem", args: 2, class: IntArithmetic, traits: arithmetic | divides},

	OpAnd: {name: "and", args: 2, class: Bitwise, traits: symmetric},
	OpOr:  {name: "or", args: 2, class: Bitwise, traits: symmetric},
	OpXor: {name: "xor", args: 2, class: Bitwise, traits: symmetric},

	OpShl:  {name: "shl", args: 2, class: Shift, traits: arithmetic},
	OpLShr: {name: "lshr", args: 2, class: Shift, traits: arithmetic},
	OpAShr: {name: "ashr", args: 2, class: Shift, traits: arithmetic},

	OpFAdd: {name: "fadd", args: 2, class: FloatArithmetic, traits: symmetric},
	OpFSub: {name: "fsub", args: 2, class: FloatArithmetic, traits: arithmetic},
	OpFMul: {name: "fmul", args: 2, class: FloatArithmetic, traits: symmetric},
	OpFDiv: {name: "fdiv", args: 2, class: FloatArithmetic, traits: arithmetic},
	OpFNeg: {name: "fneg", args: 1, class: FloatArithmetic, traits: arithmetic},
	OpMad:  {name: "mad", args: 3, class: FloatArithmetic, traits: symmetric},

	OpEq:  {name: "eq", args: 2, class: IntComparison, traits: symmetric},
	OpNe:  {name: "ne", args: 2, class: IntComparison, traits: symmetric},
	OpULt: {name: "ult", args: 2, class: IntComparison, traits: arithmetic},
	OpULe: {name: "ule", args: 2, class: IntComparison, traits: arithmetic},
	OpSLt: {name: "slt", args: 2, class: IntComparison, traits: arithmetic},
	OpSLe: {name: "sle", args: 2, class: IntComparison, traits: arithmetic},

	OpFEq: {name: "feq", args: 2, class: FloatComparison, traits: symmetric},
	OpFNe: {name: "fne", args: 2, class: FloatComparison, traits: symmetric},
	OpFLt: {name: "flt", args: 2, class: FloatComparison, traits: arithmetic},
	OpFLe: {name: "fle", args: 2, class: FloatComparison, traits: arithmetic},

	OpTrunc:   {name: "trunc", args: 1, class: BitConversion, traits: arithmetic},
	OpZExt:    {name: "zext", args: 1, class: BitConversion, traits: arithmetic},
	OpSExt:    {name: "sext", args: 1, class: BitConversion, traits: arithmetic},
	OpBitcast: {name: "bitcast", args: 1, class: BitConversion, traits: pure},

	OpFConvert: {name: "fconvert", args: 1, class: FloatConversion, traits: arithmetic},
	OpFToS:     {name: "ftos", args: 1, class: FloatConversion, traits: arithmetic},
	OpFToU:     {name: "ftou", args: 1, class: FloatConversion, traits: arithmetic},
	OpSToF:     {name: "stof", args: 1, class: FloatConversion, traits: arithmetic},
	OpUToF:     {name: "utof", args: 1, class: FloatConversion, traits: arithmetic},

	OpPtrToInt:  {name: "ptrtoint", args: 1, class: PointerConversion, traits: pure, goneBy: Addressed},
	OpIntToPtr:  {name: "inttoptr", args: 1, class: PointerConversion, traits: pure, goneBy: Addressed},
	OpSpaceCast: {name: "spacecast", args: 1, class: PointerConversion, traits: pure, goneBy: Addressed},

	OpSelect:    {name: "select", args: 3, traits: arithmetic},
	OpConstruct: {name: "construct", args: anyArgs, traits: pure},
	OpExtract:   {name: "extract", args: 1, traits: pure},
	OpPtrAdd:    {name: "ptradd", args: 2, traits: pure, goneBy: Addressed},
	OpInSpace:   {name: "inspace", args: 1, traits: pure, goneBy: Addressed},

	OpLoad:   {name: "load", args: 1, class: Access, traits: reads},
	OpStore:  {name: "store", args: 2, class: Access},
	OpAtomic: {name: "atomic", args: anyArgs, class: Access},

	OpCopy: {name: "copy", args: 2, class: Bulk, goneBy: Resolved},
	OpZero: {name: "zero", args: 1, class: Bulk, goneBy: Resolved},

	OpFence:       {name: "fence", args: 3},
	OpBarrier:     {name: "barrier", args: 2},
	OpCall:        {name: "call", args: anyArgs, goneBy: Inlined},
	OpNative:      {name: "native", args: anyArgs, traits: pure},
	OpWorkItem:    {name: "workitem", args: 1, traits: pure, goneBy: Resolved},
	OpTrap:        {name: "trap", args: 0, goneBy: Resolved},
	OpPrintf:      {name: "printf", args: anyArgs, goneBy: Resolved},
	OpImageRead:   {name: "imageread", args: 2, traits: reads},
	OpImageSample: {name: "imagesample", args: 3, traits: reads},
	OpImageWrite:  {name: "imagewrite", args: 3},
	OpImageQuery:  {name: "imagequery", args: 1, traits: pure, goneBy: Resolved},
	OpCheck:       {name: "check", args: 3, goneBy: Resolved},
	OpInput:       {name: "input", args: 0, traits: pure},
	OpGet:         {name: "get", args: 0, traits: reads},
	OpSet:         {name: "set", args: 1},
	OpForget:      {name: "forget", args: 0},
}

func (op Op) String() string { return opTable[op].name }

// Class returns op's family.
func (op Op) Class() Class { return opTable[op].class }

// Commutative reports whether the first two arguments can be swapped.
func (op Op) Commutative() bool { return opTable[op].traits&commutative != 0 }

// Lanewise reports whether op acts on each lane of a vector by itself.
func (op Op) Lanewise() bool { return opTable[op].traits&lanewise != 0 }

// MayWrap reports whether op can be marked NoSignedWrap.
func (op Op) MayWrap() bool { return opTable[op].traits&mayWrap != 0 }

// IsComparison reports whether op compares two values.
func (op Op) IsComparison() bool { return op.Class() == IntComparison || op.Class() == FloatComparison }

// IsFloat reports whether op is floating-point arithmetic, or compares or converts such numbers.
func (op Op) IsFloat() bool {
	class := op.Class()
	return class == FloatArithmetic || class == FloatComparison || class == FloatConversion
}

var inverses = map[Op]Op{
	OpEq: OpNe, OpNe: OpEq, OpFEq: OpFNe, OpFNe: OpFEq,
	OpULt: OpULe, OpULe: OpULt, OpSLt: OpSLe, OpSLe: OpSLt,
}

// Inverse returns the comparison that, with the arguments swapped, is true when op is false.
func (op Op) Inverse() (inverse Op, exists bool) {
	inverse, exists = inverses[op]
	return inverse, exists
}

// Unsigned returns the unsigned form of a signed comparison, or else op.
func (op Op) Unsigned() Op {
	switch op {
	case OpSLt:
		return OpULt
	case OpSLe:
		return OpULe
	default:
		return op
	}
}

// IsDivision reports whether v is an integer division or remainder, which is slow, and may fault.
func (v *Value) IsDivision() bool { return opTable[v.Op].traits&divides != 0 }

// IsExtension reports whether v widens an integer or a Bool.
func (v *Value) IsExtension() bool { return v.Op == OpZExt || v.Op == OpSExt }

// IsPointer reports whether v's result is a pointer.
func (v *Value) IsPointer() bool { return v.Type.Kind == KindPointer }

// IsNarrow reports whether v is an integer of 8 or 16 bits.
func (v *Value) IsNarrow() bool { return v.Type == I8 || v.Type == I16 }

// IsSubgroupOperation reports whether v involves the rest of its sub-group, and no other work-items.
func (v *Value) IsSubgroupOperation() bool {
	n, _ := v.Aux.(*Native)
	return n != nil && n.Convergent || v.Op == OpBarrier && v.Int == ScopeSubgroup
}

// IsConvergent reports whether v involves the other work-items that have reached it.
func (v *Value) IsConvergent() bool { return v.Op == OpBarrier || v.IsSubgroupOperation() }
