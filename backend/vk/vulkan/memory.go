package vulkan

// #include "glue.h"
import "C"

import "unsafe"

// bufferUsage lets one buffer over a block of memory serve every purpose.
const bufferUsage = C.VK_BUFFER_USAGE_TRANSFER_SRC_BIT | C.VK_BUFFER_USAGE_TRANSFER_DST_BIT |
	C.VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | C.VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
	C.VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | C.VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT

// Requirements says what memory an object needs. Types has a bit for each memory type.
type Requirements struct {
	Size, Alignment uint64
	Types           uint32
}

func (d *Device) requirements(get proc, object uint64) Requirements {
	r := C.svk_requirements(d.c, get, C.uint64_t(object))
	return Requirements{uint64(r.size), uint64(r.alignment), uint32(r.memoryTypeBits)}
}

// External says where memory comes from. The zero value is the device itself.
type External struct {
	Kind MemoryHandle
	// Host is the address of MemoryHost or of a MemoryHardwareBuffer. FD is for the
	// other kinds, and is negative to make new memory that can be exported.
	Host uintptr
	FD   int
	// One of these may be set, to dedicate the memory to it.
	Buffer Buffer
	Image  Image
}

// Allocate allocates or imports memory of a type.
func (d *Device) Allocate(size uint64, memoryType int, from External) (Memory, error) {
	realType, err := d.imitation.realType(size, memoryType)
	if err != nil {
		return 0, err
	}
	memory, err := create[Memory](d, "vkAllocateMemory", func() C.made {
		return C.svk_allocate_memory(d.c, C.memory_request{
			size: C.uint64_t(size), _type: C.uint32_t(realType), addressable: C.bool(d.addressable),
			handle_type: C.VkFlags(from.Kind), host: C.uintptr_t(from.Host), fd: C.int(from.FD),
			buffer: C.VkBuffer(from.Buffer), image: C.VkImage(from.Image),
		})
	})
	d.imitation.noteMemory(memory, memoryType)
	return memory, err
}

// ImportTypes returns a bit for each memory type that can be imported from there.
func (d *Device) ImportTypes(from External) (uint32, error) {
	types, err := ^uint64(0), error(nil)
	switch {
	case from.Kind == MemoryHost:
		types, err = query("vkGetMemoryHostPointerPropertiesEXT", func() C.made {
			return C.svk_host_pointer_types(d.c, C.uintptr_t(from.Host))
		})
	case from.Kind == MemoryDMABuf && from.FD >= 0:
		types, err = query("vkGetMemoryFdPropertiesKHR", func() C.made { return C.svk_dma_buf_types(d.c, C.int(from.FD)) })
	}
	return d.imitation.imageTypes(uint32(types)), err
}

// ExportMemory returns a new file descriptor for exportable memory.
func (d *Device) ExportMemory(m Memory, kind MemoryHandle) (int, error) {
	fd, err := query("vkGetMemoryFdKHR", func() C.made {
		return C.svk_export_memory(d.c, C.VkDeviceMemory(m), C.VkFlags(kind))
	})
	return int(fd), err
}

// Map maps all of some memory, for as long as it lives.
func (d *Device) Map(m Memory, size uint64) ([]byte, error) {
	if err := d.imitation.checkMapping(m); err != nil {
		return nil, err
	}
	var start unsafe.Pointer
	if err := try("vkMapMemory", func() C.VkResult { return C.svk_map_memory(d.c, C.VkDeviceMemory(m), &start) }); err != nil {
		return nil, err
	}
	return d.imitation.hostView(m, unsafe.Slice((*byte)(start), size))
}

// Flush shows the device what the host wrote to memory that is not coherent.
func (d *Device) Flush(m Memory, offset, size uint64) error {
	mapped, cache := d.imitation.cached(m, offset, size)
	copy(mapped, cache)
	return d.sync("vkFlushMappedMemoryRanges", d.c.FlushMappedMemoryRanges, m, offset, size)
}

// Invalidate shows the host what the device wrote to memory that is not coherent.
func (d *Device) Invalidate(m Memory, offset, size uint64) error {
	mapped, cache := d.imitation.cached(m, offset, size)
	copy(cache, mapped)
	return d.sync("vkInvalidateMappedMemoryRanges", d.c.InvalidateMappedMemoryRanges, m, offset, size)
}

func (d *Device) sync(name string, call proc, m Memory, offset, size uint64) error {
	return try(name, func() C.VkResult {
		return C.svk_sync_memory(d.c, call, C.VkDeviceMemory(m), C.uint64_t(offset), C.uint64_t(size))
	})
}

// NewBuffer makes a buffer for every use, to be bound to memory of that kind.
func (d *Device) NewBuffer(size uint64, kind MemoryHandle) (Buffer, error) {
	usage := C.VkFlags(bufferUsage)
	if d.addressable {
		usage |= C.VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT
	}
	return create[Buffer](d, "vkCreateBuffer", func() C.made {
		return C.svk_create_buffer(d.c, C.uint64_t(size), usage, C.VkFlags(kind))
	})
}

// BufferRequirements returns what memory a buffer needs.
func (d *Device) BufferRequirements(b Buffer) Requirements {
	needs := d.requirements(d.c.GetBufferMemoryRequirements, uint64(b))
	needs.Types = d.imitation.bufferTypes(needs.Types)
	return needs
}

// BindBuffer puts a buffer at the start of some memory, and returns its device
// address, or 0 if the device was opened without addresses.
func (d *Device) BindBuffer(b Buffer, m Memory) (uint64, error) {
	err := try("vkBindBufferMemory", func() C.VkResult {
		return C.svk_bind(d.c, d.c.BindBufferMemory, C.uint64_t(b), C.VkDeviceMemory(m), 0)
	})
	if err != nil || !d.addressable {
		return 0, err
	}
	return uint64(C.svk_buffer_address(d.c, C.VkBuffer(b))), nil
}

// NewBufferView makes a texel buffer.
func (d *Device) NewBufferView(b Buffer, f Format, offset, size uint64) (BufferView, error) {
	r, err := d.imitation.checkBufferView(f, offset)
	if err != nil {
		return 0, err
	}
	view, err := create[BufferView](d, "vkCreateBufferView", func() C.made {
		return C.svk_create_buffer_view(d.c, C.VkBuffer(b), C.VkFormat(f), C.uint64_t(offset), C.uint64_t(size))
	})
	d.imitation.note(view, r)
	return view, err
}
