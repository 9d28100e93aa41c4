// Loses the device again and again through failing_loader.c, while objects of every kind are alive.
#include <dlfcn.h>
#include <stdatomic.h>
#include <vulkan/vulkan_core.h>

static cl_bool available(void) {
	cl_bool answer;
	OK(clGetDeviceInfo(device, CL_DEVICE_AVAILABLE, sizeof answer, &answer, NULL));
	return answer;
}

static int (*fail_after)(int, VkResult);

typedef struct {
	cl_context context;
	cl_command_queue queue;
	cl_kernel kernel;
	cl_mem buffer, image;
	cl_event event;
} leftovers;

static leftovers lose_device(void) {
	leftovers old = {context, queue, build("constant int t[] = {1, 2}; kernel void k(global int *p) { *p = t[*p & 1]; }")};
	static cl_uint words[1 << 17];
	CHECK(old.buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, NULL));
	CHECK(old.image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, 1, 1, 0, words, NULL));
	CHECK(clSVMAlloc(context, 0, 64, 0));
	OK(clSetKernelArg(old.kernel, 0, sizeof old.buffer, &old.buffer));
	OK(clEnqueueTask(queue, old.kernel, 0, NULL, NULL));
	OK(clEnqueueCopyImageToBuffer(queue, old.image, old.buffer, (size_t[3]){0}, (size_t[3]){1, 1, 1}, 0, 0, NULL, &old.event));
	fail_after(0, VK_ERROR_DEVICE_LOST);
	CHECK(clWaitForEvents(1, &old.event) == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
	CHECK(clEnqueueTask(queue, old.kernel, 0, NULL, NULL) == CL_OUT_OF_RESOURCES);
	return old;
}

static void release(leftovers old) {
	OK(clReleaseContext(old.context));
	OK(clReleaseCommandQueue(old.queue));
	OK(clReleaseEvent(old.event));
	OK(clReleaseMemObject(old.buffer));
	OK(clReleaseMemObject(old.image));
	OK(clReleaseKernel(old.kernel));
}

int main(void) {
	open_device();
	void *loader = dlopen("libvulkan.so.1", RTLD_NOW);
	atomic_int *open_devices = dlsym(loader, "open_devices"), *refuse_devices = dlsym(loader, "refuse_devices");
	CHECK(fail_after = dlsym(loader, "fail_after"));
	for (int round = 0; round < 3; round++) {
		leftovers old = lose_device();
		CHECK(available());
		open_device();
		check_that_it_works();
		CHECK(*open_devices == 2);
		release(old);
		CHECK(*open_devices == 1);
		check_that_it_works();
	}

	release(lose_device());
	CHECK(*open_devices == 0);
	*refuse_devices = 1;
	cl_int code;
	CHECK(!available());
	CHECK(!clCreateContext(NULL, 1, &device, NULL, NULL, &code) && code == CL_DEVICE_NOT_AVAILABLE);
	*refuse_devices = 0;
	CHECK(available());
	open_device();
	check_that_it_works();
}
