// Questions about memory of other APIs and devices.

#ifndef SCORIA_VULKAN_IMPORT_H
#define SCORIA_VULKAN_IMPORT_H

#include "glue.h"

typedef struct {
  VkResult result;
  VkImageFormatProperties limits;
  VkFlags features;
} external_image;

typedef struct {
  VkResult result;
  uint64_t size;
  uint32_t types;
  VkFormat format;
  VkFlags features;
} hardware_buffer_properties;

INTERNAL external_image svk_external_image(instance *in, VkPhysicalDevice p, const VkImageCreateInfo *image, VkFlags type);
INTERNAL VkFlags svk_linear_modifier_features(instance *in, VkPhysicalDevice p, VkFormat format);
INTERNAL hardware_buffer_properties svk_hardware_buffer(device *d, uintptr_t buffer);

#endif
