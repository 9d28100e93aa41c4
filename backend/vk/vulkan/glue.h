// Go cannot call function pointers, and cannot cheaply pass structures that
// point at each other. Each function here fills in such structures and makes
// one Vulkan call through a table.

#ifndef SCORIA_VULKAN_GLUE_H
#define SCORIA_VULKAN_GLUE_H

#include <stdbool.h>
#include <stdint.h>

// Handles that are integers keep the Go collector from looking at them.
#define VK_USE_64_BIT_PTR_DEFINES 0
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include <vulkan/vulkan_android.h>

#include "../../../internal/host/host.h"

// These extensions are newer than the oldest headers that we build with. See recent.go.
#ifndef VK_KHR_shader_float_controls2
#define VK_KHR_SHADER_FLOAT_CONTROLS_2_EXTENSION_NAME "VK_KHR_shader_float_controls2"
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FLOAT_CONTROLS_2_FEATURES_KHR 1000528000
typedef struct {
  VkStructureType sType;
  void *pNext;
  VkBool32 shaderFloatControls2;
} VkPhysicalDeviceShaderFloatControls2FeaturesKHR;
#endif

#ifndef VK_KHR_shader_fma
#define VK_KHR_SHADER_FMA_EXTENSION_NAME "VK_KHR_shader_fma"
#define VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_FMA_FEATURES_KHR 1000579000
typedef struct {
  VkStructureType sType;
  void *pNext;
  VkBool32 shaderFmaFloat16, shaderFmaFloat32, shaderFmaFloat64;
} VkPhysicalDeviceShaderFmaFeaturesKHR;
#endif

// This is DRM_FORMAT_MOD_LINEAR.
#define LINEAR_MODIFIER 0

#define INTERNAL __attribute__((visibility("hidden")))

// RESULT_EXITING stands in for the result of a call that was not made.
#define RESULT_EXITING VK_RESULT_MAX_ENUM

#define INSTANCE_CALLS(X)                                                                          \
  X(DestroyInstance) X(EnumeratePhysicalDevices) X(EnumerateDeviceExtensionProperties)             \
  X(GetPhysicalDeviceProperties) X(GetPhysicalDeviceProperties2) X(GetPhysicalDeviceFeatures2)     \
  X(GetPhysicalDeviceMemoryProperties) X(GetPhysicalDeviceQueueFamilyProperties)                   \
  X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceImageFormatProperties)                   \
  X(GetPhysicalDeviceExternalBufferProperties) X(GetPhysicalDeviceExternalSemaphoreProperties)     \
  X(GetPhysicalDeviceFormatProperties2) X(GetPhysicalDeviceImageFormatProperties2)                 \
  X(CreateDevice) X(GetDeviceProcAddr) X(EnumerateDeviceLayerProperties)                           \
  X(GetPhysicalDeviceToolPropertiesEXT) X(SetDebugUtilsObjectNameEXT)                              \
  X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT)

