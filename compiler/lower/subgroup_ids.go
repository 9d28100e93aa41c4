package lower

import (
	"fmt"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
	"scoria/compiler/spirv/spv"
)

// chooseSubgroups notes what a kernel needs of Vulkan's sub-groups.
func (k *Kernel) chooseSubgroups() {
	s := &k.subgroups
	if !layout.IsSubgroupSize(s.Size) {
		ir.Fail(fmt.Errorf("the required sub-group size, %d, is not a power of two up to %d", s.Size, layout.LargestSubgroup))
	}
	k.LimitGroupSize(s.GroupLimit)
	switch {
	case s.IsNative() && k.Body.Contains(analysis.UsesSubgroups):
		k.Out.SubgroupSize = s.Hardware
		k.Out.FlatGroups = k.Target.FullSubgroups || k.Target.LosesSubgroups.Holds()
	case s.IsNative():
	case s.Hardware != 0 && k.Body.Contains((*ir.Value).IsSubgroupOperation) && k.Target.OrderedSubgroups.Holds():
		k.Out.SubgroupSize, k.Out.FlatGroups = s.Hardware, true
	default:
		s.Hardware = 0
	}
}

// emulatedSubgroupQuery answers, as an I32, for sub-groups that are runs of linear local ids.
func (k *Kernel) emulatedSubgroupQuery(b *ir.Builder, query ir.Query) *ir.Value {
	size := int64(k.subgroups.Size)
	shift := rewrite.Log2(int(size))
	switch query {
	case ir.SubgroupID:
		return b.BinaryInt(ir.OpLShr, b.BinaryInt(ir.OpAnd, k.localIndex(b), analysis.GroupSizeBits), shift)
	case ir.SubgroupLocalID:
		return b.BinaryInt(ir.OpAnd, k.localIndex(b), size-1)
	case ir.SubgroupCount:
		return b.BinaryInt(ir.OpLShr, b.BinaryInt(ir.OpAdd, k.groupVolume(b), size-1), shift)
	default:
		first := b.BinaryInt(ir.OpAnd, k.localIndex(b), -size)
		return lesser(b, b.Binary(ir.OpSub, k.groupVolume(b), first), b.Int(ir.I32, size))
	}
}

func lesser(b *ir.Builder, x, y *ir.Value) *ir.Value { return b.Select(b.Binary(ir.OpULt, x, y), x, y) }

// countBallot counts the lanes of a ballot.
var countBallot = &ir.Native{
	Name: "count-ballot", Opcode: uint32(spv.OpGroupNonUniformBallotBitCount), Capabilities: Ballot.Capabilities, Convergent: true,
	Literal: uint32(spv.GroupOperationReduce), LiteralAfter: 1,
}

// countSubgroup returns the size of the work-item's native sub-group, or nil if the kernel never asks. Unless sub-groups
// are full, Vulkan does not say how a group is shared among them, so the work-items are counted at the start.
func (k *Kernel) countSubgroup() *ir.Value {
	asks := func(v *ir.Value) bool { return v.Op == ir.OpWorkItem && ir.Query(v.Int) == ir.SubgroupSize }
	if !k.subgroups.IsNative() || !k.Body.Contains(asks) {
		return nil
	}
	entry := k.Body.Entry()
	rest := entry.Values
	b := rewrite.Folding(k.Body)
	entry.Values, b.Block = nil, entry
	scope, full := b.Int(ir.I32, int64(spv.ScopeSubgroup)), int64(k.subgroups.Size)
	size := b.Native(countBallot, ir.I32, scope, b.Native(Ballot, ir.I32.Vector(4), scope, b.Bool(true)))
	if k.Target.FullSubgroups {
		size = b.Select(b.BinaryInt(ir.OpEq, b.BinaryInt(ir.OpURem, k.groupVolume(b), full), 0), b.Int(ir.I32, full), size)
	}
	size = b.ResizeUnsigned(size, ir.I64)
	entry.Values = append(entry.Values, rest...)
	return size
}

// mendedSubgroupCount raises the driver's count to the fewest sub-groups that can hold the group.
func (k *Kernel) mendedSubgroupCount(b *ir.Builder) *ir.Value {
	size := int64(k.subgroups.Size)
	fewest := b.BinaryInt(ir.OpUDiv, b.BinaryInt(ir.OpAdd, k.groupVolume(b), size-1), size)
	reported := k.BuiltIn(b, spv.BuiltInNumSubgroups, -1)
	return b.ResizeUnsigned(b.Select(b.Binary(ir.OpULt, reported, fewest), fewest, reported), ir.I64)
}

var subgroupVariables = map[ir.Query]spv.BuiltIn{
	ir.SubgroupID:      spv.BuiltInSubgroupId,
	ir.SubgroupLocalID: spv.BuiltInSubgroupLocalInvocationId,
	ir.SubgroupCount:   spv.BuiltInNumSubgroups,
}
