package vulkan

// #include "glue.h"
import "C"

import (
	"time"

	"scoria/internal/host"
)

// Submission is work for the queue. Only Commands is required.
type Submission struct {
	// Then runs after Commands.
	Commands, Then *Commands
	Wait, Signal   Semaphore
	Fence          Fence
}

// Submit sends work to the device's queue.
func (d *Device) Submit(s *Submission) error {
	var then C.VkCommandBuffer
	if s.Then != nil {
		then = s.Then.handle
	}
	return try("vkQueueSubmit", func() C.VkResult {
		return C.svk_submit(d.c, s.Commands.handle, then, C.VkSemaphore(s.Wait), C.VkSemaphore(s.Signal), C.VkFence(s.Fence))
	})
}

// WaitIdle returns when the queue has nothing left to do, or the device is lost.
func (d *Device) WaitIdle() {
	_ = host.Run(func() error {
		C.svk_wait_idle(d.c)
		return nil
	})
}

// NewFence makes a fence that is not signalled.
func (d *Device) NewFence() (Fence, error) {
	return create[Fence](d, "vkCreateFence", func() C.made { return C.svk_create_fence(d.c) })
}

// ResetFence makes a fence ready for another submission.
func (d *Device) ResetFence(f Fence) error {
	return try("vkResetFences", func() C.VkResult { return C.svk_reset_fence(d.c, C.VkFence(f)) })
}

// WaitFence spins and then sleeps, each for at most the time given, and reports
// whether the fence is signalled.
func (d *Device) WaitFence(f Fence, spin, sleep time.Duration) (signalled bool, err error) {
	err = try("vkWaitForFences", func() C.VkResult {
		var result C.VkResult
		host.Sleep(sleep, func(limit time.Duration) {
			result = C.svk_wait_fence(d.c, C.VkFence(f), C.uint64_t(spin), C.uint64_t(limit))
		})
		signalled = result == C.VK_SUCCESS
		return result
	})
	return signalled, err
}

// NewSemaphore makes a binary semaphore that can be exported as that kind, if any.
func (d *Device) NewSemaphore(export SemaphoreHandle) (Semaphore, error) {
	return create[Semaphore](d, "vkCreateSemaphore", func() C.made { return C.svk_create_semaphore(d.c, C.VkFlags(export)) })
}

// ImportSemaphore gives a semaphore the state behind a file descriptor.
func (d *Device) ImportSemaphore(s Semaphore, kind SemaphoreHandle, fd int) error {
	return try("vkImportSemaphoreFdKHR", func() C.VkResult {
		return C.svk_import_semaphore(d.c, C.VkSemaphore(s), C.VkFlags(kind), C.int(fd))
	})
}

// ExportSemaphore returns a new file descriptor for a semaphore.
func (d *Device) ExportSemaphore(s Semaphore, kind SemaphoreHandle) (int, error) {
	fd, err := query("vkGetSemaphoreFdKHR", func() C.made {
		return C.svk_export_semaphore(d.c, C.VkSemaphore(s), C.VkFlags(kind))
	})
	return int(fd), err
}

// NewQueryPool makes a pool of timestamps.
func (d *Device) NewQueryPool(count int) (QueryPool, error) {
	return create[QueryPool](d, "vkCreateQueryPool", func() C.made { return C.svk_create_query_pool(d.c, C.uint32_t(count)) })
}

// Timestamps reads the first queries of a pool, which have been written.
func (d *Device) Timestamps(pool QueryPool, ticks []uint64) error {
	return try("vkGetQueryPoolResults", func() C.VkResult {
		return C.svk_timestamps(d.c, C.VkQueryPool(pool), first[C.uint64_t](ticks), C.uint32_t(len(ticks)))
	})
}
