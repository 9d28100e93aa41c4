// What the C hosts share. It is pasted in front of each.
#define _GNU_SOURCE
#include <CL/cl.h>
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition) \
	((condition) ? (void)0 : (fprintf(stderr, "line %d: %s\n", __LINE__, #condition), _exit(1)))
#define OK(call) CHECK((call) == CL_SUCCESS)
// A host with several cases is told which one to run.
#define IS(name) (strcmp(argv[1], name) == 0)

cl_platform_id platform;
cl_device_id device;
cl_context context;
cl_command_queue queue;

// Finds the platform whose name contains $PLATFORM, which is Scoria by default.
void find_platform(void) {
	cl_platform_id all[8];
	cl_uint count;
	OK(clGetPlatformIDs(8, all, &count));
	for (cl_uint i = 0; i < count; i++) {
		char name[100];
		OK(clGetPlatformInfo(all[i], CL_PLATFORM_NAME, sizeof name, name, NULL));
		if (strstr(name, getenv("PLATFORM") ?: "Scoria"))
			platform = all[i];
	}
	CHECK(platform);
}

void open_device(void) {
	find_platform();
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

// Returns a kernel that adds one to the word of a new buffer.
cl_kernel make_counter(cl_mem *buffer) {
	cl_kernel kernel = build("kernel void k(global int *p) { *p += 1; }");
	CHECK(*buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(int), &(int){0}, NULL));
	OK(clSetKernelArg(kernel, 0, sizeof *buffer, buffer));
	return kernel;
}

int read_word(cl_mem buffer) {
	int word;
	OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof word, &word, 0, NULL, NULL));
	return word;
}

int wait_status(pid_t child) {
	int status;
	CHECK(waitpid(child, &status, 0) == child);
	return status;
}

// Has a handler called every millisecond. It has no flags, so it runs on the stack that it interrupts.
void tick_with(void (*handler)(int)) {
	sigaction(SIGALRM, &(struct sigaction){.sa_handler = handler}, NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){{0, 1000}, {0, 1000}}, NULL);
}

// Makes the Vulkan calls of that name misbehave, under unruly_loader.c. Null ends that.
void unruly(const char *call, const char *how) {
	static void (*set)(const char *, const char *);
	if (!set)
		CHECK(set = dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "misbehave"));
	set(call, how);
}
