package builtins

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// Vulkan has these for 32-bit integers only. The searches give -1 for zero.
var (
	findLSB    = glsl("FindILsb", spv.GLSLFindILsb)
	findMSB    = glsl("FindUMsb", spv.GLSLFindUMsb)
	bitCount   = &ir.Native{Name: "BitCount", Opcode: uint32(spv.OpBitCount)}
	bitReverse = &ir.Native{Name: "BitReverse", Opcode: uint32(spv.OpBitReverse)}
)

func bitFamilies() []family {
	count := func(name string, f func(*emitter, *ir.Value) *ir.Value) family {
		return define(name, "T(T)", integers, anyLanes, unary(func(e *emitter, x *ir.Value) *ir.Value {
			return e.Resize(f(e, x), x.Type, false)
		}))
	}
	return []family{
		count("clz", (*emitter).leadingZeros),
		count("ctz", (*emitter).trailingZeros),
		count("popcount", (*emitter).countOnes),
		define("rotate", "T(T, T)", integers, anyLanes, binary(rotate)),
		define("bit_reverse", "T(T)", integers, anyLanes, unary(reverseBits)),
		define("bitfield_insert", "T(T, T, uint, uint)", integers, anyLanes, perLane(insertField)),
		define("bitfield_extract_signed", "I(T, uint, uint)", integers, anyLanes, extractField(true)),
		define("bitfield_extract_unsigned", "U(T, uint, uint)", integers, anyLanes, extractField(false)),
	}
}

func (e *emitter) leadingZeros(x *ir.Value) *ir.Value {
	if x.Type.Bits <= 32 {
		return e.sub(e.i32(int(x.Type.Bits)-1), e.Native(findMSB, ir.I32, e.word(x)))
	}
	low, high := e.halves(x)
	return e.Select(e.isZero(high), e.add(e.leadingZeros(low), e.i32(32)), e.leadingZeros(high))
}

func (e *emitter) trailingZeros(x *ir.Value) *ir.Value {
	if x.Type.Bits <= 32 {
		return e.min(e.Native(findLSB, ir.I32, e.word(x)), e.i32(int(x.Type.Bits)), false)
	}
	low, high := e.halves(x)
	return e.Select(e.isZero(low), e.add(e.trailingZeros(high), e.i32(32)), e.trailingZeros(low))
}

func (e *emitter) countOnes(x *ir.Value) *ir.Value {
	if x.Type.Bits <= 32 {
		return e.Native(bitCount, ir.I32, e.word(x))
	}
	low, high := e.halves(x)
	return e.add(e.countOnes(low), e.countOnes(high))
}

func reverseBits(e *emitter, x *ir.Value) *ir.Value {
	if x.Type.Bits <= 32 {
		reversed := e.Native(bitReverse, ir.I32, e.word(x))
		return e.Resize(e.shiftRight(reversed, 32-int(x.Type.Bits), false), x.Type, false)
	}
	low, high := e.halves(x)
	return e.join(reverseBits(e, high), reverseBits(e, low))
}

// rotate is in the form that drivers turn into one rotation or funnel shift.
func rotate(e *emitter, x, n *ir.Value) *ir.Value {
	if bits := int(x.Type.Bits); bits < 32 && e.lib.target.FaultyByteSwap.Holds() {
		// That form may swap two bytes, so two copies of x shift in a word.
		count := e.and(e.sub(e.i32(0), e.word(n)), e.i32(bits-1))
		return e.Resize(e.Binary(ir.OpLShr, e.mul(e.word(x), e.i32(1<<bits+1)), count), x.Type, false)
	}
	return e.or(e.wrappingShift(ir.OpShl, x, n), e.wrappingShift(ir.OpLShr, x, e.sub(e.Zero(n.Type), n)))
}

// wrappingShift shifts by n, of any width, modulo the width of x.
func (e *emitter) wrappingShift(op ir.Op, x, n *ir.Value) *ir.Value {
	return e.Binary(op, x, e.Resize(e.BinaryInt(ir.OpAnd, n, int64(x.Type.Bits)-1), x.Type, false))
}

// mergeBits takes the bits of y where mask has ones, and those of x elsewhere.
func (e *emitter) mergeBits(x, y, mask *ir.Value) *ir.Value {
	return e.xor(x, e.and(mask, e.xor(x, y)))
}

func insertField(e *emitter, a []*ir.Value) *ir.Value {
	base, field, offset, count := a[0], a[1], a[2], a[3]
	ones := e.wrappingShift(ir.OpLShr, e.Int(base.Type, -1), e.sub(e.i32(0), count))
	merged := e.mergeBits(base, e.wrappingShift(ir.OpShl, field, offset), e.wrappingShift(ir.OpShl, ones, offset))
	return e.Select(e.isZero(count), base, merged)
}

func extractField(signed bool) body {
	return ternary(func(e *emitter, x, offset, count *ir.Value) *ir.Value { return e.field(x, offset, count, signed) })
}

// field extracts count bits that lie within x.
func (e *emitter) field(x, offset, count *ir.Value, signed bool) *ir.Value {
	unused := e.sub(e.i32(0), count)
	atTop := e.wrappingShift(ir.OpShl, x, e.sub(unused, offset))
	return e.Select(e.isZero(count), e.Zero(x.Type), e.wrappingShift(choose(signed, ir.OpAShr, ir.OpLShr), atTop, unused))
}
