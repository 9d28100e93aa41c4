package frontend

import (
	"slices"

	"scoria/backend"
)

// largeLaunch is the number of work-items from which better groups are worth another pipeline.
const largeLaunch = 1 << 14

// starves reports whether a large launch has groups too small to keep the device busy.
// A GPU's compute unit holds fewer groups than it holds sub-groups.
func starves(info *backend.Info, r *backend.NDRange) bool {
	return volume(r.Local) <= uint64(info.GroupMultiple) && volume(r.Global) >= largeLaunch
}

// fillGroups replaces groups that leave most of the hardware idle, as those of a
// prime global size do, by full ones and a remainder. The remainder needs a
// pipeline of its own, so a small launch is left alone.
func fillGroups(info *backend.Info, r *backend.NDRange) {
	const widest = 256
	step := uint64(info.GroupMultiple)
	if volume(r.Local) >= step || volume(r.Global) < largeLaunch {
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
