// Exit handlers run newest first, so a Vulkan driver's would tear it down before the host's older ones
// have saved their results. No interface changes that order, so this file works on glibc's list of them.
// It runs all but the driver's, which are then left to their libraries' destructors, as they
// would be if the program had been linked with the driver.

#define _GNU_SOURCE
#include <errno.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "exit.h"

int __cxa_atexit(void (*function)(void *), void *argument, void *library);

// The layout of glibc's list. It is trusted only where two handlers of ours are found in it.
enum { UNUSED_SLOT, SLOT_BEING_FILLED, ON_EXIT_HANDLER, PLAIN_HANDLER, CXA_HANDLER };
enum { BLOCK_SLOTS = 32 };

typedef struct {
  long kind;
  uint64_t scrambled_function;
  void *argument;
  // An address in the library that registered a CXA_HANDLER.
  uintptr_t library;
} handler;

typedef struct block {
  struct block *older;
  size_t count;
  handler slots[BLOCK_SLOTS];
} block;

static block **newest;
// A function's address is stored XORed with a secret, and then rotated left.
static uint64_t secret;
static int rotation;

#define FOR_EACH_HANDLER(h) \
  for (block *b = *newest; b; b = b->older) \
    for (handler *h = b->slots + b->count; h-- > b->slots;)

static uint64_t rotate_right(uint64_t word, int by) { return word >> by | word << (-by & 63); }

static uintptr_t function_of(const handler *h) { return rotate_right(h->scrambled_function, rotation) ^ secret; }

// The kernel reads the set of signals before it sees that the request makes no sense.
static bool is_readable(const void *word) {
  return syscall(SYS_rt_sigprocmask, -1, word, NULL, sizeof(uint64_t)) != 0 && errno == EINVAL;
}

// The marks are two functions that do no harm, each with its own address as the argument.
static void first_mark(void *unused) {}
static void second_mark(void *unused) { errno = 0; }

static handler *find_mark(block *b, void (*mark)(void *)) {
  if (!b || (uintptr_t)b % sizeof(void *) != 0 || !is_readable(b) || !is_readable(&b->slots[BLOCK_SLOTS - 1].library))
    return NULL;
  for (size_t i = 0; b->count <= BLOCK_SLOTS && i < b->count; i++)
    if (b->slots[i].kind == CXA_HANDLER && b->slots[i].argument == (void *)mark) return &b->slots[i];
  return NULL;
}

static handler *add_mark(block **list, void (*mark)(void *)) {
  return __cxa_atexit(mark, (void *)mark, NULL) == 0 ? find_mark(*list, mark) : NULL;
}

// learn_scrambling finds the secret with one mark, and checks it with another.
static bool learn_scrambling(block **list, const handler *first) {
  const handler *second = add_mark(list, second_mark);
  for (rotation = 0; second && rotation < 64; rotation++) {
    secret = rotate_right(first->scrambled_function, rotation) ^ (uintptr_t)first_mark;
    if (function_of(second) == (uintptr_t)second_mark) return true;
  }
  return false;
}

// find_list looks in the C library's data for the pointer to a handler that it has just added.
static bool find_list(void) {
  static bool searched;
  address_range data = svk_libc_data();
  if (searched || !data.start || __cxa_atexit(first_mark, (void *)first_mark, NULL) != 0) return newest;
  searched = true;
  for (block **word = (block **)(data.start & -sizeof(void *)); !newest && (uintptr_t)word < data.end; word++) {
    const handler *first = find_mark(*word, first_mark);
    if (first && learn_scrambling(word, first)) newest = word;
  }
  return newest;
}

// open_list takes the lock on the libraries if it succeeds.
static bool open_list(void) {
  if (!svk_lock_libraries()) return false;
  if (find_list()) return true;
  svk_unlock_libraries();
  return false;
}

static enum library_role role_of(const handler *h) { return h->kind == CXA_HANDLER ? svk_role_at(h->library) : HOST_LIBRARY; }

bool svk_is_newest_handler(const void *argument) {
  if (!open_list()) return false;
  const block *b = *newest;
  bool found = b && b->count > 0 && b->slots[b->count - 1].argument == argument;
  svk_unlock_libraries();
  return found;
}

// A library's destructor runs its handlers, so one more for each driver comes before whichever is first.
static void add_to_each_driver(void (*function)(void *)) {
  enum { MOST_DRIVERS = 64 };
  uintptr_t drivers[MOST_DRIVERS];
  int count = 0;
  FOR_EACH_HANDLER(h) {
    int i = 0;
    while (i < count && drivers[i] != h->library) i++;
    if (i == count && count < MOST_DRIVERS && role_of(h) == DRIVER_LIBRARY) drivers[count++] = h->library;
  }
  for (int i = 0; i < count; i++) __cxa_atexit(function, NULL, (void *)drivers[i]);
}

// take_host_handler removes the newest of them from the list. It returns an unused slot if there is none.
static handler take_host_handler(void) {
  FOR_EACH_HANDLER(h) {
    if (h->kind < ON_EXIT_HANDLER || role_of(h) != HOST_LIBRARY) continue;
    handler taken = *h;
    h->kind = UNUSED_SLOT;
    return taken;
  }
  return (handler){UNUSED_SLOT};
}

bool svk_run_host_handlers(int status, void (*before_drivers)(void *)) {
  if (!open_list()) return false;
  add_to_each_driver(before_drivers);
  do {
    handler h = take_host_handler();
    svk_unlock_libraries();
    if (h.kind == UNUSED_SLOT) return true;
    if (h.kind == ON_EXIT_HANDLER)
      ((void (*)(int, void *))function_of(&h))(status, h.argument);
    else
      ((void (*)(void *, int))function_of(&h))(h.argument, status);
  } while (open_list());
  return false;
}

bool svk_drop_driver_handlers(void) {
  if (!open_list()) return false;
  FOR_EACH_HANDLER(h) {
    if (role_of(h) != HOST_LIBRARY) h->kind = UNUSED_SLOT;
  }
  svk_unlock_libraries();
  return true;
}
