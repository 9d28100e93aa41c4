package vk

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

// countCalls returns how often work makes a Vulkan call that can fail.
func countCalls(call string, work func()) (count int) {
	vulkan.InjectFaults(func(name string) vulkan.Error {
		if name == call {
			count++
		}
		return 0
	})
	defer vulkan.InjectFaults(nil)
	work()
	return count
}

// waiter is a program that waits for each launch, on a discrete GPU of its own.
type waiter struct {
	t        *testing.T
	d        *device
	s        backend.Stream
	kernel   backend.Kernel
	dst, src backend.Buffer
	model    []byte
}

func newWaiter(t *testing.T, features string, dst backend.BufferDesc) *waiter {
	w := &waiter{t: t, d: openNew(t, Options{Profile: "discrete", Features: features}), model: noise(1, granule)}
	dst.Size, dst.Init = granule, w.model
	w.kernel = owned(w.d.NewKernel("mix", mixCode(t)))(t)
	w.dst, w.src = owned(w.d.NewBuffer(dst))(t), newBuffer(t, w.d, noise(2, granule))
	w.s = newStream(t, w.d)
	return w
}

func (w *waiter) launch(k uint32) {
	require.NoError(w.t, w.s.Launch(mixLaunch(w.kernel, whole(w.dst), whole(w.src), k)))
	mix(w.model, noise(2, granule), k)
}

// loop launches with each of some arguments in turn.
func (w *waiter) loop(rounds, arguments int) {
	for i := range rounds * arguments {
		w.launch(uint32(i % arguments))
		finish(w.t, w.s)
	}
}

// endsOpen reports whether the next launch has an open end.
func (w *waiter) endsOpen() bool {
	before := w.d.queue.ends.opened.Load()
	w.loop(1, 1)
	return w.d.queue.ends.opened.Load() != before
}

// read is a blocking read, as the front end makes it.
func (w *waiter) read(size int) []byte {
	got := make([]byte, size)
	w.s.SetPatience(backend.Awaited)
	err := w.s.Read(got, w.dst, 0)
	w.s.SetPatience(backend.Patient)
	if err != nil {
		require.ErrorIs(w.t, err, backend.ErrWouldWait)
		finish(w.t, w.s)
		require.NoError(w.t, w.s.Read(got, w.dst, 0))
	}
	finish(w.t, w.s)
	return got
}

func TestARepeatedLaunchIsNotRecordedAgain(t *testing.T) {
	for _, c := range []struct {
		features            string
		arguments, recorded int
	}{{"", 1, 0}, {"", maxReruns, 0}, {"", maxReruns + 1, maxReruns + 1}, {"-rerun-launches", 1, 1}} {
		t.Run(fmt.Sprint(c.features, c.arguments), func(t *testing.T) {
			w := newWaiter(t, c.features, backend.BufferDesc{})
			w.loop(worthKeeping, c.arguments)
			assert.Equal(t, c.recorded, countCalls("vkEndCommandBuffer", func() { w.loop(1, c.arguments) }))
			// Other arguments take the places of those, and launches that are not alone are recorded.
			for k := range uint32(4 * maxReruns * worthKeeping) {
				w.launch(100 + k/(2*worthKeeping))
				require.Equal(t, w.model, contents(t, w.s, w.dst))
			}
			for range 10 {
				w.launch(0)
			}
			assert.Equal(t, w.model, contents(t, w.s, w.dst))
		})
	}
}

func TestALaunchEndsOpenOnlyIfTheHostDoesNotLook(t *testing.T) {
	assert.False(t, newWaiter(t, "", backend.BufferDesc{Pinned: true}).endsOpen())
	assert.False(t, newWaiter(t, "-open-ends", backend.BufferDesc{}).endsOpen())

	w := newWaiter(t, "", backend.BufferDesc{})
	second, err := w.d.NewStream(backend.StreamOptions{})
	require.NoError(t, err)
	assert.False(t, w.endsOpen())
	second.Release()
	if !w.d.config.memoryWindow {
		t.Skip("the device has no window")
	}
	require.True(t, w.endsOpen())
	launchAndRead := func() {
		w.launch(3)
		assert.Equal(t, w.model[:smallRead], w.read(smallRead))
	}
	assert.Equal(t, 2, countCalls("vkQueueSubmit", launchAndRead), "the first read needs a barrier")
	assert.Equal(t, 1, countCalls("vkQueueSubmit", launchAndRead))
	assert.False(t, w.endsOpen())
	w.loop(closedAfterRead, 1)
	assert.True(t, w.endsOpen())
}
