package lower

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

const wordSize = 4

// hasStorage reports whether global memory can be accessed as a t.
func hasStorage(target *layout.Target, t ir.Type) bool {
	return t.Bits >= 32 || t == ir.I8 && target.Storage8 || t == ir.I16 && target.Storage16
}

// accessThroughWord lowers a narrow access to global memory, whose address is already an integer, to one of its word.
func accessThroughWord(b *ir.Builder, v *ir.Value) *ir.Value {
	address, within := v.Args[0], b.Zero(ir.I32)
	if v.Align < wordSize {
		within = b.BinaryInt(ir.OpAnd, b.ResizeUnsigned(address, ir.I32), wordSize-1)
		address = b.BinaryInt(ir.OpAnd, address, -wordSize)
	}
	return accessWordPart(b, v, address, within)
}

// accessWordPart does a narrow load or store some bytes into the word of global memory at a place.
func accessWordPart(b *ir.Builder, v, place, within *ir.Value) *ir.Value {
	word := wordAccess{b: b, like: v, t: ir.I32, place: place, shared: true}
	if v.Op == ir.OpLoad {
		return word.loadPart(v.Type, within)
	}
	word.storePart(v.Args[1], within)
	return rewrite.Dropped
}

// accessArray lowers an access to private or local memory to the elements that it touches.
func accessArray(b *ir.Builder, v *ir.Value, a *arena, path pointerPath) *ir.Value {
	t, elem := v.AccessType(), a.Elem
	v.Aux = a.home
	if t.ElemSize() < elem.ElemSize() {
		return accessWithinElement(b, v, b.BinaryInt(ir.OpAdd, v.Args[0], int64(-a.base)), a)
	}
	if view := a.viewFor(t); view != nil {
		v.Aux, elem = view, t
	}
	index := elementIndex(b, v.Args[0], path, a.base, elem)
	switch {
	case v.Op == ir.OpAtomic && a.Space == ir.Private:
		ir.FailAt(v, "an atomic operation is applied to private memory")
	case t == elem:
		v.Args[0] = index
		return nil
	case v.Op == ir.OpAtomic:
		ir.FailAt(v, "this atomic operation is not available on local memory")
	case v.Op == ir.OpStore:
		for i, part := range rewrite.Repack(b, b.Lanes(v.Args[1]), elem) {
			rewrite.StoreLike(b, v, b.BinaryInt(ir.OpAdd, index, int64(i)), part, elem.Size())
		}
		return rewrite.Dropped
	}
	parts := make([]*ir.Value, t.Size()/elem.Size())
	for i := range parts {
		parts[i] = rewrite.LoadLike(b, v, elem, b.BinaryInt(ir.OpAdd, index, int64(i)), elem.Size())
	}
	return b.Construct(rewrite.Repack(b, parts, t.Scalar())...)
}

func accessWithinElement(b *ir.Builder, v, offset *ir.Value, a *arena) *ir.Value {
	t := v.AccessType()
	lanes := make([]*ir.Value, t.Lanes)
	for i := range lanes {
		at := b.BinaryInt(ir.OpAdd, offset, int64(i*t.ElemSize()))
		within := b.BinaryInt(ir.OpAnd, at, int64(a.Elem.Size()-1))
		word := wordAccess{b: b, like: v, t: a.Elem, place: b.BinaryInt(ir.OpLShr, at, rewrite.Log2(a.Elem.Size())), shared: a.Space == ir.Local}
		switch v.Op {
		case ir.OpAtomic:
			return word.atomicPart(within)
		case ir.OpLoad:
			lanes[i] = word.loadPart(t.Scalar(), within)
		default:
			word.storePart(b.Extract(v.Args[1], i), within)
		}
	}
	if v.Op == ir.OpStore {
		return rewrite.Dropped
	}
	return b.Construct(lanes...)
}

// wordAccess reads and writes parts of one integer in memory.
type wordAccess struct {
	b     *ir.Builder
	like  *ir.Value // the access that is being lowered
	t     ir.Type
	place *ir.Value
	// shared is set if other work-items may be storing to the rest of the word.
	shared bool
}

func (w wordAccess) load() *ir.Value { return rewrite.LoadLike(w.b, w.like, w.t, w.place, w.t.Size()) }

