package check

import (
	"cmp"
	"math"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

func bit(b bool) uint64 {
	if b {
		return 1
	}
	return 0
}

// normalize cuts bits to the scalar type t, and extends them as tree.Const wants.
func normalize(t *types.Type, bits uint64) uint64 {
	unused := 64 - 8*min(t.Size(), 8)
	if t.IsSigned() {
		return uint64(int64(bits) << unused >> unused)
	}
	return bits << unused >> unused
}

// constantOf returns the constant whose lanes a function gives.
func constantOf(t tree.Typed, lane func(i int) uint64) *tree.Const {
	k := &tree.Const{Typed: t}
	if t.T.Kind != types.Vector {
		k.Bits = normalize(t.T, lane(0))
		return k
	}
	k.Lanes = make([]uint64, t.T.Len)
	for i := range k.Lanes {
		k.Lanes[i] = normalize(t.T.Elem, lane(i))
	}
	return k
}

func isNonZero(t *types.Type, bits uint64) bool {
	if t.IsFloat() {
		return ir.FloatValue(t.IR(), bits) != 0
	}
	return bits != 0
}

// truth returns the value of a condition, if that is a constant.
func truth(x tree.Expr) (holds, known bool) {
	k, ok := x.(*tree.Const)
	if !ok || !k.T.IsScalar() {
		return false, false
	}
	return isNonZero(k.T, k.Bits), true
}

// convertBits converts between scalar types.
func convertBits(bits uint64, from, to *types.Type) uint64 {
	switch {
	case to.Kind == types.Bool:
		return bit(isNonZero(from, bits))
	case from.IsFloat() && to.IsFloat():
		return ir.FloatBits(to.IR(), ir.FloatValue(from.IR(), bits))
	case from.IsFloat():
		return truncate(ir.FloatValue(from.IR(), bits), to)
	case !to.IsFloat():
		return bits
	case from.IsSigned():
		return integerToFloat(int64(bits), to)
	}
	return integerToFloat(bits, to)
}

func integerToFloat[T int64 | uint64](n T, to *types.Type) uint64 {
	if to.Kind == types.Float { // Going through float64 would round twice.
		return uint64(math.Float32bits(float32(n)))
	}
	return ir.FloatBits(to.IR(), float64(n))
}

// truncate converts to an integer type. It saturates, so as not to depend on the host.
func truncate(x float64, to *types.Type) uint64 {
	width := 8 * to.Size()
	if to.IsSigned() {
		width--
	}
	switch limit := math.Ldexp(1, width); {
	case math.IsNaN(x), x < 0 && !to.IsSigned():
		return 0
	case x >= limit:
		return math.MaxUint64 >> (64 - width)
	case x < 0:
		return uint64(int64(max(x, -limit)))
	}
	return uint64(x)
}

// foldBinary returns b's value if that is a constant, and otherwise b.
func foldBinary(b *tree.Binary) tree.Expr {
	x, xKnown := b.X.(*tree.Const)
	y, yKnown := b.Y.(*tree.Const)
	if !xKnown || !yKnown || dividesByZero(b.Op, y) {
		return b
	}
	t := x.T.Scalar()
	return constantOf(b.Typed, func(i int) uint64 {
		switch {
		case b.Op == token.AndAnd:
			return maskOf(b.T, isNonZero(t, x.Lane(i)) && isNonZero(y.T.Scalar(), y.Lane(i)))
		case b.Op == token.OrOr:
			return maskOf(b.T, isNonZero(t, x.Lane(i)) || isNonZero(y.T.Scalar(), y.Lane(i)))
		case b.Op.IsComparison():
			return maskOf(b.T, compareBits(b.Op, t, x.Lane(i), y.Lane(i)))
		}
		return arithmeticBits(b.Op, t, x.Lane(i), y.Lane(i))
	})
}

func dividesByZero(op token.Kind, y *tree.Const) bool {
	if op != token.Div && op != token.Rem || !y.T.Scalar().IsInteger() {
		return false
	}
	for i := range y.T.Lanes() {
		if y.Lane(i) == 0 {
			return true
		}
	}
	return false
}

// maskOf returns a truth value: true is 1 in a scalar and -1 in a vector.
func maskOf(t *types.Type, holds bool) uint64 {
	if t.Kind == types.Vector {
		return -bit(holds)
	}
	return bit(holds)
}

func compareBits(op token.Kind, t *types.Type, x, y uint64) bool {
	switch {
	case t.IsFloat():
		a, b := ir.FloatValue(t.IR(), x), ir.FloatValue(t.IR(), y)
		if math.IsNaN(a) || math.IsNaN(b) {
			return op == token.NotEq
		}
		return op.Holds(cmp.Compare(a, b))
	case t.IsSigned():
		return op.Holds(cmp.Compare(int64(x), int64(y)))
	}
	return op.Holds(cmp.Compare(x, y))
}

func arithmeticBits(op token.Kind, t *types.Type, x, y uint64) uint64 {
	if t.IsSigned() {
		return uint64(token.Apply(op, int64(x), int64(y)))
	}
	if !t.IsFloat() {
		return token.Apply(op, x, y)
	}
	// A float64 has enough bits for the second rounding to be harmless.
	a, b := ir.FloatValue(t.IR(), x), ir.FloatValue(t.IR(), y)
	switch op {
	case token.Add:
		a += b
	case token.Sub:
		a -= b
	case token.Mul:
		a *= b
	default:
		a /= b
	}
	if math.IsNaN(a) { // Hosts differ in the sign of a new NaN.
		a = quietNaN()
	}
	return ir.FloatBits(t.IR(), a)
}

func quietNaN() float64 { return math.Float64frombits(0x7ff8 << 48) }

// foldUnary returns u's value if that is a constant, and otherwise u.
func foldUnary(u *tree.Unary) tree.Expr {
	x, ok := u.X.(*tree.Const)
	if !ok {
		return u
	}
	t := x.T.Scalar()
	return constantOf(u.Typed, func(i int) uint64 {
		switch bits := x.Lane(i); {
		case u.Op == token.Not:
			return maskOf(u.T, !isNonZero(t, bits))
		case u.Op == token.Tilde:
			return ^bits
		case t.IsFloat():
			return bits ^ 1<<(8*t.Size()-1)
		default:
			return -bits
		}
	})
}

// encode writes a constant to memory.
func encode(memory []byte, k *tree.Const) {
	size := k.T.Scalar().Size()
	for i := range k.T.Lanes() * size {
		memory[i] = byte(k.Lane(i/size) >> (i % size * 8))
	}
}

// decode reads a constant from memory, which is taken to go on with zeros.
func decode(memory []byte, t tree.Typed) *tree.Const {
	size := t.T.Scalar().Size()
	return constantOf(t, func(lane int) uint64 {
		var bits uint64
		for i := range min(size, len(memory)-lane*size) {
			bits |= uint64(memory[lane*size+i]) << (8 * i)
		}
		return bits
	})
}
