package passes

import "scoria/compiler/ir"

// substitute replaces the instructions that Vulkan lacks, or computes too
// loosely, by calls of the library or by other instructions.
//
//	v = fdiv f32 x y    →   v = call @divide x y
func substitute(u *unit) bool {
	return rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		switch {
		case (v.Op == ir.OpUMulHi || v.Op == ir.OpSMulHi) && !u.hasHighProduct(v.Type):
			return u.multiplyHigh(b, v.Op, v.Args[0], v.Args[1])
		case isDivision(v) && v.Type == ir.I64 && v.Args[1].IsConst() && !u.target.Int64:
			return u.divideByConstant(b, v)
		case v.Flags&ir.Raw != 0 || u.library == nil:
			return nil
		}
		if f := u.library.Replacement(v.Op, v.Type, v.Args[0].Type, v.Flags&ir.Fast != 0); f != nil {
			return b.Call(f, v.Args...)
		}
		return nil
	}, ir.OpUMulHi, ir.OpSMulHi, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem, ir.OpFDiv,
		ir.OpFConvert, ir.OpFToS, ir.OpFToU, ir.OpSToF, ir.OpUToF)
}

// hasHighProduct reports whether to leave the high half of a product to the driver. Every driver has it for words.
func (u *unit) hasHighProduct(t ir.Type) bool {
	return t == ir.I32 || t == ir.I64 && u.target.LongHighProduct.Holds()
}

func (u *unit) multiplyHigh(b *ir.Builder, op ir.Op, x, y *ir.Value) *ir.Value {
	signed := op == ir.OpSMulHi
	if u.hasHighProduct(x.Type) {
		return b.Binary(op, x, y)
	}
	if x.Type != ir.I64 {
		product := b.Binary(ir.OpMul, b.Resize(x, ir.I32, signed), b.Resize(y, ir.I32, signed))
		return b.Resize(b.BinaryInt(ir.OpLShr, product, int64(x.Type.Bits)), x.Type, false)
	}
	low := func(w *ir.Value) *ir.Value { return b.Resize(b.Resize(w, ir.I32, false), ir.I64, false) }
	high := func(w *ir.Value) *ir.Value { return b.BinaryInt(ir.OpLShr, w, 32) }
	mad := func(p, q, r *ir.Value) *ir.Value { return b.Binary(ir.OpAdd, b.Binary(ir.OpMul, p, q), r) }
	first := mad(high(x), low(y), high(b.Binary(ir.OpMul, low(x), low(y))))
	second := mad(low(x), high(y), low(first))
	result := b.Binary(ir.OpAdd, mad(high(x), high(y), high(first)), high(second))
	if signed {
		for _, factors := range [][2]*ir.Value{{x, y}, {y, x}} {
			result = b.Binary(ir.OpSub, result, b.Binary(ir.OpAnd, b.BinaryInt(ir.OpAShr, factors[0], 63), factors[1]))
		}
	}
	return result
}
