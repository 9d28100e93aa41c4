// What a loader does that manages dispatch itself, as version 2 of cl_khr_icd has it.
#include <CL/cl_icd.h>
#include <stdint.h>

struct object {
	cl_icd_dispatch *dispatch;
	void *dispatch_data;
};

static void *data_of(void *handle) { return ((struct object *)handle)->dispatch_data; }

int main(int argc, char **argv) {
	void *driver = dlopen(argv[1], RTLD_NOW);
	CHECK(driver);
	void *(*extension)(const char *) = dlsym(driver, "clGetExtensionFunctionAddress");
	cl_int (*get_platforms)(cl_uint, cl_platform_id *, cl_uint *) = extension("clIcdGetPlatformIDsKHR");
	void *(*function)(cl_platform_id, const char *) = extension("clIcdGetFunctionAddressForPlatformKHR");
	cl_int (*set_data)(cl_platform_id, void *) = extension("clIcdSetPlatformDispatchDataKHR");
	CHECK(get_platforms && function && set_data);
	OK(get_platforms(1, &platform, NULL));

	const intptr_t tag = 0x4F50454E434C3331;
	cl_icd_dispatch *table = ((struct object *)platform)->dispatch;
	CHECK((intptr_t)table->clGetPlatformIDs == tag && (intptr_t)table->clUnloadCompiler == tag);
	CHECK(function(platform, "clFinish") == table->clFinish && !extension("clFinish"));
	CHECK(function(platform, "clGetKernelSuggestedLocalWorkSize"));
	CHECK(!function(platform, "clNothing") && !function(platform, NULL) && !function(NULL, "clFinish"));
	CHECK(set_data(NULL, NULL) == CL_INVALID_PLATFORM);

	int first, second;
	OK(set_data(platform, &first));
	__typeof__(clGetDeviceIDs) *get_devices = function(platform, "clGetDeviceIDs");
	__typeof__(clCreateContext) *create_context = function(platform, "clCreateContext");
	OK(get_devices(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	CHECK(data_of(platform) == &first && data_of(device) == &first);

	// A loader that is opened again finds the devices of the one before.
	OK(set_data(platform, &second));
	context = create_context(NULL, 1, &device, NULL, NULL, NULL);
	CHECK(data_of(platform) == &second && data_of(device) == &second && data_of(context) == &second);
}
