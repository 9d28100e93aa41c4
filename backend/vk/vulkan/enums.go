package vulkan

// #include "glue.h"
import "C"

// DeviceType is a VkPhysicalDeviceType.
type DeviceType uint32

// The types of device.
const (
	IntegratedGPU DeviceType = C.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU
	DiscreteGPU   DeviceType = C.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU
	VirtualGPU    DeviceType = C.VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU
	CPU           DeviceType = C.VK_PHYSICAL_DEVICE_TYPE_CPU
)

// DriverID is a VkDriverId, or 0 if the driver does not tell.
type DriverID uint32

// The drivers of which something is known.
const (
	DriverNVIDIA      DriverID = C.VK_DRIVER_ID_NVIDIA_PROPRIETARY
	DriverRADV        DriverID = C.VK_DRIVER_ID_MESA_RADV
	DriverANV         DriverID = C.VK_DRIVER_ID_INTEL_OPEN_SOURCE_MESA
	DriverTurnip      DriverID = C.VK_DRIVER_ID_MESA_TURNIP
	DriverPanVK       DriverID = C.VK_DRIVER_ID_MESA_PANVK
	DriverNVK         DriverID = C.VK_DRIVER_ID_MESA_NVK
	DriverV3DV        DriverID = C.VK_DRIVER_ID_MESA_V3DV
	DriverHoneykrisp  DriverID = 26 // newer than Debian 12's headers
	DriverLavapipe    DriverID = C.VK_DRIVER_ID_MESA_LLVMPIPE
	DriverSwiftShader DriverID = C.VK_DRIVER_ID_GOOGLE_SWIFTSHADER
)

// Independence is a VkShaderFloatControlsIndependence.
type Independence uint32

// The widths whose modes can be set on their own.
const (
	Independent32   Independence = C.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_32_BIT_ONLY
	IndependentAll  Independence = C.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL
	IndependentNone Independence = C.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_NONE
)

// MemoryFlags is a set of VkMemoryPropertyFlagBits.
type MemoryFlags uint32

// The properties of memory.
const (
	DeviceLocal  MemoryFlags = C.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
	HostVisible  MemoryFlags = C.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
	HostCoherent MemoryFlags = C.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
	HostCached   MemoryFlags = C.VK_MEMORY_PROPERTY_HOST_CACHED_BIT
)

// MemoryHandle is a VkExternalMemoryHandleTypeFlagBits, or 0.
type MemoryHandle uint32

// The kinds of external memory.
const (
	MemoryOpaqueFD MemoryHandle = C.VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT
	MemoryDMABuf   MemoryHandle = C.VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT
	MemoryHost     MemoryHandle = C.VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT
)

// SemaphoreHandle is a VkExternalSemaphoreHandleTypeFlagBits, or 0.
type SemaphoreHandle uint32

// The kinds of external semaphore.
const (
	SemaphoreOpaqueFD SemaphoreHandle = C.VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT
	SemaphoreSyncFD   SemaphoreHandle = C.VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT
)

// Stages is a set of VkPipelineStageFlagBits.
type Stages uint32

// The stages of compute work.
const (
	ComputeStage  Stages = C.VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT
	TransferStage Stages = C.VK_PIPELINE_STAGE_TRANSFER_BIT
	HostStage     Stages = C.VK_PIPELINE_STAGE_HOST_BIT
)

// DescriptorType is a VkDescriptorType.
type DescriptorType uint32

// The types of descriptor.
const (
	SamplerDescriptor  DescriptorType = C.VK_DESCRIPTOR_TYPE_SAMPLER
	SampledImage       DescriptorType = C.VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE
	StorageImage       DescriptorType = C.VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
	UniformTexelBuffer DescriptorType = C.VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER
	StorageTexelBuffer DescriptorType = C.VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER
	UniformBuffer      DescriptorType = C.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER
	StorageBuffer      DescriptorType = C.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER
)

// AddressMode is a VkSamplerAddressMode.
type AddressMode uint32

// The ways to sample outside an image.
const (
	Repeat         AddressMode = C.VK_SAMPLER_ADDRESS_MODE_REPEAT
	MirroredRepeat AddressMode = C.VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT
	ClampToEdge    AddressMode = C.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE
	ClampToBorder  AddressMode = C.VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER
)

// ViewType is a VkImageViewType.
type ViewType uint32

// The shapes of image.
const (
	View1D      ViewType = C.VK_IMAGE_VIEW_TYPE_1D
	View1DArray ViewType = C.VK_IMAGE_VIEW_TYPE_1D_ARRAY
	View2D      ViewType = C.VK_IMAGE_VIEW_TYPE_2D
	View2DArray ViewType = C.VK_IMAGE_VIEW_TYPE_2D_ARRAY
	View3D      ViewType = C.VK_IMAGE_VIEW_TYPE_3D
)

// ImageUsage is a set of VkImageUsageFlagBits.
type ImageUsage uint32

