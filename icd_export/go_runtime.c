// All that the shell knows of the inside of Go's runtime. The structures mirror those of the packages
// runtime and runtime/cgo; the tests of hosts show whether a new release of Go has changed them.

#define _GNU_SOURCE
#include <elf.h>
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>

#include "shell.h"

struct go_string {
	const char *bytes;
	size_t length;
};

struct go_signal {
	int32_t flags;
	struct go_string name;
};

struct goroutine {
	uintptr_t stack_low, stack_high;
};

struct go_thread {
	struct goroutine *g;
	void *tls;
	void (*main)(void);
};

typedef void (*set_g_function)(void *g);
typedef void (*init_function)(struct goroutine *g, set_g_function set_g, void **tls_g, void **tls_base);
typedef int32_t (*sigaction_function)(intptr_t sig, const struct scoria_action *action, struct scoria_action *old);

// The runtime calls C through variables, so those can be pointed at other functions. See entry/addresses.h.
struct go_addresses {
	void (*start)(int argc, char **argv);
	struct go_signal *signals;
	init_function *init;
	sigaction_function *sigaction;
	uintptr_t (**mmap)(void *address, uintptr_t length, int32_t access, int32_t flags, int32_t fd, uint32_t offset);
	void (**start_first_thread)(void *(*function)(void *), void *argument);
	void (**start_thread)(struct go_thread *thread);
	const struct go_string *version;
};

const struct go_addresses *scoria_go;

void crosscall1(void (*function)(void), set_g_function set_g, void *g);
void x_cgo_bindm(void *g);

extern char **environ;

void scoria_get_version(char *version, size_t capacity) {
	struct go_string release = scoria_go ? *scoria_go->version : (struct go_string){""};
	snprintf(version, capacity, "%.*s", (int)release.length, release.bytes);
}

void scoria_abandon_goroutine(void) { x_cgo_bindm(NULL); }

enum { FIRST_REALTIME_SIGNAL = 32, LAST_SIGNAL = 64 };

// The C library's own signals must reach every thread, or setuid would hang.
static bool belongs_to_libc(int sig) { return sig >= FIRST_REALTIME_SIGNAL && sig < SIGRTMIN; }

// Go neither handles nor unblocks a signal that has no flags in its table.
static void leave_signals_to_host(void) {
	for (int sig = 1; sig <= LAST_SIGNAL; sig++) {
		bool synchronous = scoria_is_fault(sig) || sig == SIGILL || sig == SIGTRAP;
		if (!synchronous && !belongs_to_libc(sig))
			scoria_go->signals[sig].flags = 0;
	}
}

