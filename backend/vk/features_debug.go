package vk

import (
	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

const validationFeature = "validation"

type debugConfig struct{ allBarriers, names, specializeAlways, statistics, validation bool }

// debugFeatures are off unless they are switched on, or a tool asks for them.
func (c *config) debugFeatures(p *vulkan.PhysicalDevice) []feature {
	optional := func(name string, state *bool, reason string) feature {
		return feature{name: name, state: state, possible: true, basis: backend.ByDefault, reason: reason}
	}
	return []feature{
		optional("all-barriers", &c.allBarriers, "A barrier between all commands"),
		optional("bounds-check", &c.BoundsCheck, "Kernels report and suppress accesses outside buffers, variables and images"),
		offered(namesFeature, &c.names, p.TakesNames(), "VK_EXT_debug_utils, and this switch or a tool that listens",
			"Naming Vulkan objects and commands, for a tool such as RenderDoc"),
		optional("misaligned-pointers", &c.MisalignedPointers,
			"Testing the address of each global access, for programs that misalign pointers, which OpenCL forbids and some GPUs forgive"),
		optional("share-always", &c.ShareAlways, "One copy of each function that is called from several places, to test what share-calls does to huge kernels"),
		optional("specialize-always", &c.specializeAlways, "Compiling each launch for the values of its integer arguments, as is else tried only on hot kernels"),
		optional(StatisticsFeature, &c.statistics, "Logging what the driver says of each pipeline, such as its instructions and registers").
			requiring(p.Features.PipelineStatistics, "pipelineExecutableInfo"),
		optional(validationFeature, &c.validation, "Loading the Khronos validation layer"),
	}
}
