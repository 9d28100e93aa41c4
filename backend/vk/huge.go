package vk

import (
	"fmt"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/internal/round"
)

// This file makes the blocks that exceed Vulkan's largest allocation.

// largestPart is well within that, and keeps the parts few.
const largestPart = 1 << 30

// newSparseBlock makes a block of the device's own memory out of several allocations.
func (d *device) newSparseBlock(size uint64) (*block, error) {
	b := &block{length: size}
	if err := d.backSparsely(b); err != nil {
		d.freeBlock(b)
		return nil, err
	}
	d.nameBlock(b)
	return b, nil
}

func (d *device) backSparsely(b *block) (err error) {
	if b.buffer, b.address, err = d.vk.NewSparseBuffer(b.length); err != nil {
		return err
	}
	needs := d.vk.BufferRequirements(b.buffer)
	if b.memoryType = findMemoryType(d.physical, needs.Types, deviceOnly); b.memoryType < 0 {
		return fmt.Errorf("no type of memory for a sparse buffer: %w", backend.ErrOutOfDeviceMemory)
	}
	length := round.Up(min(largestPart, d.physical.AllocationSize/2), needs.Alignment)
	for offset := uint64(0); offset < needs.Size; offset += length {
		part, err := d.vk.Allocate(min(length, needs.Size-offset), b.memoryType, vulkan.External{})
		if err != nil {
			return err
		}
		b.parts = append(b.parts, part)
	}
	bound, err := d.vk.NewFence()
	if err != nil {
		return err
	}
	defer d.vk.Destroy(bound)
	d.queue.mu.Lock()
	err = d.vk.BindSparse(b.buffer, needs.Size, b.parts, length, bound)
	d.queue.mu.Unlock()
	// Later submissions are not ordered behind the binding.
	for done := false; err == nil && !done; {
		done, err = d.vk.WaitFence(bound, 0, sleepTime)
	}
	d.queue.note(err)
	return err
}

// newHostOnly stands in for pinned memory. The device cannot reach it, so transfers are staged.
func newHostOnly(size uint64) (place, error) {
	pages, err := newSharedPages(size)
	if err != nil {
		return place{}, err
	}
	return place{block: &block{length: size, mapped: pages, pages: pages, cached: true, exposed: true}, size: size}, nil
}
