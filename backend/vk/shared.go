package vk

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"scoria/backend"
	"scoria/internal/round"
)

func (d *device) NewShared(size, align uint64) (backend.SharedBuffer, error) {
	if d.info.SharedMemory() == backend.NoSharing {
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

func (a *adapter) sharing() backend.Sharing {
	switch c := &a.config; {
	case !c.sharedMemory.Holds():
		return backend.NoSharing
	case c.hostAddresses.Holds() && c.unifiedMemory:
		return backend.FineSharing
	}
	return backend.CoarseSharing
}

var (
	errNotMapping     = fmt.Errorf("a device address is not that of its mapping: %w", backend.ErrUnsupported)
	errForeignAddress = fmt.Errorf("a device address is outside those of the process: %w", backend.ErrUnsupported)
	errAddressTaken   = fmt.Errorf("no device address is free in the process: %w", backend.ErrOutOfHostMemory)
)

const mirrorAttempts = 24

func (d *device) newSharedBlock(size uint64) (*block, error) {
	if d.config.hostAddresses.Holds() {
		return d.newIdentityBlock(size)
	}
	return d.newMirroredBlock(size, mirrorAttempts)
}

// newIdentityBlock makes a block that is mapped at its device address. It is coherent even if
// that means uncached, as a mapping of shared memory cannot be moved off a shared cache line.
func (d *device) newIdentityBlock(size uint64) (*block, error) {
	b, err := d.newBufferBlock(blockDesc{size: size, wish: mappableLocal})
	if err == nil && b.address != addressOf(b.mapped) {
		d.freeBlock(b)
		return nil, errNotMapping
	}
	return b, err
}

// newMirroredBlock makes a block of device memory, and host memory at the same
// address.
func (d *device) newMirroredBlock(size uint64, attempts int) (*block, error) {
	size = round.Up(size, uint64(os.Getpagesize()))
	return d.withMirror(size, attempts, func() (*block, error) { return d.newBufferBlock(blockDesc{size: size, wish: deviceOnly}) })
}

// withMirror makes a block of whole pages, and gives it a mirror. Where the process has something else at its
// address, it holds on to the block so that the next one lands elsewhere, with ever larger gaps between them.
func (d *device) withMirror(size uint64, attempts int, newBlock func() (*block, error)) (*block, error) {
	var held []*block
	defer func() {
		for _, b := range held {
			d.freeBlock(b)
		}
	}()
	// Gaps are real memory, and on most devices the host's.
	room := d.info.MemorySize / 4
	for attempt := range attempts {
		b, err := newBlock()
		if err != nil {
			return nil, err
		}
		if b.mirror, err = mapAt(b.address, size); err == nil {
			return b, nil
		}
		held = append(held, b)
		step := min(uint64(firstBlock)<<attempt, 1<<30)
		if !errors.Is(err, errAddressTaken) || size+step > room {
			return nil, err
		}
		room -= size + step
		if gap, err := d.newBufferBlock(blockDesc{size: step, wish: deviceOnly}); err == nil {
			held = append(held, gap)
		}
	}
	return nil, errAddressTaken
}

// mapAt returns new host memory at an address. It disturbs nothing that is there already.
func mapAt(address, size uint64) ([]byte, error) {
	const flags = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS | unix.MAP_FIXED_NOREPLACE
	wanted := unsafe.Add(nil, address)
	got, err := unix.MmapPtr(-1, 0, wanted, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, flags)
	switch {
	case errors.Is(err, unix.EEXIST), errors.Is(err, unix.EPERM):
		return nil, errAddressTaken
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errForeignAddress, err)
	case got != wanted:
		// Old kernels take the address as a hint.
		_ = unix.MunmapPtr(got, uintptr(size))
		return nil, errAddressTaken
	}
	return unsafe.Slice((*byte)(got), size), nil
}

// AddressesAreMappings is part of probe.AddressSpace.
func (d *device) AddressesAreMappings() (bool, error) {
	return d.canMake(d.newIdentityBlock(firstBlock))
}

// AddressesAreFree is part of probe.AddressSpace. An address that is merely taken gives no verdict.
func (d *device) AddressesAreFree() (bool, error) {
	return d.canMake(d.newMirroredBlock(firstBlock, d.probingAttempts()))
}

func (d *device) probingAttempts() int {
	if d.info.UnifiedMemory {
		// The gaps are the host's memory, and a query must not take much of that.
		return 4
	}
	return mirrorAttempts
}

func (d *device) canMake(b *block, err error) (bool, error) {
	if err == nil {
		d.freeBlock(b)
		return true, nil
	}
	if errors.Is(err, backend.ErrUnsupported) {
		return false, nil
	}
	return false, err
}

func unmap(memory []byte) {
	if memory != nil {
		_ = unix.MunmapPtr(unsafe.Pointer(&memory[0]), uintptr(len(memory)))
	}
}
