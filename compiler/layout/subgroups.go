package layout

import (
	"cmp"
	"slices"
)

// SubgroupOps is a set of sub-group instruction families, numbered as VkSubgroupFeatureFlagBits.
type SubgroupOps uint32

// The sub-group instruction families.
const (
	SubgroupBasic SubgroupOps = 1 << iota
	SubgroupVote
	SubgroupArithmetic
	SubgroupBallot
	SubgroupShuffle
	SubgroupShuffleRelative
	SubgroupClustered
)

// Has reports whether every family of want is in s.
func (s SubgroupOps) Has(want SubgroupOps) bool { return s&want == want }

// SubgroupControl is the sizes that a pipeline can ask for, and the most sub-groups that its groups may then have.
type SubgroupControl struct{ MinSize, MaxSize, MaxCount uint32 }

// LargestSubgroup bounds the size that a kernel may require. A ballot has that many bits.
const LargestSubgroup = 128

// IsSubgroupSize reports whether a kernel may require a size.
func IsSubgroupSize(size uint32) bool {
	return size > 0 && size <= LargestSubgroup && size&(size-1) == 0
}

// HasSubgroups reports whether the hardware has the sub-group instructions from which all others can be made.
func (c *Capabilities) HasSubgroups() bool {
	return c.SubgroupSize > 0 && c.SubgroupOps.Has(SubgroupBasic|SubgroupVote|SubgroupBallot|SubgroupShuffle)
}

// UsualSubgroupSize is the size for kernels that require none.
func (t *Target) UsualSubgroupSize() uint32 {
	switch {
	case t.ChosenSubgroupSize != 0:
		return t.ChosenSubgroupSize
	case t.HasSubgroups():
		return t.SubgroupSize
	}
	return 1
}

// SubgroupSizes returns the sizes that a device reports, in order.
func (t *Target) SubgroupSizes() []uint32 {
	sizes := []uint32{8, 16, 32, 64, LargestSubgroup, t.UsualSubgroupSize()}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// Subgroups is how one kernel's sub-groups are made.
type Subgroups struct {
	// Size is what the kernel sees.
	Size uint32
	// Hardware is the size of the Vulkan sub-groups that it runs in, or 0 if it cannot use them.
	Hardware uint32
	// GroupLimit is the most work-items in a group that allow this.
	GroupLimit uint32
}

// IsNative reports whether the kernel's sub-groups are the hardware's.
func (s Subgroups) IsNative() bool { return s.Size == s.Hardware }

// ShortestRow is the least length at which the row of a group can be its sub-group.
const ShortestRow = 8

// RowSubgroupSize returns Variant.SubgroupSize for a launch whose groups have rows of some length.
func (t *Target) RowSubgroupSize(kernel *Signature, row uint64) uint32 {
	requires := kernel.RequiredSubgroupSize != 0 || kernel.RequiredSubgroupCount != 0
	if !t.SubgroupsAreRows || requires || row < ShortestRow || row > LargestSubgroup || !IsSubgroupSize(uint32(row)) {
		return 0
	}
	return uint32(row)
}

// SubgroupsOf returns a kernel's sub-groups, on those of the hardware that are nearest in size. ofVariant is Variant.SubgroupSize.
func (t *Target) SubgroupsOf(kernel *Signature, ofVariant uint32) Subgroups {
	s := Subgroups{Size: cmp.Or(kernel.RequiredSubgroupSize, ofVariant, t.UsualSubgroupSize()), GroupLimit: t.MaxGroupSize}
	if !t.HasSubgroups() || s.Size == 1 {
		return s
	}
	s.Hardware = t.SubgroupSize
	if control := t.SubgroupControl; control.MaxCount != 0 && s.Size != s.Hardware {
		s.Hardware = min(max(s.Size, control.MinSize), control.MaxSize)
		s.GroupLimit = uint32(min(uint64(s.GroupLimit), uint64(s.Hardware)*uint64(control.MaxCount)))
	}
	return s
}
