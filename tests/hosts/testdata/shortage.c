// The process is short of something from the start, or runs out later. It gets errors, and works when there is enough again.
static _Atomic int threads_left = 1000;

// Root is exempt from the system's limit on threads.
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *), void *argument) {
	__typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
	return threads_left-- > 0 ? real(thread, attributes, function, argument) : EAGAIN;
}

static void limit(int resource, rlim_t value) {
	struct rlimit both;
	getrlimit(resource, &both);
	both.rlim_cur = value < both.rlim_max ? value : both.rlim_max;
	CHECK(setrlimit(resource, &both) == 0);
}

static size_t mapped_bytes(void) {
	size_t pages;
	FILE *file = fopen("/proc/self/statm", "r");
	CHECK(fscanf(file, "%zu", &pages) == 1);
	fclose(file);
	return pages * sysconf(_SC_PAGESIZE);
}

static void use_up(const char *what) {
	if (strcmp(what, "addresses") == 0)
		limit(RLIMIT_AS, mapped_bytes() + (1 << 20));
	if (strcmp(what, "addresses long since") == 0)
		limit(RLIMIT_AS, 100 << 20);
	if (strcmp(what, "data") == 0)
		limit(RLIMIT_DATA, 1 << 20);
	if (strcmp(what, "descriptors") == 0)
		limit(RLIMIT_NOFILE, 3);
	if (strcmp(what, "threads") == 0)
		threads_left = context ? 0 : 2;
}

static void replenish(void) {
	limit(RLIMIT_AS, RLIM_INFINITY);
	limit(RLIMIT_DATA, RLIM_INFINITY);
	limit(RLIMIT_NOFILE, 1000);
	threads_left = 1000;
}

static int is_shortage(cl_int code) {
	return code == CL_OUT_OF_HOST_MEMORY || code == CL_OUT_OF_RESOURCES || code == CL_MEM_OBJECT_ALLOCATION_FAILURE;
}

static void count_call(cl_event event, cl_int status, void *calls) { sem_post(calls); }

// Programs fill Go's heap, buffers the driver's, and callbacks need threads. It returns the number of errors.
static int work_hard(cl_kernel kernel) {
	enum { COUNT = 40, SIZE = 8 << 20 };
	static char text[SIZE];
	const char *source = memset(text, ' ', SIZE);
	cl_program programs[COUNT];
	cl_mem buffers[COUNT];
	sem_t calls;
	sem_init(&calls, 0, 0);
	int errors = 0;
	for (int i = 0; i < COUNT; i++) {
		cl_int codes[3];
		cl_event done;
		programs[i] = clCreateProgramWithSource(context, 1, &source, &(size_t){SIZE}, &codes[0]);
		buffers[i] = clCreateBuffer(context, 0, SIZE, NULL, &codes[1]);
		codes[2] = clEnqueueTask(queue, kernel, 0, NULL, &done);
		if (codes[2] == CL_SUCCESS && clSetEventCallback(done, CL_COMPLETE, count_call, &calls) == CL_SUCCESS)
			sem_wait(&calls);
		for (int j = 0; j < 3; j++) {
			CHECK(codes[j] == CL_SUCCESS || is_shortage(codes[j]));
			errors += codes[j] != CL_SUCCESS;
		}
	}
	for (int i = 0; i < COUNT; i++) {
		CHECK(!programs[i] || clReleaseProgram(programs[i]) == CL_SUCCESS);
		CHECK(!buffers[i] || clReleaseMemObject(buffers[i]) == CL_SUCCESS);
	}
	return errors;
}

// Many queues wait for the device in the background, under unruly_loader.c.
static void wait_on_many_queues(cl_kernel kernel) {
	enum { QUEUES = 40 };
	unruly("wait", "stall");
	sem_t calls;
	sem_init(&calls, 0, 0);
	for (int i = 0; i < QUEUES; i++) {
		cl_event done;
		OK(clEnqueueTask(clCreateCommandQueue(context, device, 0, NULL), kernel, 0, NULL, &done));
		OK(clSetEventCallback(done, CL_COMPLETE, count_call, &calls));
		usleep(2000);
	}
	unruly(NULL, NULL);
	for (int i = 0; i < QUEUES; i++)
		sem_wait(&calls);
}

int main(int argc, char **argv) {
	find_platform();
	if (strcmp(argv[2], "at first") == 0) {
		use_up(argv[1]);
		CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL) == CL_DEVICE_NOT_FOUND);
		replenish();
		open_device();
	} else {
		open_device();
		cl_mem counter;
		cl_kernel kernel = make_counter(&counter);
		OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
		CHECK(read_word(counter) == 1);
		use_up(argv[1]);
		if (IS("threads"))
			wait_on_many_queues(kernel);
		CHECK((work_hard(kernel) > 0) == (IS("addresses") || IS("addresses long since")));
		replenish();
	}
	check_that_it_works();
}
