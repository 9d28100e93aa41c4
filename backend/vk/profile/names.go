package profile

import (
	"sync"

	"scoria/backend/vk/vulkan"
)

// The bits of VkQueueFlags and VkShaderStageFlags that matter.
const (
	graphicsQueue = 0x1
	computeQueue  = 0x2
	computeStage  = 0x20
)

// enumerants has the values of the names that matter in a report, other than formats.
type enumerants map[string]uint32

func newEnumerants() enumerants {
	names := enumerants{
		"VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU": uint32(vulkan.IntegratedGPU),
		"VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU":   uint32(vulkan.DiscreteGPU),
		"VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU":    uint32(vulkan.VirtualGPU),
		"VK_PHYSICAL_DEVICE_TYPE_CPU":            uint32(vulkan.CPU),

		"VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT":               uint32(vulkan.CanSample),
		"VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT": uint32(vulkan.CanFilter),
		"VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT":               uint32(vulkan.CanStore),
		"VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT":        uint32(vulkan.CanFetchTexels),
		"VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT":        uint32(vulkan.CanStoreTexels),

		"VK_QUEUE_GRAPHICS_BIT":       graphicsQueue,
		"VK_QUEUE_COMPUTE_BIT":        computeQueue,
		"VK_SHADER_STAGE_COMPUTE_BIT": computeStage,
		"VK_SHADER_STAGE_ALL":         computeStage,
	}
	for bit, name := range []string{"BASIC", "VOTE", "ARITHMETIC", "BALLOT", "SHUFFLE", "SHUFFLE_RELATIVE", "CLUSTERED", "QUAD"} {
		names["VK_SUBGROUP_FEATURE_"+name+"_BIT"] = 1 << bit
	}
	for _, suffix := range []string{"", "_KHR"} {
		names["VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY"+suffix] = uint32(vulkan.Independent32)
		names["VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL"+suffix] = uint32(vulkan.IndependentAll)
		names["VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE"+suffix] = uint32(vulkan.IndependentNone)
	}
	return names
}

// formats has the formats that Scoria uses, by their names without VK_FORMAT_.
var formats = sync.OnceValue(func() map[string]vulkan.Format {
	return map[string]vulkan.Format{
		"R8_UNORM": vulkan.R8UNorm, "R8G8_UNORM": vulkan.RG8UNorm, "R8G8B8A8_UNORM": vulkan.RGBA8UNorm,
		"R8_SNORM": vulkan.R8SNorm, "R8G8_SNORM": vulkan.RG8SNorm, "R8G8B8A8_SNORM": vulkan.RGBA8SNorm,
		"R8_UINT": vulkan.R8UInt, "R8G8_UINT": vulkan.RG8UInt, "R8G8B8A8_UINT": vulkan.RGBA8UInt,
		"R8_SINT": vulkan.R8SInt, "R8G8_SINT": vulkan.RG8SInt, "R8G8B8A8_SINT": vulkan.RGBA8SInt,
		"R16_UNORM": vulkan.R16UNorm, "R16G16_UNORM": vulkan.RG16UNorm, "R16G16B16A16_UNORM": vulkan.RGBA16UNorm,
		"R16_SNORM": vulkan.R16SNorm, "R16G16_SNORM": vulkan.RG16SNorm, "R16G16B16A16_SNORM": vulkan.RGBA16SNorm,
		"R16_UINT": vulkan.R16UInt, "R16G16_UINT": vulkan.RG16UInt, "R16G16B16A16_UINT": vulkan.RGBA16UInt,
		"R16_SINT": vulkan.R16SInt, "R16G16_SINT": vulkan.RG16SInt, "R16G16B16A16_SINT": vulkan.RGBA16SInt,
		"R16_SFLOAT": vulkan.R16SFloat, "R16G16_SFLOAT": vulkan.RG16SFloat, "R16G16B16A16_SFLOAT": vulkan.RGBA16SFloat,
		"R32_UINT": vulkan.R32UInt, "R32G32_UINT": vulkan.RG32UInt, "R32G32B32A32_UINT": vulkan.RGBA32UInt,
		"R32_SINT": vulkan.R32SInt, "R32G32_SINT": vulkan.RG32SInt, "R32G32B32A32_SINT": vulkan.RGBA32SInt,
		"R32_SFLOAT": vulkan.R32SFloat, "R32G32_SFLOAT": vulkan.RG32SFloat, "R32G32B32A32_SFLOAT": vulkan.RGBA32SFloat,
		"B8G8R8A8_UNORM": vulkan.BGRA8UNorm, "B8G8R8A8_SNORM": vulkan.BGRA8SNorm, "B8G8R8A8_UINT": vulkan.BGRA8UInt,
		"B8G8R8A8_SINT": vulkan.BGRA8SInt, "B8G8R8A8_SRGB": vulkan.BGRA8SRGB, "R8G8B8A8_SRGB": vulkan.RGBA8SRGB,
		"A2R10G10B10_UNORM_PACK32": vulkan.ARGB2101010,
	}
})
