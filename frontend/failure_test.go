package frontend

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	enum "scoria/packedenums"
)

// These tests need a device that finishes, fails and runs out of memory on cue,
// so they use a stand-in for the back end. It embeds the interfaces, and has only
// the methods that are called.

type fakeDevice struct {
	backend.Device
	backend.Adapter
	// live counts buffers, streams and handles, and room the buffers that still fit.
	live, room atomic.Int32
	lastHandle atomic.Uintptr
}

func (*fakeDevice) Info() *backend.Info             { return &backend.Info{} }
func (d *fakeDevice) Open() (backend.Device, error) { return d, nil }

func (*fakeDevice) Available() bool { return true }
func (*fakeDevice) Release()        {}

type fakeHandles struct{ *fakeDevice }

func (h fakeHandles) Close(uintptr) { h.live.Add(-1) }

func (h fakeHandles) Open(*Object) (uintptr, error) {
	h.live.Add(1)
	return h.lastHandle.Add(1), nil
}

type fakeBuffer struct {
	backend.Buffer
	device *fakeDevice
}

func (d *fakeDevice) NewBuffer(backend.BufferDesc) (backend.Buffer, error) {
	if d.room.Load() == 0 {
		return nil, backend.ErrOutOfDeviceMemory
	}
	d.room.Add(-1)
	d.live.Add(1)
	return &fakeBuffer{device: d}, nil
}

func (*fakeBuffer) Host() []byte { return nil }

func (b *fakeBuffer) Release() {
	b.device.room.Add(1)
	b.device.live.Add(-1)
}

// A fakeStream gives each fill a ticket, and finishes nothing until it is told to.
type fakeStream struct {
	backend.Stream
	device *fakeDevice

	changed        *sync.Cond
	recorded, done backend.Ticket
	refusal, lost  error
	// crowded sends commands to the backlog, and eager finishes whatever is awaited.
	crowded, eager bool
}

func (d *fakeDevice) NewStream(backend.StreamOptions) (backend.Stream, error) {
	d.live.Add(1)
	return &fakeStream{device: d, changed: sync.NewCond(new(sync.Mutex))}, nil
}

func (s *fakeStream) with(change func()) {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	change()
	s.changed.Broadcast()
}

func (s *fakeStream) Fill(backend.Span, []byte) (err error) {
	s.with(func() {
		if err = s.refusal; err == nil {
			s.recorded++
		}
	})
	return err
}

func (s *fakeStream) Crowded() (crowded bool) {
	s.with(func() { crowded = s.crowded })
	return crowded
}

func (s *fakeStream) Ticket() (t backend.Ticket) {
	s.with(func() { t = s.recorded })
	return t
}

func (s *fakeStream) Poll() (t backend.Ticket, err error) {
	s.with(func() { t, err = s.done, s.lost })
	return t, err
}

func (s *fakeStream) Wait(t backend.Ticket) error {
	s.changed.L.Lock()
	defer s.changed.L.Unlock()
	if s.eager {
		s.done = max(s.done, t)
	}
	for s.done < t && s.lost == nil {
		s.changed.Wait()
	}
	return when(s.done < t, s.lost)
}

func (*fakeStream) SetPatience(backend.Patience) {}
func (*fakeStream) Flush() error                 { return nil }
func (s *fakeStream) Release()                   { s.device.live.Add(-1) }

// A rig is a queue and a buffer on a fake device. At the end it checks that nothing has leaked.
type rig struct {
	t       *testing.T
	context *Context
	queue   *Queue
	stream  *fakeStream
	buffer  *Memory
	reports []string
	owned   []*Object
}

func withRig(t *testing.T, test func(*rig)) {
	t.Setenv("SCORIA_CACHE_DIR", "off")
	synctest.Test(t, func(t *testing.T) {
		device, r := new(fakeDevice), &rig{t: t}
		device.room.Store(1)
		p, err := NewPlatform(fakeHandles{device}, func(backend.Store) ([]backend.Adapter, error) { return []backend.Adapter{device}, nil })
		require.NoError(t, err)
		devices := p.devices()
		permanent := device.live.Load()
		r.context, err = NewContext(devices, Properties{}, ContextHooks{Notify: func(m string) { r.reports = append(r.reports, m) }})
		require.NoError(t, err)
		r.queue, err = NewQueue(r.context, devices[0], 0, Properties{})
		require.NoError(t, err)
		r.stream = r.queue.stream.(*fakeStream)
		r.buffer, err = NewBuffer(r.context, Properties{}, 0, 4, nil)
		require.NoError(t, err)

		test(r)
		for _, o := range append(r.owned, &r.context.Object, &r.queue.Object, &r.buffer.Object) {
			assert.True(t, o.Release())
		}
		synctest.Wait()
		assert.Equal(t, permanent, device.live.Load(), "objects are left")
	})
}

