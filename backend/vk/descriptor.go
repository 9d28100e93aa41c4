package vk

import (
	"fmt"
	"slices"

	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

const (
	setsPerPool        = 64
	descriptorsPerPool = 512
)

// setAllocator hands out a batch's descriptor sets. It counts for itself, since
// drivers differ in when they call a pool full.
type setAllocator struct {
	pools []vulkan.DescriptorPool
	// used counts the pools in use; the last of them has this much left.
	used, setsLeft, descriptorsLeft int
	// recent are the latest sets, which applications that repeat a few launches can use again.
	recent [4]writtenSet
	made   int
}

// writtenSet is a set and its content. What that names outlives the batch, so no handle can have come to mean something else.
type writtenSet struct {
	handle vulkan.Set
	layout vulkan.SetLayout
	list   []vulkan.Descriptor
}

// get returns a set with that content.
func (a *setAllocator) get(vk *vulkan.Device, l vulkan.SetLayout, list []vulkan.Descriptor) (vulkan.Set, error) {
	for i := range min(a.made, len(a.recent)) {
		if s := &a.recent[i]; s.layout == l && slices.Equal(s.list, list) {
			return s.handle, nil
		}
	}
	handle, err := a.allocate(vk, l, list)
	if err == nil {
		oldest := &a.recent[a.made%len(a.recent)]
		*oldest = writtenSet{handle, l, append(oldest.list[:0], list...)}
		a.made++
	}
	return handle, err
}

func (a *setAllocator) allocate(vk *vulkan.Device, l vulkan.SetLayout, list []vulkan.Descriptor) (vulkan.Set, error) {
	if a.setsLeft == 0 || a.descriptorsLeft < len(list) {
		if a.used == len(a.pools) {
			pool, err := vk.NewDescriptorPool(setsPerPool, descriptorsPerPool)
			if err != nil {
				return 0, err
			}
			a.pools = append(a.pools, pool)
		}
		a.used, a.setsLeft, a.descriptorsLeft = a.used+1, setsPerPool, descriptorsPerPool
	}
	a.setsLeft, a.descriptorsLeft = a.setsLeft-1, a.descriptorsLeft-len(list)
	return vk.NewSet(a.pools[a.used-1], l, list)
}

func (a *setAllocator) reset(vk *vulkan.Device) {
	for _, pool := range a.pools[:a.used] {
		vk.ResetDescriptorPool(pool)
	}
	a.used, a.setsLeft, a.made = 0, 0, 0
}

func (a *setAllocator) destroy(vk *vulkan.Device) {
	for _, pool := range a.pools {
		vk.Destroy(pool)
	}
}

func (k *kernel) hasDescriptors() bool {
	return slices.ContainsFunc(k.sets, func(set []layout.Descriptor) bool { return len(set) > 0 })
}

// bindSets binds the descriptors of the current region.
func (b *batch) bindSets() error {
	l, k := &b.launch, b.launch.kernel
	for index, set := range k.sets {
		if len(set) == 0 {
			continue
		}
		l.descriptors = l.descriptors[:0]
		for _, d := range set {
			descriptor, err := l.descriptor(d)
			if err != nil {
				return err
			}
			l.descriptors = append(l.descriptors, descriptor)
		}
		handle, err := b.sets.get(b.dev.vk, k.setLayouts[index], l.descriptors)
		if err != nil {
			return err
		}
		b.cmd.BindSet(k.layout, index, handle)
	}
	return nil
}

func (l *launch) descriptor(d layout.Descriptor) (vulkan.Descriptor, error) {
	out := vulkan.Descriptor{Binding: d.Binding, Type: descriptorTypes[d.Kind]}
	switch d.Kind {
	case layout.StorageBuffer, layout.UniformBuffer:
		p, err := l.boundBuffer(d)
		if err == nil {
			out.Object, out.Offset, out.Range = uint64(p.buffer), p.offset, p.size
		}
		return out, err
	case layout.SamplerState:
		sampler, err := l.kernel.dev.sampler(l.samplerBits(d))
		out.Object = uint64(sampler)
		return out, err
	default:
		view, err := l.view(d)
		if out.Object = view; err == nil && view == 0 {
			err = fmt.Errorf("kernel %s cannot use argument %d as that kind of image", l.kernel.name, d.Index)
		}
		return out, err
	}
}

func (l *launch) samplerBits(d layout.Descriptor) layout.SamplerBits {
	bits := layout.SamplerBits(l.value(d.Input))
	if l.kernel.code.NearestSamplers {
		bits &^= layout.FilterLinear
	}
	return bits
}

// bindingLimit returns the most bytes that a descriptor of a buffer can have.
func (d *device) bindingLimit(kind layout.DescriptorKind) uint64 {
	if kind == layout.UniformBuffer {
		return uint64(d.physical.UniformRange)
	}
	return uint64(d.physical.StorageRange)
}

func (l *launch) boundBuffer(d layout.Descriptor) (place, error) {
	dev, p := l.kernel.dev, l.memory(d.Input)
	if p.block == nil || p.size == 0 {
		return dev.nullPlace()
	}
	limit := dev.bindingLimit(d.Kind)
	if p.size > limit || p.offset%dev.physical.OffsetAlignment != 0 {
		return p, fmt.Errorf("kernel %s binds %d bytes at offset %d to a descriptor; the device allows %d, at multiples of %d",
			l.kernel.name, p.size, p.offset, limit, dev.physical.OffsetAlignment)
	}
	// Code without narrow types reaches the last bytes through a whole word, and three lanes through an element of four.
	p.size = min(round.Up(p.size, layout.PointerAlignment), p.length-p.offset, limit)
	return p, nil
}

// view returns the handle for an image descriptor, or 0 if the argument has none.
func (l *launch) view(d layout.Descriptor) (uint64, error) {
	i, usage := l.image(d.Input), vulkan.UsageSampled
	switch {
	case i == nil:
		return 0, nil
	case d.Kind == layout.UniformTexelBuffer:
		view, err := l.kernel.fetchedView(i)
		return uint64(view), err
	case d.Kind == layout.StorageTexelBuffer:
		return uint64(i.stored), nil
	case d.Kind == layout.StorageImage:
		usage = vulkan.UsageStorage
	}
	i, err := l.kernel.bound(i, d.Kind)
	if err != nil {
		return 0, err
	}
	view, err := i.view(usage)
	return uint64(view), err
}
