package vk

import (
	"bytes"
	"errors"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

var (
	phonePace = paceOf(&backend.Info{Kind: backend.IntegratedGPU, ComputeUnits: 8}, &config{})
	largePace = paceOf(&backend.Info{Kind: backend.DiscreteGPU, ComputeUnits: 128}, &config{})
)

func TestSlices(t *testing.T) {
	const second = 1000 * millisecond
	for name, c := range map[string]struct {
		pace            pace
		items           uint64
		measured, guess float64
		want            uint64
	}{
		"short":                      {phonePace, 1 << 20, jobTime, jobTime, 1},
		"long":                       {phonePace, 1 << 24, 5 * second, 5 * second, 50},
		"few long items":             {phonePace, 1 << 13, 5 * second, 5 * second, 4},
		"unknown":                    {phonePace, 1 << 24, 0, 1000 * second, maxGuessedSlices},
		"unknown and small":          {phonePace, 1 << 14, 0, 1000 * second, 1},
		"long, and may have grown":   {phonePace, 1 << 24, 0.4 * second, 1000 * second, 4 * maxGuessedSlices},
		"endless":                    {phonePace, 1 << 30, 1e6 * second, 1e6 * second, maxSlices},
		"one wave of a large GPU":    {largePace, 1 << 18, 5 * second, 5 * second, 1},
		"a few waves of a large GPU": {largePace, 1 << 21, 0.8 * second, 0.8 * second, 2},
		"unknown on a large GPU":     {largePace, 1 << 22, 0, 1000 * second, 4},
	} {
		items := float64(c.items)
		slice := c.pace.sliceOf(c.items, estimate{c.guess / items, c.measured / items})
		assert.InDelta(t, c.want, items/float64(slice), 0.01*float64(c.want)+0.1, name)
	}
}

func TestEstimatesFollowArguments(t *testing.T) {
	c := cost{loops: true, prior: 7}
	with := func(bits uint8) *workload { return &workload{1, magnitudes{1: bits}} }
	assert.Equal(t, estimate{perItem: 7}, c.estimate(with(4)))
	c.learn(with(4), 100)
	assert.Equal(t, estimate{100, 100}, c.estimate(with(4)))
	assert.Equal(t, estimate{100, 100}, c.estimate(with(1)))
	assert.Equal(t, estimate{102400, 100}, c.estimate(with(14)))

	c.learn(with(14), 900)
	c.learn(with(1), 10)
	assert.Equal(t, estimate{10, 10}, c.estimate(with(1)))
	assert.Equal(t, estimate{900, 900}, c.estimate(with(14)), "a cheap launch does not hide a dear one")

	c.loops = false
	assert.Equal(t, estimate{900, 900}, c.estimate(with(30)), "without loops there is a limit")
}

// pacedDevice counts submissions, and has a clock that only waits move.
type pacedDevice struct {
	*device
	t           *testing.T
	submissions atomic.Int64
	// clock advances by busy at the next look at a fence.
	clock, busy atomic.Uint64
}

func openPaced(t *testing.T, features string) *pacedDevice {
	d := &pacedDevice{device: openNew(t, Options{Features: "+short-jobs," + features}), t: t}
	d.pace = pace{wave: 64, narrowest: 16, leastSlice: 16, leastGuessedSlice: 64, longestJob: jobTime, jobBytes: 1 << 30}
	d.now = d.clock.Load
	vulkan.InjectFaults(func(call string) vulkan.Error {
		switch call {
		case "vkQueueSubmit":
			d.submissions.Add(1)
		case "vkWaitForFences":
			d.clock.Add(d.busy.Swap(0))
		}
		return 0
	})
	t.Cleanup(func() { vulkan.InjectFaults(nil) })
	return d
}

// jobs runs commands that seem to take some time, and returns the number of their submissions.
func (d *pacedDevice) jobs(s backend.Stream, takes time.Duration, commands func() error) int {
	d.submissions.Store(0)
	require.NoError(d.t, commands())
	require.NoError(d.t, s.Flush())
	d.busy.Store(uint64(takes))
	finish(d.t, s)
	return int(d.submissions.Load())
}

// mixer returns the kernel, as if it had loops and its code suggested some nanoseconds for each item.
func (d *pacedDevice) mixer(prior float64, divisible bool) backend.Kernel {
	code := mixCode(d.t)
	code.Divisible = divisible
	k := owned(d.NewKernel("mix", code))(d.t).(*kernel)
	k.cost.prior, k.cost.loops = prior, true
	return k
}

const pacedItems = 1 << 14

func TestLongLaunchesAreSplitByTheHostsClock(t *testing.T) {
	d := openPaced(t, "-timestamps")
	want := noise(1, 4*pacedItems)
	k, b := d.mixer(jobTime, true), newBuffer(t, d.device, want)
	s := newStream(t, d.device)
	launch := func(arg uint32) func() error {
		mix(want, want, arg)
		return func() error { return s.Launch(mixLaunch(k, whole(b), whole(b), arg)) }
	}
	assert.Equal(t, maxGuessedSlices, d.jobs(s, 800*time.Millisecond, launch(1)), "the first")
	assert.Equal(t, 8, d.jobs(s, 50*time.Millisecond, launch(1)), "measured")
	assert.Equal(t, 1, d.jobs(s, 50*time.Millisecond, launch(1)), "measured again")
	assert.Equal(t, maxGuessedSlices, d.jobs(s, 50*time.Millisecond, launch(1<<20)), "with a greater argument")
	assert.Equal(t, 1, d.jobs(s, 50*time.Millisecond, launch(1<<20+5)), "which made no difference")
	assert.Equal(t, want, contents(t, s, b))
}

func TestLongLaunchesAreSplitByTimestamps(t *testing.T) {
	d := openPaced(t, "")
	k, b := d.mixer(jobTime, true), newBuffer(t, d.device, make([]byte, 4*pacedItems))
	s := newStream(t, d.device)
	launch := func() error { return s.Launch(mixLaunch(k, whole(b), whole(b), 1)) }
	d.physical.TimestampPeriod = float64(time.Hour)
	assert.Equal(t, maxGuessedSlices, d.jobs(s, 0, launch))
	d.physical.TimestampPeriod = 0
	assert.Equal(t, pacedItems/int(volume(mixLaunch(k, whole(b), whole(b), 1).Range.Local)), d.jobs(s, 0, launch), "a job for each group")
	assert.Equal(t, 1, d.jobs(s, 0, launch))
}

func TestBatchesAreCutByTime(t *testing.T) {
	d := openPaced(t, "-timestamps")
	b := newBuffer(t, d.device, make([]byte, 4*pacedItems))
	k, s := d.mixer(1, false), newStream(t, d.device)
	var first uint64
	chain := func() (err error) {
		// Two stamps open an interval, which keeps the launches in one batch.
		err = errors.Join(s.Stamp(&first), s.Stamp(&first))
		for range 40 {
			err = errors.Join(err, s.Launch(mixLaunch(k, whole(b), whole(b), 1)))
		}
		return err
	}
	assert.Equal(t, 1, d.jobs(s, 0, chain))
	assert.Zero(t, k.(*kernel).cost.latest, "short launches are not timed")
	assert.Equal(t, 1, d.jobs(s, 40*24*time.Millisecond, chain), "the data has changed, which nobody can foresee")
	assert.Equal(t, 10, d.jobs(s, 40*time.Second, chain))
	assert.Equal(t, 40, d.jobs(s, 0, chain), "a kernel that may wait for later groups stays whole")
}

func TestGuessesOfShortLaunchesAreDropped(t *testing.T) {
	d := openPaced(t, "")
	k, b := d.mixer(shortLaunch/2/pacedItems, true), newBuffer(t, d.device, make([]byte, 4*pacedItems))
	r := owned(d.NewRecorder())(t)
	for range 300 {
		require.NoError(t, r.Launch(mixLaunch(k, whole(b), whole(b), 1)))
	}
	require.NoError(t, r.Finish())
	s := newStream(t, d.device)
	replay := func() error { return s.Replay(r) }
	assert.Greater(t, d.jobs(s, 0, replay), 1)
	assert.Equal(t, 1, d.jobs(s, 0, replay))
}

func TestSlicesCoverEachWorkItemOnce(t *testing.T) {
	d := openPaced(t, "")
	for _, r := range []backend.NDRange{
		{Dims: 1, Global: [3]uint64{1003, 1, 1}, Local: [3]uint64{16, 1, 1}},
		{Dims: 2, Global: [3]uint64{203, 5, 1}, Local: [3]uint64{8, 2, 1}},
		{Dims: 3, Global: [3]uint64{7, 9, 11}, Local: [3]uint64{4, 2, 2}},
	} {
		size := 4 * int(volume(r.Global))
		want := noise(1, size+64)
		k, b := d.mixer(jobTime, true), newBuffer(t, d.device, want)
		s := newStream(t, d.device)
		l := mixLaunch(k, whole(b), whole(b), 5)
		l.Range = r
		assert.Greater(t, d.jobs(s, 0, func() error { return s.Launch(l) }), 10)
		mix(want[:size], want, 5)
		assert.Equal(t, want, contents(t, s, b), "%v", r.Global)
	}
}

func TestReplaysAreMeasuredAndSplit(t *testing.T) {
	d := openPaced(t, "-timestamps")
	want := noise(1, 4*pacedItems)
	k, b := d.mixer(jobTime, true), newBuffer(t, d.device, want)
	r := owned(d.NewRecorder())(t)
	l := mixLaunch(k, whole(b), whole(b), 3)
	require.NoError(t, errors.Join(r.Launch(l), r.Finish()))
	clear(l.Args[2].Bytes)
	s := newStream(t, d.device)
	replay := func() error {
		mix(want, want, 3)
		return s.Replay(r)
	}
	assert.Equal(t, maxGuessedSlices, d.jobs(s, 10*time.Millisecond, replay))
	assert.Equal(t, 1, d.jobs(s, 400*time.Millisecond, replay))
	assert.Equal(t, 4, d.jobs(s, 0, replay))
	assert.Equal(t, want, contents(t, s, b))
}

func TestLargeCopiesAndFillsAreCut(t *testing.T) {
	const size, pieces = 1 << 16, 8
	d := openPaced(t, "")
	d.pace.jobBytes, d.pace.perByte = size/pieces, jobTime/(size/pieces)
	want, extent := noise(1, size), backend.Extent{64, 64, 1}
	a, b := newBuffer(t, d.device, want), newBuffer(t, d.device, make([]byte, size))
	i := owned(d.NewImage(backend.ImageDesc{Shape: layout.Image2D, Format: rgbaFloat, Size: extent}))(t)
	require.NoError(t, i.(*image).prepare())
	r := owned(d.NewRecorder())(t)
	require.NoError(t, errors.Join(r.Copy(a, b, 0, 0, size), r.Finish()))
	s := newStream(t, d.device)

	assert.Equal(t, pieces, d.jobs(s, 0, func() error { return s.CopyBufferToImage(i, a, backend.Origin{}, 0, extent) }))
	assert.Equal(t, pieces, d.jobs(s, 0, func() error { return s.CopyImageToBuffer(b, i, 0, backend.Origin{}, extent) }))
	assert.Equal(t, pieces, d.jobs(s, 0, func() error { return s.Fill(whole(a), []byte{9}) }))
	assert.Equal(t, bytes.Repeat([]byte{9}, size), contents(t, s, a))
	assert.Equal(t, pieces, d.jobs(s, 0, func() error { return s.Replay(r) }))
	assert.Equal(t, want, contents(t, s, a))
}

func TestFailingWithinASplitLaunch(t *testing.T) {
	d := openPaced(t, "")
	d.store = newMemoryStore()
	want := noise(1, 4*4*int(d.pace.leastGuessedSlice))
	reached := map[string]bool{}
	run := func() error {
		var c scenario
		code := mixCode(t)
		code.Divisible = true
		k := made(&c, func() (backend.Kernel, error) { return d.NewKernel("mix", code) })
		b := made(&c, func() (backend.Buffer, error) { return d.NewBuffer(backend.BufferDesc{Size: uint64(len(want))}) })
		s := made(&c, func() (backend.Stream, error) { return d.NewStream(backend.StreamOptions{}) })
		c.step(func() error {
			k.(*kernel).cost.prior = jobTime
			return errors.Join(s.Launch(mixLaunch(k, whole(b), whole(b), 1)), s.Wait(s.Ticket()))
		})
		for _, release := range slices.Backward(c.releases) {
			release()
		}
		return c.err
	}
	for nth := 0; ; nth++ {
		stop := inject(t, nth, 1, vulkan.ErrOutOfHostMemory)
		err := run()
		failed := stop()
		forget(d.device)
		require.Zero(t, d.vk.LiveObjects(), "objects left by failing %v", failed)
		if len(failed) == 0 {
			require.NoError(t, err)
			break
		}
		reached[failed[0]] = reached[failed[0]] || err != nil
	}
	assert.True(t, reached["vkQueueSubmit"] && reached["vkEndCommandBuffer"] && reached["vkCreateCommandPool"])
}
