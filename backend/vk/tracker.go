package vk

import (
	"slices"

	"scoria/backend/vk/vulkan"
)

// access is a command's use of the range [start, end) of a buffer, an image or
// the host's addresses.
type access struct {
	space, start, end uint64
	write             bool
}

// anywhere is the access of a kernel whose pointers cannot be traced.
var anywhere = access{space: ^uint64(0), write: true}

func (a access) conflicts(b access) bool {
	overlap := a.space == b.space && a.start < b.end && b.start < a.end
	return overlap && (a.write || b.write) || a.space == anywhere.space || b.space == anywhere.space
}

// maxTracked bounds the search for conflicts, at the cost of a rare needless barrier.
const maxTracked = 128

// tracker finds the commands that need a barrier before them.
type tracker struct {
	// The accesses and stages of the commands since the last barrier.
	accesses []access
	stages   vulkan.Stages
}

// add notes a command, and returns the stages that a barrier before it must
// wait for, or 0 if it needs none.
func (t *tracker) add(stage vulkan.Stages, accesses []access) (wait vulkan.Stages) {
	if len(t.accesses) >= maxTracked || t.conflicts(accesses) {
		wait = t.reset()
	}
	t.stages |= stage
	for _, a := range accesses {
		if a.write || !slices.Contains(t.accesses, a) {
			t.accesses = append(t.accesses, a)
		}
	}
	return wait
}

func (t *tracker) conflicts(accesses []access) bool {
	for _, earlier := range t.accesses {
		if slices.ContainsFunc(accesses, earlier.conflicts) {
			return true
		}
	}
	return false
}

// reset notes a barrier, and returns the stages that it must wait for.
func (t *tracker) reset() (wait vulkan.Stages) {
	wait, t.stages, t.accesses = t.stages, 0, t.accesses[:0]
	return wait
}
