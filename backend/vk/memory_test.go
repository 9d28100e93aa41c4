package vk

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

const (
	unmapped = vulkan.DeviceLocal
	uncached = vulkan.DeviceLocal | coherent
	flushed  = vulkan.DeviceLocal | vulkan.HostVisible | vulkan.HostCached
	snooped  = coherent | vulkan.HostCached
)

// integrated is a GPU with these types of memory, in one heap.
func integrated(types ...vulkan.MemoryFlags) *vulkan.PhysicalDevice {
	p := new(vulkan.PhysicalDevice)
	p.Type = vulkan.IntegratedGPU
	for _, flags := range types {
		p.MemoryTypes = append(p.MemoryTypes, vulkan.MemoryType{Flags: flags})
	}
	return p
}

func TestTheHostReadsCachedMemory(t *testing.T) {
	for name, c := range map[string]struct {
		device          *vulkan.PhysicalDevice
		buffers, copies vulkan.MemoryFlags
		mapsByCopying   bool
	}{
		"Mali":         {integrated(uncached, flushed), flushed, flushed, false},
		"Adreno":       {integrated(unmapped, flushed, uncached, vulkan.DeviceLocal|snooped), vulkan.DeviceLocal | snooped, vulkan.DeviceLocal | snooped, false},
		"AMD":          {integrated(unmapped, coherent, uncached, snooped), uncached, snooped, true},
		"Raspberry Pi": {integrated(uncached), uncached, uncached, false},
	} {
		a := &adapter{physical: c.device}
		a.config.unifiedMemory, a.config.cachedMemory = true, true
		chosen := func(wish memoryWish) vulkan.MemoryFlags {
			return c.device.MemoryTypes[findMemoryType(c.device, anyType, wish)].Flags
		}
		assert.Equal(t, c.buffers, chosen(a.localWish()), name)
		assert.Equal(t, c.copies, chosen(hostCached), name)
		assert.Equal(t, c.mapsByCopying, a.mapsByCopying(), name)
	}
}

func TestAHeapOfTheHostsMemoryIsNotAllOffered(t *testing.T) {
	const gib = 1 << 30
	for name, c := range map[string]struct {
		device                    *vulkan.PhysicalDevice
		heap, ram, total, largest uint64
	}{
		"all of it":          {integrated(uncached), 8 * gib, 8 * gib, 6 * gib, 2 * gib},
		"half":               {integrated(uncached), 8 * gib, 16 * gib, 8 * gib, 4 * gib},
		"more than there is": {integrated(uncached), 8 * gib, 4 * gib, 3 * gib, 1 * gib},
		"set aside":          {integrated(unmapped, snooped), 96 * gib, 32 * gib, 96 * gib, 96 * gib},
		"unknown RAM":        {integrated(uncached), 2 * gib, 0, 2 * gib, 2 * gib},
	} {
		total, largest := spareHostMemory(c.device, c.heap, c.ram)
		assert.Equal(t, []uint64{c.total, c.largest}, []uint64{total, largest}, name)
	}
	assert.NotZero(t, hostMemorySize())
}

func TestSharedMemoryIsDecidedByAProbe(t *testing.T) {
	store := newMemoryStore()
	a := adapterWith(t, store, "")
	a.prober.anticipates = false // Other probes leave batches for reuse.
	assert.Nil(t, a.opening.device, "listing opens nothing")
	sharing := a.info.SharedMemory()
	require.NotNil(t, a.opening.device)
	assert.Zero(t, a.opening.device.vk.LiveObjects())
	assert.Equal(t, backend.ByProbe, featureNamed(a, "svm").Basis)
	if isSoftware(a.physical) {
		assert.Equal(t, backend.FineSharing, sharing)
	}

	later := adapterWith(t, store, "")
	assert.Equal(t, sharing, later.info.SharedMemory())
	assert.Nil(t, later.opening.device, "the verdict is stored")

	failing := adapterWith(t, nil, "")
	failCalls("vkAllocateMemory", vulkan.ErrOutOfDeviceMemory)
	defer vulkan.InjectFaults(nil)
	assert.Equal(t, backend.NoSharing, failing.info.SharedMemory())
	assert.False(t, failing.info.Target.Provisional.Holds(), "no kernel depends on it")
}

func TestGroupsWithoutSubgroupsAreNotTiny(t *testing.T) {
	a := &adapter{physical: integrated()}
	a.physical.SubgroupSize, a.physical.GroupExtent = 1, [3]uint32{512, 512, 64}
	a.info.Kind, a.info.Target.MaxGroupSize = backend.IntegratedGPU, 512
	a.describeHardware()
	assert.Equal(t, [3]uint64{64, 1, 1}, a.info.SuggestLocalSize([3]uint64{64, 1, 1}, 512))
	assert.Equal(t, [3]uint64{160, 1, 1}, a.info.SuggestLocalSize([3]uint64{1000000, 1, 1}, 512))
}
