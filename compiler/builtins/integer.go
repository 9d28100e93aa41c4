package builtins

import "scoria/compiler/ir"

func integerFamilies() []family {
	integer := func(names, prototypes string, b body) family { return define(names, prototypes, integers, anyLanes, b) }
	return []family{
		integer("abs", "U(T)", unary(func(e *emitter, x *ir.Value) *ir.Value { return e.magnitude(x, e.signed()) })),
		integer("abs_diff", "U(T, T)", binary(absDiff)),
		integer("add_sat", "T(T, T)", binary(func(e *emitter, x, y *ir.Value) *ir.Value { return e.addSat(x, y, e.signed()) })),
		integer("sub_sat", "T(T, T)", binary(subSat)),
		integer("hadd", "T(T, T)", binary(func(e *emitter, x, y *ir.Value) *ir.Value {
			return e.add(e.and(x, y), e.shiftRight(e.xor(x, y), 1, e.signed()))
		})),
		integer("rhadd", "T(T, T)", binary(func(e *emitter, x, y *ir.Value) *ir.Value {
			return e.sub(e.or(x, y), e.shiftRight(e.xor(x, y), 1, e.signed()))
		})),
		integer("min", "T(T, T); T(T, S)", binary(func(e *emitter, x, y *ir.Value) *ir.Value { return e.min(x, y, e.signed()) })),
		integer("max", "T(T, T); T(T, S)", binary(func(e *emitter, x, y *ir.Value) *ir.Value { return e.max(x, y, e.signed()) })),
		integer("clamp", "T(T, T, T); T(T, S, S)", ternary(func(e *emitter, x, low, high *ir.Value) *ir.Value {
			return e.min(e.max(x, low, e.signed()), high, e.signed())
		})),
		integer("mul_hi", "T(T, T)", binary(mulHi)),
		integer("mad_hi", "T(T, T, T)", ternary(func(e *emitter, x, y, z *ir.Value) *ir.Value { return e.add(mulHi(e, x, y), z) })),
		integer("mad_sat", "T(T, T, T)", ternary(madSat)),
		define("upsample", "W(T, U)", integers[:6], anyLanes, binary(func(e *emitter, high, low *ir.Value) *ir.Value {
			return e.join(low, high)
		})),
		// Vulkan has no 24-bit product, and the result is undefined where the full one differs.
		define("mul24", "T(T, T)", ints32, anyLanes, binary((*emitter).mul)),
		define("mad24", "T(T, T, T)", ints32, anyLanes, ternary(func(e *emitter, x, y, z *ir.Value) *ir.Value {
			return e.add(e.mul(x, y), z)
		})),
	}
}

func (e *emitter) less(x, y *ir.Value, signed bool) *ir.Value {
	return e.Binary(choose(signed, ir.OpSLt, ir.OpULt), x, y)
}

func (e *emitter) min(x, y *ir.Value, signed bool) *ir.Value {
	return e.Select(e.less(x, y, signed), x, y)
}
func (e *emitter) max(x, y *ir.Value, signed bool) *ir.Value {
	return e.Select(e.less(x, y, signed), y, x)
}

func (e *emitter) shiftRight(x *ir.Value, n int, signed bool) *ir.Value {
	return e.BinaryInt(choose(signed, ir.OpAShr, ir.OpLShr), x, int64(n))
}

// signMask has every bit equal to x's top bit.
func (e *emitter) signMask(x *ir.Value) *ir.Value { return e.shiftRight(x, int(x.Type.Bits)-1, true) }

func (e *emitter) magnitude(x *ir.Value, signed bool) *ir.Value {
	if !signed {
		return x
	}
	return e.Select(e.isNegative(x), e.sub(e.Zero(x.Type), x), x)
}

// limits returns the least and the greatest value of an integer type.
func limits(t ir.Type, signed bool) (least int64, greatest uint64) {
	if signed {
		return -1 << (t.Bits - 1), t.Mask() >> 1
	}
	return 0, t.Mask()
}

// signedLimit is the limit of x's type that has x's sign.
func (e *emitter) signedLimit(x *ir.Value) *ir.Value {
	return e.xor(e.signMask(x), e.Bits(x.Type, x.Type.Mask()>>1))
}

func absDiff(e *emitter, x, y *ir.Value) *ir.Value {
	return e.sub(e.max(x, y, e.signed()), e.min(x, y, e.signed()))
}

func (e *emitter) addSat(x, y *ir.Value, signed bool) *ir.Value {
	sum := e.add(x, y)
	if !signed && x.Type == ir.I64 && e.lib.target.FaultyLongSaturation.Holds() {
		// The carry comes from the top bits, where the driver would recognise a comparison.
		return e.or(sum, e.signMask(e.mergeBits(x, e.Not(sum), e.xor(x, y))))
	}
	if !signed {
		return e.Select(e.less(sum, x, false), e.Int(x.Type, -1), sum)
	}
	return e.Select(e.isNegative(e.and(e.xor(sum, x), e.xor(sum, y))), e.signedLimit(x), sum)
}

func subSat(e *emitter, x, y *ir.Value) *ir.Value {
	difference := e.sub(x, y)
	if !e.signed() {
		return e.Select(e.less(x, y, false), e.Zero(x.Type), difference)
	}
	return e.Select(e.isNegative(e.and(e.xor(x, y), e.xor(x, difference))), e.signedLimit(x), difference)
}

func mulHi(e *emitter, x, y *ir.Value) *ir.Value {
	if x.Type.Bits >= 32 {
		return e.Binary(choose(e.signed(), ir.OpSMulHi, ir.OpUMulHi), x, y)
	}
	product := e.mul(e.widen(x), e.widen(y))
	return e.narrow(e.shiftRight(product, int(x.Type.Bits), false), x.Type)
}

func madSat(e *emitter, x, y, z *ir.Value) *ir.Value {
	t := x.Type
	if t.Bits < 32 {
		return e.saturate(e.add(e.mul(e.widen(x), e.widen(y)), e.widen(z)), e.signed(), t, e.signed())
	}
	low := e.add(e.mul(x, y), z)
	high := e.add(mulHi(e, x, y), e.Resize(e.less(low, z, false), t, false))
	if !e.signed() {
		return e.Select(e.isZero(high), low, e.Int(t, -1))
	}
	high = e.add(high, e.signMask(z))
	return e.Select(e.Binary(ir.OpEq, high, e.signMask(low)), low, e.signedLimit(high))
}

// widen converts a narrow scalar of the generic type to 32 bits, and leaves others alone.
func (e *emitter) widen(x *ir.Value) *ir.Value {
	switch {
	case x.Type.Bits >= 32:
		return x
	case x.Type == ir.F16:
		return e.convertFloat(x, ir.F32)
	}
	return e.Resize(x, ir.I32, e.signed())
}

// narrow undoes widen.
func (e *emitter) narrow(x *ir.Value, t ir.Type) *ir.Value {
	if t.Kind == ir.KindFloat {
		return e.convertFloat(x, t)
	}
	return e.Resize(x, t, false)
}
