package rewrite

import (
	"math"
	"math/big"
	"math/bits"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// Divider spells divisions by constants as multiplications.
type Divider struct {
	*ir.Builder
	// LongHighProduct is the target's capability of that name.
	LongHighProduct layout.Fact
}

// QuotientOf returns the division that goes with a division or a remainder.
func QuotientOf(op ir.Op) ir.Op {
	if op == ir.OpUDiv || op == ir.OpURem {
		return ir.OpUDiv
	}
	return ir.OpSDiv
}

// FinishDivision returns the result of a division or remainder, given its quotient.
func FinishDivision(b *ir.Builder, v, quotient *ir.Value) *ir.Value {
	if v.Op == QuotientOf(v.Op) {
		return quotient
	}
	return b.Binary(ir.OpAdd, v.Args[0], b.Binary(ir.OpMul, quotient, b.Binary(ir.OpSub, b.Zero(v.Type), v.Args[1])))
}

// DivideByConstant lowers a division or remainder by the method of Granlund and Montgomery.
func (b Divider) DivideByConstant(v *ir.Value) *ir.Value {
	x, d := v.Args[0], v.Args[1]
	switch {
	case d.Is(0):
		return d
	case QuotientOf(v.Op) == ir.OpUDiv:
		return FinishDivision(b.Builder, v, b.unsignedQuotient(x, d.Int))
	case d.Signed() < 0:
		return FinishDivision(b.Builder, v, b.Binary(ir.OpSub, b.Zero(v.Type), b.signedQuotient(x, uint64(-d.Signed()))))
	}
	return FinishDivision(b.Builder, v, b.signedQuotient(x, d.Int))
}

// inverseOf returns 2^power / d, rounded up, and by how much its product with d exceeds 2^power.
func inverseOf(d uint64, power int) (multiplier, excess *big.Int) {
	multiplier, excess = new(big.Int).DivMod(new(big.Int).Lsh(big.NewInt(-1), uint(power)), new(big.Int).SetUint64(d), new(big.Int))
	return multiplier.Neg(multiplier), excess
}

// highProduct multiplies x by as many of m's bits as its type holds.
func (b Divider) highProduct(op ir.Op, x *ir.Value, m *big.Int) *ir.Value {
	return b.MultiplyHigh(op, x, b.Const(x.Type, new(big.Int).And(m, new(big.Int).SetUint64(math.MaxUint64)).Uint64()))
}

func (b Divider) unsignedQuotient(x *ir.Value, d uint64) *ir.Value {
	size, width := int(x.Type.Bits), bits.Len64(d-1)
	if bits.OnesCount64(d) == 1 {
		return b.BinaryInt(ir.OpLShr, x, int64(width))
	}
	largest := new(big.Int).SetUint64(analysis.NonzeroBits(x))
	for shift := range width {
		if m, excess := inverseOf(d, size+shift); excess.Mul(excess, largest).BitLen() <= size+shift {
			return b.BinaryInt(ir.OpLShr, b.highProduct(ir.OpUMulHi, x, m), int64(shift))
		}
	}
	// The multiplier has one bit too many, so x is added to the product, by halves to keep the carry.
	m, _ := inverseOf(d, size+width)
	product := b.highProduct(ir.OpUMulHi, x, m)
	half := b.Binary(ir.OpAdd, product, b.BinaryInt(ir.OpLShr, b.Binary(ir.OpSub, x, product), 1))
	return b.BinaryInt(ir.OpLShr, half, int64(width-1))
}

// signedQuotient divides by a positive d, which may be the magnitude of the least integer.
func (b Divider) signedQuotient(x *ir.Value, d uint64) *ir.Value {
	top, width := int(x.Type.Bits)-1, bits.Len64(d-1)
	if bits.OnesCount64(d) == 1 {
		sign := b.BinaryInt(ir.OpAShr, x, int64(top))
		return b.BinaryInt(ir.OpAShr, b.Binary(ir.OpAdd, x, b.Binary(ir.OpAnd, sign, b.Const(x.Type, d-1))), int64(width))
	}
	shift, correction := width-2, b.Zero(x.Type)
	m, excess := inverseOf(d, top+width-1)
	if excess.BitLen() >= width {
		// It needs one more bit, the top one, which a signed product takes for negative; adding x makes up for that.
		m, _ = inverseOf(d, top+width)
		shift, correction = width-1, x
	}
	product := b.Binary(ir.OpAdd, b.highProduct(ir.OpSMulHi, x, m), correction)
	return b.Binary(ir.OpAdd, b.BinaryInt(ir.OpAShr, product, int64(shift)), b.BinaryInt(ir.OpLShr, product, int64(top)))
}

// HasHighProduct reports whether to leave the high half of a product to the driver. Every driver has it for words.
func HasHighProduct(t ir.Type, long layout.Fact) bool {
	return t == ir.I32 || t == ir.I64 && long.Holds()
}

// MultiplyHigh returns the high half of a product, in operations that the driver has.
func (b Divider) MultiplyHigh(op ir.Op, x, y *ir.Value) *ir.Value {
	signed := op == ir.OpSMulHi
	if HasHighProduct(x.Type, b.LongHighProduct) {
		return b.Binary(op, x, y)
	}
	if x.Type != ir.I64 {
		product := b.Binary(ir.OpMul, b.Resize(x, ir.I32, signed), b.Resize(y, ir.I32, signed))
		return b.ResizeUnsigned(b.BinaryInt(ir.OpLShr, product, int64(x.Type.Bits)), x.Type)
	}
	low := func(w *ir.Value) *ir.Value { return b.ResizeUnsigned(b.ResizeUnsigned(w, ir.I32), ir.I64) }
	high := func(w *ir.Value) *ir.Value { return b.BinaryInt(ir.OpLShr, w, 32) }
	mad := func(p, q, r *ir.Value) *ir.Value { return b.Binary(ir.OpAdd, b.Binary(ir.OpMul, p, q), r) }
	first := mad(high(x), low(y), high(b.Binary(ir.OpMul, low(x), low(y))))
	second := mad(low(x), high(y), low(first))
	result := b.Binary(ir.OpAdd, mad(high(x), high(y), high(first)), high(second))
	if signed {
		for _, factors := range [][2]*ir.Value{{x, y}, {y, x}} {
			result = b.Binary(ir.OpSub, result, b.Binary(ir.OpAnd, b.BinaryInt(ir.OpAShr, factors[0], 63), factors[1]))
		}
	}
	return result
}
