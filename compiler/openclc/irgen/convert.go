package irgen

import (
	"scoria/compiler/ir"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

func (g *generator) conversion(x *tree.Convert) *ir.Value {
	from, to := x.X.Type(), x.T
	if to.Kind == types.Bool {
		return g.test(x.X)
	}
	v := g.value(x.X)
	if from.Lanes() < to.Lanes() {
		return g.Splat(v, to.Len)
	}
	return g.convert(v, from.Scalar().IsSigned(), to.IR(), to.Scalar().IsSigned())
}

func (g *generator) convert(v *ir.Value, signed bool, to ir.Type, toSigned bool) *ir.Value {
	pick := func(signed bool, ifSigned, ifUnsigned ir.Op) *ir.Value {
		if signed {
			return g.Op(ifSigned, to, v)
		}
		return g.Op(ifUnsigned, to, v)
	}
	switch from := v.Type; {
	case from == to:
		return v
	case from.Kind == ir.KindPointer && to.Kind == ir.KindPointer:
		return g.SpaceCast(v, to.Space)
	case from.Kind == ir.KindPointer:
		return g.Resize(g.Op(ir.OpPtrToInt, ir.I64, v), to, false)
	case to.Kind == ir.KindPointer:
		return g.Op(ir.OpIntToPtr, to, g.Resize(v, ir.I64, signed))
	case from.Kind == ir.KindFloat && to.Kind == ir.KindFloat:
		return g.Op(ir.OpFConvert, to, v)
	case from.Kind == ir.KindFloat:
		return pick(toSigned, ir.OpFToS, ir.OpFToU)
	case to.Kind != ir.KindFloat:
		return g.Resize(v, to, signed)
	case from.Kind == ir.KindBool:
		return g.Select(v, g.Float(to, 1), g.Zero(to))
	}
	return pick(signed, ir.OpSToF, ir.OpUToF)
}

// bitcast treats a vector of three as one of four whose last lane is undefined.
func (g *generator) bitcast(v *ir.Value, to ir.Type) *ir.Value {
	const short, padded = 3, 4
	switch {
	case v.Type.Size() == to.Size():
		return g.Bitcast(v, to)
	case v.Type.Lanes == short:
		return g.Bitcast(g.swizzle(v, []uint8{0, 1, 2, 3}), to)
	}
	return g.swizzle(g.Bitcast(v, to.Vector(padded)), []uint8{0, 1, 2})
}
