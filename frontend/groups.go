package frontend

import (
	"slices"

	"scoria/backend"
)

// fillGroups replaces groups that leave most of the hardware idle, as those of a
// prime global size do, by full ones and a remainder. The remainder needs a
// pipeline of its own, so a small launch is left alone.
func fillGroups(info *backend.Info, r *backend.NDRange) {
	const worthwhile, widest = 1 << 14, 256
	step := uint64(info.GroupMultiple)
	if volume(r.Local) >= step || volume(r.Global) < worthwhile {
		return
	}
	rounded := r.Global
	d := slices.IndexFunc(rounded[:], func(size uint64) bool { return size >= step })
	if d < 0 {
		return
	}
	rounded[d] -= rounded[d] % max(step, when(rounded[d] >= widest, uint64(widest)))
	r.Local = info.SuggestLocalSize(rounded, info.Target.MaxGroupSize)
}

// fixGroups gives every launch of one dimension the same local size, for a kernel that guards its range.
func fixGroups(info *backend.Info, r *backend.NDRange) {
	const size = 128
	if volume(r.Global) == r.Global[0] {
		r.Local[0] = min(size, uint64(info.MaxGroupExtent[0]))
	}
}
