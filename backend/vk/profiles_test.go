package vk

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/backend/vk/profile"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

// imitating returns an adapter that runs no probes.
func imitating(t *testing.T, p *vulkan.PhysicalDevice, name, list string) *adapter {
	s, err := parseSwitches(list)
	require.NoError(t, err)
	imitated, err := findProfile(name, s)
	require.NoError(t, err)
	a := newAdapter(imitate(p, imitated), imitated, s, nil)
	a.prober.disabled = true
	return a
}

func TestProfilesChangeTuningAndNotWorkarounds(t *testing.T) {
	p := open(t, "").physical
	plain := imitating(t, p, "", "")
	for _, name := range profile.Names() {
		a := imitating(t, p, name, "")
		assert.NotEqual(t, backend.CPU, a.info.Kind, name)
		assert.False(t, a.config.KeepDivisions, name)
		assert.Equal(t, plain.prober.identity, a.prober.identity, name)
		assert.Equal(t, plain.config.OmitFences, a.config.OmitFences, name)
		assert.Equal(t, plain.config.IdleLoads, a.config.IdleLoads, name)
	}
	pi := imitating(t, p, "raspberry-pi4", "")
	assert.Equal(t, "V3D 4.2.14", pi.info.Name)
	assert.EqualValues(t, 256, pi.info.Target.MaxGroupSize)
	assert.True(t, pi.info.Target.Embedded)
	assert.Equal(t, backend.ByProfile, featureNamed(pi, "int64").Basis)
}

func TestSwitchesOverrideProfiles(t *testing.T) {
	p := open(t, "").physical
	var list string
	var offered []string
	for _, f := range imitating(t, p, "", "").info.Features() {
		if f.Enabled && f.Group == backend.Capability {
			list, offered = list+"+"+f.Name+",", append(offered, f.Name)
		}
	}
	require.Contains(t, offered, "int64")
	a := imitating(t, p, "minimal", list)
	for _, name := range offered {
		assert.True(t, featureNamed(a, name).Enabled, name)
	}
	features, extensions := a.config.request(a.physical)
	d, err := a.physical.NewDevice(a.physical.FirstFamily, features, extensions)
	require.NoError(t, err)
	d.Close()
}

func TestProfilesNameOnlyFeaturesThatExist(t *testing.T) {
	for _, name := range profile.Names() {
		p, err := profile.Find(name)
		require.NoError(t, err)
		for _, hidden := range p.Hidden {
			assert.True(t, isSwitch(hidden), "%s hides %s", name, hidden)
		}
	}
	for name := range alsoRequired {
		assert.True(t, isSwitch(name), name)
	}
	assert.True(t, featureNamed(imitating(t, open(t, "").physical, "powervr", ""), "imitate-truncation").Enabled)
}

func TestImagesAreOfferedOnlyWithOpenCLsMinima(t *testing.T) {
	p := open(t, "").physical
	assert.EqualValues(t, 8, imitating(t, p, "raspberry-pi5", "").info.Images.MaxWriteArgs)
	assert.False(t, imitating(t, p, "raspberry-pi5", "-device-addresses").info.Target.Images, "it binds only four, and eight buffers")
	assert.True(t, imitating(t, p, "powervr-rogue", "-device-addresses").info.Target.ImagesInMemory, "those are bound as buffers")
	assert.False(t, imitating(t, p, "profile/testdata/viewer.json", "").info.Target.Images, "it has only two formats")
}

func TestLimitsWithoutAddressesAreThoseOfBindings(t *testing.T) {
	info := imitating(t, open(t, "").physical, "powervr-rogue", "-device-addresses").info
	assert.EqualValues(t, 1<<27, info.MaxAllocation)
	assert.Equal(t, 4*info.MaxAllocation, info.MemorySize)
}

// shaderText returns a module whose groups have a width, and an array of words in local memory.
func shaderText(preamble, mode string, width, words int) string {
	return fmt.Sprintf(`OpCapability Shader
		%s
		OpMemoryModel Logical GLSL450
		OpEntryPoint GLCompute %%main "main"
		OpExecutionMode %%main LocalSize %d 1 1
		%s
		%%void = OpTypeVoid
		%%function = OpTypeFunction %%void
		%%uint = OpTypeInt 32 0
		%%length = OpConstant %%uint %d
		%%array = OpTypeArray %%uint %%length
		%%pointer = OpTypePointer Workgroup %%array
		%%local = OpVariable %%pointer Workgroup
		%%main = OpFunction %%void None %%function
		%%start = OpLabel
		OpReturn
		OpFunctionEnd`, preamble, width, mode, words)
}

// binding makes objects straight through the Vulkan binding, as a faulty back end might.
type binding struct {
	*testing.T
	*device
}

func (b binding) keep(o vulkan.Object, err error) error {
	if err == nil {
		b.Cleanup(func() { b.vk.Destroy(o) })
	}
	return err
}

func (b binding) pipeline(text string) error {
	shader, err := b.vk.NewShader(assemble(b, text))
	if b.keep(shader, err) != nil {
		return err
	}
	empty, err := b.vk.NewPipelineLayout(nil, 0)
	require.NoError(b, b.keep(empty, err))
	return b.keep(b.vk.NewPipeline(&vulkan.PipelineInfo{Shader: shader, Entry: "main", Layout: empty}))
}

