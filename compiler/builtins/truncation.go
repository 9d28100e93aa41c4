package builtins

import "scoria/compiler/ir"

// truncates reports whether arithmetic on t may round toward zero.
func (l *Library) truncates(t ir.Type) bool { return l.target.FloatOf(int(t.Bits)).Truncates.Holds() }

// defaultRounding is the mode that the device reports for t.
func (l *Library) defaultRounding(t ir.Type) rounding {
	return choose(l.truncates(t), towardZero, nearestEven)
}

// instructionsRound reports whether the IR's conversions to t are sure to round in a mode.
func (l *Library) instructionsRound(t ir.Type, mode rounding) bool {
	return mode == byDefault || mode == nearestEven && !l.truncates(t)
}

func (l *Library) emulatesTruncation(t ir.Type) bool {
	return l.target.FloatOf(int(t.Bits)).EmulateTruncation
}

// truncatedArithmetic makes a driver that rounds to the nearest imitate one that truncates.
// Its own instructions are Raw, so that they are not replaced in turn.
func (l *Library) truncatedArithmetic(k replacementKey) body {
	switch {
	case !l.emulatesTruncation(k.result):
		return nil
	case k.result == ir.F16:
		return func(e *emitter, a []*ir.Value) *ir.Value {
			// Truncating twice is the same as once.
			return e.narrow(e.truncated(k.op, mapped(a, e.widen)), ir.F16)
		}
	}
	return func(e *emitter, a []*ir.Value) *ir.Value { return e.truncated(k.op, a) }
}

func (e *emitter) truncated(op ir.Op, a []*ir.Value) *ir.Value {
	e.FloatFlags |= ir.Raw
	// The device that is imitated has no denormals, whatever the driver does with them.
	a = mapped(a, e.flushed)
	switch op {
	case ir.OpFAdd:
		return e.truncatedSum(a[0], a[1])
	case ir.OpFSub:
		return e.truncatedSum(a[0], e.fneg(a[1]))
	case ir.OpFMul:
		return e.truncatedProduct(a[0], a[1])
	default:
		return e.truncatedSum(e.truncatedProduct(a[0], a[1]), a[2])
	}
}

// stepTowardZero returns the float before x where a condition holds, which takes infinity to the greatest number.
func (e *emitter) stepTowardZero(x, where *ir.Value) *ir.Value {
	return e.Bitcast(e.sub(e.asInt(x), e.word(where)), x.Type)
}

// truncatedSum takes each operand from the rounded sum, which is exact for the greater one, and sees if more than the other is left.
func (e *emitter) truncatedSum(x, y *ir.Value) *ir.Value {
	sum, zero := e.fadd(x, y), e.Zero(x.Type)
	lessX, lessY := e.fsub(sum, x), e.fsub(sum, y)
	below := func(a, b *ir.Value) *ir.Value { return e.Binary(ir.OpFLt, a, b) }
	roundedUp := e.and(below(zero, sum), e.or(below(y, lessX), below(x, lessY)))
	roundedDown := e.and(below(sum, zero), e.or(below(lessX, y), below(lessY, x)))
	return e.stepTowardZero(sum, e.or(roundedUp, roundedDown))
}

// truncatedProduct compares the rounded product with that of the significands. The two differ
// by less than 2^24, so their low words are enough.
func (e *emitter) truncatedProduct(x, y *ir.Value) *ir.Value {
	const fractionBits, bias, hiddenBit = 23, 127, 1 << 23
	exponent := func(v *ir.Value) *ir.Value { return e.BinaryInt(ir.OpLShr, e.magnitudeBits(v), fractionBits) }
	significand := func(v *ir.Value) *ir.Value {
		return e.BinaryInt(ir.OpOr, e.BinaryInt(ir.OpAnd, e.asInt(v), hiddenBit-1), hiddenBit)
	}
	product := e.flushed(e.fmul(x, y))
	places := e.BinaryInt(ir.OpAdd, e.sub(exponent(product), e.add(exponent(x), exponent(y))), bias+fractionBits)
	rounded := e.Binary(ir.OpShl, significand(product), e.BinaryInt(ir.OpAnd, places, 31))
	exceeds := e.isNegative(e.sub(e.mul(significand(x), significand(y)), rounded))
	overflows := e.and(e.isInf(product), e.and(e.isFinite(x), e.isFinite(y)))
	return e.stepTowardZero(product, e.or(e.and(e.isNormal(product), exceeds), overflows))
}
