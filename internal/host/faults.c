// Go turns a nil dereference or a division by zero into a panic only if its handler gets the signal.
// That handler is installed for no longer than the compiler runs, and never over one of the host's.

#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host.h"

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE};
enum { FAULT_COUNT = sizeof faults / sizeof *faults };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction go_action;
static struct scoria_action host_actions[FAULT_COUNT];
static int catchers;

void scoria_set_fault_action(const struct sigaction *action) { go_action = *action; }

bool scoria_is_fault(int sig) {
	for (int i = 0; i < FAULT_COUNT; i++)
		if (faults[i] == sig)
			return true;
	return false;
}

// The C library's sigaction would add a flag to what it restores.
static struct scoria_action swap_action(int sig, const struct scoria_action *action) {
	struct scoria_action old;
	syscall(SYS_rt_sigaction, sig, action, &old, sizeof old.mask);
	return old;
}

// Both of these put the host's handler back if it has installed one between their two steps.
static void install(int sig, struct scoria_action *saved) {
	*saved = swap_action(sig, NULL);
	struct sigaction found;
	if (!saved->handler && sigaction(sig, &go_action, &found) == 0 && found.sa_handler != SIG_DFL)
		sigaction(sig, &found, NULL);
}

static void restore(int sig, const struct scoria_action *saved) {
	if (saved->handler || swap_action(sig, NULL).handler != (void *)go_action.sa_sigaction)
		return;
	struct scoria_action found = swap_action(sig, saved);
	if (found.handler != (void *)go_action.sa_sigaction)
		swap_action(sig, &found);
}

void scoria_catch_faults(void) {
	pthread_mutex_lock(&lock);
	if (catchers++ == 0)
		for (int i = 0; i < FAULT_COUNT; i++)
			install(faults[i], &host_actions[i]);
	pthread_mutex_unlock(&lock);
}

void scoria_stop_catching_faults(void) {
	pthread_mutex_lock(&lock);
	if (--catchers == 0)
		for (int i = 0; i < FAULT_COUNT; i++)
			restore(faults[i], &host_actions[i]);
	pthread_mutex_unlock(&lock);
}
