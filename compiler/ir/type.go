// Package ir is the compiler's SSA form, with its builder, checker and printer.
//
// Memory is bytes: a pointer is an address space and a 64-bit address, and only
// loads and stores have types. There are no aggregate values. Integers have no
// sign; operations do. Front ends keep variables in allocas and make no phis.
//
// A Module, Func or Global is immutable once its front end has returned it, so
// programs can share them. A Body belongs to whoever generated it.
package ir

import "fmt"

// Kind is the class of a type's elements.
type Kind uint8

// The kinds.
const (
	KindVoid Kind = iota
	KindBool
	KindInt
	KindFloat
	KindPointer
	KindImage
)

// Space is an address space.
type Space uint8

// The address spaces.
const (
	Private Space = iota
	GlobalSpace
	Constant
	Local
	Generic
)

func (s Space) String() string {
	return [...]string{"private", "global", "constant", "local", "generic"}[s]
}

// Type is a scalar or a vector of 2, 3, 4, 8 or 16 lanes. Types compare with ==.
type Type struct {
	Kind  Kind
	Bits  uint8
	Lanes uint8
	Space Space // of a pointer
}

// The scalar types. A sampler is an I32 that holds layout.SamplerBits, and an
// event is an I64. Bool is the result of a comparison and is never in memory.
// Image is opaque: it may be passed, and kept in an alloca of 8 bytes.
var (
	Void  = Type{}
	Bool  = Type{Kind: KindBool, Bits: 1, Lanes: 1}
	I8    = Int(8)
	I16   = Int(16)
	I32   = Int(32)
	I64   = Int(64)
	F16   = Float(16)
	F32   = Float(32)
	F64   = Float(64)
	Image = Type{Kind: KindImage, Bits: 64, Lanes: 1}
)

// Int returns the integer type of that width.
func Int(bits int) Type { return Type{Kind: KindInt, Bits: uint8(bits), Lanes: 1} }

// Float returns the floating-point type of that width.
func Float(bits int) Type { return Type{Kind: KindFloat, Bits: uint8(bits), Lanes: 1} }

// Pointer returns the type of pointers into s.
func Pointer(s Space) Type { return Type{Kind: KindPointer, Bits: 64, Lanes: 1, Space: s} }

// Vector returns the type with t's elements and that many lanes.
func (t Type) Vector(lanes int) Type {
	t.Lanes = uint8(lanes)
	return t
}

// Scalar returns the type of one lane.
func (t Type) Scalar() Type { return t.Vector(1) }

// AsInt returns the integer type with t's width and lanes.
func (t Type) AsInt() Type { return Int(int(t.Bits)).Vector(int(t.Lanes)) }

// IsVector reports whether t has more than one lane.
func (t Type) IsVector() bool { return t.Lanes > 1 }

// ElemSize is the size of one lane in bytes.
func (t Type) ElemSize() int { return int(t.Bits) / 8 }

// Size is the number of bytes that a load or store of t touches. Three lanes
// touch three elements, although OpenCL C pads such a vector to four.
func (t Type) Size() int { return t.ElemSize() * int(t.Lanes) }

// Mask has the low t.Bits bits set.
func (t Type) Mask() uint64 { return ^uint64(0) >> (64 - t.Bits) }

// SignBit has the top one of t.Bits bits set.
func (t Type) SignBit() uint64 { return 1 << (t.Bits - 1) }

// IsNumber reports whether t's elements are integers or floating point.
func (t Type) IsNumber() bool { return t.Kind == KindInt || t.Kind == KindFloat }

// IsHandle reports whether t is a pointer or an image, which passes trace to its source.
func (t Type) IsHandle() bool { return t.Kind == KindPointer || t.Kind == KindImage }

// SignExtend returns the signed value of the low t.Bits bits.
func (t Type) SignExtend(bits uint64) int64 { return int64(bits) << (64 - t.Bits) >> (64 - t.Bits) }

func (t Type) String() string {
	var s string
	switch t.Kind {
	case KindVoid:
		return "void"
	case KindImage:
		return "image"
	case KindPointer:
		s = t.Space.String() + "*"
	case KindBool:
		s = "bool"
	case KindInt:
		s = fmt.Sprint("i", t.Bits)
	case KindFloat:
		s = fmt.Sprint("f", t.Bits)
	}
	if t.IsVector() {
		s += fmt.Sprint("x", t.Lanes)
	}
	return s
}
