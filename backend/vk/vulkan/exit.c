// A driver's exit handlers free state that running calls and kernels still use.
// Ours runs first, refuses new calls, and lets the running ones finish.

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "glue.h"

// The limits keep a stuck call or an endless kernel from stopping the exit.
static const uint64_t call_patience_ns = 20000000000, kernel_patience_ns = 2000000000;

static atomic_bool exiting, shorten_forked_exit;
static atomic_int running;
static _Atomic(device *) devices;
static _Atomic pid_t owner;

bool svk_enter(void) {
  atomic_fetch_add(&running, 1);
  if (!atomic_load(&exiting)) return true;
  atomic_fetch_sub(&running, 1);
  return false;
}

void svk_leave(const bool *entered) {
  if (*entered) atomic_fetch_sub(&running, 1);
}

uint64_t svk_now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (uint64_t)t.tv_sec * 1000000000 + (uint64_t)t.tv_nsec;
}

void svk_watch_device(device *d) {
  d->next = atomic_load(&devices);
  while (!atomic_compare_exchange_weak(&devices, &d->next, d)) {
  }
}

// await_idle is vkQueueWaitIdle with a time limit.
static void await_idle(device *d) {
  VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkFence fence;
  if (d->CreateFence(d->handle, &info, NULL, &fence) == VK_SUCCESS &&
      d->QueueSubmit(d->queue, 0, NULL, fence) == VK_SUCCESS)
    d->WaitForFences(d->handle, 1, &fence, VK_TRUE, kernel_patience_ns);
}

void svk_drain(void) {
  // A forked child has the counts of threads that it does not have.
  if (atomic_load(&owner) != getpid() || atomic_exchange(&exiting, true)) return;
  for (uint64_t start = svk_now(); atomic_load(&running) > 0; usleep(200))
    if (svk_now() - start > call_patience_ns) return;
  for (device *d = atomic_load(&devices); d; d = d->next) await_idle(d);
}

void svk_shorten_forked_exit(void) { atomic_store(&shorten_forked_exit, true); }

// Only glibc tells a handler the exit status.
#ifdef __GLIBC__
static void end_forked_child(int status, void *unused) {
  (void)unused;
  if (atomic_load(&owner) == getpid() || !atomic_load(&shorten_forked_exit)) return;
  fflush(NULL);
  _exit(status);
}
#endif

void svk_guard_exit(void) {
  atomic_store(&owner, getpid());
  atexit(svk_drain);
#ifdef __GLIBC__
  on_exit(end_forked_child, NULL);
#endif
}
