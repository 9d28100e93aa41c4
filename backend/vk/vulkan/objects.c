#include <stddef.h>

#include "glue.h"

// CREATE is the body of a function that makes one object from its create-info.
#define CREATE(call, info)                                                                         \
  ENTER_MAKING;                                                                                    \
  out.result = d->call(d->handle, &(info), NULL, &out.value);                                      \
  return out

void svk_destroy(device *d, PFN_vkDestroyBuffer destroy, uint64_t object) {
  ENTER();
  destroy(d->handle, object, NULL);
}

made svk_allocate_memory(device *d, memory_request r) {
  VkImportMemoryHostPointerInfoEXT host = {.sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_HOST_POINTER_INFO_EXT,
                                           .handleType = r.handle_type, .pHostPointer = (void *)r.host};
  VkImportMemoryFdInfoKHR fd = {
      .sType = VK_STRUCTURE_TYPE_IMPORT_MEMORY_FD_INFO_KHR, .handleType = r.handle_type, .fd = r.fd};
  VkExportMemoryAllocateInfo export = {
      .sType = VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = r.handle_type};
  VkImportAndroidHardwareBufferInfoANDROID hardware = {
      .sType = VK_STRUCTURE_TYPE_IMPORT_ANDROID_HARDWARE_BUFFER_INFO_ANDROID, .buffer = (struct AHardwareBuffer *)r.host};
  const void *external = NULL;
  if (r.handle_type == VK_EXTERNAL_MEMORY_HANDLE_TYPE_ANDROID_HARDWARE_BUFFER_BIT_ANDROID) external = &hardware;
  else if (r.handle_type) external = r.host ? (void *)&host : r.fd >= 0 ? (void *)&fd : (void *)&export;
  VkMemoryDedicatedAllocateInfo dedicated = {
      .sType = VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, .pNext = external, .image = r.image, .buffer = r.buffer};
  if (r.image || r.buffer) external = &dedicated;
  VkMemoryAllocateFlagsInfo flags = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, .pNext = external,
                                     .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                               .pNext = r.addressable ? &flags : external, .allocationSize = r.size,
                               .memoryTypeIndex = r.type};
  ENTER_MAKING;
  if (!r.handle_type && !scoria_driver_has_room()) return (made){.result = VK_ERROR_OUT_OF_DEVICE_MEMORY};
  out.result = d->AllocateMemory(d->handle, &info, NULL, &out.value);
  // A software driver's memory is the process's, and that driver compiles when a kernel first runs.
  if (out.result == VK_SUCCESS && !r.handle_type && !scoria_driver_has_room()) {
    d->FreeMemory(d->handle, out.value, NULL);
    return (made){.result = VK_ERROR_OUT_OF_DEVICE_MEMORY};
  }
  return out;
}

VkResult svk_map_memory(device *d, VkDeviceMemory memory, void **out) {
  ENTER(RESULT_EXITING);
  return d->MapMemory(d->handle, memory, 0, VK_WHOLE_SIZE, 0, out);
}

VkResult svk_sync_memory(device *d, PFN_vkFlushMappedMemoryRanges sync, VkDeviceMemory memory, uint64_t offset,
                         uint64_t size) {
  ENTER(RESULT_EXITING);
  VkMappedMemoryRange range = {
      .sType = VK_STRUCTURE_TYPE_MAPPED_MEMORY_RANGE, .memory = memory, .offset = offset, .size = size};
  return sync(d->handle, 1, &range);
}

made svk_host_pointer_types(device *d, uintptr_t host) {
  ENTER_MAKING;
  VkMemoryHostPointerPropertiesEXT props = {.sType = VK_STRUCTURE_TYPE_MEMORY_HOST_POINTER_PROPERTIES_EXT};
  out.result = d->GetMemoryHostPointerPropertiesEXT(d->handle, VK_EXTERNAL_MEMORY_HANDLE_TYPE_HOST_ALLOCATION_BIT_EXT,
                                                    (void *)host, &props);
  out.value = props.memoryTypeBits;
  return out;
}

