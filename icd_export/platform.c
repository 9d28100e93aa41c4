// The platform, which a program can list and query without starting Go.

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_ext.h>
#include <stdio.h>
#include <string.h>

#include "kernel_arguments.h"
#include "shell.h"

struct scoria_slot scoria_platform = {.dispatch = scoria_dispatch};

// What every device has, whatever its Vulkan driver and its compiler. The platform
// lists these until the program asks for devices, and then all that those have in common.
static const cl_name_version sure_extensions[] = {
	{CL_MAKE_VERSION(1, 0, 0), "cl_APPLE_SetMemObjectDestructor"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_arm_printf"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_ext_immutable_memory_objects"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_ext_migrate_memobject"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_byte_addressable_store"},
	{CL_MAKE_VERSION(0, 9, 8), "cl_khr_command_buffer"},
	{CL_MAKE_VERSION(0, 9, 5), "cl_khr_command_buffer_mutable_dispatch"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_create_command_queue"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_device_uuid"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_extended_versioning"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_global_int32_base_atomics"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_global_int32_extended_atomics"},
	{CL_MAKE_VERSION(2, 0, 1), "cl_khr_icd"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_local_int32_base_atomics"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_local_int32_extended_atomics"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_priority_hints"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_semaphore"},
	{CL_MAKE_VERSION(1, 0, 0), "cl_khr_suggested_local_work_size"},
};
enum { SURE_EXTENSION_COUNT = sizeof sure_extensions / sizeof *sure_extensions };

// A null handle means the only platform.
static bool is_platform(uintptr_t handle) { return handle == 0 || handle == (uintptr_t)&scoria_platform; }

#define FAIL(function, code, reason) (scoria_log_error("%s: %s: %s", function, #code, reason), code)

int32_t scoria_clGetPlatformIDs(uint32_t capacity, void *platforms, void *count) {
	if (!platforms && !count)
		return FAIL("clGetPlatformIDs", CL_INVALID_VALUE, "both the array and the count are null");
	if (platforms && capacity == 0)
		return FAIL("clGetPlatformIDs", CL_INVALID_VALUE, "there is an array, but num_entries is 0");
	if (platforms)
		*(const void **)platforms = &scoria_platform;
	if (count)
		*(cl_uint *)count = 1;
	return CL_SUCCESS;
}

int32_t scoria_clIcdGetPlatformIDsKHR(uint32_t capacity, void *platforms, void *count) {
	scoria_note_loader_setup();
	return scoria_clGetPlatformIDs(capacity, platforms, count);
}

int32_t scoria_clGetDeviceIDs(uintptr_t platform, uint64_t types, uint32_t capacity, void *devices, void *count) {
	if (devices || !count || !scoria_in_loader_setup())
		return SCORIA_ASK_GO;
	*(cl_uint *)count = scoria_rank(types);
	return *(cl_uint *)count > 0 ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

// The place for the value of a query.
struct query {
	size_t capacity;
	void *value;
	size_t *size;
};

static int32_t reply(struct query query, const void *answer, size_t size) {
	if (query.value && query.capacity < size)
		return FAIL("clGetPlatformInfo", CL_INVALID_VALUE, "param_value_size is less than the size of the value");
	if (query.value)
		memcpy(query.value, answer, size);
	if (query.size)
		*query.size = size;
	return CL_SUCCESS;
}

static int32_t reply_text(struct query query, const char *text) { return reply(query, text, strlen(text) + 1); }

// Some programs run only on names that they know, so the user may choose them.
static int32_t reply_chosen(struct query query, const char *choice, const char *truth) {
	return reply_text(query, *choice ? choice : truth);
}

static const char *chosen_version(void) { return scoria_setting("SCORIA_PLATFORM_VERSION", "debug.scoria.platform_version"); }

static int32_t reply_numeric_version(struct query query, cl_version version) {
	unsigned major, minor;
	if (sscanf(chosen_version(), "OpenCL %3u.%3u", &major, &minor) == 2)
		version = CL_MAKE_VERSION(major, minor, 0);
	return reply(query, &version, sizeof version);
}

static int32_t reply_version(struct query query) {
	char release[64], version[96];
	scoria_get_version(release, sizeof release);
	snprintf(version, sizeof version, "OpenCL 3.1 Scoria %s", release);
	return reply_chosen(query, chosen_version(), version);
}

static bool is_hidden(const char *extension) {
	const char *choices = scoria_setting("SCORIA_EXTENSIONS", "debug.scoria.extensions");
	for (const char *at = choices; (at = strstr(at, extension)); at++)
		if (at > choices && at[-1] == '-' && strchr(", \t\r\n", at[strlen(extension)]))
			return true;
	return false;
}

// Copies the sure extensions that the user has not hidden, and returns how many they are.
static int list_extensions(cl_name_version list[SURE_EXTENSION_COUNT]) {
	int count = 0;
	for (int i = 0; i < SURE_EXTENSION_COUNT; i++)
		if (!is_hidden(sure_extensions[i].name))
			list[count++] = sure_extensions[i];
	return count;
}

static int32_t reply_extensions(struct query query) {
	cl_name_version list[SURE_EXTENSION_COUNT];
	return reply(query, list, list_extensions(list) * sizeof *list);
}

static int32_t reply_extension_names(struct query query) {
	cl_name_version list[SURE_EXTENSION_COUNT];
	char names[sizeof list] = "";
	for (int i = 0, count = list_extensions(list); i < count; i++) {
		strcat(names, i > 0 ? " " : "");
		strcat(names, list[i].name);
	}
	return reply_text(query, names);
}

int32_t scoria_clGetPlatformInfo(uintptr_t platform, uint32_t name, uint64_t capacity, void *value, void *size) {
	if (!is_platform(platform))
		return FAIL("clGetPlatformInfo", CL_INVALID_PLATFORM, "platform is not valid");
	struct query query = {capacity, value, size};
	bool knows_devices = scoria_has_started() && !scoria_refuses_call();
	switch (name) {
	case CL_PLATFORM_NAME:
		return reply_chosen(query, scoria_setting("SCORIA_PLATFORM_NAME", "debug.scoria.platform_name"), "Scoria");
	case CL_PLATFORM_VENDOR:
		return reply_chosen(query, scoria_setting("SCORIA_PLATFORM_VENDOR", "debug.scoria.platform_vendor"), "Scoria");
	case CL_PLATFORM_ICD_SUFFIX_KHR:
		return reply_text(query, "Scoria");
	case CL_PLATFORM_VERSION:
		return reply_version(query);
	case CL_PLATFORM_NUMERIC_VERSION:
		return reply_numeric_version(query, CL_MAKE_VERSION(3, 1, 0));
	case CL_PLATFORM_HOST_TIMER_RESOLUTION:
		return reply(query, &(cl_ulong){1}, sizeof(cl_ulong));
	case CL_PLATFORM_SEMAPHORE_TYPES_KHR:
		return reply(query, &(cl_semaphore_type_khr){CL_SEMAPHORE_TYPE_BINARY_KHR}, sizeof(cl_semaphore_type_khr));
	case CL_PLATFORM_PROFILE:
		return knows_devices ? SCORIA_ASK_GO : reply_text(query, "FULL_PROFILE");
	case CL_PLATFORM_EXTENSIONS:
		return knows_devices ? SCORIA_ASK_GO : reply_extension_names(query);
	case CL_PLATFORM_EXTENSIONS_WITH_VERSION:
		return knows_devices ? SCORIA_ASK_GO : reply_extensions(query);
	case CL_PLATFORM_SEMAPHORE_IMPORT_HANDLE_TYPES_KHR:
	case CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR:
	case CL_PLATFORM_EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR:
		return knows_devices ? SCORIA_ASK_GO : reply(query, "", 0);
	default:
		return FAIL("clGetPlatformInfo", CL_INVALID_VALUE, "param_name is not a supported query");
	}
}

static const struct scoria_named_function *function_named(const char *name) {
	for (const struct scoria_named_function *f = scoria_functions; name && f->name; f++)
		if (strcmp(f->name, name) == 0)
			return f;
	return NULL;
}

uintptr_t scoria_clIcdGetFunctionAddressForPlatformKHR(uintptr_t platform, void *name) {
	const struct scoria_named_function *f = function_named(name);
	return f && platform && is_platform(platform) ? (uintptr_t)f->function : 0;
}

// Objects may exist already: devices outlive a loader that is closed and opened again.
int32_t scoria_clIcdSetPlatformDispatchDataKHR(uintptr_t platform, void *data) {
	if (!platform || !is_platform(platform))
		return FAIL("clIcdSetPlatformDispatchDataKHR", CL_INVALID_PLATFORM, "platform is not valid");
	scoria_platform.dispatch_data = (uintptr_t)data;
	struct scoria_slot *slots = (struct scoria_slot *)scoria_first_handle;
	for (size_t i = 0; slots && i < SCORIA_MAX_SLOTS && slots[i].dispatch; i++)
		slots[i].dispatch_data = (uintptr_t)data;
	return CL_SUCCESS;
}

uintptr_t scoria_clGetExtensionFunctionAddress(void *name) {
	const struct scoria_named_function *f = function_named(name);
	return f && f->extension ? (uintptr_t)f->function : 0;
}

uintptr_t scoria_clGetExtensionFunctionAddressForPlatform(uintptr_t platform, void *name) {
	return platform && is_platform(platform) ? scoria_clGetExtensionFunctionAddress(name) : 0;
}

// The compiler holds nothing between builds that would be worth unloading.
int32_t scoria_clUnloadCompiler(void) { return CL_SUCCESS; }

int32_t scoria_clUnloadPlatformCompiler(uintptr_t platform) {
	if (!platform || !is_platform(platform))
		return FAIL("clUnloadPlatformCompiler", CL_INVALID_PLATFORM, "platform is not valid");
	return CL_SUCCESS;
}
