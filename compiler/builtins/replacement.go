package builtins

import (
	"fmt"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// replacementKey identifies a scalar instruction.
type replacementKey struct {
	op              ir.Op
	result, operand ir.Type
	fast            bool
}

// Replacement implements ir.Library.
func (l *Library) Replacement(op ir.Op, result, operand ir.Type, fast bool) *ir.Func {
	key := replacementKey{op, result, operand, fast}
	return l.replacements.get(key, func() *ir.Func {
		write, operands := l.replace(key)
		if write == nil {
			return nil
		}
		params := slices.Repeat([]ir.Type{operand}, operands)
		return &ir.Func{
			Name: fmt.Sprintf("%s%s_%s_%s", privatePrefix, op, operand, result), Params: params, Result: result,
			Emit: func(b *ir.Builder) { b.Return(write(&emitter{Builder: b, lib: l}, b.Params)) },
		}
	})
}

// replace returns the body that stands for an instruction, if any, and how many operands it takes.
func (l *Library) replace(k replacementKey) (write body, operands int) {
	switch k.op {
	case ir.OpFConvert, ir.OpFToS, ir.OpFToU, ir.OpSToF, ir.OpUToF:
		return l.replaceConversion(k), 1
	case ir.OpFEq, ir.OpFNe, ir.OpFLt, ir.OpFLe:
		return l.replaceComparison(k), 2
	case ir.OpFAdd, ir.OpFSub, ir.OpFMul:
		return l.truncatedArithmetic(k), 2
	case ir.OpMad:
		return l.truncatedArithmetic(k), 3
	default:
		return l.replaceDivision(k), 2
	}
}

func (l *Library) replaceComparison(k replacementKey) body {
	if !l.emulatesDenormals(k.operand) {
		return nil
	}
	return sourceCall("gradual.cl", k.operand.Bits, gradualComparisons[k.op])
}

var int64Divisions = map[ir.Op]string{ir.OpUDiv: "udiv", ir.OpSDiv: "sdiv", ir.OpURem: "urem", ir.OpSRem: "srem"}

func (l *Library) replaceDivision(k replacementKey) body {
	if name, ok := int64Divisions[k.op]; ok && k.result == ir.I64 && !l.target.Int64 {
		return sourceCall("int64.cl", 32, name)
	}
	switch {
	case k.op != ir.OpFDiv:
		return nil
	case k.result == ir.F16:
		return binary(func(e *emitter, x, y *ir.Value) *ir.Value {
			return e.nearestHalf(e.rawDivide(e.widen(x), e.widen(y)), ir.F16)
		})
	case l.needsExactDivision(k.result):
		return sourceCall("divide.cl", k.result.Bits, "divide")
	case k.fast || k.result == ir.F64:
		return nil
	case !l.losesDenormals() && l.target.Float32.ExactDivision.Holds():
		return nil
	}
	return binary(fullRangeDivide)
}

// needsExactDivision reports whether division and square root must be correctly
// rounded, and the device's are not. No probe shows that they are for float denormals.
func (l *Library) needsExactDivision(t ir.Type) bool {
	if t.Bits == 64 {
		return !l.target.Float64.ExactDivision.Holds()
	}
	return l.opts.CorrectlyRoundedDivideSqrt && (l.keepsDenormals() || !l.target.Float32.ExactDivision.Holds())
}

// keepsDenormals reports whether single-precision results must be right for denormals.
func (l *Library) keepsDenormals() bool {
	return l.target.Float32.PreserveDenormals && !l.opts.DenormsAreZero
}

// fullRangeDivide scales a divisor whose reciprocal is not a normal number,
// which is where Vulkan's division promises nothing.
func fullRangeDivide(e *emitter, x, y *ir.Value) *ir.Value {
	size := e.call("fabs", y)
	scale := e.Select(e.Binary(ir.OpFLt, e.Float(ir.F32, 0x1p126), size), e.Float(ir.F32, 0.25), e.Float(ir.F32, 1))
	if e.lib.keepsDenormals() {
		scale = e.Select(e.Binary(ir.OpFLt, size, e.Float(ir.F32, 0x1p-126)), e.Float(ir.F32, 0x1p24), scale)
	}
	x, y = e.fmul(x, scale), e.fmul(y, scale)
	if e.lib.losesDenormals() {
		return e.callSource("divide.cl", 32, "divide_gradually", x, y)
	}
	return e.rawDivide(x, y)
}

// convertsHalves reports whether the device converts between half and float as OpenCL asks.
func (l *Library) convertsHalves() bool {
	half := l.target.Float16
	return half.Supported && half.PreserveDenormals && half.PreserveSignedZeroInfNaN && half.Rounding() != layout.AnyRounding
}

func (l *Library) replaceConversion(k replacementKey) body {
	toInteger, fromInteger := k.op == ir.OpFToS || k.op == ir.OpFToU, k.op == ir.OpSToF || k.op == ir.OpUToF
	switch {
	case k.op == ir.OpFConvert:
		return l.replaceFloatConversion(k.operand, k.result)
	case toInteger && k.operand == ir.F16:
		return unary(func(e *emitter, x *ir.Value) *ir.Value { return e.Op(k.op, k.result, e.widen(x)) })
	case fromInteger && k.result == ir.F16:
		// Float holds every integer that does not overflow a half.
		return unary(func(e *emitter, x *ir.Value) *ir.Value { return e.narrow(e.Op(k.op, ir.F32, x), ir.F16) })
	case fromInteger && int(k.operand.Bits) > precision(k.result) && l.emulatesTruncation(k.result):
		return unary(k.roundInteger)
	case k.op == ir.OpUToF && k.operand == ir.I32 && k.result == ir.F32 && l.target.FaultyUnsignedConversion.Holds():
		return unary(unsignedToFloat)
	case l.target.Int64:
		return nil
	case toInteger && k.result == ir.I64:
		return sourceCall("round.cl", k.operand.Bits, "to_long")
	case fromInteger && k.operand == ir.I64:
		return unary(k.roundInteger)
	}
	return nil
}

func (k replacementKey) roundInteger(e *emitter, x *ir.Value) *ir.Value {
	return e.roundInteger(x, k.op == ir.OpSToF, k.result, e.lib.defaultRounding(k.result))
}

// unsignedToFloat rounds once, where a faulty driver rounds twice for values above the range of int.
func unsignedToFloat(e *emitter, x *ir.Value) *ir.Value {
	high, low := e.Op(ir.OpSToF, ir.F32, e.shiftRight(x, 16, false)), e.Op(ir.OpSToF, ir.F32, e.and(x, e.i32(0xffff)))
	return e.mad(high, e.Float(ir.F32, 0x1p16), low)
}

func (l *Library) replaceFloatConversion(from, to ir.Type) body {
	switch {
	case from == ir.F16 && to == ir.F64:
		return unary(func(e *emitter, x *ir.Value) *ir.Value { return e.convertFloat(e.widen(x), to) })
	case from == ir.F16 && !l.convertsHalves():
		return unary(func(e *emitter, x *ir.Value) *ir.Value { return e.halfBitsToFloat(e.asInt(x)) })
	case to == ir.F16 && (from == ir.F64 || !l.convertsHalves()), to.Bits < from.Bits && l.emulatesTruncation(to):
		// Drivers take a double to half by way of float, which rounds twice.
		return unary(func(e *emitter, x *ir.Value) *ir.Value {
			return e.fromBits(e.narrowedBits(x, to, l.defaultRounding(to)), to)
		})
	}
	return nil
}
