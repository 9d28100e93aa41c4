// What the entry stubs need to live inside a C process.

#ifndef SCORIA_HOST_H
#define SCORIA_HOST_H

#include <stddef.h>
#include <stdint.h>

enum scoria_call {
	SCORIA_WORK,
	// A call that takes long enough to check the host's signal handlers first.
	SCORIA_SLOW,
	// A call that a program makes on its way out. In a forked child it succeeds, doing nothing.
	SCORIA_CLEANUP,
};

// The state of one call of an entry point.
struct scoria_frame {
	uint64_t float_mode;
	int saved_errno;
	int32_t code;
};

// Returns whether Go may be called. If not, frame->code is the result.
int scoria_enter(struct scoria_frame *frame, enum scoria_call kind);
void scoria_leave(struct scoria_frame *frame, int32_t code);

// Has goFlushAtExit called when the process exits.
void scoria_flush_at_exit(void);

typedef void (*scoria_function)(void);

struct scoria_named_function {
	const char *name;
	scoria_function function;
};

// The loader's cl_icd_dispatch, and the functions that can be asked for by name.
extern const scoria_function scoria_dispatch[];
extern const struct scoria_named_function scoria_functions[];

#endif
