package builtins

import (
	"math"
	"slices"
	"strings"

	"scoria/compiler/ir"
)

// rounding is numbered as in cl/format.h.
type rounding int

const (
	nearestEven rounding = iota
	towardZero
	upward
	downward
	// byDefault is how the device's arithmetic rounds to the type in question. The sources never see it.
	byDefault
)

var roundings = [...]struct{ suffix, function string }{
	nearestEven: {"_rte", "rint"}, towardZero: {"_rtz", "trunc"}, upward: {"_rtp", "ceil"}, downward: {"_rtn", "floor"},
}

// cutRounding removes a rounding suffix from a name.
func cutRounding(name string, otherwise rounding) (string, rounding) {
	for mode, r := range roundings {
		if rest, ok := strings.CutSuffix(name, r.suffix); ok {
			return rest, rounding(mode)
		}
	}
	return name, otherwise
}

// conversion is what the name of a convert_ function says.
type conversion struct {
	to        ir.Base
	saturated bool
	mode      rounding
}

// conversionFamilies reads a name such as convert_uchar4_sat_rte. There are too many to list.
func conversionFamilies(name string) []*family {
	spec, ok := strings.CutPrefix(name, "convert_")
	if !ok {
		return nil
	}
	toFloat := slices.ContainsFunc([]string{"half", "float", "double"}, func(t string) bool { return strings.HasPrefix(spec, t) })
	spec, mode := cutRounding(spec, choose(toFloat, byDefault, towardZero))
	spec, saturated := strings.CutSuffix(spec, "_sat")
	baseName, lanes := splitLanes(spec)
	c := conversion{baseNames[baseName], saturated, mode}
	if !slices.Contains(numbers, c.to) || baseName == "size_t" || saturated && toFloat {
		return nil
	}
	f := define(name, spec+"(T)", numbers, []uint8{lanes}, unary(c.emit))
	f.needs = map[ir.Base]requirement{ir.BaseHalf: hasHalf, ir.BaseDouble: hasDouble}[c.to]
	return []*family{&f}
}

func (c conversion) emit(e *emitter, x *ir.Value) *ir.Value {
	to := typeOf(c.to)
	switch fromFloat := x.Type.Kind == ir.KindFloat; {
	case to.Kind == ir.KindFloat && fromFloat:
		return e.roundFloat(x, to, c.mode)
	case to.Kind == ir.KindFloat:
		return e.integerToFloat(e.widen(x), int(x.Type.Bits), to, c.mode)
	case fromFloat:
		return c.floatToInteger(e, e.widen(x))
	case c.saturated:
		return e.saturate(x, e.signed(), to, c.to.IsSigned())
	}
	return e.Resize(x, to, e.signed())
}

// saturate converts an integer to the nearest value of another integer type.
func (e *emitter) saturate(x *ir.Value, signed bool, to ir.Type, toSigned bool) *ir.Value {
	fromLeast, fromGreatest := limits(x.Type, signed)
	least, greatest := limits(to, toSigned)
	if least > fromLeast {
		x = e.max(x, e.Int(x.Type, least), true)
	}
	if greatest < fromGreatest {
		x = e.min(x, e.Bits(x.Type, greatest), signed)
	}
	return e.Resize(x, to, signed)
}

func (c conversion) floatToInteger(e *emitter, x *ir.Value) *ir.Value {
	to, signed := typeOf(c.to), c.to.IsSigned()
	if c.saturated && to.Bits < 32 && x.Type == ir.F32 {
		return c.floatToNarrow(e, x)
	}
	if c.mode != towardZero {
		x = e.call(roundings[c.mode].function, x)
	}
	wide := ir.Int(max(int(to.Bits), 32))
	n := e.Op(choose(signed || to.Bits < 32, ir.OpFToS, ir.OpFToU), wide, x)
	if c.saturated {
		least, greatest := limits(to, signed)
		beyond := math.Ldexp(1, int(to.Bits)-choose(signed, 1, 0))
		n = e.Select(e.Binary(ir.OpFLe, x, e.Float(x.Type, float64(least))), e.Int(wide, least), n)
		n = e.Select(e.Binary(ir.OpFLe, e.Float(x.Type, beyond), x), e.Bits(wide, greatest), n)
		n = e.Select(e.isNaN(x), e.Zero(wide), n)
	}
	return e.Resize(n, to, false)
}

