package passes

import (
	"math/bits"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// hideIdioms serves a driver that recognises certain idioms and then computes
// them wrongly. Most get a zero that the driver cannot know for one.
//
//	x << 8 | x >> 8 & 255    →   x << 8 + (work_dim >> 2) | x >> 8 & 255
func hideIdioms(u *unit) bool {
	h := hider{unit: u, b: foldingBuilder(u.f)}
	rules := []func(*ir.Value) *ir.Value{h.byteSwap, h.longParity, h.longConversion, h.narrowCount, h.scaledIndex, h.atomicOperands}
	return rewrite(h.b, func(v *ir.Value) *ir.Value {
		for _, rule := range rules {
			if w := rule(v); w != nil {
				return w
			}
		}
		return nil
	})
}

// hider has a rule for each idiom, which returns an instruction's replacement or nil.
// A rule asks about the driver last, so that only kernels with the idiom wait for a probe.
type hider struct {
	*unit
	b *ir.Builder
}

// opaque returns the constant n in a form that the driver cannot fold.
func (h hider) opaque(t ir.Type, n int64) *ir.Value {
	dimensions := h.b.Resize(h.workItem(h.b, ir.WorkDim, 0), ir.I32, false)
	return h.b.Resize(h.b.BinaryInt(ir.OpAdd, h.b.BinaryInt(ir.OpLShr, dimensions, 2), n), t, false)
}

// like returns a copy of v with other arguments.
func (h hider) like(v *ir.Value, args ...*ir.Value) *ir.Value {
	return h.b.Insert(duplicate(h.f, v, v.Type, args...))
}

// byteSwap hides the count of the shift in a swap of two bytes.
func (h hider) byteSwap(v *ir.Value) *ir.Value {
	if v.Op != ir.OpOr && v.Op != ir.OpAdd && v.Op != ir.OpXor {
		return nil
	}
	for i, side := range v.Args {
		shift, low := skipOps(side, false), v.Args[1-i]
		if x, count, ok := withConstant(shift, ir.OpShl); ok && count.Is(8) && mayBeNextByte(low, x) && h.target.FaultyByteSwap.Holds() {
			return h.like(v, h.replaceWithin(side, shift, h.like(shift, x, h.opaque(x.Type, 8))), low)
		}
	}
	return nil
}

// replaceWithin copies the first arguments from v down to old, with another value for that.
func (h hider) replaceWithin(v, old, with *ir.Value) *ir.Value {
	if v == old {
		return with
	}
	return h.like(v, append([]*ir.Value{h.replaceWithin(v.Args[0], old, with)}, v.Args[1:]...)...)
}

// mayBeNextByte reports whether b may be the byte above the lowest of x. The top byte of a word, as in a rotation, is not.
func mayBeNextByte(b, x *ir.Value) bool {
	if word, count, ok := withConstant(b, ir.OpLShr); ok && word == x && count.Int >= 16 {
		return false
	}
	return possibleBits(b) <= 0xff && skipOps(x, true) == skipOps(b, true)
}

// skipOps returns the value that v masks and resizes, and also shifts right if shifts is set.
func skipOps(v *ir.Value, shifts bool) *ir.Value {
	for {
		picksBits := v.Op == ir.OpAnd || shifts && (v.Op == ir.OpLShr || v.Op == ir.OpAShr)
		if v.Op != ir.OpTrunc && !isExtension(v) && (!picksBits || !v.Args[1].IsConst()) {
			return v
		}
		v = v.Args[0]
	}
}

// involves reports whether v, or integer arithmetic a few steps before it, satisfies match.
func involves(v *ir.Value, match func(*ir.Value) bool) bool {
	const depth = 4
	var search func(v *ir.Value, left int) bool
	search = func(v *ir.Value, left int) bool {
		return match(v) || left > 0 && v.Op.Lanewise() && v.Type.Kind == ir.KindInt &&
			slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return search(a, left-1) })
	}
	return search(v, depth)
}

// longParity hides the mask that takes the lowest bit of a 64-bit value. Where the
// driver joins that test to another condition, it compares the high word with junk.
func (h hider) longParity(v *ir.Value) *ir.Value {
	isLong := func(w *ir.Value) bool { return w.Type == ir.I64 && !isExtension(w) }
	if x, mask, ok := withConstant(v, ir.OpAnd); ok && mask.Is(1) && v.Type != ir.Bool && involves(x, isLong) && h.target.FaultyLongParity.Holds() {
		return h.like(v, x, h.opaque(v.Type, 1))
	}
	return nil
}

// longConversion shifts a float that was converted to 64 bits, so that its high word may reach
// the low one. For the low word alone the driver converts to 32 bits, which saturates.
func (h hider) longConversion(v *ir.Value) *ir.Value {
	if v.Op != ir.OpFToS && v.Op != ir.OpFToU || v.Type != ir.I64 || !h.target.FaultyLongConversion.Holds() {
		return nil
	}
	return h.b.Binary(ir.OpLShr, h.like(v, v.Args...), h.opaque(ir.I64, 0))
}

// narrowCount hides that a value whose bits are counted is narrow. The driver would count its extended sign too.
func (h hider) narrowCount(v *ir.Value) *ir.Value {
	if n, ok := v.Aux.(*ir.Native); ok && spv.Op(n.Opcode) == spv.OpBitCount && involves(v.Args[0], isNarrow) && h.target.FaultyNarrowCount.Holds() {
		return h.like(v, h.b.Binary(ir.OpXor, v.Args[0], h.opaque(ir.I32, 0)))
	}
	return nil
}

// atomicOperands makes each operand of a 64-bit atomic operation on a buffer the result of integer
// arithmetic. The driver drops casts and whatever else it can fold, so any operand may be a double to it.
func (h hider) atomicOperands(v *ir.Value) *ir.Value {
	const firstOperand = 3
	if v.Op != ir.OpAtomic || v.Type != ir.I64 || v.Aux != nil || len(v.Args) == firstOperand || !h.target.FaultyDoubleAtomics {
		return nil
	}
	args := slices.Clone(v.Args)
	for i := firstOperand; i < len(args); i++ {
		args[i] = h.b.Binary(ir.OpXor, args[i], h.opaque(ir.I64, 0))
	}
	return h.like(v, args...)
}

// scaledIndex masks an index into a private array, if it multiplies a value whose top bits the
// driver may first drop as unused, and then compare when it keeps the array in registers.
func (h hider) scaledIndex(v *ir.Value) *ir.Value {
	hasIdleBits := func(w *ir.Value) bool {
		return w.Op == ir.OpAShr || ir.OpAnd <= w.Op && w.Op <= ir.OpXor && w.Args[1].IsConst() && w.Args[1].Signed() < 0
	}
	isScaled := func(w *ir.Value) bool {
		return (w.Op == ir.OpShl || w.Op == ir.OpMul) && w.Args[1].IsConst() && involves(w.Args[0], hasIdleBits)
	}
	if a, ok := v.Aux.(*ir.Array); ok && a.Space == ir.Private && involves(v.Args[0], isScaled) && h.target.FaultyScaledIndex.Holds() {
		index := h.b.BinaryInt(ir.OpAnd, v.Args[0], 1<<bits.Len(uint(a.Length-1))-1)
		if w := h.like(v, append([]*ir.Value{index}, v.Args[1:]...)...); v.Type != ir.Void {
			return w
		}
		return dropped
	}
	return nil
}
