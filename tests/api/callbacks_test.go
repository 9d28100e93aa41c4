package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// returns requires that a call ends, and succeeds.
func returns(t *testing.T, call func() error) {
	t.Helper()
	result := make(chan error, 1)
	go func() { result <- call() }()
	require.NoError(t, receive(t, result))
}

// stuckCallback returns a function that blocks until the test ends, and a channel that tells when it has begun to.
func stuckCallback(t *testing.T) (callback func(), entered <-chan struct{}) {
	begun, freed := make(chan struct{}), make(chan struct{})
	t.Cleanup(func() { close(freed) })
	return func() {
		close(begun)
		<-freed
	}, begun
}

func (w *world) newSemaphore(properties ...any) uintptr {
	list := append([]any{cl.SEMAPHORE_TYPE_KHR, cl.SEMAPHORE_TYPE_BINARY_KHR}, properties...)
	s := w.do("clCreateSemaphoreWithPropertiesKHR context list ERR", w.Context, w.words(append(list, 0)...))
	w.t.Cleanup(func() { w.do("clReleaseSemaphoreKHR semaphore", s) })
	return s
}

func (w *world) await(q cl.Queue, s uintptr) {
	w.do("clEnqueueWaitSemaphoresKHR queue count list payloads WAIT", q, 1, w.words(s), nil)
}

func (w *world) signal(q cl.Queue, s uintptr) {
	w.do("clEnqueueSignalSemaphoresKHR queue count list payloads WAIT", q, 1, w.words(s), nil)
}

func TestCommandsDoNotWaitForAnEventCallback(t *testing.T) {
	w := newWorld(t)
	gate, s := userEvent(w.Session), w.newSemaphore()
	stuck, entered := stuckCallback(t)
	require.NoError(t, gate.OnStatus(cl.COMPLETE, func(int32) { stuck() }))
	require.NoError(t, gate.SetStatus(cl.COMPLETE))
	receive(t, entered)

	w.await(w.Queue, s)
	w.signal(w.NewQueue(0), s)
	returns(t, w.Queue.Finish)

	if harness.Info[uint64](w.Session, w.Device, cl.DEVICE_SVM_CAPABILITIES) == 0 {
		return
	}
	doomed := must(w.Context.SVMAlloc(0, 4, 0))(t)
	w.do("clEnqueueSVMFree queue count list function data WAIT", w.Queue, 1, w.words([]byte(doomed)), nil, nil)
	returns(t, w.Queue.Finish)
}

func TestCommandsDoNotWaitForADestructorCallback(t *testing.T) {
	s := harness.Open(t)
	k, kept, gate, other := s.Kernel(appendDigit, ""), harness.Zeros[uint32](s, 1), userEvent(s), s.NewQueue(0)
	doomed := must(s.Context.CreateBuffer(0, 4, nil))(t)
	stuck, entered := stuckCallback(t)
	require.NoError(t, doomed.OnDestroy(stuck))
	enqueueDigit(s, s.Queue, k, doomed, 9, gate)
	enqueueDigit(s, other, k, kept, 2, enqueueDigit(s, s.Queue, k, kept, 1))
	require.NoError(t, doomed.Release())
	require.NoError(t, gate.SetStatus(cl.COMPLETE))
	returns(t, other.Finish)
	returns(t, s.Queue.Finish)
	receive(t, entered)
	assert.Equal(t, []uint32{12}, harness.Read[uint32](s, kept))
}
