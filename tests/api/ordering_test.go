package api

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// appendDigit makes the order of launches visible in one number.
const appendDigit = `kernel void append(global uint *p, uint digit) { p[get_global_id(0)] = p[get_global_id(0)] * 10 + digit; }`

// patience bounds waits for things that must happen without another call.
const patience = 30 * time.Second

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case v := <-from:
		return v
	case <-time.After(patience):
		require.FailNow(t, "nothing arrived")
		panic("unreachable")
	}
}

func enqueueDigit(s *harness.Session, q cl.Queue, k cl.Kernel, m cl.Mem, digit uint32, after ...cl.Event) cl.Event {
	var e cl.Event
	require.NoError(s.T, k.SetArgs(m, cl.Value(digit)))
	require.NoError(s.T, q.Launch(k, cl.Global(1), cl.After(after...), cl.Signal(&e)))
	s.Own(e, nil)
	return e
}

func statusOf(t *testing.T, e cl.Event) int32 {
	t.Helper()
	status, err := e.Status()
	require.NoError(t, err)
	return status
}

func TestUserEventHoldsAnInOrderQueue(t *testing.T) {
	s := harness.Open(t)
	k, m, gate := s.Kernel(appendDigit, ""), harness.Zeros[uint32](s, 1), userEvent(s)
	enqueueDigit(s, s.Queue, k, m, 1, gate)
	last := enqueueDigit(s, s.Queue, k, m, 2)
	require.NoError(t, cl.Wait(enqueueDigit(s, s.NewQueue(0), k, m, 3)), "another queue is not held")
	assert.EqualValues(t, cl.QUEUED, statusOf(t, last))
	require.NoError(t, gate.SetStatus(cl.COMPLETE))
	assert.Equal(t, []uint32{312}, harness.Read[uint32](s, m))
}

