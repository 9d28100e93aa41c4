package lower

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// lowerInt64 computes 64-bit integers as pairs of words where the target lacks
// them. Division and conversions to and from floating point are library calls by now.
//
//	v = add i64 x y    →   lo = add x.lo y.lo
//	                       hi = add (add x.hi y.hi) (zext (ult lo x.lo))
func lowerInt64(k *Kernel) bool {
	is64 := func(v *ir.Value) bool { return v.Type == ir.I64 }
	involved := func(v *ir.Value) bool { return is64(v) || slices.ContainsFunc(v.Args, is64) }
	if k.Target.Int64 || !k.Body.Contains(involved) {
		return false
	}
	// While the pass runs, a lowered value is the bitcast of its two words.
	w := longLowering{rewrite.WordPairs{Builder: rewrite.Folding(k.Body)}}
	var phis []rewrite.Pair
	rewrite.Each(w.Builder, func(v *ir.Value) *ir.Value {
		switch {
		case !involved(v):
			return nil
		case !is64(v):
			return w.consume(v)
		case v.Op == ir.OpPhi:
			phis = append(phis, rewrite.Pair{Lo: rewrite.NewPhi(k.Body, w.Block, ir.I32, v.Args...), Hi: rewrite.NewPhi(k.Body, w.Block, ir.I32, v.Args...)})
			return w.Join(phis[len(phis)-1])
		}
		return w.Join(w.produce(v))
	})
	for _, phi := range phis {
		for i, a := range phi.Lo.Args {
			p := w.split(a)
			phi.Lo.Args[i], phi.Hi.Args[i] = p.Lo, p.Hi
		}
	}
	rewrite.DeadCode(k.Body)
	return true
}

type longLowering struct{ rewrite.WordPairs }

// split returns the words of a lowered value.
func (w longLowering) split(v *ir.Value) rewrite.Pair {
	if v.IsConst() {
		return w.Unpack(v)
	}
	return rewrite.Pair{Lo: w.Extract(v.Args[0], 0), Hi: w.Extract(v.Args[0], 1)}
}

func (w longLowering) carry(cond *ir.Value) *ir.Value { return w.Op(ir.OpZExt, ir.I32, cond) }

// produce lowers an instruction whose result is 64 bits wide.
func (w longLowering) produce(v *ir.Value) rewrite.Pair {
	switch v.Op {
	case ir.OpZExt:
		return rewrite.Pair{Lo: w.ResizeUnsigned(v.Args[0], ir.I32), Hi: w.Zero(ir.I32)}
	case ir.OpSExt:
		lo := w.ResizeSigned(v.Args[0], ir.I32)
		return rewrite.Pair{Lo: lo, Hi: w.BinaryInt(ir.OpAShr, lo, 31)}
	case ir.OpBitcast:
		return w.Unpack(v.Args[0])
	case ir.OpSelect:
		return w.SelectPair(v.Args[0], w.split(v.Args[1]), w.split(v.Args[2]))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return w.shift(v.Op, w.split(v.Args[0]), w.split(v.Args[1]).Lo)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return w.arithmetic(v.Op, w.split(v.Args[0]), w.split(v.Args[1]))
	default:
		ir.FailAt(v, "the device has no 64-bit form of "+v.Op.String())
		return rewrite.Pair{}
	}
}

func (w longLowering) arithmetic(op ir.Op, x, y rewrite.Pair) rewrite.Pair {
	lo := w.Binary(op, x.Lo, y.Lo)
	if op == ir.OpMul {
		cross := w.Binary(ir.OpAdd, w.Binary(ir.OpMul, x.Lo, y.Hi), w.Binary(ir.OpMul, x.Hi, y.Lo))
		return rewrite.Pair{Lo: lo, Hi: w.Binary(ir.OpAdd, w.Binary(ir.OpUMulHi, x.Lo, y.Lo), cross)}
	}
	hi := w.Binary(op, x.Hi, y.Hi)
	switch op {
	case ir.OpAdd:
		hi = w.Binary(ir.OpAdd, hi, w.carry(w.Binary(ir.OpULt, lo, y.Lo)))
	case ir.OpSub:
		hi = w.Binary(ir.OpSub, hi, w.carry(w.Binary(ir.OpULt, x.Lo, y.Lo)))
	default:
	}
	return rewrite.Pair{Lo: lo, Hi: hi}
}

// shift moves bits from the near word to the far one: from low to high for a left shift.
func (w longLowering) shift(op ir.Op, x rewrite.Pair, count *ir.Value) rewrite.Pair {
	near, far, along, against := x.Hi, x.Lo, ir.OpLShr, ir.OpShl
	if op == ir.OpShl {
		near, far, along, against = x.Lo, x.Hi, ir.OpShl, ir.OpLShr
	}
	small := w.BinaryInt(ir.OpAnd, count, 31)
	// Two steps, because a shift by the whole word is undefined.
	crossing := w.Binary(against, w.BinaryInt(against, near, 1), w.BinaryInt(ir.OpXor, small, 31))
	shifted, fill := w.Binary(op, near, small), w.Zero(ir.I32)
	if op == ir.OpAShr {
		fill = w.BinaryInt(ir.OpAShr, near, 31)
	}
	large := w.BinaryInt(ir.OpNe, w.BinaryInt(ir.OpAnd, count, 32), 0)
	near, far = w.Select(large, fill, shifted), w.Select(large, shifted, w.Binary(ir.OpOr, w.Binary(along, far, small), crossing))
	if op == ir.OpShl {
		return rewrite.Pair{Lo: near, Hi: far}
	}
	return rewrite.Pair{Lo: far, Hi: near}
}

// consume lowers an instruction that only takes 64-bit values.
func (w longLowering) consume(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpTrunc:
		return w.ResizeUnsigned(w.split(v.Args[0]).Lo, v.Type)
	case v.Op == ir.OpBitcast:
		return w.Bitcast(w.AsVector(w.split(v.Args[0])), v.Type)
	case v.Op.IsComparison():
		return w.compare(v.Op, w.split(v.Args[0]), w.split(v.Args[1]))
	case !v.IsAccess() || v.AccessType() == ir.I64:
		ir.FailAt(v, "the device has no 64-bit form of "+v.Op.String())
	}
	v.Args[0] = w.AsVector(w.split(v.Args[0]))
	return nil
}

func (w longLowering) compare(op ir.Op, x, y rewrite.Pair) *ir.Value {
	low := w.Binary(op.Unsigned(), x.Lo, y.Lo)
	return w.Select(w.Binary(ir.OpEq, x.Hi, y.Hi), low, w.Binary(op, x.Hi, y.Hi))
}
