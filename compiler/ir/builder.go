package ir

import "math"

// Builder appends instructions to a block of a body. It never fails: Check
// finds ill-typed code.
type Builder struct {
	*Body
	// Block receives the instructions. Code that follows an ending goes to a new
	// block that nothing reaches.
	Block *Block
	// Pos is given to each new instruction.
	Pos *Position
	// FloatFlags is given to new floating-point arithmetic.
	FloatFlags Flags
	// Checks asks a front end for what checking a kernel needs: labels, OpCheck, and the position of each access.
	Checks bool
	// Fold, if set, may return a value to use in place of a new instruction.
	Fold func(*Value) *Value
}

// NewBuilder returns a builder at the end of body's entry block.
func NewBuilder(body *Body) *Builder { return &Builder{Body: body, Block: body.Entry()} }

// Insert appends v, which came from NewValue, and returns it or what it folded to.
func (b *Builder) Insert(v *Value) *Value {
	if v.Pos == nil {
		v.Pos = b.Pos
	}
	if b.Fold != nil {
		if w := b.Fold(v); w != nil {
			return w
		}
	}
	return b.open().Append(v)
}

// Op appends an instruction that needs nothing but arguments.
func (b *Builder) Op(op Op, t Type, args ...*Value) *Value { return b.OpFlags(op, 0, t, args...) }

// OpFlags is Op with flags.
func (b *Builder) OpFlags(op Op, flags Flags, t Type, args ...*Value) *Value {
	v := b.NewValue(op, t, args...)
	v.Flags = flags
	if op.Class() == FloatArithmetic {
		v.Flags |= b.FloatFlags
	}
	return b.Insert(v)
}

// OpInt is Op for an instruction that has a number in Int.
func (b *Builder) OpInt(op Op, n uint64, t Type, args ...*Value) *Value {
	v := b.NewValue(op, t, args...)
	v.Int = n
	return b.Insert(v)
}

// OpAux is Op for an instruction that has an Aux.
func (b *Builder) OpAux(op Op, aux Aux, t Type, args ...*Value) *Value {
	v := b.NewValue(op, t, args...)
	v.Aux = aux
	return b.Insert(v)
}

// Bits returns the constant of type t that has those bits in every lane.
func (b *Builder) Bits(t Type, bits uint64) *Value {
	return b.Splat(b.Const(t.Scalar(), bits), int(t.Lanes))
}

// Int returns the integer constant n of type t, in every lane.
func (b *Builder) Int(t Type, n int64) *Value { return b.Bits(t, uint64(n)) }

// Word returns the I32 constant n.
func (b *Builder) Word(n int) *Value { return b.Int(I32, int64(n)) }

// Float returns x rounded to type t, in every lane.
func (b *Builder) Float(t Type, x float64) *Value { return b.Bits(t, FloatBits(t, x)) }

// Bool returns a Bool constant.
func (b *Builder) Bool(x bool) *Value {
	if x {
		return b.Const(Bool, 1)
	}
	return b.Const(Bool, 0)
}

// Zero returns zero, false or null.
func (b *Builder) Zero(t Type) *Value { return b.Bits(t, 0) }

// Binary appends arithmetic or a comparison on two values of one type.
func (b *Builder) Binary(op Op, x, y *Value) *Value {
	if op.IsComparison() {
		return b.Op(op, Bool.Vector(int(x.Type.Lanes)), x, y)
	}
	return b.Op(op, x.Type, x, y)
}

// BinaryInt is Binary with an integer constant on the right.
func (b *Builder) BinaryInt(op Op, x *Value, n int64) *Value {
	return b.Binary(op, x, b.Int(x.Type, n))
}

// Not inverts every bit of an integer or Bool.
func (b *Builder) Not(x *Value) *Value { return b.Binary(OpXor, x, b.Bits(x.Type, math.MaxUint64)) }

// Select returns x where cond is true and y elsewhere.
func (b *Builder) Select(cond, x, y *Value) *Value { return b.Op(OpSelect, x.Type, cond, x, y) }

// Resize truncates or extends an integer, or extends a Bool, to type t.
func (b *Builder) Resize(x *Value, t Type, signed bool) *Value {
	switch {
	case x.Type == t:
		return x
	case x.Type.Bits > t.Bits:
		return b.Op(OpTrunc, t, x)
	case signed:
		return b.Op(OpSExt, t, x)
	}
	return b.Op(OpZExt, t, x)
}

// ResizeUnsigned truncates an integer to type t, or extends it or a Bool with zeros.
func (b *Builder) ResizeUnsigned(x *Value, t Type) *Value { return b.Resize(x, t, false) }

// ResizeSigned truncates an integer to type t, or extends it or a Bool with its sign.
func (b *Builder) ResizeSigned(x *Value, t Type) *Value { return b.Resize(x, t, true) }

// Bitcast gives x's bits the type t, which has the same Size.
func (b *Builder) Bitcast(x *Value, t Type) *Value {
	if x.Type == t {
		return x
	}
	return b.Op(OpBitcast, t, x)
}

// Call appends a call.
func (b *Builder) Call(f *Func, args ...*Value) *Value { return b.OpAux(OpCall, f, f.Result, args...) }

// Native appends a Vulkan instruction with result type t.
func (b *Builder) Native(n *Native, t Type, args ...*Value) *Value {
	return b.OpAux(OpNative, n, t, args...)
}

// WorkItem returns an I64 fact about the running work-item along the I32 dimension dim.
func (b *Builder) WorkItem(q Query, dim *Value) *Value {
	return b.OpInt(OpWorkItem, uint64(q), I64, dim)
}
