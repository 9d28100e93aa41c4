// Imports a frame with Vulkan alone, and makes the mistake that the argument names, to show that the import layer notices.

#include <vulkan/vulkan_core.h>

#include <vulkan/vulkan_android.h>

#include "frames.h"

#define VK(call) CHECK((call) == VK_SUCCESS)

int main(int argc, char **argv) {
	VkInstance instance;
	VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
	VK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application}, NULL, &instance));
	VkPhysicalDevice physical;
	CHECK(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical) >= 0);
	const char *extensions[] = {VK_ANDROID_EXTERNAL_MEMORY_ANDROID_HARDWARE_BUFFER_EXTENSION_NAME, VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME};
	VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
	VkDeviceCreateInfo device_info = {VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues,
					  .enabledExtensionCount = IS("extension") ? 1 : 2, .ppEnabledExtensionNames = extensions};
	VkDevice d;
	VK(vkCreateDevice(physical, &device_info, NULL, &d));

	AHardwareBuffer *frame;
	AHardwareBuffer_allocate(&(AHardwareBuffer_Desc){8, 8, 1, FORMAT_RGBA8, USAGE_SAMPLED}, &frame);
	VkExternalMemoryImageCreateInfo external = {VK_STRUCTURE_TYPE_EXTERNAL_MEMORY_IMAGE_CREATE_INFO, NULL,
						    VK_EXTERNAL_MEMORY_HANDLE_TYPE_ANDROID_HARDWARE_BUFFER_BIT_ANDROID};
	VkImageCreateInfo image_info = {VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO, &external, 0, VK_IMAGE_TYPE_2D, VK_FORMAT_R8G8B8A8_UNORM,
					{IS("extent") ? 4 : 8, 8, 1}, 1, 1, 1, IS("tiling") ? VK_IMAGE_TILING_LINEAR : VK_IMAGE_TILING_OPTIMAL,
					IS("usage") ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT};
	VkImage image;
	VK(vkCreateImage(d, &image_info, NULL, &image));
	if (IS("requirements"))
		vkGetImageMemoryRequirements(d, image, &(VkMemoryRequirements){0});
	VkAndroidHardwareBufferPropertiesANDROID has = {VK_STRUCTURE_TYPE_ANDROID_HARDWARE_BUFFER_PROPERTIES_ANDROID};
	VK(((PFN_vkGetAndroidHardwareBufferPropertiesANDROID)vkGetDeviceProcAddr(d, "vkGetAndroidHardwareBufferPropertiesANDROID"))(d, frame, &has));
	VkMemoryDedicatedAllocateInfo dedicated = {VK_STRUCTURE_TYPE_MEMORY_DEDICATED_ALLOCATE_INFO, NULL, image};
	VkImportAndroidHardwareBufferInfoANDROID import = {
		VK_STRUCTURE_TYPE_IMPORT_ANDROID_HARDWARE_BUFFER_INFO_ANDROID, IS("dedication") ? NULL : &dedicated, frame};
	VkMemoryAllocateInfo memory_info = {
		VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &import, has.allocationSize - IS("size"), __builtin_ctz(has.memoryTypeBits)};
	VkDeviceMemory memory;
	VK(vkAllocateMemory(d, &memory_info, NULL, &memory));
	VK(vkBindImageMemory(d, image, memory, 0));

	VkCommandBufferAllocateInfo commands_info = {VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, .commandBufferCount = 1};
	VK(vkCreateCommandPool(d, &(VkCommandPoolCreateInfo){VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO}, NULL, &commands_info.commandPool));
	VkCommandBuffer c;
	VK(vkAllocateCommandBuffers(d, &commands_info, &c));
	VK(vkBeginCommandBuffer(c, &(VkCommandBufferBeginInfo){VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO}));
	VkImageMemoryBarrier acquire = {VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, NULL, 0, 0,
					IS("layout") ? VK_IMAGE_LAYOUT_UNDEFINED : VK_IMAGE_LAYOUT_GENERAL, VK_IMAGE_LAYOUT_GENERAL,
					IS("family") ? VK_QUEUE_FAMILY_EXTERNAL : VK_QUEUE_FAMILY_FOREIGN_EXT, 0, image,
					{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1}};
	for (int i = 0; i <= IS("owner"); i++)
		vkCmdPipelineBarrier(c, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, NULL, 0, NULL, 1, &acquire);
	VK(vkEndCommandBuffer(c));
	VkQueue q;
	vkGetDeviceQueue(d, 0, 0, &q);
	VK(vkQueueSubmit(q, 1, &(VkSubmitInfo){VK_STRUCTURE_TYPE_SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &c}, VK_NULL_HANDLE));
	VK(vkQueueWaitIdle(q));
}
