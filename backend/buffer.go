package backend

// Buffer is linear device memory.
type Buffer interface {
	Size() uint64
	// Address is the device address. Without Target.DeviceAddresses it is made up, and only tells buffers apart.
	Address() uint64
	// Host is the buffer itself, mapped, or nil if the host had better use a copy.
	Host() []byte
	// Coherent says that Host shows the writes of every command whose ticket is done, and that
	// commands see what the host wrote before they were recorded. Otherwise that takes
	// Stream.Map and Stream.Unmap. Imported and shared memory is coherent.
	Coherent() bool
	// WritableInPlace reports whether the host may write a range of Host. If that
	// is not coherent, a range must share no cache line with the rest.
	WritableInPlace(offset, size uint64) bool
	Release()
}

// SharedBuffer is a buffer whose address is valid on the host too.
type SharedBuffer interface {
	Buffer
	// Shared is the host memory at Address. If Host is nil it is only a copy,
	// which the caller keeps in step with Stream.Read and Stream.Write.
	Shared() []byte
}

// BufferDesc describes a new buffer. At most one of Init, Pinned, Import and
// External is set. Without them the content is undefined.
type BufferDesc struct {
	Size uint64
	// Init is the initial content of the first bytes, or of all.
	Init []byte
	// Pinned asks for host memory, so Host is not nil. The device can reach it unless it is huge.
	// It is cached if any is, and if it is coherent, transfers to and from that slice need
	// no staging. That suits the host copy of a mapped buffer or image. Kernels may be slow to use it.
	Pinned bool
	// OftenMapped asks a device with unified memory for a Host slice, even at some cost to kernels.
	OftenMapped bool
	// Unified says that Import is another device's unified shared memory, to which memory may hold pointers.
	Unified bool
	// Import is Size bytes of host memory to use in place, and becomes Host. The
	// error is ErrUnsupported if this memory cannot be, or should not be.
	Import []byte
	// External is memory of another API. If it is Foreign, a Size of 0 means all of it.
	External Handle
}

// Span is a range of a buffer. With a nil Buffer it is the null pointer.
type Span struct {
	Buffer       Buffer
	Offset, Size uint64
}

// Extent is a size in three dimensions, each at least 1.
type Extent [3]uint64

// Pitched places rows of bytes in linear memory. Row and Slice are the
// distances in bytes between rows and between slices, and are never 0.
type Pitched struct{ Offset, Row, Slice uint64 }

// At returns the offset of row y of slice z.
func (p Pitched) At(y, z uint64) uint64 { return p.Offset + y*p.Row + z*p.Slice }

// End returns the offset just past a box whose width is in bytes.
func (p Pitched) End(size Extent) uint64 { return p.At(size[1]-1, size[2]-1) + size[0] }
