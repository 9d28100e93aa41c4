// A Vulkan device of the host's own shares memory and semaphores with OpenCL.
#include <CL/cl_ext.h>
#include <vulkan/vulkan.h>

#define VK(call) CHECK((call) == VK_SUCCESS)
#define CL_FUNCTION(name) ((name##_fn)clGetExtensionFunctionAddressForPlatform(platform, #name))
#define VK_FUNCTION(name) ((PFN_##name)vkGetDeviceProcAddr(gpu, #name))

enum { SIZE = 4096, SKIPPED = 77 };

static VkPhysicalDevice physical;
static VkDevice gpu;
static VkQueue gpu_queue;

static void need(const char *extension) {
	static char all[1 << 14];
	OK(clGetDeviceInfo(device, CL_DEVICE_EXTENSIONS, sizeof all, all, NULL));
	if (!strstr(all, extension))
		exit(SKIPPED);
}

static void open_vulkan(const char *extension) {
	VkInstance instance;
	VkApplicationInfo application = {VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_1};
	VK(vkCreateInstance(&(VkInstanceCreateInfo){VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, .pApplicationInfo = &application}, NULL, &instance));
	cl_uchar uuid[CL_UUID_SIZE_KHR];
	OK(clGetDeviceInfo(device, CL_DEVICE_UUID_KHR, sizeof uuid, uuid, NULL));
	VkPhysicalDevice all[16];
	uint32_t count = 16;
	VK(vkEnumeratePhysicalDevices(instance, &count, all));
	while (count-- > 0) {
		VkPhysicalDeviceIDProperties id = {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
		vkGetPhysicalDeviceProperties2(all[count], &(VkPhysicalDeviceProperties2){VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &id});
		if (memcmp(id.deviceUUID, uuid, sizeof uuid) == 0)
			physical = all[count];
	}
	CHECK(physical);
	VkDeviceQueueCreateInfo queues = {VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, .queueCount = 1, .pQueuePriorities = &(float){1}};
	VkDeviceCreateInfo info = {
		VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, .queueCreateInfoCount = 1, .pQueueCreateInfos = &queues,
		.enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension,
	};
	VK(vkCreateDevice(physical, &info, NULL, &gpu));
	vkGetDeviceQueue(gpu, 0, 0, &gpu_queue);
}

static uint32_t mappable_device_memory(void) {
	const VkFlags wanted = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
	VkPhysicalDeviceMemoryProperties memory;
	vkGetPhysicalDeviceMemoryProperties(physical, &memory);
	if ((memory.memoryTypes[0].propertyFlags & wanted) != wanted)
		exit(SKIPPED);
	return 0;
}

static void share_memory(void) {
	need("cl_khr_external_memory_opaque_fd");
	open_vulkan("VK_KHR_external_memory_fd");
	const VkFlags type = VK_EXTERNAL_MEMORY_HANDLE_TYPE_OPAQUE_FD_BIT;
	VkExportMemoryAllocateInfo exported = {VK_STRUCTURE_TYPE_EXPORT_MEMORY_ALLOCATE_INFO, .handleTypes = type};
	VkDeviceMemory memory;
	VK(vkAllocateMemory(gpu, &(VkMemoryAllocateInfo){VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &exported, SIZE, mappable_device_memory()}, NULL, &memory));
	int fd, *mapped;
	VK(VK_FUNCTION(vkGetMemoryFdKHR)(gpu, &(VkMemoryGetFdInfoKHR){VK_STRUCTURE_TYPE_MEMORY_GET_FD_INFO_KHR, NULL, memory, type}, &fd));
	VK(vkMapMemory(gpu, memory, 0, SIZE, 0, (void **)&mapped));
	mapped[5] = 21;

	cl_mem_properties properties[] = {CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR, fd, 0};
	cl_mem buffer = clCreateBufferWithProperties(context, properties, 0, SIZE, NULL, NULL);
	cl_kernel kernel = build("kernel void k(global int *p) { p[6] = 2 * p[5]; }");
	OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
	OK(CL_FUNCTION(clEnqueueAcquireExternalMemObjectsKHR)(queue, 1, &buffer, 0, NULL, NULL));
	OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	OK(CL_FUNCTION(clEnqueueReleaseExternalMemObjectsKHR)(queue, 1, &buffer, 0, NULL, NULL));
	OK(clFinish(queue));
	CHECK(mapped[6] == 42);
}

// OpenCL signals Vulkan, which signals OpenCL in turn.
static void share_semaphores(void) {
	need("cl_khr_external_semaphore_sync_fd");
	open_vulkan("VK_KHR_external_semaphore_fd");
	const VkFlags type = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_SYNC_FD_BIT;
	cl_semaphore_properties_khr exported[] = {
		CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, CL_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, 0, 0,
	};
	cl_semaphore_khr out = CL_FUNCTION(clCreateSemaphoreWithPropertiesKHR)(context, exported, NULL);
	OK(CL_FUNCTION(clEnqueueSignalSemaphoresKHR)(queue, 1, &out, NULL, 0, NULL, NULL));
	int fd;
	OK(CL_FUNCTION(clGetSemaphoreHandleForTypeKHR)(out, device, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, sizeof fd, &fd, NULL));

	VkSemaphore awaited, signalled;
	VkExportSemaphoreCreateInfo exportable = {VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO, .handleTypes = type};
	VK(vkCreateSemaphore(gpu, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO}, NULL, &awaited));
	VK(vkCreateSemaphore(gpu, &(VkSemaphoreCreateInfo){VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &exportable}, NULL, &signalled));
	VkImportSemaphoreFdInfoKHR import = {VK_STRUCTURE_TYPE_IMPORT_SEMAPHORE_FD_INFO_KHR, NULL, awaited, VK_SEMAPHORE_IMPORT_TEMPORARY_BIT, type, fd};
	VK(VK_FUNCTION(vkImportSemaphoreFdKHR)(gpu, &import));
	VkSubmitInfo submit = {VK_STRUCTURE_TYPE_SUBMIT_INFO, NULL, 1, &awaited, &(VkFlags){VK_PIPELINE_STAGE_ALL_COMMANDS_BIT}, 0, NULL, 1, &signalled};
	VK(vkQueueSubmit(gpu_queue, 1, &submit, VK_NULL_HANDLE));
	VK(VK_FUNCTION(vkGetSemaphoreFdKHR)(gpu, &(VkSemaphoreGetFdInfoKHR){VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR, NULL, signalled, type}, &fd));

	cl_semaphore_properties_khr imported[] = {CL_SEMAPHORE_TYPE_KHR, CL_SEMAPHORE_TYPE_BINARY_KHR, CL_SEMAPHORE_HANDLE_SYNC_FD_KHR, fd, 0};
	cl_semaphore_khr in = CL_FUNCTION(clCreateSemaphoreWithPropertiesKHR)(context, imported, NULL);
	OK(CL_FUNCTION(clEnqueueWaitSemaphoresKHR)(queue, 1, &in, NULL, 0, NULL, NULL));
	check_that_it_works();
	VK(vkQueueWaitIdle(gpu_queue));
}

int main(int argc, char **argv) {
	open_device();
	if (strcmp(argv[1], "memory") == 0)
		share_memory();
	else
		share_semaphores();
}
