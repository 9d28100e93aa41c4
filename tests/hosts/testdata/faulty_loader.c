// A stand-in for the Vulkan loader that passes calls on to the real one, named by REAL_LOADER, and gives the
// driver's compiler a fault. It miscounts the bits of a narrow integer, or does what SWITCH_FAULT says on a switch.
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

enum { HEADER_WORDS = 5, HEADER_BOUND = 3, OP_U_CONVERT = 113, OP_BIT_REVERSE = 204, OP_BIT_COUNT = 205, OP_SWITCH = 251 };

static PFN_vkCreateShaderModule real_CreateShaderModule;

static void meet_switch(const char *fault) {
	if (!strcmp(fault, "crash")) {
		fputs("assertion failed: no switches\n", stderr);
		abort();
	}
	while (!strcmp(fault, "hang"))
		pause();
}

static void miscompile(uint32_t *words, size_t count) {
	const char *fault = getenv("SWITCH_FAULT");
	char *is_widened = calloc(words[HEADER_BOUND], 1);
	for (uint32_t *at = words + HEADER_WORDS; at < words + count; at += *at >> 16) {
		uint32_t op = *at & 0xffff;
		if (op == OP_U_CONVERT)
			is_widened[at[2]] = 1;
		if (op == OP_BIT_COUNT && is_widened[at[3]] && !fault)
			*at += OP_BIT_REVERSE - OP_BIT_COUNT;
		if (op == OP_SWITCH && fault)
			meet_switch(fault);
	}
	free(is_widened);
}

static VkResult CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo *info, const VkAllocationCallbacks *allocator,
                                   VkShaderModule *module) {
	VkShaderModuleCreateInfo changed = *info;
	uint32_t *words = memcpy(malloc(info->codeSize), info->pCode, info->codeSize);
	miscompile(words, info->codeSize / sizeof *words);
	changed.pCode = words;
	VkResult result = real_CreateShaderModule(device, &changed, allocator, module);
	free(words);
	return result;
}

static PFN_vkGetDeviceProcAddr real_device_proc;

static PFN_vkVoidFunction device_proc(VkDevice device, const char *wanted) {
	PFN_vkVoidFunction real = real_device_proc(device, wanted);
	if (strcmp(wanted, "vkCreateShaderModule")) return real;
	real_CreateShaderModule = (PFN_vkCreateShaderModule)real;
	return (PFN_vkVoidFunction)CreateShaderModule;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *wanted) {
	void *loader = dlopen(getenv("REAL_LOADER"), RTLD_NOW | RTLD_LOCAL);
	CHECK(loader);
	PFN_vkVoidFunction real = ((PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr"))(instance, wanted);
	if (strcmp(wanted, "vkGetDeviceProcAddr")) return real;
	real_device_proc = (PFN_vkGetDeviceProcAddr)real;
	return (PFN_vkVoidFunction)device_proc;
}
