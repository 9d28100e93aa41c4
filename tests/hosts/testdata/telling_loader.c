// A stand-in for the Vulkan loader that passes calls on to the real one, named by REAL_LOADER.
// It adds VK_KHR_pipeline_executable_properties, with made-up answers, and a tool whose purposes are TOOL_PURPOSES. It prints names and labels.
#include <dlfcn.h>
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#define WRAPPED(X) \
	X(EnumerateDeviceExtensionProperties) X(GetPhysicalDeviceFeatures2) X(CreateDevice) X(GetDeviceProcAddr) X(CreateComputePipelines) \
	X(CreateInstance) X(SetDebugUtilsObjectNameEXT) X(CmdBeginDebugUtilsLabelEXT) X(CmdEndDebugUtilsLabelEXT)
#define DECLARE(name) static PFN_vk##name real_##name;
WRAPPED(DECLARE)

#define EXTENSION VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME
#define FEATURES VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR

static VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice p, const char *layer, uint32_t *count, VkExtensionProperties *list) {
	if (list) *count -= 2;
	VkResult result = real_EnumerateDeviceExtensionProperties(p, layer, count, list);
	if (list) list[*count] = (VkExtensionProperties){EXTENSION, 1};
	if (list) list[*count + 1] = (VkExtensionProperties){VK_EXT_TOOLING_INFO_EXTENSION_NAME, 1};
	*count += 2;
	return result;
}

static VkResult tools(VkPhysicalDevice p, uint32_t *count, VkPhysicalDeviceToolProperties *list) {
	*count = getenv("TOOL_PURPOSES") != NULL;
	if (list && *count) list->purposes = strtol(getenv("TOOL_PURPOSES"), NULL, 0);
	return VK_SUCCESS;
}

static VkResult CreateInstance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *a, VkInstance *out) {
	for (uint32_t i = 0; i < info->enabledExtensionCount; i++) fprintf(stderr, "enabled: %s\n", info->ppEnabledExtensionNames[i]);
	return real_CreateInstance(info, a, out);
}

static VkResult SetDebugUtilsObjectNameEXT(VkDevice d, const VkDebugUtilsObjectNameInfoEXT *info) {
	fprintf(stderr, "named %d: %s\n", info->objectType, info->pObjectName);
	return real_SetDebugUtilsObjectNameEXT(d, info);
}

static void CmdBeginDebugUtilsLabelEXT(VkCommandBuffer c, const VkDebugUtilsLabelEXT *label) {
	fprintf(stderr, "label begins: %s\n", label->pLabelName);
	real_CmdBeginDebugUtilsLabelEXT(c, label);
}

static void CmdEndDebugUtilsLabelEXT(VkCommandBuffer c) {
	fprintf(stderr, "label ends\n");
	real_CmdEndDebugUtilsLabelEXT(c);
}

// Returns the structure of a chain that comes before that of the extension.
static VkBaseOutStructure *before_features(const void *chain) {
	VkBaseOutStructure *link = (VkBaseOutStructure *)chain;
	while (link->pNext && link->pNext->sType != FEATURES) link = link->pNext;
	return link;
}

static void GetPhysicalDeviceFeatures2(VkPhysicalDevice p, VkPhysicalDeviceFeatures2 *features) {
	VkBaseOutStructure *link = before_features(features), *ours = link->pNext;
	if (ours) link->pNext = ours->pNext;
	real_GetPhysicalDeviceFeatures2(p, features);
	link->pNext = ours;
	if (ours) ((VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR *)ours)->pipelineExecutableInfo = VK_TRUE;
}

