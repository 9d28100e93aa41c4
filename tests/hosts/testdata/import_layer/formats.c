// What the imitated driver says that it can import.

#include "layer.h"

VkFormat vulkan_format(uint32_t hardware_format) {
	switch (hardware_format) {
	case FORMAT_RGBA8:
		return VK_FORMAT_R8G8B8A8_UNORM;
	case FORMAT_RGB565:
		return VK_FORMAT_R5G6B5_UNORM_PACK16;
	case FORMAT_RGBA16F:
		return VK_FORMAT_R16G16B16A16_SFLOAT;
	case FORMAT_R8:
		return VK_FORMAT_R8_UNORM;
	case FORMAT_R16UI:
		return VK_FORMAT_R16_UINT;
	case FORMAT_RG16UI:
		return VK_FORMAT_R16G16_UINT;
	default:
		return VK_FORMAT_UNDEFINED;
	}
}

// Returns 0 for a format that cannot be imported.
uint32_t pixel_size(VkFormat format) {
	switch (format) {
	case VK_FORMAT_R8_UNORM:
		return 1;
	case VK_FORMAT_R8G8_UNORM:
	case VK_FORMAT_R16_UINT:
	case VK_FORMAT_R5G6B5_UNORM_PACK16:
		return 2;
	case VK_FORMAT_R8G8B8A8_UNORM:
	case VK_FORMAT_B8G8R8A8_UNORM:
	case VK_FORMAT_R16G16_UINT:
		return 4;
	case VK_FORMAT_R16G16B16A16_SFLOAT:
		return 8;
	default:
		return 0;
	}
}

static VkFormatProperties properties_of(VkPhysicalDevice physical, VkFormat format) {
	VkFormatProperties properties = {0};
	if (pixel_size(format))
		below.GetPhysicalDeviceFormatProperties(physical, format, &properties);
	return properties;
}

static VkFlags modifier_features(VkPhysicalDevice physical, VkFormat format) {
	VkFlags hidden = option("no-linear-storage") ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT : 0;
	return properties_of(physical, format).optimalTilingFeatures & ~hidden;
}

// The list starts with a tiled layout, which no frame here has.
#define LIST_MODIFIERS(list, features) \
	if (list) { \
		const uint64_t modifiers[] = {0x0800000000000001, LINEAR_MODIFIER}; \
		uint32_t count = (features) ? 2 : 0; \
		if (!list->pDrmFormatModifierProperties || list->drmFormatModifierCount > count) \
			list->drmFormatModifierCount = count; \
		for (uint32_t i = 0; list->pDrmFormatModifierProperties && i < list->drmFormatModifierCount; i++) \
			list->pDrmFormatModifierProperties[i] = \
				(__typeof__(*list->pDrmFormatModifierProperties)){modifiers[i], 1, i == 0 ? ~0u : (features)}; \
	}

void GetPhysicalDeviceFormatProperties2(VkPhysicalDevice physical, VkFormat format, VkFormatProperties2 *out) {
	VkDrmFormatModifierPropertiesListEXT *list = FIND(out, DRM_FORMAT_MODIFIER_PROPERTIES_LIST_EXT);
	VkDrmFormatModifierPropertiesList2EXT *list2 = FIND(out, DRM_FORMAT_MODIFIER_PROPERTIES_LIST_2_EXT);
	VkFormatProperties3 *wide = FIND(out, FORMAT_PROPERTIES_3);
	if (!list && !list2) {
		below.GetPhysicalDeviceFormatProperties2(physical, format, out);
		return;
	}
	RULE(!option("no-modifiers"), "modifiers are not offered");
	VkFormatProperties3 real_wide = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3};
	VkFormatProperties2 real = {VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, wide || list2 ? &real_wide : NULL};
	below.GetPhysicalDeviceFormatProperties2(physical, format, &real);
	out->formatProperties = real.formatProperties;
	if (wide) {
		real_wide.pNext = wide->pNext;
		*wide = real_wide;
	}
	VkFlags features = modifier_features(physical, format);
	LIST_MODIFIERS(list, features)
	LIST_MODIFIERS(list2, features ? features | (real_wide.optimalTilingFeatures >> 31 << 31) : 0)
}

static bool allows(VkFlags features, VkFlags usage) {
	bool samples = features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT, stores = features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT;
	return features && (samples || !(usage & VK_IMAGE_USAGE_SAMPLED_BIT)) && (stores || !(usage & VK_IMAGE_USAGE_STORAGE_BIT));
}

