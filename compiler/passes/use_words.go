package passes

import "scoria/compiler/ir"

// useWords spells some 64-bit idioms in words. It comes last, since folding would undo it.
//
// Joining two words as a bitcast costs drivers nothing, where shifts might:
//
//	or (zext lo) (shl (zext hi) 32)    →   bitcast (construct lo hi)
//
// A GPU rotates by one funnel shift for each word, but only if it is asked for just that:
//
//	or (lshr x n) (shl x 64-n)    →   bitcast (construct (x.lo >> n | x.hi << 32-n) (x.hi >> n | x.lo << 32-n))
//
// A faulty driver takes a select of all ones, or on an unsigned comparison, for saturating arithmetic, and computes that wrongly:
//
//	select c -1 x    →   bitcast (construct (select c -1 x.lo) (select c -1 x.hi))
func useWords(u *unit) {
	saturates := func(v *ir.Value) bool {
		return v.Op == ir.OpSelect && v.Type == ir.I64 && (v.Args[1].Is(allOnes) || v.Args[2].Is(allOnes) || comparesLongs(v.Args[0]))
	}
	w := wordPairs{ir.NewBuilder(u.f)}
	words := func(v *ir.Value) pair {
		if v.IsConst() {
			return w.split(v)
		}
		return w.reinterpret(v)
	}
	if rewrite(w.Builder, func(v *ir.Value) *ir.Value {
		if lo, hi, ok := halvesOf(v); ok {
			return w.join(pair{lo, hi})
		}
		if x, n, ok := rotation(v); ok && v.Type == ir.I64 && !u.target.WholeRotations {
			return w.join(w.rotateRight(words(x), n))
		}
		if saturates(v) && u.target.FaultyLongSaturation.Holds() {
			return w.join(w.choose(v.Args[0], words(v.Args[1]), words(v.Args[2])))
		}
		return nil
	}) {
		removeDeadCode(u)
	}
}

func comparesLongs(v *ir.Value) bool {
	return (v.Op == ir.OpULt || v.Op == ir.OpULe) && v.Args[0].Type == ir.I64
}

// rotation matches a rotation right by a constant.
func rotation(v *ir.Value) (x *ir.Value, n int64, ok bool) {
	if v.Op != ir.OpOr && v.Op != ir.OpXor && v.Op != ir.OpAdd {
		return nil, 0, false
	}
	for i, side := range v.Args {
		x, right, ok := withConstant(side, ir.OpLShr)
		if y, left, _ := withConstant(v.Args[1-i], ir.OpShl); ok && x == y && left.Int+right.Int == uint64(v.Type.Bits) {
			return x, right.Signed(), true
		}
	}
	return nil, 0, false
}

func (w wordPairs) rotateRight(p pair, n int64) pair {
	if n >= 32 {
		p, n = pair{p.hi, p.lo}, n-32
	}
	if n == 0 {
		return p
	}
	return pair{w.funnel(p, n), w.funnel(pair{p.hi, p.lo}, n)}
}

// funnel returns the low word of p shifted right by 1 to 31 bits.
func (w wordPairs) funnel(p pair, n int64) *ir.Value {
	return w.Binary(ir.OpOr, w.BinaryInt(ir.OpLShr, p.lo, n), w.BinaryInt(ir.OpShl, p.hi, 32-n))
}