// Stands in for sigaction while Go starts: every action looks like the default, and none changes.
static int32_t keep_action(intptr_t sig, const struct scoria_action *action, struct scoria_action *old) {
	// Go then asks the kernel itself, to let the C library's handler use a signal stack.
	if (belongs_to_libc(sig))
		return EINVAL;
	if (old)
		*old = (struct scoria_action){0};
	if (action && sig == SIGSEGV) {
		struct sigaction wanted = {.sa_sigaction = action->handler, .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
		sigfillset(&wanted.sa_mask);
		scoria_set_fault_action(&wanted);
	}
	return 0;
}

// The host may have set its limit below what is mapped, and then only a change of access still works.
static uintptr_t map_memory(void *address, uintptr_t length, int32_t access, int32_t flags, int32_t fd, uint32_t offset) {
	void *memory = mmap(address, length, access, flags, fd, offset);
	if (memory != MAP_FAILED)
		return (uintptr_t)memory;
	// Where an address is only a wish, Go tries again without one.
	if (errno != ENOMEM || (address && !(flags & MAP_FIXED)))
		return errno;
	memory = address ?: scoria_take_reserve(length);
	while (memory && mprotect(memory, length, access) != 0)
		if (!scoria_free_reserve(length))
			return ENOMEM;
	return memory ? (uintptr_t)memory : ENOMEM;
}

#ifdef __ANDROID__
// From Android 10 on, every Go runtime keeps a thread's goroutine in the same slot, so that two would take each
// other's. Ours has the place of a key, which bionic keeps within reach of the thread pointer for Go's sake.
extern void (*x_cgo_inittls)(void **tls_g, void **tls_base);
static void (*take_shared_slot)(void **tls_g, void **tls_base);
static pthread_key_t slot;
static bool has_own_slot;

static void take_own_slot(void **tls_g, void **tls_base) {
	enum { WORDS_IN_REACH = 384 };
	if (pthread_key_create(&slot, NULL) == 0) {
		pthread_setspecific(slot, &slot);
		size_t word = 0;
		while (word < WORDS_IN_REACH && tls_base[word] != &slot)
			word++;
		pthread_setspecific(slot, NULL);
		if (word < WORDS_IN_REACH) {
			*tls_g = (void *)(word * sizeof *tls_base);
			has_own_slot = true;
			return;
		}
	}
	take_shared_slot(tls_g, tls_base);
}

static void choose_slot(void) {
	take_shared_slot = x_cgo_inittls;
	x_cgo_inittls = take_own_slot;
}

// A deleted key may have left a value in the slot, which only the C library can tell from a goroutine.
void scoria_clean_slot(void) {
	if (has_own_slot)
		pthread_setspecific(slot, pthread_getspecific(slot));
}
#else
static void choose_slot(void) {}
void scoria_clean_slot(void) {}
#endif

static init_function cgo_init;
static set_g_function set_g;

static void note_set_g(struct goroutine *g, set_g_function given, void **tls_g, void **tls_base) {
	set_g = given;
	cgo_init(g, given, tls_g, tls_base);
}

// Every thread that Go asks for has the same main function.
static void (*_Atomic thread_main)(void);

static void *run_go_thread(void *g) {
	crosscall1(thread_main, set_g, g);
	return NULL;
}

// Go's own version of this calls free on the new thread, for which glibc reserves an arena of 64 MiB.
static void start_thread(struct go_thread *thread) {
	thread_main = thread->main;
	// Go works the bounds out from the size.
	thread->g->stack_high = scoria_thread_stack_size();
	scoria_run_on_thread(run_go_thread, thread->g);
}

// A host's bad pointer deserves an error code, not the end of the process. The preemption signal would
// interrupt the host's system calls. Stacks keep the room that goAttach gives them. And no file stays open.
// The checks of pointers that go to C are left to the tests of each package, since they slow every launch.
#define DEBUG_SETTINGS "cgocheck=0,invalidptr=0,asyncpreemptoff=1,gcshrinkstackoff=1,containermaxprocs=0,updatemaxprocs=0"

// make_arguments lays out the arguments, the environment and the auxiliary vector as the kernel does.
// Of two variables with one name Go takes the first.
static char **make_arguments(int processors) {
	static const unsigned long facts[] = {AT_PAGESZ, AT_HWCAP, AT_HWCAP2, AT_SECURE, AT_SYSINFO_EHDR};
	enum { FACT_COUNT = sizeof facts / sizeof *facts, OWN_WORDS = 8 };
	static char processors_variable[32], debug_variable[512];
	snprintf(processors_variable, sizeof processors_variable, "GOMAXPROCS=%d", processors);
	snprintf(debug_variable, sizeof debug_variable, "GODEBUG=%.256s,%s", getenv("GODEBUG") ?: "", DEBUG_SETTINGS);

	size_t variables = 0;
	while (environ && environ[variables])
		variables++;
	char **words = calloc(OWN_WORDS + variables + 2 * FACT_COUNT, sizeof *words), **next = words;
	*next++ = "libscoria";
	*next++ = NULL;
	*next++ = processors_variable;
	*next++ = debug_variable;
	// See beginWork.
	*next++ = "GOGC=off";
	for (size_t i = 0; i < variables; i++)
		*next++ = environ[i];
	*next++ = NULL;
	for (int i = 0; i < FACT_COUNT; i++) {
		*next++ = (char *)facts[i];
		*next++ = (char *)getauxval(facts[i]);
	}
	return words;
}

void scoria_start_runtime(int processors) {
	leave_signals_to_host();
	choose_slot();
	cgo_init = *scoria_go->init;
	*scoria_go->init = note_set_g;
	*scoria_go->mmap = map_memory;
	*scoria_go->start_first_thread = scoria_run_on_thread;
	*scoria_go->start_thread = start_thread;

	sigaction_function cgo_sigaction = *scoria_go->sigaction;
	*scoria_go->sigaction = keep_action;
	scoria_go->start(1, make_arguments(processors));
	*scoria_go->sigaction = cgo_sigaction;
}
