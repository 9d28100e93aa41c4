package vk

import (
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"scoria/backend"
	"scoria/internal/round"
)

func (d *device) NewShared(size, align uint64) (backend.SharedBuffer, error) {
	if d.info.SharedMemory == backend.NoSharing {
		return nil, backend.ErrUnsupported
	}
	a, err := d.allocateAligned(sharedPool, size, max(align, granule))
	if err != nil {
		return nil, err
	}
	return &buffer{allocation: a, dev: d, shared: true}, nil
}

func (b *buffer) Shared() []byte {
	if b.mirror == nil {
		return b.bytes()
	}
	return b.mirror[b.offset:][:b.size:b.size]
}

// newMirroredBlock makes a block of device memory, and host memory at the same
// address. Where the process has something else there, it holds on to the block
// so that the next one lands elsewhere, with ever larger gaps between them.
func (d *device) newMirroredBlock(size uint64) (*block, error) {
	const attempts = 24
	size = round.Up(size, uint64(os.Getpagesize()))
	var held []*block
	defer func() {
		for _, b := range held {
			d.freeBlock(b)
		}
	}()
	for attempt := range attempts {
		b, err := d.newBufferBlock(blockDesc{size: size, wish: deviceOnly})
		if err != nil {
			return nil, err
		}
		if b.mirror = mapAt(b.address, size); b.mirror != nil {
			return b, nil
		}
		held = append(held, b)
		if gap, err := d.newBufferBlock(blockDesc{size: min(uint64(firstBlock)<<attempt, 1<<30), wish: deviceOnly}); err == nil {
			held = append(held, gap)
		}
	}
	return nil, fmt.Errorf("no device address is free in the process: %w", backend.ErrOutOfHostMemory)
}

// mapAt returns new host memory at an address, or nil if the address is taken.
func mapAt(address, size uint64) []byte {
	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_FIXED_NOREPLACE
	wanted := unsafe.Add(nil, address)
	got, err := unix.MmapPtr(-1, 0, wanted, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, flags)
	if err != nil {
		return nil
	}
	// Old kernels take the address as a hint.
	if got != wanted {
		_ = unix.MunmapPtr(got, uintptr(size))
		return nil
	}
	return unsafe.Slice((*byte)(got), size)
}

func unmapMirror(b *block) {
	if b.mirror != nil {
		_ = unix.MunmapPtr(unsafe.Pointer(&b.mirror[0]), uintptr(len(b.mirror)))
	}
}
