// Bad handles are refused without a fault, which the host's handler would take.
static void crashed(int sig) { _exit(sig); }

int main(void) {
	open_device();
	cl_kernel kernel = build("kernel void k(global int *p) {}");
	cl_mem released = clCreateBuffer(context, 0, 4, NULL, NULL);
	OK(clReleaseMemObject(released));
	signal(SIGSEGV, crashed);
	signal(SIGBUS, crashed);
	void *bad[] = {(void *)1, (void *)4096, (void *)-8, released, (char *)released + 1, (char *)released + (64 << 20), queue};
	for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
		cl_int word;
		CHECK(clSetKernelArg(kernel, 0, sizeof *bad, &bad[i]) == CL_INVALID_MEM_OBJECT);
		CHECK(clEnqueueReadBuffer(queue, bad[i], CL_TRUE, 0, 4, &word, 0, NULL, NULL) == CL_INVALID_MEM_OBJECT);
		CHECK(clEnqueueTask(queue, bad[i], 0, NULL, NULL) == CL_INVALID_KERNEL);
		CHECK(clEnqueueTask(queue, kernel, 1, (cl_event *)&bad[i], NULL) == CL_INVALID_EVENT_WAIT_LIST);
	}
}
