// Package types describes the types of OpenCL C and lays them out as clang does
// for a 64-bit device.
package types

import (
	"cmp"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// Space is an address space.
type Space uint8

// The address spaces.
const (
	Unspecified Space = iota
	Private
	Global
	Constant
	Local
	Generic
)

// Contains reports whether a pointer into other converts implicitly to one into s.
func (s Space) Contains(other Space) bool { return s == other || s == Generic && other != Constant }

// IsPrivate reports whether an automatic variable with that qualifier is in private memory.
func (s Space) IsPrivate() bool { return s == Private || s == Unspecified }

var (
	irSpaces = [...]ir.Space{
		Unspecified: ir.Private, Private: ir.Private, Global: ir.GlobalSpace, Constant: ir.Constant, Local: ir.Local, Generic: ir.Generic,
	}
	spacesOfIR = [...]Space{ir.Private: Private, ir.GlobalSpace: Global, ir.Constant: Constant, ir.Local: Local, ir.Generic: Generic}
)

// IR returns the IR's name for s.
func (s Space) IR() ir.Space { return irSpaces[s] }

// SpaceOf is the inverse of Space.IR.
func SpaceOf(s ir.Space) Space { return spacesOfIR[s] }

// Qualifiers are those of an object or of what a pointer points at.
type Qualifiers struct {
	Const, Volatile, Restrict bool
	Space                     Space
}

// Add returns q with the qualifiers of other, whose address space wins if it has one.
func (q Qualifiers) Add(other Qualifiers) Qualifiers {
	if other.Space == Unspecified {
		other.Space = q.Space
	}
	return Qualifiers{q.Const || other.Const, q.Volatile || other.Volatile, q.Restrict || other.Restrict, other.Space}
}

// ReadOnly reports whether an object with those qualifiers cannot be assigned to.
func (q Qualifiers) ReadOnly() bool { return q.Const || q.Space == Constant }

// Qualified is a type with qualifiers. Those of an array are those of its elements.
type Qualified struct {
	*Type
	Qualifiers
}

// Type is a type without qualifiers. It is immutable, but for the completion of its Record.
type Type struct {
	Kind Kind
	// Atomic marks atomic_int and its kin.
	Atomic bool
	// GNU marks a Vector that vector_size made, which has other rules for casts and for scalar operands.
	GNU bool
	// Complex marks a Vector of two that is a complex number.
	Complex bool
	// Shape describes an Image, and Access that or a Pipe. Access is 0 if no qualifier has given it.
	Shape  layout.ImageShape
	Access layout.Access
	// Target has the qualifiers of what a Pointer points at.
	Target Qualifiers
	// Elem is what a Pointer points at, the element of a Vector or Array, or the result of a Function.
	// It is the packet of a Pipe, and nil where a built-in function takes any.
	Elem *Type
	// Len counts the elements of a Vector or Array. It is Unsized for an incomplete array.
	Len    int
	Record *Record
	// Params and Variadic describe a Function.
	Params   []*Type
	Variadic bool
	// SizeDependent marks size_t and its kin, which kernels cannot take.
	SizeDependent bool

	// name is that of a typedef or an enum.
	name string
	// align is set by an attribute on a typedef.
	align int
	depth int
}

// Unsized is the length of an array whose length is not known.
const Unsized = -1

// MaxLanes is the length of the longest vector.
const MaxLanes = 16

var (
	basics  [kindCount]*Type
	vectors [kindCount][MaxLanes + 1]*Type
)

func init() {
	for k := range kindCount {
		t := &Type{Kind: k}
		basics[k] = t
		if t.IsArithmetic() {
			vectors[k][1] = t
		}
		if t.IsArithmetic() && k != Bool {
			for _, n := range []int{2, 3, 4, 8, 16} {
				vectors[k][n] = &Type{Kind: Vector, Elem: t, Len: n}
			}
		}
	}
	declareNames()
}

// Basic returns the type of a kind that needs no further description.
func Basic(k Kind) *Type { return basics[k] }

// VectorOf returns the vector of n elements of kind k, or the scalar if n is
// 1. It returns nil if there is no such type.
func VectorOf(k Kind, n int) *Type {
	if n < 0 || n > MaxLanes {
		return nil
	}
	return vectors[k][n]
}

// ComplexOf returns the complex type whose parts have an arithmetic kind.
func ComplexOf(k Kind) *Type {
	return &Type{Kind: Vector, Complex: true, Elem: basics[k], Len: 2, align: sizes[k]}
}

// PointerTo returns a pointer type.
func PointerTo(target Qualified) *Type {
	return &Type{Kind: Pointer, Elem: target.Type, Target: target.Qualifiers, depth: target.Depth() + 1}
}

// ArrayOf returns an array type.
func ArrayOf(elem *Type, n int) *Type {
	return &Type{Kind: Array, Elem: elem, Len: n, depth: elem.Depth() + 1}
}

// PipeOf returns a pipe type.
func PipeOf(packet *Type) *Type { return &Type{Kind: Pipe, Elem: packet, depth: packet.Depth() + 1} }

// FunctionOf returns a function type.
func FunctionOf(result *Type, params []*Type, variadic bool) *Type {
	return &Type{Kind: Function, Elem: result, Params: params, Variadic: variadic, depth: result.Depth() + 1}
}

// Named returns t under another name.
func (t *Type) Named(name string) *Type {
	named := *t
	named.name = name
	return &named
}

// Aligned returns t with another alignment, which may be less than the natural one.
func (t *Type) Aligned(align int) *Type {
	aligned := *t
	aligned.align = align
	return &aligned
}

// Depth is the length of the longest chain of types that t is made of.
func (t *Type) Depth() int {
	if t.Kind == Struct {
		return t.Record.depth
	}
	return t.depth
}

// Pointee returns what a pointer points at.
func (t *Type) Pointee() Qualified { return Qualified{t.Elem, t.Target} }

// Scalar returns the element of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.Kind == Vector {
		return t.Elem
	}
	return t
}

