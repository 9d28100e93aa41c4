package backend

// Commands are the operations that involve only device memory. They take
// effect in the order recorded, as far as anyone can observe. Sizes are not
// zero. A command that returns an error may have been carried out in part.
type Commands interface {
	Copy(dst, src Buffer, dstOffset, srcOffset, size uint64) error
	// CopyRect copies a box whose width is in bytes.
	CopyRect(dst, src Buffer, dstAt, srcAt Pitched, size Extent) error
	// Fill repeats a pattern whose length is a power of two that divides the
	// span's offset and size.
	Fill(dst Span, pattern []byte) error

	CopyImage(dst, src Image, dstAt, srcAt Origin, size Extent) error
	// The pixels are tightly packed in the buffer.
	CopyBufferToImage(dst Image, src Buffer, dstAt Origin, srcOffset uint64, size Extent) error
	CopyImageToBuffer(dst Buffer, src Image, dstOffset uint64, srcAt Origin, size Extent) error
	FillImage(dst Image, at Origin, size Extent, color Color) error

	// Launch may compile a pipeline, unless Kernel.Prepare has lately done so.
	Launch(*Launch) error
}

// Ticket stands for a prefix of one stream's commands. Tickets never decrease,
// neighbouring commands often share one, and ticket 0 is always done.
type Ticket uint64

// Patience says whether a stream's commands may wait for the device.
type Patience uint8

const (
	// Patient commands may wait.
	Patient Patience = iota
	// Impatient commands that involve the host may return ErrWouldWait instead, and the caller heeds Crowded.
	Impatient
	// Awaited is Impatient for a caller who would wait for the command anyway, and so loses nothing by ErrWouldWait.
	Awaited
)

// Stream runs commands in order. They are recorded on the caller's thread, and
// sent to the device in batches: on Flush or Wait, or earlier.
//
// The order covers host memory too: a Write sees what an earlier Read stores,
// and what an earlier command leaves in a Host slice. A transfer may therefore
// wait until earlier commands are done, and so may a large one.
type Stream interface {
	Commands

	// SetPatience applies to later commands. At first it is Patient.
	SetPatience(Patience)
	// Crowded reports whether the stream is so far ahead of the device that the next command should wait.
	Crowded() bool

	Read(dst []byte, src Buffer, offset uint64) error
	Write(dst Buffer, offset uint64, src []byte) error
	// The box's width is in bytes.
	ReadRect(dst []byte, src Buffer, dstAt, srcAt Pitched, size Extent) error
	WriteRect(dst Buffer, src []byte, dstAt, srcAt Pitched, size Extent) error
	// Row steps along the second dimension of size, and Slice along the third.
	// So for a 1D array, Row is what OpenCL calls the slice pitch.
	ReadImage(dst []byte, src Image, dstAt Pitched, srcAt Origin, size Extent) error
	WriteImage(dst Image, src []byte, dstAt Origin, srcAt Pitched, size Extent) error
	// ReadChanges and ReadImageChanges are Read and ReadImage for host memory that may
	// be read-only. They store nothing if it has that content already.
	ReadChanges(dst []byte, src Buffer, offset uint64) error
	ReadImageChanges(dst []byte, src Image, dstAt Pitched, srcAt Origin, size Extent) error
	// CopyHost copies host memory in order with the other commands.
	CopyHost(dst, src []byte) error
	// Map and Unmap are for a Host slice that is not coherent. Map makes a span of it show what
	// earlier commands wrote, once the next Ticket is done. Unmap shows later commands what the
	// host has written to the span since.
	Map(Span) error
	Unmap(Span) error

	// Replay runs a recording, which may be running already.
	Replay(Recording) error
	// After makes later commands follow a ticket of a stream of the same device.
	// It counts as a command: the next Ticket is done only once that one is.
	After(Stream, Ticket) error
	// Signal and Await flush the stream.
	Signal(Semaphore) error
	Await(Semaphore) error
	// Handover takes an imported buffer or image from its other users, or gives it back. One of the two is nil.
	Handover(buffer Buffer, image Image, acquire bool) error
	// Stamp notes when the earlier commands have finished, on the clock of Now.
	// The time is in *at once the next Ticket is done. It is no earlier than
	// this call or the stream's previous stamp.
	Stamp(at *uint64) error

	// Ticket covers every command recorded so far. It is cheap, and flushes nothing.
	Ticket() Ticket
	// Flush sends the recorded commands to the device.
	Flush() error
	// Poll returns the latest ticket that is done, without blocking or flushing.
	// Done includes the host's part: data read back, printed text and stamps.
	// That part happens only within calls on the stream, so call Poll or Wait.
	//
	// An error from Flush, Poll or Wait means that commands were lost. Those past
	// the returned ticket have failed, and the stream refuses any more.
	Poll() (Ticket, error)
	// Wait flushes if it must, and returns when the ticket is done. Other
	// goroutines can record and wait meanwhile.
	Wait(Ticket) error
	// Release waits for the stream's commands and frees it.
	Release()
}

// StreamOptions configure a new stream.
type StreamOptions struct {
	// Print takes the printf output of each launch, and whether all of it
	// fitted. It must not call the stream. If nil, text goes to C's stdout.
	Print func(text []byte, complete bool)
	// Priority decides how far ahead of the device the stream may get, and so how long it can keep others waiting.
	Priority Priority
}

// Priority ranks the streams of a device.
type Priority int8

// The priorities.
const (
	LowPriority Priority = iota - 1
	NormalPriority
	HighPriority
)

// Recorder collects commands to be run many times.
type Recorder interface {
	Commands
	Recording
	// Finish ends recording. After it the Recorder can be given to Stream.Replay.
	Finish() error
}

// Recording is a finished Recorder.
type Recording interface {
	Release()
}