#define DEVICE_CALLS(X)                                                                            \
  X(DestroyDevice) X(GetDeviceQueue) X(QueueSubmit) X(QueueWaitIdle) X(QueueBindSparse)            \
  X(AllocateMemory) X(FreeMemory) X(MapMemory)                                                     \
  X(FlushMappedMemoryRanges) X(InvalidateMappedMemoryRanges) X(GetMemoryHostPointerPropertiesEXT)  \
  X(GetMemoryFdPropertiesKHR) X(GetMemoryFdKHR) X(CreateBuffer) X(DestroyBuffer)                   \
  X(GetBufferMemoryRequirements) X(BindBufferMemory) X(GetBufferDeviceAddress)                     \
  X(CreateBufferView) X(DestroyBufferView) X(CreateImage) X(DestroyImage)                          \
  X(GetImageMemoryRequirements) X(GetImageSubresourceLayout) X(BindImageMemory) X(CreateImageView) \
  X(DestroyImageView) X(CreateSampler) X(DestroySampler) X(CreateShaderModule)                     \
  X(DestroyShaderModule) X(CreateDescriptorSetLayout) X(DestroyDescriptorSetLayout)                \
  X(CreatePipelineLayout) X(DestroyPipelineLayout) X(CreatePipelineCache) X(DestroyPipelineCache)  \
  X(GetPipelineCacheData) X(CreateComputePipelines) X(DestroyPipeline) X(CreateDescriptorPool)     \
  X(DestroyDescriptorPool) X(ResetDescriptorPool) X(AllocateDescriptorSets)                        \
  X(UpdateDescriptorSets) X(CreateFence) X(DestroyFence) X(ResetFences) X(GetFenceStatus)          \
  X(WaitForFences) X(CreateSemaphore) X(DestroySemaphore) X(ImportSemaphoreFdKHR)                  \
  X(GetSemaphoreFdKHR) X(CreateQueryPool) X(DestroyQueryPool) X(GetQueryPoolResults)               \
  X(CreateCommandPool) X(DestroyCommandPool) X(ResetCommandPool) X(AllocateCommandBuffers)         \
  X(BeginCommandBuffer) X(EndCommandBuffer) X(CmdPipelineBarrier) X(CmdBindPipeline)               \
  X(CmdBindDescriptorSets) X(CmdPushConstants) X(CmdDispatch) X(CmdCopyBuffer) X(CmdUpdateBuffer)  \
  X(CmdFillBuffer) X(CmdCopyImage) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer)                 \
  X(GetAndroidHardwareBufferPropertiesANDROID)                                                     \
  X(CmdResetQueryPool) X(CmdWriteTimestamp) X(GetPipelineExecutableStatisticsKHR)                  \
  X(GetPipelineExecutableInternalRepresentationsKHR) X(GetPipelineExecutablePropertiesKHR)

#define DECLARE_CALL(name) PFN_vk##name name;

typedef struct {
  VkInstance handle;
  INSTANCE_CALLS(DECLARE_CALL)
} instance;

typedef struct device {
  VkDevice handle;
  VkQueue queue;
  uint32_t family;
  struct device *next;
  DEVICE_CALLS(DECLARE_CALL)
} device;

// made is the outcome of a call that creates an object or returns a number.
typedef struct {
  VkResult result;
  uint64_t value;
} made;

// exit.c

INTERNAL bool svk_enter(void);
INTERNAL void svk_leave(const bool *entered);
INTERNAL void svk_watch_device(device *d);
INTERNAL void svk_forget_device(device *d);
INTERNAL void svk_guard_exit(void);
INTERNAL void svk_shorten_forked_exit(void);
INTERNAL void svk_drain(void);
INTERNAL uint64_t svk_now(void);

// ENTER opens every function that calls Vulkan. Once the process is exiting it
// returns its argument instead.
#define ENTER(...)                                                                                 \
  const bool entered __attribute__((cleanup(svk_leave))) = svk_enter();                            \
  if (!entered) return __VA_ARGS__
#define ENTER_MAKING ENTER((made){.result = RESULT_EXITING}); made out = {0}

// libraries.c

INTERNAL bool svk_begin_loading(void);
INTERNAL void svk_end_loading(const bool *begun);

// MAY_LOAD opens a function in which Vulkan may load libraries.
#define MAY_LOAD const bool loading __attribute__((cleanup(svk_end_loading))) = svk_begin_loading()

// instance.c

