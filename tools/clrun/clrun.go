// Package clrun runs kernels for the tool's benchmarks and probes.
//
// A [Session] remembers its first error and does nothing after it, so a sequence of calls needs one
// check, at its end. It is meant for a short-lived process, and releases nothing.
package clrun

import (
	"errors"
	"fmt"

	"scoria/tools/cl"
)

// ErrUnsupported says that the device does not offer what the work needs.
var ErrUnsupported = errors.New("not supported")

// A Session is a context and an in-order queue on one device.
type Session struct {
	Platform cl.Platform
	Device   cl.Device
	Context  cl.Context
	Queue    cl.Queue

	err error
}

// Open starts a session on a device of the first platform.
func Open(device int) (*Session, error) {
	platform, devices, err := cl.FirstPlatform()
	if err != nil {
		return nil, err
	}
	if device < 0 || device >= len(devices) {
		return nil, fmt.Errorf("there is no device %d", device)
	}
	s := &Session{Platform: platform, Device: devices[device]}
	if s.Context, err = cl.CreateContext([]cl.Device{s.Device}); err != nil {
		return nil, err
	}
	s.Queue, err = s.Context.CreateQueue(s.Device, 0)
	return s, err
}

// Err returns the first error.
func (s *Session) Err() error { return s.err }

// Note records err, if it is the first.
func (s *Session) Note(err error) {
	if s.err == nil {
		s.err = err
	}
}

// Do calls f unless there has been an error.
func (s *Session) Do(f func() error) {
	if s.err == nil {
		s.err = f()
	}
}

// Make is [Session.Do] for a call with a result, which is zero after an error.
func Make[T any](s *Session, f func() (T, error)) (result T) {
	if s.err == nil {
		result, s.err = f()
	}
	return result
}

// Need records [ErrUnsupported] unless the device has an extension or an OpenCL C feature.
func (s *Session) Need(name string) {
	if !s.Device.Has(name) {
		s.Note(fmt.Errorf("%s is %w", name, ErrUnsupported))
	}
}

// Build builds a program.
func (s *Session) Build(source, options string) cl.Program {
	program := Make(s, func() (cl.Program, error) { return s.Context.CreateProgram(source) })
	s.Do(func() error { return program.Build(options) })
	return program
}

// Kernel creates a kernel and sets its first arguments.
func (s *Session) Kernel(program cl.Program, name string, args ...cl.Arg) cl.Kernel {
	kernel := Make(s, func() (cl.Kernel, error) { return program.CreateKernel(name) })
	s.Do(func() error { return kernel.SetArgs(args...) })
	return kernel
}

// Launch queues a kernel.
func (s *Session) Launch(kernel cl.Kernel, r cl.Range) {
	s.Do(func() error { return s.Queue.Launch(kernel, r) })
}

// Finish waits for the queue.
func (s *Session) Finish() { s.Do(s.Queue.Finish) }

// Buffer creates a buffer that holds a copy of values.
func Buffer[T any](s *Session, values []T) cl.Mem {
	data := cl.Bytes(values)
	return Make(s, func() (cl.Mem, error) { return s.Context.CreateBuffer(cl.MEM_COPY_HOST_PTR, len(data), data) })
}

// Read returns the first n values of a buffer, or n zeros after an error.
func Read[T any](s *Session, buffer cl.Mem, n int) []T {
	values := make([]T, n)
	s.Do(func() error { return s.Queue.ReadBuffer(buffer, 0, cl.Bytes(values)) })
	return values
}

// Image creates a 2D image that holds a copy of pixels.
func (s *Session) Image(flags uint64, format cl.ImageFormat, width, height int, pixels []byte) cl.Mem {
	if supported, err := cl.Info[uint32](s.Device, cl.DEVICE_IMAGE_SUPPORT); err == nil && supported == 0 {
		s.Note(fmt.Errorf("images are %w", ErrUnsupported))
	}
	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: width, Height: height}
	return Make(s, func() (cl.Mem, error) { return s.Context.CreateImage(flags|cl.MEM_COPY_HOST_PTR, format, desc, pixels) })
}