static VkResult CreateDevice(VkPhysicalDevice p, const VkDeviceCreateInfo *asked, const VkAllocationCallbacks *a, VkDevice *out) {
	VkDeviceCreateInfo info = *asked;
	const char *extensions[asked->enabledExtensionCount + 1];
	info.ppEnabledExtensionNames = extensions, info.enabledExtensionCount = 0;
	for (uint32_t i = 0; i < asked->enabledExtensionCount; i++)
		if (strcmp(asked->ppEnabledExtensionNames[i], EXTENSION)) extensions[info.enabledExtensionCount++] = asked->ppEnabledExtensionNames[i];
	VkBaseOutStructure *link = before_features(&info), *ours = link->pNext;
	if (ours) link->pNext = ours->pNext;
	VkResult result = real_CreateDevice(p, &info, a, out);
	link->pNext = ours;
	return result;
}

// These are the flags of the latest pipeline.
static VkPipelineCreateFlags flags;

static VkResult CreateComputePipelines(VkDevice d, VkPipelineCache cache, uint32_t count, const VkComputePipelineCreateInfo *asked,
                                       const VkAllocationCallbacks *a, VkPipeline *out) {
	VkComputePipelineCreateInfo info = *asked;
	flags = info.flags;
	info.flags &= ~(VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR | VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR);
	return real_CreateComputePipelines(d, cache, 1, &info, a, out);
}

static VkResult executables(VkDevice d, const VkPipelineInfoKHR *of, uint32_t *count, VkPipelineExecutablePropertiesKHR *list) {
	*count = 1;
	return VK_SUCCESS;
}

static VkResult statistics(VkDevice d, const VkPipelineExecutableInfoKHR *of, uint32_t *count, VkPipelineExecutableStatisticKHR *list) {
	CHECK(flags & VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR);
	const char *names[] = {"Instruction Count", "NOPs Count", "Spilled VGPRs", "Spilled SGPRs"};
	const uint64_t values[] = {2000100, 100, 3, 4};
	*count = 4;
	for (int i = 0; list && i < 4; i++) {
		strcpy(list[i].name, names[i]);
		list[i].format = VK_PIPELINE_EXECUTABLE_STATISTIC_FORMAT_UINT64_KHR, list[i].value.u64 = values[i];
	}
	return VK_SUCCESS;
}

static VkResult listings(VkDevice d, const VkPipelineExecutableInfoKHR *of, uint32_t *count, VkPipelineExecutableInternalRepresentationKHR *list) {
	CHECK(flags & VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR);
	const char *names[] = {"Early IR", "Final Assembly", "Binary assembly"}, *texts[] = {"early", "mov r0, 42\n", "\177ELF"};
	*count = 3;
	for (int i = 0; list && i < 3; i++) {
		strcpy(list[i].name, names[i]);
		list[i].isText = i < 2;
		if (list[i].pData) snprintf(list[i].pData, list[i].dataSize, "%s", texts[i]);
		list[i].dataSize = strlen(texts[i]) + 1;
	}
	return VK_SUCCESS;
}

#define REPLACE(name) \
	if (real && !strcmp(wanted, "vk" #name)) return real_##name = (PFN_vk##name)real, (PFN_vkVoidFunction)name;

static PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char *wanted) {
	if (!strcmp(wanted, "vkGetPipelineExecutablePropertiesKHR")) return (PFN_vkVoidFunction)executables;
	if (!strcmp(wanted, "vkGetPipelineExecutableStatisticsKHR")) return (PFN_vkVoidFunction)statistics;
	if (!strcmp(wanted, "vkGetPipelineExecutableInternalRepresentationsKHR")) return (PFN_vkVoidFunction)listings;
	PFN_vkVoidFunction real = real_GetDeviceProcAddr(device, wanted);
	WRAPPED(REPLACE)
	return real;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *wanted) {
	if (!strcmp(wanted, "vkGetPhysicalDeviceToolPropertiesEXT")) return (PFN_vkVoidFunction)tools;
	void *loader = dlopen(getenv("REAL_LOADER"), RTLD_NOW | RTLD_LOCAL);
	CHECK(loader);
	PFN_vkVoidFunction real = ((PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr"))(instance, wanted);
	WRAPPED(REPLACE)
	return real;
}