// Each structure is chained only if its sType is set.
typedef struct {
  VkPhysicalDeviceFeatures2 core;
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables;
  VkPhysicalDevice16BitStorageFeatures storage16;
  VkPhysicalDeviceVariablePointersFeatures pointers;
  VkPhysicalDevice8BitStorageFeatures storage8;
  VkPhysicalDeviceShaderFloat16Int8Features narrow;
  VkPhysicalDeviceBufferDeviceAddressFeatures addresses;
  VkPhysicalDeviceUniformBufferStandardLayoutFeatures uniforms;
  VkPhysicalDeviceVulkanMemoryModelFeatures model;
  VkPhysicalDeviceShaderAtomicInt64Features atomics64;
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT float_atomics;
  VkPhysicalDeviceShaderClockFeaturesKHR clock;
  VkPhysicalDeviceShaderIntegerDotProductFeatures dot;
  VkPhysicalDeviceShaderSubgroupExtendedTypesFeatures subgroup_types;
  VkPhysicalDeviceSubgroupSizeControlFeatures subgroup_size;
  VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR subgroup_flow;
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR local_layout;
  VkPhysicalDeviceShaderFloatControls2FeaturesKHR float_controls2;
  VkPhysicalDeviceShaderFmaFeaturesKHR fma;
} features;

typedef struct {
  VkPhysicalDeviceProperties2 core;
  VkPhysicalDeviceIDProperties id;
  VkPhysicalDeviceSubgroupProperties subgroup;
  VkPhysicalDeviceMaintenance3Properties maintenance3;
  VkPhysicalDeviceMaintenance4Properties maintenance4;
  VkPhysicalDeviceDriverProperties driver;
  VkPhysicalDeviceFloatControlsProperties floats;
  VkPhysicalDeviceSubgroupSizeControlProperties subgroup_size;
  VkPhysicalDeviceExternalMemoryHostPropertiesEXT host;
  VkPhysicalDevicePCIBusInfoPropertiesEXT pci;
  VkPhysicalDeviceShaderIntegerDotProductProperties dot;
  VkPhysicalDeviceShaderSMBuiltinsPropertiesNV nvidia;
  VkPhysicalDeviceShaderCorePropertiesAMD amd;
  VkPhysicalDeviceShaderCoreBuiltinsPropertiesARM arm;
  VkPhysicalDeviceMemoryProperties memory;
} properties;

// Each complaint is a line. Those that do not fit are lost.
typedef struct {
  char text[8192];
} complaints;

INTERNAL const char *svk_load(void);
INTERNAL void svk_hear_complaints(complaints *heard);
INTERNAL VkResult svk_instance_extensions(uint32_t *count, VkExtensionProperties *list);
INTERNAL VkResult svk_create_instance(instance *in, uint32_t version, const char *layer, char **extensions,
                                      uint32_t count, bool core_properties);
INTERNAL void svk_destroy_instance(instance *in);
INTERNAL VkResult svk_physical_devices(instance *in, uint32_t *count, VkPhysicalDevice *list);
INTERNAL VkResult svk_extensions(instance *in, VkPhysicalDevice p, uint32_t *count, VkExtensionProperties *list);
INTERNAL VkResult svk_layers(instance *in, VkPhysicalDevice p, uint32_t *count, VkLayerProperties *list);
INTERNAL uint32_t svk_device_version(instance *in, VkPhysicalDevice p);
INTERNAL void svk_describe(instance *in, VkPhysicalDevice p, properties *props, features *feats);
INTERNAL void svk_queue_families(instance *in, VkPhysicalDevice p, uint32_t *count, VkQueueFamilyProperties *list);
INTERNAL VkFormatProperties svk_format(instance *in, VkPhysicalDevice p, VkFormat format);
INTERNAL VkResult svk_image_format(instance *in, VkPhysicalDevice p, const VkImageCreateInfo *image,
                                   VkImageFormatProperties *out);
INTERNAL VkFlags svk_external_memory(instance *in, VkPhysicalDevice p, VkFlags usage, VkFlags type);
INTERNAL VkFlags svk_external_semaphore(instance *in, VkPhysicalDevice p, VkFlags type);
INTERNAL VkResult svk_create_device(instance *in, VkPhysicalDevice p, device *d, features *feats,
                                    char **extensions, uint32_t count, bool core_addresses);
INTERNAL void svk_destroy_device(device *d);

// names.c

