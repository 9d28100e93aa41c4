package passes

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// deriveIDs serves a driver that fills sub-groups in order, and finds each work-item's
// id by dividing by sizes that it does not know, again after every barrier.
//
//	LocalInvocationId.x    →   (SubgroupId * 8 + SubgroupLocalInvocationId) % local size
func deriveIDs(u *unit) bool {
	if !u.target.DerivedIDs {
		return false
	}
	return rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		in := v.Aux.(*ir.Input)
		if in.Kind != ir.BuiltInInput {
			return nil
		}
		switch spv.BuiltIn(in.BuiltIn) {
		case spv.BuiltInLocalInvocationId:
			return u.derivedLocalID(b, in.Lane)
		case spv.BuiltInLocalInvocationIndex:
			return b.Binary(ir.OpAdd, u.subgroupStart(b), u.builtIn(b, spv.BuiltInSubgroupLocalInvocationId, -1))
		case spv.BuiltInGlobalInvocationId:
			first := b.Binary(ir.OpMul, u.builtIn(b, spv.BuiltInWorkgroupId, in.Lane), u.localSize(b, in.Lane))
			return b.Binary(ir.OpAdd, first, u.derivedLocalID(b, in.Lane))
		default:
			return nil
		}
	}, ir.OpInput)
}

func (u *unit) localSize(b *ir.Builder, dim int) *ir.Value {
	return b.Resize(u.workItem(b, ir.LocalSize, dim), ir.I32, false)
}

// hasWholeRows reports whether each sub-group lies within one row of its work-group.
func (u *unit) hasWholeRows(b *ir.Builder) *ir.Value {
	return b.BinaryInt(ir.OpEq, b.BinaryInt(ir.OpURem, u.localSize(b, 0), int64(u.target.SubgroupSize)), 0)
}

// subgroupStart returns the linear local id of the sub-group's first work-item.
func (u *unit) subgroupStart(b *ir.Builder) *ir.Value {
	return b.BinaryInt(ir.OpMul, u.builtIn(b, spv.BuiltInSubgroupId, -1), int64(u.target.SubgroupSize))
}

func (u *unit) derivedLocalID(b *ir.Builder, dim int) *ir.Value {
	index := u.subgroupStart(b)
	lane := u.builtIn(b, spv.BuiltInSubgroupLocalInvocationId, -1)
	if dim > 0 {
		// This shows the driver that a row's work-items share the id, so that they can share loads.
		lane = b.Select(u.hasWholeRows(b), b.Zero(ir.I32), lane)
	}
	return u.localIDAt(b, b.Binary(ir.OpAdd, index, lane), dim)
}
