package vulkan

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBackingAPhonesMemoryWithADiscreteGPUs(t *testing.T) {
	const coherent, lazy = HostVisible | HostCoherent, 0x10
	const onDevice, onHost = 1, 3
	discrete := []MemoryType{
		{0, 1 << 36}, onDevice: {DeviceLocal, 1 << 30}, {coherent, 1 << 36}, onHost: {coherent | HostCached, 1 << 36}, {DeviceLocal | coherent, 1 << 28},
	}
	phone := []MemoryType{{DeviceLocal | lazy, 1 << 32}, {DeviceLocal | coherent, 1 << 32}, {DeviceLocal | coherent, 1 << 32}}
	view := new(PhysicalDevice)
	view.MemoryTypes, view.backings = backMemoryTypes(phone, discrete)
	assert.Equal(t, []MemoryType{{DeviceLocal | coherent, 1 << 32}, {DeviceLocal | coherent, 1 << 30}}, view.MemoryTypes)
	assert.Equal(t, []backing{{real: onHost}, {real: onDevice, imagesOnly: true}}, view.backings)

	m := &imitation{view: view}
	assert.EqualValues(t, 0b01, m.bufferTypes(^uint32(0)))
	assert.EqualValues(t, 0b10, m.imageTypes(1<<onDevice))
}
