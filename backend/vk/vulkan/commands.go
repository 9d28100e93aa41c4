package vulkan

// #include "glue.h"
import "C"

import (
	"cmp"
	"structs"
)

// Commands is a command buffer with a pool of its own, so that threads can
// record into different ones freely. It is an Object.
type Commands struct {
	device *C.device
	pool   commandPool
	handle C.VkCommandBuffer
	bound  Pipeline
	checks commandChecks
	names  *C.instance
	label  string
}

// NewCommands makes a command buffer.
func (d *Device) NewCommands() (*Commands, error) {
	pool, err := create[commandPool](d, "vkCreateCommandPool", func() C.made { return C.svk_create_command_pool(d.c) })
	if err != nil {
		return nil, err
	}
	var handle C.VkCommandBuffer
	err = try("vkAllocateCommandBuffers", func() C.VkResult {
		return C.svk_allocate_commands(d.c, C.VkCommandPool(pool), &handle)
	})
	if err != nil {
		d.Destroy(pool)
		return nil, err
	}
	return &Commands{device: d.c, pool: pool, handle: handle, names: d.names, checks: commandChecks{imitation: d.imitation}}, nil
}

func (c *Commands) destructor(d *C.device) (uint64, proc) { return c.pool.destructor(d) }

// Begin forgets earlier commands and starts recording, for one submission or
// for any number that may overlap.
func (c *Commands) Begin(reusable bool) error {
	usage := C.VkFlags(C.VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT)
	if reusable {
		usage = C.VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT
	}
	c.bound, c.label, c.checks = 0, "", commandChecks{imitation: c.checks.imitation}
	return try("vkBeginCommandBuffer", func() C.VkResult {
		return C.svk_begin(c.device, C.VkCommandPool(c.pool), c.handle, usage)
	})
}

// End finishes recording.
func (c *Commands) End() error {
	c.EndLabel()
	err := try("vkEndCommandBuffer", func() C.VkResult { return C.svk_end(c.device, c.handle) })
	return cmp.Or(err, c.checks.err)
}

// accesses returns the ways in which the stages read and write memory.
func (s Stages) accesses() (reads, writes C.VkFlags) {
	if s&ComputeStage != 0 {
		reads |= C.VK_ACCESS_SHADER_READ_BIT | C.VK_ACCESS_UNIFORM_READ_BIT
		writes |= C.VK_ACCESS_SHADER_WRITE_BIT
	}
	if s&TransferStage != 0 {
		reads |= C.VK_ACCESS_TRANSFER_READ_BIT
		writes |= C.VK_ACCESS_TRANSFER_WRITE_BIT
	}
	if s&HostStage != 0 {
		reads |= C.VK_ACCESS_HOST_READ_BIT
		writes |= C.VK_ACCESS_HOST_WRITE_BIT
	}
	return reads, writes
}

// Barrier orders all memory accesses of earlier commands in some stages before
// those of later commands in others.
func (c *Commands) Barrier(from, to Stages) {
	_, written := from.accesses()
	reads, writes := to.accesses()
	C.svk_barrier(c.device, c.handle, C.VkFlags(from), written, C.VkFlags(to), reads|writes)
}

// Handover transfers the ownership of a buffer or an image from or to users outside the Vulkan instance.
func (c *Commands) Handover(b Buffer, i Image, others Outsiders, acquire bool) {
	C.svk_handover(c.device, c.handle, C.VkBuffer(b), C.VkImage(i), C.uint32_t(others), C.bool(acquire))
}

// BindSet binds a descriptor set for later dispatches.
func (c *Commands) BindSet(layout PipelineLayout, index int, set Set) {
	c.checks.bindSet(set)
	C.svk_bind_set(c.device, c.handle, C.VkPipelineLayout(layout), C.uint32_t(index), C.VkDescriptorSet(set))
}

// Dispatch runs a pipeline with these push constants.
func (c *Commands) Dispatch(p Pipeline, layout PipelineLayout, push []byte, groups [3]uint32) {
	c.checks.dispatch(groups)
	bind := p
	if p == c.bound {
		bind = 0
	}
	c.bound = p
	C.svk_dispatch(c.device, c.handle, C.VkPipeline(bind), C.VkPipelineLayout(layout),
		first[C.uint8_t](push), C.uint32_t(len(push)), C.uint32_t(groups[0]), C.uint32_t(groups[1]), C.uint32_t(groups[2]))
}

// BufferCopy is a VkBufferCopy.
type BufferCopy struct {
	_              structs.HostLayout
	Src, Dst, Size uint64
}

// CopyBuffer copies ranges that do not overlap.
func (c *Commands) CopyBuffer(dst, src Buffer, ranges []BufferCopy) {
	C.svk_copy_buffer(c.device, c.handle, C.VkBuffer(dst), C.VkBuffer(src),
		first[C.VkBufferCopy](ranges), C.uint32_t(len(ranges)))
}

// UpdateBuffer writes whole words, at most 64 KiB, that travel in the command buffer.
func (c *Commands) UpdateBuffer(dst Buffer, offset uint64, data []byte) {
	C.svk_update_buffer(c.device, c.handle, C.VkBuffer(dst), C.uint64_t(offset), first[C.uint8_t](data), C.uint64_t(len(data)))
}

// FillBuffer repeats a word over whole words.
func (c *Commands) FillBuffer(dst Buffer, offset, size uint64, word uint32) {
	C.svk_fill_buffer(c.device, c.handle, C.VkBuffer(dst), C.uint64_t(offset), C.uint64_t(size), C.uint32_t(word))
}

// ResetQueries makes the first queries of a pool ready to be written.
func (c *Commands) ResetQueries(pool QueryPool, count int) {
	C.svk_reset_queries(c.device, c.handle, C.VkQueryPool(pool), C.uint32_t(count))
}

// WriteTimestamp notes when the earlier commands have finished.
func (c *Commands) WriteTimestamp(pool QueryPool, index int) {
	C.svk_write_timestamp(c.device, c.handle, C.VkQueryPool(pool), C.uint32_t(index))
}
