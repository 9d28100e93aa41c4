package vk

import (
	"slices"

	"golang.org/x/sys/unix"

	"scoria/backend/vk/vulkan"
)

// hostMemorySize returns the machine's RAM, or 0 if that is not told.
func hostMemorySize() uint64 {
	var info unix.Sysinfo_t
	if unix.Sysinfo(&info) != nil {
		return 0
	}
	return uint64(info.Unit) * info.Totalram
}

// spareHostMemory returns how much of a heap that is the host's memory to offer, in all and in one allocation.
// Vulkan refuses none of it, so a program that takes what it is offered would be killed.
func spareHostMemory(p *vulkan.PhysicalDevice, heap, ram uint64) (total, largest uint64) {
	if p.Type == vulkan.CPU {
		total = min(heap, max(heap/4, 2<<30))
		return total, total / 4
	}
	// A heap beyond the RAM, beside another heap, has been set aside by the firmware.
	hasHostHeap := slices.ContainsFunc(p.MemoryTypes, func(t vulkan.MemoryType) bool { return t.Flags&vulkan.DeviceLocal == 0 })
	if ram == 0 || heap > ram && hasHostHeap {
		return heap, heap
	}
	total = min(heap, ram/4*3)
	return total, min(total, ram/4)
}
