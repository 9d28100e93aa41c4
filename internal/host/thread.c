// Borrows the host's threads, and gives them back as they were.

#define _GNU_SOURCE
#include <dlfcn.h>
#include <linux/futex.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "host.h"

#if defined(__x86_64__)
// The low bits record past exceptions, and control nothing.
enum { DEFAULT_FLOAT_MODE = 0x1f80, FLOAT_FLAGS = 0x3f };
static uint64_t get_float_mode(void) { return __builtin_ia32_stmxcsr(); }
static void set_float_mode(uint64_t mode) { __builtin_ia32_ldmxcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { DEFAULT_FLOAT_MODE = 0, FLOAT_FLAGS = 0 };
static uint64_t get_float_mode(void) {
	uint64_t mode;
	__asm__ volatile("mrs %0, fpcr" : "=r"(mode));
	return mode;
}
static void set_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#error "Scoria runs on x86-64 and AArch64"
#endif

// Writing the register is slow, so the host's flags stay in it while Go runs.
static uint64_t use_default_float_mode(void) {
	uint64_t mode = get_float_mode();
	if ((mode & ~(uint64_t)FLOAT_FLAGS) != DEFAULT_FLOAT_MODE)
		set_float_mode(DEFAULT_FLOAT_MODE);
	return mode;
}

static void restore_float_mode(uint64_t mode) {
	if (get_float_mode() != mode)
		set_float_mode(mode);
}

// Android cannot cancel threads.
#ifdef __ANDROID__
static int disable_cancel(void) { return 0; }
static void restore_cancel(int state) {}
static void allow_cancel(int state) {}
#else
static int disable_cancel(void) {
	int state;
	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &state);
	return state;
}
static void restore_cancel(int state) { pthread_setcancelstate(state, NULL); }
static void allow_cancel(int state) {
	restore_cancel(state);
	pthread_testcancel();
	disable_cancel();
}
#endif

#define BIT(sig) (UINT64_C(1) << ((sig) - 1))

// An instruction that raises one of these while it is blocked ends the process.
#define SYNCHRONOUS (BIT(SIGSEGV) | BIT(SIGBUS) | BIT(SIGFPE) | BIT(SIGILL) | BIT(SIGTRAP) | BIT(SIGSYS))

// The C library's own signals, whose handlers need little stack. If a driver's threads
// inherited a mask with these, setuid would wait for those threads for ever.
#ifdef __GLIBC__
#define OF_LIBC (BIT(32) | BIT(33))
#else
#define OF_LIBC (BIT(32) | BIT(33) | BIT(34))
#endif

static const uint64_t blocked_in_go = ~(SYNCHRONOUS | OF_LIBC);

static uint64_t change_mask(int how, uint64_t signals) {
	union {
		sigset_t set;
		uint64_t first_word;
	} change = {0}, old;
	change.first_word = signals;
	pthread_sigmask(how, &change.set, &old.set);
	return old.first_word;
}

static SCORIA_THREAD_LOCAL struct scoria_thread thread;
static atomic_bool refusing;

// The signals that a write raises, if the host had them unblocked when Go started.
static uint64_t write_signals;

void scoria_inherit_mask(void) { write_signals = (BIT(SIGPIPE) | BIT(SIGXFSZ)) & ~thread.mask; }

void scoria_block_signals(void) { change_mask(SIG_BLOCK, blocked_in_go); }

void scoria_refuse_calls(void) { refusing = true; }

bool scoria_refuses_call(void) { return refusing || (thread.in_call && !thread.lent); }

bool scoria_in_call(void) { return thread.in_call; }

struct scoria_thread scoria_take_thread(enum scoria_cancel cancel) {
	uint64_t mask = change_mask(SIG_BLOCK, blocked_in_go);
	struct scoria_thread outer = thread;
	thread = (struct scoria_thread){
		.mask = mask,
		.float_mode = use_default_float_mode(),
		.cancel_state = disable_cancel(),
		.cancel = cancel,
		.in_call = true,
	};
	return outer;
}

void scoria_give_thread_back(const struct scoria_thread *outer) {
	struct scoria_thread host = thread;
	thread = *outer;
	restore_float_mode(host.float_mode);
	change_mask(SIG_SETMASK, host.mask);
	restore_cancel(host.cancel_state);
}

void scoria_lend_thread(void) {
	if (!thread.in_call) {
		change_mask(SIG_UNBLOCK, write_signals);
		return;
	}
	thread.lent = true;
	restore_float_mode(thread.float_mode);
	change_mask(SIG_SETMASK, thread.mask);
}

void scoria_reclaim_thread(void) {
	thread.mask = change_mask(SIG_BLOCK, thread.in_call ? blocked_in_go : write_signals);
	thread.float_mode = use_default_float_mode();
	thread.lent = false;
}

// lend_for_wait leaves Go's own threads as they are, and lets the host cancel a call that allows as much.
static void lend_for_wait(bool may_cancel) {
	if (!thread.in_call)
		return;
	scoria_lend_thread();
	if (may_cancel)
		allow_cancel(thread.cancel_state);
}

static void reclaim_after_wait(void) {
	if (thread.in_call)
		scoria_reclaim_thread();
}

void scoria_pause(void) {
	lend_for_wait(thread.cancel == SCORIA_CANCEL_IN_ALL_WAITS);
	reclaim_after_wait();
}

static const struct timespec nap_time = {.tv_nsec = 50000000};

static void await_change(uint32_t *word, uint32_t value, const struct timespec *limit, bool may_cancel) {
	lend_for_wait(may_cancel);
	syscall(SYS_futex, word, FUTEX_WAIT_PRIVATE, value, limit);
	reclaim_after_wait();
}

void scoria_sleep(uint32_t *word, uint32_t value) { await_change(word, value, NULL, false); }

void scoria_nap(uint32_t *word, uint32_t value) { await_change(word, value, &nap_time, false); }

// A request to cancel sends no signal while it is disabled, so it has to be looked for.
void scoria_sleep_for_event(uint32_t *word, uint32_t value) {
	await_change(word, value, &nap_time, thread.cancel != SCORIA_CANCEL_NEVER);
}

// The address is in no library, so nothing is searched.
void scoria_await_dynamic_linker(void) { dladdr((void *)1, &(Dl_info){0}); }

void scoria_wake(uint32_t *word) { syscall(SYS_futex, word, FUTEX_WAKE_PRIVATE, 1); }

#ifdef __GLIBC__
static void (*_Atomic before_exit)(void);

void scoria_before_exit(void (*function)(void)) { before_exit = function; }

static void end_thread(void *unused) {
	if (before_exit)
		before_exit();
}

void scoria_watch_thread(void) {
	extern void *__dso_handle;
	extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);
	__cxa_thread_atexit_impl(end_thread, NULL, &__dso_handle);
}
#endif
