// Objects are released from an exit handler and a destructor, both of which run after the driver's own.
static cl_kernel kernel;
static cl_mem buffer;

static void early_handler(void) {
	OK(clFinish(queue));
	OK(clReleaseKernel(kernel));
	OK(clReleaseMemObject(buffer));
}

__attribute__((destructor)) static void last(void) {
	OK(clReleaseCommandQueue(queue));
	OK(clReleaseContext(context));
}

int main(void) {
	atexit(early_handler);
	open_device();
	kernel = build("kernel void k(global int *p) { *p = 1; }");
	buffer = clCreateBuffer(context, 0, 4, NULL, NULL);
	OK(clSetKernelArg(kernel, 0, sizeof buffer, &buffer));
	OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	OK(clFinish(queue));
}
