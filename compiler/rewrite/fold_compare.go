package rewrite

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// invert returns the opposite of a comparison as one comparison, or nil.
func (f *folder) invert(v *ir.Value) *ir.Value {
	if op, ok := v.Op.Inverse(); ok {
		return f.Binary(op, v.Args[1], v.Args[0])
	}
	return nil
}

func (f *folder) compare(v *ir.Value) *ir.Value {
	x, y := v.Args[0], v.Args[1]
	switch {
	case x == y:
		return f.Bool(ir.Compare(v.Op, x.Type, 0, 0))
	case x.Type.Kind == ir.KindPointer:
		return f.comparePointers(v.Op, x, y)
	case y.IsConst() && x.Type == ir.Bool && (v.Op == ir.OpEq || v.Op == ir.OpNe):
		return f.Binary(ir.OpXor, x, f.Bool(y.Is(0) == (v.Op == ir.OpEq)))
	}
	for i, c := range v.Args {
		if !c.IsConst() {
			continue
		}
		holds := func(other uint64) bool {
			if i == 0 {
				return ir.Compare(v.Op, x.Type, c.Int, other)
			}
			return ir.Compare(v.Op, x.Type, other, c.Int)
		}
		if w := f.compareConstant(v.Op, v.Args[1-i], c, holds); w != nil {
			return w
		}
	}
	return f.compareNarrower(v.Op, x, y)
}

// compareConstant decides a comparison of x with c from the values that x can have.
func (f *folder) compareConstant(op ir.Op, x, c *ir.Value, holds func(uint64) bool) *ir.Value {
	if cond, yes, no, ok := twoValued(x); ok {
		return f.Select(cond, f.Bool(holds(yes)), f.Bool(holds(no)))
	}
	largest := analysis.NonzeroBits(x)
	switch {
	case op == ir.OpEq || op == ir.OpNe:
		if c.Int&^largest != 0 {
			return f.Bool(op == ir.OpNe)
		}
	case op == ir.OpULt || op == ir.OpULe || largest&x.Type.SignBit() == 0:
		if holds(0) == holds(largest) {
			return f.Bool(holds(0))
		}
	}
	return nil
}

// twoValued matches a choice between two constants.
func twoValued(v *ir.Value) (cond *ir.Value, yes, no uint64, ok bool) {
	switch {
	case v.Op == ir.OpZExt && v.Args[0].Type == ir.Bool:
		return v.Args[0], 1, 0, true
	case v.Op == ir.OpSExt && v.Args[0].Type == ir.Bool:
		return v.Args[0], v.Type.Mask(), 0, true
	case v.Op == ir.OpSelect && v.Args[1].IsConst() && v.Args[2].IsConst():
		return v.Args[0], v.Args[1].Int, v.Args[2].Int, true
	}
	return nil, 0, 0, false
}

// compareNarrower compares 64-bit values that fit in 32 bits as such.
func (f *folder) compareNarrower(op ir.Op, x, y *ir.Value) *ir.Value {
	if x.Type != ir.I64 {
		return nil
	}
	fitsSigned := func(v *ir.Value) bool {
		return v.Op == ir.OpSExt || v.IsConst() && v.Signed() == int64(int32(v.Int)) || analysis.NonzeroBits(v)>>31 == 0
	}
	switch {
	case (analysis.NonzeroBits(x)|analysis.NonzeroBits(y))>>32 == 0:
		op = op.Unsigned()
	case fitsSigned(x) && fitsSigned(y):
		// Sign extension keeps the unsigned order too.
	default:
		return nil
	}
	return f.Binary(op, f.ResizeUnsigned(x, ir.I32), f.ResizeUnsigned(y, ir.I32))
}
