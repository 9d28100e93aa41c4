// What goes on while the host makes no call.
#include <stdatomic.h>

// Some milliseconds of work, with loops that are short enough for every driver.
static cl_kernel make_slow(cl_mem *buffer, const char *ending) {
	char source[200];
	sprintf(source, "kernel void k(global int *p) { for (int i = 0; i < 1000; i++) atomic_inc(p); %s }", ending);
	cl_kernel kernel = build(source);
	CHECK(*buffer = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof(int), &(int){0}, NULL));
	OK(clSetKernelArg(kernel, 0, sizeof *buffer, buffer));
	return kernel;
}

static void launch(cl_command_queue q, cl_kernel kernel, size_t items) {
	OK(clEnqueueNDRangeKernel(q, kernel, 1, NULL, &items, NULL, 0, NULL, NULL));
}

#define EVENTUALLY(condition) \
	for (int tries = 0; !(condition); usleep(1000)) CHECK(++tries < 30000 || (condition))

static void flush_alone(void) {
	cl_mem buffer;
	cl_kernel kernel = make_slow(&buffer, "if (get_global_id(0) == 0) printf(\"hello\\n\");");
	dup2(fileno(tmpfile()), STDOUT_FILENO);
	launch(queue, kernel, 1000);
	OK(clFlush(queue));
	EVENTUALLY(lseek(STDOUT_FILENO, 0, SEEK_END) == 6);

	static volatile int got;
	launch(queue, kernel, 1000);
	OK(clEnqueueReadBuffer(queue, buffer, CL_FALSE, 0, sizeof got, (void *)&got, 0, NULL, NULL));
	OK(clFlush(queue));
	EVENTUALLY(got == 2000000);
}

static int count_threads(void) {
	char line[256];
	int count = 0;
	FILE *status = fopen("/proc/self/status", "r");
	while (fgets(line, sizeof line, status)) sscanf(line, "Threads: %d", &count);
	fclose(status);
	return count;
}

static atomic_int callbacks;

static void count_callback(cl_event event, cl_int status, void *unused) { callbacks += status == CL_COMPLETE; }

static void many_queues(void) {
	enum { QUEUES = 200, SIZE = 1 << 20 };
	cl_mem word, large = clCreateBuffer(context, 0, SIZE, NULL, NULL);
	cl_kernel kernel = make_slow(&word, "");
	char *data = malloc(SIZE);
	launch(queue, kernel, 1);
	OK(clFinish(queue));
	int before = count_threads();
	launch(queue, kernel, 20000);
	for (int i = 0; i < QUEUES; i++) {
		cl_command_queue q = clCreateCommandQueue(context, device, 0, NULL);
		cl_event event;
		launch(q, kernel, 1);
		OK(clEnqueueReadBuffer(q, large, CL_FALSE, 0, SIZE, data, 0, NULL, &event));
		OK(clSetEventCallback(event, CL_COMPLETE, count_callback, NULL));
	}
	EVENTUALLY(callbacks == QUEUES);
	// Go may add one for each processor that it uses, and some for calls into the driver.
	CHECK(count_threads() - before < QUEUES / 4);
}

int main(int argc, char **argv) {
	open_device();
	if (IS("flush"))
		flush_alone();
	else
		many_queues();
}
