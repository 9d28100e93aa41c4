package spirv

import "scoria/compiler/ir"

// known is a scalar that is known before the program runs: a number, or an offset from a variable.
type known struct {
	bits uint64
	base *ir.Global
}

// evaluate returns the lanes of a constant. It reads an expression as a
// function would, and runs the resulting instructions.
func (m *Module) evaluate(id uint32, lanes int) []known {
	if bits, ok := m.scalarBits(m.def(id)); ok && lanes == 1 {
		return []known{{bits: bits & m.typeOf(m.def(id).Type()).ir.Mask()}}
	}
	r := m.newReader(ir.NewBuilder(ir.NewBody(&ir.Func{})))
	r.evaluating = true
	result := r.operand(id).Value
	e := evaluation{}
	for _, v := range r.Entry().Values {
		e[v] = e.run(v)
	}
	if len(e.lanes(result)) != lanes {
		failf("the constant %%%d has the wrong type", id)
	}
	return e.lanes(result)
}

// evaluation has the lanes of each instruction that has run.
type evaluation map[*ir.Value][]known

func (e evaluation) lanes(v *ir.Value) []known {
	if g, ok := v.Aux.(*ir.Global); ok {
		return []known{{base: g}}
	}
	if v.IsConst() {
		return []known{{bits: v.Int}}
	}
	return e[v]
}

// lane returns lane i of v; a scalar has the same value in every lane.
func (e evaluation) lane(v *ir.Value, i int) known {
	lanes := e.lanes(v)
	if len(lanes) == 0 {
		failf("a constant expression is invalid")
	}
	return lanes[i%len(lanes)]
}

func (e evaluation) run(v *ir.Value) []known {
	result := make([]known, v.Type.Lanes)
	for i := range result {
		switch {
		case v.Op == ir.OpConstruct:
			result[i] = e.lane(v.Args[i], 0)
		case v.Op == ir.OpExtract:
			result[i] = e.lane(v.Args[0], int(v.Int))
		case v.Op == ir.OpSelect:
			result[i] = e.lane(v.Args[2-e.lane(v.Args[0], i).bits&1], i)
		case len(v.Args) > 0 && v.Args[0].Type.Lanes == v.Type.Lanes:
			result[i] = fold(v, e.lane(v.Args[0], i), e.lane(v.Args[len(v.Args)-1], i))
		default:
			failf("a constant expression with %v cannot be computed", v.Op)
		}
	}
	return result
}

// fold computes one lane of v from those of its first and last arguments.
func fold(v *ir.Value, x, y known) known {
	from := v.Args[0].Type
	var bits uint64
	switch op := v.Op; {
	case op == ir.OpBitcast || op == ir.OpSpaceCast || op == ir.OpPtrToInt || op == ir.OpIntToPtr:
		return x
	case (op == ir.OpPtrAdd || op == ir.OpAdd) && y.base == nil:
		return known{(x.bits + y.bits) & v.Type.Mask(), x.base}
	case x.base != nil || y.base != nil:
		failf("a constant expression applies %v to an address", op)
	case unsignedFolds[op] != nil:
		bits = unsignedFolds[op](x.bits, y.bits)
	case signedFolds[op] != nil:
		bits = uint64(signedFolds[op](from.SignExtend(x.bits), from.SignExtend(y.bits)))
	case floatFolds[op] != nil:
		bits = ir.FloatBits(v.Type, floatFolds[op](ir.FloatValue(from, x.bits), ir.FloatValue(from, y.bits)))
	case op == ir.OpSToF:
		bits = ir.FloatBits(v.Type, float64(from.SignExtend(x.bits)))
	case op == ir.OpUToF:
		bits = ir.FloatBits(v.Type, float64(x.bits))
	case op == ir.OpFToS:
		bits = uint64(int64(ir.FloatValue(from, x.bits)))
	case op == ir.OpFToU:
		bits = uint64(ir.FloatValue(from, x.bits))
	default:
		failf("a constant expression with %v cannot be computed", op)
	}
	return known{bits: bits & v.Type.Mask()}
}

// divisor makes division by zero, whose result is unspecified, harmless.
func divisor[T int64 | uint64](y T) T { return y | T(bit(y == 0)) }

var unsignedFolds = map[ir.Op]func(x, y uint64) uint64{
	ir.OpSub:   func(x, y uint64) uint64 { return x - y },
	ir.OpMul:   func(x, y uint64) uint64 { return x * y },
	ir.OpUDiv:  func(x, y uint64) uint64 { return x / divisor(y) },
	ir.OpURem:  func(x, y uint64) uint64 { return x % divisor(y) },
	ir.OpAnd:   func(x, y uint64) uint64 { return x & y },
	ir.OpOr:    func(x, y uint64) uint64 { return x | y },
	ir.OpXor:   func(x, y uint64) uint64 { return x ^ y },
	ir.OpShl:   func(x, y uint64) uint64 { return x << y },
	ir.OpLShr:  func(x, y uint64) uint64 { return x >> y },
	ir.OpEq:    func(x, y uint64) uint64 { return bit(x == y) },
	ir.OpNe:    func(x, y uint64) uint64 { return bit(x != y) },
	ir.OpULt:   func(x, y uint64) uint64 { return bit(x < y) },
	ir.OpULe:   func(x, y uint64) uint64 { return bit(x <= y) },
	ir.OpTrunc: func(x, _ uint64) uint64 { return x },
	ir.OpZExt:  func(x, _ uint64) uint64 { return x },
}

var signedFolds = map[ir.Op]func(x, y int64) int64{
	ir.OpSDiv: func(x, y int64) int64 { return x / divisor(y) },
	ir.OpSRem: func(x, y int64) int64 { return x % divisor(y) },
	ir.OpAShr: func(x, y int64) int64 { return x >> uint64(y) },
	ir.OpSLt:  func(x, y int64) int64 { return int64(bit(x < y)) },
	ir.OpSLe:  func(x, y int64) int64 { return int64(bit(x <= y)) },
	ir.OpSExt: func(x, _ int64) int64 { return x },
}

var floatFolds = map[ir.Op]func(x, y float64) float64{
	ir.OpFAdd:     func(x, y float64) float64 { return x + y },
	ir.OpFSub:     func(x, y float64) float64 { return x - y },
	ir.OpFMul:     func(x, y float64) float64 { return x * y },
	ir.OpFDiv:     func(x, y float64) float64 { return x / y },
	ir.OpFNeg:     func(x, _ float64) float64 { return -x },
	ir.OpFConvert: func(x, _ float64) float64 { return x },
}