// floatToNarrow saturates first, as float holds the limits of 8- and 16-bit integers.
func (c conversion) floatToNarrow(e *emitter, x *ir.Value) *ir.Value {
	to, t := typeOf(c.to), x.Type
	least, greatest := limits(to, c.to.IsSigned())
	if least != 0 {
		// clamp takes NaN to the lower limit.
		x = e.Select(e.isNaN(x), e.Zero(t), x)
	}
	x = e.call("clamp", x, e.Float(t, float64(least)), e.Float(t, float64(greatest)))
	if c.mode == nearestEven && !e.lib.truncates(t) {
		// The sum has the rounded integer in its low bits, which spares two slow instructions.
		return e.Resize(e.asInt(e.fadd(x, e.Float(t, 0x1.8p23))), to, false)
	}
	if c.mode != towardZero {
		x = e.call(roundings[c.mode].function, x)
	}
	return e.Resize(e.Op(ir.OpFToS, ir.I32, x), to, false)
}

// precision is the number of significant bits in a floating-point type.
func precision(t ir.Type) int { return choose(t.Bits == 16, 11, choose(t.Bits == 32, 24, 53)) }

// integerToFloat converts x, which was widened from so many bits.
func (e *emitter) integerToFloat(x *ir.Value, bits int, to ir.Type, mode rounding) *ir.Value {
	if bits <= precision(to) || e.lib.instructionsRound(to, mode) {
		return e.Op(choose(e.signed(), ir.OpSToF, ir.OpUToF), to, x)
	}
	return e.roundInteger(x, e.signed(), to, mode)
}

// roundInteger converts an I32 or I64 with integer arithmetic alone.
func (e *emitter) roundInteger(x *ir.Value, signed bool, to ir.Type, mode rounding) *ir.Value {
	negative := e.word(e.and(e.Bool(signed), e.isNegative(x)))
	name := choose(x.Type == ir.I64, "from_ulong", "from_uint")
	bits := e.callSource("round.cl", to.Bits, name, e.magnitude(x, signed), negative, e.i32(int(mode)))
	return e.fromBits(bits, to)
}

func (e *emitter) fromBits(bits *ir.Value, t ir.Type) *ir.Value {
	return e.Bitcast(e.Resize(bits, t.AsInt(), false), t)
}

// convertFloat converts between floating-point types, with the default rounding.
func (e *emitter) convertFloat(x *ir.Value, to ir.Type) *ir.Value {
	if x.Type == to {
		return x
	}
	return e.Op(ir.OpFConvert, to, x)
}

func (e *emitter) roundFloat(x *ir.Value, to ir.Type, mode rounding) *ir.Value {
	if to.Bits >= x.Type.Bits || e.lib.instructionsRound(to, mode) {
		return e.convertFloat(x, to)
	}
	return e.vector(to.Lanes, func(i int) *ir.Value {
		return e.fromBits(e.narrowedBits(e.Extract(x, i), to.Scalar(), mode), to.Scalar())
	})
}

// narrowResult rounds a function's result to half, if that is its type. Where arithmetic
// truncates, the specification has only fdim, fract, ldexp and fma do likewise.
func (e *emitter) narrowResult(x *ir.Value, to ir.Type) *ir.Value {
	if to.Kind != ir.KindFloat || slices.Contains([]string{"fdim", "fract", "ldexp"}, e.Func.Name) {
		return e.narrow(x, to)
	}
	return e.nearestHalf(x, to)
}

// nearestHalf rounds a float to the nearest half. Where halves truncate, no finite result overflows.
func (e *emitter) nearestHalf(x *ir.Value, to ir.Type) *ir.Value {
	if to.Bits == 16 && e.lib.truncates(to) {
		const greatest = 65504
		overflows := e.and(e.isFinite(x), e.Binary(ir.OpFLt, e.Float(x.Type, greatest), fabs(e, x)))
		x = e.Select(overflows, e.call("copysign", e.Float(x.Type, greatest), x), x)
	}
	return e.roundFloat(x, to, nearestEven)
}

// narrowedBits rounds x to a narrower floating-point type without
// the driver's conversion, and returns the bits as an I32.
func (e *emitter) narrowedBits(x *ir.Value, to ir.Type, mode rounding) *ir.Value {
	if x.Type == ir.F32 && mode == nearestEven {
		return e.callSource("half.cl", 32, "float_to_half", x)
	}
	return e.callSource("round.cl", to.Bits, choose(x.Type == ir.F64, "from_double", "from_float"), e.asInt(x), e.i32(int(mode)))
}

// halfBitsToFloat returns the F32 value of a half that is given as an I16.
func (e *emitter) halfBitsToFloat(bits *ir.Value) *ir.Value {
	return e.callSource("half.cl", 32, "half_to_float", e.word(bits))
}
