package vk

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

// lose makes a device's next submission fail as if a watchdog had ended it.
func lose(t *testing.T, d *device) {
	defer vulkan.InjectFaults(nil)
	failCalls("vkQueueSubmit", vulkan.ErrDeviceLost)
	s, err := d.NewStream(backend.StreamOptions{})
	require.NoError(t, err)
	defer s.Release()
	require.NoError(t, s.Stamp(new(uint64)))
	require.ErrorIs(t, s.Flush(), backend.ErrDeviceLost)
}

func failCalls(name string, result vulkan.Error) {
	vulkan.InjectFaults(func(call string) vulkan.Error {
		if call == name {
			return result
		}
		return 0
	})
}

func TestALostDeviceIsReplacedAndLeavesNothing(t *testing.T) {
	a, code := adapterWith(t, nil, ""), sampleCode(t, input(layout.PrintfBuffer, 0))
	var last *device
	for range 3 {
		d, err := a.open()
		require.NoError(t, err)
		require.NotSame(t, last, d)
		require.NoError(t, useEverything(t, d, code))
		kept, err := d.NewBuffer(backend.BufferDesc{Size: 64})
		require.NoError(t, err)
		lose(t, d)
		assert.True(t, a.Available())
		assert.NotZero(t, d.vk.LiveObjects(), "it still has a user")
		kept.Release()
		d.Release()
		assert.Zero(t, d.vk.LiveObjects())
		last = d
	}
}

func TestADeviceThatCannotBeReplacedIsUnavailable(t *testing.T) {
	a := adapterWith(t, nil, "")
	assert.True(t, a.Available())
	assert.Nil(t, a.opening.device, "asking opens nothing")
	d, err := a.open()
	require.NoError(t, err)
	defer d.Release()
	lose(t, d)
	failCalls("vkCreateDevice", vulkan.ErrDeviceLost)
	assert.False(t, a.Available())
	vulkan.InjectFaults(nil)
	assert.True(t, a.Available())
}

func TestProbesOutliveTheirDevices(t *testing.T) {
	a := adapterWith(t, nil, "")
	d, err := a.open()
	require.NoError(t, err)
	spare, err := openDevice(a)
	require.NoError(t, err)
	a.prober.spare = spare
	lose(t, d)
	lose(t, spare)
	d.Release()
	assert.True(t, a.prober.verdict("fma").Clear())
	assert.Zero(t, spare.vk.LiveObjects())
}
