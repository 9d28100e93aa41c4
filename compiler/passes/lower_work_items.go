package passes

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

const dimensions = 3

// The bits that ids and sizes may have. Knowing them keeps index arithmetic in 32 bits.
const (
	groupSizeBits = 1<<16 - 1
	indexBits     = 1<<31 - 1
)

// lowerWorkItems answers the work-item functions from Vulkan's variables and
// from fields. A launch may be several dispatches, so ids are offset.
//
//	get_global_id(0)    →   zext (add GlobalInvocationId.x RegionOffset.x)
func lowerWorkItems(u *unit) bool {
	fixed := u.signature.RequiredGroupSize
	if fixed[0] != 0 && !u.signature.NonUniformGroups {
		u.shader.GroupSize = fixed
	} else {
		for dim := range dimensions {
			u.shader.GroupSizeIDs[dim] = u.specID(inputOf(layout.LocalSize, dim), 0)
		}
	}
	u.out.IgnoresGroups = u.ignoresGroups(u.f)
	return rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		query, dim := ir.Query(v.Int), v.Args[0]
		if query >= ir.WorkDim {
			return u.workItem(b, query, 0)
		}
		result := b.Zero(ir.I64)
		if query >= ir.GlobalSize {
			result = b.Int(ir.I64, 1)
		}
		for d := range dimensions {
			if is := b.BinaryInt(ir.OpEq, dim, int64(d)); !is.Is(0) {
				result = b.Select(is, u.workItem(b, query, d), result)
			}
		}
		return result
	}, ir.OpWorkItem)
}

// ignoresGroups reports whether a kernel does the same however its work-items are grouped.
func (u *unit) ignoresGroups(body *ir.Body) bool {
	return u.signature.RequiredGroupSize[0] == 0 && !contains(body, observesGroups)
}

func observesGroups(v *ir.Value) bool {
	switch query := ir.Query(v.Int); v.Op {
	case ir.OpWorkItem:
		return query != ir.GlobalID && query != ir.GlobalOffset && query != ir.GlobalSize && query != ir.WorkDim
	case ir.OpNative:
		return !v.IsPure()
	case ir.OpAtomic:
		if !v.Args[2].Is(ir.ScopeDevice) && !v.Args[2].Is(ir.ScopeAllDevices) {
			return true
		}
	default:
	}
	return v.Op == ir.OpBarrier || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Type == ir.Pointer(ir.Local) })
}

var launchFields = map[ir.Query]layout.Source{
	ir.GlobalOffset: layout.GlobalOffset, ir.GlobalSize: layout.GlobalSize, ir.GroupCount: layout.GroupCount,
	ir.EnqueuedLocalSize: layout.EnqueuedLocalSize, ir.WorkDim: layout.WorkDim,
}

var subgroupVariables = map[ir.Query]spv.BuiltIn{
	ir.SubgroupID:      spv.BuiltInSubgroupId,
	ir.SubgroupLocalID: spv.BuiltInSubgroupLocalInvocationId,
	ir.SubgroupCount:   spv.BuiltInNumSubgroups,
}

func (u *unit) workItem(b *ir.Builder, query ir.Query, dim int) *ir.Value {
	index := ir.I32
	if u.variant.WideIndex {
		index = ir.I64
	}
	widen := func(v *ir.Value, bits uint64) *ir.Value {
		if v.Op == ir.OpInput && v.Type == ir.I32 {
			v.Int = bits
		}
		return b.Resize(v, ir.I64, false)
	}
	offset := func(id *ir.Value, source layout.Source) *ir.Value {
		return widen(b.Binary(ir.OpAdd, b.Resize(id, index, false), u.field(b, source, dim, index)), 0)
	}
	required := u.signature.RequiredGroupSize[dim]
	switch {
	case query == ir.GlobalID && u.variant.WideIndex:
		start := b.Binary(ir.OpMul, widen(u.builtIn(b, spv.BuiltInWorkgroupId, dim), 0), u.workItem(b, ir.LocalSize, dim))
		return offset(b.Binary(ir.OpAdd, start, u.workItem(b, ir.LocalID, dim)), layout.RegionOffset)
	case query == ir.GlobalID:
		return offset(u.builtIn(b, spv.BuiltInGlobalInvocationId, dim), layout.RegionOffset)
	case query == ir.GroupID:
		return offset(u.builtIn(b, spv.BuiltInWorkgroupId, dim), layout.RegionGroupOffset)
	case query == ir.LocalID && required == 1:
		return b.Zero(ir.I64)
	case query == ir.LocalID:
		return widen(u.builtIn(b, spv.BuiltInLocalInvocationId, dim), groupSizeBits)
	case query == ir.EnqueuedLocalSize && required != 0, query == ir.LocalSize && u.shader.GroupSize[dim] != 0:
		return b.Int(ir.I64, int64(required))
	case query == ir.LocalSize, query == ir.EnqueuedLocalSize && !u.signature.NonUniformGroups:
		return widen(u.specConstant(b, u.shader.GroupSizeIDs[dim]), groupSizeBits)
	case query > ir.WorkDim:
		u.out.UsesSubgroups = true
		return widen(u.builtIn(b, subgroupVariables[query], -1), groupSizeBits)
	}
	return widen(u.field(b, launchFields[query], dim, index), indexBits)
}
