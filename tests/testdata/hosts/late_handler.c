// A handler without SA_ONSTACK, installed after the library was loaded, interrupts the compiler.
#include <sys/time.h>

static volatile sig_atomic_t ticks;

static void tick(int sig) {
	volatile char more_than_a_goroutine_stack[16 << 10];
	for (size_t i = 0; i < sizeof more_than_a_goroutine_stack; i += 64)
		more_than_a_goroutine_stack[i] = sig;
	ticks++;
}

int main(void) {
	open_device();
	struct sigaction action = {.sa_handler = tick, .sa_flags = SA_RESTART};
	sigaction(SIGPROF, &action, NULL);
	build("kernel void k(void) {}");
	sigaction(SIGPROF, NULL, &action);
	CHECK(action.sa_handler == tick && !(action.sa_flags & SA_ONSTACK));
	setitimer(ITIMER_PROF, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
	for (int i = 0; ticks < 20; i++) {
		char source[100];
		sprintf(source, "kernel void k(global int *p) { *p = %d; }", i);
		CHECK(compute(source) == i);
	}
}