INTERNAL VkResult svk_tools(instance *in, VkPhysicalDevice p, uint32_t *count, VkPhysicalDeviceToolProperties *list);
INTERNAL void svk_name(instance *in, device *d, VkObjectType type, uint64_t object, const char *name);
INTERNAL void svk_begin_label(instance *in, VkCommandBuffer c, const char *name);
INTERNAL void svk_end_label(instance *in, VkCommandBuffer c);

// objects.c

typedef struct {
  uint64_t size;
  uint32_t type;
  bool addressable;
  // With a handle type, memory is imported from host or fd, or else exportable.
  VkFlags handle_type;
  uintptr_t host;
  int fd;
  // At most one of these is set, for a dedicated allocation.
  VkBuffer buffer;
  VkImage image;
} memory_request;

typedef struct {
  uint32_t binding;
  VkDescriptorType type;
  // object is a buffer, buffer view, image view or sampler, as type says.
  uint64_t object, offset, range;
} descriptor;

typedef struct {
  VkShaderModule module;
  VkPipelineLayout layout;
  VkPipelineCache cache;
  VkPipelineCreateFlags flags;
  VkPipelineShaderStageCreateFlags stage_flags;
  uint32_t subgroup_size;
} pipeline_request;

INTERNAL void svk_destroy(device *d, PFN_vkDestroyBuffer destroy, uint64_t object);
INTERNAL made svk_allocate_memory(device *d, memory_request r);
INTERNAL VkResult svk_map_memory(device *d, VkDeviceMemory memory, void **out);
INTERNAL VkResult svk_sync_memory(device *d, PFN_vkFlushMappedMemoryRanges sync, VkDeviceMemory memory,
                                  uint64_t offset, uint64_t size);
INTERNAL made svk_host_pointer_types(device *d, uintptr_t host);
INTERNAL made svk_dma_buf_types(device *d, int fd);
INTERNAL made svk_export_memory(device *d, VkDeviceMemory memory, VkFlags type);
INTERNAL made svk_create_buffer(device *d, uint64_t size, VkFlags usage, VkFlags handle_type);
INTERNAL VkMemoryRequirements svk_requirements(device *d, PFN_vkGetBufferMemoryRequirements get, uint64_t object);
INTERNAL VkResult svk_bind(device *d, PFN_vkBindBufferMemory bind, uint64_t object, VkDeviceMemory memory,
                           uint64_t offset);
INTERNAL uint64_t svk_buffer_address(device *d, VkBuffer buffer);
INTERNAL made svk_create_buffer_view(device *d, VkBuffer buffer, VkFormat format, uint64_t offset, uint64_t size);
INTERNAL made svk_create_image(device *d, VkImageCreateInfo info, VkFlags handle_type, uint64_t row_pitch);
INTERNAL VkSubresourceLayout svk_image_layout(device *d, VkImage image);
INTERNAL made svk_create_image_view(device *d, VkImage image, VkImageViewType type, VkFormat format,
                                    VkComponentMapping swizzle, VkFlags usage);
INTERNAL made svk_create_sampler(device *d, VkFilter filter, VkSamplerAddressMode mode, bool normalized);
INTERNAL made svk_create_shader(device *d, const uint32_t *words, size_t count);
INTERNAL made svk_create_set_layout(device *d, const descriptor *list, uint32_t count);
INTERNAL made svk_create_pipeline_layout(device *d, const VkDescriptorSetLayout *sets, uint32_t count,
                                         uint32_t push_size);
INTERNAL made svk_create_pipeline_cache(device *d, const uint8_t *data, size_t size);
INTERNAL made svk_pipeline_cache_data(device *d, VkPipelineCache cache, uint8_t *data, size_t size);
INTERNAL made svk_create_pipeline(device *d, pipeline_request r, const char *entry, const uint32_t *ids,
                                  const uint32_t *values, uint32_t count);
INTERNAL VkResult svk_pipeline_statistics(device *d, VkPipeline pipeline, uint32_t *count,
                                          VkPipelineExecutableStatisticKHR *list);
INTERNAL VkResult svk_pipeline_listings(device *d, VkPipeline pipeline, uint32_t *count,
                                        VkPipelineExecutableInternalRepresentationKHR *list);
