package validation

import (
	"scoria/compiler/layout"
	"scoria/frontend"
	enum "scoria/packedenums"
)

// CreatePipe checks clCreatePipe.
func CreatePipe(c *frontend.Context, flags enum.MemBits, packetSize, capacity uint32, props frontend.Properties) error {
	switch {
	case c == nil:
		return Context(c)
	case !c.Any((*frontend.Device).HasPipes):
		return enum.InvalidOperation.Errorf("no device of the context has pipes")
	case props.Raw != nil:
		return enum.InvalidValue.Errorf("properties is not null")
	case flags&^frontend.PipeFlags != 0:
		return onlyFlags(flags, frontend.PipeFlags)
	case packetSize == 0 || packetSize > frontend.MaxPacketSize || capacity == 0:
		return enum.InvalidPipeSize.Errorf("a pipe cannot have %d packets of %d bytes", capacity, packetSize)
	case capacity > layout.MaxPipePackets || allocationSize(c, frontend.PipeSize(packetSize, capacity)) != nil:
		return enum.MemObjectAllocationFailure.Errorf("%d packets of %d bytes are more than CL_DEVICE_MAX_MEM_ALLOC_SIZE, or than %d packets",
			capacity, packetSize, layout.MaxPipePackets)
	}
	return nil
}

// Pipe checks the handle of a pipe.
func Pipe(m *frontend.Memory) error {
	if m != nil && !m.IsPipe() {
		return enum.InvalidMemObject.Errorf("the memory object is not a pipe")
	}
	return Memory(m)
}
