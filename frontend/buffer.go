package frontend

import (
	"cmp"
	"unsafe"

	"scoria/backend"
	"scoria/internal/log"
	enum "scoria/packedenums"
)

// NewBuffer makes a buffer.
func NewBuffer(c *Context, props Properties, flags enum.MemBits, size uint64, host unsafe.Pointer) (*Memory, error) {
	flags |= when(flags == 0, enum.MemReadWrite)
	external := importedMemory(props)
	home := c.Home(props, enum.PropMemDeviceHandleListKHR)
	store, base, err := c.bufferStorage(c.index(home), flags, size, host, external)
	if external.Kind != backend.NoHandle {
		err = importError(err, enum.InvalidBufferSize, enum.InvalidOperation)
	}
	if err != nil {
		return nil, err
	}
	m := newMemory(c, enum.MemObjectBuffer, flags, cmp.Or(size, store.size), store)
	m.properties, m.base = props, base
	m.hostPtr = when(flags.Any(enum.MemUseHostPtr), host)
	m.Home = when(external.Kind != backend.NoHandle, home)
	if props.Value(enum.PropMemDevicePrivateAddressEXT, 0) != 0 {
		if err := m.fixAddresses(); err != nil {
			m.drop()
			return nil, allocationError(err)
		}
	}
	return published(m, c.handles)
}

// fixAddresses gives a buffer its address on every device, and records them.
func (m *Memory) fixAddresses() error {
	members := m.Context.members
	for device := range members {
		if err := m.placeOn(device); err != nil {
			return err
		}
	}
	m.addressed = true
	for device, address := range m.deviceAddresses() {
		members[device].addressed.add(address, m)
	}
	return nil
}

// bufferStorage returns the memory for a new buffer, and the buffer's offset in it.
func (c *Context) bufferStorage(device int, flags enum.MemBits, size uint64, host unsafe.Pointer,
	external backend.Handle,
) (*storage, uint64, error) {
	desc := backend.BufferDesc{Size: size, External: external, OftenMapped: flags.Any(enum.MemAllocHostPtr)}
	usesHost := flags.Any(enum.MemUseHostPtr)
	if usesHost {
		if svm, offset := c.FindSVM(host); svm != nil {
			svm.store.hold()
			return svm.store, offset, nil
		}
		if s, err := c.importHost(hostBytes(host, size)); err == nil {
			return s, 0, nil
		}
	}
	if host != nil {
		desc.Init = hostBytes(host, size)
	}
	s, err := c.newBufferStorage(device, desc)
	if err == nil && usesHost {
		s.direct = nil
	}
	return s, 0, err
}

func (c *Context) newBufferStorage(device int, desc backend.BufferDesc) (*storage, error) {
	var b backend.Buffer
	err := c.allocate(desc.Size, func() (err error) {
		b, err = c.members[device].NewBuffer(desc)
		return err
	})
	if err != nil {
		return nil, err
	}
	if desc.Size == 0 {
		desc.Size = b.Size()
	}
	s := newStorage(c, desc.Size, device, desc.Init != nil || desc.External.Kind != backend.NoHandle)
	s.buffers[device], s.foreign = b, desc.External.Kind.Foreign()
	s.direct = when(len(c.Devices) == 1, b.Host())
	return s, nil
}

// importHost returns storage that is the host's memory itself.
func (c *Context) importHost(host []byte) (*storage, error) {
	if len(c.Devices) > 1 || !c.Devices[0].Limits.ImportsHostMemory {
		return nil, backend.ErrUnsupported
	}
	s, err := c.newBufferStorage(0, backend.BufferDesc{Size: uint64(len(host)), Import: host})
	if err != nil {
		log.Debugf("host memory cannot be used in place: %v", err)
	}
	return s, err
}

// NewSubBuffer makes a view of a part of a buffer.
func NewSubBuffer(parent *Memory, flags enum.MemBits, offset, size uint64) (*Memory, error) {
	return published(newView(parent, enum.MemObjectBuffer, flags, offset, size), parent.handles)
}

