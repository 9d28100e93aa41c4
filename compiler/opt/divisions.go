package opt

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// Divisions avoids the routines that a GPU runs for want of a divider.
// A constant divisor becomes a multiplication, and 64-bit operands that turn out
// to fit in a word, as indices do, are divided as words.
//
//	q = udiv x 10       →   q = lshr (umulhi x 0xcccccccd) 3
//	q = udiv i64 x y    →   q = (x | y) >> 32 ? udiv x y : zext (udiv (trunc x) (trunc y))
//	r = urem x y        →   r = x - q * y, or x & (y - 1) for a power of two
func Divisions(f *ir.Body, longHighProduct layout.Fact) bool {
	wanted := func(v *ir.Value) bool { return v.IsDivision() && v.Type.Bits >= 32 }
	if !f.Contains(wanted) {
		return false
	}
	// Remainders go first, so that simplify lets them share a quotient.
	b := rewrite.Folding(f)
	rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if !wanted(v) || v.Op == rewrite.QuotientOf(v.Op) {
			return nil
		}
		if !v.Args[1].IsConst() && analysis.HasOneBit(v.Args[1]) {
			return remainderByMask(b, v)
		}
		return rewrite.FinishDivision(b, v, b.Binary(rewrite.QuotientOf(v.Op), v.Args[0], v.Args[1]))
	})
	Simplify(f)
	rewrite.Each(b, func(v *ir.Value) *ir.Value {
		switch {
		case wanted(v) && v.Args[1].IsConst():
			return rewrite.Divider{Builder: b, LongHighProduct: longHighProduct}.DivideByConstant(v)
		case wanted(v) && v.Type == ir.I64:
			return divideWordsIfShort(b, v)
		}
		return nil
	})
	return true
}

func remainderByMask(b *ir.Builder, v *ir.Value) *ir.Value {
	x, mask := v.Args[0], b.BinaryInt(ir.OpSub, v.Args[1], 1)
	if v.Op == ir.OpURem || analysis.IsNonNegative(x) {
		return b.Binary(ir.OpAnd, x, mask)
	}
	bias := b.Binary(ir.OpAnd, b.BinaryInt(ir.OpAShr, x, int64(v.Type.Bits-1)), mask)
	return b.Binary(ir.OpSub, b.Binary(ir.OpAnd, b.Binary(ir.OpAdd, x, bias), mask), bias)
}

func divideWordsIfShort(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	short := b.BinaryInt(ir.OpEq, rewrite.ShiftBytes(b, b.Binary(ir.OpOr, x, y), -4, ir.I32), 0)
	return rewrite.Choose(b, short, ir.I64, func() *ir.Value {
		return b.ResizeUnsigned(b.Binary(ir.OpUDiv, b.ResizeUnsigned(x, ir.I32), b.ResizeUnsigned(y, ir.I32)), ir.I64)
	}, func() *ir.Value { return b.Binary(v.Op, x, y) })
}