made svk_dma_buf_types(device *d, int fd) {
  ENTER_MAKING;
  VkMemoryFdPropertiesKHR props = {.sType = VK_STRUCTURE_TYPE_MEMORY_FD_PROPERTIES_KHR};
  out.result = d->GetMemoryFdPropertiesKHR(d->handle, VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT, fd, &props);
  out.value = props.memoryTypeBits;
  return out;
}

made svk_export_memory(device *d, VkDeviceMemory memory, VkFlags type) {
  ENTER_MAKING;
  VkMemoryGetFdInfoKHR info = {.sType = VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, .memory = memory, .handleType = type};
  int fd = -1;
  out.result = d->GetMemoryFdKHR(d->handle, &info, &fd);
  out.value = (uint64_t)fd;
  return out;
}

made svk_create_buffer(device *d, uint64_t size, VkFlags usage, VkFlags handle_type) {
  VkExternalMemoryBufferCreateInfo external = {
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_BUFFER_CREATE_INFO, .handleTypes = handle_type};
  VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .pNext = handle_type ? &external : NULL,
                             .size = size, .usage = usage};
  CREATE(CreateBuffer, info);
}

VkMemoryRequirements svk_requirements(device *d, PFN_vkGetBufferMemoryRequirements get, uint64_t object) {
  VkMemoryRequirements out = {.alignment = 1};
  ENTER(out);
  get(d->handle, object, &out);
  return out;
}

VkResult svk_bind(device *d, PFN_vkBindBufferMemory bind, uint64_t object, VkDeviceMemory memory, uint64_t offset) {
  ENTER(RESULT_EXITING);
  return bind(d->handle, object, memory, offset);
}

uint64_t svk_buffer_address(device *d, VkBuffer buffer) {
  ENTER(0);
  VkBufferDeviceAddressInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, .buffer = buffer};
  return d->GetBufferDeviceAddress(d->handle, &info);
}

made svk_create_buffer_view(device *d, VkBuffer buffer, VkFormat format, uint64_t offset, uint64_t size) {
  VkBufferViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO, .buffer = buffer,
                                 .format = format, .offset = offset, .range = size};
  CREATE(CreateBufferView, info);
}

made svk_create_image(device *d, VkImageCreateInfo info, VkFlags handle_type, uint64_t row_pitch) {
  VkSubresourceLayout plane = {.rowPitch = row_pitch};
  VkImageDrmFormatModifierExplicitCreateInfoEXT rows = {
      .sType = VK_STRUCTURE_TYPE_IMAGE_DRM_FORMAT_MODIFIER_EXPLICIT_CREATE_INFO_EXT,
      .drmFormatModifier = LINEAR_MODIFIER, .drmFormatModifierPlaneCount = 1, .pPlaneLayouts = &plane};
  VkExternalMemoryImageCreateInfo external = {
      .sType = VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, .pNext = row_pitch ? &rows : NULL, .handleTypes = handle_type};
  info.pNext = handle_type ? &external : NULL;
  CREATE(CreateImage, info);
}

VkSubresourceLayout svk_image_layout(device *d, VkImage image) {
  VkSubresourceLayout out = {0};
  ENTER(out);
  d->GetImageSubresourceLayout(d->handle, image, &(VkImageSubresource){.aspectMask = VK_IMAGE_ASPECT_COLOR_BIT}, &out);
  return out;
}

made svk_create_image_view(device *d, VkImage image, VkImageViewType type, VkFormat format,
                           VkComponentMapping swizzle, VkFlags usage) {
  VkImageViewUsageCreateInfo narrowed = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_USAGE_CREATE_INFO, .usage = usage};
  VkImageViewCreateInfo info = {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO, .pNext = &narrowed, .image = image,
                                .viewType = type, .format = format, .components = swizzle,
                                .subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, VK_REMAINING_ARRAY_LAYERS}};
  CREATE(CreateImageView, info);
}

