package frontend

import (
	"math/bits"
	"slices"

	"scoria/backend"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// Each local size needs a pipeline, which takes the driver from milliseconds to a minute to
// compile. So a kernel that cannot tell how it is grouped gets one of a few good sizes, and
// where that does not divide the global size, a variant whose surplus work-items do nothing.

const (
	// largeLaunch is the number of work-items from which the shape of the groups matters.
	largeLaunch = 1 << 14
	// hugeKernelGroup is the one local size of a kernel that is slow to compile.
	hugeKernelGroup = 128
	// fairGroup is the least local size that keeps any GPU busy.
	fairGroup = 64
)

// regroup returns the local size for a kernel that ignores groups. r.Local is the application's, or zeros.
func regroup(info *backend.Info, kernel *layout.Usage, r *backend.NDRange) [3]uint64 {
	items, step := volume(r.Global), uint64(info.GroupMultiple)
	line := func(size uint64) [3]uint64 {
		local := [3]uint64{1, 1, 1}
		d := slices.Index(r.Global[:], slices.Max(r.Global[:]))
		local[d] = min(size, uint64(info.MaxGroupExtent[d]))
		return local
	}
	switch {
	case kernel.AlwaysGuardsRange && items == r.Global[0]:
		return line(hugeKernelGroup)
	// A GPU's compute unit holds fewer groups than sub-groups, so tiny ones leave it idle.
	case r.Local[0] != 0 && (volume(r.Local) > step || items < largeLaunch):
		return r.Local
	case items < largeLaunch:
		return line(2 * step)
	}
	return info.SuggestLocalSize(padded(r.Global), info.Target.MaxGroupSize)
}

// padded returns a global size that the usual local sizes divide.
func padded(global [3]uint64) [3]uint64 {
	const widest = 256
	for d, size := range global {
		global[d] = round.Up(size, min(uint64(1)<<bits.Len64(size-1), widest))
	}
	return global
}

// rivalShapes are the groups that one GPU or another likes best: their work-items, and the length of their rows.
var rivalShapes = [...]struct{ items, width uint64 }{{256, 256}, {128, 32}, {64, 64}, {256, 16}, {64, 8}, {32, 32}}

// rivalSizes returns other local sizes than its own that a launch could have with the same code.
func rivalSizes(info *backend.Info, global, own [3]uint64, code *layout.Kernel) (sizes [][3]uint64) {
	if code.GuardsRange {
		global = padded(global)
	}
	for _, shape := range rivalShapes {
		local := info.FitLocalSize(global, min(shape.items, uint64(info.Target.GroupLimit(code))), shape.width)
		if volume(local) >= max(uint64(info.GroupMultiple), shape.items/2) && local != own && !slices.Contains(sizes, local) {
			sizes = append(sizes, local)
		}
	}
	return sizes
}

// standInSize returns a local size that does fairly well for any launch of a kernel that ignores groups.
func standInSize(info *backend.Info, kernel *layout.Usage) [3]uint64 {
	const tile, tileWidth, largeTile = 128, 32, 256
	items := uint64(tile)
	switch {
	// A GPU could not start small groups as fast as these end.
	case kernel.Brief && info.Target.MaxGroupSize >= largeTile && info.MaxGroupExtent[0] >= largeTile:
		items = largeTile
	case !kernel.AsksBeyondRows:
		items = min(max(fairGroup, uint64(info.GroupMultiple)), tile)
	}
	if kernel.AsksBeyondRows {
		return [3]uint64{tileWidth, items / tileWidth, 1}
	}
	return [3]uint64{items, 1, 1}
}

// fillsGroups reports whether a launch is small, or has groups of a fair size with few idle work-items.
func fillsGroups(global, local [3]uint64) bool {
	var rounded [3]uint64
	for d := range rounded {
		rounded[d] = round.Up(global[d], local[d])
	}
	return volume(rounded) < largeLaunch || volume(local) >= fairGroup && volume(rounded)-volume(global) <= volume(global)/4
}

func divides(local, global [3]uint64) bool {
	return global[0]%local[0] == 0 && global[1]%local[1] == 0 && global[2]%local[2] == 0
}
