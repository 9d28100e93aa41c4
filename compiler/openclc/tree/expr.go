package tree

import (
	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/types"
)

// Expr is an expression. One that designates an object is read where a value is needed.
type Expr interface {
	Type() *types.Type
	Pos() source.Pos
}

// Typed is the part that all expressions share.
type Typed struct {
	T  *types.Type
	At source.Pos
}

// Type returns the expression's type.
func (t *Typed) Type() *types.Type { return t.T }

// Pos returns the position that diagnostics point at.
func (t *Typed) Pos() source.Pos { return t.At }

// The expressions that designate objects, or parts of values.
type (
	// VarRef is a variable.
	VarRef struct {
		Typed
		Var *Var
	}

	// CompoundLiteral is a private variable that is initialised where it stands.
	CompoundLiteral struct {
		Typed
		Init *Initialize
	}

	// Deref is what a pointer points at.
	Deref struct {
		Typed
		Pointer Expr
	}

	// Member is a field of a struct or union, or an element of an array at a known index.
	Member struct {
		Typed
		X          Expr
		Offset     int
		Qualifiers types.Qualifiers
	}

	// Swizzle is some lanes of a vector. Lane 3 of three is its padding.
	Swizzle struct {
		Typed
		X     Expr
		Lanes []uint8
	}

	// Lane is the lane of a vector that an index names.
	Lane struct {
		Typed
		X, Index Expr
	}
)

// The expressions that only have values.
type (
	// Const is a constant, or with an Invalid type the result of an error. The
	// bits of an integer are extended to 64 as its sign demands.
	Const struct {
		Typed
		Bits uint64
		// Lanes takes the place of Bits in a vector.
		Lanes []uint64
	}

	// AddressOf is the address of an object. It is also an array that decays.
	AddressOf struct {
		Typed
		X Expr
	}

	// Convert converts a value. A scalar that becomes a vector has the vector's element type.
	Convert struct {
		Typed
		X Expr
	}

	// Bitcast gives a value's bits another type of the same padded size.
	Bitcast struct {
		Typed
		X Expr
	}

	// Concat makes a vector of scalars and shorter vectors.
	Concat struct {
		Typed
		Parts []Expr
	}

	// Unary is -, ~ or !.
	Unary struct {
		Typed
		Op token.Kind
		X  Expr
	}

	// Binary is an operator on two operands of one type. Only scalar && and || may have any two.
	Binary struct {
		Typed
		Op token.Kind
		// Contract lets a sum fuse with a product that is its operand.
		Contract bool
		// NoWrap is set where signed overflow is undefined.
		NoWrap bool
		X, Y   Expr
	}

	// Advance moves a pointer by Index, a long, times Scale bytes.
	Advance struct {
		Typed
		Pointer, Index Expr
		Scale          int
	}

	// Conditional chooses by a scalar, or lane by lane by the top bits of a vector.
	Conditional struct {
		Typed
		Cond, Then, Else Expr
	}

	// Assign stores Value in Target, and gives that.
	Assign struct {
		Typed
		Target, Value Expr
	}

	// Update evaluates Operand if there is one, reads Target, and stores Value
	// there, in which Old and Operand stand for those two. It gives the new
	// value, or the old one if Postfix is set.
	Update struct {
		Typed
		Target, Value Expr
		Operand, Old  *Shared
		Postfix       bool
	}

	// Let evaluates Shared and then X.
	Let struct {
		Typed
		Shared *Shared
		X      Expr
	}

	// Shared is a value that the enclosing Update or Let has computed, from X unless it is an Old.
	Shared struct {
		Typed
		X Expr
	}

	// Sequence runs statements, and gives Result if that is not nil.
	Sequence struct {
		Typed
		Before []Stmt
		Result Expr
	}

	// Call calls a function of the program.
	Call struct {
		Typed
		Func *Func
		Args []Expr
	}

	// BuiltinCall calls a function of the library.
	BuiltinCall struct {
		Typed
		Func *ir.Func
		Args []Expr
	}

	// Printf calls printf.
	Printf struct {
		Typed
		Args []Expr
	}

	// InSpace tells whether a generic pointer points into a space.
	InSpace struct {
		Typed
		Pointer Expr
		Space   types.Space
	}
)

// Lane returns the bits of one lane. A scalar has the same in all.
func (c *Const) Lane(i int) uint64 {
	if c.Lanes == nil {
		return c.Bits
	}
	return c.Lanes[i]
}

// Object returns the qualifiers of the object that x designates, if it designates one.
func Object(x Expr) (q types.Qualifiers, ok bool) {
	switch x := x.(type) {
	case *VarRef:
		return x.Var.Qualifiers, true
	case *CompoundLiteral:
		return x.Init.Var.Qualifiers, true
	case *Deref:
		return x.Pointer.Type().Target, true
	case *Member:
		q, ok = Object(x.X)
		return q.Add(x.Qualifiers), ok
	case *Swizzle:
		return Object(x.X)
	case *Lane:
		return Object(x.X)
	}
	return types.Qualifiers{Space: types.Private}, false
}

// Alignment returns __alignof__(x).
func Alignment(x Expr) int {
	switch x := x.(type) {
	case *VarRef:
		return x.Var.Alignment()
	case *Member:
		return min(x.T.Align(), AlignmentAt(Alignment(x.X), x.Offset))
	}
	return x.Type().Align()
}

// AlignmentAt returns the alignment of any multiple of offset from an address with the alignment base.
func AlignmentAt(base, offset int) int {
	both := base | offset
	return both & -both
}
