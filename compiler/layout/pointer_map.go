package layout

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
)

// PointerTree is one direction of the input PointerMap.
//
// That input is two complete binary search trees of 64-bit words, interleaved. In each, word 0 is the
// number of leaves, and node i has the children 2i and 2i+1. An inner node is the least
// pointer that goes to its second child, and a leaf is what to add to the pointers that reach it.
type PointerTree int

// The directions.
const (
	ToDevice PointerTree = iota
	ToHost
	PointerTrees = 2
)

// HostRange is memory that the host and the device know by different addresses.
type HostRange struct{ Host, Device, Size uint64 }

// EncodePointerMap returns the input PointerMap for some ranges, which do not overlap.
// The address just past a range belongs to it, unless another starts there.
func EncodePointerMap(ranges []HostRange) []uint64 {
	leaves := 1 << bits.Len(uint(max(2*len(ranges), 1)))
	words := make([]uint64, 2*leaves*PointerTrees)
	for tree := range PointerTree(PointerTrees) {
		set := func(node int, word uint64) { words[node*PointerTrees+int(tree)] = word }
		set(0, uint64(leaves))
		steps := stepsOf(ranges, tree)
		for leaf := 1; leaf < leaves; leaf++ {
			s := step{from: math.MaxUint64}
			if leaf <= len(steps) {
				s = steps[leaf-1]
			}
			// The node that parts a leaf from the one before is their lowest common ancestor.
			set((leaves+leaf)>>(bits.TrailingZeros(uint(leaf))+1), s.from)
			set(leaves+leaf, s.add)
		}
	}
	return words
}

// A step says what is added to the pointers from one on.
type step struct{ from, add uint64 }

func stepsOf(ranges []HostRange, tree PointerTree) (steps []step) {
	ranges = slices.Clone(ranges)
	if tree == ToHost {
		for i, r := range ranges {
			ranges[i].Host, ranges[i].Device = r.Device, r.Host
		}
	}
	slices.SortFunc(ranges, func(a, b HostRange) int { return cmp.Compare(a.Host, b.Host) })
	for i, r := range ranges {
		steps = append(steps, step{r.Host, r.Device - r.Host})
		if beyond := r.Host + r.Size + 1; i+1 == len(ranges) || beyond < ranges[i+1].Host {
			steps = append(steps, step{from: beyond})
		}
	}
	return steps
}
