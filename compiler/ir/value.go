package ir

import "fmt"

// Value is one SSA value, or an instruction with no result.
type Value struct {
	ID    int32 // unique in its Body, and below Body.NumValues
	Op    Op
	Flags Flags
	Type  Type
	Align uint32
	Args  []*Value
	Int   uint64
	Aux   Aux
	Block *Block // nil for a leaf
	Pos   *Position

	replacement *Value
	storage     [3]*Value
}

// Aux is the part of an instruction that is not a value: a *Func, *Global,
// *Native, *Input, *Register, *Array, *Buffer, *Binding or *Label.
type Aux interface{ auxName() string }

// Flags qualify an instruction.
type Flags uint16

const (
	// Volatile marks a load, store or copy that must happen, and be seen across the device.
	Volatile Flags = 1 << iota
	// NoSignedWrap marks an Add, Sub or Mul whose signed overflow is undefined.
	NoSignedWrap
	// Contract lets floating-point arithmetic fuse with other arithmetic so marked (-cl-mad-enable).
	Contract
	// Fast lets the driver rearrange floating-point arithmetic (-cl-unsafe-math-optimizations).
	Fast
	// Raw asks for the Vulkan instruction as it is, never for Library.Replacement.
	Raw
	// Coherent marks an access that other work-items may synchronise with. Passes set it.
	Coherent
	// ReadOnly marks a load from memory that the kernel never writes. Passes set it.
	ReadOnly
	// RuntimeBuffer marks an IntToPtr that makes the address of a buffer of the runtime's own, such as printf's.
	RuntimeBuffer
	// Truncating marks floating-point arithmetic, or a conversion, that the device rounds toward zero. A pass sets it.
	Truncating
	// Hidden marks an access or a barrier that is a built-in function's own business. Only checked code has it, and the next two.
	Hidden
	// Copied marks a copy of a whole struct, and the accesses that it becomes, which may be of padding.
	Copied
	// Async marks an access of an asynchronous copy.
	Async
)

// Distinguishing are the flags that make two instructions different ones. The others only permit or promise.
const Distinguishing = Raw | RuntimeBuffer

// Position is a place in a source file.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string { return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column) }

// IsConst reports whether v is a constant.
func (v *Value) IsConst() bool { return v.Op == OpConst }

// Is reports whether v is the constant with those bits, cut to v's width.
func (v *Value) Is(bits uint64) bool { return v.Op == OpConst && v.Int == bits&v.Type.Mask() }

// Signed returns a constant's value, sign-extended.
func (v *Value) Signed() int64 { return v.Type.SignExtend(v.Int) }

// IsPure reports whether v depends on its arguments alone, so that it may be
// moved, shared and computed ahead of need.
func (v *Value) IsPure() bool {
	if n, ok := v.Aux.(*Native); ok {
		return !n.Convergent && !n.Volatile
	}
	return opTable[v.Op].traits&pure != 0
}

// HasEffect reports whether v must be kept even if nothing uses its result.
func (v *Value) HasEffect() bool {
	if n, ok := v.Aux.(*Native); ok {
		return n.Volatile
	}
	return opTable[v.Op].traits&(pure|reads) == 0 || v.Flags&Volatile != 0
}

// SetArgs replaces v's arguments with a copy of args.
func (v *Value) SetArgs(args ...*Value) { v.Args = append(v.storage[:0], args...) }

// ReplaceWith makes every use of v mean w. Uses notice through Resolve.
func (v *Value) ReplaceWith(w *Value) {
	if w = w.Resolve(); w != v {
		v.replacement = w
	}
}

// Replaced reports whether another value has taken v's place.
func (v *Value) Replaced() bool { return v.replacement != nil }

// Resolve returns the value that now stands for v.
func (v *Value) Resolve() *Value {
	last := v
	for last.replacement != nil {
		last = last.replacement
	}
	for v != last {
		next := v.replacement
		v.replacement = last
		v = next
	}
	return last
}

// ResolveArgs brings v's arguments up to date with replacements.
func (v *Value) ResolveArgs() {
	for i, a := range v.Args {
		if a.replacement != nil {
			v.Args[i] = a.Resolve()
		}
	}
}
