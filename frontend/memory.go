package frontend

import (
	"sync/atomic"
	"unsafe"

	"scoria/backend"
	"scoria/compiler/layout"
	enum "scoria/packedenums"
)

// The groups of memory flags.
const (
	KernelAccess = enum.MemReadWrite | enum.MemWriteOnly | enum.MemReadOnly
	HostAccess   = enum.MemHostWriteOnly | enum.MemHostReadOnly | enum.MemHostNoAccess
	HostPointer  = enum.MemUseHostPtr | enum.MemAllocHostPtr | enum.MemCopyHostPtr
	// WriteAccess is what an immutable object cannot have.
	WriteAccess = enum.MemReadWrite | enum.MemWriteOnly | enum.MemHostWriteOnly
	// KernelsOnlyRead are the flags that keep kernels from writing an image.
	KernelsOnlyRead = enum.MemReadOnly | enum.MemImmutableEXT
)

// Memory is a buffer, an image, a pipe, or an allocation of shared virtual memory.
type Memory struct {
	Object
	destructors
	Context *Context
	Type    enum.MemObjectType
	Flags   enum.MemBits
	Size    uint64
	// Parent is the object that this one was made from, or nil.
	Parent *Memory
	// Offset is that of a sub-buffer in its parent.
	Offset uint64
	// Image is nil for a buffer or a pipe.
	Image *Image
	// pipe is zero unless the object is one.
	pipe layout.PipeHeader
	// Home is the device of memory that another API owns, and else nil.
	Home *Device

	properties Properties
	// hostPtr is the application's memory that stands for the object, or nil.
	hostPtr unsafe.Pointer
	// The object is the part of store that starts at base.
	store *storage
	base  uint64
	// addressed is set for a buffer whose device address the application knows.
	addressed bool
	// borrowed is set if the object does not hold its context.
	borrowed bool

	// released is set once the application has let go of the object.
	released atomic.Bool
	mappings mappings
}

// newMemory returns an object that has taken over a hold on store.
func newMemory(c *Context, kind enum.MemObjectType, flags enum.MemBits, size uint64, store *storage) *Memory {
	m := &Memory{Context: c, Type: kind, Flags: flags, Size: size, store: store}
	m.begin(m)
	c.hold()
	return m
}

// newView returns an object that shares its parent's memory.
func newView(parent *Memory, kind enum.MemObjectType, flags enum.MemBits, offset, size uint64) *Memory {
	parent.hold()
	parent.store.hold()
	m := newMemory(parent.Context, kind, inherit(flags, parent.Flags), size, parent.store)
	m.Parent, m.Offset, m.base = parent, offset, parent.base+offset
	m.Home, m.addressed = parent.Home, parent.addressed
	if parent.hostPtr != nil {
		m.hostPtr = unsafe.Add(parent.hostPtr, offset)
	}
	return m
}

// inherit completes the flags of an object that is made from another.
func inherit(flags, parent enum.MemBits) enum.MemBits {
	inherited := parent&(HostPointer|enum.MemImmutableEXT) | when(!flags.Any(KernelAccess), parent&KernelAccess) |
		when(!flags.Any(HostAccess), parent&HostAccess)
	return flags | inherited&^when(flags.Any(enum.MemImmutableEXT), WriteAccess)
}

// abandon sees to it that destructor callbacks come even if the application calls nothing more.
func (m *Memory) abandon() {
	m.released.Store(true)
	if m.holds.Load() > 1 && m.announcesEnd() {
		m.Context.eachQueue(func(q *Queue) { q.watch(q.stream.Ticket()) })
	}
}

// announcesEnd reports whether the end of m may call the application.
func (m *Memory) announcesEnd() bool {
	return m.hasDestructors() || m.Parent != nil && m.Parent.announcesEnd()
}

func (m *Memory) destroy() {
	m.free()
	m.end()
}

// free gives up the object's handle and memory.
func (m *Memory) free() {
	m.unpublish()
	if m.Image != nil {
		m.Image.release()
	}
	if m.addressed && m.Parent == nil {
		for device, address := range m.deviceAddresses() {
			m.Context.members[device].addressed.remove(address)
		}
	}
	m.store.drop()
}

// end follows free.
func (m *Memory) end() {
	m.runDestructors()
	if m.Parent != nil {
		m.Parent.drop()
	}
	if !m.borrowed {
		m.Context.drop()
	}
}

