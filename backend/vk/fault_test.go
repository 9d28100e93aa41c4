package vk

import (
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

// inject fails count calls from the nth on. It returns the names of those that it failed.
func inject(t *testing.T, nth, count int, result vulkan.Error) (stop func() []string) {
	var failed []string
	vulkan.InjectFaults(func(call string) vulkan.Error {
		if nth--; nth >= 0 || len(failed) == count {
			return 0
		}
		failed = append(failed, call)
		return result
	})
	t.Cleanup(func() { vulkan.InjectFaults(nil) })
	return func() []string {
		vulkan.InjectFaults(nil)
		return failed
	}
}

// scenario is a sequence of steps that ends at its first error.
type scenario struct {
	err      error
	releases []func()
}

// step does nothing after an error.
func (s *scenario) step(f func() error) {
	if s.err == nil {
		s.err = f()
	}
}

func made[T interface{ Release() }](s *scenario, f func() (T, error)) (object T) {
	s.step(func() (err error) {
		if object, err = f(); err == nil {
			s.releases = append(s.releases, object.Release)
		}
		return err
	})
	return object
}

// useEverything makes one of each object and uses it. It returns the first
// error, or checks the result.
func useEverything(t *testing.T, d *device, code *layout.Kernel) error {
	var c scenario
	defer func() {
		for _, release := range slices.Backward(c.releases) {
			release()
		}
	}()
	one, want := backend.Extent{1, 1, 1}, noise(1, windowBuffer+1)
	b := made(&c, func() (backend.Buffer, error) {
		return d.NewBuffer(backend.BufferDesc{Size: uint64(len(want)), Init: want})
	})
	made(&c, func() (backend.Image, error) {
		return d.NewImage(backend.ImageDesc{Shape: layout.Image1DBuffer, Format: rgbaFloat, Size: one, Buffer: whole(b)})
	})
	i := made(&c, func() (backend.Image, error) {
		return d.NewImage(backend.ImageDesc{Shape: layout.Image2D, Format: rgbaFloat, Size: one})
	})
	made(&c, func() (backend.SharedBuffer, error) { return d.NewShared(64, 0) })
	kernel := made(&c, func() (backend.Kernel, error) { return d.NewKernel("print", code) })
	sem := made(&c, func() (backend.Semaphore, error) { return d.NewSemaphore(backend.SemaphoreDesc{}) })
	r := made(&c, d.NewRecorder)
	c.step(func() error { return r.FillImage(i, backend.Origin{}, one, floats(1, 2, 3, 4)) })
	c.step(func() error { return r.Finish() })

	var printed []byte
	var stamp uint64
	got := make([]byte, len(want))
	s := made(&c, func() (backend.Stream, error) {
		return d.NewStream(backend.StreamOptions{Print: func(text []byte, _ bool) { printed = text }})
	})
	c.step(func() error { return s.Replay(r) })
	c.step(func() error { return s.Stamp(&stamp) })
	c.step(func() error { return s.Launch(sampleLaunch(kernel, i, 0, 0, backend.Span{})) })
	c.step(func() error { return s.Read(got, b, 0) })
	c.step(func() error { return s.Signal(sem) })
	c.step(func() error { return s.Wait(s.Ticket()) })
	if c.err == nil {
		assert.True(t, slices.Equal(want, got))
		assert.Equal(t, "1,2,3,4\n", string(printed))
		assert.NotZero(t, stamp)
	}
	return c.err
}

// forget frees what a device keeps for reuse, so that the next run makes every call again.
func forget(d *device) {
	d.dropCaches()
	clear(d.store.(*memoryStore).entries)
}

func TestRunningOutOfMemoryAtEachCall(t *testing.T) {
	d := openNew(t, Options{Features: "-coherent-memory,+pipeline-cache,+spin-wait", Store: newMemoryStore()})
	code, earlier := sampleCode(t, input(layout.PrintfBuffer, 0)), noise(3, 64)
	survivor := newBuffer(t, d, earlier)
	require.NoError(t, useEverything(t, d, code))
	forget(d)
	live := d.vk.LiveObjects()

	reached := map[string]bool{}
	for nth := 0; ; nth++ {
		result := []vulkan.Error{vulkan.ErrOutOfHostMemory, vulkan.ErrOutOfDeviceMemory}[nth%2]
		// An allocation is tried again, so it takes two failures in a row to see one.
		stop := inject(t, nth, 2, result)
		err := useEverything(t, d, code)
		failed := stop()
		if len(failed) == 0 {
			require.NoError(t, err)
			break
		}
		reached[failed[0]] = true
		if err != nil {
			require.ErrorIs(t, err, result.Unwrap(), "failing %v", failed)
		}
		forget(d)
		require.Equal(t, live, d.vk.LiveObjects(), "objects left by failing %v", failed)
	}
	assert.Equal(t, earlier, contents(t, newStream(t, d), survivor))
	assert.Subset(t, slices.Collect(maps.Keys(reached)), []string{
		"vkAllocateCommandBuffers", "vkAllocateDescriptorSets", "vkAllocateMemory", "vkBeginCommandBuffer",
		"vkBindBufferMemory", "vkBindImageMemory", "vkCreateBuffer", "vkCreateBufferView", "vkCreateCommandPool",
		"vkCreateComputePipelines", "vkCreateDescriptorPool", "vkCreateDescriptorSetLayout", "vkCreateFence",
		"vkCreateImage", "vkCreateImageView", "vkCreatePipelineCache", "vkCreatePipelineLayout", "vkCreateQueryPool",
		"vkCreateSampler", "vkCreateSemaphore", "vkCreateShaderModule", "vkEndCommandBuffer", "vkFlushMappedMemoryRanges",
		"vkGetPipelineCacheData", "vkGetQueryPoolResults", "vkInvalidateMappedMemoryRanges", "vkMapMemory",
		"vkQueueSubmit", "vkResetFences", "vkWaitForFences",
	})
}

func TestFailingToStart(t *testing.T) {
	for nth := 0; ; nth++ {
		stop := inject(t, nth, 1, vulkan.ErrOutOfHostMemory)
		adapters, err := Options{}.Adapters()
		if err == nil {
			_, err = adapters[0].Open()
		}
		failed := stop()
		// Not knowing of a tool only costs the names of objects.
		if failed[0] == "vkGetPhysicalDeviceToolPropertiesEXT" {
			require.NoError(t, err)
			continue
		}
		require.ErrorIs(t, err, backend.ErrOutOfHostMemory, "failing %v", failed)
		if failed[0] == "vkCreateDevice" {
			_, err = adapters[0].Open()
			assert.NoError(t, err, "a second try")
			return
		}
	}
}

func TestLosingTheDeviceWakesEveryWaiter(t *testing.T) {
	for _, call := range []string{"vkQueueSubmit", "vkWaitForFences"} {
		t.Run(call, func(t *testing.T) {
			d := openNew(t, Options{Profile: "discrete"})
			const size = 2 * smallRead
			b := newBuffer(t, d, noise(1, size))
			streams := []backend.Stream{newStream(t, d), newStream(t, d)}
			got := hostMemory(t, size)
			for _, s := range streams {
				require.NoError(t, s.Read(got, b, 0))
			}
			vulkan.InjectFaults(func(name string) vulkan.Error {
				if name != call {
					return 0
				}
				return vulkan.ErrDeviceLost
			})
			defer vulkan.InjectFaults(nil)
			var wg sync.WaitGroup
			for _, s := range slices.Concat(streams, streams) {
				wg.Go(func() { assert.ErrorIs(t, s.Wait(s.Ticket()), backend.ErrDeviceLost) })
			}
			wg.Wait()
			done, err := streams[0].Poll()
			assert.Zero(t, done)
			assert.ErrorIs(t, err, backend.ErrDeviceLost)
			assert.ErrorIs(t, newStream(t, d).Fill(whole(b), []byte{0}), backend.ErrDeviceLost)
			assert.Equal(t, make([]byte, size), got, "a failed read stores nothing")
		})
	}
}
