package ir

import (
	"slices"

	"scoria/compiler/layout"
)

// Library supplies the built-in functions for one target. It is safe for
// concurrent use, and returns the same pointers when asked again.
type Library interface {
	// Overloads returns every form of the built-in function with that OpenCL C
	// name, or nil. A function that takes pointers has a form for each space.
	Overloads(name string) []*Builtin
	// Replacement returns the function to call in place of a scalar instruction
	// that Vulkan lacks or computes less exactly than OpenCL asks, or nil. It is
	// asked about divisions, remainders and floating-point instructions that are
	// not Raw. fast is the instruction's Fast flag.
	Replacement(op Op, result, operand Type, fast bool) *Func
	// Gradual returns the function that computes OpFAdd, OpFMul, OpFDiv or, for OpNative,
	// fma of doubles with denormals. It returns nil if the instructions are good enough.
	Gradual(op Op) *Func
}

// Builtin is one form of a built-in function. Func's types are the IR types of
// Params and Result.
type Builtin struct {
	Name   string
	Params []CType
	Result CType
	Func   *Func
}

// Base is an OpenCL C type without lanes, pointers or qualifiers.
type Base uint8

// The base types. size_t is ULong; enums and cl_mem_fence_flags are Int or UInt.
const (
	BaseVoid Base = iota
	BaseBool
	BaseChar
	BaseUChar
	BaseShort
	BaseUShort
	BaseInt
	BaseUInt
	BaseLong
	BaseULong
	BaseHalf
	BaseFloat
	BaseDouble
	BaseImage
	BaseSampler
	BaseEvent
	BasePipe
	BaseReserveID
)

var baseTypes = [...]Type{
	BaseVoid: Void, BaseBool: Bool, BaseChar: I8, BaseUChar: I8, BaseShort: I16, BaseUShort: I16,
	BaseInt: I32, BaseUInt: I32, BaseLong: I64, BaseULong: I64, BaseHalf: F16, BaseFloat: F32, BaseDouble: F64,
	BaseImage: Image, BaseSampler: I32, BaseEvent: I64, BasePipe: Pointer(GlobalSpace), BaseReserveID: I64,
}

// IsSigned reports whether b is a signed integer type.
func (b Base) IsSigned() bool {
	return b == BaseChar || b == BaseShort || b == BaseInt || b == BaseLong
}

// CType is the OpenCL C type of a built-in function's parameter or result.
type CType struct {
	Base  Base
	Lanes uint8 // 1 for anything but a vector

	// Pointer makes this a pointer, into Space, to the type that the other fields describe.
	Pointer bool
	Space   Space
	// Atomic marks atomic_int and its kin; atomic_flag is an atomic int.
	Const, Volatile, Atomic bool

	Shape  layout.ImageShape
	Access layout.Access
}

// Type returns the IR type of a value of type c.
func (c CType) Type() Type {
	if c.Pointer {
		return Pointer(c.Space)
	}
	return c.Elem()
}

// Elem returns the IR type of c, or of what it points at.
func (c CType) Elem() Type {
	if c.Base == BaseVoid {
		return Void
	}
	return baseTypes[c.Base].Vector(int(c.Lanes))
}

// FindBuiltin returns the form of name that takes params, whatever its const
// and volatile qualifiers, or nil.
func FindBuiltin(lib Library, name string, params ...CType) *Builtin {
	same := func(a, b CType) bool {
		a.Const, a.Volatile = b.Const, b.Volatile
		return a == b
	}
	for _, form := range lib.Overloads(name) {
		if slices.EqualFunc(form.Params, params, same) {
			return form
		}
	}
	return nil
}

// Native is a Vulkan SPIR-V instruction that passes know nothing about, such as
// a GLSL.std.450 function or a sub-group operation. Its operands and result
// must be types that the target has, with at most four lanes, and are not
// split into lanes. Integer types are declared unsigned. A scope is an I32
// constant argument. Passes compare Natives by address, so declare each once.
type Native struct {
	Name string
	// Opcode is the SPIR-V opcode, or 0 for the GLSL.std.450 instruction GLSL.
	Opcode uint32
	GLSL   uint32
	// Literal is a word to put after the first LiteralAfter arguments, if that is not 0.
	Literal      uint32
	LiteralAfter int
	Capabilities []uint32
	Extension    string
	// Convergent marks a sub-group operation, which no pass moves or shares.
	Convergent bool
	// Volatile marks one whose result changes by itself, which no pass moves, shares or drops.
	Volatile bool
}

func (n *Native) auxName() string { return n.Name }
