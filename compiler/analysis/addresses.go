package analysis

import "scoria/compiler/ir"

// Uncast returns the pointer that p was made generic from, or p.
func Uncast(p *ir.Value) *ir.Value {
	if p.Op == ir.OpSpaceCast && p.Args[0].Type.Space != ir.Generic {
		return p.Args[0]
	}
	return p
}

// ConstantOffset splits a pointer into a base and a constant number of bytes.
func ConstantOffset(p *ir.Value) (base *ir.Value, offset int64) {
	for {
		inner, c, ok := WithConstant(p, ir.OpPtrAdd)
		if !ok {
			return p, offset
		}
		p, offset = inner.Resolve(), offset+c.Signed()
	}
}

// RootOf returns the pointer that p was derived from by offsets and casts.
func RootOf(p *ir.Value) *ir.Value {
	for p.Op == ir.OpPtrAdd || p.Op == ir.OpSpaceCast {
		p = p.Args[0].Resolve()
	}
	return p
}

// IsVariable reports whether p is the address of a variable, and so not null.
func IsVariable(p *ir.Value) bool { return p.Op == ir.OpAlloca || p.Op == ir.OpGlobal }

// ConstantAt returns the Constant variable that p points into at a known offset.
func ConstantAt(p *ir.Value) (g *ir.Global, offset int) {
	base, at := ConstantOffset(Uncast(p))
	if g, ok := base.Aux.(*ir.Global); ok && g.Space == ir.Constant && 0 <= at && at <= int64(g.Size) {
		return g, int(at)
	}
	return nil, 0
}
