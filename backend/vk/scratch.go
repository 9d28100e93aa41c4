package vk

import (
	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

// scratchBudget is the memory that a launch takes for its private arrays, unless one group needs more.
const scratchBudget = 32 << 20

// dispatchWithScratch runs as many groups at a time as the scratch buffer has room for.
func (b *batch) dispatchWithScratch(first backend.Origin, count backend.Extent) (err error) {
	l := &b.launch
	groups, bytes := l.scratchFor(volume(count))
	if l.scratch.size < bytes {
		if l.scratch, err = b.borrow(localPool, bytes); err != nil {
			return err
		}
	}
	for at, size := range pieces(count, groups) {
		for d := range at {
			at[d] += first[d]
		}
		if err := b.launch.eachRegion(2, at, size, b.dispatch); err != nil {
			return err
		}
	}
	return nil
}

// scratchFor returns how many of some groups run at a time, and the bytes that those need.
func (l *launch) scratchFor(all uint64) (groups, bytes uint64) {
	perGroup := volume(l.Range.Local) * uint64(l.kernel.code.ScratchSize)
	groups = all
	if l.kernel.code.Divisible {
		groups = min(all, max(scratchBudget/perGroup, 1))
	}
	return groups, groups * perGroup
}

// claimScratch makes a dispatch wait for the last one that used the scratch buffer.
func (b *batch) claimScratch() {
	if b.launch.kernel.code.ScratchSize != 0 {
		b.use(vulkan.ComputeStage, append(b.launch.listAccesses(), b.launch.scratch.access(true))...)
	}
}
