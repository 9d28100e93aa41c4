package layout

// PipeHeader starts the memory of a pipe. Kernels keep it up to date.
type PipeHeader struct {
	// Capacity counts packets, and PacketSize is the most bytes that one can have.
	Capacity, PacketSize uint32
	// Count is the number of packets that the pipe holds.
	Count uint32
	// Head and Tail are the slots to read and to write next.
	Head, Tail uint32
}

const (
	// PipeSlots is the offset of a pipe's ring of packets, which suits every type.
	PipeSlots = 128
	// MaxPipePackets bounds the capacity, so that the counters have room to overshoot.
	MaxPipePackets = 1 << 30
)
