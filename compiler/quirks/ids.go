package quirks

import (
	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
	"scoria/compiler/spirv/spv"
)

// IDs serves a driver that fills sub-groups in order, and finds each work-item's
// id by dividing by sizes that it does not know, again after every barrier.
//
//	LocalInvocationId.x    →   (SubgroupId * 8 + SubgroupLocalInvocationId) % local size
func IDs(k *lower.Kernel) bool {
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		in := v.Aux.(*ir.Input)
		if in.Kind != ir.BuiltInInput {
			return nil
		}
		switch spv.BuiltIn(in.BuiltIn) {
		case spv.BuiltInLocalInvocationId:
			return derivedLocalID(k, b, in.Lane)
		case spv.BuiltInLocalInvocationIndex:
			return b.Binary(ir.OpAdd, subgroupStart(k, b), k.BuiltIn(b, spv.BuiltInSubgroupLocalInvocationId, -1))
		case spv.BuiltInGlobalInvocationId:
			first := b.Binary(ir.OpMul, k.BuiltIn(b, spv.BuiltInWorkgroupId, in.Lane), k.LocalSize(b, in.Lane))
			return b.Binary(ir.OpAdd, first, derivedLocalID(k, b, in.Lane))
		default:
			return nil
		}
	}, ir.OpInput)
}

// hasWholeRows reports whether each sub-group lies within one row of its work-group.
func hasWholeRows(k *lower.Kernel, b *ir.Builder) *ir.Value {
	return b.BinaryInt(ir.OpEq, b.BinaryInt(ir.OpURem, k.LocalSize(b, 0), int64(k.Target.SubgroupSize)), 0)
}

// subgroupStart returns the linear local id of the sub-group's first work-item.
func subgroupStart(k *lower.Kernel, b *ir.Builder) *ir.Value {
	return b.BinaryInt(ir.OpMul, k.BuiltIn(b, spv.BuiltInSubgroupId, -1), int64(k.Target.SubgroupSize))
}

func derivedLocalID(k *lower.Kernel, b *ir.Builder, dim int) *ir.Value {
	index := subgroupStart(k, b)
	lane := k.BuiltIn(b, spv.BuiltInSubgroupLocalInvocationId, -1)
	if dim > 0 {
		// This shows the driver that a row's work-items share the id, so that they can share loads.
		lane = b.Select(hasWholeRows(k, b), b.Zero(ir.I32), lane)
	}
	return k.LocalIDAt(b, b.Binary(ir.OpAdd, index, lane), dim)
}
