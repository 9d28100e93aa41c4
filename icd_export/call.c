// The way from an entry stub into Go, and back.

#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "_cgo_export.h"
#include "shell.h"

// Whether Go knows this thread.
static SCORIA_THREAD_LOCAL bool attached;
static pthread_key_t thread_end;
static bool flushes_at_exit;

// A thread that ends inside a call, by pthread_cancel or after a jump out of a signal handler, leaves
// its goroutine in the middle of that call. Go would hand the goroutine to another thread.
static void end_thread(void *unused) {
	if (scoria_in_call())
		scoria_abandon_goroutine();
	attached = false;
}

// The key is made before Go's own, so that its destructor runs first.
static void make_key(void) { pthread_key_create(&thread_end, end_thread); }

// Go gives a thread a signal stack and a mask of its own liking when it first meets it.
void scoria_attach_thread(void) {
	if (attached)
		return;
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, make_key);
	stack_t stack;
	sigaltstack(NULL, &stack);
	scoria_clean_slot();
	goAttach();
	sigaltstack(&stack, NULL);
	scoria_block_signals();
	pthread_setspecific(thread_end, &thread_end);
#ifdef __GLIBC__
	scoria_watch_thread();
#endif
	attached = true;
}

static bool is_cleanup(enum scoria_call kind) { return kind == SCORIA_CLEANUP || kind == SCORIA_FINISH; }

static enum scoria_cancel cancel_rule(enum scoria_call kind) {
	switch (kind) {
	case SCORIA_WAIT:
	case SCORIA_FINISH:
		return SCORIA_CANCEL_IN_ALL_WAITS;
	case SCORIA_BLOCKING:
		return SCORIA_CANCEL_IN_EVENT_WAITS;
	default:
		return SCORIA_CANCEL_NEVER;
	}
}

// prepare returns the error that keeps a call from reaching Go, if any.
static int32_t prepare(enum scoria_call kind) {
	if (!scoria_start())
		return kind == SCORIA_SEARCH ? CL_DEVICE_NOT_FOUND : CL_OUT_OF_HOST_MEMORY;
	scoria_attach_thread();
	if (!scoria_fill_reserve() && !is_cleanup(kind)) {
		scoria_log_error("CL_OUT_OF_HOST_MEMORY: the process has reached its limit of memory (ulimit -v or -d)");
		return CL_OUT_OF_HOST_MEMORY;
	}
	return CL_SUCCESS;
}

bool scoria_enter(struct scoria_frame *frame, enum scoria_call kind) {
	if (scoria_refuses_call()) {
		frame->code = is_cleanup(kind) ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
		return false;
	}
	enum scoria_cancel cancel = cancel_rule(kind);
#ifndef __ANDROID__
	if (cancel != SCORIA_CANCEL_NEVER)
		pthread_testcancel();
#endif
	frame->saved_errno = errno;
	frame->outer = scoria_take_thread(cancel);
	int32_t code = prepare(kind);
	if (code != CL_SUCCESS)
		scoria_leave(frame, code);
	return code == CL_SUCCESS;
}

void scoria_leave(struct scoria_frame *frame, int32_t code) {
	scoria_give_thread_back(&frame->outer);
	errno = frame->saved_errno;
	frame->code = code;
}

void scoria_do_nothing(void *unused) {}

__attribute__((destructor)) static void flush(void) {
	struct scoria_frame frame;
	if (flushes_at_exit && scoria_enter(&frame, SCORIA_CLEANUP)) {
		goFlushAtExit();
		scoria_leave(&frame, CL_SUCCESS);
	}
}

// Android runs no library's destructors at exit.
void scoria_flush_at_exit(void) {
	flushes_at_exit = true;
	atexit(flush);
}
