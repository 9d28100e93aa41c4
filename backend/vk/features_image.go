package vk

import "scoria/backend/vk/vulkan"

type imageConfig struct{ linearImages bool }

func (c *config) imageFeatures(p *vulkan.PhysicalDevice) []feature {
	has := &p.Features
	return []feature{
		offered("images", &c.Images, true, "", "Images and samplers"),
		offered("read-without-format", &c.ReadWithoutFormat, has.ReadUnformatted, "shaderStorageImageReadWithoutFormat",
			"One kernel for read_write images of all formats, else one for each").needing(&c.Images),
		offered("write-without-format", &c.WriteWithoutFormat, has.WriteUnformatted, "shaderStorageImageWriteWithoutFormat",
			"One kernel for written images of all formats, else one for each").needing(&c.Images),
		trusted("precise-filtering", &c.PreciseFiltering,
			"Samplers filter as exactly as OpenCL asks, else kernels filter by themselves", "image-filter").needing(&c.Images).
			// OpenCL's tests hold a processor to the exact formula, which no sampler meets.
			settled(false, func() bool { return isSoftware(p) }),
		offered("linear-images", &c.linearImages, true, "linear tiling",
			"A 2D image shares its buffer's memory if the pitch suits, else it is copied for each launch").needing(&c.Images),
	}
}