func (w wordAccess) shift(byteOffset *ir.Value) *ir.Value {
	return w.b.ResizeUnsigned(w.b.BinaryInt(ir.OpShl, byteOffset, 3), w.t)
}

func (w wordAccess) loadPart(t ir.Type, byteOffset *ir.Value) *ir.Value {
	b := w.b
	return b.Bitcast(b.ResizeUnsigned(b.Binary(ir.OpLShr, w.load(), w.shift(byteOffset)), t.AsInt()), t)
}

func (w wordAccess) storePart(x, byteOffset *ir.Value) {
	b, shift := w.b, w.shift(byteOffset)
	keep := b.Not(b.Binary(ir.OpShl, b.Const(w.t, x.Type.Mask()), shift))
	part := b.Binary(ir.OpShl, rewrite.ShiftBytes(b, x, 0, w.t), shift)
	if !w.shared {
		rewrite.StoreLike(b, w.like, w.place, b.Binary(ir.OpOr, b.Binary(ir.OpAnd, w.load(), keep), part), w.t.Size())
		return
	}
	// Clearing only the bits that must be zero means that work-items which all
	// store one value, as when setting a flag, never expose another.
	w.atomic(ir.AtomicAnd, b.Binary(ir.OpOr, keep, part))
	w.atomic(ir.AtomicOr, part)
}

func (w wordAccess) atomic(op ir.AtomicOp, operand *ir.Value) {
	w.b.Atomic(op, w.t, w.place, w.b.Word(ir.Relaxed), w.b.Word(ir.ScopeDevice), operand).Aux = w.like.Aux
}

// atomicPart does a 32-bit atomic operation on half of a word, by compare-and-swap.
func (w wordAccess) atomicPart(byteOffset *ir.Value) *ir.Value {
	b, v, shift := w.b, w.like, w.shift(byteOffset)
	whole := func(op ir.AtomicOp, operands ...*ir.Value) *ir.Value {
		result := b.Atomic(op, w.t, w.place, v.Args[1], v.Args[2], operands...)
		result.Aux = v.Aux
		return result
	}
	part := func(word *ir.Value) *ir.Value { return b.ResizeUnsigned(b.Binary(ir.OpLShr, word, shift), ir.I32) }
	op, seen := ir.AtomicOp(v.Int), whole(ir.AtomicOr, b.Zero(w.t))
	if op != ir.AtomicLoad {
		seen = rewrite.Repeat(b, seen, func(old *ir.Value) (seen, again *ir.Value) {
			change := b.Binary(ir.OpXor, part(old), atomicOutcome(b, op, part(old), v.Args[3:]))
			seen = whole(ir.AtomicCompareExchange, b.Binary(ir.OpXor, old, b.Binary(ir.OpShl, b.ResizeUnsigned(change, w.t), shift)), old)
			return seen, b.Binary(ir.OpNe, seen, old)
		})
	}
	if op == ir.AtomicStore {
		return rewrite.Dropped
	}
	return part(seen)
}

var atomicOperators = map[ir.AtomicOp]ir.Op{
	ir.AtomicAdd: ir.OpAdd, ir.AtomicSub: ir.OpSub, ir.AtomicAnd: ir.OpAnd, ir.AtomicOr: ir.OpOr, ir.AtomicXor: ir.OpXor,
}

// atomicOutcome returns what an integer atomic operation leaves in memory that held old.
func atomicOutcome(b *ir.Builder, op ir.AtomicOp, old *ir.Value, operands []*ir.Value) *ir.Value {
	x, less := operands[0], ir.OpULt
	if op == ir.AtomicSMin || op == ir.AtomicSMax {
		less = ir.OpSLt
	}
	switch op {
	case ir.AtomicStore, ir.AtomicExchange:
		return x
	case ir.AtomicCompareExchange:
		return b.Select(b.Binary(ir.OpEq, old, operands[1]), x, old)
	case ir.AtomicSMin, ir.AtomicUMin:
		return b.Select(b.Binary(less, x, old), x, old)
	case ir.AtomicSMax, ir.AtomicUMax:
		return b.Select(b.Binary(less, old, x), x, old)
	default:
		return b.Binary(atomicOperators[op], old, x)
	}
}
