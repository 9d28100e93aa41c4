package vk

import (
	"errors"
	"fmt"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"

	"scoria/backend"
	"scoria/backend/vk/probe"
	"scoria/backend/vk/vulkan"
	"scoria/internal/round"
)

func (d *device) NewUnified(size uint64, onHost bool) (backend.Buffer, error) {
	kind := devicePointerPool
	if onHost {
		kind = hostPointerPool
	}
	a, err := d.allocate(kind, size)
	if err != nil {
		return nil, err
	}
	return &buffer{allocation: a, dev: d, shared: true}, nil
}

// mapsAtAddresses reports whether memory that suits the host is mapped at its device address.
func (a *adapter) mapsAtAddresses() bool {
	return a.config.unifiedMemory && a.config.hostAddresses.Holds()
}

func (a *adapter) unifiesAddresses() bool {
	return a.mapsAtAddresses() || a.config.aliasedAddresses.Holds()
}

// newDevicePointerBlock makes a block whose addresses no host memory can have.
func (d *device) newDevicePointerBlock(size uint64) (*block, error) {
	switch {
	case isSoftware(d.physical.Real()):
		return d.newBufferBlock(blockDesc{size: size, wish: d.localWish()})
	case d.config.hostAddresses.Holds():
		return d.newIdentityBlock(size)
	}
	// The mirror only keeps others out, and is never touched.
	b, err := d.newMirroredBlock(size, mirrorAttempts)
	if errors.Is(err, errForeignAddress) {
		return d.newBufferBlock(blockDesc{size: size, wish: deviceOnly})
	}
	return b, err
}

// newHostPointerBlock makes a coherent block, which is mapped at its device address if that can be.
func (d *device) newHostPointerBlock(size uint64) (*block, error) {
	switch {
	case d.mapsAtAddresses():
		return d.newIdentityBlock(size)
	case d.config.aliasedAddresses.Holds():
		return d.newAliasedBlock(size, mirrorAttempts)
	}
	// The spare end keeps a pointer just past the last allocation out of any block that follows.
	b, err := d.newBufferBlock(blockDesc{size: min(size+granule, max(size, d.info.MaxAllocation)), wish: hostCoherent})
	if err == nil {
		d.pointers.add(place{block: b, size: size})
	}
	return b, err
}

// newAliasedBlock imports host memory, and maps it a second time at the address that the device gives it.
func (d *device) newAliasedBlock(size uint64, attempts int) (*block, error) {
	size = round.Up(size, max(uint64(os.Getpagesize()), d.physical.ImportAlignment))
	b, err := d.withMirror(size, attempts, func() (*block, error) { return d.newImportedBlock(size) })
	if err != nil {
		return nil, err
	}
	if err := alias(b.mirror, b.pages); err != nil {
		d.freeBlock(b)
		return nil, err
	}
	b.mapped = b.mirror
	return b, nil
}

func (d *device) newImportedBlock(size uint64) (*block, error) {
	pages, err := newSharedPages(size)
	if err != nil {
		return nil, err
	}
	from := vulkan.External{Kind: vulkan.MemoryHost, Host: uintptr(addressOf(pages))}
	b, err := d.newBufferBlock(blockDesc{size: size, wish: hostCoherent, from: from})
	if err != nil {
		unmap(pages)
		return nil, err
	}
	b.pages = pages
	return b, nil
}

func newSharedPages(size uint64) ([]byte, error) {
	start, err := unix.MmapPtr(-1, 0, nil, uintptr(size), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", backend.ErrOutOfHostMemory, err)
	}
	return unsafe.Slice((*byte)(start), size), nil
}

// alias replaces some memory by a second mapping of shared pages.
func alias(place, pages []byte) error {
	_, err := unix.MremapPtr(unsafe.Pointer(&pages[0]), 0, unsafe.Pointer(&place[0]), uintptr(len(pages)), unix.MREMAP_MAYMOVE|unix.MREMAP_FIXED)
	if err != nil {
		return fmt.Errorf("%w: mapping pages twice: %w", backend.ErrUnsupported, err)
	}
	return nil
}

// AddressesCanBeAliased is part of probe.AddressSpace.
func (d *device) AddressesCanBeAliased() (bool, error) {
	if !d.config.hostPages {
		return false, fmt.Errorf("importing host memory is %w", probe.ErrNotApplicable)
	}
	b, err := d.newAliasedBlock(firstBlock, d.probingAttempts())
	if errors.Is(err, backend.ErrInvalidHandle) {
		return false, nil
	}
	return d.canMake(b, err)
}
