package token

// Apply computes an arithmetic, shift or bitwise operator. A divisor must not be zero.
func Apply[T int64 | uint64](op Kind, x, y T) T {
	switch op {
	case Mul:
		return x * y
	case Div:
		return x / y
	case Rem:
		return x % y
	case Add:
		return x + y
	case Sub:
		return x - y
	case Shl:
		return x << uint64(y)
	case Shr:
		return x >> uint64(y)
	case And:
		return x & y
	case Xor:
		return x ^ y
	}
	return x | y
}

// Holds reports whether a comparison is true of operands that cmp.Compare puts in that order.
func (k Kind) Holds(order int) bool {
	switch {
	case order < 0:
		return k == Less || k == LessEq || k == NotEq
	case order > 0:
		return k == Greater || k == GreaterEq || k == NotEq
	}
	return k == Eq || k == LessEq || k == GreaterEq
}
