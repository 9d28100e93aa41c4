// Go turns a nil dereference or a division by zero into a panic only if its handler gets the signal.
// That handler is installed for no longer than the compiler runs, and never over one of the host's.

#include <pthread.h>
#include <signal.h>

#include "host.h"

static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE};
enum { FAULT_COUNT = sizeof faults / sizeof *faults };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct sigaction go_action, host_actions[FAULT_COUNT];
static int catchers;

void scoria_set_fault_action(const struct sigaction *action) { go_action = *action; }

bool scoria_is_fault(int sig) {
	for (int i = 0; i < FAULT_COUNT; i++)
		if (faults[i] == sig)
			return true;
	return false;
}

// replace installs an action if the handler is the expected one, and keeps the one that it found.
static void replace(int sig, void (*expected)(int), const struct sigaction *action, struct sigaction *found) {
	sigaction(sig, NULL, found);
	if (found->sa_handler != expected)
		return;
	sigaction(sig, action, found);
	// The host has installed its own in between.
	if (found->sa_handler != expected)
		sigaction(sig, found, NULL);
}

void scoria_catch_faults(void) {
	pthread_mutex_lock(&lock);
	if (catchers++ == 0)
		for (int i = 0; i < FAULT_COUNT; i++)
			replace(faults[i], SIG_DFL, &go_action, &host_actions[i]);
	pthread_mutex_unlock(&lock);
}

void scoria_stop_catching_faults(void) {
	pthread_mutex_lock(&lock);
	if (--catchers == 0)
		for (int i = 0; i < FAULT_COUNT; i++)
			if (host_actions[i].sa_handler == SIG_DFL)
				replace(faults[i], go_action.sa_handler, &host_actions[i], &(struct sigaction){0});
	pthread_mutex_unlock(&lock);
}
