// What the C hosts share. It is pasted in front of each.
#define _GNU_SOURCE
#include <CL/cl.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) \
	((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _exit(1)))
#define OK(call) CHECK((call) == CL_SUCCESS)

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;

void open_device(void) {
	OK(clGetPlatformIDs(1, &platform, NULL));
	OK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
	CHECK(context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL));
	CHECK(queue = clCreateCommandQueue(context, device, 0, NULL));
}

// Returns the kernel named k.
cl_kernel build(const char *source) {
	cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
	OK(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
	cl_kernel kernel = clCreateKernel(program, "k", NULL);
	CHECK(kernel);
	OK(clReleaseProgram(program));
	return kernel;
}

// Runs a kernel whose only argument points at the word that is returned.
cl_uint compute(const char *source) {
	cl_uint result = 0;
	cl_kernel kernel = build(source);
	cl_mem out = clCreateBuffer(context, 0, sizeof result, NULL, NULL);
	OK(clSetKernelArg(kernel, 0, sizeof out, &out));
	OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof result, &result, 0, NULL, NULL));
	OK(clReleaseMemObject(out));
	OK(clReleaseKernel(kernel));
	return result;
}

void check_that_it_works(void) { CHECK(compute("kernel void k(global int *p) { *p = 6 * 7; }") == 42); }
