// Calls that do not ask to block return while unruly_loader.c keeps a kernel from ending, and still keep their order.

enum { SMALL = 256, LARGE = 2 << 20, VAST = 65 << 20 };

static cl_kernel kernel;
static cl_mem counter;
static int launches;

static void launch(void) {
	OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	launches++;
}

static void stall(void) {
	unruly("wait", "stall");
	launch();
	OK(clFlush(queue));
}

static void finish(void) {
	launch();
	unruly(NULL, NULL);
	CHECK(read_word(counter) == launches);
}

static cl_mem new_buffer(size_t size) { return clCreateBuffer(context, 0, size, NULL, NULL); }

static char *filled(size_t size, char value) { return memset(malloc(size), value, size); }

// Data goes from the host to a buffer, back, and the same way again.
static void relay(size_t size) {
	cl_mem first = new_buffer(size), second = new_buffer(size);
	char *start = filled(size, 1), *middle = filled(size, 2), *end = filled(size, 3);
	stall();
	OK(clEnqueueWriteBuffer(queue, first, CL_FALSE, 0, size, start, 0, NULL, NULL));
	OK(clEnqueueReadBuffer(queue, first, CL_FALSE, 0, size, middle, 0, NULL, NULL));
	OK(clEnqueueWriteBuffer(queue, second, CL_FALSE, 0, size, middle, 0, NULL, NULL));
	OK(clEnqueueReadBuffer(queue, second, CL_FALSE, 0, size, end, 0, NULL, NULL));
	finish();
	CHECK(memcmp(start, end, size) == 0);
	OK(clReleaseMemObject(first) | clReleaseMemObject(second));
	free(start), free(middle), free(end);
}

static void read_behind_a_user_event_and_before_another_queue(void) {
	cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, LARGE, filled(LARGE, 4), NULL);
	cl_event gate = clCreateUserEvent(context, NULL), read;
	cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
	char *data = filled(LARGE, 0), got = 0;
	stall();
	OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, LARGE, data, 1, &gate, &read));
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	OK(clEnqueueFillBuffer(other, buffer, &(char){5}, 1, 0, LARGE, 1, &read, NULL));
	unruly(NULL, NULL);
	OK(clEnqueueReadBuffer(other, buffer, CL_TRUE, 0, 1, &got, 0, NULL, NULL));
	CHECK(got == 5 && data[LARGE - 1] == 4);
	finish();
}

static void map_and_unmap(void) {
	cl_mem buffer = new_buffer(LARGE);
	stall();
	void *mapped = clEnqueueMapBuffer(queue, buffer, CL_FALSE, CL_MAP_READ | CL_MAP_WRITE, 0, LARGE, 0, NULL, NULL, NULL);
	OK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
	finish();
}

static void copy_shared_memory(void) {
	cl_device_svm_capabilities kinds;
	OK(clGetDeviceInfo(device, CL_DEVICE_SVM_CAPABILITIES, sizeof kinds, &kinds, NULL));
	if (!kinds)
		return;
	char *from = filled(SMALL, 6), *to = filled(SMALL, 0);
	stall();
	OK(clEnqueueSVMMemcpy(queue, CL_FALSE, to, from, SMALL, 0, NULL, NULL));
	finish();
	CHECK(to[0] == 6);
}

static void flush_often(void) {
	stall();
	for (int i = 0; i < 200; i++) {
		launch();
		OK(clFlush(queue));
	}
	finish();
}

static void create_with_content(void) {
	cl_image_format format = {CL_RGBA, CL_UNSIGNED_INT8};
	cl_mem image = NULL;
	stall();
	for (int pixel = 1; pixel <= 80; pixel++)
		CHECK(image = clCreateImage2D(context, CL_MEM_COPY_HOST_PTR, &format, 1, 1, 0, &(int){pixel}, NULL));
	finish();
	int got;
	OK(clEnqueueReadImage(queue, image, CL_TRUE, (size_t[3]){0}, (size_t[3]){1, 1, 1}, 0, 0, &got, 0, NULL, NULL));
	CHECK(got == 80);
}

// Where the host can reach buffers, even a blocking call passes the kernel of another queue.
static void use_another_queue(void) {
	cl_bool unified;
	OK(clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified, NULL));
	if (!unified)
		return;
	enum { SIZE = 40 << 10 };
	cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
	cl_mem from = new_buffer(SIZE), to = new_buffer(SIZE);
	static short got[SIZE / 2];
	stall();
	OK(clEnqueueFillBuffer(other, from, &(short){0x1234}, 2, 0, SIZE, 0, NULL, NULL));
	OK(clEnqueueCopyBuffer(other, from, to, 0, 0, SIZE, 0, NULL, NULL));
	OK(clEnqueueReadBuffer(other, to, CL_TRUE, 0, SIZE, got, 0, NULL, NULL));
	for (int i = 0; i < SIZE / 2; i++) CHECK(got[i] == 0x1234);
	finish();
}

static void *launch_new_kernel(void *compiled) {
	OK(clEnqueueNDRangeKernel(queue, compiled, 1, NULL, &(size_t){3}, &(size_t){3}, 0, NULL, NULL));
	return NULL;
}

// The queue goes on while another thread's launch is compiled.
static void launch_beside_a_compilation(void) {
	cl_kernel other = build("kernel void k(local int *p) { p[get_local_id(0)] = 1; }");
	OK(clSetKernelArg(other, 0, 64, NULL));
	OK(clEnqueueTask(queue, other, 0, NULL, NULL));
	unruly("compile", "stall");
	pthread_t compiler;
	pthread_create(&compiler, NULL, launch_new_kernel, other);
	usleep(50000);
	launch();
	OK(clEnqueueTask(queue, other, 0, NULL, NULL) | clFinish(queue));
	finish();
	pthread_join(compiler, NULL);
}

static void *end_stall_soon(void *unused) {
	usleep(100000);
	unruly(NULL, NULL);
	return NULL;
}

static void release_and_exit(void) {
	kernel = build("kernel void k(void) { printf(\"the end\\n\"); }");
	// A first launch may run probes.
	OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong), &(cl_ulong){0}, NULL));
	stall();
	OK(clReleaseCommandQueue(queue));
	pthread_create(&(pthread_t){0}, NULL, end_stall_soon, NULL);
}

int main(void) {
	alarm(60);
	open_device();
	kernel = make_counter(&counter);
	finish();
	relay(SMALL);
	relay(LARGE);
	relay(VAST);
	read_behind_a_user_event_and_before_another_queue();
	map_and_unmap();
	copy_shared_memory();
	flush_often();
	create_with_content();
	use_another_queue();
	launch_beside_a_compilation();
	release_and_exit();
}
