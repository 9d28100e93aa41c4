// A driver's exit handlers free state that running calls and kernels still use, and that the host's
// exit handlers may yet need. Ours runs first, and has the host's run next. Only then, among the
// libraries' destructors, are new calls refused and the running ones awaited.

#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "exit.h"
#include "glue.h"

// The limits keep a stuck call or an endless kernel from stopping the exit.
static const uint64_t call_patience_ns = 2000000000, kernel_patience_ns = 500000000;

static atomic_bool closed, shorten_forked_exit;
static atomic_int running;
static _Atomic(device *) devices;
static _Atomic pid_t owner;

static SCORIA_THREAD_LOCAL int running_here;

bool svk_enter(void) {
  running++;
  if (closed) {
    running--;
    return false;
  }
  running_here++;
  return true;
}

void svk_leave(const bool *entered) {
  if (!*entered) return;
  running_here--;
  running--;
}

uint64_t svk_now(void) {
  struct timespec t;
  clock_gettime(CLOCK_MONOTONIC, &t);
  return (uint64_t)t.tv_sec * 1000000000 + (uint64_t)t.tv_nsec;
}

// The list changes only within calls, and the exit reads it only when none is running.
static pthread_mutex_t changing_devices = PTHREAD_MUTEX_INITIALIZER;

void svk_watch_device(device *d) {
  svk_note_driver((uintptr_t)d->QueueSubmit);
  pthread_mutex_lock(&changing_devices);
  d->next = devices;
  devices = d;
  pthread_mutex_unlock(&changing_devices);
}

void svk_forget_device(device *d) {
  pthread_mutex_lock(&changing_devices);
  if (devices == d) devices = d->next;
  for (device *other = devices; other; other = other->next)
    if (other->next == d) other->next = d->next;
  pthread_mutex_unlock(&changing_devices);
}

// await_device is vkQueueWaitIdle with a time limit.
static bool await_device(device *d) {
  VkFenceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  VkFence fence;
  return d->CreateFence(d->handle, &info, NULL, &fence) == VK_SUCCESS &&
         d->QueueSubmit(d->queue, 0, NULL, fence) == VK_SUCCESS &&
         d->WaitForFences(d->handle, 1, &fence, VK_TRUE, kernel_patience_ns) == VK_SUCCESS;
}

// await_idle reports whether the drivers have come to rest.
static bool await_idle(void) {
  for (uint64_t start = svk_now(); running > 0; usleep(200))
    if (svk_now() - start > call_patience_ns) return false;
  for (device *d = devices; d; d = d->next)
    if (!await_device(d)) return false;
  return true;
}

// A forked child has the counts of threads that it does not have.
static bool is_forked(void) { return owner != 0 && owner != getpid(); }

void svk_drain(void) {
  if (!is_forked() && !atomic_exchange(&closed, true) && !await_idle()) svk_drop_driver_handlers();
}

// A driver's own threads have inherited a mask that blocks nearly everything.
static bool driver_is_exiting(void) {
  if (running_here > 0) return true;
  sigset_t mask;
  pthread_sigmask(SIG_BLOCK, NULL, &mask);
  if (!sigismember(&mask, SIGTERM) || !svk_lock_libraries()) return false;
  struct scoria_backtrace trace = scoria_backtrace();
  bool found = false;
  for (int i = 0; i < trace.count; i++) found = found || svk_role_at(trace.addresses[i]) == DRIVER_LIBRARY;
  svk_unlock_libraries();
  return found;
}

// Whatever waited for a driver that has called exit would wait for ever.
static void abandon_driver(void) {
  closed = true;
  scoria_refuse_calls();
  svk_drop_driver_handlers();
}

void svk_shorten_forked_exit(void) { shorten_forked_exit = true; }

#ifdef __GLIBC__

static atomic_bool exiting;
static int exit_status;

// end_at_once skips the destructors that are left, which are the drivers'.
static void end_at_once(void) {
  // Unlike fflush, this does not wait for streams that other threads had locked.
  fcloseall();
  _exit(exit_status);
}

static void end_forked_child(void) {
  if (is_forked() && shorten_forked_exit) end_at_once();
}

// A call that unloads a library runs this too, and is no exit.
static void drain(void *unused) {
  if (running_here == 0) svk_drain();
}

static void begin_exit(int status, void *unused) {
  if (atomic_exchange(&exiting, true)) return;
  exit_status = status;
  if (is_forked()) {
    if (!svk_drop_driver_handlers()) end_forked_child();
  } else if (driver_is_exiting()) {
    abandon_driver();
  } else {
    svk_run_host_handlers(status, drain);
    svk_drain();
  }
}

static void add_handler(void) { on_exit(begin_exit, &exiting); }

static void stay_newest(void) {
  if (!svk_is_newest_handler(&exiting)) add_handler();
}

// The host's libraries were loaded before this one, and the driver's after it. Destructors run in that order.
__attribute__((destructor)) static void end_exit(void) {
  end_forked_child();
  svk_drain();
  // They would free what a call that has outlasted our patience is using.
  if (exiting && !is_forked() && running > running_here) end_at_once();
}

#else

// Other C libraries keep their order, so the host's older handlers find the driver gone.
static void begin_exit(void) {
  if (driver_is_exiting()) abandon_driver();
  svk_drain();
}

static void add_handler(void) { atexit(begin_exit); }

#endif

void svk_guard_exit(void) {
  owner = getpid();
#ifdef __GLIBC__
  scoria_before_exit(stay_newest);
#endif
  add_handler();
}
