// An event loop blocks SIGCHLD, and reads it from a descriptor.
#include <spawn.h>
#include <sys/signalfd.h>

int main(void) {
	sigset_t children;
	sigemptyset(&children);
	sigaddset(&children, SIGCHLD);
	pthread_sigmask(SIG_BLOCK, &children, NULL);
	int signals = signalfd(-1, &children, SFD_NONBLOCK);
	open_device();
	check_that_it_works();
	for (int i = 0; i < 5; i++) {
		pid_t child;
		CHECK(posix_spawnp(&child, "true", NULL, NULL, (char *[]){"true", NULL}, environ) == 0);
		CHECK(wait_status(child) == 0);
		// A thread that would take the signal gets the chance.
		usleep(5000);
		struct signalfd_siginfo info;
		CHECK(read(signals, &info, sizeof info) == sizeof info);
	}
}
