// A Vulkan layer that gives any driver with VK_EXT_external_memory_host the means to import dma-bufs and
// Android's hardware buffers, and ends the process when their rules are broken.
//
// An imported object lives in ordinary device memory. Acquiring it from the foreign queue family copies the
// frame in; releasing it copies the frame out and spoils the object. So whoever forgets either gets wrong data.
//
// IMPORT_LAYER lists the ways in which the imitated driver is to be poorer:
//
//	no-dma-buf           hardware buffers only, as on Adreno
//	no-hardware-buffers  dma-bufs only, as on Linux
//	no-foreign           no VK_EXT_queue_family_foreign, and so no hardware buffers
//	no-modifiers         no VK_EXT_image_drm_format_modifier
//	no-linear-tiling     dma-bufs cannot have VK_IMAGE_TILING_LINEAR
//	no-linear-storage    shaders cannot write images with the linear modifier
//	dedicated-buffers    an imported buffer needs an allocation of its own
//	shifted-mappings     a software driver's memory is mapped elsewhere than at its device address, as a GPU's is

#ifndef LAYER_H
#define LAYER_H

#define _GNU_SOURCE
#define VK_USE_64_BIT_PTR_DEFINES 0
#define VK_NO_PROTOTYPES
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <vulkan/vulkan_core.h>

#include <vulkan/vk_layer.h>
#include <vulkan/vulkan_android.h>

#include "frames.h"

#pragma GCC visibility push(hidden)

// RULE names a rule by the end of its identifier in the specification, or else in words.
#define RULE(holds, name) ((holds) ? (void)0 : (fprintf(stderr, "import layer: %s: %s\n", __func__, name), _exit(1)))

#define DMA_BUF VK_EXTERNAL_MEMORY_HANDLE_TYPE_DMA_BUF_BIT_EXT
#define HARDWARE_BUFFER VK_EXTERNAL_MEMORY_HANDLE_TYPE_ANDROID_HARDWARE_BUFFER_BIT_ANDROID
#define LINEAR_MODIFIER 0

// These are the calls that the layer changes, and those that it only makes.
#define CHANGED_INSTANCE_CALLS(X) \
	X(EnumerateDeviceExtensionProperties) X(GetPhysicalDeviceFormatProperties2) \
	X(GetPhysicalDeviceImageFormatProperties2) X(GetPhysicalDeviceExternalBufferProperties)
#define USED_INSTANCE_CALLS(X) X(GetPhysicalDeviceFormatProperties) X(GetPhysicalDeviceMemoryProperties)
#define CHANGED_DEVICE_CALLS(X) \
	X(CreateBuffer) X(DestroyBuffer) X(BindBufferMemory) X(CreateImage) X(DestroyImage) X(BindImageMemory) \
	X(GetImageMemoryRequirements) X(GetImageSubresourceLayout) X(AllocateMemory) X(FreeMemory) \
	X(MapMemory) X(GetMemoryFdPropertiesKHR) X(BeginCommandBuffer) X(CmdPipelineBarrier) X(QueueSubmit) \
	X(CmdCopyBuffer) X(CmdCopyImage) X(CmdCopyBufferToImage) X(CmdCopyImageToBuffer)
#define ADDED_DEVICE_CALLS(X) X(GetAndroidHardwareBufferPropertiesANDROID) X(GetImageDrmFormatModifierPropertiesEXT)
#define USED_DEVICE_CALLS(X) \
	X(GetDeviceProcAddr) X(GetBufferMemoryRequirements) X(GetMemoryHostPointerPropertiesEXT) X(CmdFillBuffer) \
	X(CmdClearColorImage)

#define FUNCTION(name) __typeof__(*(PFN_vk##name)0) name;
CHANGED_INSTANCE_CALLS(FUNCTION) CHANGED_DEVICE_CALLS(FUNCTION) ADDED_DEVICE_CALLS(FUNCTION)

#define POINTER(name) PFN_vk##name name;
extern struct instance {
	VkInstance handle;
	CHANGED_INSTANCE_CALLS(POINTER) USED_INSTANCE_CALLS(POINTER)
} below;

typedef struct device {
	struct device *next;
	void *dispatch_key;
	VkPhysicalDevice physical;
	// The extensions that are enabled.
	bool dma_buf, modifiers, foreign, hardware_buffers;
	CHANGED_DEVICE_CALLS(POINTER) USED_DEVICE_CALLS(POINTER)
} device;

// Memory that was imported. Its window is a buffer over the frame itself.
typedef struct import {
	struct import *next;
	VkDeviceMemory handle, window_memory;
	VkBuffer window;
	VkFlags type;
	AHardwareBuffer *hardware_buffer;
	int fd;
	void *frame;
	size_t frame_size;
	uint64_t dedicated_to;
} import;

// A buffer or image that was made for imported memory.
typedef struct resource {
	struct resource *next;
	uint64_t handle;
	VkFlags type;
	// A buffer has only a size.
	VkImageCreateInfo image;
	VkSubresourceLayout layout;
	import *memory;
	bool acquired;
} resource;

// layer.c
extern pthread_mutex_t lock;
void unlock(const int *unused);
#define LOCKED __attribute__((cleanup(unlock))) const int locked = pthread_mutex_lock(&lock)
bool option(const char *name);
device *device_of(void *dispatchable);
void *find_in_chain(const void *structure, VkStructureType type);
#define FIND(structure, type) find_in_chain(structure, VK_STRUCTURE_TYPE_##type)

// formats.c
VkFormat vulkan_format(uint32_t hardware_format);
uint32_t pixel_size(VkFormat format);
bool can_import_image(VkPhysicalDevice physical, VkFlags type, const VkImageCreateInfo *image);
uint32_t importable_types(device *d);

// memory.c. The caller holds the lock.
resource *resource_of(uint64_t handle);

#pragma GCC visibility pop

#endif
