// Does the same work again and again while failing_loader.c fails each Vulkan
// call in turn. With an argument, that submission and no other loses the device.
#include <dlfcn.h>
#include <semaphore.h>
#include <vulkan/vulkan_core.h>

static const char *source =
	"kernel void k(global uint *p, read_only image2d_t i) {"
	"  p[0] += read_imageui(i, CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP | CLK_FILTER_NEAREST, (int2)0).x; }";
static cl_program program;
static sem_t called;
static int failures;

static int went_well(cl_int code) {
	CHECK(code == CL_SUCCESS || code == CL_OUT_OF_RESOURCES || code == CL_OUT_OF_HOST_MEMORY ||
	      code == CL_MEM_OBJECT_ALLOCATION_FAILURE || code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
	failures += code != CL_SUCCESS;
	return code == CL_SUCCESS;
}

static void CL_CALLBACK on_end(cl_event event, cl_int status, void *out) {
	*(cl_int *)out = status;
	sem_post(&called);
}

// The launch waits for a user event, so that it is recorded after its call has returned.
static void launch_and_read(cl_command_queue q, cl_kernel kernel, cl_mem sum) {
	cl_event gate = clCreateUserEvent(context, NULL), launched, read;
	cl_uint got = 0;
	cl_int status;
	int queued = went_well(clEnqueueTask(q, kernel, 1, &gate, &launched));
	if (queued) {
		OK(clEnqueueReadBuffer(q, sum, CL_FALSE, 0, sizeof got, &got, 1, &launched, &read));
		OK(clSetEventCallback(read, CL_COMPLETE, on_end, &status));
	}
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	if (queued) {
		int complete = went_well(clWaitForEvents(1, &read));
		while (sem_wait(&called)) {}
		CHECK(complete ? status == CL_COMPLETE && got == 42 : status < 0);
		OK(clReleaseEvent(launched));
		OK(clReleaseEvent(read));
	}
	OK(clReleaseEvent(gate));
}

static void work(void) {
	static cl_uint words[1 << 17] = {40}, pixel = 2;
	cl_int codes[4];
	cl_command_queue q = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, &codes[0]);
	cl_mem sum = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof words, words, &codes[1]);
	cl_mem image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_R, CL_UNSIGNED_INT32}, 1, 1, 0,
	                               &pixel, &codes[2]);
	cl_kernel kernel = clCreateKernel(program, "k", &codes[3]);
	if (went_well(codes[0]) && went_well(codes[1]) && went_well(codes[2]) && went_well(codes[3])) {
		OK(clSetKernelArg(kernel, 0, sizeof sum, &sum));
		OK(clSetKernelArg(kernel, 1, sizeof image, &image));
		launch_and_read(q, kernel, sum);
	}
	if (kernel) OK(clReleaseKernel(kernel));
	if (image) OK(clReleaseMemObject(image));
	if (sum) OK(clReleaseMemObject(sum));
	if (q) OK(clReleaseCommandQueue(q));
}

// A new program needs a new pipeline.
static void work_anew(void) {
	program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	work();
	OK(clReleaseProgram(program));
}

int main(int argc, char **argv) {
	open_device();
	sem_init(&called, 0, 0);
	int (*fail_after)(int, VkResult) = dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "fail_after");
	CHECK(fail_after);
	cl_uint kept = 7, got = 0;
	cl_mem earlier = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof kept, &kept, NULL);
	if (argc > 1) {
		fail_after(atoi(argv[1]), VK_ERROR_DEVICE_LOST);
		work_anew();
		CHECK(failures > 0);
		return 0;
	}
	for (int calls = 0, reached = 1; reached; calls++) {
		fail_after(calls, calls % 2 ? VK_ERROR_OUT_OF_HOST_MEMORY : VK_ERROR_OUT_OF_DEVICE_MEMORY);
		work_anew();
		reached = fail_after(-1, VK_SUCCESS);
	}
	CHECK(failures > 10);
	failures = 0;
	work_anew();
	OK(clEnqueueReadBuffer(queue, earlier, CL_TRUE, 0, sizeof got, &got, 0, NULL, NULL));
	CHECK(failures == 0 && got == kept);
}
