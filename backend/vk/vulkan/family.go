package vulkan

// #include "glue.h"
import "C"

import "slices"

// QueueFamily is a family of queues that can compute.
type QueueFamily struct {
	// TimestampBits is 0 if it has no timestamps.
	TimestampBits uint32
	// Binds says that it can bind sparse memory.
	Binds bool

	index uint32
	draws bool
	// copiesBlocks says that it copies only whole blocks of an image's pixels.
	copiesBlocks bool
}

func describeFamilies(all []C.VkQueueFamilyProperties) (families []QueueFamily) {
	for i, f := range all {
		if f.queueFlags&C.VK_QUEUE_COMPUTE_BIT != 0 {
			families = append(families, QueueFamily{
				TimestampBits: uint32(f.timestampValidBits), index: uint32(i), draws: f.queueFlags&C.VK_QUEUE_GRAPHICS_BIT != 0,
				Binds:        f.queueFlags&C.VK_QUEUE_SPARSE_BINDING_BIT != 0,
				copiesBlocks: f.minImageTransferGranularity != C.VkExtent3D{1, 1, 1},
			})
		}
	}
	return families
}

// chooseFamilies returns the first family, which drivers make their most capable one, and
// the first that does not draw but times and copies just as well. Either may be nil.
func chooseFamilies(families []QueueFamily) (first, computeOnly *QueueFamily) {
	if len(families) == 0 {
		return nil, nil
	}
	first = &families[0]
	suits := func(f QueueFamily) bool {
		return !f.draws && !f.copiesBlocks && (f.TimestampBits > 0 || first.TimestampBits == 0)
	}
	if i := slices.IndexFunc(families, suits); i >= 0 {
		computeOnly = &families[i]
	}
	return first, computeOnly
}
