// Counts, through failing_loader.c, the submissions of first launches that may be long.
#include <dlfcn.h>
#include <stdatomic.h>

enum { ITEMS = 1 << 21, GROUP = 64, GROUPS = ITEMS / GROUP };

static atomic_int *submissions;
static cl_uint results[GROUPS];

// Runs a kernel on zeros, with n = 3, and returns the submissions that it took.
static int run(const char *source) {
	cl_kernel kernel = build(source);
	memset(results, 0, sizeof results);
	cl_mem out = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof results, results, NULL);
	OK(clSetKernelArg(kernel, 0, sizeof out, &out));
	OK(clSetKernelArg(kernel, 1, sizeof(cl_int), &(cl_int){3}));
	// This query has the kernel lowered, which may run probes.
	OK(clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong), &(cl_ulong){0}, NULL));
	cl_event event;
	int before = *submissions;
	OK(clEnqueueNDRangeKernel(queue, kernel, 1, &(size_t){GROUP}, &(size_t){ITEMS}, &(size_t){GROUP}, 0, NULL, &event));
	OK(clFinish(queue));
	int taken = *submissions - before;
	cl_ulong start, end;
	OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL));
	OK(clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL));
	CHECK(start < end);
	OK(clEnqueueReadBuffer(queue, out, CL_TRUE, 0, sizeof results, results, 0, NULL, NULL));
	return taken;
}

int main(void) {
	open_device();
	CHECK(submissions = dlsym(dlopen("libvulkan.so.1", RTLD_NOW), "submissions"));
	CHECK(queue = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL));

	int split = run("kernel void k(global uint *out, int n) {"
	                "  if (get_local_id(0) != 0) return;"
	                "  uint g = get_group_id(0);"
	                "  for (int i = 0; i < n; i++) atomic_add(&out[g], get_global_id(0) + get_num_groups(0));"
	                "  if (g % 16383 == 0) printf(\"%u;\", g); }");
	for (cl_uint g = 0; g < GROUPS; g++) CHECK(results[g] == 3 * ((g + 1) * GROUP + GROUPS));

	int whole = run("kernel void k(global uint *out, int n) {"
	                "  if (get_local_id(0) == 0) { atomic_inc(out); while (atomic_add(out, 0) < n - 2); } }");
	CHECK(results[0] == GROUPS);
	printf("\n%d %d\n", split, whole);
}
