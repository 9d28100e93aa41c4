// The layer's place in the loader's chains, and its extensions.

#include "layer.h"

struct instance below;
pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static PFN_vkGetInstanceProcAddr instance_function_below;
static device *devices;

void unlock(const int *unused) { pthread_mutex_unlock(&lock); }

bool option(const char *name) { return strstr(getenv("IMPORT_LAYER") ?: "", name); }

device *device_of(void *dispatchable) {
	LOCKED;
	device *d = devices;
	while (d->dispatch_key != *(void **)dispatchable)
		d = d->next;
	return d;
}

void *find_in_chain(const void *structure, VkStructureType type) {
	VkBaseOutStructure *s = ((VkBaseOutStructure *)structure)->pNext;
	while (s && s->sType != type)
		s = s->pNext;
	return s;
}

enum { EXT_DMA_BUF, EXT_MODIFIERS, EXT_FOREIGN, EXT_HARDWARE_BUFFERS, EXTENSION_COUNT };

static const VkExtensionProperties extensions[] = {
	{VK_EXT_EXTERNAL_MEMORY_DMA_BUF_EXTENSION_NAME, 1},
	{VK_EXT_IMAGE_DRM_FORMAT_MODIFIER_EXTENSION_NAME, 2},
	{VK_EXT_QUEUE_FAMILY_FOREIGN_EXTENSION_NAME, 1},
	{VK_ANDROID_EXTERNAL_MEMORY_ANDROID_HARDWARE_BUFFER_EXTENSION_NAME, 5},
};

static int extension_named(const char *name) {
	int e = 0;
	while (e < EXTENSION_COUNT && strcmp(extensions[e].extensionName, name) != 0)
		e++;
	return e;
}

static bool offers(int extension) {
	switch (extension) {
	case EXT_DMA_BUF:
		return !option("no-dma-buf");
	case EXT_MODIFIERS:
		return !option("no-dma-buf") && !option("no-modifiers");
	case EXT_FOREIGN:
		return !option("no-foreign");
	default:
		return !option("no-foreign") && !option("no-hardware-buffers");
	}
}

VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice physical, const char *layer, uint32_t *count,
					    VkExtensionProperties *out) {
	if (layer)
		return below.EnumerateDeviceExtensionProperties(physical, layer, count, out);
	uint32_t real = 0, total = 0;
	below.EnumerateDeviceExtensionProperties(physical, NULL, &real, NULL);
	VkExtensionProperties all[real + EXTENSION_COUNT];
	below.EnumerateDeviceExtensionProperties(physical, NULL, &real, all);
	for (uint32_t i = 0; i < real; i++)
		if (extension_named(all[i].extensionName) == EXTENSION_COUNT)
			all[total++] = all[i];
	for (int e = 0; e < EXTENSION_COUNT; e++)
		if (offers(e))
			all[total++] = extensions[e];
	if (!out || *count > total)
		*count = total;
	if (out)
		memcpy(out, all, *count * sizeof *out);
	return *count < total ? VK_INCOMPLETE : VK_SUCCESS;
}

static VkResult CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator, VkInstance *out) {
	VkLayerInstanceCreateInfo *link = FIND(info, LOADER_INSTANCE_CREATE_INFO);
	while (link->function != VK_LAYER_LINK_INFO)
		link = FIND(link, LOADER_INSTANCE_CREATE_INFO);
	instance_function_below = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
	link->u.pLayerInfo = link->u.pLayerInfo->pNext;
	VkResult result = ((PFN_vkCreateInstance)instance_function_below(NULL, "vkCreateInstance"))(info, allocator, out);
	if (result != VK_SUCCESS)
		return result;
	below.handle = *out;
#define LOAD(name) below.name = (PFN_vk##name)instance_function_below(*out, "vk" #name);
	CHANGED_INSTANCE_CALLS(LOAD) USED_INSTANCE_CALLS(LOAD)
#undef LOAD
	return VK_SUCCESS;
}

static VkResult CreateDevice(VkPhysicalDevice physical, const VkDeviceCreateInfo *info, const VkAllocationCallbacks *allocator,
			     VkDevice *out) {
	VkLayerDeviceCreateInfo *link = FIND(info, LOADER_DEVICE_CREATE_INFO);
	while (link->function != VK_LAYER_LINK_INFO)
		link = FIND(link, LOADER_DEVICE_CREATE_INFO);
	PFN_vkGetDeviceProcAddr function_below = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
	link->u.pLayerInfo = link->u.pLayerInfo->pNext;

	bool enabled[EXTENSION_COUNT] = {0}, descriptors = false;
	const char *names[info->enabledExtensionCount + 1];
	VkDeviceCreateInfo real = *info;
	real.ppEnabledExtensionNames = names;
	real.enabledExtensionCount = 1;
	names[0] = VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME;
	for (uint32_t i = 0; i < info->enabledExtensionCount; i++) {
		const char *name = info->ppEnabledExtensionNames[i];
		int e = extension_named(name);
		descriptors |= strcmp(name, VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME) == 0;
		if (e < EXTENSION_COUNT) {
			RULE(offers(e), "the extension is not offered");
			enabled[e] = true;
		} else if (strcmp(name, names[0]) != 0) {
			names[real.enabledExtensionCount++] = name;
		}
	}
	RULE(!enabled[EXT_DMA_BUF] || descriptors, "ppEnabledExtensionNames-01387");
	RULE(!enabled[EXT_HARDWARE_BUFFERS] || enabled[EXT_FOREIGN], "ppEnabledExtensionNames-01387");
	VkResult result = ((PFN_vkCreateDevice)instance_function_below(below.handle, "vkCreateDevice"))(physical, &real, allocator, out);
	if (result != VK_SUCCESS)
		return result;

	LOCKED;
	device *d = malloc(sizeof *d);
	*d = (device){devices, *(void **)*out, physical,
		      enabled[EXT_DMA_BUF], enabled[EXT_MODIFIERS], enabled[EXT_FOREIGN], enabled[EXT_HARDWARE_BUFFERS]};
#define LOAD(name) d->name = (PFN_vk##name)function_below(*out, "vk" #name);
	CHANGED_DEVICE_CALLS(LOAD) USED_DEVICE_CALLS(LOAD)
#undef LOAD
	d->GetDeviceProcAddr = function_below;
	devices = d;
	return VK_SUCCESS;
}

#define OFFER(function) \
	if (strcmp(name, "vk" #function) == 0) \
		return (PFN_vkVoidFunction)function;

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice handle, const char *name) {
	OFFER(GetDeviceProcAddr) CHANGED_DEVICE_CALLS(OFFER) ADDED_DEVICE_CALLS(OFFER)
	return device_of(handle)->GetDeviceProcAddr(handle, name);
}

static PFN_vkVoidFunction GetInstanceProcAddr(VkInstance handle, const char *name) {
	OFFER(GetInstanceProcAddr) OFFER(GetDeviceProcAddr) OFFER(CreateInstance) OFFER(CreateDevice) CHANGED_INSTANCE_CALLS(OFFER)
	return handle ? instance_function_below(handle, name) : NULL;
}

VkResult vkNegotiateLoaderLayerInterfaceVersion(VkNegotiateLayerInterface *interface) {
	interface->loaderLayerInterfaceVersion = 2;
	interface->pfnGetInstanceProcAddr = GetInstanceProcAddr;
	interface->pfnGetDeviceProcAddr = GetDeviceProcAddr;
	return VK_SUCCESS;
}
