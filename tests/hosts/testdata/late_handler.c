// A handler without SA_ONSTACK, installed after the build, needs more stack than a goroutine or a signal stack has.
static volatile sig_atomic_t ticks;
static char *stack_top;

static void tick(int sig) {
	volatile char large[256 << 10];
	for (size_t i = 0; i < sizeof large; i += 512)
		large[i] = sig;
	CHECK(stack_top - (char *)large > 0 && stack_top - (char *)large < 4 << 20);
	ticks++;
}

int main(void) {
	stack_top = __builtin_frame_address(0);
	open_device();
	cl_mem counter;
	cl_kernel kernel = make_counter(&counter);
	// The other driver's threads must not take the signal, which is checked to be on this stack.
	signal(SIGRTMIN, tick);
	struct sigevent to_this_thread = {.sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGRTMIN, ._sigev_un._tid = gettid()};
	timer_t timer;
	CHECK(timer_create(CLOCK_MONOTONIC, &to_this_thread, &timer) == 0);
	timer_settime(timer, 0, &(struct itimerspec){{0, 500000}, {0, 500000}}, NULL);
	int launches = 0;
	for (; ticks < 300; launches++) {
		OK(clReleaseMemObject(clCreateBuffer(context, 0, 4096, NULL, NULL)));
		OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
	}
	CHECK(read_word(counter) == launches);
	check_that_it_works();
}