func TestOutOfOrderQueueLetsReadyCommandsPassUntilABarrier(t *testing.T) {
	s := harness.Open(t)
	q := s.NewQueue(cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
	k, m, gate := s.Kernel(appendDigit, ""), harness.Zeros[uint32](s, 1), userEvent(s)
	enqueueDigit(s, q, k, m, 1, gate)
	require.NoError(t, cl.Wait(enqueueDigit(s, q, k, m, 2)))
	require.NoError(t, q.Barrier())
	last := enqueueDigit(s, q, k, m, 3)
	assert.EqualValues(t, cl.QUEUED, statusOf(t, last))
	require.NoError(t, gate.SetStatus(cl.COMPLETE))
	require.NoError(t, q.Finish())
	assert.Equal(t, []uint32{213}, harness.Read[uint32](s, m))
}

func TestFailureReachesDependantsOnly(t *testing.T) {
	s := harness.Open(t)
	k, m, gate := s.Kernel(appendDigit, ""), harness.Zeros[uint32](s, 1), userEvent(s)
	direct := enqueueDigit(s, s.Queue, k, m, 1, gate)
	indirect := enqueueDigit(s, s.NewQueue(0), k, m, 2, direct)
	enqueueDigit(s, s.Queue, k, m, 3)
	reported := make(chan int32, 1)
	require.NoError(t, indirect.OnStatus(cl.COMPLETE, func(status int32) { reported <- status }))
	require.NoError(t, gate.SetStatus(-1234))

	assert.ErrorIs(t, cl.Wait(indirect), cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
	assert.Negative(t, receive(t, reported))
	assert.EqualValues(t, -1234, statusOf(t, gate))
	assert.ErrorIs(t, s.Queue.ReadBuffer(m, 0, make([]byte, 4), cl.After(direct)), cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
	assert.Equal(t, []uint32{3}, harness.Read[uint32](s, m))
}

func TestCallbacksComeInOrderWithoutAnotherCallAndMayCallBack(t *testing.T) {
	s := harness.Open(t)
	k, m, gate, second := s.Kernel(appendDigit, ""), harness.Zeros[uint32](s, 1), userEvent(s), userEvent(s)
	e := enqueueDigit(s, s.Queue, k, m, 1, gate)
	last := enqueueDigit(s, s.Queue, k, m, 2, second)
	seen := make(chan int32, 4)
	for _, status := range []int32{cl.COMPLETE, cl.SUBMITTED, cl.RUNNING} {
		require.NoError(t, e.OnStatus(status, func(got int32) { seen <- got }))
	}
	require.NoError(t, e.OnStatus(cl.COMPLETE, func(int32) { assert.NoError(t, second.SetStatus(cl.COMPLETE)) }))
	require.NoError(t, last.OnStatus(cl.COMPLETE, func(int32) { seen <- 99 }))
	require.NoError(t, gate.SetStatus(cl.COMPLETE))
	for _, want := range []int32{cl.SUBMITTED, cl.RUNNING, cl.COMPLETE, 99} {
		assert.Equal(t, want, receive(t, seen))
	}
}

func TestHostMemoryIsOrderedAcrossQueues(t *testing.T) {
	s := harness.Open(t)
	src, dst, host := harness.Zeros[uint32](s, 1), harness.Zeros[uint32](s, 1), s.Keep(make([]byte, 4))
	enqueueDigit(s, s.Queue, s.Kernel(appendDigit, ""), src, 7)
	var read cl.Event
	require.NoError(t, s.Queue.ReadBuffer(src, 0, host, cl.NonBlocking(), cl.Signal(&read)))
	s.Own(read, nil)
	require.NoError(t, s.NewQueue(0).WriteBuffer(dst, 0, host, cl.After(read)))
	assert.Equal(t, []uint32{7}, harness.Read[uint32](s, dst))
}

func TestProfilingTimesAreInOrderAndOnTheHostsClock(t *testing.T) {
	s := harness.Open(t)
	q, m := s.NewQueue(cl.QUEUE_PROFILING_ENABLE), harness.Zeros[uint32](s, 1)
	w := &world{Session: s, t: t}
	now := func() uint64 {
		at := new(uint64)
		require.NoError(t, cl.Call("clGetHostTimer", uintptr(s.Device), w.word(at)))
		return *at
	}
	times := []uint64{now()}
	e := enqueueDigit(s, q, s.Kernel(appendDigit, ""), m, 1)
	require.NoError(t, cl.Wait(e))
	for name := uint32(cl.PROFILING_COMMAND_QUEUED); name <= cl.PROFILING_COMMAND_COMPLETE; name++ {
		times = append(times, harness.Info[uint64](s, e.Profiling(), name))
	}
	times = append(times, now())
	assert.True(t, slices.IsSorted(times), "%v", times)
}

// checkRandomOrder spreads launches over queues and gates, each following the last one
// that used its buffer, and compares the buffers with the same sums done in order.
func checkRandomOrder(t *testing.T, s *harness.Session, queues []cl.Queue) {
	k := s.Kernel(appendDigit, "")
	rapid.Check(t, func(r *rapid.T) {
		buffers := []cl.Mem{harness.Zeros[uint32](s, 1), harness.Zeros[uint32](s, 1)}
		var (
			want  [2]uint32
			last  [2][]cl.Event
			gates []cl.Event
		)
		for range rapid.IntRange(1, 12).Draw(r, "launches") {
			b, digit := rapid.IntRange(0, 1).Draw(r, "buffer"), rapid.Uint32Range(1, 9).Draw(r, "digit")
			after := last[b]
			if rapid.IntRange(0, 3).Draw(r, "gated") == 0 {
				gates = append(gates, userEvent(s))
				after = append(after, gates[len(gates)-1])
			}
			last[b] = []cl.Event{enqueueDigit(s, rapid.SampledFrom(queues).Draw(r, "queue"), k, buffers[b], digit, after...)}
			want[b] = want[b]*10 + digit
		}
		for _, gate := range rapid.Permutation(gates).Draw(r, "gates") {
			require.NoError(r, gate.SetStatus(cl.COMPLETE))
		}
		for b, m := range buffers {
			var got [1]uint32
			require.NoError(r, s.Queue.ReadBuffer(m, 0, cl.Bytes(got[:]), cl.After(last[b]...)))
			require.Equal(r, want[b], got[0])
		}
	})
}

func TestRandomDependenciesAcrossQueues(t *testing.T) {
	s := harness.Open(t)
	checkRandomOrder(t, s, []cl.Queue{s.Queue, s.NewQueue(0), s.NewQueue(cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)})
}

func TestThreadsShareAQueue(t *testing.T) {
	s := harness.Open(t)
	p := s.Program(appendDigit, "")
	var threads sync.WaitGroup
	for thread := range uint32(8) {
		k := s.KernelOf(p, "append")
		threads.Go(func() {
			for range 40 {
				assert.NoError(t, appendTwice(s, k, thread))
			}
		})
	}
	threads.Wait()
}

func appendTwice(s *harness.Session, k cl.Kernel, digit uint32) error {
	m, err := s.Context.CreateBuffer(cl.MEM_COPY_HOST_PTR, 4, make([]byte, 4))
	if err != nil {
		return err
	}
	gate, err := s.Context.CreateUserEvent()
	got := make([]uint32, 1)
	err = errors.Join(err, k.SetArgs(m, cl.Value(digit)), s.Queue.Launch(k, cl.Global(1), cl.After(gate)), s.Queue.Launch(k, cl.Global(1)),
		gate.SetStatus(cl.COMPLETE), gate.Release(), s.Queue.ReadBuffer(m, 0, cl.Bytes(got)), m.Release())
	if err == nil && got[0] != 11*digit {
		return fmt.Errorf("got %d, want %d", got[0], 11*digit)
	}
	return err
}
