package lower

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
	"scoria/compiler/spirv/spv"
)

// LocalSize returns the size of the group in one dimension, as an I32.
func (k *Kernel) LocalSize(b *ir.Builder, dim int) *ir.Value {
	return b.ResizeUnsigned(k.WorkItem(b, ir.LocalSize, dim), ir.I32)
}

// Ballot gives a bit for each work-item of the sub-group that is running.
var Ballot = &ir.Native{
	Name: "ballot", Opcode: uint32(spv.OpGroupNonUniformBallot), Convergent: true,
	Capabilities: []uint32{uint32(spv.CapabilityGroupNonUniform), uint32(spv.CapabilityGroupNonUniformBallot)},
}

// Dimensions is the number of dimensions of every launch.
const Dimensions = 3

// indexBits are those that a global id or size may have. Knowing them keeps index arithmetic in 32 bits.
const indexBits = 1<<31 - 1

// WorkItems answers the work-item functions from Vulkan's variables and
// from fields. A launch may be several dispatches, so ids are offset.
//
//	get_global_id(0)    →   zext (add GlobalInvocationId.x RegionOffset.x)
func WorkItems(k *Kernel) bool {
	k.declareGroupSize()
	subgroupSize := k.countSubgroup()
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		query, dim := ir.Query(v.Int), v.Args[0]
		if query == ir.SubgroupSize && subgroupSize != nil {
			return subgroupSize
		}
		if !query.HasDimensions() {
			return k.WorkItem(b, query, 0)
		}
		result := b.Zero(ir.I64)
		if query.IsSize() {
			result = b.Int(ir.I64, 1)
		}
		for d := range Dimensions {
			if is := b.BinaryInt(ir.OpEq, dim, int64(d)); !is.Is(0) {
				result = b.Select(is, k.WorkItem(b, query, d), result)
			}
		}
		return result
	}, ir.OpWorkItem)
}

// hasFixedGroups reports whether every group has the size that the kernel requires.
func (k *Kernel) hasFixedGroups() bool {
	return k.signature.RequiredGroupSize[0] != 0 && !k.signature.NonUniformGroups
}

// declareGroupSize gives the shader its local size. Vulkan promises full sub-groups only
// along the first dimension, so a kernel that uses them has its groups laid out in one row.
func (k *Kernel) declareGroupSize() {
	k.chooseSubgroups()
	switch fixed := k.signature.RequiredGroupSize; {
	case k.hasFixedGroups() && k.Out.FlatGroups:
		k.Shader.GroupSize = [3]uint32{fixed[0] * fixed[1] * fixed[2], 1, 1}
	case k.hasFixedGroups():
		k.Shader.GroupSize = fixed
	default:
		source := layout.LocalSize
		if k.Out.FlatGroups {
			source = layout.FlatLocalSize
		}
		for dim := range Dimensions {
			k.Shader.GroupSizeIDs[dim] = k.specID(inputOf(source, dim), 0)
		}
	}
}

func (k *Kernel) groupVolume(b *ir.Builder) *ir.Value {
	return b.Binary(ir.OpMul, k.LocalSize(b, 0), b.Binary(ir.OpMul, k.LocalSize(b, 1), k.LocalSize(b, 2)))
}

// localIndex returns the work-item's linear local id, as an I32.
func (k *Kernel) localIndex(b *ir.Builder) *ir.Value {
	return k.BuiltIn(b, spv.BuiltInLocalInvocationIndex, -1)
}

// flatLocalID takes a local id from the work-item's place in its one row.
func (k *Kernel) flatLocalID(b *ir.Builder, dim int) *ir.Value {
	return k.LocalIDAt(b, k.localIndex(b), dim)
}

// LocalIDAt returns a local id of the work-item with a linear one.
func (k *Kernel) LocalIDAt(b *ir.Builder, index *ir.Value, dim int) *ir.Value {
	for d := range dim {
		index = b.Binary(ir.OpUDiv, index, k.LocalSize(b, d))
	}
	return b.Binary(ir.OpURem, index, k.LocalSize(b, dim))
}

var launchFields = map[ir.Query]layout.Source{
	ir.GlobalOffset: layout.GlobalOffset, ir.GlobalSize: layout.GlobalSize, ir.GroupCount: layout.GroupCount,
	ir.EnqueuedLocalSize: layout.EnqueuedLocalSize, ir.WorkDim: layout.WorkDim,
}

// WorkItem answers a query for one dimension, as an I64.
func (k *Kernel) WorkItem(b *ir.Builder, query ir.Query, dim int) *ir.Value {
	index := ir.I32
	if k.Variant.WideIndex {
		index = ir.I64
	}
	widen := func(v *ir.Value, bits uint64) *ir.Value {
		if v.Op == ir.OpInput && v.Type == ir.I32 {
			v.Int = bits
		}
		return b.ResizeUnsigned(v, ir.I64)
	}
	offset := func(id *ir.Value, source layout.Source) *ir.Value {
		return widen(b.Binary(ir.OpAdd, b.ResizeUnsigned(id, index), k.field(b, source, dim, index)), 0)
	}
	required := k.signature.RequiredGroupSize[dim]
	switch {
	case query == ir.GlobalID && k.Variant.WideIndex:
		start := b.Binary(ir.OpMul, widen(k.BuiltIn(b, spv.BuiltInWorkgroupId, dim), 0), k.WorkItem(b, ir.LocalSize, dim))
		return offset(b.Binary(ir.OpAdd, start, k.WorkItem(b, ir.LocalID, dim)), layout.RegionOffset)
	case query == ir.GlobalID && k.Out.FlatGroups:
		start := b.Binary(ir.OpMul, k.BuiltIn(b, spv.BuiltInWorkgroupId, dim), k.LocalSize(b, dim))
		return offset(b.Binary(ir.OpAdd, start, k.flatLocalID(b, dim)), layout.RegionOffset)
	case query == ir.GlobalID:
		return offset(k.BuiltIn(b, spv.BuiltInGlobalInvocationId, dim), layout.RegionOffset)
	case query == ir.GroupID:
		return offset(k.BuiltIn(b, spv.BuiltInWorkgroupId, dim), layout.RegionGroupOffset)
	case query == ir.LocalID && required == 1:
		return b.Zero(ir.I64)
	case query == ir.LocalID && k.Out.FlatGroups:
		return widen(b.BinaryInt(ir.OpAnd, k.flatLocalID(b, dim), analysis.GroupSizeBits), 0)
	case query == ir.LocalID:
		return widen(k.BuiltIn(b, spv.BuiltInLocalInvocationId, dim), analysis.GroupSizeBits)
	case query == ir.EnqueuedLocalSize && required != 0, query == ir.LocalSize && k.hasFixedGroups():
		return b.Int(ir.I64, int64(required))
	case query == ir.LocalSize, query == ir.EnqueuedLocalSize && !k.signature.NonUniformGroups:
		return widen(k.specConstant(b, k.specID(inputOf(layout.LocalSize, dim), 0)), analysis.GroupSizeBits)
	case query == ir.MaxSubgroupSize:
		return b.Int(ir.I64, int64(k.subgroups.Size))
	case query.IsAboutSubgroups() && !k.subgroups.IsNative():
		return widen(k.emulatedSubgroupQuery(b, query), 0)
	case query == ir.SubgroupCount && k.Target.LosesSubgroups.Holds():
		return k.mendedSubgroupCount(b)
	case query.IsAboutSubgroups():
		return widen(k.BuiltIn(b, subgroupVariables[query], -1), analysis.GroupSizeBits)
	}
	return widen(k.field(b, launchFields[query], dim, index), indexBits)
}
