package validation

import (
	"cmp"
	"math/bits"
	"slices"
	"unsafe"

	"scoria/backend"
	"scoria/frontend"
	enum "scoria/packedenums"
)

func allocationSize(c *frontend.Context, size uint64) error {
	if size == 0 || !c.Any(func(d *frontend.Device) bool { return size <= d.Limits.MaxAllocation }) {
		return enum.InvalidBufferSize.Errorf("the size %d is 0 or more than CL_DEVICE_MAX_MEM_ALLOC_SIZE", size)
	}
	return nil
}

// CreateBuffer checks clCreateBuffer and clCreateBufferWithProperties.
func CreateBuffer(c *frontend.Context, props frontend.Properties, flags enum.MemBits, size uint64, host unsafe.Pointer) error {
	if err := Context(c); err != nil {
		return err
	}
	if err := memoryProperties(c, props, flags, enum.PropMemDevicePrivateAddressEXT); err != nil {
		return err
	}
	err := first(creationFlags(flags, memoryFlags), bufferSize(c, props, size), hostPointer(flags, host), initialContent(props, flags, false))
	if err != nil {
		return err
	}
	if props.Value(enum.PropMemDevicePrivateAddressEXT, 0) != 0 && !hasDeviceAddresses(c) {
		return enum.InvalidOperation.Errorf("a device of the context lacks cl_ext_buffer_device_address")
	}
	if svm, offset := c.FindSVM(host); svm != nil && flags.Any(enum.MemUseHostPtr) && size > svm.Size-offset {
		return enum.InvalidBufferSize.Errorf("the buffer reaches past the shared virtual memory at host_ptr")
	}
	return nil
}

func hasDeviceAddresses(c *frontend.Context) bool {
	return !c.Any(func(d *frontend.Device) bool { return !d.Has("cl_ext_buffer_device_address") })
}

// Region is a cl_buffer_region.
type Region struct{ Origin, Size uint64 }

// CreateSubBuffer checks clCreateSubBuffer.
func CreateSubBuffer(parent *frontend.Memory, flags enum.MemBits, kind enum.BufferCreateType, region *Region) error {
	if parent == nil || !parent.IsBuffer() || parent.Parent != nil {
		return first(Memory(parent), enum.InvalidMemObject.Errorf("the parent is an image, a pipe or a sub-buffer"))
	}
	if err := first(creationFlags(flags, memoryFlags), inheritedFlags(flags, parent), Required(region, "buffer_create_info")); err != nil {
		return err
	}
	aligned := func(d *frontend.Device) bool { return region.Origin%uint64(d.Limits.BufferAlignment) == 0 }
	switch {
	case kind != enum.BufferCreateTypeRegion:
		return enum.InvalidValue.Errorf("buffer_create_type is not CL_BUFFER_CREATE_TYPE_REGION")
	case region.Size == 0:
		return enum.InvalidBufferSize.Errorf("the region's size is 0")
	case add(region.Origin, region.Size) > parent.Size:
		return within(parent, region.Origin, region.Size)
	case !parent.Context.Any(aligned):
		return enum.MisalignedSubBufferOffset.Errorf("the origin %d is not aligned to CL_DEVICE_MEM_BASE_ADDR_ALIGN", region.Origin)
	}
	return nil
}

// buffer checks a buffer that a command uses.
func (s Site) buffer(m *frontend.Memory) error {
	if err := s.owns(m); err != nil {
		return err
	}
	if !m.IsBuffer() {
		return enum.InvalidMemObject.Errorf("the memory object is not a buffer")
	}
	return m.UsableOn(s.queue.Device)
}

func within(m *frontend.Memory, offset, size uint64) error {
	if add(offset, size) > m.Size {
		return enum.InvalidValue.Errorf("%d bytes at offset %d reach past the buffer's %d bytes", size, offset, m.Size)
	}
	return nil
}

// TransferBuffer checks clEnqueueReadBuffer and clEnqueueWriteBuffer.
func TransferBuffer(s Site, op *frontend.BufferTransfer) error {
	if err := s.buffer(op.Buffer); err != nil {
		return err
	}
	return first(within(op.Buffer, op.Offset, op.Size), Required(op.Host, "ptr"), hostMay(op.Buffer, op.Direction))
}

var errOverlap = enum.MemCopyOverlap.Errorf("the source and the destination overlap")

func overlap(a, b, size uint64) bool { return a < add(b, size) && b < add(a, size) }

// CopyBuffer checks the copying of a range between buffers.
func CopyBuffer(s Site, src, dst *frontend.Memory, srcOffset, dstOffset, size uint64) (frontend.Op, error) {
	if err := first(s.buffer(src), s.buffer(dst), changeable(dst)); err != nil {
		return nil, err
	}
	if err := first(within(src, srcOffset, size), within(dst, dstOffset, size)); err != nil {
		return nil, err
	}
	if src.SharesWith(dst) && overlap(src.Base()+srcOffset, dst.Base()+dstOffset, size) {
		return nil, errOverlap
	}
	return &frontend.BufferCopy{Copy: frontend.Copy{Src: src, Dst: dst}, SrcOffset: srcOffset, DstOffset: dstOffset, Size: size}, nil
}

// Pattern is what a fill repeats.
type Pattern struct {
	Data unsafe.Pointer
	Size uint64
}

// copyFor returns a copy of the pattern, if it suits a range.
func (p Pattern) copyFor(offset, size uint64) ([]byte, error) {
	const largest = 128
	switch {
	case p.Data == nil || p.Size > largest || bits.OnesCount64(p.Size) != 1:
		return nil, enum.InvalidValue.Errorf("the pattern is null, or its size %d is not a power of two up to %d", p.Size, largest)
	case offset%p.Size != 0 || size%p.Size != 0:
		return nil, enum.InvalidValue.Errorf("the start and the size are not both multiples of the pattern's size %d", p.Size)
	}
	return slices.Clone(unsafe.Slice((*byte)(p.Data), p.Size)), nil
}

