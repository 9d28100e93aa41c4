package rewrite

import "scoria/compiler/ir"

// Pair is the two words of a 64-bit integer.
type Pair struct{ Lo, Hi *ir.Value }

// WordPairs builds 64-bit integers from words.
type WordPairs struct{ *ir.Builder }

// AsVector returns p as two lanes.
func (w WordPairs) AsVector(p Pair) *ir.Value { return w.Construct(p.Lo, p.Hi) }

// Join returns p as an I64.
func (w WordPairs) Join(p Pair) *ir.Value { return w.Bitcast(w.AsVector(p), ir.I64) }

// Unpack returns the words of a 64-bit value of a type that the target has.
func (w WordPairs) Unpack(v *ir.Value) Pair {
	if v.IsConst() {
		return Pair{w.Const(ir.I32, v.Int), w.Const(ir.I32, v.Int>>32)}
	}
	words := w.Bitcast(v, ir.I32.Vector(2))
	return Pair{w.Extract(words, 0), w.Extract(words, 1)}
}

// SelectPair returns x if cond is true, and else y.
func (w WordPairs) SelectPair(cond *ir.Value, x, y Pair) Pair {
	return Pair{w.Select(cond, x.Lo, y.Lo), w.Select(cond, x.Hi, y.Hi)}
}

// RotateRight rotates p by 0 to 63 bits.
func (w WordPairs) RotateRight(p Pair, n int64) Pair {
	if n >= 32 {
		p, n = Pair{p.Hi, p.Lo}, n-32
	}
	if n == 0 {
		return p
	}
	return Pair{w.Funnel(p, n), w.Funnel(Pair{p.Hi, p.Lo}, n)}
}

// Funnel returns the low word of p shifted right by 1 to 31 bits.
func (w WordPairs) Funnel(p Pair, n int64) *ir.Value {
	return w.Binary(ir.OpOr, w.BinaryInt(ir.OpLShr, p.Lo, n), w.BinaryInt(ir.OpShl, p.Hi, 32-n))
}