INTERNAL made svk_create_descriptor_pool(device *d, uint32_t sets, uint32_t each);
INTERNAL VkResult svk_reset_descriptor_pool(device *d, VkDescriptorPool pool);
INTERNAL made svk_make_set(device *d, VkDescriptorPool pool, VkDescriptorSetLayout layout, const descriptor *list,
                           uint32_t count);
INTERNAL made svk_create_fence(device *d);
INTERNAL made svk_create_semaphore(device *d, VkFlags export_type);
INTERNAL made svk_create_query_pool(device *d, uint32_t count);
INTERNAL made svk_create_command_pool(device *d);

// sparse.c

INTERNAL made svk_create_sparse_buffer(device *d, uint64_t size, VkFlags usage);
INTERNAL VkResult svk_bind_sparse(device *d, VkBuffer buffer, const VkSparseMemoryBind *parts, uint32_t count, VkFence fence);

// queue.c

INTERNAL VkResult svk_reset_fence(device *d, VkFence fence);
INTERNAL VkResult svk_wait_fence(device *d, VkFence fence, uint64_t spin_ns, uint64_t sleep_ns);
INTERNAL void svk_wait_idle(device *d);
INTERNAL VkResult svk_import_semaphore(device *d, VkSemaphore semaphore, VkFlags type, int fd);
INTERNAL made svk_export_semaphore(device *d, VkSemaphore semaphore, VkFlags type);
INTERNAL VkResult svk_timestamps(device *d, VkQueryPool pool, uint64_t *ticks, uint32_t count);
INTERNAL VkResult svk_allocate_commands(device *d, VkCommandPool pool, VkCommandBuffer *out);
INTERNAL VkResult svk_begin(device *d, VkCommandPool pool, VkCommandBuffer c, VkFlags usage);
INTERNAL VkResult svk_end(device *d, VkCommandBuffer c);
INTERNAL VkResult svk_submit(device *d, VkCommandBuffer first, VkCommandBuffer second, VkSemaphore wait,
                             VkSemaphore signal, VkFence fence);
INTERNAL void svk_barrier(device *d, VkCommandBuffer c, VkFlags from, VkFlags written, VkFlags to, VkFlags used);
INTERNAL void svk_handover(device *d, VkCommandBuffer c, VkBuffer buffer, VkImage image, uint32_t others, bool acquire);
INTERNAL void svk_prepare_image(device *d, VkCommandBuffer c, VkImage image, VkImageLayout from);
INTERNAL void svk_bind_set(device *d, VkCommandBuffer c, VkPipelineLayout layout, uint32_t index, VkDescriptorSet set);
INTERNAL void svk_dispatch(device *d, VkCommandBuffer c, VkPipeline pipeline, VkPipelineLayout layout,
                           const uint8_t *push, uint32_t push_size, uint32_t x, uint32_t y, uint32_t z);
INTERNAL void svk_copy_buffer(device *d, VkCommandBuffer c, VkBuffer dst, VkBuffer src, const VkBufferCopy *list,
                              uint32_t count);
INTERNAL void svk_update_buffer(device *d, VkCommandBuffer c, VkBuffer dst, uint64_t offset, const uint8_t *data,
                                uint64_t size);
INTERNAL void svk_fill_buffer(device *d, VkCommandBuffer c, VkBuffer dst, uint64_t offset, uint64_t size, uint32_t word);
INTERNAL void svk_copy_image(device *d, VkCommandBuffer c, VkImage dst, VkImage src, VkImageCopy region);
INTERNAL void svk_copy_pixels(device *d, VkCommandBuffer c, VkImage image, VkBuffer buffer, VkBufferImageCopy region,
                              bool to_image);
INTERNAL void svk_reset_queries(device *d, VkCommandBuffer c, VkQueryPool pool, uint32_t count);
INTERNAL void svk_write_timestamp(device *d, VkCommandBuffer c, VkQueryPool pool, uint32_t index);

#endif