// Lanes returns the length of a vector, and 1 for any other type.
func (t *Type) Lanes() int {
	if t.Kind == Vector {
		return t.Len
	}
	return 1
}

// Innermost returns the element of an array of any rank, and any other type itself.
func (t *Type) Innermost() *Type {
	for t.Kind == Array {
		t = t.Elem
	}
	return t
}

// IsInteger reports whether t is bool, an enum or a scalar integer type.
func (t *Type) IsInteger() bool { return t.IsArithmetic() && !t.IsFloat() }

// IsFloat reports whether t is half, float or double.
func (t *Type) IsFloat() bool { return numbers[t.Kind].isFloat }

// IsArithmetic reports whether t is a scalar number.
func (t *Type) IsArithmetic() bool { return numbers[t.Kind].rank != 0 }

// IsVector reports whether t is a vector to the programmer, as a complex number is not.
func (t *Type) IsVector() bool { return t.Kind == Vector && !t.Complex }

// IsScalar reports whether t is a scalar number or a pointer.
func (t *Type) IsScalar() bool { return t.IsArithmetic() || t.Kind == Pointer }

// IsSigned reports whether t is a signed integer type.
func (t *Type) IsSigned() bool { return numbers[t.Kind].signed }

// HasValue reports whether t is neither void nor invalid.
func (t *Type) HasValue() bool { return t.Kind != Void && t.Kind != Invalid }

// IsAggregate reports whether values of t live only in memory.
func (t *Type) IsAggregate() bool { return t.Kind == Array || t.Kind == Struct }

// IsOpaque reports whether t is an image, a pipe, a sampler or an event.
func (t *Type) IsOpaque() bool { return t.IsHandle() || t.Kind == Event }

// IsHandle reports whether t is an image, a pipe or a sampler, which have no address and cannot be assigned.
func (t *Type) IsHandle() bool { return t.IsMemoryObject() || t.Kind == Sampler }

// IsMemoryObject reports whether t is an image or a pipe, which only parameters can be.
func (t *Type) IsMemoryObject() bool { return t.Kind == Image || t.Kind == Pipe }

// IsComplete reports whether t has a size.
func (t *Type) IsComplete() bool {
	switch t.Kind {
	case Void, Function:
		return false
	case Array:
		return t.Len != Unsized
	case Struct:
		return t.Record.Complete
	}
	return true
}

// Promoted returns t after the integer promotions.
func (t *Type) Promoted() *Type {
	if t.IsInteger() && Int.Outranks(t.Kind) {
		return basics[Int]
	}
	return t
}

// Mask returns the type of a comparison of two t.
func (t *Type) Mask() *Type {
	if t.Kind != Vector {
		return basics[Int]
	}
	signed := [...]Kind{1: Char, 2: Short, 4: Int, 8: Long}
	mask := vectors[signed[t.Elem.Size()]][t.Len]
	if t.GNU {
		return mask.AsGNU()
	}
	return mask
}

// AsGNU returns the vector t with the rules of GNU C.
func (t *Type) AsGNU() *Type {
	gnu := *t
	gnu.GNU = t.Kind == Vector
	return &gnu
}

// Identical reports whether a and b are the same type, whatever their names.
// An array of unknown length is the same as one of any length.
func Identical(a, b *Type) bool {
	if a == b {
		return true
	}
	if a.Kind != b.Kind || a.Atomic != b.Atomic || a.Complex != b.Complex {
		return false
	}
	switch a.Kind {
	case Pointer, Vector:
		return a.Target == b.Target && a.Len == b.Len && Identical(a.Elem, b.Elem)
	case Array:
		return (a.Len == b.Len || a.Len == Unsized || b.Len == Unsized) && Identical(a.Elem, b.Elem)
	case Struct:
		return a.Record == b.Record
	case Image:
		return a.Shape == b.Shape && a.ImageAccess() == b.ImageAccess()
	case Pipe:
		return a.ImageAccess() == b.ImageAccess() && (a.Elem == nil || b.Elem == nil || Identical(a.Elem, b.Elem))
	case Function:
		return Identical(a.Elem, b.Elem) && SameParams(a, b)
	}
	return true
}

// SameParams reports whether two function types take the same arguments.
func SameParams(a, b *Type) bool {
	return a.Variadic == b.Variadic && slices.EqualFunc(a.Params, b.Params, Identical)
}

// ImageAccess returns the access of an image or a pipe, which is to read unless a qualifier says otherwise.
func (t *Type) ImageAccess() layout.Access { return cmp.Or(t.Access, layout.Read) }

var irScalars = [kindCount]ir.Type{
	Bool: ir.Bool, Char: ir.I8, UChar: ir.I8, Short: ir.I16, UShort: ir.I16, Int: ir.I32, UInt: ir.I32,
	Long: ir.I64, ULong: ir.I64, Half: ir.F16, Float: ir.F32, Double: ir.F64,
	Sampler: ir.I32, Event: ir.I64, Image: ir.Image, Function: ir.Void,
	Pipe: ir.Pointer(ir.GlobalSpace), ReserveID: ir.I64,
}

// IR returns the type of t's values in the IR. That of an aggregate is Void.
func (t *Type) IR() ir.Type {
	switch t.Kind {
	case Pointer:
		return ir.Pointer(t.Target.Space.IR())
	case Vector:
		return irScalars[t.Elem.Kind].Vector(t.Len)
	}
	return irScalars[t.Kind]
}