// The uses of an image by shaders.
const (
	UsageSampled ImageUsage = C.VK_IMAGE_USAGE_SAMPLED_BIT
	UsageStorage ImageUsage = C.VK_IMAGE_USAGE_STORAGE_BIT
)

// Swizzle is a VkComponentSwizzle. The zero value changes nothing.
type Swizzle uint32

// The sources of a channel.
const (
	SwizzleZero Swizzle = C.VK_COMPONENT_SWIZZLE_ZERO
	SwizzleOne  Swizzle = C.VK_COMPONENT_SWIZZLE_ONE
	SwizzleR    Swizzle = C.VK_COMPONENT_SWIZZLE_R
	SwizzleG    Swizzle = C.VK_COMPONENT_SWIZZLE_G
	SwizzleB    Swizzle = C.VK_COMPONENT_SWIZZLE_B
	SwizzleA    Swizzle = C.VK_COMPONENT_SWIZZLE_A
)

// FormatFeatures is a set of VkFormatFeatureFlagBits.
type FormatFeatures uint32

// What can be done with a format.
const (
	CanSample      FormatFeatures = C.VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT
	CanStore       FormatFeatures = C.VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT
	CanFilter      FormatFeatures = C.VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT
	CanFetchTexels FormatFeatures = C.VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT
	CanStoreTexels FormatFeatures = C.VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
)

// Format is a VkFormat, or 0.
type Format uint32

// The formats that have a counterpart in OpenCL.
const (
	R8UNorm      Format = C.VK_FORMAT_R8_UNORM
	RG8UNorm     Format = C.VK_FORMAT_R8G8_UNORM
	RGBA8UNorm   Format = C.VK_FORMAT_R8G8B8A8_UNORM
	R8SNorm      Format = C.VK_FORMAT_R8_SNORM
	RG8SNorm     Format = C.VK_FORMAT_R8G8_SNORM
	RGBA8SNorm   Format = C.VK_FORMAT_R8G8B8A8_SNORM
	R8UInt       Format = C.VK_FORMAT_R8_UINT
	RG8UInt      Format = C.VK_FORMAT_R8G8_UINT
	RGBA8UInt    Format = C.VK_FORMAT_R8G8B8A8_UINT
	R8SInt       Format = C.VK_FORMAT_R8_SINT
	RG8SInt      Format = C.VK_FORMAT_R8G8_SINT
	RGBA8SInt    Format = C.VK_FORMAT_R8G8B8A8_SINT
	R16UNorm     Format = C.VK_FORMAT_R16_UNORM
	RG16UNorm    Format = C.VK_FORMAT_R16G16_UNORM
	RGBA16UNorm  Format = C.VK_FORMAT_R16G16B16A16_UNORM
	R16SNorm     Format = C.VK_FORMAT_R16_SNORM
	RG16SNorm    Format = C.VK_FORMAT_R16G16_SNORM
	RGBA16SNorm  Format = C.VK_FORMAT_R16G16B16A16_SNORM
	R16UInt      Format = C.VK_FORMAT_R16_UINT
	RG16UInt     Format = C.VK_FORMAT_R16G16_UINT
	RGBA16UInt   Format = C.VK_FORMAT_R16G16B16A16_UINT
	R16SInt      Format = C.VK_FORMAT_R16_SINT
	RG16SInt     Format = C.VK_FORMAT_R16G16_SINT
	RGBA16SInt   Format = C.VK_FORMAT_R16G16B16A16_SINT
	R16SFloat    Format = C.VK_FORMAT_R16_SFLOAT
	RG16SFloat   Format = C.VK_FORMAT_R16G16_SFLOAT
	RGBA16SFloat Format = C.VK_FORMAT_R16G16B16A16_SFLOAT
	R32UInt      Format = C.VK_FORMAT_R32_UINT
	RG32UInt     Format = C.VK_FORMAT_R32G32_UINT
	RGBA32UInt   Format = C.VK_FORMAT_R32G32B32A32_UINT
	R32SInt      Format = C.VK_FORMAT_R32_SINT
	RG32SInt     Format = C.VK_FORMAT_R32G32_SINT
	RGBA32SInt   Format = C.VK_FORMAT_R32G32B32A32_SINT
	R32SFloat    Format = C.VK_FORMAT_R32_SFLOAT
	RG32SFloat   Format = C.VK_FORMAT_R32G32_SFLOAT
	RGBA32SFloat Format = C.VK_FORMAT_R32G32B32A32_SFLOAT
	BGRA8UNorm   Format = C.VK_FORMAT_B8G8R8A8_UNORM
	BGRA8SNorm   Format = C.VK_FORMAT_B8G8R8A8_SNORM
	BGRA8UInt    Format = C.VK_FORMAT_B8G8R8A8_UINT
	BGRA8SInt    Format = C.VK_FORMAT_B8G8R8A8_SINT
	BGRA8SRGB    Format = C.VK_FORMAT_B8G8R8A8_SRGB
	RGBA8SRGB    Format = C.VK_FORMAT_R8G8B8A8_SRGB
	ARGB2101010  Format = C.VK_FORMAT_A2R10G10B10_UNORM_PACK32
)
