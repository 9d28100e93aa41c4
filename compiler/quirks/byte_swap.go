package quirks

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// byteSwap hides the count of the shift in a swap of two bytes.
func (h hider) byteSwap(v *ir.Value) *ir.Value {
	if v.Op != ir.OpOr && v.Op != ir.OpAdd && v.Op != ir.OpXor {
		return nil
	}
	for i, side := range v.Args {
		shift, low := unmasked(side), v.Args[1-i]
		if x, count, ok := analysis.WithConstant(shift, ir.OpShl); ok && count.Is(8) && mayBeNextByte(low, x) && h.Target.FaultyByteSwap.Holds() {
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
	if word, count, ok := analysis.WithConstant(b, ir.OpLShr); ok && word == x && count.Int >= 16 {
		return false
	}
	// The driver may find two values equal that are not known to be, such as two loads from one place.
	isShifted := sourceOfBits(b) != unmasked(b)
	return analysis.NonzeroBits(b) <= 0xff && (isShifted || sourceOfBits(x) == sourceOfBits(b))
}

// unmasked returns the value that v masks and resizes.
func unmasked(v *ir.Value) *ir.Value {
	for v.Op == ir.OpTrunc || v.IsExtension() || v.Op == ir.OpAnd && v.Args[1].IsConst() {
		v = v.Args[0]
	}
	return v
}

// sourceOfBits returns the value that v masks, resizes and shifts right.
func sourceOfBits(v *ir.Value) *ir.Value {
	v = unmasked(v)
	for (v.Op == ir.OpLShr || v.Op == ir.OpAShr) && v.Args[1].IsConst() {
		v = unmasked(v.Args[0])
	}
	return v
}