// Direction says which way a transfer goes.
type Direction bool

// The directions.
const (
	ToHost   Direction = false
	ToDevice Direction = true
)

// BufferTransfer copies between a buffer and host memory.
type BufferTransfer struct {
	Direction    Direction
	Buffer       *Memory
	Offset, Size uint64
	Host         unsafe.Pointer
	// spares says that Host may be read-only, as long as the buffer's content has not changed.
	spares bool
}

func (u *usage) transfers(m *Memory, direction Direction) {
	u.access(m, direction == ToDevice)
	u.host = true
}

func (op *BufferTransfer) declare(u *usage) { u.transfers(op.Buffer, op.Direction) }

func (op *BufferTransfer) run(t *target) error {
	span, host := op.Buffer.span(t.device, op.Offset, op.Size), hostBytes(op.Host, op.Size)
	switch {
	case op.Size == 0:
		return nil
	case op.Direction == ToDevice:
		return t.stream.Write(span.Buffer, span.Offset, host)
	case op.spares:
		return t.stream.ReadChanges(host, span.Buffer, span.Offset)
	}
	return t.stream.Read(host, span.Buffer, span.Offset)
}

// RectTransfer copies a box between a buffer and host memory.
type RectTransfer struct {
	Direction        Direction
	Buffer           *Memory
	Host             unsafe.Pointer
	BufferAt, HostAt backend.Pitched
	Size             backend.Extent
}

// rect returns the buffer of m on a device, and a place in m as a place in that buffer.
func (m *Memory) rect(device int, at backend.Pitched) (backend.Buffer, backend.Pitched) {
	at.Offset += m.base
	return m.store.buffers[device], at
}

func (op *RectTransfer) declare(u *usage) { u.transfers(op.Buffer, op.Direction) }

func (op *RectTransfer) run(t *target) error {
	buffer, at := op.Buffer.rect(t.device, op.BufferAt)
	host := hostBytes(op.Host, op.HostAt.End(op.Size))
	if op.Direction == ToDevice {
		return t.stream.WriteRect(buffer, host, at, op.HostAt, op.Size)
	}
	return t.stream.ReadRect(host, buffer, op.HostAt, at, op.Size)
}

// Copy names the two objects of a copy on the device.
type Copy struct{ Src, Dst *Memory }

func (c *Copy) declare(u *usage) {
	u.reads(c.Src)
	u.writes(c.Dst)
}

// BufferCopy copies between buffers.
type BufferCopy struct {
	Copy
	SrcOffset, DstOffset, Size uint64
}

func (op *BufferCopy) run(t *target) error {
	if op.Size == 0 {
		return nil
	}
	src, dst := op.Src.span(t.device, op.SrcOffset, op.Size), op.Dst.span(t.device, op.DstOffset, op.Size)
	return t.Copy(dst.Buffer, src.Buffer, dst.Offset, src.Offset, op.Size)
}

// RectCopy copies a box between buffers.
type RectCopy struct {
	Copy
	SrcAt, DstAt backend.Pitched
	Size         backend.Extent
}

func (op *RectCopy) run(t *target) error {
	src, srcAt := op.Src.rect(t.device, op.SrcAt)
	dst, dstAt := op.Dst.rect(t.device, op.DstAt)
	return t.CopyRect(dst, src, dstAt, srcAt, op.Size)
}

// BufferFill repeats a pattern over a part of a buffer.
type BufferFill struct {
	Buffer       *Memory
	Offset, Size uint64
	// Pattern is the operation's own copy.
	Pattern []byte
}

func (op *BufferFill) declare(u *usage) { u.writes(op.Buffer) }

func (op *BufferFill) run(t *target) error {
	if op.Size == 0 {
		return nil
	}
	return t.Fill(op.Buffer.span(t.device, op.Offset, op.Size), op.Pattern)
}
