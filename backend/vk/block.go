package vk

import (
	"fmt"
	"unsafe"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

// granule divides every offset and size in a pool. Vulkan's alignments of
// descriptors and of flushed ranges are at most this.
const granule = 256

func addressOf(b []byte) uint64 { return uint64(uintptr(unsafe.Pointer(unsafe.SliceData(b)))) }

// memoryWish is the properties that memory needs, and those that it is best with and without.
type memoryWish struct{ need, prefer, avoid vulkan.MemoryFlags }

const (
	anyType  = ^uint32(0)
	coherent = vulkan.HostVisible | vulkan.HostCoherent
)

var (
	deviceOnly    = memoryWish{prefer: vulkan.DeviceLocal, avoid: vulkan.HostVisible}
	mappableLocal = memoryWish{need: vulkan.DeviceLocal | coherent, prefer: vulkan.HostCached}
	cachedLocal   = memoryWish{need: vulkan.DeviceLocal | vulkan.HostVisible, prefer: vulkan.HostCached}
	hostCoherent  = memoryWish{need: coherent, prefer: vulkan.HostCached, avoid: vulkan.DeviceLocal}
	hostCached    = memoryWish{need: vulkan.HostVisible, prefer: vulkan.HostCached, avoid: vulkan.DeviceLocal}
)

// findMemoryType returns the best of the allowed types, or -1.
func findMemoryType(p *vulkan.PhysicalDevice, allowed uint32, wish memoryWish) int {
	const ordinary = vulkan.DeviceLocal | coherent | vulkan.HostCached
	best, bestScore := -1, -1
	for i, t := range p.MemoryTypes {
		if allowed>>i&1 == 0 || t.Flags&^ordinary != 0 || t.Flags&wish.need != wish.need {
			continue
		}
		score := 0
		for _, good := range []bool{t.Flags&wish.prefer != 0, t.Flags&wish.avoid == 0, t.Flags&vulkan.HostCoherent != 0} {
			if score *= 2; good {
				score++
			}
		}
		if score > bestScore {
			best, bestScore = i, score
		}
	}
	return best
}

func (a *adapter) localWish() memoryWish {
	switch {
	case !a.config.unifiedMemory:
		return deviceOnly
	case a.config.cachedMemory:
		return cachedLocal
	}
	return mappableLocal
}

func (a *adapter) getsCached(wish memoryWish) bool {
	t := findMemoryType(a.physical, anyType, wish)
	return t >= 0 && a.physical.MemoryTypes[t].Flags&vulkan.HostCached != 0
}

// mapsByCopying reports whether unified memory is so slow to read that a copy in cached memory is quicker.
func (a *adapter) mapsByCopying() bool {
	return a.config.unifiedMemory && a.config.cachedMemory && !a.getsCached(cachedLocal) && a.getsCached(hostCached)
}

// block is one allocation of Vulkan memory, or the parts of a sparse buffer. Unless it holds images, one buffer
// covers it, so that making an OpenCL buffer needs no Vulkan call.
type block struct {
	memory     vulkan.Memory
	parts      []vulkan.Memory
	memoryType int
	length     uint64
	external   bool
	buffer     vulkan.Buffer
	address    uint64
	// mapped is nil unless the host uses the memory. Without cached, reading it is slow.
	mapped           []byte
	cached, coherent bool
	// exposed says that applications get pointers into mapped. If it is coherent, the device may copy through those.
	exposed bool
	// reusable says that the block can serve another large allocation of its kind.
	reusable bool
	kind     poolKind
	// mirror is host memory at the block's device address.
	mirror []byte
	// pages is host memory of the block's own, which it has imported.
	pages []byte
}

// blockDesc describes a block for buffers.
type blockDesc struct {
	size uint64
	wish memoryWish
	from vulkan.External
}

func (d *device) newBufferBlock(desc blockDesc) (_ *block, err error) {
	if d.config.sparseBuffers && desc.size > d.physical.AllocationSize && desc.wish == deviceOnly && desc.from.Kind == 0 {
		return d.newSparseBlock(desc.size)
	}
	b := new(block)
	defer func() {
		if err != nil {
			d.freeBlock(b)
		}
	}()
	if b.buffer, err = d.vk.NewBuffer(desc.size, desc.from.Kind); err != nil {
		return nil, err
	}
	if err = d.backBlock(b, d.vk.BufferRequirements(b.buffer), desc.wish, desc.from); err != nil {
		return nil, err
	}
	b.length = desc.size
	if b.address, err = d.vk.BindBuffer(b.buffer, b.memory); err != nil {
		return nil, err
	}
	if !d.config.DeviceAddresses {
		b.address = d.addresses.invent(desc.size)
	}
	if desc.wish.need&vulkan.HostVisible != 0 && desc.from.Kind != vulkan.MemoryHost {
		if b.mapped, err = d.vk.Map(b.memory, desc.size); err != nil {
			return nil, err
		}
	}
	d.nameBlock(b)
	return b, nil
}

// backBlock gives a block its memory.
func (d *device) backBlock(b *block, needs vulkan.Requirements, wish memoryWish, from vulkan.External) error {
	importable, err := d.vk.ImportTypes(from)
	if err != nil {
		return err
	}
	if b.memoryType = findMemoryType(d.physical, needs.Types&importable, wish); b.memoryType < 0 {
		return fmt.Errorf("no suitable type of memory: %w", backend.ErrUnsupported)
	}
	t := d.physical.MemoryTypes[b.memoryType]
	if needs.Size > min(t.HeapSize, d.physical.AllocationSize) {
		return fmt.Errorf("%d bytes in one allocation: %w", needs.Size, backend.ErrOutOfDeviceMemory)
	}
	b.length, b.external = needs.Size, from.Kind != 0
	b.cached = t.Flags&vulkan.HostCached != 0
	b.coherent = t.Flags&vulkan.HostCoherent != 0 && (d.config.coherentMemory || wish.need&vulkan.HostCoherent != 0)
	b.memory, err = d.vk.Allocate(needs.Size, b.memoryType, from)
	return err
}

func (d *device) freeBlock(b *block) {
	if b.exposed && b.coherent {
		d.exposed.remove(b)
	}
	d.pointers.remove(b)
	unmap(b.mirror)
	d.vk.Destroy(b.buffer, b.memory)
	for _, part := range b.parts {
		d.vk.Destroy(part)
	}
	unmap(b.pages)
}

// place is a range of a block. With no block it is the null pointer.
type place struct {
	*block
	offset, size uint64
}

func (p place) slice(offset, size uint64) place { return place{p.block, p.offset + offset, size} }

// bytes returns the mapped memory, or nil.
func (p place) bytes() []byte {
	if p.mapped == nil {
		return nil
	}
	return p.mapped[p.offset : p.offset+p.size : p.offset+p.size]
}

func (p place) deviceAddress() uint64 {
	if p.block == nil {
		return 0
	}
	return p.address + p.offset
}

// access describes a use to the tracker. Mapped memory goes by its host
// address, since imports can make several blocks of the same memory.
func (p place) access(write bool) access {
	if p.mapped != nil {
		start := addressOf(p.mapped) + p.offset
		return access{start: start, end: start + p.size, write: write}
	}
	return access{space: uint64(p.buffer), start: p.offset, end: p.offset + p.size, write: write}
}
