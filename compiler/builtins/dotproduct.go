package builtins

import (
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

func dotProductFamilies() []family {
	const (
		dots       = "uint(uchar4, uchar4); int(char4, char4)"
		mixedDots  = "int(uchar4, char4); int(char4, uchar4)"
		sums       = "uint(uchar4, uchar4, uint); int(char4, char4, int)"
		mixedSums  = "int(uchar4, char4, int); int(char4, uchar4, int)"
		shortSums  = "uint(ushort2, ushort2, uint); int(short2, short2, int)"
		packedName = "dot_4x8packed_"
		packedSum  = "dot_acc_sat_4x8packed_"
	)
	families := []family{
		plain("dot", dots+";"+mixedDots, vectorDot),
		plain("arm_dot", dots, vectorDot),
		plain("dot_acc_sat", sums+";"+mixedSums, saturatingSum(vectorDot)),
		plain("arm_dot_acc_sat", sums, saturatingSum(vectorDot)),
		plain("arm_dot_acc", sums+";"+shortSums, func(e *emitter, a []*ir.Value) *ir.Value { return e.add(vectorDot(e, a), a[2]) }),
	}
	for _, suffix := range []string{"uu_uint", "ss_int", "us_int", "su_int"} {
		signs, result, _ := strings.Cut(suffix, "_")
		dot := func(e *emitter, a []*ir.Value) *ir.Value {
			return e.dotBytes(a[0], a[1], signs[0] == 's', signs[1] == 's')
		}
		families = append(families,
			plain(packedName+suffix, result+"(uint, uint)", dot),
			plain(packedSum+suffix, result+"(uint, uint, "+result+")", saturatingSum(dot)))
	}
	return families
}

func saturatingSum(dot body) body {
	return func(e *emitter, a []*ir.Value) *ir.Value {
		return e.addSat(dot(e, a), a[2], e.form.Result.Base.IsSigned())
	}
}

func vectorDot(e *emitter, a []*ir.Value) *ir.Value {
	xSigned, ySigned := e.form.Params[0].Base.IsSigned(), e.form.Params[1].Base.IsSigned()
	if a[0].Type.Bits == 8 && e.lib.target.IntegerDotProduct {
		return e.dotBytes(e.Bitcast(a[0], ir.I32), e.Bitcast(a[1], ir.I32), xSigned, ySigned)
	}
	return e.dotLanes(a[0], a[1], xSigned, ySigned)
}

func (e *emitter) dotLanes(x, y *ir.Value, xSigned, ySigned bool) *ir.Value {
	t := ir.I32.Vector(int(x.Type.Lanes))
	return e.fold(ir.OpAdd, e.mul(e.Resize(x, t, xSigned), e.Resize(y, t, ySigned)))
}

// dotBytes is the dot product of two words that each pack four bytes.
func (e *emitter) dotBytes(x, y *ir.Value, xSigned, ySigned bool) *ir.Value {
	if !e.lib.target.IntegerDotProduct {
		return e.dotLanes(e.Bitcast(x, ir.I8.Vector(4)), e.Bitcast(y, ir.I8.Vector(4)), xSigned, ySigned)
	}
	return rewrite.DotProduct(e.Builder, rewrite.Bytes{Word: x, Signed: xSigned}, rewrite.Bytes{Word: y, Signed: ySigned})
}
