// Package barevk runs hand-written shaders on Vulkan, with none of Scoria's compiler or runtime in
// between. It gives the benchmarks their floor.
//
// It is meant for a short-lived process, and releases nothing.
package barevk

import (
	"cmp"
	"encoding/binary"
	"errors"
	"slices"
	"time"

	"scoria/backend/vk/vulkan"
	"scoria/compiler/spirv/spv"
)

// A Device is an open device, with no optional feature.
type Device struct {
	*vulkan.PhysicalDevice
	vk       *vulkan.Device
	commands *vulkan.Commands
	fence    vulkan.Fence
}

// Open opens the first device that wanted accepts.
func Open(wanted func(*vulkan.Properties) bool) (*Device, error) {
	instance, err := vulkan.NewInstance(vulkan.Version12, vulkan.Aids{})
	if err != nil {
		return nil, err
	}
	all, err := instance.PhysicalDevices()
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(all, func(p *vulkan.PhysicalDevice) bool { return wanted(&p.Properties) })
	if i < 0 {
		return nil, errors.New("Vulkan does not list the device") //nolint:staticcheck // a proper noun
	}
	d := &Device{PhysicalDevice: all[i]}
	if d.vk, err = d.NewDevice(*cmp.Or(d.ComputeFamily, &d.FirstFamily), vulkan.Features{}, nil); err != nil {
		return nil, err
	}
	if d.commands, err = d.vk.NewCommands(); err != nil {
		return nil, err
	}
	d.fence, err = d.vk.NewFence()
	return d, err
}

// A Shader is a pipeline with its data. The entry point is "main"; the data are storage buffers in
// device memory, from binding 0 on; there is one word of push constants.
type Shader struct {
	d        *Device
	layout   vulkan.PipelineLayout
	pipeline vulkan.Pipeline
	set      vulkan.Set
	bindings []vulkan.Descriptor
	staging  vulkan.Buffer
	mapped   []byte
}

// NewShader assembles a shader, and gives it a copy of each buffer's data.
func (d *Device) NewShader(assembly string, data ...[]byte) (*Shader, error) {
	s := &Shader{d: d}
	largest := slices.MaxFunc(data, func(a, b []byte) int { return len(a) - len(b) })
	if err := s.allocateStaging(uint64(len(largest))); err != nil {
		return nil, err
	}
	for _, content := range data {
		if err := s.addBuffer(content); err != nil {
			return nil, err
		}
	}
	return s, s.compile(assembly)
}

func (s *Shader) allocateStaging(size uint64) (err error) {
	var memory vulkan.Memory
	if s.staging, memory, err = s.d.newBuffer(size, vulkan.HostVisible|vulkan.HostCoherent); err != nil {
		return err
	}
	s.mapped, err = s.d.vk.Map(memory, size)
	return err
}

func (s *Shader) addBuffer(content []byte) error {
	size := uint64(len(content))
	buffer, _, err := s.d.newBuffer(size, vulkan.DeviceLocal)
	if err != nil {
		return err
	}
	binding := vulkan.Descriptor{Binding: uint32(len(s.bindings)), Type: vulkan.StorageBuffer, Object: uint64(buffer), Range: size}
	s.bindings = append(s.bindings, binding)
	copy(s.mapped, content)
	return s.copy(buffer, s.staging, size)
}

func (d *Device) newBuffer(size uint64, flags vulkan.MemoryFlags) (vulkan.Buffer, vulkan.Memory, error) {
	buffer, err := d.vk.NewBuffer(size, 0)
	if err != nil {
		return 0, 0, err
	}
	needs := d.vk.BufferRequirements(buffer)
	for i, kind := range d.MemoryTypes {
		if needs.Types&(1<<i) != 0 && kind.Flags&flags == flags {
			memory, err := d.vk.Allocate(needs.Size, i, vulkan.External{})
			if err == nil {
				_, err = d.vk.BindBuffer(buffer, memory)
			}
			return buffer, memory, err
		}
	}
	return 0, 0, errors.New("no memory type suits a buffer")
}

func (s *Shader) compile(assembly string) error {
	words, err := spv.Assemble(assembly)
	if err != nil {
		return err
	}
	if s.d.Version < vulkan.Version11 {
		words = spv.AsVersion10(words)
	}
	vk, bindings := s.d.vk, s.bindings
	setLayout, err := vk.NewSetLayout(bindings)
	if err != nil {
		return err
	}
	pool, err := vk.NewDescriptorPool(1, uint32(len(bindings)))
	if err != nil {
		return err
	}
	if s.set, err = vk.NewSet(pool, setLayout, bindings); err != nil {
		return err
	}
	if s.layout, err = vk.NewPipelineLayout([]vulkan.SetLayout{setLayout}, 4); err != nil {
		return err
	}
	module, err := vk.NewShader(words)
	if err != nil {
		return err
	}
	s.pipeline, err = vk.NewPipeline(&vulkan.PipelineInfo{Shader: module, Entry: "main", Layout: s.layout})
	return err
}

// Run dispatches a row of work-groups for each push constant, each after the one before, and waits for them.
func (s *Shader) Run(groups int, constants ...uint32) error {
	return s.d.submit(func(c *vulkan.Commands) {
		c.BindSet(s.layout, 0, s.set)
		var push [4]byte
		for _, constant := range constants {
			binary.NativeEndian.PutUint32(push[:], constant)
			c.Dispatch(s.pipeline, s.layout, push[:], [3]uint32{uint32(groups), 1, 1})
			c.Barrier(vulkan.ComputeStage, vulkan.ComputeStage)
		}
	})
}

// Read returns the first buffer as it now is.
func (s *Shader) Read() ([]byte, error) {
	first := s.bindings[0]
	err := s.copy(s.staging, vulkan.Buffer(first.Object), first.Range)
	return slices.Clone(s.mapped[:first.Range]), err
}

func (s *Shader) copy(dst, src vulkan.Buffer, size uint64) error {
	return s.d.submit(func(c *vulkan.Commands) {
		c.Barrier(vulkan.ComputeStage|vulkan.TransferStage, vulkan.TransferStage)
		c.CopyBuffer(dst, src, []vulkan.BufferCopy{{Size: size}})
		c.Barrier(vulkan.TransferStage, vulkan.ComputeStage|vulkan.HostStage)
	})
}

func (d *Device) submit(record func(*vulkan.Commands)) error {
	if err := d.commands.Begin(false); err != nil {
		return err
	}
	record(d.commands)
	if err := d.commands.End(); err != nil {
		return err
	}
	if err := d.vk.Submit(&vulkan.Submission{Commands: d.commands, Fence: d.fence}); err != nil {
		return err
	}
	spin := time.Second
	if d.Type == vulkan.CPU {
		spin = 0 // the driver needs the core
	}
	for {
		done, err := d.vk.WaitFence(d.fence, spin, time.Second)
		if err != nil {
			return err
		}
		if done {
			return d.vk.ResetFence(d.fence)
		}
	}
}
