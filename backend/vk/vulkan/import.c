#include "import.h"

#include <stddef.h>

external_image svk_external_image(instance *in, VkPhysicalDevice p, const VkImageCreateInfo *image, VkFlags type) {
  ENTER((external_image){.result = RESULT_EXITING});
  VkPhysicalDeviceImageDrmFormatModifierInfoEXT modifier = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_DRM_FORMAT_MODIFIER_INFO_EXT, .drmFormatModifier = LINEAR_MODIFIER};
  VkPhysicalDeviceExternalImageFormatInfo external = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_EXTERNAL_IMAGE_FORMAT_INFO, .handleType = type,
      .pNext = image->tiling == VK_IMAGE_TILING_DRM_FORMAT_MODIFIER_EXT ? &modifier : NULL};
  VkPhysicalDeviceImageFormatInfo2 info = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_IMAGE_FORMAT_INFO_2, .pNext = &external, .format = image->format,
      .type = image->imageType, .tiling = image->tiling, .usage = image->usage, .flags = image->flags};
  VkExternalImageFormatProperties memory = {.sType = VK_STRUCTURE_TYPE_EXTERNAL_IMAGE_FORMAT_PROPERTIES};
  VkImageFormatProperties2 out = {.sType = VK_STRUCTURE_TYPE_IMAGE_FORMAT_PROPERTIES_2, .pNext = &memory};
  VkResult result = in->GetPhysicalDeviceImageFormatProperties2(p, &info, &out);
  return (external_image){result, out.imageFormatProperties, memory.externalMemoryProperties.externalMemoryFeatures};
}

VkFlags svk_linear_modifier_features(instance *in, VkPhysicalDevice p, VkFormat format) {
  ENTER(0);
  VkDrmFormatModifierPropertiesListEXT list = {.sType = VK_STRUCTURE_TYPE_DRM_FORMAT_MODIFIER_PROPERTIES_LIST_EXT};
  VkFormatProperties2 out = {.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, .pNext = &list};
  in->GetPhysicalDeviceFormatProperties2(p, format, &out);
  VkDrmFormatModifierPropertiesEXT modifiers[list.drmFormatModifierCount + 1];
  list.pDrmFormatModifierProperties = modifiers;
  in->GetPhysicalDeviceFormatProperties2(p, format, &out);
  for (uint32_t i = 0; i < list.drmFormatModifierCount; i++)
    if (modifiers[i].drmFormatModifier == LINEAR_MODIFIER && modifiers[i].drmFormatModifierPlaneCount == 1)
      return modifiers[i].drmFormatModifierTilingFeatures;
  return 0;
}

hardware_buffer_properties svk_hardware_buffer(device *d, uintptr_t buffer) {
  ENTER((hardware_buffer_properties){.result = RESULT_EXITING});
  VkAndroidHardwareBufferFormatPropertiesANDROID format = {
      .sType = VK_STRUCTURE_TYPE_ANDROID_HARDWARE_BUFFER_FORMAT_PROPERTIES_ANDROID};
  VkAndroidHardwareBufferPropertiesANDROID out = {
      .sType = VK_STRUCTURE_TYPE_ANDROID_HARDWARE_BUFFER_PROPERTIES_ANDROID, .pNext = &format};
  VkResult result = d->GetAndroidHardwareBufferPropertiesANDROID(d->handle, (struct AHardwareBuffer *)buffer, &out);
  return (hardware_buffer_properties){result, out.allocationSize, out.memoryTypeBits, format.format, format.formatFeatures};
}
