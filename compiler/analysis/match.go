package analysis

import "scoria/compiler/ir"

// TakenBranch returns the successor that b goes to if its Control has the value of control, or nil.
func TakenBranch(b *ir.Block, control *ir.Value) *ir.Block {
	switch {
	case len(b.Succs) == 1:
		return b.Succs[0]
	case len(b.Succs) == 0 || !control.IsConst():
		return nil
	case b.Exit == ir.If:
		return b.Succs[1-control.Int]
	}
	for _, c := range b.Cases {
		if c.Value == control.Int {
			return c.Target
		}
	}
	return b.Succs[0]
}

// WithConstant matches op(x, constant).
func WithConstant(v *ir.Value, op ir.Op) (x, c *ir.Value, ok bool) {
	if v.Op != op || !v.Args[1].IsConst() {
		return nil, nil, false
	}
	return v.Args[0], v.Args[1], true
}

// Negated matches the inverse of a Bool.
func Negated(v *ir.Value) (*ir.Value, bool) {
	x, c, ok := WithConstant(v, ir.OpXor)
	return x, ok && c.Is(1) && v.Type == ir.Bool
}

// HalvesOf matches a 64-bit integer that is put together from two words.
func HalvesOf(v *ir.Value) (low, high *ir.Value, ok bool) {
	if v.Op != ir.OpOr || v.Type != ir.I64 {
		return nil, nil, false
	}
	isWord := func(w *ir.Value) bool { return w.Op == ir.OpZExt && w.Args[0].Type == ir.I32 }
	for i, low := range v.Args {
		if high, c, ok := WithConstant(v.Args[1-i], ir.OpShl); ok && c.Is(32) && isWord(low) && isWord(high) {
			return low.Args[0], high.Args[0], true
		}
	}
	return nil, nil, false
}

// Rotation matches a rotation right by a constant.
func Rotation(v *ir.Value) (x *ir.Value, n int64, ok bool) {
	if v.Op != ir.OpOr && v.Op != ir.OpXor && v.Op != ir.OpAdd {
		return nil, 0, false
	}
	for i, side := range v.Args {
		x, right, isRight := WithConstant(side, ir.OpLShr)
		y, left, isLeft := WithConstant(v.Args[1-i], ir.OpShl)
		if isRight && isLeft && x == y && left.Int+right.Int == uint64(v.Type.Bits) {
			return x, right.Signed(), true
		}
	}
	return nil, 0, false
}

// IsBareReturn reports whether a jump to b can simply return.
func IsBareReturn(b *ir.Block) bool { return len(b.Succs) == 0 && len(b.Values) == 0 }
