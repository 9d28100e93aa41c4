// Turns a shortage of memory under ulimit -v or -d into errors before it is fatal.

#define _GNU_SOURCE
#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "host.h"

enum {
	// Go maps 128 MiB to align a new 64 MiB of heap, and needs some for its tables.
	RESERVE_BYTES = 160 << 20,
	// A multiple of every size of page.
	GRAIN = 64 << 10,
	// Enough for lavapipe's LLVM, and less than malloc leaves when its arenas have taken what they can.
	DRIVER_ROOM = 60 << 20,
};

static const int writable = PROT_READ | PROT_WRITE;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char *reserve;
static atomic_size_t reserve_size;

static bool is_limited(int resource) {
	struct rlimit limit;
	return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

// The pages are never touched. Only writable ones count as data.
static void *set_aside(size_t bytes, int access) {
	return mmap(NULL, bytes, access, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
}

static bool can_map(size_t bytes, int access) {
	void *probe = set_aside(bytes, access);
	return probe != MAP_FAILED && munmap(probe, bytes) == 0;
}

bool scoria_addresses_are_limited(void) { return is_limited(RLIMIT_AS); }

bool scoria_has_addresses(size_t bytes) { return !is_limited(RLIMIT_AS) || can_map(bytes, PROT_NONE); }

bool scoria_has_room(size_t bytes) { return scoria_has_addresses(bytes) && (!is_limited(RLIMIT_DATA) || can_map(bytes, writable)); }

bool scoria_driver_has_room(void) { return scoria_has_room(DRIVER_ROOM); }

bool scoria_fill_reserve(void) {
	if (reserve_size == RESERVE_BYTES)
		return true;
	pthread_mutex_lock(&lock);
	void *full = reserve_size > 0 ? mremap(reserve, reserve_size, RESERVE_BYTES, MREMAP_MAYMOVE)
	                              : set_aside(RESERVE_BYTES, is_limited(RLIMIT_DATA) ? writable : PROT_NONE);
	if (full != MAP_FAILED) {
		reserve = full;
		reserve_size = RESERVE_BYTES;
	}
	pthread_mutex_unlock(&lock);
	return full != MAP_FAILED;
}

void *scoria_take_reserve(size_t bytes) {
	bytes = (bytes + GRAIN - 1) / GRAIN * GRAIN;
	pthread_mutex_lock(&lock);
	void *taken = NULL;
	if (bytes <= reserve_size) {
		reserve_size -= bytes;
		taken = reserve + reserve_size;
	}
	pthread_mutex_unlock(&lock);
	return taken;
}

bool scoria_free_reserve(size_t bytes) {
	void *taken = scoria_take_reserve(bytes);
	return taken && munmap(taken, bytes) == 0;
}