// IsBuffer reports whether m is a buffer or sub-buffer.
func (m *Memory) IsBuffer() bool { return m.Type == enum.MemObjectBuffer }

// Immutable reports whether m was made with CL_MEM_IMMUTABLE_EXT, or from an object that was.
func (m *Memory) Immutable() bool { return m.Flags.Any(enum.MemImmutableEXT) }

// HostPtr returns the memory that was given with CL_MEM_USE_HOST_PTR, or nil.
func (m *Memory) HostPtr() unsafe.Pointer { return m.hostPtr }

// SharesWith reports whether two objects are views of the same memory.
func (m *Memory) SharesWith(other *Memory) bool { return m.store == other.store }

// Base returns the offset of m in the memory that it shares with other views.
func (m *Memory) Base() uint64 { return m.base }

// span returns a part of a buffer on a device.
func (m *Memory) span(device int, offset, size uint64) backend.Span {
	return backend.Span{Buffer: m.store.buffers[device], Offset: m.base + offset, Size: size}
}

func (m *Memory) deviceAddresses() (addresses []uint64) {
	for _, b := range m.store.buffers {
		addresses = append(addresses, b.Address()+m.base)
	}
	return addresses
}

func (m *Memory) mapCount() Answer {
	m.mappings.mu.Lock()
	defer m.mappings.mu.Unlock()
	return u32(m.mappings.count)
}

var memoryQueries = queries[*Memory]{
	enum.MemType:                func(m *Memory) Answer { return u32(m.Type.ToCL()) },
	enum.MemFlags:               func(m *Memory) Answer { return u64(m.Flags) },
	enum.MemSize:                func(m *Memory) Answer { return u64(m.Size) },
	enum.MemHostPtr:             func(m *Memory) Answer { return u64(uintptr(m.hostPtr)) },
	enum.MemMapCount:            (*Memory).mapCount,
	enum.MemReferenceCount:      (*Memory).refCount,
	enum.MemContext:             func(m *Memory) Answer { return handles(m.Context) },
	enum.MemAssociatedMemobject: func(m *Memory) Answer { return handles(m.Parent) },
	enum.MemOffset:              func(m *Memory) Answer { return u64(m.Offset) },
	enum.MemUsesSVMPointer:      func(m *Memory) Answer { return boolean(m.store.shared) },
	enum.MemProperties:          func(m *Memory) Answer { return u64(m.properties.Raw...) },
	enum.MemDeviceAddressEXT:    func(m *Memory) Answer { return u64(m.deviceAddresses()...) },
}

// HasDeviceAddress reports whether the buffer was made with CL_MEM_DEVICE_PRIVATE_ADDRESS_EXT.
func (m *Memory) HasDeviceAddress() bool { return m.addressed }

// Info answers clGetMemObjectInfo.
func (m *Memory) Info(name enum.MemInfo) (Answer, error) { return ask(memoryQueries, m, name) }

// Migration moves memory objects to the queue's device.
type Migration struct{ Objects []*Memory }

func (op *Migration) declare(u *usage) {
	for _, m := range op.Objects {
		u.access(m, m.Home != nil)
	}
}

func (*Migration) run(*target) error { return nil }

func hostBytes(p unsafe.Pointer, size uint64) []byte { return unsafe.Slice((*byte)(p), size) }

// UsableOn returns the reason why a device of the context cannot use m, if there is one.
func (m *Memory) UsableOn(d *Device) error {
	if m.Image == nil {
		if align := uint64(d.Limits.BufferAlignment); m.Offset%align != 0 {
			return enum.MisalignedSubBufferOffset.Errorf("the sub-buffer's offset %d is not a multiple of %d", m.Offset, align)
		}
		return nil
	}
	switch desc := &m.Image.ImageDesc; {
	case len(m.Context.Devices) == 1:
		return nil
	case !d.HasImages():
		return enum.InvalidOperation.Errorf("%s has no images", d.Limits.Name)
	case !d.Fits(desc):
		return enum.InvalidImageSize.Errorf("the image is too large for %s", d.Limits.Name)
	case !d.Supports(desc, 0):
		return enum.ImageFormatNotSupported.Errorf("%s lacks the image's format", d.Limits.Name)
	}
	return nil
}
