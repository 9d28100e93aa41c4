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
	perGroup := volume(l.Range.Local) * uint64(l.kernel.code.ScratchSize)
	groups := volume(count)
	if l.kernel.code.Divisible {
		groups = min(groups, max(scratchBudget/perGroup, 1))
	}
	if l.scratch.size < groups*perGroup {
		if l.scratch, err = b.borrow(localPool, groups*perGroup); err != nil {
			return err
		}
	}
	for at, size := range pieces(count, groups) {
		for d := range at {
			at[d] += first[d]
		}
		if err := b.dispatchRegions(2, at, size); err != nil {
			return err
		}
	}
	return nil
}

// claimScratch makes a dispatch wait for the last one that used the scratch buffer.
func (b *batch) claimScratch() {
	if b.launch.kernel.code.ScratchSize != 0 {
		b.use(vulkan.ComputeStage, append(b.launch.listAccesses(), b.launch.scratch.access(true))...)
	}
}
