// The Vulkan driver calls exit. The host's handler releases its objects, and does not wait for that driver.
static cl_mem counter;

static void release(void) {
	OK(clFinish(queue));
	OK(clReleaseMemObject(counter));
	OK(clReleaseCommandQueue(queue));
}

int main(int argc, char **argv) {
	atexit(release);
	open_device();
	cl_kernel kernel = make_counter(&counter);
	unruly(argv[1], argv[2]);
	clEnqueueTask(queue, kernel, 0, NULL, NULL);
	clFinish(queue);
	for (;;)
		pause();
}