made svk_create_sampler(device *d, VkFilter filter, VkSamplerAddressMode mode, bool normalized) {
  VkSamplerCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = filter, .minFilter = filter,
                              .addressModeU = mode, .addressModeV = mode, .addressModeW = mode,
                              .borderColor = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK,
                              .unnormalizedCoordinates = !normalized};
  CREATE(CreateSampler, info);
}

made svk_create_shader(device *d, const uint32_t *words, size_t count) {
  VkShaderModuleCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = count * sizeof *words, .pCode = words};
  CREATE(CreateShaderModule, info);
}

made svk_create_set_layout(device *d, const descriptor *list, uint32_t count) {
  VkDescriptorSetLayoutBinding bindings[count + 1];
  for (uint32_t i = 0; i < count; i++)
    bindings[i] = (VkDescriptorSetLayoutBinding){list[i].binding, list[i].type, 1, VK_SHADER_STAGE_COMPUTE_BIT, NULL};
  VkDescriptorSetLayoutCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, .bindingCount = count, .pBindings = bindings};
  CREATE(CreateDescriptorSetLayout, info);
}

made svk_create_pipeline_layout(device *d, const VkDescriptorSetLayout *sets, uint32_t count, uint32_t push_size) {
  VkPushConstantRange push = {VK_SHADER_STAGE_COMPUTE_BIT, 0, push_size};
  VkPipelineLayoutCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = count,
                                     .pSetLayouts = sets, .pushConstantRangeCount = push_size > 0,
                                     .pPushConstantRanges = &push};
  CREATE(CreatePipelineLayout, info);
}

made svk_create_pipeline_cache(device *d, const uint8_t *data, size_t size) {
  VkPipelineCacheCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO, .initialDataSize = size, .pInitialData = data};
  CREATE(CreatePipelineCache, info);
}

made svk_pipeline_cache_data(device *d, VkPipelineCache cache, uint8_t *data, size_t size) {
  ENTER_MAKING;
  out.result = d->GetPipelineCacheData(d->handle, cache, &size, data);
  out.value = size;
  return out;
}

made svk_create_pipeline(device *d, pipeline_request r, const char *entry, const uint32_t *ids, const uint32_t *values,
                         uint32_t count) {
  ENTER_MAKING;
  if (!scoria_driver_has_room()) return (made){.result = VK_ERROR_OUT_OF_HOST_MEMORY};
  MAY_LOAD;
  VkSpecializationMapEntry entries[count + 1];
  for (uint32_t i = 0; i < count; i++)
    entries[i] = (VkSpecializationMapEntry){ids[i], i * sizeof *values, sizeof *values};
  VkSpecializationInfo constants = {count, entries, count * sizeof *values, values};
  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo subgroup = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = r.subgroup_size};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, .flags = r.flags,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .flags = r.stage_flags,
                .pNext = r.subgroup_size ? &subgroup : NULL, .stage = VK_SHADER_STAGE_COMPUTE_BIT, .module = r.module,
                .pName = entry, .pSpecializationInfo = count ? &constants : NULL},
      .layout = r.layout};
  out.result = d->CreateComputePipelines(d->handle, r.cache, 1, &info, NULL, &out.value);
  return out;
}

// PanVK makes none of a shader that does nothing.
static bool has_executable(device *d, VkPipeline pipeline) {
  VkPipelineInfoKHR info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR, .pipeline = pipeline};
  uint32_t count = 0;
  return d->GetPipelineExecutablePropertiesKHR(d->handle, &info, &count, NULL) == VK_SUCCESS && count > 0;
}