bool can_import_image(VkPhysicalDevice physical, VkFlags type, const VkImageCreateInfo *image) {
	if (image->imageType != VK_IMAGE_TYPE_2D || image->flags)
		return false;
	VkFormatProperties has = properties_of(physical, image->format);
	switch (image->tiling) {
	case VK_IMAGE_TILING_OPTIMAL:
		return type == HARDWARE_BUFFER && allows(has.optimalTilingFeatures, image->usage);
	case VK_IMAGE_TILING_LINEAR:
		return type == DMA_BUF && !option("no-linear-tiling") && allows(has.linearTilingFeatures, image->usage);
	default:
		return type == DMA_BUF && allows(modifier_features(physical, image->format), image->usage);
	}
}

static VkExternalMemoryProperties importable(VkFlags type, bool dedicated) {
	VkFlags features = VK_EXTERNAL_MEMORY_FEATURE_IMPORTABLE_BIT | (dedicated ? VK_EXTERNAL_MEMORY_FEATURE_DEDICATED_ONLY_BIT : 0);
	return (VkExternalMemoryProperties){features, 0, type};
}

VkResult GetPhysicalDeviceImageFormatProperties2(VkPhysicalDevice physical, const VkPhysicalDeviceImageFormatInfo2 *info,
						 VkImageFormatProperties2 *out) {
	VkPhysicalDeviceExternalImageFormatInfo *external = FIND(info, PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO);
	VkPhysicalDeviceImageDrmFormatModifierInfoEXT *modifier = FIND(info, PHYSICAL_DEVICE_IMAGE_DRM_FORMAT_MODIFIER_INFO_EXT);
	RULE((info->tiling == VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT) == (modifier != NULL), "tiling-02249");
	VkFlags type = external ? external->handleType : modifier ? DMA_BUF : 0;
	if (!(type & (DMA_BUF | HARDWARE_BUFFER)))
		return below.GetPhysicalDeviceImageFormatProperties2(physical, info, out);
	VkImageCreateInfo image = {
		.flags = info->flags, .imageType = info->type, .format = info->format, .tiling = info->tiling, .usage = info->usage};
	if (!can_import_image(physical, type, &image) || (modifier && modifier->drmFormatModifier != LINEAR_MODIFIER))
		return VK_ERROR_FORMAT_NOT_SUPPORTED;
	out->imageFormatProperties = (VkImageFormatProperties){{4096, 4096, 1}, 1, type == DMA_BUF ? 1 : 16, 1, 1u << 31};
	VkExternalImageFormatProperties *properties = FIND(out, EXTERNAL_IMAGE_FORMAT_PROPERTIES);
	if (properties)
		properties->externalMemoryProperties = importable(type, true);
	return VK_SUCCESS;
}

void GetPhysicalDeviceExternalBufferProperties(VkPhysicalDevice physical, const VkPhysicalDeviceExternalBufferInfo *info,
					       VkExternalBufferProperties *out) {
	if (info->handleType & (DMA_BUF | HARDWARE_BUFFER))
		out->externalMemoryProperties = importable(info->handleType, option("dedicated-buffers"));
	else
		below.GetPhysicalDeviceExternalBufferProperties(physical, info, out);
}

// On a discrete GPU, a profile of a phone has host memory behind the types that it calls local.
uint32_t importable_types(device *d) {
	VkPhysicalDeviceMemoryProperties memory;
	below.GetPhysicalDeviceMemoryProperties(d->physical, &memory);
	uint32_t types = 0;
	for (uint32_t i = 0; i < memory.memoryTypeCount; i++)
		if (memory.memoryTypes[i].propertyFlags & (VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT))
			types |= 1u << i;
	return types;
}

VkResult GetMemoryFdPropertiesKHR(VkDevice handle, VkExternalMemoryHandleTypeFlagBits type, int fd, VkMemoryFdPropertiesKHR *out) {
	device *d = device_of(handle);
	RULE(type == DMA_BUF && d->dma_buf, "handleType-00674");
	if (!is_dma_buf(fd))
		return VK_ERROR_INVALID_EXTERNAL_HANDLE;
	out->memoryTypeBits = importable_types(d);
	return VK_SUCCESS;
}

VkResult GetAndroidHardwareBufferPropertiesANDROID(VkDevice handle, const AHardwareBuffer *buffer,
						   VkAndroidHardwareBufferPropertiesANDROID *out) {
	device *d = device_of(handle);
	RULE(d->hardware_buffers, "the extension is not enabled");
	RULE(buffer->desc.usage & (USAGE_SAMPLED | USAGE_FRAMEBUFFER | USAGE_DATA_BUFFER), "buffer-01884");
	out->allocationSize = buffer->size;
	out->memoryTypeBits = importable_types(d);
	VkAndroidHardwareBufferFormatPropertiesANDROID *format = FIND(out, ANDROID_HARDWARE_BUFFER_FORMAT_PROPERTIES_ANDROID);
	if (format) {
		format->format = vulkan_format(buffer->desc.format);
		format->externalFormat = buffer->desc.format;
		format->formatFeatures = properties_of(d->physical, format->format).optimalTilingFeatures;
	}
	return VK_SUCCESS;
}
