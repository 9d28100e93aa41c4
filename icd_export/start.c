// Starts Go when a call first needs it, if the process has the means. Go would end the process if it had not.

#define _GNU_SOURCE
#include <sched.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

#include "shell.h"

enum {
	// One processor would be held up by each thread that sleeps in C, and the collector wants a thread for each.
	MIN_PROCESSORS = 2,
	MAX_PROCESSORS = 16,
	// Go has two for itself, and some run callbacks or wait for a lock.
	EXTRA_THREADS = 6 + SCORIA_FIRST_SLEEPERS,
	// Go and the Vulkan loader open a few at a time, and drivers keep a few open.
	DESCRIPTORS = 8,
};

// What Go, the handles, the reserve of room.c and the Vulkan drivers' libraries take, besides
// the threads' stacks: in addresses, and in those of them that are writable.
static const size_t needed_addresses = (size_t)2 << 30, needed_data = 448 << 20;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool started;
static atomic_int starters;

bool scoria_has_started(void) { return started; }

bool scoria_has_descriptors(int count) {
	int opened[count], n = 0;
	while (n < count && (opened[n] = eventfd(0, EFD_CLOEXEC)) >= 0)
		n++;
	for (int i = 0; i < n; i++)
		close(opened[i]);
	return n == count;
}

static int count_processors(void) {
	cpu_set_t allowed;
	// The call fails on a machine with more processors than the set can hold.
	int count = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : MAX_PROCESSORS;
	return count < MIN_PROCESSORS ? MIN_PROCESSORS : count > MAX_PROCESSORS ? MAX_PROCESSORS : count;
}

const char *scoria_find_shortage(void) {
	size_t stack_bytes = (count_processors() + EXTRA_THREADS) * scoria_thread_stack_size();
	if (!scoria_has_addresses(needed_addresses + stack_bytes))
		return "address space (ulimit -v), of which Scoria needs over 2 GiB";
	if (!scoria_has_room(needed_data + stack_bytes))
		return "room for data (ulimit -d), of which Scoria needs over 512 MiB";
	if (!scoria_has_descriptors(DESCRIPTORS))
		return "file descriptors (ulimit -n)";
	return NULL;
}

// A forked child has none of Go's threads, so a call into Go would hang.
static void note_fork(void) {
	if (starters > 0 || started)
		scoria_refuse_calls();
}

static void watch_forks(void) { pthread_atfork(NULL, NULL, note_fork); }

static bool try_to_start(void) {
	if (!scoria_go) {
		scoria_log_error("there is no OpenCL device: the library was called before its constructor had run");
		return false;
	}
	const char *shortage = scoria_find_shortage();
	if (shortage) {
		scoria_log_error("there is no OpenCL device: the process is short of %s", shortage);
		return false;
	}
	int processors = count_processors();
	int error = scoria_make_spare_threads(processors + EXTRA_THREADS);
	if (error) {
		scoria_log_error("there is no OpenCL device: the process cannot make %d threads (ulimit -u): %s",
		                 processors + EXTRA_THREADS, strerror(error));
		return false;
	}
	scoria_inherit_mask();
	// Go's package syscall raises this limit, which programs that use select rely on.
	struct rlimit files;
	getrlimit(RLIMIT_NOFILE, &files);
	scoria_start_runtime(processors);
	scoria_attach_thread();
	setrlimit(RLIMIT_NOFILE, &files);
	return true;
}

bool scoria_start(void) {
	if (started)
		return true;
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	pthread_once(&once, watch_forks);
	starters++;
	pthread_mutex_lock(&lock);
	if (!started)
		started = try_to_start();
	pthread_mutex_unlock(&lock);
	starters--;
	return started;
}
