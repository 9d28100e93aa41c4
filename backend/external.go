package backend

// HandleKind is a way to share an object with another API or process.
type HandleKind uint8

// The kinds of handle.
const (
	NoHandle HandleKind = iota
	OpaqueFD
	DMABuf
	SyncFD
	HardwareBuffer
)

// Foreign reports whether such memory may be shared with other devices, such as cameras.
// Its content comes with it, and is there only between a Stream.Handover and the next.
func (k HandleKind) Foreign() bool { return k == DMABuf || k == HardwareBuffer }

// Handle is a file descriptor for a shared object. A successful import takes
// the descriptor over; after a failure it is still the caller's.
type Handle struct {
	Kind HandleKind
	FD   int
	// Address is that of an AHardwareBuffer, in place of FD. An import adds a reference.
	Address uintptr
	// HostConsistent makes Stream.Handover of a DMABuf buffer maintain the CPU's caches too.
	HostConsistent bool
}

// Semaphore is a binary semaphore that streams and other APIs signal and await.
// Each Await must be recorded after the Signal that it consumes.
type Semaphore interface {
	// Export returns a new file descriptor, which the caller owns. For SyncFD
	// it consumes a signal that has been recorded.
	Export(HandleKind) (int, error)
	// Import replaces the semaphore's state by the handle's.
	Import(Handle) error
	Release()
}

// SemaphoreDesc describes a new semaphore, which is not signalled unless imported.
type SemaphoreDesc struct {
	Import Handle
	// Export is the kind of handle that Semaphore.Export will be asked for, if any.
	Export HandleKind
}
