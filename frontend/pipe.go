package frontend

import (
	"unsafe"

	"scoria/backend"
	"scoria/compiler/layout"
	enum "scoria/packedenums"
)

const (
	// These two are only reported: nothing limits either.
	maxPipeArgs     = 16
	maxReservations = 16
	// MaxPacketSize bounds the packets of a pipe.
	MaxPacketSize = 1 << 16
	// PipeFlags are those of a pipe that is made with none, and all that one can have.
	PipeFlags = enum.MemReadWrite | enum.MemHostNoAccess
)

// HasPipes reports whether the device supports pipes.
func (d *Device) HasPipes() bool { return d.compiles("__opencl_c_pipes") }

func pipeLimit(limit uint32) func(*Device) Answer {
	return func(d *Device) Answer { return u32(when(d.HasPipes(), limit)) }
}

// PipeSize returns the memory that a pipe takes.
func PipeSize(packetSize, capacity uint32) uint64 {
	return layout.PipeSlots + uint64(packetSize)*uint64(capacity)
}

// NewPipe makes an empty pipe.
func NewPipe(c *Context, flags enum.MemBits, packetSize, capacity uint32) (*Memory, error) {
	header := layout.PipeHeader{Capacity: capacity, PacketSize: packetSize}
	size := PipeSize(packetSize, capacity)
	store, err := c.newBufferStorage(0, backend.BufferDesc{Size: size, Init: hostBytes(unsafe.Pointer(&header), uint64(unsafe.Sizeof(header)))})
	if err != nil {
		return nil, err
	}
	m := newMemory(c, enum.MemObjectPipe, flags|when(flags == 0, PipeFlags), size, store)
	m.pipe = header
	return published(m, c.handles)
}

// IsPipe reports whether m is a pipe.
func (m *Memory) IsPipe() bool { return m.Type == enum.MemObjectPipe }

var pipeQueries = queries[*Memory]{
	enum.PipePacketSize: func(m *Memory) Answer { return u32(m.pipe.PacketSize) },
	enum.PipeMaxPackets: func(m *Memory) Answer { return u32(m.pipe.Capacity) },
	enum.PipeProperties: fixed[*Memory](nil),
}

// PipeInfo answers clGetPipeInfo.
func (m *Memory) PipeInfo(name enum.PipeInfo) (Answer, error) { return ask(pipeQueries, m, name) }
