// The host keeps its SIGURG handler, and garbage collections send it nothing,
// even while one thread waits in the library and another computes in it.
static volatile sig_atomic_t received;

static void count(int sig) { received++; }

static void *wait_for(void *event) {
	OK(clWaitForEvents(1, (cl_event *)event));
	return NULL;
}

int main(void) {
	signal(SIGURG, count);
	open_device();
	struct sigaction action;
	sigaction(SIGURG, NULL, &action);
	CHECK(action.sa_handler == count);

	cl_event gate = clCreateUserEvent(context, NULL);
	pthread_t waiter;
	pthread_create(&waiter, NULL, wait_for, &gate);
	// Copies of this text make the collector run.
	size_t length = 4 << 20;
	char *text = memset(malloc(length), ' ', length);
	for (int i = 0; i < 20; i++)
		OK(clReleaseProgram(clCreateProgramWithSource(context, 1, (const char **)&text, &length, NULL)));
	check_that_it_works();
	OK(clSetUserEventStatus(gate, CL_COMPLETE));
	pthread_join(waiter, NULL);
	CHECK(received == 0);
}
