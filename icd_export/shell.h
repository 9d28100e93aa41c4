// The C shell in front of Go. It answers what it can by itself, starts Go when a
// call needs it, and keeps Go and the host program out of each other's way.

#ifndef SCORIA_SHELL_H
#define SCORIA_SHELL_H

#include <pthread.h>

#include "../internal/host/host.h"

#pragma GCC visibility push(hidden)

// entry_points_gen.c

typedef void (*scoria_function)(void);

struct scoria_named_function {
	const char *name;
	scoria_function function;
	// Whether clGetExtensionFunctionAddress gives it out.
	bool extension;
};

// CL_ICD2_TAG_KHR, which older headers lack.
#define SCORIA_ICD2_TAG ((scoria_function)0x4F50454E434C3331)

// The loader's cl_icd_dispatch, and every function by its name.
extern const scoria_function scoria_dispatch[];
extern const struct scoria_named_function scoria_functions[];

// A shortcut returns this in place of a code if Go has to do the work.
enum { SCORIA_ASK_GO = 1 };

// call.c

enum scoria_call {
	SCORIA_WORK,
	// A call that looks for devices. It finds none if Go cannot start.
	SCORIA_SEARCH,
	// A command that blocks.
	SCORIA_BLOCKING,
	// A call that does nothing but wait, and the one of them that is also SCORIA_CLEANUP.
	SCORIA_WAIT,
	SCORIA_FINISH,
	// A call that a program makes on its way out. Where Go is beyond use it succeeds, doing nothing.
	SCORIA_CLEANUP,
};

// The state of one call of an entry point.
struct scoria_frame {
	struct scoria_thread outer;
	int saved_errno;
	int32_t code;
};

// Returns whether Go may be called. If not, frame->code is the result.
bool scoria_enter(struct scoria_frame *frame, enum scoria_call kind);
void scoria_leave(struct scoria_frame *frame, int32_t code);

// Introduces this thread to Go, unless Go knows it. It returns once Go's packages are initialised.
void scoria_attach_thread(void);

// Surrounds a call that can be cancelled. The unwinder stops at Go's frames, and would skip the
// host's destructors if it found no cleanup handler to start again from.
#define SCORIA_CANCELLABLE(statement) \
	pthread_cleanup_push(scoria_do_nothing, NULL); \
	statement; \
	pthread_cleanup_pop(0)
void scoria_do_nothing(void *unused);

// Has goFlushAtExit called when the process exits.
void scoria_flush_at_exit(void);

// start.c

// Starts Go if that has not been done, and returns whether it runs. The thread has been taken.
bool scoria_start(void);
bool scoria_has_started(void);

// Returns what the process has too little of for Go and a Vulkan driver to start, or null.
const char *scoria_find_shortage(void);

// Returns whether that many more files can be opened.
bool scoria_has_descriptors(int count);

// go_runtime.c

struct go_addresses;
extern const struct go_addresses *scoria_go;

// Starts the runtime with that many processors. Its first threads must be waiting.
void scoria_start_runtime(int processors);

// Leaves Go's state for this thread as it is when the thread ends.
void scoria_abandon_goroutine(void);
// Comes before a thread's first call into Go.
void scoria_clean_slot(void);

// Copies the driver's release, with a terminator.
void scoria_get_version(char *version, size_t capacity);

// platform.c

// What a handle points at. Only the loader reads it.
struct scoria_slot {
	const scoria_function *dispatch;
	// A loader that knows version 2 of cl_khr_icd finds its own table here.
	uintptr_t dispatch_data;
};

// The platform's handle is the address of this. Every other slot is a copy of it.
extern struct scoria_slot scoria_platform;

int32_t scoria_clGetPlatformIDs(uint32_t capacity, void *platforms, void *count);
int32_t scoria_clIcdGetPlatformIDsKHR(uint32_t capacity, void *platforms, void *count);
uintptr_t scoria_clIcdGetFunctionAddressForPlatformKHR(uintptr_t platform, void *name);
int32_t scoria_clIcdSetPlatformDispatchDataKHR(uintptr_t platform, void *data);
int32_t scoria_clGetPlatformInfo(uintptr_t platform, uint32_t name, uint64_t capacity, void *value, void *size);
int32_t scoria_clGetDeviceIDs(uintptr_t platform, uint64_t types, uint32_t capacity, void *devices, void *count);
uintptr_t scoria_clGetExtensionFunctionAddress(void *name);
uintptr_t scoria_clGetExtensionFunctionAddressForPlatform(uintptr_t platform, void *name);
int32_t scoria_clUnloadCompiler(void);
int32_t scoria_clUnloadPlatformCompiler(uintptr_t platform);

// kernel_arguments.c

int32_t scoria_clSetKernelArg(uintptr_t kernel, uint32_t index, uint64_t size, void *value);

// loader.c

// Notes that the loader which has called us is setting itself up, and tells whether it still is.
void scoria_note_loader_setup(void);
bool scoria_in_loader_setup(void);

// Returns a number of devices that gives the platform its place in a loader's list.
uint32_t scoria_rank(uint64_t types);

// log.c

// Returns a setting's value, which is empty if there is none. It is valid until the next call.
const char *scoria_setting(const char *variable, const char *property);

// Writes a line of the log at level error.
__attribute__((format(printf, 1, 2))) void scoria_log_error(const char *format, ...);

#pragma GCC visibility pop

#endif
