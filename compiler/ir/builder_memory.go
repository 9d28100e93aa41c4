package ir

// Alloca returns a Private pointer to size bytes that last for the whole call.
func (b *Builder) Alloca(size, align int) *Value {
	v := b.NewValue(OpAlloca, Pointer(Private))
	v.Int, v.Align = uint64(size), uint32(align)
	return b.Entry().Append(v)
}

// Variable is Alloca for a variable of the source, whose name may be unknown.
func (b *Builder) Variable(name string, size, align int) *Value {
	v := b.Alloca(size, align)
	if b.Checks {
		v.Aux = &Label{Name: name, Space: Private}
	}
	return v
}

// PtrAdd moves a pointer by an I64 number of bytes.
func (b *Builder) PtrAdd(p, bytes *Value) *Value { return b.Op(OpPtrAdd, p.Type, p, bytes) }

// Offset moves a pointer by a constant number of bytes.
func (b *Builder) Offset(p *Value, bytes int) *Value {
	if bytes == 0 {
		return p
	}
	return b.PtrAdd(p, b.Int(I64, int64(bytes)))
}

// SpaceCast converts a pointer to another address space.
func (b *Builder) SpaceCast(p *Value, s Space) *Value {
	if p.Type.Space == s {
		return p
	}
	return b.Op(OpSpaceCast, Pointer(s), p)
}

func (b *Builder) access(op Op, t Type, size, align int, args ...*Value) *Value {
	v := b.NewValue(op, t, args...)
	v.Int, v.Align = uint64(size), uint32(align)
	return b.Insert(v)
}

// Load reads a t from an address that is a multiple of align. For a volatile
// access, set Volatile in the Flags of what this, Store or Copy returns.
func (b *Builder) Load(t Type, p *Value, align int) *Value { return b.access(OpLoad, t, 0, align, p) }

// Store writes x to an address that is a multiple of align.
func (b *Builder) Store(p, x *Value, align int) *Value {
	return b.access(OpStore, Void, 0, align, p, x)
}

// Copy copies size bytes between any two address spaces.
func (b *Builder) Copy(to, from *Value, size, align int) *Value {
	return b.access(OpCopy, Void, size, align, to, from)
}

// Clear sets size bytes to zero.
func (b *Builder) Clear(p *Value, size, align int) *Value {
	return b.access(OpZero, Void, size, align, p)
}

// Atomic appends an atomic operation on a t. operands holds what op needs: none
// for a load, the new value and then the comparand for a compare-exchange, else one.
func (b *Builder) Atomic(op AtomicOp, t Type, p, order, scope *Value, operands ...*Value) *Value {
	if op == AtomicStore {
		t = Void
	}
	v := b.NewValue(OpAtomic, t, p, order, scope)
	v.Args = append(v.Args, operands...)
	v.Int = uint64(op)
	return b.Insert(v)
}

// Var is a mutable variable, for code that is written directly on a Builder.
type Var struct {
	t       Type
	address *Value
}

// NewVar returns a variable that holds initial.
func (b *Builder) NewVar(initial *Value) Var {
	t := initial.Type
	if t.Kind == KindBool {
		t = I32.Vector(int(t.Lanes))
	}
	v := Var{initial.Type, b.Alloca(t.Size(), t.ElemSize())}
	b.Set(v, initial)
	return v
}

// Get returns the variable's value.
func (b *Builder) Get(v Var) *Value {
	if v.t.Kind == KindBool {
		return b.BinaryInt(OpNe, b.Load(I32.Vector(int(v.t.Lanes)), v.address, 4), 0)
	}
	return b.Load(v.t, v.address, v.t.ElemSize())
}

// Set changes the variable's value.
func (b *Builder) Set(v Var, x *Value) {
	if v.t.Kind == KindBool {
		x = b.Op(OpZExt, I32.Vector(int(v.t.Lanes)), x)
	}
	b.Store(v.address, x, x.Type.ElemSize())
}
