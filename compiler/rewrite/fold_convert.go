package rewrite

import (
	"math"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

func (f *folder) convert(v *ir.Value) *ir.Value {
	x, t := v.Args[0], v.Type
	if x.Type.IsVector() || t.IsVector() {
		return nil
	}
	switch v.Op {
	case ir.OpTrunc:
		return f.truncate(x, t)
	case ir.OpZExt:
		if x.Op == ir.OpZExt {
			return f.Op(ir.OpZExt, t, x.Args[0])
		}
		if x.Op == ir.OpTrunc && x.Args[0].Type == t && (t == ir.I32 || analysis.NonzeroBits(x.Args[0])&^x.Type.Mask() == 0) {
			return f.Binary(ir.OpAnd, x.Args[0], f.Const(t, x.Type.Mask()))
		}
	case ir.OpSExt:
		if x.IsExtension() {
			return f.Op(x.Op, t, x.Args[0])
		}
		if analysis.IsNonNegative(x) {
			return f.Op(ir.OpZExt, t, x)
		}
	case ir.OpBitcast:
		if x.Op == ir.OpBitcast && !x.Args[0].Type.IsVector() {
			return f.Bitcast(x.Args[0], t)
		}
	case ir.OpFConvert:
		// Widening is exact, so it changes nothing that follows.
		if x.Op == ir.OpFConvert && x.Args[0].Type == t && t.Bits < x.Type.Bits {
			return x.Args[0]
		}
	case ir.OpSToF, ir.OpUToF:
		if x.Type == ir.I64 && (x.Op == ir.OpZExt || x.Op == ir.OpSExt && v.Op == ir.OpSToF) {
			op := ir.OpUToF
			if x.Op == ir.OpSExt {
				op = ir.OpSToF
			}
			return f.OpFlags(op, v.Flags, t, f.ResizeUnsigned(x, ir.I32))
		}
	default:
	}
	return nil
}

func (f *folder) truncate(x *ir.Value, t ir.Type) *ir.Value {
	switch {
	case x.Op == ir.OpTrunc || x.IsExtension():
		return f.Resize(x.Args[0], t, x.Op == ir.OpSExt)
	case analysis.NonzeroBits(x)&t.Mask() == 0:
		return f.Zero(t)
	}
	if other := withoutUnwantedSide(x, t.Mask()); other != nil {
		return f.Op(ir.OpTrunc, t, other)
	}
	if inner, c, ok := analysis.WithConstant(x, ir.OpAnd); ok && c.Int&t.Mask() == t.Mask() {
		return f.Op(ir.OpTrunc, t, inner)
	}
	// Index arithmetic is written in size_t but mostly wanted in 32 bits.
	if t == ir.I32 && narrowable(x, narrowDepth) && !carries(x, narrowDepth) {
		return f.Binary(x.Op, f.lowWord(x.Args[0]), f.lowWord(x.Args[1]))
	}
	return nil
}

func (f *folder) lowWord(x *ir.Value) *ir.Value {
	if f.lowWords == nil {
		f.lowWords = map[*ir.Value]*ir.Value{}
	}
	if f.lowWords[x] == nil {
		f.lowWords[x] = f.Op(ir.OpTrunc, ir.I32, x)
	}
	return f.lowWords[x]
}

const narrowDepth = 5

// narrowable reports whether the low word of v can be computed from low words,
// with at least one of them to be had for nothing.
func narrowable(v *ir.Value, depth int) bool {
	switch v.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd:
	case ir.OpOr, ir.OpXor:
		// A word that is mixed into a long is no index, and the long is likely to be wanted whole too.
		if slices.ContainsFunc(v.Args, func(a *ir.Value) bool {
			return !a.IsConst() && !a.IsExtension() && (depth == 0 || !narrowable(a, depth-1))
		}) {
			return false
		}
	case ir.OpShl:
		if count := v.Args[1]; !count.IsConst() || count.Int >= 32 {
			return false
		}
	case ir.OpLShr:
		return v.Args[1].IsConst() && v.Args[1].Int < 32 && analysis.NonzeroBits(v.Args[0])>>32 == 0
	default:
		return false
	}
	for _, a := range v.Args {
		if a.IsExtension() || depth > 0 && narrowable(a, depth-1) {
			return true
		}
	}
	return false
}

// carries reports whether v is a step of arithmetic on many words: a sum with a product of whole words, or with
// the high word of another sum. Its own high word is then wanted too, and narrowing would do the work twice.
func carries(v *ir.Value, depth int) bool {
	wholeWord := func(w *ir.Value) bool { return w.Op == ir.OpZExt && analysis.NonzeroBits(w) == math.MaxUint32 }
	switch v.Op {
	case ir.OpAdd, ir.OpSub:
		return depth > 0 && (carries(v.Args[0], depth-1) || carries(v.Args[1], depth-1))
	case ir.OpMul:
		return wholeWord(v.Args[0]) && wholeWord(v.Args[1])
	default:
		return (v.Op == ir.OpLShr || v.Op == ir.OpAShr) && v.Args[1].Is(32)
	}
}
