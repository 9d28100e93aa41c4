package passes

import "scoria/compiler/ir"

// hideByteSwaps serves a driver that recognises the swap of two bytes and then
// computes it wrongly. One shift gets a count that the driver cannot know.
//
//	x << 8 | x >> 8 & 255    →   x << 8 + (work_dim >> 2) | x >> 8 & 255
func hideByteSwaps(u *unit) bool {
	if !u.target.FaultyByteSwap {
		return false
	}
	swaps := map[*ir.Value]bool{}
	for v := range u.f.Values {
		if v.Op != ir.OpOr && v.Op != ir.OpAdd && v.Op != ir.OpXor {
			continue
		}
		for i, side := range v.Args {
			shift, low := skipOps(side, false), v.Args[1-i]
			if x, count, ok := withConstant(shift, ir.OpShl); ok && count.Is(8) && mayBeNextByte(low, x) {
				swaps[shift] = true
			}
		}
	}
	return len(swaps) > 0 && rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		if !swaps[v] {
			return nil
		}
		zero := b.BinaryInt(ir.OpLShr, b.Resize(u.workItem(b, ir.WorkDim, 0), v.Type, false), 2)
		return b.Binary(ir.OpShl, v.Args[0], b.BinaryInt(ir.OpAdd, zero, 8))
	}, ir.OpShl)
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
