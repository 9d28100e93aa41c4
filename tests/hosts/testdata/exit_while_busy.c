// The process exits while other threads are compiling and launching.
static _Atomic int launches;

static void *work(void *unused) {
	cl_command_queue own = clCreateCommandQueue(context, device, 0, NULL);
	cl_kernel kernel = build("kernel void k(global int *p) { p[get_global_id(0)] += 1; }");
	cl_mem buffer = clCreateBuffer(context, 0, 4 * 64, NULL, NULL);
	clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
	// Each new local size compiles a pipeline. Errors are expected once the exit has begun.
	for (size_t n = 0;; n++) {
		size_t size = 1 + n % 64;
		clEnqueueNDRangeKernel(own, kernel, 1, NULL, &size, &size, 0, NULL, NULL);
		clFinish(own);
		launches++;
	}
	return unused;
}

int main(void) {
	open_device();
	pthread_t threads[2];
	for (int i = 0; i < 2; i++)
		pthread_create(&threads[i], NULL, work, NULL);
	while (launches < 4)
		usleep(1000);
	exit(0);
}
