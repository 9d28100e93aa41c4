package lower

import (
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Substitute replaces the instructions that Vulkan lacks, or computes too
// loosely, by calls of the library or by other instructions.
//
//	v = fdiv f32 x y    →   v = call @divide x y
func Substitute(f *Function) bool {
	return rewrite.Ops(f.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		divider := rewrite.Divider{Builder: b, LongHighProduct: f.Target.LongHighProduct}
		switch {
		case (v.Op == ir.OpUMulHi || v.Op == ir.OpSMulHi) && !rewrite.HasHighProduct(v.Type, f.Target.LongHighProduct):
			return divider.MultiplyHigh(v.Op, v.Args[0], v.Args[1])
		case v.IsDivision() && v.Type == ir.I64 && v.Args[1].IsConst() && !f.Target.Int64:
			return divider.DivideByConstant(v)
		case v.Flags&ir.Raw != 0 || f.library == nil:
			return nil
		}
		if replacement := f.library.Replacement(v.Op, v.Type, v.Args[0].Type, v.Flags&ir.Fast != 0); replacement != nil {
			return b.Call(replacement, v.Args...)
		}
		return nil
	}, ir.OpUMulHi, ir.OpSMulHi, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem,
		ir.OpFAdd, ir.OpFSub, ir.OpFMul, ir.OpFDiv, ir.OpMad, ir.OpFEq, ir.OpFNe, ir.OpFLt, ir.OpFLe,
		ir.OpFConvert, ir.OpFToS, ir.OpFToU, ir.OpSToF, ir.OpUToF)
}
