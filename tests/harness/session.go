package harness

import (
	"runtime"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tools/cl"
)

// opened is set once a test has found a device, which means that Vulkan is running.
var opened atomic.Bool

// A Session is a context and an in-order queue on the first device. Its methods fail the test on
// any error, and what they create is released when the test ends.
type Session struct {
	T        testing.TB
	Platform cl.Platform
	Device   cl.Device
	Context  cl.Context
	Queue    cl.Queue
}

// Open starts a session that lasts as long as t.
func Open(t testing.TB) *Session {
	t.Helper()
	watchLayers(t)
	platforms, err := cl.Platforms()
	require.NoError(t, err)
	require.Len(t, platforms, 1, "the loader should list the library under test, and only that")
	devices, err := platforms[0].Devices(cl.DEVICE_TYPE_ALL)
	require.NoError(t, err)
	require.NotEmpty(t, devices)
	opened.Store(true)

	s := &Session{T: t, Platform: platforms[0], Device: devices[0]}
	s.Context, err = cl.CreateContext(devices[:1])
	s.Own(s.Context, err)
	s.Queue = s.NewQueue(0)
	return s
}

// Own requires that object was created without error, and releases it when the test ends.
func (s *Session) Own(object cl.Object, err error) {
	s.T.Helper()
	require.NoError(s.T, err)
	s.T.Cleanup(func() { assert.NoError(s.T, object.Release()) })
}

// Need skips the test unless the device has all these extensions or OpenCL C features.
func (s *Session) Need(names ...string) {
	s.T.Helper()
	for _, name := range names {
		if !s.Device.Has(name) {
			s.T.Skipf("the device lacks %s", name)
		}
	}
}

// NewQueue creates another queue, with the given QUEUE_ bits.
func (s *Session) NewQueue(bits uint64) cl.Queue {
	s.T.Helper()
	queue, err := s.Context.CreateQueue(s.Device, bits)
	s.Own(queue, err)
	return queue
}

// Program builds source.
func (s *Session) Program(source, options string) cl.Program {
	s.T.Helper()
	program, err := s.Context.CreateProgram(source)
	s.Own(program, err)
	require.NoError(s.T, program.Build(options))
	return program
}

// Kernel builds source, which must hold exactly one kernel, and returns that kernel.
func (s *Session) Kernel(source, options string) cl.Kernel {
	s.T.Helper()
	kernels, err := s.Program(source, options).CreateKernels()
	require.NoError(s.T, err)
	require.Len(s.T, kernels, 1)
	s.Own(kernels[0], nil)
	return kernels[0]
}

// KernelOf returns one kernel of a built program.
func (s *Session) KernelOf(program cl.Program, name string) cl.Kernel {
	s.T.Helper()
	kernel, err := program.CreateKernel(name)
	s.Own(kernel, err)
	return kernel
}

// Launch sets the kernel's arguments, runs it and waits for it.
func (s *Session) Launch(kernel cl.Kernel, r cl.Range, args ...cl.Arg) {
	s.T.Helper()
	require.NoError(s.T, kernel.SetArgs(args...))
	var done cl.Event
	require.NoError(s.T, s.Queue.Launch(kernel, r, cl.Signal(&done)))
	require.NoError(s.T, cl.Wait(done))
	require.NoError(s.T, done.Release())
}

// Run builds source with no options and launches its one kernel.
func (s *Session) Run(source string, r cl.Range, args ...cl.Arg) {
	s.T.Helper()
	s.Launch(s.Kernel(source, ""), r, args...)
}

// Keep holds host memory until the test ends, for non-blocking commands and MEM_USE_HOST_PTR.
func (s *Session) Keep(host []byte) []byte {
	s.T.Cleanup(func() { runtime.KeepAlive(host) })
	return host
}

// Buffer creates a buffer that holds a copy of values.
func Buffer[T any](s *Session, values []T) cl.Mem {
	s.T.Helper()
	data := cl.Bytes(values)
	buffer, err := s.Context.CreateBuffer(cl.MEM_COPY_HOST_PTR, len(data), data)
	s.Own(buffer, err)
	return buffer
}

// Zeros creates a buffer of n zero values.
func Zeros[T any](s *Session, n int) cl.Mem {
	s.T.Helper()
	return Buffer(s, make([]T, n))
}

// Read returns the whole of a buffer.
func Read[T any](s *Session, buffer cl.Mem) []T {
	s.T.Helper()
	data := make([]byte, Info[int](s, buffer, cl.MEM_SIZE))
	require.NoError(s.T, s.Queue.ReadBuffer(buffer, 0, data))
	return cl.Slice[T](data)
}

// Compute runs the one kernel of source over n work-items. Its first argument is a buffer of n
// zero values, which is returned; args are the others.
func Compute[T any](s *Session, source string, n int, args ...cl.Arg) []T {
	s.T.Helper()
	out := Zeros[T](s, n)
	s.Run(source, cl.Global(n), append([]cl.Arg{out}, args...)...)
	return Read[T](s, out)
}

// Info is [cl.Info] for a query that must succeed.
func Info[T any](s *Session, of cl.Queryable, param uint32) T {
	s.T.Helper()
	value, err := cl.Info[T](of, param)
	require.NoError(s.T, err)
	return value
}

// InfoString is [cl.InfoString] for a query that must succeed.
func InfoString(s *Session, of cl.Queryable, param uint32) string {
	s.T.Helper()
	text, err := cl.InfoString(of, param)
	require.NoError(s.T, err)
	return text
}
