package vulkan

import (
	"fmt"
	"slices"

	"golang.org/x/sys/unix"
)

// backing is the real type of memory behind an imitated one.
type backing struct {
	real int
	// imagesOnly marks a copy of a host-visible type that is backed by memory which the host
	// cannot map, since a discrete GPU keeps its images nowhere else.
	imagesOnly bool
}

const ordinaryMemory = DeviceLocal | HostVisible | HostCoherent | HostCached

// backMemoryTypes returns the types of a view, and what is behind each. Whatever the host may
// read is backed by cached memory if there is any, as a discrete GPU's own is read very slowly.
func backMemoryTypes(imitated, real []MemoryType) (types []MemoryType, backings []backing) {
	add := func(t MemoryType, b backing) {
		if b.real >= 0 {
			t.HeapSize = min(t.HeapSize, real[b.real].HeapSize)
			types, backings = append(types, t), append(backings, b)
		}
	}
	const mappable = HostVisible | HostCoherent
	onDevice := firstType(real, DeviceLocal, DeviceLocal|mappable|HostCached, DeviceLocal|mappable)
	onHost := firstType(real, DeviceLocal|mappable|HostCached, mappable|HostCached, DeviceLocal|mappable, mappable)
	for _, t := range imitated {
		switch {
		case t.Flags&^ordinaryMemory != 0 || firstType(types, t.Flags) >= 0:
		case t.Flags&HostVisible != 0:
			add(t, backing{real: onHost})
		default:
			add(t, backing{real: onDevice})
		}
	}
	for i, t := range slices.Clone(types) {
		if backings[i].real != onDevice {
			add(t, backing{real: onDevice, imagesOnly: true})
		}
	}
	return types, backings
}

// firstType returns the first type that has exactly some flags, trying each in turn, or -1.
func firstType(types []MemoryType, choices ...MemoryFlags) int {
	for _, flags := range choices {
		if i := slices.IndexFunc(types, func(t MemoryType) bool { return t.Flags == flags }); i >= 0 {
			return i
		}
	}
	return -1
}

// imageTypes turns a set of real types of memory into the view's.
func (m *imitation) imageTypes(real uint32) uint32 {
	if m == nil || m.view.backings == nil {
		return real
	}
	var types uint32
	for i, b := range m.view.backings {
		types |= real >> b.real & 1 << i
	}
	return types
}

// bufferTypes is imageTypes for memory that may be mapped.
func (m *imitation) bufferTypes(real uint32) uint32 {
	types := m.imageTypes(real)
	if m != nil {
		for i, b := range m.view.backings {
			if b.imagesOnly {
				types &^= 1 << i
			}
		}
	}
	return types
}

// realType checks an allocation, and returns the type of memory to ask the driver for.
func (m *imitation) realType(size uint64, memoryType int) (int, error) {
	if m == nil {
		return memoryType, nil
	}
	types := m.view.MemoryTypes
	if memoryType >= len(types) {
		return 0, hidden("memory type %d", memoryType)
	}
	if size > min(types[memoryType].HeapSize, m.view.AllocationSize) {
		return 0, fmt.Errorf("%w: %w", hidden("an allocation of %d bytes", size), ErrOutOfDeviceMemory)
	}
	if m.view.backings == nil {
		return memoryType, nil
	}
	return m.view.backings[memoryType].real, nil
}

func (m *imitation) noteMemory(memory Memory, memoryType int) {
	if m != nil {
		m.note(memory, record{memory: m.view.MemoryTypes[memoryType].Flags})
	}
}

func (m *imitation) checkMapping(memory Memory) error {
	if m == nil || m.view.backings == nil {
		return nil
	}
	if properties := m.lookUp(memory).memory; properties&HostVisible == 0 {
		return hidden("mapping memory with the properties %#x", properties)
	}
	return nil
}

// hostView returns what the host is to see of mapped memory. If only the imitated type is not
// coherent, that is a copy, as in a cache that never writes back or fetches by itself.
func (m *imitation) hostView(memory Memory, mapped []byte) ([]byte, error) {
	if m == nil || m.view.backings == nil {
		return mapped, nil
	}
	r := m.lookUp(memory)
	if r.memory&HostCoherent != 0 {
		return mapped, nil
	}
	cache, err := unix.Mmap(-1, 0, len(mapped), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
	if err != nil {
		return nil, fmt.Errorf("imitating a cache: %w: %w", err, ErrOutOfHostMemory)
	}
	r.mapped, r.cache = mapped, cache
	m.note(memory, r)
	return cache, nil
}

// cached returns a range of mapped memory and the host's copy of it, or nothing if there is no copy.
func (m *imitation) cached(memory Memory, offset, size uint64) (mapped, cache []byte) {
	if m == nil {
		return nil, nil
	}
	r := m.lookUp(memory)
	if offset >= uint64(len(r.cache)) {
		return nil, nil
	}
	end := offset + min(size, uint64(len(r.cache))-offset)
	return r.mapped[offset:end], r.cache[offset:end]
}

func (r *record) release() {
	if r.cache != nil {
		// Only a range that was never mapped can fail.
		_ = unix.Munmap(r.cache)
	}
}
