package quirks

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

// Lavapipe takes x * 0 and 0 / x for zero, and x + 0 for x, whatever it is asked to preserve. It also finds
// zeros that we do not, since it knows the size of a group, unrolls loops, and forwards what is stored.

// ZeroOperands hides each floating-point value that the driver may be able to compute, so that no
// operand is ever zero to it. Such values start as constants, or as integers.
//
//	x * 0.0    →   x * bitcast (work_dim >> 2)
func ZeroOperands(k *lower.Kernel) bool {
	if !k.Body.Contains(isStrictArithmetic) || !k.Body.Contains(mayMakeZero) || !k.Target.FoldsZeroOperands.Holds() {
		return false
	}
	h := hider{Kernel: k, b: rewrite.Folding(k.Body)}
	rewrite.Each(h.b, func(v *ir.Value) *ir.Value {
		if comesFromInteger(v) {
			return h.hiddenFloat(h.like(v, v.Args...))
		}
		if v.Op != ir.OpPhi {
			h.hideConstants(v)
		}
		return nil
	})
	h.b.Block = k.Body.Entry()
	for _, block := range k.Body.Blocks {
		for _, phi := range block.Phis() {
			h.hideConstants(phi)
		}
	}
	return true
}

// ZeroQuotients hides the operands of each division that may be zero.
//
//	x / y    →   bitcast (bitcast x | work_dim >> 2) / bitcast (bitcast y | work_dim >> 2)
func ZeroQuotients(k *lower.Kernel) bool {
	if !k.Body.Contains(func(v *ir.Value) bool { return v.Op == ir.OpFDiv }) || !k.Target.FoldsZeroQuotients.Holds() {
		return false
	}
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		h := hider{Kernel: k, b: b}
		operands := slices.Clone(v.Args)
		for i, x := range operands {
			if !x.IsConst() || isFloatZero(x) {
				operands[i] = h.hiddenFloat(x)
			}
		}
		return h.like(v, operands...)
	}, ir.OpFDiv)
}

// hiddenFloat returns x in a form that the driver cannot fold. Unlike two XORs, two ORs do not cancel.
func (h hider) hiddenFloat(x *ir.Value) *ir.Value {
	bits := x.Type.AsInt()
	return h.b.Bitcast(h.b.Binary(ir.OpOr, h.b.Bitcast(x, bits), h.opaque(bits, 0)), x.Type)
}

func (h hider) hideConstants(v *ir.Value) {
	for i, x := range v.Args {
		if isTelltale(x, v) {
			v.Args[i] = h.hiddenFloat(x)
		}
	}
}

func isStrictArithmetic(v *ir.Value) bool {
	return v.Op.Class() == ir.FloatArithmetic && v.Flags&ir.Fast == 0
}

func mayMakeZero(v *ir.Value) bool {
	return comesFromInteger(v) || slices.ContainsFunc(v.Args, func(x *ir.Value) bool { return isTelltale(x, v) })
}

// comesFromInteger reports whether v is a scalar that is made of an integer other than an argument of the kernel.
func comesFromInteger(v *ir.Value) bool {
	if v.Type.Kind != ir.KindFloat || v.Type.IsVector() {
		return false
	}
	if v.Op == ir.OpExtract {
		v = v.Args[0]
	}
	return v.Op == ir.OpSToF || v.Op == ir.OpUToF || v.Op == ir.OpBitcast && v.Args[0].Op != ir.OpInput
}

// isTelltale reports whether x is a constant from which, as an argument of user, the driver may get a zero operand.
// One that is not zero is harmless in arithmetic with a hidden value.
func isTelltale(x, user *ir.Value) bool {
	if !x.IsConst() || x.Type.Kind != ir.KindFloat || user.Op.IsComparison() {
		return false
	}
	computes := user.Op.Class() == ir.FloatArithmetic || user.Op == ir.OpNative
	hasVariable := func(a *ir.Value) bool { return !a.IsConst() }
	return isFloatZero(x) || !computes || !slices.ContainsFunc(user.Args, hasVariable)
}

func isFloatZero(constant *ir.Value) bool { return constant.Int&^constant.Type.SignBit() == 0 }
