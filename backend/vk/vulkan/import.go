package vulkan

// #include "import.h"
import "C"

import "scoria/internal/foreign"

// The extensions for memory that other devices share.
const (
	ExtHardwareBuffers Extension = C.VK_ANDROID_EXTERNAL_MEMORY_ANDROID_HARDWARE_BUFFER_EXTENSION_NAME
	ExtForeignFamily   Extension = C.VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME
	ExtModifiers       Extension = C.VK_EXT_IMAGE_DRM_FORMAT_MODIFIER_EXTENSION_NAME
	// ExtFormatList is needed by ExtModifiers.
	ExtFormatList Extension = C.VK_KHR_IMAGE_FORMAT_LIST_EXTENSION_NAME
)

// MemoryHardwareBuffer is the kind of external memory that an AHardwareBuffer is.
const MemoryHardwareBuffer MemoryHandle = C.VK_EXTERNAL_MEMORY_HANDLE_TYPE_ANDROID_HARDWARE_BUFFER_BIT_ANDROID

// Outsiders is a queue family that stands for the other users of some memory.
type Outsiders uint32

// External users have the same device and driver. Foreign ones may be any, such as cameras.
const (
	ExternalUsers Outsiders = C.VK_QUEUE_FAMILY_EXTERNAL
	ForeignUsers  Outsiders = C.VK_QUEUE_FAMILY_FOREIGN_EXT
)

// Importing is a set of VkExternalMemoryFeatureFlagBits.
type Importing uint32

// Possible reports whether the object can use imported memory.
func (i Importing) Possible() bool { return i&C.VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT != 0 }

// Dedicated reports whether that memory must be imported for the object alone.
func (i Importing) Dedicated() bool { return i&C.VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT != 0 }

// BufferImporting says how buffers can use memory from a kind of handle.
func (p *PhysicalDevice) BufferImporting(kind MemoryHandle) Importing {
	return Importing(C.svk_external_memory(p.instance, p.handle, bufferUsage, C.VkFlags(kind)))
}

// ImageImporting says how an image can use memory from its kind of handle.
func (p *PhysicalDevice) ImageImporting(info *ImageInfo) Importing {
	want := info.toC()
	out := C.svk_external_image(p.instance, p.handle, &want, C.VkFlags(info.External))
	if out.result != C.VK_SUCCESS || !imageFits(&want, &out.limits) || !p.allowsImage(info) {
		return 0
	}
	return Importing(out.features)
}

// LinearModifierFeatures returns what an image with an ImageInfo.RowPitch can do. It needs ExtModifiers.
func (p *PhysicalDevice) LinearModifierFeatures(f Format) FormatFeatures {
	features := FormatFeatures(C.svk_linear_modifier_features(p.instance, p.handle, C.VkFormat(f)))
	return p.imitated.restrictFormat(f, FormatProperties{Linear: features}).Linear
}

// HardwareBufferProperties is what a hardware buffer is to Vulkan.
type HardwareBufferProperties struct {
	// Needs has the size and the types with which it must be imported.
	Needs Requirements
	// Format is 0 for one that Vulkan has no name for.
	Format   Format
	Features FormatFeatures
}

// DescribeHardwareBuffer is for a buffer that was allocated for some use by the GPU.
func (d *Device) DescribeHardwareBuffer(b foreign.HardwareBuffer) (HardwareBufferProperties, error) {
	var out C.hardware_buffer_properties
	err := try("vkGetAndroidHardwareBufferPropertiesANDROID", func() C.VkResult {
		out = C.svk_hardware_buffer(d.c, C.uintptr_t(b))
		return out.result
	})
	needs := Requirements{Size: uint64(out.size), Types: d.imitation.imageTypes(uint32(out.types))}
	return HardwareBufferProperties{needs, Format(out.format), FormatFeatures(out.features)}, err
}
