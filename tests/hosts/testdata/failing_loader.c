// A stand-in for the Vulkan loader that passes calls on to the real one, named
// by REAL_LOADER, and makes chosen ones fail.
#include <dlfcn.h>
#include <stdatomic.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define FALLIBLE(X) \
	X(AllocateMemory) X(MapMemory) X(FlushMappedMemoryRanges) X(InvalidateMappedMemoryRanges) X(CreateBuffer) \
	X(BindBufferMemory) X(CreateImage) X(BindImageMemory) X(CreateImageView) X(CreateSampler) X(CreateShaderModule) \
	X(CreateDescriptorSetLayout) X(CreatePipelineLayout) X(CreateComputePipelines) X(CreateDescriptorPool) \
	X(AllocateDescriptorSets) X(CreateFence) X(ResetFences) X(CreateQueryPool) X(GetQueryPoolResults) \
	X(CreateCommandPool) X(AllocateCommandBuffers) X(BeginCommandBuffer) X(EndCommandBuffer) X(QueueSubmit)

static atomic_int countdown = -1, failure;

// Lets that many calls pass and fails the next; only submissions lose a device.
// It returns whether the last failure asked for has happened.
int fail_after(int calls, VkResult result) {
	failure = result;
	return atomic_exchange(&countdown, calls) < 0;
}

// A host may read the first two, and set the third.
atomic_int submissions, open_devices, refuse_devices;

// All of these calls take at most eight arguments, each an integer or a pointer.
typedef uintptr_t word;
typedef VkResult (*call)(word, word, word, word, word, word, word, word);

#define WRAP(name) \
	static call real_##name; \
	static VkResult name(word a, word b, word c, word d, word e, word f, word g, word h) { \
		int submits = !strcmp(#name, "QueueSubmit"), eligible = failure != VK_ERROR_DEVICE_LOST || submits; \
		submissions += submits; \
		return eligible && atomic_fetch_sub(&countdown, 1) == 0 ? failure : real_##name(a, b, c, d, e, f, g, h); \
	}
FALLIBLE(WRAP)

static PFN_vkGetDeviceProcAddr real_device_proc;
static PFN_vkCreateDevice real_create_device;
static PFN_vkDestroyDevice real_destroy_device;

static VkResult create_device(VkPhysicalDevice p, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *a, VkDevice *out) {
	VkResult result = refuse_devices ? VK_ERROR_DEVICE_LOST : real_create_device(p, info, a, out);
	open_devices += result == VK_SUCCESS;
	return result;
}

static void destroy_device(VkDevice d, const VkAllocationCallbacks *a) {
	real_destroy_device(d, a);
	open_devices--;
}

static PFN_vkVoidFunction device_proc(VkDevice device, const char *wanted) {
	PFN_vkVoidFunction real = real_device_proc(device, wanted);
#define REPLACE(name) \
	if (!strcmp(wanted, "vk" #name)) return real_##name = (call)real, (PFN_vkVoidFunction)name;
	FALLIBLE(REPLACE)
	if (!strcmp(wanted, "vkDestroyDevice")) return real_destroy_device = (PFN_vkDestroyDevice)real, (PFN_vkVoidFunction)destroy_device;
	return real;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *wanted) {
	void *loader = dlopen(getenv("REAL_LOADER"), RTLD_NOW | RTLD_LOCAL);
	CHECK(loader);
	PFN_vkVoidFunction real = ((PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr"))(instance, wanted);
	if (!strcmp(wanted, "vkCreateDevice")) return real_create_device = (PFN_vkCreateDevice)real, (PFN_vkVoidFunction)create_device;
	if (strcmp(wanted, "vkGetDeviceProcAddr")) return real;
	real_device_proc = (PFN_vkGetDeviceProcAddr)real;
	return (PFN_vkVoidFunction)device_proc;
}
