package vk

import (
	"slices"

	"scoria/backend/vk/vulkan"
	"scoria/compiler/layout"
)

type imageConfig struct{ linearImages bool }

func (c *config) imageFeatures(p *vulkan.PhysicalDevice) []feature {
	has := &p.Features
	return []feature{
		byKind("images", &c.Images, true, "Images and samplers. Off where OpenCL's mandatory formats or limits cannot be met").
			provided(func() bool { return c.meetsImageMinima(p) }),
		offered("read-without-format", &c.ReadWithoutFormat, has.ReadUnformatted, "shaderStorageImageReadWithoutFormat",
			"One kernel for read_write images of all formats, else one for each").needing(&c.Images),
		offered("write-without-format", &c.WriteWithoutFormat, has.WriteUnformatted, "shaderStorageImageWriteWithoutFormat",
			"One kernel for written images of all formats, else one for each").needing(&c.Images),
		byKind("swapped-bgra", &c.SwappedBGRA, true,
			"BGRA images are RGBA ones to Vulkan, and kernels swap the channels that they write. On where BGRA cannot be written").
			needing(&c.Images).provided(func() bool { return !c.WriteWithoutFormat || !writesBGRA(p) }),
		byKind("images-in-memory", &c.ImagesInMemory, true,
			"Kernels can write images as plain memory. On where a mandatory format, or 8 images, cannot be bound for writing").
			needing(&c.Images).provided(func() bool { return !c.bindsAllImages(p) }),
		trusted("precise-filtering", &c.PreciseFiltering,
			"Samplers filter as exactly as OpenCL asks, else kernels filter by themselves", "image-filter").needing(&c.Images).
			// OpenCL's tests hold a processor to the exact formula, which no sampler meets.
			settled(false, func() bool { return p.Type == vulkan.CPU }),
		offered("linear-images", &c.linearImages, true, "linear tiling",
			"A 2D image shares its buffer's memory if the pitch suits, else it is copied for each launch").needing(&c.Images),
	}
}

// leastWritableImages is what OpenCL asks of its embedded profile.
const leastWritableImages = 8

func writesBGRA(p *vulkan.PhysicalDevice) bool {
	has := p.FormatProperties(vulkan.BGRA8UNorm)
	return has.Optimal&vulkan.CanStore != 0 && has.Buffer&vulkan.CanStoreTexels != 0
}

// mandatoryFormats returns those formats as the device has them with some features.
func mandatoryFormats(p *vulkan.PhysicalDevice, c *config) []*format {
	list := slices.DeleteFunc(allFormats(), func(f *format) bool { return !f.mandatory() })
	for _, f := range list {
		f.query(p, c)
	}
	return list
}

func isUnbindable(f *format) bool {
	return !f.bindable(layout.Image2D) || !f.bindable(layout.Image1DBuffer)
}

// bindsAllImages reports whether descriptors are enough for all that OpenCL asks of images.
func (c *config) bindsAllImages(p *vulkan.PhysicalDevice) bool {
	return p.StorageImages >= leastWritableImages && !slices.ContainsFunc(mandatoryFormats(p, c), isUnbindable)
}

// meetsImageMinima reports whether a device with images would have all that OpenCL asks of them, in some way.
func (c *config) meetsImageMinima(p *vulkan.PhysicalDevice) bool {
	swapping := new(config)
	swapping.SwappedBGRA = true
	for _, f := range mandatoryFormats(p, swapping) {
		if f.Order != layout.OrderR && f.optimal&vulkan.CanSample == 0 {
			return false
		}
	}
	// Without addresses, each image that a kernel has as plain memory takes the binding of a buffer, and as many must be left.
	return c.DeviceAddresses || p.StorageImages >= leastWritableImages || p.StorageBuffers >= 2*leastWritableImages
}
