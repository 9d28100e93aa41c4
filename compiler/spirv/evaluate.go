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
	switch op := v.Op; {
	case op == ir.OpBitcast || op.Class() == ir.PointerConversion:
		return x
	case (op == ir.OpPtrAdd || op == ir.OpAdd) && y.base == nil:
		return known{(x.bits + y.bits) & v.Type.Mask(), x.base}
	case x.base != nil || y.base != nil:
		failf("a constant expression applies %v to an address", op)
	}
	bits, ok := ir.Evaluate(v, [3]uint64{x.bits, y.bits})
	switch {
	case len(v.Args) <= 2 && ok:
		return known{bits: bits}
	case v.Op.Class() != ir.FloatConversion:
		failf("a constant expression with %v cannot be computed", v.Op)
	}
	// The integer cannot hold the number, so any value will do.
	return known{}
}
