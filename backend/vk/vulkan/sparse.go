package vulkan

// #include "glue.h"
import "C"

// NewSparseBuffer makes a buffer for every use that may span several allocations, and
// returns its address too. The device must have been opened with addresses.
func (d *Device) NewSparseBuffer(size uint64) (Buffer, uint64, error) {
	b, err := create[Buffer](d, "vkCreateBuffer", func() C.made {
		return C.svk_create_sparse_buffer(d.c, C.uint64_t(size), bufferUsage|C.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT)
	})
	if err != nil {
		return 0, 0, err
	}
	return b, uint64(C.svk_buffer_address(d.c, C.VkBuffer(b))), nil
}

// BindSparse has the queue back the size bytes of a sparse buffer with parts of one length, but for the last, and then signal a fence.
func (d *Device) BindSparse(b Buffer, size uint64, parts []Memory, length uint64, done Fence) error {
	binds := make([]C.VkSparseMemoryBind, len(parts))
	for i, part := range parts {
		offset := uint64(i) * length
		binds[i] = C.VkSparseMemoryBind{
			resourceOffset: C.VkDeviceSize(offset), size: C.VkDeviceSize(min(length, size-offset)), memory: C.VkDeviceMemory(part),
		}
	}
	return try("vkQueueBindSparse", func() C.VkResult {
		return C.svk_bind_sparse(d.c, C.VkBuffer(b), &binds[0], C.uint32_t(len(binds)), C.VkFence(done))
	})
}
