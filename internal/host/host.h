// What the library's C code needs to share a thread and a process with the host program.

#ifndef SCORIA_HOST_H
#define SCORIA_HOST_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

// Go already needs this model on Linux. It is faster, and takes none of the dynamic linker's locks.
#ifdef __ANDROID__
#define SCORIA_THREAD_LOCAL _Thread_local
#else
#define SCORIA_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))
#endif

// thread.c

// Where pthread_cancel may end a call. The rest of that call never runs, so it must hold no lock there.
enum scoria_cancel {
	SCORIA_CANCEL_NEVER,
	// While it waits for an event that the host completes.
	SCORIA_CANCEL_IN_EVENT_WAITS,
	// While it waits for that, or for the device.
	SCORIA_CANCEL_IN_ALL_WAITS,
};

// The state of a thread with regard to its innermost call of an entry point.
struct scoria_thread {
	// The host's settings, which are in force again whenever the thread is lent or given back.
	uint64_t mask, float_mode;
	int cancel_state;

	enum scoria_cancel cancel;
	bool in_call, lent;
};

// Blocks the host's signals, whose handlers would overrun a goroutine's stack, and sets the floating-point
// mode that Go assumes. It returns what scoria_give_thread_back needs.
struct scoria_thread scoria_take_thread(enum scoria_cancel cancel);
void scoria_give_thread_back(const struct scoria_thread *outer);

// Between these two the thread is on its own stack and has the host's settings, so that the host's
// code can run. On one of Go's threads they only let a failed write raise its signal.
void scoria_lend_thread(void);
void scoria_reclaim_thread(void);

// Tells whether this thread is running an entry point, even if it is lent.
bool scoria_in_call(void);

// Lets pending signals be handled, in a wait for the device. It belongs outside the Vulkan driver,
// which a handler may enter again or never return to.
void scoria_pause(void);

// These return when *word may no longer be value. The thread is lent meanwhile.
// The second also returns after 50 ms, and so does the third, which can be cancelled.
void scoria_sleep(uint32_t *word, uint32_t value);
void scoria_nap(uint32_t *word, uint32_t value);
void scoria_sleep_for_event(uint32_t *word, uint32_t value);
void scoria_wake(uint32_t *word);

// Returns once no other thread holds the dynamic linker's lock.
void scoria_await_dynamic_linker(void);

#ifdef __GLIBC__
// Has a function called when a watched thread ends or calls exit, before even the newest exit handler.
void scoria_before_exit(void (*function)(void));
void scoria_watch_thread(void);
#endif

// Takes the calling thread's mask as the one that Go's threads would have had in a driver written in C.
void scoria_inherit_mask(void);

// Blocks what scoria_take_thread does, after Go has changed the mask.
void scoria_block_signals(void);

// Makes every later call of an entry point fail, because Go or the Vulkan driver is beyond use.
void scoria_refuse_calls(void);
// Tells whether a call must fail: for that reason, or because it interrupts another on the same thread.
bool scoria_refuses_call(void);

// spare_threads.c

// That many of the first spare threads are for goroutines that sleep in C.
enum { SCORIA_FIRST_SLEEPERS = 2 };

// Tells whether Go takes its threads from here, which it does not in a program that is written in Go.
bool scoria_is_library(void);

// Makes threads that wait for Go to need them. It makes all or none, and returns an error number.
int scoria_make_spare_threads(int count);

// Runs a function on a spare thread or a new one, waiting for as long as the system refuses that.
void scoria_run_on_thread(void *(*function)(void *), void *argument);

size_t scoria_thread_stack_size(void);

// faults.c

struct sigaction;

// A signal's action as the kernel and Go lay it out. The default handler is null.
struct scoria_action {
	void *handler;
	uint64_t flags, restorer, mask;
};

// Keeps the action that Go wants for a signal, for scoria_catch_faults to install.
void scoria_set_fault_action(const struct sigaction *action);
bool scoria_is_fault(int sig);
void scoria_catch_faults(void);
void scoria_stop_catching_faults(void);

// backtrace.c

enum { SCORIA_BACKTRACE_DEPTH = 24 };

struct scoria_backtrace {
	int count;
	uintptr_t addresses[SCORIA_BACKTRACE_DEPTH];
};

// Returns the innermost return addresses of this thread's stack. It stops at Go's frames.
struct scoria_backtrace scoria_backtrace(void);

// room.c

bool scoria_addresses_are_limited(void);

// These tell whether the process's limits let it reserve that many more bytes, and use them.
bool scoria_has_addresses(size_t bytes);
bool scoria_has_room(size_t bytes);

// Tells whether a Vulkan driver has room to compile in. Compilers end the process when an allocation fails.
bool scoria_driver_has_room(void);

// Go ends the process when it cannot map memory, so some address space is set aside for it.
// These fill that reserve, hand over a part of it, and return a part to the system. Each may fail.
bool scoria_fill_reserve(void);
void *scoria_take_reserve(size_t bytes);
bool scoria_free_reserve(size_t bytes);

#pragma GCC visibility pop

#endif
