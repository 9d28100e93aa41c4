package vk

import (
	"encoding/binary"
	"fmt"
	"slices"
	"sync/atomic"
	"unsafe"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// Buffers up to windowBuffer bytes go in the window, until it holds windowBudget.
const (
	windowBuffer = 256 << 10
	windowBudget = 32 << 20
)

type buffer struct {
	allocation
	dev      *device
	setup    pending
	imported bool
	loan     loan
	// shared says that kernels may be given pointers into the middle.
	shared bool
	// lent says that the application may have written to the mapping, and never had that flushed.
	lent atomic.Bool
}

func placeOf(b backend.Buffer) place { return b.(*buffer).place }

func (d *device) NewBuffer(desc backend.BufferDesc) (backend.Buffer, error) {
	b := &buffer{dev: d, imported: desc.Import != nil}
	var err error
	switch {
	case b.imported:
		if b.place, err = d.importHost(desc.Import); err == nil && desc.Unified {
			d.pointers.add(b.place)
		}
	case desc.External.Kind != backend.NoHandle:
		err = d.importing(desc.External, func() error { return b.importFrom(desc.External, desc.Size) })
	case desc.Pinned && round.Up(desc.Size, granule) > d.physical.AllocationSize:
		b.place, err = newHostOnly(desc.Size)
	case desc.Pinned, desc.OftenMapped && d.mapsByCopying():
		b.lent.Store(true)
		b.allocation, err = d.allocate(pinnedPool, desc.Size)
	default:
		b.allocation, err = d.allocateLocal(desc.Size)
	}
	if err != nil {
		return nil, err
	}
	if err := b.initialise(desc.Init); err != nil {
		return nil, err
	}
	return b, nil
}

func (d *device) allocateLocal(size uint64) (allocation, error) {
	if size <= windowBuffer && !d.config.unifiedMemory && d.windowHasRoom() {
		if a, err := d.allocate(windowPool, size); !outOfMemory(err) {
			return a, err
		}
	}
	return d.allocate(localPool, size)
}

func (d *device) windowHasRoom() bool {
	d.pools.Lock()
	defer d.pools.Unlock()
	p := d.pools.byKind[windowPool]
	return d.config.memoryWindow && (p == nil || p.size < windowBudget || len(p.idle) > 0)
}

// initialise fills a new buffer, and releases it on failure.
func (b *buffer) initialise(content []byte) (err error) {
	switch {
	case content == nil:
	case b.mapped != nil:
		copyHost(b.bytes(), content)
		err = b.sync(b.dev.vk.Flush)
	default:
		// Staging takes a copy at once, which Write does not promise.
		t := transfer{host: content, device: linear(b.place), size: extentOf(content), toDevice: true}
		t.at = tight(t.size, 1)
		b.setup, err = b.dev.prepare(func(s *stream) error { return s.stage(&t) })
	}
	if err != nil {
		b.Release()
	}
	return err
}

func (d *device) NewGlobals(data *layout.Data) (backend.Buffer, error) {
	b, err := d.newData(data)
	if err != nil {
		return nil, err
	}
	return b, nil
}

func (d *device) newData(data *layout.Data) (*buffer, error) {
	a, err := d.allocateLocal(max(uint64(len(data.Bytes)), 1))
	if err != nil {
		return nil, err
	}
	b := &buffer{allocation: a, dev: d}
	if len(data.Bytes) == 0 {
		return b, nil
	}
	content := slices.Clone(data.Bytes)
	for _, offset := range data.Relocations {
		word := content[offset:]
		binary.LittleEndian.PutUint64(word, binary.LittleEndian.Uint64(word)+b.Address())
	}
	if err := b.initialise(content); err != nil {
		return nil, err
	}
	return b, nil
}

// importHost makes a block of the pages that hold some host memory.
func (d *device) importHost(host []byte) (place, error) {
	start := addressOf(host)
	// Each import is one of Vulkan's allocations, and the pools must not run out of those.
	scarce := d.imports.live.Load() >= int64(d.physical.Allocations/2)
	if !d.config.hostImport || scarce || start%max(d.physical.OffsetAlignment, layout.PointerAlignment) != 0 {
		return place{}, backend.ErrUnsupported
	}
	offset := start % d.physical.ImportAlignment
	size := round.Up(offset+uint64(len(host)), d.physical.ImportAlignment)
	from := vulkan.External{Kind: vulkan.MemoryHost, Host: uintptr(start - offset)}
	b, err := d.newBufferBlock(blockDesc{size: size, wish: hostCoherent, from: from})
	if err != nil {
		return place{}, fmt.Errorf("%w: %w", backend.ErrUnsupported, err)
	}
	b.mapped = unsafe.Slice((*byte)(unsafe.Add(unsafe.Pointer(&host[0]), -int(offset))), size)
	d.imports.add(host, 1)
	return place{b, offset, uint64(len(host))}, nil
}

func (b *buffer) Size() uint64    { return b.size }
func (b *buffer) Address() uint64 { return b.deviceAddress() }

func (b *buffer) Host() []byte {
	if b.exposed || b.imported {
		return b.bytes()
	}
	return nil
}

func (b *buffer) Release() {
	b.dev.await(b.setup)
	if b.imported {
		b.dev.imports.add(b.bytes(), -1)
	}
	if b.lent.Load() {
		// A dirty line would later overwrite the memory's next content. Nobody can be told of a failure.
		_ = b.sync(b.dev.vk.Flush)
	}
	b.dev.free(b.allocation)
	b.loan.end()
}