// FillBuffer checks the filling of a buffer.
func FillBuffer(s Site, m *frontend.Memory, pattern Pattern, offset, size uint64) (frontend.Op, error) {
	if err := first(s.buffer(m), changeable(m)); err != nil {
		return nil, err
	}
	bytes, err := pattern.copyFor(offset, size)
	return &frontend.BufferFill{Buffer: m, Offset: offset, Size: size, Pattern: bytes}, first(err, within(m, offset, size))
}

// MapBuffer checks clEnqueueMapBuffer.
func MapBuffer(s Site, m *frontend.Memory, flags enum.MapBits, offset, size uint64) error {
	if err := s.buffer(m); err != nil {
		return err
	}
	return first(notZero(size, "size"), within(m, offset, size), hostMayMap(m, flags))
}

func notZero(n uint64, name string) error {
	if n == 0 {
		return enum.InvalidValue.Errorf("%s is 0", name)
	}
	return nil
}

// Rect places a box in linear memory. A pitch of 0 means no padding.
type Rect struct {
	Origin               *[3]uint64
	RowPitch, SlicePitch uint64
}

func extent(region *[3]uint64) (backend.Extent, error) {
	if region == nil || slices.Contains(region[:], 0) {
		return backend.Extent{}, enum.InvalidValue.Errorf("region is null or has an element that is 0")
	}
	return *region, nil
}

// addressSpace is more than any host's, so that sizes below it cannot overflow later.
const addressSpace = 1 << 60

// place returns where a box lies in memory of some size.
func (r Rect) place(size backend.Extent, limit uint64) (backend.Pitched, error) {
	row := cmp.Or(r.RowPitch, size[0])
	at := backend.Pitched{Row: row, Slice: cmp.Or(r.SlicePitch, mul(row, size[1]))}
	switch {
	case r.Origin == nil:
		return at, Required(r.Origin, "an origin")
	case row < size[0]:
		return at, enum.InvalidValue.Errorf("the row pitch %d is less than the region's width %d", row, size[0])
	case at.Slice < mul(row, size[1]) || at.Slice%row != 0:
		return at, enum.InvalidValue.Errorf("the slice pitch %d is not a multiple of the row pitch %d that holds %d rows", at.Slice, row, size[1])
	}
	offset := func(x, y, z uint64) uint64 { return add(x, add(mul(y, at.Row), mul(z, at.Slice))) }
	at.Offset = offset(r.Origin[0], r.Origin[1], r.Origin[2])
	if end := add(at.Offset, offset(size[0], size[1]-1, size[2]-1)); end > limit {
		return at, enum.InvalidValue.Errorf("the region ends at byte %d, past the end of the memory", end)
	}
	return at, nil
}

// TransferRect checks clEnqueueReadBufferRect and clEnqueueWriteBufferRect.
func TransferRect(s Site, direction frontend.Direction, m *frontend.Memory, host unsafe.Pointer, inBuffer, inHost Rect, region *[3]uint64) (frontend.Op, error) {
	size, err := extent(region)
	if err = first(s.buffer(m), err, Required(host, "ptr")); err != nil {
		return nil, err
	}
	bufferAt, bufferErr := inBuffer.place(size, m.Size)
	hostAt, hostErr := inHost.place(size, addressSpace)
	return &frontend.RectTransfer{Direction: direction, Buffer: m, Host: host, BufferAt: bufferAt, HostAt: hostAt, Size: size},
		first(bufferErr, hostErr, hostMay(m, direction))
}

// CopyBufferRect checks the copying of a box between buffers.
func CopyBufferRect(s Site, src, dst *frontend.Memory, from, to Rect, region *[3]uint64) (frontend.Op, error) {
	size, err := extent(region)
	if err = first(s.buffer(src), s.buffer(dst), changeable(dst), err); err != nil {
		return nil, err
	}
	srcAt, srcErr := from.place(size, src.Size)
	dstAt, dstErr := to.place(size, dst.Size)
	switch err := first(srcErr, dstErr); {
	case err != nil:
		return nil, err
	case src == dst && srcAt.Row != dstAt.Row && srcAt.Slice != dstAt.Slice:
		return nil, enum.InvalidValue.Errorf("a copy within one buffer has different row pitches and different slice pitches")
	case src.SharesWith(dst) && rowsOverlap(shifted(srcAt, src.Base()), shifted(dstAt, dst.Base()), size):
		return nil, errOverlap
	}
	return &frontend.RectCopy{Copy: frontend.Copy{Src: src, Dst: dst}, SrcAt: srcAt, DstAt: dstAt, Size: size}, nil
}

func shifted(at backend.Pitched, by uint64) backend.Pitched {
	at.Offset += by
	return at
}

// rowsOverlap reports whether two boxes share a byte. The rows of each are in
// ascending order, so it walks both as a merge does.
func rowsOverlap(a, b backend.Pitched, size backend.Extent) bool {
	if a.End(size) <= b.Offset || b.End(size) <= a.Offset {
		return false
	}
	rows := size[1] * size[2]
	for i, j := uint64(0), uint64(0); i < rows && j < rows; {
		switch x, y := a.At(i%size[1], i/size[1]), b.At(j%size[1], j/size[1]); {
		case overlap(x, y, size[0]):
			return true
		case x < y:
			i++
		default:
			j++
		}
	}
	return false
}
