package vk

import (
	"errors"
	"fmt"
	"slices"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// kernel is a shader module, its layouts, and its pipelines so far.
type kernel struct {
	dev  *device
	name string
	code *layout.Kernel

	shader     vulkan.Shader
	sets       [][]layout.Descriptor
	setLayouts []vulkan.SetLayout
	layout     vulkan.PipelineLayout
	pushSize   uint32
	constants  *buffer
	// args is the number of arguments that the inputs refer to.
	args int
	// uses has a bit for each source among the inputs.
	uses uint64
	// plainArgs are the arguments that the kernel has as plain memory, by address or as a storage buffer.
	plainArgs []layout.Input
	cost      cost
	// seesImageSizes is set only where images may be padded.
	seesImageSizes bool

	pipelines pipelines
}

var descriptorTypes = [...]vulkan.DescriptorType{
	layout.StorageBuffer: vulkan.StorageBuffer, layout.UniformBuffer: vulkan.UniformBuffer,
	layout.SampledImage: vulkan.SampledImage, layout.StorageImage: vulkan.StorageImage,
	layout.UniformTexelBuffer: vulkan.UniformTexelBuffer, layout.StorageTexelBuffer: vulkan.StorageTexelBuffer,
	layout.SamplerState: vulkan.SamplerDescriptor,
}

func (d *device) NewKernel(name string, code *layout.Kernel) (backend.Kernel, error) {
	k := &kernel{dev: d, name: name, code: code}
	k.seesImageSizes = d.config.padImages && seesImageSizes(code)
	k.cost.guess(code.SPIRV, d.pace.perInstruction)
	err := k.readLayout()
	if err == nil {
		err = k.create()
	}
	if err != nil {
		k.Release()
		return nil, fmt.Errorf("kernel %s: %w", name, err)
	}
	return k, nil
}

// readLayout sorts the inputs and checks them, since a module compiled
// elsewhere may ask for anything.
func (k *kernel) readLayout() error {
	code, limits := k.code, &k.dev.physical.Limits
	if len(code.BlockSizes) > 0 {
		k.pushSize = uint32(round.Up(uint64(code.BlockSizes[0]), 4))
		if code.BlockSizes[0] > limits.PushConstants {
			return fmt.Errorf("it needs %d bytes of push constants, and the device has %d", code.BlockSizes[0], limits.PushConstants)
		}
	}
	if k.isChecked() {
		for _, v := range code.Checks.Variables {
			k.args = max(k.args, v.Arg+1)
		}
	}
	var errs []error
	for _, f := range code.Fields {
		if int(f.Block) >= len(code.BlockSizes) || uint64(f.Offset)+uint64(f.Size) > uint64(code.BlockSizes[f.Block]) {
			return fmt.Errorf("a field lies outside block %d", f.Block)
		}
		errs = append(errs, k.noteInput(f.Input))
		k.notePlain(f.Input)
	}
	for _, c := range code.SpecConstants {
		errs = append(errs, k.noteInput(c.Input))
	}
	for _, d := range code.Descriptors {
		errs = append(errs, k.noteInput(d.Input))
		if d.Kind == layout.StorageBuffer {
			k.notePlain(d.Input)
		}
	}
	return errors.Join(append(errs, k.sortDescriptors())...)
}

func (k *kernel) sortDescriptors() error {
	limits := &k.dev.physical.Limits
	buffers, uniforms, sampled, storage, samplers :=
		limits.StorageBuffers, limits.UniformBuffers, limits.SampledImages, limits.StorageImages, limits.Samplers
	left := [...]*uint32{
		layout.StorageBuffer: &buffers, layout.UniformBuffer: &uniforms, layout.SamplerState: &samplers,
		layout.SampledImage: &sampled, layout.UniformTexelBuffer: &sampled,
		layout.StorageImage: &storage, layout.StorageTexelBuffer: &storage,
	}
	for i, d := range k.code.Descriptors {
		if d.Set >= limits.DescriptorSets {
			return fmt.Errorf("it needs descriptor set %d, and the device has %d", d.Set, limits.DescriptorSets)
		}
		if i == descriptorsPerPool || *left[d.Kind] == 0 {
			return errors.New("it needs more descriptors than the device has")
		}
		*left[d.Kind]--
		for len(k.sets) <= int(d.Set) {
			k.sets = append(k.sets, nil)
		}
		k.sets[d.Set] = append(k.sets[d.Set], d)
	}
	return nil
}

func (k *kernel) noteInput(in layout.Input) error {
	k.uses |= 1 << in.Source
	valid := in.Source.Known()
	switch {
	case in.Source.Indexing() == layout.ByArgument:
		k.args = max(k.args, int(in.Index)+1)
	case in.Source.Indexing() == layout.ByDimension:
		valid = in.Index < 3
	case in.Source.Indexing() == layout.ByBlock:
		valid = in.Index > 0 && int(in.Index) < len(k.code.BlockSizes)
	case in.Source == layout.PrintfBuffer:
		valid = k.code.Printf != nil
	case in.Source == layout.CheckBuffer || in.Source == layout.CheckValue:
		valid = k.isChecked() && int(in.Index) < k.code.Checks.Parameters()
	}
	if !valid {
		return fmt.Errorf("there is no input %d of kind %d", in.Index, in.Source)
	}
	return nil
}

func (k *kernel) notePlain(in layout.Input) {
	if in.Source == layout.ArgMemory && !slices.Contains(k.plainArgs, in) {
		k.plainArgs = append(k.plainArgs, in)
	}
}

func (k *kernel) has(source layout.Source) bool { return k.uses>>source&1 != 0 }

func (k *kernel) create() (err error) {
	vk := k.dev.vk
	for _, set := range k.sets {
		bindings := make([]vulkan.Descriptor, len(set))
		for i, d := range set {
			bindings[i] = vulkan.Descriptor{Binding: d.Binding, Type: descriptorTypes[d.Kind]}
		}
		setLayout, err := vk.NewSetLayout(bindings)
		if err != nil {
			return err
		}
		k.setLayouts = append(k.setLayouts, setLayout)
	}
	if k.layout, err = vk.NewPipelineLayout(k.setLayouts, k.pushSize); err != nil {
		return err
	}
	if k.shader, err = vk.NewShader(k.code.SPIRV); err != nil {
		return err
	}
	k.nameObjects()
	if k.code.Constants != nil {
		k.constants, err = k.dev.newData(k.code.Constants)
	}
	return err
}

func (k *kernel) Release() {
	vk := k.dev.vk
	k.pipelines.release()
	vk.Destroy(k.shader, k.layout)
	for _, setLayout := range k.setLayouts {
		vk.Destroy(setLayout)
	}
	if k.constants != nil {
		k.constants.Release()
	}
}
