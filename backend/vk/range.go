package vk

import (
	"fmt"

	"scoria/backend"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// segment is a run of work-groups of one size along a dimension.
type segment struct{ first, count, local uint64 }

// segmentAt returns the longest segment that starts at a group. Its count is 0 past the end.
func segmentAt(group, global, local uint64, maxCount uint32) segment {
	switch full := global / local; {
	case group < full:
		return segment{group, min(full-group, uint64(maxCount)), local}
	case group == full && global%local != 0:
		return segment{group, 1, global % local}
	}
	return segment{}
}

// checkRange refuses a launch in which work-items would get the wrong ids. A
// module compiled elsewhere may have no inputs for the offsets of a launch or
// of its regions.
func (k *kernel) checkRange(r *backend.NDRange) error {
	if k.has(layout.RegionOffset) || k.has(layout.RegionGroupOffset) {
		return nil
	}
	for d, local := range r.Local {
		split := segmentAt(0, r.Global[d], local, k.dev.physical.GroupCount[d]).count < round.Up(r.Global[d], local)/local
		shifted := r.Offset[d] != 0 && !k.has(layout.GlobalOffset)
		if (split || shifted) && readsGlobalIDs(k.code.SPIRV) {
			return fmt.Errorf("kernel %s was compiled without support for a global offset, or for this many work-groups", k.name)
		}
	}
	return nil
}

// readsGlobalIDs reports whether a module has a built-in that differs between work-groups.
func readsGlobalIDs(module []uint32) bool {
	const (
		header             = 5
		decorateBuiltIn    = 4<<16 | 71 // OpDecorate with one operand after the decoration
		builtIn            = 11
		workgroupID        = 26
		globalInvocationID = 28
	)
	for i := header; i+3 < len(module); i += max(int(module[i]>>16), 1) {
		if module[i] == decorateBuiltIn && module[i+2] == builtIn && (module[i+3] == workgroupID || module[i+3] == globalInvocationID) {
			return true
		}
	}
	return false
}
