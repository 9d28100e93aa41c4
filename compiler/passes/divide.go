package passes

import (
	"math/big"
	"math/bits"

	"scoria/compiler/ir"
)

// shortenDivisions avoids the routines that a GPU runs for want of a divider.
// A constant divisor becomes a multiplication, and 64-bit operands that turn out
// to fit in a word, as indices do, are divided as words.
//
//	q = udiv x 10       →   q = lshr (umulhi x 0xcccccccd) 3
//	q = udiv i64 x y    →   q = (x | y) >> 32 ? udiv x y : zext (udiv (trunc x) (trunc y))
//	r = urem x y        →   r = x - q * y
func shortenDivisions(u *unit) bool {
	wanted := func(v *ir.Value) bool { return isDivision(v) && v.Type.Bits >= 32 }
	if u.target.KeepDivisions || !contains(u.f, wanted) {
		return false
	}
	// Remainders go first, so that simplify lets them share a quotient.
	b := foldingBuilder(u.f)
	rewrite(b, func(v *ir.Value) *ir.Value {
		if !wanted(v) || v.Op == quotientOf(v.Op) {
			return nil
		}
		return finishDivision(b, v, b.Binary(quotientOf(v.Op), v.Args[0], v.Args[1]))
	})
	simplify(u)
	rewrite(b, func(v *ir.Value) *ir.Value {
		switch {
		case wanted(v) && v.Args[1].IsConst():
			return u.divideByConstant(b, v)
		case wanted(v) && v.Type == ir.I64:
			return divideWordsIfShort(b, v)
		}
		return nil
	})
	return true
}

func divideWordsIfShort(b *ir.Builder, v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	short := b.BinaryInt(ir.OpEq, shiftBytes(b, b.Binary(ir.OpOr, x, y), -4, ir.I32), 0)
	return choose(b, short, ir.I64, func() *ir.Value {
		return b.Resize(b.Binary(ir.OpUDiv, b.Resize(x, ir.I32, false), b.Resize(y, ir.I32, false)), ir.I64, false)
	}, func() *ir.Value { return b.Binary(v.Op, x, y) })
}

func isDivision(v *ir.Value) bool { return ir.OpUDiv <= v.Op && v.Op <= ir.OpSRem }

func quotientOf(op ir.Op) ir.Op {
	if op == ir.OpUDiv || op == ir.OpURem {
		return ir.OpUDiv
	}
	return ir.OpSDiv
}

// finishDivision returns the result of a division or remainder, given its quotient.
func finishDivision(b *ir.Builder, v, quotient *ir.Value) *ir.Value {
	if v.Op == quotientOf(v.Op) {
		return quotient
	}
	return b.Binary(ir.OpAdd, v.Args[0], b.Binary(ir.OpMul, quotient, b.Binary(ir.OpSub, b.Zero(v.Type), v.Args[1])))
}

// divideByConstant lowers a division or remainder by the method of Granlund and Montgomery.
func (u *unit) divideByConstant(b *ir.Builder, v *ir.Value) *ir.Value {
	x, d := v.Args[0], v.Args[1]
	switch {
	case d.Is(0):
		return d
	case quotientOf(v.Op) == ir.OpUDiv:
		return finishDivision(b, v, u.unsignedQuotient(b, x, d.Int))
	case d.Signed() < 0:
		return finishDivision(b, v, b.Binary(ir.OpSub, b.Zero(v.Type), u.signedQuotient(b, x, uint64(-d.Signed()))))
	}
	return finishDivision(b, v, u.signedQuotient(b, x, d.Int))
}

// inverseOf returns 2^power / d, rounded up, and by how much its product with d exceeds 2^power.
func inverseOf(d uint64, power int) (multiplier, excess *big.Int) {
	multiplier, excess = new(big.Int).DivMod(new(big.Int).Lsh(big.NewInt(-1), uint(power)), new(big.Int).SetUint64(d), new(big.Int))
	return multiplier.Neg(multiplier), excess
}

// highProduct multiplies x by as many of m's bits as its type holds.
func (u *unit) highProduct(b *ir.Builder, op ir.Op, x *ir.Value, m *big.Int) *ir.Value {
	return u.multiplyHigh(b, op, x, b.Const(x.Type, new(big.Int).And(m, new(big.Int).SetUint64(allOnes)).Uint64()))
}

func (u *unit) unsignedQuotient(b *ir.Builder, x *ir.Value, d uint64) *ir.Value {
	size, width := int(x.Type.Bits), bits.Len64(d-1)
	if bits.OnesCount64(d) == 1 {
		return b.BinaryInt(ir.OpLShr, x, int64(width))
	}
	largest := new(big.Int).SetUint64(possibleBits(x))
	for shift := range width {
		if m, excess := inverseOf(d, size+shift); excess.Mul(excess, largest).BitLen() <= size+shift {
			return b.BinaryInt(ir.OpLShr, u.highProduct(b, ir.OpUMulHi, x, m), int64(shift))
		}
	}
	// The multiplier has one bit too many, so x is added to the product, by halves to keep the carry.
	m, _ := inverseOf(d, size+width)
	product := u.highProduct(b, ir.OpUMulHi, x, m)
	half := b.Binary(ir.OpAdd, product, b.BinaryInt(ir.OpLShr, b.Binary(ir.OpSub, x, product), 1))
	return b.BinaryInt(ir.OpLShr, half, int64(width-1))
}

// signedQuotient divides by a positive d, which may be the magnitude of the least integer.
func (u *unit) signedQuotient(b *ir.Builder, x *ir.Value, d uint64) *ir.Value {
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
	product := b.Binary(ir.OpAdd, u.highProduct(b, ir.OpSMulHi, x, m), correction)
	return b.Binary(ir.OpAdd, b.BinaryInt(ir.OpAShr, product, int64(shift)), b.BinaryInt(ir.OpLShr, product, int64(top)))
}
