package export

import "scoria/backend/vk/vulkan"

// These are Vulkan's names for its values, less their prefixes.

var formatNames = map[vulkan.Format]string{
	vulkan.R8UNorm: "R8_UNORM", vulkan.RG8UNorm: "R8G8_UNORM", vulkan.RGBA8UNorm: "R8G8B8A8_UNORM",
	vulkan.R8SNorm: "R8_SNORM", vulkan.RG8SNorm: "R8G8_SNORM", vulkan.RGBA8SNorm: "R8G8B8A8_SNORM",
	vulkan.R8UInt: "R8_UINT", vulkan.RG8UInt: "R8G8_UINT", vulkan.RGBA8UInt: "R8G8B8A8_UINT",
	vulkan.R8SInt: "R8_SINT", vulkan.RG8SInt: "R8G8_SINT", vulkan.RGBA8SInt: "R8G8B8A8_SINT",
	vulkan.R16UNorm: "R16_UNORM", vulkan.RG16UNorm: "R16G16_UNORM", vulkan.RGBA16UNorm: "R16G16B16A16_UNORM",
	vulkan.R16SNorm: "R16_SNORM", vulkan.RG16SNorm: "R16G16_SNORM", vulkan.RGBA16SNorm: "R16G16B16A16_SNORM",
	vulkan.R16UInt: "R16_UINT", vulkan.RG16UInt: "R16G16_UINT", vulkan.RGBA16UInt: "R16G16B16A16_UINT",
	vulkan.R16SInt: "R16_SINT", vulkan.RG16SInt: "R16G16_SINT", vulkan.RGBA16SInt: "R16G16B16A16_SINT",
	vulkan.R16SFloat: "R16_SFLOAT", vulkan.RG16SFloat: "R16G16_SFLOAT", vulkan.RGBA16SFloat: "R16G16B16A16_SFLOAT",
	vulkan.R32UInt: "R32_UINT", vulkan.RG32UInt: "R32G32_UINT", vulkan.RGBA32UInt: "R32G32B32A32_UINT",
	vulkan.R32SInt: "R32_SINT", vulkan.RG32SInt: "R32G32_SINT", vulkan.RGBA32SInt: "R32G32B32A32_SINT",
	vulkan.R32SFloat: "R32_SFLOAT", vulkan.RG32SFloat: "R32G32_SFLOAT", vulkan.RGBA32SFloat: "R32G32B32A32_SFLOAT",
	vulkan.BGRA8UNorm: "B8G8R8A8_UNORM", vulkan.BGRA8SNorm: "B8G8R8A8_SNORM", vulkan.BGRA8UInt: "B8G8R8A8_UINT",
	vulkan.BGRA8SInt: "B8G8R8A8_SINT", vulkan.BGRA8SRGB: "B8G8R8A8_SRGB", vulkan.RGBA8SRGB: "R8G8B8A8_SRGB",
	vulkan.ARGB2101010: "A2R10G10B10_UNORM_PACK32",
}

var descriptorNames = map[vulkan.DescriptorType]string{
	vulkan.StorageBuffer: "STORAGE_BUFFER", vulkan.UniformBuffer: "UNIFORM_BUFFER", vulkan.SamplerDescriptor: "SAMPLER",
	vulkan.SampledImage: "SAMPLED_IMAGE", vulkan.StorageImage: "STORAGE_IMAGE",
	vulkan.UniformTexelBuffer: "UNIFORM_TEXEL_BUFFER", vulkan.StorageTexelBuffer: "STORAGE_TEXEL_BUFFER",
}

var viewNames = map[vulkan.ViewType]string{
	vulkan.View1D: "1D", vulkan.View1DArray: "1D_ARRAY", vulkan.View2D: "2D", vulkan.View2DArray: "2D_ARRAY", vulkan.View3D: "3D",
}

var modeNames = map[vulkan.AddressMode]string{
	vulkan.Repeat: "REPEAT", vulkan.MirroredRepeat: "MIRRORED_REPEAT", vulkan.ClampToEdge: "CLAMP_TO_EDGE", vulkan.ClampToBorder: "CLAMP_TO_BORDER",
}

var swizzleNames = map[vulkan.Swizzle]string{
	0: "IDENTITY", vulkan.SwizzleZero: "ZERO", vulkan.SwizzleOne: "ONE",
	vulkan.SwizzleR: "R", vulkan.SwizzleG: "G", vulkan.SwizzleB: "B", vulkan.SwizzleA: "A",
}
