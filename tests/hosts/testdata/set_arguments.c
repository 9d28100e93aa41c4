// The usual clSetKernelArg stays out of Go, and has the same effect as one that goes there.

// Every entry into Go changes the signal mask.
static __thread int system_calls;

int pthread_sigmask(int how, const sigset_t *change, sigset_t *old) {
	system_calls++;
	return sigprocmask(how, change, old);
}

#define QUICKLY(call) (system_calls = 0, OK(call), CHECK(system_calls == 0))
#define SLOWLY(call) (system_calls = 0, OK(call), CHECK(system_calls > 0))

static cl_mem word_buffer(int value) { return clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL); }

static int result_of(cl_kernel kernel, cl_mem out) {
	OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	return read_word(out);
}

static void check_buffers_and_values(void) {
	cl_kernel kernel = build("kernel void k(global int *out, constant int *in, char c, int4 v, local int *l) {"
	                         "  *l = in ? *in : 1000; *out = *l + c + v.w; }");
	cl_mem out = word_buffer(0), in = word_buffer(100);
	QUICKLY(clSetKernelArg(kernel, 0, sizeof out, &out));
	QUICKLY(clSetKernelArg(kernel, 1, sizeof in, &in));
	QUICKLY(clSetKernelArg(kernel, 2, 1, "\3"));
	QUICKLY(clSetKernelArg(kernel, 3, 16, (int[]){0, 0, 0, 20}));
	CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL) == CL_INVALID_KERNEL_ARGS);
	QUICKLY(clSetKernelArg(kernel, 4, 4096, NULL));
	cl_ulong local_size;
	OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local_size, &local_size, NULL));
	CHECK(local_size >= 4096);

	// A refused value leaves the one before.
	cl_mem foreign = clCreateBuffer(clCreateContext(NULL, 1, &device, NULL, NULL, NULL), 0, 4, NULL, NULL);
	CHECK(clSetKernelArg(kernel, 1, sizeof foreign, &foreign) == CL_INVALID_CONTEXT);
	CHECK(clSetKernelArg(kernel, 1, sizeof kernel, &kernel) == CL_INVALID_MEM_OBJECT);
	CHECK(clSetKernelArg(kernel, 1, 4, &in) == CL_INVALID_ARG_SIZE);
	CHECK(clSetKernelArg(kernel, 2, 2, "\7") == CL_INVALID_ARG_SIZE);
	CHECK(clSetKernelArg(kernel, 2, 1, NULL) == CL_INVALID_ARG_VALUE);
	CHECK(clSetKernelArg(kernel, 4, 4, &in) == CL_INVALID_ARG_VALUE);
	CHECK(clSetKernelArg(kernel, 5, 1, "\7") == CL_INVALID_ARG_INDEX);
	CHECK(clSetKernelArg((cl_kernel)in, 0, sizeof out, &out) == CL_INVALID_KERNEL);
	CHECK(result_of(kernel, out) == 123);

	QUICKLY(clSetKernelArg(kernel, 1, sizeof in, NULL));
	cl_kernel clone = clCloneKernel(kernel, NULL);
	QUICKLY(clSetKernelArg(kernel, 2, 1, "\4"));
	CHECK(result_of(clone, out) == 1023 && result_of(kernel, out) == 1024);

	// A later buffer with the handle of a released argument does not take its place.
	QUICKLY(clSetKernelArg(kernel, 1, sizeof in, &in));
	OK(clReleaseMemObject(in));
	for (cl_mem other; (other = word_buffer(7)) != in;)
		OK(clReleaseMemObject(other));
	CHECK(clEnqueueTask(queue, kernel, 0, NULL, NULL) == CL_INVALID_KERNEL_ARGS);
	OK(clReleaseKernel(kernel));
	CHECK(clSetKernelArg(kernel, 2, 1, "\7") == CL_INVALID_KERNEL);
}

static cl_mem word_image(cl_mem_flags flags, cl_mem_object_type type, int value) {
	cl_image_desc shape = {.image_type = type, .image_width = 1, .image_height = 1};
	return clCreateImage(context, flags | CL_MEM_COPY_HOST_PTR, &(cl_image_format){CL_RGBA, CL_SIGNED_INT32}, &shape, (int[4]){value}, NULL);
}

static void check_images_and_samplers(void) {
	cl_kernel kernel = build("kernel void k(global int *out, read_only image2d_t in, sampler_t s) { *out = read_imagei(in, s, (int2)(5, 0)).x; }");
	cl_mem out = word_buffer(0), first = word_image(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 1);
	cl_mem second = word_image(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE2D, 2);
	cl_mem write_only = word_image(CL_MEM_WRITE_ONLY, CL_MEM_OBJECT_IMAGE2D, 3), line = word_image(CL_MEM_READ_ONLY, CL_MEM_OBJECT_IMAGE1D, 4);
	cl_sampler edge = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST, NULL);
	cl_sampler border = clCreateSampler(context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
	QUICKLY(clSetKernelArg(kernel, 0, sizeof out, &out));
	SLOWLY(clSetKernelArg(kernel, 1, sizeof first, &first));
	QUICKLY(clSetKernelArg(kernel, 1, sizeof second, &second));
	CHECK(clSetKernelArg(kernel, 1, sizeof write_only, &write_only) == CL_INVALID_ARG_VALUE);
	CHECK(clSetKernelArg(kernel, 1, sizeof line, &line) == CL_INVALID_MEM_OBJECT);
	CHECK(clSetKernelArg(kernel, 1, sizeof out, &out) == CL_INVALID_MEM_OBJECT);
	CHECK(clSetKernelArg(kernel, 1, sizeof out, &(cl_mem){NULL}) == CL_INVALID_MEM_OBJECT);
	CHECK(clSetKernelArg(kernel, 0, sizeof first, &first) == CL_INVALID_MEM_OBJECT);
	SLOWLY(clSetKernelArg(kernel, 2, sizeof border, &border));
	CHECK(result_of(kernel, out) == 0);
	SLOWLY(clSetKernelArg(kernel, 2, sizeof edge, &edge));
	QUICKLY(clSetKernelArg(kernel, 2, sizeof edge, &edge));
	OK(clReleaseSampler(edge));
	CHECK(clSetKernelArg(kernel, 2, sizeof edge, &edge) == CL_INVALID_SAMPLER);
	CHECK(result_of(kernel, out) == 2);
}

int main(void) {
	open_device();
	check_buffers_and_values();
	check_images_and_samplers();
}
