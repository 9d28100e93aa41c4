package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// lowerInt64 computes 64-bit integers as pairs of words where the target lacks
// them. Division and conversions to and from floating point are library calls by now.
//
//	v = add i64 x y    →   lo = add x.lo y.lo
//	                       hi = add (add x.hi y.hi) (zext (ult lo x.lo))
func lowerInt64(u *unit) bool {
	is64 := func(v *ir.Value) bool { return v.Type == ir.I64 }
	involved := func(v *ir.Value) bool { return is64(v) || slices.ContainsFunc(v.Args, is64) }
	if u.target.Int64 || !contains(u.f, involved) {
		return false
	}
	// While the pass runs, a lowered value is the bitcast of its two words.
	w := wordPairs{foldingBuilder(u.f)}
	var phis []pair
	rewrite(w.Builder, func(v *ir.Value) *ir.Value {
		switch {
		case !involved(v):
			return nil
		case !is64(v):
			return w.consume(v)
		case v.Op == ir.OpPhi:
			phis = append(phis, pair{newPhi(u.f, w.Block, ir.I32, v.Args...), newPhi(u.f, w.Block, ir.I32, v.Args...)})
			return w.join(phis[len(phis)-1])
		}
		return w.join(w.produce(v))
	})
	for _, phi := range phis {
		for i, a := range phi.lo.Args {
			p := w.split(a)
			phi.lo.Args[i], phi.hi.Args[i] = p.lo, p.hi
		}
	}
	removeDeadCode(u)
	return true
}

type pair struct{ lo, hi *ir.Value }

type wordPairs struct{ *ir.Builder }

func (w wordPairs) vector(p pair) *ir.Value { return w.Construct(p.lo, p.hi) }

func (w wordPairs) join(p pair) *ir.Value { return w.Bitcast(w.vector(p), ir.I64) }

func (w wordPairs) split(v *ir.Value) pair {
	if v.IsConst() {
		return pair{w.Const(ir.I32, v.Int), w.Const(ir.I32, v.Int>>32)}
	}
	return pair{w.Extract(v.Args[0], 0), w.Extract(v.Args[0], 1)}
}

// reinterpret returns the words of a 64-bit value of a type that the target has.
func (w wordPairs) reinterpret(v *ir.Value) pair {
	words := w.Bitcast(v, ir.I32.Vector(2))
	return pair{w.Extract(words, 0), w.Extract(words, 1)}
}

func (w wordPairs) choose(cond *ir.Value, x, y pair) pair {
	return pair{w.Select(cond, x.lo, y.lo), w.Select(cond, x.hi, y.hi)}
}

func (w wordPairs) carry(cond *ir.Value) *ir.Value { return w.Op(ir.OpZExt, ir.I32, cond) }

// produce lowers an instruction whose result is 64 bits wide.
func (w wordPairs) produce(v *ir.Value) pair {
	switch v.Op {
	case ir.OpZExt:
		return pair{w.Resize(v.Args[0], ir.I32, false), w.Zero(ir.I32)}
	case ir.OpSExt:
		lo := w.Resize(v.Args[0], ir.I32, true)
		return pair{lo, w.BinaryInt(ir.OpAShr, lo, 31)}
	case ir.OpBitcast:
		return w.reinterpret(v.Args[0])
	case ir.OpSelect:
		return w.choose(v.Args[0], w.split(v.Args[1]), w.split(v.Args[2]))
	case ir.OpShl, ir.OpLShr, ir.OpAShr:
		return w.shift(v.Op, w.split(v.Args[0]), w.split(v.Args[1]).lo)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor:
		return w.arithmetic(v.Op, w.split(v.Args[0]), w.split(v.Args[1]))
	default:
		failAt(v, "the device has no 64-bit form of "+v.Op.String())
		return pair{}
	}
}

func (w wordPairs) arithmetic(op ir.Op, x, y pair) pair {
	lo := w.Binary(op, x.lo, y.lo)
	if op == ir.OpMul {
		cross := w.Binary(ir.OpAdd, w.Binary(ir.OpMul, x.lo, y.hi), w.Binary(ir.OpMul, x.hi, y.lo))
		return pair{lo, w.Binary(ir.OpAdd, w.Binary(ir.OpUMulHi, x.lo, y.lo), cross)}
	}
	hi := w.Binary(op, x.hi, y.hi)
	switch op {
	case ir.OpAdd:
		hi = w.Binary(ir.OpAdd, hi, w.carry(w.Binary(ir.OpULt, lo, y.lo)))
	case ir.OpSub:
		hi = w.Binary(ir.OpSub, hi, w.carry(w.Binary(ir.OpULt, x.lo, y.lo)))
	default:
	}
	return pair{lo, hi}
}

// shift moves bits from the near word to the far one: from low to high for a left shift.
func (w wordPairs) shift(op ir.Op, x pair, count *ir.Value) pair {
	near, far, along, against := x.hi, x.lo, ir.OpLShr, ir.OpShl
	if op == ir.OpShl {
		near, far, along, against = x.lo, x.hi, ir.OpShl, ir.OpLShr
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
		return pair{near, far}
	}
	return pair{far, near}
}

// consume lowers an instruction that only takes 64-bit values.
func (w wordPairs) consume(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpTrunc:
		return w.Resize(w.split(v.Args[0]).lo, v.Type, false)
	case v.Op == ir.OpBitcast:
		return w.Bitcast(w.vector(w.split(v.Args[0])), v.Type)
	case v.Op.IsComparison():
		return w.compare(v.Op, w.split(v.Args[0]), w.split(v.Args[1]))
	case !isAccess(v) || accessType(v) == ir.I64:
		failAt(v, "the device has no 64-bit form of "+v.Op.String())
	}
	v.Args[0] = w.vector(w.split(v.Args[0]))
	return nil
}

func (w wordPairs) compare(op ir.Op, x, y pair) *ir.Value {
	low := w.Binary(unsignedComparison(op), x.lo, y.lo)
	return w.Select(w.Binary(ir.OpEq, x.hi, y.hi), low, w.Binary(op, x.hi, y.hi))
}