func (b binding) image(f vulkan.Format, usage vulkan.ImageUsage, width uint32) error {
	return b.keep(b.vk.NewImage(&vulkan.ImageInfo{Type: vulkan.View2D, Format: f, Extent: [3]uint32{width, 1, 1}, Layers: 1, Usage: usage}))
}

func (b binding) storageImages(count int) error {
	list := make([]vulkan.Descriptor, count)
	for i := range list {
		list[i] = vulkan.Descriptor{Binding: uint32(i), Type: vulkan.StorageImage}
	}
	set, err := b.vk.NewSetLayout(list)
	require.NoError(b, b.keep(set, err))
	return b.keep(b.vk.NewPipelineLayout([]vulkan.SetLayout{set}, 0))
}

// filter launches a kernel that leaves the filtering of a float image to its sampler.
func (b binding) filter() error {
	desc := backend.ImageDesc{Shape: layout.Image2D, Format: layout.ImageFormat{Order: layout.OrderRGBA, Type: layout.Float32}, Size: backend.Extent{2, 2, 1}}
	image, out := owned(b.NewImage(desc))(b), newBuffer(b, b.device, make([]byte, 64))
	kernel := owned(b.NewKernel("sample", sampleCode(b, input(layout.ArgMemory, 3))))(b)
	launch := sampleLaunch(kernel, image, 1, 1, whole(out))
	launch.Args[1].Sampler = layout.AddressClamp | layout.FilterLinear
	s := newStream(b, b.device)
	if err := s.Launch(launch); err != nil {
		return err
	}
	return s.Wait(s.Ticket())
}

func TestUsingWhatAProfileHidesFails(t *testing.T) {
	const rounding = "OpCapability RoundingModeRTE\nOpExtension \"SPV_KHR_float_controls\""
	for _, c := range []struct {
		what, profile string
		use           func(binding) error
	}{
		{"a format's use", "powervr-rogue", func(b binding) error { return b.image(vulkan.BGRA8UNorm, vulkan.UsageStorage, 1) }},
		{"a filter", "powervr-rogue", binding.filter},
		{"an image's size", "powervr-rogue", func(b binding) error { return b.image(vulkan.RGBA8UNorm, vulkan.UsageSampled, 4097) }},
		{"descriptors", "powervr-rogue", func(b binding) error { return b.storageImages(9) }},
		{"a group's size", "powervr-rogue", func(b binding) error { return b.pipeline(shaderText("", "", 513, 1)) }},
		{"local memory", "powervr-rogue", func(b binding) error { return b.pipeline(shaderText("", "", 1, 4097)) }},
		{"an execution mode", "powervr-rogue", func(b binding) error {
			return b.pipeline(shaderText(rounding, "OpExecutionMode %main RoundingModeRTE 32", 1, 1))
		}},
		{"sub-group operations", "minimal", func(b binding) error {
			return b.pipeline(shaderText("OpCapability GroupNonUniformVote", "", 1, 1))
		}},
		{"a feature", "minimal", func(b binding) error {
			d, err := b.physical.NewDevice(b.physical.FirstFamily, vulkan.Features{Int64: true}, nil)
			if err == nil {
				d.Close()
			}
			return err
		}},
	} {
		t.Run(c.what, func(t *testing.T) {
			require.NoError(t, c.use(binding{t, open(t, "")}), "the real device has it")
			require.ErrorIs(t, c.use(binding{t, openNew(t, Options{Profile: c.profile})}), vulkan.ErrHidden)
		})
	}
}

func memoryOfType(b binding, flags vulkan.MemoryFlags) vulkan.Memory {
	memory, err := b.vk.Allocate(1024, slices.IndexFunc(b.physical.MemoryTypes, func(t vulkan.MemoryType) bool { return t.Flags == flags }), vulkan.External{})
	require.NoError(b, b.keep(memory, err))
	return memory
}

func TestImitatedMemoryHasOnlyItsOwnProperties(t *testing.T) {
	b := binding{t, openNew(t, Options{Profile: "powervr-rogue"})}
	_, err := b.vk.Map(memoryOfType(b, vulkan.DeviceLocal), 1024)
	require.ErrorIs(t, err, vulkan.ErrHidden)
	_, err = b.vk.Allocate(1024, len(b.physical.MemoryTypes), vulkan.External{})
	require.ErrorIs(t, err, vulkan.ErrHidden)

	memory := memoryOfType(b, vulkan.DeviceLocal|vulkan.HostVisible|vulkan.HostCached)
	host, err := b.vk.Map(memory, 1024)
	require.NoError(t, err)
	require.NoError(t, b.vk.Flush(memory, 0, 1024))
	host[0], host[256] = 1, 2
	require.NoError(t, b.vk.Flush(memory, 256, 256))
	require.NoError(t, b.vk.Invalidate(memory, 0, 1024))
	assert.Equal(t, []byte{0, 2}, []byte{host[0], host[256]}, "only what was flushed reached the device")
}
