// Does one kind of work at a given size, and prints the processor seconds and the
// KiB of peak memory that it took.
#include <sys/resource.h>

static const char increment[] = "kernel void k(global uint *p) { ++*p; }";

static cl_mem word(cl_uint value) {
	cl_mem buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof value, &value, NULL);
	CHECK(buffer);
	return buffer;
}

static void expect(cl_mem buffer, cl_uint want) {
	cl_uint got;
	OK(clFinish(queue));
	OK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof got, &got, 0, NULL, NULL));
	CHECK(got == want);
}

// Builds and lowers a kernel of n statements, after n declarations. The formats get the number twice.
static void lower(long n, const char *declaration, const char *statement) {
	char *source;
	size_t size;
	FILE *text = open_memstream(&source, &size);
	for (long i = 0; i < n; i++) fprintf(text, declaration, i, i);
	fputs("kernel void k(global uint *p) { uint x = p[0], y = p[1];\n", text);
	for (long i = 0; i < n; i++) fprintf(text, statement, i, i);
	fputs("p[0] = x + y; }", text);
	fclose(text);
	cl_ulong bytes;
	OK(clGetKernelWorkGroupInfo(build(source), device, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof bytes, &bytes, NULL));
}

static void statements(long n) { lower(n, "", "x = x * y + p[%ld]; y ^= rotate(x, %ldu);\n"); }

static void branches(long n) { lower(n, "", "if (x & %ld) { p[y] = x; if (y > %ld) return; } else for (; y > x; y /= 3) x++;\n"); }

static void functions(long n) { lower(n, "uint f%ld(uint *x, uint y) { return *x += y * %ld; }\n", "y ^= f%ld(&x, y + %ld);\n"); }

// Takes a kernel to its first result, so that the Vulkan driver's compiler counts too. N is defined as n.
static void first_result(long n, const char *body, cl_uint want) {
	char *source;
	CHECK(asprintf(&source, "#define N %ld\nkernel void k(global uint *p) { uint x = *p;\n%s }", n, body) > 0);
	cl_kernel kernel = build(source);
	cl_mem value = word(1);
	OK(clSetKernelArg(kernel, 0, sizeof value, &value));
	OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	expect(value, want);
}

static void chain(long n) {
	cl_uint x = 1;
	for (long i = 0; i < n; i++) x = x * 69069 + 12345;
	first_result(n, "#pragma unroll\nfor (int i = 0; i < N; i++) x = x * 69069 + 12345; *p = x;", x);
}

static void array(long n) { first_result(n, "uchar a[N]; for (uint i = 0; i < 100 * x; i++) a[i] = i; *p = a[50 * x];", 50); }

// An insertion sort, whose inner loop depends on the data.
static void nest(long n) {
	first_result(n,
	             "uint a[N];\n"
	             "for (int i = 0; i < N; i++) {\n"
	             "  uint key = (N - i) * x; int j = i;\n"
	             "  for (; j > 0 && a[j - 1] > key; j--) a[j] = a[j - 1];\n"
	             "  a[j] = key;\n"
	             "}\n"
	             "*p = a[N - x];",
	             n);
}

// Holds n launches behind a user event, each after the one before.
static void hold(long n, cl_command_queue_properties properties) {
	CHECK(queue = clCreateCommandQueue(context, device, properties, NULL));
	cl_kernel kernel = build(increment);
	cl_mem count = word(0);
	OK(clSetKernelArg(kernel, 0, sizeof count, &count));
	cl_event gate = clCreateUserEvent(context, NULL), last = gate;
	for (long i = 0; i < n; i++) OK(clEnqueueTask(queue, kernel, 1, &(cl_event){last}, &last));
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	expect(count, n);
}

static void commands(long n) { hold(n, 0); }

static void unordered(long n) { hold(n, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE); }

// Uses n buffers at once, and releases them in an order that leaves holes.
static void buffers(long n) {
	cl_mem *all = calloc(n, sizeof *all);
	for (cl_uint i = 0; i < n; i++) all[i] = word(0);
	for (cl_uint i = 0; i < n; i++) OK(clEnqueueFillBuffer(queue, all[i], &i, sizeof i, 0, sizeof i, 0, NULL, NULL));
	expect(all[n - 1], n - 1);
	for (int odd = 0; odd < 2; odd++)
		for (long i = odd; i < n; i += 2) OK(clReleaseMemObject(all[i]));
}

static void idle(long seconds) { sleep(seconds); }

static void *open_later(void *gate) {
	sleep(1);
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	return NULL;
}

static void waiting(long seconds) {
	while (seconds--) {
		pthread_t thread;
		cl_event gate = clCreateUserEvent(context, NULL);
		OK(clEnqueueMarkerWithWaitList(queue, 1, &gate, NULL));
		CHECK(pthread_create(&thread, NULL, open_later, gate) == 0);
		OK(clFinish(queue));
		pthread_join(thread, NULL);
	}
}

static double seconds_of(struct rusage *u) {
	return u->ru_utime.tv_sec + u->ru_stime.tv_sec + 1e-6 * (u->ru_utime.tv_usec + u->ru_stime.tv_usec);
}

int main(int argc, char **argv) {
#define KIND(name) {#name, name}
	const struct {
		const char *name;
		void (*run)(long);
	} kinds[] = {KIND(statements), KIND(branches), KIND(functions), KIND(chain), KIND(array), KIND(nest),
	             KIND(commands), KIND(unordered), KIND(buffers), KIND(idle), KIND(waiting)};
	size_t i = 0;
	while (strcmp(argv[1], kinds[i].name) != 0) CHECK(++i < sizeof kinds / sizeof *kinds);
	open_device();
	check_that_it_works();
	struct rusage before, after;
	getrusage(RUSAGE_SELF, &before);
	kinds[i].run(atol(argv[2]));
	getrusage(RUSAGE_SELF, &after);
	printf("%f %ld\n", seconds_of(&after) - seconds_of(&before), after.ru_maxrss - before.ru_maxrss);
}