func (r *rig) fill(after ...*Event) (e *Event, err error) {
	c := r.queue.newCommand(enum.CommandFillBuffer)
	c.op = &BufferFill{Buffer: r.buffer, Size: 4}
	c.op.declare(&c.usage)
	if err = r.queue.enqueue(c, Order{Wait: after, Event: new(uintptr)}, &e); err == nil {
		r.owned = append(r.owned, &e.Object)
		e.drop()
	}
	return e, err
}

func (r *rig) mustFill(after ...*Event) *Event {
	e, err := r.fill(after...)
	require.NoError(r.t, err)
	return e
}

func (r *rig) gate() *Event {
	e, err := NewUserEvent(r.context)
	require.NoError(r.t, err)
	r.owned = append(r.owned, &e.Object)
	return e
}

func TestLostDeviceWakesEveryWaiter(t *testing.T) {
	withRig(t, func(r *rig) {
		finished, running, gate := r.mustFill(), r.mustFill(), r.gate()
		held := r.mustFill(running, gate)
		require.NoError(r.t, gate.SetStatus(enum.Success))
		var waiters sync.WaitGroup
		for _, e := range []*Event{running, held} {
			waiters.Go(func() {
				assert.Equal(r.t, enum.ExecStatusErrorForEventsInWaitList, enum.CodeOf(WaitForEvents([]*Event{e})))
			})
		}
		waiters.Go(func() { assert.Equal(r.t, enum.OutOfResources, enum.CodeOf(r.queue.Finish())) })
		synctest.Wait()
		r.stream.with(func() { r.stream.done, r.stream.lost = 1, backend.ErrDeviceLost })
		waiters.Wait()
		synctest.Wait()
		assert.NoError(r.t, WaitForEvents([]*Event{finished}))
		assert.Equal(r.t, []string{"device lost"}, r.reports)
	})
}

func TestRefusedCommandFailsItsCallOrItsEvent(t *testing.T) {
	withRig(t, func(r *rig) {
		r.stream.with(func() { r.stream.refusal = backend.ErrOutOfHostMemory })
		_, err := r.fill()
		assert.Equal(r.t, enum.OutOfHostMemory, enum.CodeOf(err))

		gate := r.gate()
		held := r.mustFill(gate)
		require.NoError(r.t, gate.SetStatus(enum.Success))
		assert.Equal(r.t, enum.OutOfHostMemory, held.wait())
		synctest.Wait()
		assert.Equal(r.t, []string{"out of host memory"}, r.reports)

		r.stream.with(func() { r.stream.refusal, r.stream.done = nil, 1 })
		assert.Equal(r.t, enum.Success, r.mustFill().wait(), "the queue goes on")
	})
}

func TestAllocationWaitsForReleasedMemory(t *testing.T) {
	withRig(t, func(r *rig) {
		_, err := NewBuffer(r.context, Properties{}, 0, 4, nil)
		assert.Equal(r.t, enum.MemObjectAllocationFailure, enum.CodeOf(err))

		r.mustFill()
		r.buffer.Release()
		go func() {
			synctest.Wait()
			r.stream.with(func() { r.stream.done = 1 })
		}()
		r.buffer, err = NewBuffer(r.context, Properties{}, 0, 4, nil)
		require.NoError(r.t, err)
	})
}

func TestQueueThatIsNeverAwaitedRetiresCommands(t *testing.T) {
	withRig(t, func(r *rig) {
		for range 10 * pollInterval {
			require.NoError(r.t, r.queue.Enqueue(enum.CommandFillBuffer, &BufferFill{Buffer: r.buffer, Size: 4}, Order{}))
			r.stream.with(func() { r.stream.done = r.stream.recorded })
			require.LessOrEqual(r.t, int(r.buffer.holds.Load()), pollInterval+1)
		}
	})
}
