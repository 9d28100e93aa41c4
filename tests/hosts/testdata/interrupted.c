// A wait that would never end by itself is ended by a signal handler or by pthread_cancel.
// The arguments name the wait, and the way out of it.
#include <setjmp.h>

static cl_kernel kernel;
static cl_mem counter, large;
static cl_event gate;
static const char *where, *how;
static volatile sig_atomic_t ticks, cleaned_up;
static sigjmp_buf way_out;
static sem_t may_end;

static void *wait_for_ever(void *unused) {
	static char data[2 << 20];
	if (strcmp(where, "event") == 0) {
		OK(clWaitForEvents(1, &gate));
		return NULL;
	}
	if (strcmp(where, "gated-read") == 0) {
		OK(clEnqueueReadBuffer(queue, counter, CL_TRUE, 0, 4, data, 1, &gate, NULL));
		return NULL;
	}
	unruly(strcmp(where, "compile") == 0 ? "compile" : "wait", "stall");
	// The commands of a queue that is far ahead of the device go to its backlog, and a large read waits before it is recorded.
	for (int i = 0; i < (strcmp(where, "full-queue") == 0 ? 200 : 1); i++) {
		OK(clEnqueueTask(queue, kernel, 0, NULL, NULL));
		OK(clFlush(queue));
	}
	if (strcmp(where, "large-read") == 0)
		OK(clEnqueueReadBuffer(queue, large, CL_TRUE, 0, sizeof data, data, 0, NULL, NULL));
	OK(clFinish(queue));
	return NULL;
}

static void end_wait(void) {
	unruly(NULL, NULL);
	clSetUserEventStatus(gate, CL_COMPLETE);
}

static void finish_work(void) {
	end_wait();
	OK(clFinish(queue));
	OK(clReleaseMemObject(large));
	check_that_it_works();
}

static void *end_wait_when_told(void *unused) {
	sem_wait(&may_end);
	end_wait();
	return NULL;
}

static void tick(int sig) {
	if (++ticks != 20)
		return;
	setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
	if (strcmp(how, "exit") == 0)
		exit(0);
	if (strcmp(how, "jump") == 0)
		siglongjmp(way_out, 1);
	sem_post(&may_end);
}

static void note_cleanup(int *unused) { cleaned_up = 1; }

// The variable stands for an object of C++, whose destructor runs only if the stack is unwound.
static void *wait_until_cancelled(void *unused) {
	int object __attribute__((cleanup(note_cleanup)));
	return wait_for_ever(NULL);
}

static void cancel_waiter(void) {
	pthread_t waiter;
	void *result;
	pthread_create(&waiter, NULL, wait_until_cancelled, NULL);
	usleep(100000);
	CHECK(pthread_cancel(waiter) == 0 && pthread_join(waiter, &result) == 0);
	CHECK(result == PTHREAD_CANCELED && cleaned_up);
	// A new thread must not be given the goroutine that the other has left.
	pthread_create(&waiter, NULL, (void *(*)(void *))finish_work, NULL);
	pthread_join(waiter, NULL);
	large = clCreateBuffer(context, 0, 4, NULL, NULL);
}

int main(int argc, char **argv) {
	where = argv[1], how = argv[2];
	// The signals go to this thread alone.
	sigset_t alarms;
	sigemptyset(&alarms);
	sigaddset(&alarms, SIGALRM);
	pthread_sigmask(SIG_BLOCK, &alarms, NULL);
	sem_init(&may_end, 0, 0);
	pthread_create(&(pthread_t){0}, NULL, end_wait_when_told, NULL);

	atexit(finish_work);
	open_device();
	unruly(NULL, NULL);
	kernel = make_counter(&counter);
	large = clCreateBuffer(context, 0, 2 << 20, NULL, NULL);
	gate = clCreateUserEvent(context, NULL);
	if (strcmp(how, "cancel") == 0) {
		cancel_waiter();
		return 0;
	}
	pthread_sigmask(SIG_UNBLOCK, &alarms, NULL);
	if (strcmp(where, "compile") != 0)
		OK(clEnqueueTask(queue, kernel, 0, NULL, NULL) | clFinish(queue));
	if (sigsetjmp(way_out, 1) == 0) {
		tick_with(tick);
		wait_for_ever(NULL);
	}
	CHECK(ticks >= 20 && strcmp(how, "exit") != 0);
}
