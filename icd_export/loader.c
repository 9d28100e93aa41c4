// The loader ocl-icd counts each platform's devices while it sets itself up, to sort the platforms.
// The program has asked for no device by then, and may fork or use another driver. So the loader
// gets a rank in place of a count, for which neither Go nor Vulkan starts.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>
#include <strings.h>
#include <unistd.h>

#include "shell.h"

// The return addresses within the loader that were on the stack when it asked for the platforms.
// It has finished setting itself up when none of them is there any more.
static struct scoria_backtrace setup;
static _Atomic pthread_t setup_thread;

static void *base_of(const void *address) {
	Dl_info object;
	return dladdr(address, &object) ? object.dli_fbase : NULL;
}

// A program may have a loader linked into it, or ask for the platforms itself.
static bool is_in_loader(const void *address) {
	Dl_info object;
	void *library = dladdr(address, &object) ? dlopen(object.dli_fname, RTLD_LAZY | RTLD_NOLOAD) : NULL;
	bool exports_opencl = library && base_of(dlsym(library, "clGetPlatformIDs")) == object.dli_fbase;
	if (library)
		dlclose(library);
	// A failure is not the host's to find.
	dlerror();
	return exports_opencl;
}

void scoria_note_loader_setup(void) {
	struct scoria_backtrace trace = scoria_backtrace();
	int first = 0;
	while (first < trace.count && base_of((void *)trace.addresses[first]) == base_of(scoria_dispatch))
		first++;
	if (first == trace.count || !is_in_loader((void *)trace.addresses[first]))
		return;
	setup.count = 0;
	void *loader = base_of((void *)trace.addresses[first]);
	for (int i = first; i < trace.count; i++)
		if (base_of((void *)trace.addresses[i]) == loader)
			setup.addresses[setup.count++] = trace.addresses[i];
	setup_thread = pthread_self();
}

bool scoria_in_loader_setup(void) {
	if (!pthread_equal(setup_thread, pthread_self()) || setup.count == 0)
		return false;
	struct scoria_backtrace trace = scoria_backtrace();
	for (int i = 0; i < trace.count; i++)
		for (int j = 0; j < setup.count; j++)
			if (trace.addresses[i] == setup.addresses[j])
				return true;
	setup.count = 0;
	return false;
}

// can_open tells whether a file that matches one of the patterns grants the access.
static bool can_open(const char *const *patterns, int access_mode) {
	bool found = false;
	for (; *patterns && !found; patterns++) {
		glob_t files;
		if (glob(*patterns, 0, NULL, &files) != 0)
			continue;
		for (size_t i = 0; i < files.gl_pathc; i++)
			found = found || access(files.gl_pathv[i], access_mode) == 0;
		globfree(&files);
	}
	return found;
}

static bool seems_to_have_gpu(void) {
	static const char *const nodes[] = {"/dev/dri/renderD*", "/dev/nvidiactl", "/dev/kgsl-3d0", "/dev/mali0", "/dev/dxg", NULL};
	static const char *const drivers[] = {"/usr/share/vulkan/icd.d/*.json", "/usr/local/share/vulkan/icd.d/*.json", "/etc/vulkan/icd.d/*.json", NULL};
	const char *reported = scoria_setting("SCORIA_DEVICE_TYPE", "debug.scoria.device_type");
	if (*reported)
		return strcasecmp(reported, "gpu") == 0;
	bool names_drivers = getenv("VK_DRIVER_FILES") || getenv("VK_ICD_FILENAMES");
	return can_open(nodes, R_OK | W_OK) && (names_drivers || can_open(drivers, R_OK));
}

// The loader compares the numbers of GPUs, then of CPUs, then of all devices. These answers put Scoria
// behind a platform that has a device of its own kind, and ahead of one that has less.
uint32_t scoria_rank(uint64_t types) {
	if (scoria_find_shortage())
		return 0;
	return types == (seems_to_have_gpu() ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_ALL);
}
