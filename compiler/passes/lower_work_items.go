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
	u.declareGroupSize()
	u.out.IgnoresGroups = u.ignoresGroups(u.f)
	subgroupSize := u.countSubgroup()
	return rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		query, dim := ir.Query(v.Int), v.Args[0]
		if query == ir.SubgroupSize {
			return subgroupSize
		}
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

// hasFixedGroups reports whether every group has the size that the kernel requires.
func (u *unit) hasFixedGroups() bool {
	return u.signature.RequiredGroupSize[0] != 0 && !u.signature.NonUniformGroups
}

// declareGroupSize gives the shader its local size. Vulkan promises full sub-groups only
// along the first dimension, so a kernel that uses them has its groups laid out in one row.
func (u *unit) declareGroupSize() {
	u.out.UsesSubgroups = contains(u.f, usesSubgroups)
	u.out.FlatGroups = u.out.UsesSubgroups && u.target.FullSubgroups
	switch fixed := u.signature.RequiredGroupSize; {
	case u.hasFixedGroups() && u.out.FlatGroups:
		u.shader.GroupSize = [3]uint32{fixed[0] * fixed[1] * fixed[2], 1, 1}
	case u.hasFixedGroups():
		u.shader.GroupSize = fixed
	default:
		source := layout.LocalSize
		if u.out.FlatGroups {
			source = layout.FlatLocalSize
		}
		for dim := range dimensions {
			u.shader.GroupSizeIDs[dim] = u.specID(inputOf(source, dim), 0)
		}
	}
}

func usesSubgroups(v *ir.Value) bool {
	if n, ok := v.Aux.(*ir.Native); ok {
		return n.Convergent
	}
	return v.Op == ir.OpBarrier && v.Int == ir.ScopeSubgroup || v.Op == ir.OpWorkItem && ir.Query(v.Int) > ir.WorkDim
}

// countBallot counts the lanes of a ballot.
var countBallot = &ir.Native{
	Name: "count-ballot", Opcode: uint32(spv.OpGroupNonUniformBallotBitCount), Capabilities: ballot.Capabilities, Convergent: true,
	Literal: uint32(spv.GroupOperationReduce), LiteralAfter: 1,
}

// countSubgroup returns the size of the work-item's sub-group, or nil if the kernel never asks. Unless sub-groups
// are full, Vulkan does not say how a group is shared among them, so the work-items are counted at the start.
func (u *unit) countSubgroup() *ir.Value {
	if !contains(u.f, func(v *ir.Value) bool { return v.Op == ir.OpWorkItem && ir.Query(v.Int) == ir.SubgroupSize }) {
		return nil
	}
	entry := u.f.Entry()
	rest := entry.Values
	b := foldingBuilder(u.f)
	entry.Values, b.Block = nil, entry
	scope, full := b.Int(ir.I32, int64(spv.ScopeSubgroup)), int64(u.target.SubgroupSize)
	size := b.Native(countBallot, ir.I32, scope, b.Native(ballot, ir.I32.Vector(4), scope, b.Bool(true)))
	if u.out.FlatGroups {
		items := b.Binary(ir.OpMul, u.localSize(b, 0), b.Binary(ir.OpMul, u.localSize(b, 1), u.localSize(b, 2)))
		size = b.Select(b.BinaryInt(ir.OpEq, b.BinaryInt(ir.OpURem, items, full), 0), b.Int(ir.I32, full), size)
	}
	size = b.Resize(size, ir.I64, false)
	entry.Values = append(entry.Values, rest...)
	return size
}

// flatLocalID takes a local id from the work-item's place in its one row.
func (u *unit) flatLocalID(b *ir.Builder, dim int) *ir.Value {
	return u.localIDAt(b, u.builtIn(b, spv.BuiltInLocalInvocationIndex, -1), dim)
}

// localIDAt returns a local id of the work-item with a linear one.
func (u *unit) localIDAt(b *ir.Builder, index *ir.Value, dim int) *ir.Value {
	for d := range dim {
		index = b.Binary(ir.OpUDiv, index, u.localSize(b, d))
	}
	return b.Binary(ir.OpURem, index, u.localSize(b, dim))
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
	case query == ir.GlobalID && u.out.FlatGroups:
		start := b.Binary(ir.OpMul, u.builtIn(b, spv.BuiltInWorkgroupId, dim), u.localSize(b, dim))
		return offset(b.Binary(ir.OpAdd, start, u.flatLocalID(b, dim)), layout.RegionOffset)
	case query == ir.GlobalID:
		return offset(u.builtIn(b, spv.BuiltInGlobalInvocationId, dim), layout.RegionOffset)
	case query == ir.GroupID:
		return offset(u.builtIn(b, spv.BuiltInWorkgroupId, dim), layout.RegionGroupOffset)
	case query == ir.LocalID && required == 1:
		return b.Zero(ir.I64)
	case query == ir.LocalID && u.out.FlatGroups:
		return widen(b.BinaryInt(ir.OpAnd, u.flatLocalID(b, dim), groupSizeBits), 0)
	case query == ir.LocalID:
		return widen(u.builtIn(b, spv.BuiltInLocalInvocationId, dim), groupSizeBits)
	case query == ir.EnqueuedLocalSize && required != 0, query == ir.LocalSize && u.hasFixedGroups():
		return b.Int(ir.I64, int64(required))
	case query == ir.LocalSize, query == ir.EnqueuedLocalSize && !u.signature.NonUniformGroups:
		return widen(u.specConstant(b, u.specID(inputOf(layout.LocalSize, dim), 0)), groupSizeBits)
	case query > ir.WorkDim:
		return widen(u.builtIn(b, subgroupVariables[query], -1), groupSizeBits)
	}
	return widen(u.field(b, launchFields[query], dim, index), indexBits)
}
