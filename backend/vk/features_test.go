package vk

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

// capable is a discrete GPU with a few optional features.
func capable() *vulkan.PhysicalDevice {
	p := &vulkan.PhysicalDevice{Features: vulkan.Features{
		DeviceAddresses: true, Int64: true, BufferAtomics64: true, SharedAtomics64: true, Float64: true,
	}}
	p.Version, p.Driver, p.Type, p.PushConstants = vulkan.Version13, vulkan.DriverNVIDIA, vulkan.DiscreteGPU, 256
	p.SubgroupSize, p.SubgroupOps = 32, uint32(layout.SubgroupBasic)
	p.MemoryTypes = []vulkan.MemoryType{
		{Flags: coherent, HeapSize: 1 << 36},
		{Flags: vulkan.DeviceLocal | coherent, HeapSize: 1 << 28},
		{Flags: vulkan.DeviceLocal, HeapSize: 1 << 33},
		{Flags: coherent | vulkan.HostCached, HeapSize: 1 << 36},
	}
	return p
}

func configured(t *testing.T, list string) *adapter {
	s, err := parseSwitches(list)
	require.NoError(t, err)
	none, err := findProfile("", s)
	require.NoError(t, err)
	a := newAdapter(capable(), none, s, nil)
	a.prober.disabled = true
	return a
}

func featureNamed(a *adapter, name string) backend.Feature {
	list := a.info.Features()
	return list[slices.IndexFunc(list, func(f backend.Feature) bool { return f.Name == name })]
}

func TestSwitches(t *testing.T) {
	plain := configured(t, "").info.Target
	assert.True(t, plain.Int64Atomics)
	assert.False(t, plain.BoundsCheck)

	a := configured(t, "-int64, +int8,bounds-check,-fp64,-pass-unroll,-pass-cse,-pass-fold,+pass-fold")
	target := a.info.Target
	assert.False(t, target.Int64Atomics, "it needs int64")
	assert.False(t, target.Int8, "the device lacks it")
	assert.True(t, target.BoundsCheck)
	assert.Zero(t, target.Float64)
	assert.Equal(t, "cse,unroll", target.DisabledPasses)
	features, _ := a.config.request(a.physical)
	assert.Equal(t, vulkan.Features{DeviceAddresses: true}, features)
	row := featureNamed(a, "int64-atomics")
	assert.True(t, row.Default && !row.Enabled)

	s, err := parseSwitches("-int65,-int8")
	assert.ErrorContains(t, err, `"-int65"`)
	assert.Equal(t, map[string]bool{"int8": false}, s.wanted)
}

func TestMemoryTypesOfADiscreteGPU(t *testing.T) {
	p := capable()
	for want, wish := range map[int]memoryWish{1: mappableLocal, 2: deviceOnly, 3: hostCached} {
		assert.Equal(t, want, findMemoryType(p, anyType, wish))
	}
	assert.Equal(t, -1, findMemoryType(p, 1<<2, hostCoherent))
	info := configured(t, "").info
	assert.False(t, info.UnifiedMemory)
	assert.EqualValues(t, 1<<33, info.MemorySize)
}

func TestTiedFloatWidthsShareModes(t *testing.T) {
	p := capable()
	p.Floats[1].Denormals = true
	denormals := func(f vulkan.FloatControls) bool { return f.Denormals }
	assert.True(t, offersMode(p, 1, vulkan.Independent32, denormals))
	assert.False(t, offersMode(p, 2, vulkan.IndependentAll, denormals))
	assert.False(t, offersMode(p, 1, vulkan.IndependentAll+1, denormals), "doubles lack the mode")
}

func TestChoosingADevice(t *testing.T) {
	names := []string{"GeForce 4090", "llvmpipe"}
	var all []backend.Adapter
	for _, name := range names {
		all = append(all, &adapter{info: backend.Info{Name: name}})
	}
	for which, want := range map[string][]backend.Adapter{"": all, "1": all[1:], "LLVM": all[1:], "4090": all[:1]} {
		got, err := choose(all, names, which)
		require.NoError(t, err)
		assert.Equal(t, want, got, which)
	}
	_, err := choose(all, names, "4")
	assert.ErrorContains(t, err, "0: GeForce 4090; 1: llvmpipe")
}

func TestNoImagesMeansNoFormats(t *testing.T) {
	assert.Empty(t, configured(t, "-images").ImageFormats(layout.Image2D))
}
