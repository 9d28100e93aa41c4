package frontend

import (
	"slices"
	"sync"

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

// hugeKernel is the size, in words of SPIR-V, from which a driver takes seconds to compile each pipeline.
const hugeKernel = 1 << 17

// groupSizes remembers the local sizes of a huge kernel that cannot tell how its work-items are grouped.
// Applications tune themselves by trying many sizes, and each new one would cost a pipeline.
type groupSizes struct {
	mu    sync.Mutex
	sizes []uint64
}

// reuse gives a launch of one dimension an earlier local size, if one fills the hardware and divides the global size.
func (g *groupSizes) reuse(info *backend.Info, r *backend.NDRange) {
	if volume(r.Global) != r.Global[0] {
		return
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	if slices.Contains(g.sizes, r.Local[0]) {
		return
	}
	if i := slices.IndexFunc(g.sizes, func(size uint64) bool { return r.Global[0]%size == 0 }); i >= 0 {
		r.Local[0] = g.sizes[i]
	} else if r.Local[0]%uint64(info.GroupMultiple) == 0 {
		g.sizes = append(g.sizes, r.Local[0])
	}
}
