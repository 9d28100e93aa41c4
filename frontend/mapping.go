package frontend

import (
	"sync"
	"unsafe"

	"scoria/backend"
	enum "scoria/packedenums"
)

// mappings are the parts of a memory object that the host is looking at.
type mappings struct {
	mu sync.Mutex
	// writeBacks has what unmapping must do for each mapping at a pointer, oldest first.
	writeBacks map[unsafe.Pointer][]Op
	count      uint32
}

// inPlace is the operation of mapping or unmapping where nothing is copied.
func inPlace(m *Memory) Op { return &Migration{Objects: []*Memory{m}} }

// A cacheSync is the operation of mapping or unmapping in place, where memory is not coherent.
type cacheSync struct {
	direction    Direction
	buffer       *Memory
	offset, size uint64
}

func (op *cacheSync) declare(u *usage) { u.transfers(op.buffer, op.direction) }

func (op *cacheSync) run(t *target) error {
	span := op.buffer.span(t.device, op.offset, op.size)
	if op.direction == ToDevice {
		return t.stream.Unmap(span)
	}
	return t.stream.Map(span)
}

// mapsInPlace reports whether the host can be given a part of the device's memory itself.
func (m *Memory) mapsInPlace(flags enum.MapBits, offset, size uint64) bool {
	s := m.store
	return s.direct != nil && (flags == enum.MapRead || s.buffers[0].WritableInPlace(m.base+offset, size))
}

// hostCopy returns where the host keeps its copy of the start of m.
func (m *Memory) hostCopy() (start unsafe.Pointer, err error) {
	if m.hostPtr != nil {
		return m.hostPtr, nil
	}
	s := m.store
	var host []byte
	err = m.Context.allocate(s.size, func() (err error) {
		host, err = s.hostCopy()
		return err
	})
	if err != nil {
		return nil, enum.MapFailure.Errorf("%v", err)
	}
	return unsafe.Pointer(&host[m.base]), nil
}

// mayBeConstant reports whether the host's copy may be in memory that cannot be written, such as a constant table.
func (m *Memory) mayBeConstant(flags enum.MapBits) bool {
	return flags == enum.MapRead && m.hostPtr != nil && !m.store.shared
}

// MapBuffer maps a part of a buffer or of shared virtual memory.
func (q *Queue) MapBuffer(kind enum.CommandType, m *Memory, flags enum.MapBits, offset, size uint64, order Order) (unsafe.Pointer, error) {
	if m.mapsInPlace(flags, offset, size) {
		return q.mapInPlace(kind, m, flags, offset, size, order)
	}
	start, err := m.hostCopy()
	if err != nil {
		return nil, err
	}
	pointer := unsafe.Add(start, offset)
	return q.mapMemory(kind, m, flags, pointer, order, func(d Direction) Op {
		return &BufferTransfer{Direction: d, Buffer: m, Offset: offset, Size: size, Host: pointer, spares: m.mayBeConstant(flags)}
	})
}

func (q *Queue) mapInPlace(kind enum.CommandType, m *Memory, flags enum.MapBits, offset, size uint64, order Order) (unsafe.Pointer, error) {
	pointer := unsafe.Add(unsafe.Pointer(&m.store.direct[m.base]), offset)
	if m.store.buffers[0].Coherent() {
		return q.mapMemory(kind, m, flags, pointer, order, func(Direction) Op { return inPlace(m) })
	}
	// Stale lines must go even if their content is not wanted: a write to a part of one would flush the rest.
	if flags.Any(enum.MapWriteInvalidateRegion) {
		flags = enum.MapWrite
	}
	return q.mapMemory(kind, m, flags, pointer, order, func(d Direction) Op { return &cacheSync{d, m, offset, size} })
}

// MapImage maps a box of an image. Pitches says how its pixels are laid out.
func (q *Queue) MapImage(m *Memory, flags enum.MapBits, at backend.Origin, size backend.Extent, order Order) (unsafe.Pointer, error) {
	start, err := m.hostCopy()
	if err != nil {
		return nil, err
	}
	image := m.Image
	pointer := unsafe.Add(start, image.Layout.At(at[1], at[2])+at[0]*image.Format.PixelSize())
	return q.mapMemory(enum.CommandMapImage, m, flags, pointer, order, func(d Direction) Op {
		return &ImageTransfer{Direction: d, Image: m, At: at, Size: size, Host: pointer, HostAt: image.Layout, spares: m.mayBeConstant(flags)}
	})
}

// Pitches returns the row pitch and the slice pitch of a mapped image.
func (m *Memory) Pitches() (row, slice uint64) { return m.Image.pitches() }

func (q *Queue) mapMemory(kind enum.CommandType, m *Memory, flags enum.MapBits, pointer unsafe.Pointer, order Order,
	transfer func(Direction) Op,
) (unsafe.Pointer, error) {
	fetch, writeBack := inPlace(m), inPlace(m)
	if !flags.Any(enum.MapWriteInvalidateRegion) {
		fetch = transfer(ToHost)
	}
	if flags != enum.MapRead {
		writeBack = transfer(ToDevice)
	}
	if err := q.Enqueue(kind, fetch, order); err != nil {
		return nil, err
	}
	m.mappings.add(pointer, writeBack)
	return pointer, nil
}

func (m *mappings) add(pointer unsafe.Pointer, writeBack Op) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.writeBacks == nil {
		m.writeBacks = map[unsafe.Pointer][]Op{}
	}
	m.writeBacks[pointer] = append(m.writeBacks[pointer], writeBack)
	m.count++
}

// take ends the latest mapping at a pointer, if there is one.
func (m *mappings) take(pointer unsafe.Pointer) (writeBack Op, found bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	list := m.writeBacks[pointer]
	last := len(list) - 1
	switch {
	case last < 0:
		return nil, false
	case last == 0:
		delete(m.writeBacks, pointer)
	default:
		m.writeBacks[pointer] = list[:last]
	}
	m.count--
	return list[last], true
}

// Unmap ends the mapping at a pointer.
func (q *Queue) Unmap(kind enum.CommandType, m *Memory, pointer unsafe.Pointer, order Order) error {
	writeBack, ok := m.mappings.take(pointer)
	if !ok {
		return enum.InvalidValue.Errorf("%p is not a pointer that mapping this object returned", pointer)
	}
	err := q.Enqueue(kind, writeBack, order)
	if err != nil {
		m.mappings.add(pointer, writeBack)
	}
	return err
}
