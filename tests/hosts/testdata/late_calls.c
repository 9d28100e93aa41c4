// Exit handlers and a destructor, older and newer than the Vulkan driver's, run in their order and do new work.
static cl_kernel kernel;
static cl_mem counter;
static int step;

static void work(int expected_step) {
	CHECK(++step == expected_step);
	// This finishes the launch that the step before has left.
	CHECK(read_word(counter) == step);
	char source[100];
	sprintf(source, "kernel void k(global int *p) { *p = sqrt(%d.0f) + 0.5f; }", step * step);
	CHECK(compute(source) == step);
	OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
}

static void added_in_exit(void) { work(2); }

static void newest(void) {
	work(1);
	atexit(added_in_exit);
}

static void with_status(int status, void *argument) {
	CHECK(status == 3 && argument == &step);
	work(3);
}

static void oldest(void) { work(4); }

__attribute__((destructor)) static void last(void) {
	work(5);
	OK(clReleaseKernel(kernel));
	OK(clReleaseCommandQueue(queue));
	OK(clReleaseContext(context));
	puts("done");
}

static void *run(void *unused) {
	open_device();
	atexit(newest);
	kernel = make_counter(&counter);
	OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	exit(3);
}

int main(int argc, char **argv) {
	int output[2];
	CHECK(pipe(output) == 0);
	pid_t child = fork();
	if (child != 0) {
		char text[10] = "";
		int status = wait_status(child);
		CHECK(WIFEXITED(status) && WEXITSTATUS(status) == 3);
		CHECK(close(output[1]) == 0 && read(output[0], text, 9) > 0 && strcmp(text, "done\n") == 0);
		_exit(0);
	}
	dup2(output[1], 1);
	atexit(oldest);
	on_exit(with_status, &step);
	if (IS("main"))
		run(NULL);
	pthread_create(&(pthread_t){0}, NULL, run, NULL);
	pthread_exit(NULL);
}
