// Keeps the Go runtime and the host program out of each other's way.

#define _GNU_SOURCE
#include "host.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "_cgo_export.h"

enum { SUCCESS = 0, OUT_OF_RESOURCES = -5 };

// The floating-point control register. Go assumes its default state.
#if defined(__x86_64__)
enum { DEFAULT_FLOAT_MODE = 0x1f80 };
static uint64_t get_float_mode(void) { return __builtin_ia32_stmxcsr(); }
static void set_float_mode(uint64_t mode) { __builtin_ia32_ldmxcsr((unsigned)mode); }
// The low bits record past exceptions, and control nothing.
static int is_default(uint64_t mode) { return (mode & ~0x3fu) == DEFAULT_FLOAT_MODE; }
#elif defined(__aarch64__)
enum { DEFAULT_FLOAT_MODE = 0 };
static uint64_t get_float_mode(void) {
	uint64_t mode;
	__asm__ volatile("mrs %0, fpcr" : "=r"(mode));
	return mode;
}
static void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
static int is_default(uint64_t mode) { return mode == DEFAULT_FLOAT_MODE; }
#else
#error "Scoria runs on x86-64 and AArch64"
#endif

// A forked child has none of Go's threads, so a call into Go would hang.
static volatile sig_atomic_t forked;

static void note_fork(void) { forked = 1; }

static struct sigaction host_urg, host_pipe;
static uint64_t host_float_mode;

// Runs before the Go runtime starts. Its threads inherit this one's floating-point mode.
__attribute__((constructor(101))) static void before_go(void) {
	sigaction(SIGURG, NULL, &host_urg);
	sigaction(SIGPIPE, NULL, &host_pipe);
	host_float_mode = get_float_mode();
	set_float_mode(DEFAULT_FLOAT_MODE);
	pthread_atfork(NULL, NULL, note_fork);
}

// Runs after the Go runtime has installed its signal handlers, since Go's own
// object file comes first in the link.
__attribute__((constructor)) static void after_go(void) {
	set_float_mode(host_float_mode);
	// Preemption by signal is off, so Go has no use for SIGURG.
	sigaction(SIGURG, &host_urg, NULL);
	// An ignored signal stays ignored in the host's children, and a handled one does not.
	if (host_pipe.sa_handler == SIG_IGN)
		sigaction(SIGPIPE, &host_pipe, NULL);
}

// A handler that runs on a goroutine's small stack would overrun it.
static void move_handlers_to_signal_stack(void) {
	for (int sig = 1; sig < NSIG; sig++) {
		struct sigaction action;
		if (sigaction(sig, NULL, &action) != 0 || action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN ||
		    (action.sa_flags & SA_ONSTACK))
			continue;
		action.sa_flags |= SA_ONSTACK;
		sigaction(sig, &action, NULL);
	}
}

int scoria_enter(struct scoria_frame *frame, enum scoria_call kind) {
	if (forked) {
		frame->code = kind == SCORIA_CLEANUP ? SUCCESS : OUT_OF_RESOURCES;
		return 0;
	}
	frame->saved_errno = errno;
	if (kind == SCORIA_SLOW)
		move_handlers_to_signal_stack();
	frame->float_mode = get_float_mode();
	if (!is_default(frame->float_mode))
		set_float_mode(DEFAULT_FLOAT_MODE);
	return 1;
}

void scoria_leave(struct scoria_frame *frame, int32_t code) {
	if (!is_default(frame->float_mode))
		set_float_mode(frame->float_mode);
	errno = frame->saved_errno;
	frame->code = code;
}

static void flush(void) {
	if (!forked)
		goFlushAtExit();
}

void scoria_flush_at_exit(void) { atexit(flush); }
