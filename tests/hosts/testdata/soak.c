// Threads enqueue a random mix of commands on shared queues, release objects that
// are still in use, and check each buffer against a model. After each round the
// host prints its resident and its allocated memory in KiB, and its numbers of threads and open files.
#include <glob.h>
#include <malloc.h>

enum { THREADS = 16, QUEUES = 3, WORDS = 64, ROUNDS = 4 };

static cl_command_queue queues[QUEUES];
static cl_program program;
static long steps_per_round;
static pthread_barrier_t round_end;
static _Atomic long buffers_alive, callbacks_due;

struct worker {
	unsigned seed;
	cl_kernel kernel;
	cl_mem buffer;
	// Each command follows the last, and value is in every word of the buffer once that is complete.
	cl_event last;
	cl_uint value;
};

static void CL_CALLBACK buffer_ended(cl_mem buffer, void *data) { buffers_alive--; }

static void CL_CALLBACK completed(cl_event event, cl_int status, void *data) {
	CHECK(status == CL_COMPLETE);
	callbacks_due--;
}

static cl_mem new_buffer(void) {
	cl_mem buffer = clCreateBuffer(context, 0, 4 * WORDS, NULL, NULL);
	buffers_alive++;
	OK(clSetMemObjectDestructorCallback(buffer, buffer_ended, NULL));
	return buffer;
}

static void step(struct worker *w) {
	cl_command_queue q = queues[rand_r(&w->seed) % QUEUES];
	cl_event next, after[2] = {w->last};
	cl_uint n = rand_r(&w->seed), words[WORDS], *mapped;
	size_t size = WORDS;
	switch (n % 32) {
	case 0:
		OK(clEnqueueReadBuffer(q, w->buffer, CL_TRUE, 0, sizeof words, words, 1, after, &next));
		CHECK(words[0] == w->value && words[WORDS - 1] == w->value);
		break;
	case 1:
		CHECK(mapped = clEnqueueMapBuffer(q, w->buffer, CL_TRUE, CL_MAP_READ, 0, sizeof words, 1, after, NULL, NULL));
		CHECK(mapped[n % WORDS] == w->value);
		OK(clEnqueueUnmapMemObject(q, w->buffer, mapped, 0, NULL, &next));
		break;
	case 2 ... 3:
		after[1] = clCreateUserEvent(context, NULL);
		OK(clEnqueueMarkerWithWaitList(q, 2, after, &next));
		OK(clSetUserEventStatus(after[1], CL_COMPLETE));
		OK(clReleaseEvent(after[1]));
		break;
	case 4:
		OK(clEnqueueFillBuffer(q, w->buffer, &n, sizeof n, 0, sizeof words, 1, after, &next));
		w->value = n;
		callbacks_due++;
		OK(clSetEventCallback(next, CL_COMPLETE, completed, NULL));
		break;
	case 5 ... 9: {
		cl_mem old = w->buffer;
		w->buffer = new_buffer();
		OK(clEnqueueCopyBuffer(q, old, w->buffer, 0, 0, sizeof words, 1, after, &next));
		OK(clReleaseMemObject(old));
		break;
	}
	case 10:
		OK(clReleaseKernel(w->kernel));
		w->kernel = clCreateKernel(program, "k", NULL);
		// fall through
	default:
		OK(clSetKernelArg(w->kernel, 0, sizeof w->buffer, &w->buffer));
		OK(clSetKernelArg(w->kernel, 1, sizeof n, &n));
		OK(clEnqueueNDRangeKernel(q, w->kernel, 1, NULL, &size, NULL, 1, after, &next));
		w->value = w->value * 3 + n;
	}
	OK(clReleaseEvent(w->last));
	w->last = next;
}

static void *work(void *seed) {
	struct worker w = {(uintptr_t)seed, clCreateKernel(program, "k", NULL), new_buffer()};
	OK(clEnqueueFillBuffer(queue, w.buffer, &w.value, sizeof w.value, 0, 4 * WORDS, 0, NULL, &w.last));
	for (int round = 0; round < ROUNDS; round++) {
		for (long i = 0; i < steps_per_round; i++)
			step(&w);
		pthread_barrier_wait(&round_end);
	}
	OK(clReleaseEvent(w.last));
	OK(clReleaseMemObject(w.buffer));
	OK(clReleaseKernel(w.kernel));
	return NULL;
}

static long status_field(const char *format) {
	FILE *status = fopen("/proc/self/status", "r");
	char line[256];
	long value = 0;
	while (fgets(line, sizeof line, status))
		sscanf(line, format, &value);
	fclose(status);
	return value;
}

static size_t open_files(void) {
	glob_t files;
	CHECK(glob("/proc/self/fd/*", GLOB_NOSORT, NULL, &files) == 0);
	size_t count = files.gl_pathc;
	globfree(&files);
	return count;
}

int main(int argc, char **argv) {
	steps_per_round = atol(argv[1]) / THREADS / ROUNDS;
	open_device();
	queues[0] = queue;
	queues[1] = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
	queues[2] = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
	cl_kernel kernel = build("kernel void k(global uint *p, uint n) { p[get_global_id(0)] = p[get_global_id(0)] * 3 + n; }");
	OK(clGetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));

	pthread_t threads[THREADS];
	pthread_barrier_init(&round_end, NULL, THREADS + 1);
	for (uintptr_t i = 0; i < THREADS; i++)
		pthread_create(&threads[i], NULL, work, (void *)(i + 1));
	for (int round = 0; round < ROUNDS; round++) {
		pthread_barrier_wait(&round_end);
		fprintf(stderr, "round: %ld %zu %ld %zu\n", status_field("VmRSS: %ld"), mallinfo2().uordblks >> 10,
			status_field("Threads: %ld"), open_files());
	}
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);
	// Nothing but the passing of time brings the last callbacks.
	for (alarm(60); buffers_alive != 0 || callbacks_due != 0;)
		usleep(1000);
}
