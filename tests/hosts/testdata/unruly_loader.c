// A stand-in for the Vulkan loader that passes calls on to the real one, named by REAL_LOADER. On request it
// keeps work from ending, or ends the process as drivers do. It also needs to be alive until the host is done.
#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

static const char *_Atomic chosen_call, *_Atomic chosen_way;
static _Atomic int torn_down;
// Nothing can stop a call that is under way when a thread of the driver runs the driver's newest handler.
static _Thread_local int overtaken;

void misbehave(const char *call, const char *how) {
	chosen_way = how;
	chosen_call = call;
}

static int should(const char *call, const char *how) {
	const char *chosen = chosen_call, *way = chosen_way;
	CHECK(!torn_down || overtaken);
	return chosen && way && strcmp(chosen, call) == 0 && strcmp(way, how) == 0;
}

static void tear_down(void) { torn_down = 1; }

static void *exit_on_thread(void *unused) { exit(0); }

static PFN_vkWaitForFences real_WaitForFences;
static PFN_vkGetFenceStatus real_GetFenceStatus;
static PFN_vkCreateComputePipelines real_CreateComputePipelines;
static PFN_vkQueueSubmit real_QueueSubmit;
static PFN_vkCreateCommandPool real_CreateCommandPool;

static VkResult GetFenceStatus(VkDevice device, VkFence fence) {
	return should("wait", "stall") ? VK_NOT_READY : real_GetFenceStatus(device, fence);
}

static VkResult WaitForFences(VkDevice device, uint32_t count, const VkFence *fences, VkBool32 all, uint64_t limit) {
	if (!should("wait", "stall"))
		return real_WaitForFences(device, count, fences, all, limit);
	usleep(1000);
	return VK_TIMEOUT;
}

static _Atomic int compiling;

__attribute__((destructor)) static void unload(void) { CHECK(!compiling); }

// Drivers load their compilers when they first need them.
static void stall_in_compiler(void) {
	const char *compiler = getenv("COMPILER_LIBRARY");
	CHECK(!compiler || dlopen(compiler, RTLD_NOW));
	for (compiling++; should("compile", "stall");)
		usleep(1000);
	compiling--;
}

static VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count, const VkComputePipelineCreateInfo *infos,
                                       const VkAllocationCallbacks *allocator, VkPipeline *pipelines) {
	if (should("compile", "stall"))
		stall_in_compiler();
	if (should("compile", "exit"))
		exit(0);
	return real_CreateComputePipelines(device, cache, count, infos, allocator, pipelines);
}

static VkResult QueueSubmit(VkQueue to, uint32_t count, const VkSubmitInfo *infos, VkFence fence) {
	// Drivers add exit handlers as they go.
	atexit(tear_down);
	if (should("submit", "exit"))
		exit(0);
	if (should("submit", "exit on a thread")) {
		misbehave("wait", "stall");
		overtaken = 1;
		pthread_create(&(pthread_t){0}, NULL, exit_on_thread, NULL);
		return VK_SUCCESS;
	}
	return real_QueueSubmit(to, count, infos, fence);
}

// NVIDIA's driver crashes when it records into a new pool and cannot map memory for that.
static VkResult CreateCommandPool(VkDevice device, const VkCommandPoolCreateInfo *info, const VkAllocationCallbacks *allocator, VkCommandPool *pool) {
	enum { CHUNK = 2 << 20 };
	void *chunk = mmap(NULL, CHUNK, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	CHECK(chunk != MAP_FAILED && munmap(chunk, CHUNK) == 0);
	return real_CreateCommandPool(device, info, allocator, pool);
}

static PFN_vkGetDeviceProcAddr real_device_proc;

static PFN_vkVoidFunction device_proc(VkDevice device, const char *wanted) {
	PFN_vkVoidFunction real = real_device_proc(device, wanted);
#define REPLACE(name) \
	if (!strcmp(wanted, "vk" #name)) return real_##name = (PFN_vk##name)real, (PFN_vkVoidFunction)name;
	REPLACE(GetFenceStatus) REPLACE(WaitForFences) REPLACE(CreateComputePipelines) REPLACE(QueueSubmit) REPLACE(CreateCommandPool)
	return real;
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *wanted) {
	void *loader = dlopen(getenv("REAL_LOADER"), RTLD_NOW | RTLD_LOCAL);
	CHECK(loader);
	PFN_vkVoidFunction real = ((PFN_vkGetInstanceProcAddr)dlsym(loader, "vkGetInstanceProcAddr"))(instance, wanted);
	if (strcmp(wanted, "vkGetDeviceProcAddr")) return real;
	real_device_proc = (PFN_vkGetDeviceProcAddr)real;
	return (PFN_vkVoidFunction)device_proc;
}
