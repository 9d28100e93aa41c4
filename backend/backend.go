// Package backend declares what the OpenCL objects need from a compute API:
// devices, memory, kernels and streams of commands. It knows no OpenCL rule, and
// its implementations trust their callers to have checked sizes and ranges.
//
// # Lifetimes
//
// The caller owns every object that it makes, and releases it once. It keeps an
// object, and any host memory that it handed to a command, alive until the
// ticket that covers the last such command is done. It keeps a buffer or image
// alive as long as an image made from it, and whatever a Recording uses as long
// as the Recording, and a Device as long as anything made from it. Adapters last
// as long as the process.
//
// Host memory is always a slice of memory that does not move, such as C memory.
// Small inputs (Arg.Bytes, fill patterns, a Launch, BufferDesc.Init) are copied
// before the call returns, and may be any Go memory.
//
// # Concurrency
//
// Every method may be called from any goroutine at any time, except that the
// calls that record into one Stream or Recorder must not overlap each other.
package backend

import (
	"errors"
	"time"

	"scoria/compiler/layout"
)

// Errors wrap one of these where one applies. Any other error means that the
// device lacks the resources for the request.
var (
	ErrOutOfHostMemory   = errors.New("out of host memory")
	ErrOutOfDeviceMemory = errors.New("out of device memory")
	// ErrDeviceLost is final for a Device: every later command and wait returns it too.
	ErrDeviceLost = errors.New("device lost")
	// ErrUnsupported says that the device cannot do this in the way asked,
	// such as importing one particular range of host memory.
	ErrUnsupported = errors.New("not supported by the device")
	// ErrInvalidHandle says that a file descriptor is not what it was said to be.
	ErrInvalidHandle = errors.New("invalid external handle")
	// ErrHandleTooSmall says that external memory has fewer bytes than the object that was to be made of it.
	ErrHandleTooSmall = errors.New("the external memory is too small")
	// ErrWouldWait says that a command has not been recorded, as its stream's Patience forbids what it needs.
	ErrWouldWait = errors.New("the command would wait for the device")
	// ErrKernelFailed says that a launch has failed while it ran. So do the later commands of its stream.
	ErrKernelFailed = errors.New("failed")
	// ErrExiting is returned once the process has begun to exit.
	ErrExiting = errors.New("the process is exiting")
)

// Adapter is a device that need not have been opened.
type Adapter interface {
	// Info is cheap, and always returns the same unchanging value.
	Info() *Info
	// ImageFormats lists the formats of images of a shape, in a fixed order.
	ImageFormats(layout.ImageShape) []FormatSupport
	// Open returns the Device that the adapter's users share, to be released once
	// for each call. It makes one the first time, and after the last was lost.
	Open() (Device, error)
	// Available is false if a Device was lost and no new one can be made. It opens none otherwise.
	Available() bool
}

// Device makes the objects that commands work on.
type Device interface {
	NewBuffer(BufferDesc) (Buffer, error)
	// NewShared allocates shared virtual memory. It needs Info.SharedMemory.
	NewShared(size, align uint64) (SharedBuffer, error)
	// NewUnified makes a buffer that applications know by a pointer. It needs Target.DeviceAddresses. On the host,
	// it has a coherent Host slice, and Info.UnifiedAddresses says whether that is at its Address. Otherwise
	// it has none, and no memory of the process is at its Address, other than the buffer itself.
	NewUnified(size uint64, onHost bool) (Buffer, error)
	// NewGlobals makes a buffer holding a program's variables, relocated.
	NewGlobals(*layout.Data) (Buffer, error)
	NewImage(ImageDesc) (Image, error)
	// InitImage gives a new image its pixels, which are copied before the call returns.
	InitImage(dst Image, src []byte, srcAt Pitched) error
	// NewKernel prepares code for launching. The name is for messages.
	NewKernel(name string, code *layout.Kernel) (Kernel, error)
	NewStream(StreamOptions) (Stream, error)
	NewRecorder() (Recorder, error)
	NewSemaphore(SemaphoreDesc) (Semaphore, error)
	// Retain makes one more Release due.
	Retain()
	Release()
}

// Store keeps compiled pipelines between processes. It is safe for concurrent
// use, may forget anything, and never returns damaged data.
type Store interface {
	// Load returns what was saved under a key of hexadecimal digits, or nil.
	Load(key string) []byte
	Save(key string, data []byte)
}

var epoch = time.Now()

// Now returns the nanoseconds on a monotonic clock that is never zero. It is
// both the host timer and the device timer: timestamps are converted to it.
func Now() uint64 { return uint64(time.Since(epoch) + time.Second) }