VkResult svk_pipeline_statistics(device *d, VkPipeline pipeline, uint32_t *count,
                                 VkPipelineExecutableStatisticKHR *list) {
  ENTER(RESULT_EXITING);
  if (!has_executable(d, pipeline)) {
    *count = 0;
    return VK_SUCCESS;
  }
  for (uint32_t i = 0; list && i < *count; i++) list[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR;
  VkPipelineExecutableInfoKHR first = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
  return d->GetPipelineExecutableStatisticsKHR(d->handle, &first, count, list);
}

VkResult svk_pipeline_listings(device *d, VkPipeline pipeline, uint32_t *count,
                               VkPipelineExecutableInternalRepresentationKHR *list) {
  ENTER(RESULT_EXITING);
  if (!has_executable(d, pipeline)) {
    *count = 0;
    return VK_SUCCESS;
  }
  for (uint32_t i = 0; list && i < *count; i++)
    list[i].sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR;
  VkPipelineExecutableInfoKHR first = {.sType = VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, .pipeline = pipeline};
  return d->GetPipelineExecutableInternalRepresentationsKHR(d->handle, &first, count, list);
}

made svk_create_descriptor_pool(device *d, uint32_t sets, uint32_t each) {
  VkDescriptorPoolSize sizes[] = {
      {VK_DESCRIPTOR_TYPE_SAMPLER, each},              {VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, each},
      {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, each},        {VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, each},
      {VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, each}, {VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, each},
      {VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, each}};
  VkDescriptorPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = sets,
                                     .poolSizeCount = sizeof sizes / sizeof *sizes, .pPoolSizes = sizes};
  CREATE(CreateDescriptorPool, info);
}

VkResult svk_reset_descriptor_pool(device *d, VkDescriptorPool pool) {
  ENTER(RESULT_EXITING);
  return d->ResetDescriptorPool(d->handle, pool, 0);
}

made svk_make_set(device *d, VkDescriptorPool pool, VkDescriptorSetLayout layout, const descriptor *list,
                  uint32_t count) {
  ENTER_MAKING;
  VkDescriptorSetAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, .descriptorPool = pool,
                                      .descriptorSetCount = 1, .pSetLayouts = &layout};
  out.result = d->AllocateDescriptorSets(d->handle, &info, &out.value);
  if (out.result != VK_SUCCESS) return out;
  VkWriteDescriptorSet writes[count];
  VkDescriptorImageInfo images[count];
  VkDescriptorBufferInfo buffers[count];
  for (uint32_t i = 0; i < count; i++) {
    const descriptor *e = &list[i];
    images[i] = e->type == VK_DESCRIPTOR_TYPE_SAMPLER
                    ? (VkDescriptorImageInfo){.sampler = e->object}
                    : (VkDescriptorImageInfo){.imageView = e->object, .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    buffers[i] = (VkDescriptorBufferInfo){e->object, e->offset, e->range};
    // Vulkan reads only the pointer that suits the type.
    writes[i] = (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, .dstSet = out.value,
                                       .dstBinding = e->binding, .descriptorCount = 1, .descriptorType = e->type,
                                       .pImageInfo = &images[i], .pBufferInfo = &buffers[i],
                                       .pTexelBufferView = &e->object};
  }
  d->UpdateDescriptorSets(d->handle, count, writes, 0, NULL);
  return out;
}

made svk_create_fence(device *d) {
  VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  CREATE(CreateFence, info);
}

made svk_create_semaphore(device *d, VkFlags export_type) {
  VkExportSemaphoreCreateInfo export = {
      .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, .handleTypes = export_type};
  VkSemaphoreCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = export_type ? &export : NULL};
  CREATE(CreateSemaphore, info);
}

made svk_create_query_pool(device *d, uint32_t count) {
  VkQueryPoolCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO, .queryType = VK_QUERY_TYPE_TIMESTAMP, .queryCount = count};
  CREATE(CreateQueryPool, info);
}

made svk_create_command_pool(device *d) {
  // NVIDIA's driver crashes if it cannot map a pool's first memory.
  if (!scoria_driver_has_room()) return (made){.result = VK_ERROR_OUT_OF_HOST_MEMORY};
  VkCommandPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, .queueFamilyIndex = d->family};
  CREATE(CreateCommandPool, info);
}
