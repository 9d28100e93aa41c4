package vk

import (
	"math/bits"
	"slices"
	"sync"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/internal/round"
)

// Some drivers compile code for each size of image that kernels read, and never free it. So once a device has
// met some sizes, further images are padded to a few. The built-in compiler's kernels take sizes from their
// arguments and clamp coordinates, and cannot tell. Any that could gets a copy of the exact size.

const exactImageSizes = 32

// sizesMet has the first sizes of image that a device has met.
type sizesMet struct {
	mu    sync.Mutex
	exact []backend.Extent
}

func (s *sizesMet) admit(size backend.Extent) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Contains(s.exact, size) {
		return true
	}
	if len(s.exact) == exactImageSizes {
		return false
	}
	s.exact = append(s.exact, size)
	return true
}

// paddedSize rounds each dimension up to a power of two, or to a multiple of 1,024 if that is less.
func paddedSize(size backend.Extent) backend.Extent {
	for d, n := range size {
		size[d] = min(1<<bits.Len64(n-1), round.Up(n, 1024))
	}
	return size
}

// pad makes a new image larger than it was asked to be, if that is due and possible.
func (i *image) pad() {
	d := i.dev
	if !d.config.padImages || d.imageSizes.admit(i.size) {
		return
	}
	size := paddedSize(i.size)
	info := d.imageInfo(i.format, i.shape, size)
	if size != i.size && volume(size)*i.format.unit <= d.info.MaxAllocation && d.physical.SupportsImage(&info) {
		i.info, i.padded = info, true
	}
}

// paddedTexels returns the length of the view that kernels fetch from. It may reach past the buffer, but not past its block.
func (i *image) paddedTexels() uint64 {
	d, texels := i.dev, i.size[0]
	if !d.config.padImages || d.imageSizes.admit(i.size) {
		return texels
	}
	room := (i.rows.block.length - i.rows.at.Offset) / i.format.unit
	return max(texels, min(1<<bits.Len64(texels-1), room, uint64(d.physical.TexelBuffer)))
}

// fetchedView returns the view of a texel buffer that a kernel is given.
func (k *kernel) fetchedView(i *image) (_ vulkan.BufferView, err error) {
	if !k.seesImageSizes || i.fetched == 0 {
		return i.fetched, nil
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.fetchedExactly == 0 {
		i.fetchedExactly, err = i.newFetchedView(i.size[0])
	}
	return i.fetchedExactly, err
}

// seesImageSizes reports whether code depends on the sizes of the Vulkan images that it is given.
func seesImageSizes(code *layout.Kernel) bool {
	allowsPadding := slices.ContainsFunc(code.Fields, func(f layout.Field) bool { return f.Source == layout.ArgPaddedWidth })
	centre := layout.Input{Source: layout.LiteralSampler, Index: uint32(layout.CentreSampler)}
	samples := func(d layout.Descriptor) bool {
		return d.Kind == layout.SamplerState && (!allowsPadding || d.Input != centre)
	}
	if slices.ContainsFunc(code.Descriptors, samples) {
		return true
	}
	for _, in := range spv.Instructions(code.SPIRV[spv.HeaderWords:]) {
		if in.Op() != spv.OpCapability {
			break
		}
		if spv.Capability(in[1]) == spv.CapabilityImageQuery {
			return true
		}
	}
	return false
}

// getsCopy reports whether a kernel is given a copy of an image, for a kind of descriptor.
func (k *kernel) getsCopy(i *image, kind layout.DescriptorKind) bool {
	switch kind {
	case layout.SampledImage:
		return i.padded && k.seesImageSizes || i.lacks(vulkan.UsageSampled)
	case layout.StorageImage:
		return i.padded && k.seesImageSizes || i.lacks(vulkan.UsageStorage)
	default:
		return false
	}
}

// bound returns the image that a kernel is given for i. A copy is made on first use.
func (k *kernel) bound(i *image, kind layout.DescriptorKind) (*image, error) {
	if !k.getsCopy(i, kind) {
		return i, nil
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.exact == nil {
		exact := &image{dev: i.dev, format: i.format, shape: i.shape, size: i.size}
		exact.info = i.dev.imageInfo(i.format, i.shape, i.size)
		if err := exact.createOptimal(); err != nil {
			exact.Release()
			return nil, err
		}
		i.exact = exact
	}
	return i.exact, nil
}

// boundSize returns the size of the Vulkan image that bound gives.
func (k *kernel) boundSize(i *image) backend.Extent {
	if i.padded && !k.seesImageSizes {
		return paddedSize(i.size)
	}
	return i.size
}

// copyExactImages brings the copies of padded and foreign images up to date for the launch, or the images after it.
func (b *batch) copyExactImages(back bool) error {
	l := &b.launch
	for _, d := range l.kernel.code.Descriptors {
		i := l.image(d.Input)
		if i == nil || !l.kernel.getsCopy(i, d.Kind) {
			continue
		}
		exact, err := l.kernel.bound(i, d.Kind)
		if err != nil {
			return err
		}
		// The tracker does not know that the launch uses the copy.
		dst, src := surfaceOf(exact, backend.Origin{}), surfaceOf(i, backend.Origin{})
		b.barrier()
		switch {
		case !back:
			err = b.copy(dst, src, i.size)
		case d.Kind == layout.StorageImage:
			err = b.copy(src, dst, i.size)
		}
		if err != nil {
			return err
		}
		b.barrier()
	}
	return nil
}
