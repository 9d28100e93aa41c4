package rewrite

import (
	"math"

	"scoria/compiler/ir"
)

func isFloat(v *ir.Value, x float64) bool { return v.Is(ir.FloatBits(v.Type, x)) }

// float has only rules that are exact, or that the instruction's flags allow.
// Multiplying by one is kept: the library uses it to flush denormals.
func (f *folder) float(v *ir.Value) *ir.Value {
	x := v.Args[0]
	switch v.Op {
	case ir.OpFNeg:
		if x.Op == ir.OpFNeg {
			return x.Args[0]
		}
	case ir.OpFDiv:
		if r, ok := reciprocal(v); ok {
			return f.OpFlags(ir.OpFMul, v.Flags&^ir.Raw, v.Type, x, f.Float(v.Type, r))
		}
	case ir.OpFAdd, ir.OpFSub:
		return f.contract(v)
	case ir.OpMad:
		if isFloat(v.Args[1], 1) {
			return f.OpFlags(ir.OpFAdd, v.Flags, v.Type, x, v.Args[2])
		}
	default:
	}
	return nil
}

// reciprocal returns what to multiply by in place of dividing by a constant.
func reciprocal(division *ir.Value) (float64, bool) {
	c, t := division.Args[1], division.Type
	if !c.IsConst() {
		return 0, false
	}
	r := 1 / ir.FloatValue(t, c.Int)
	fraction, exp := math.Frexp(math.Abs(r))
	normalRange := 120
	if t.Bits == 16 {
		normalRange = 13
	}
	ordinary := fraction >= 0.5 && fraction < 1 && -normalRange < exp && exp < normalRange
	exact := fraction == 0.5 && r*ir.FloatValue(t, c.Int) == 1
	return r, ordinary && (exact || division.Flags&ir.Fast != 0)
}

// contract fuses a product into a sum where both allow it.
func (f *folder) contract(v *ir.Value) *ir.Value {
	if v.Flags&(ir.Contract|ir.Fast) != ir.Contract {
		return nil
	}
	for i, product := range v.Args {
		if product.Op != ir.OpFMul || product.Flags&ir.Contract == 0 {
			continue
		}
		factor, addend := product.Args[0], v.Args[1-i]
		if v.Op == ir.OpFSub && i == 0 {
			addend = f.OpFlags(ir.OpFNeg, v.Flags, v.Type, addend)
		} else if v.Op == ir.OpFSub {
			factor = f.OpFlags(ir.OpFNeg, v.Flags, v.Type, factor)
		}
		return f.OpFlags(ir.OpMad, v.Flags, v.Type, factor, product.Args[1], addend)
	}
	return nil
}
