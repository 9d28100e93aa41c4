// Turns a shortage of address space, as under ulimit -v or -d, into errors before it is fatal.

#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "host.h"

enum {
	// Go's heap grows in steps of this size, and maps twice as much to align one.
	RESERVE_PIECE = 64 << 20,
	RESERVE_PIECES = 3,
	// What lavapipe's LLVM needs for a large kernel, with a new arena of malloc.
	DRIVER_ROOM = 128 << 20,
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *pieces[RESERVE_PIECES];
static atomic_int held;

static bool is_limited(int resource) {
	struct rlimit limit;
	return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

// The pages are never touched. Only writable ones count as data.
static void *set_aside(size_t bytes) {
	int access = is_limited(RLIMIT_DATA) ? PROT_READ | PROT_WRITE : PROT_NONE;
	return mmap(NULL, bytes, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

bool scoria_has_room(size_t bytes) {
	if (!is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA))
		return true;
	void *probe = set_aside(bytes);
	return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

bool scoria_driver_has_room(void) { return scoria_has_room(DRIVER_ROOM); }

bool scoria_fill_reserve(void) {
	if (held == RESERVE_PIECES)
		return true;
	pthread_mutex_lock(&lock);
	while (held < RESERVE_PIECES && (pieces[held] = set_aside(RESERVE_PIECE)) != MAP_FAILED)
		held++;
	bool full = held == RESERVE_PIECES;
	pthread_mutex_unlock(&lock);
	return full;
}

bool scoria_spend_reserve(size_t bytes) {
	size_t freed = 0;
	pthread_mutex_lock(&lock);
	for (; freed < bytes && held > 0; freed += RESERVE_PIECE)
		munmap(pieces[--held], RESERVE_PIECE);
	pthread_mutex_unlock(&lock);
	return freed > 0;
}
