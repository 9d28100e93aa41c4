// Go's threads. Some are made before Go starts, because Go cannot take a refusal later.

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "host.h"

struct job {
	void *(*function)(void *);
	void *argument;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t offered = PTHREAD_COND_INITIALIZER, taken = PTHREAD_COND_INITIALIZER;
static int spares;
static struct job offer;
static _Atomic bool is_library;

bool scoria_is_library(void) { return is_library; }

// glibc maps a thread's heap at its first allocation. If a limit has come into force by then, all of the thread's
// allocations fail, even those for which the dynamic linker aborts. Under a limit the 64 MiB are not spent ahead.
static void claim_heap(void) {
	void *volatile first = scoria_addresses_are_limited() ? NULL : malloc(1);
	free(first);
}

static void *be_spare(void *unused) {
	claim_heap();
	pthread_mutex_lock(&lock);
	while (!offer.function)
		pthread_cond_wait(&offered, &lock);
	struct job job = offer;
	offer.function = NULL;
	pthread_cond_signal(&taken);
	pthread_mutex_unlock(&lock);
	return job.function(job.argument);
}

// give_to_spare returns false if there is none.
static bool give_to_spare(struct job job) {
	pthread_mutex_lock(&lock);
	bool found = spares > 0;
	if (found) {
		spares--;
		while (offer.function)
			pthread_cond_wait(&taken, &lock);
		offer = job;
		pthread_cond_signal(&offered);
	}
	pthread_mutex_unlock(&lock);
	return found;
}

static void *end_at_once(void *unused) { return NULL; }

// A thread inherits its maker's mask, so it takes none of the host's signals.
// Only the first call may ask for several, since a failure ends whichever spares there are.
int scoria_make_spare_threads(int count) {
	pthread_t threads[count];
	int made = 0, error = 0;
	while (made < count && !(error = pthread_create(&threads[made], NULL, be_spare, NULL)))
		made++;
	pthread_mutex_lock(&lock);
	spares += made;
	pthread_mutex_unlock(&lock);
	for (int i = 0; error && i < made; i++)
		give_to_spare((struct job){end_at_once});
	for (int i = 0; i < made; i++)
		if (error)
			pthread_join(threads[i], NULL);
		else
			pthread_detach(threads[i]);
	return error;
}

void scoria_run_on_thread(void *(*function)(void *), void *argument) {
	is_library = true;
	if (give_to_spare((struct job){function, argument}))
		return;
	pthread_t thread;
	while (pthread_create(&thread, NULL, function, argument) != 0) {
		size_t stack = scoria_thread_stack_size();
		if (scoria_has_room(stack) || !scoria_free_reserve(stack))
			usleep(10000);
	}
	pthread_detach(thread);
}

size_t scoria_thread_stack_size(void) {
	pthread_attr_t defaults;
	size_t size;
	pthread_attr_init(&defaults);
	pthread_attr_getstacksize(&defaults, &size);
	pthread_attr_destroy(&defaults);
	return size;
}
