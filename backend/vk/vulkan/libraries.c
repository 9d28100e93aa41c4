// Tells the Vulkan drivers' libraries from the host's: they are those that appear during our calls.

#define _GNU_SOURCE
#include <link.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "exit.h"
#include "glue.h"

typedef struct {
  address_range whole, data;
  uintptr_t base;
  const ElfW(Dyn) *dynamic;
  enum library_role role;
} library;

typedef struct {
  library *list;
  int count;
} library_table;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static library_table known;
static library *last_found;
static address_range libc_data;
// The number of calls under way that may load a library.
static int loading;

static library *library_at(uintptr_t address) {
  for (library *l = known.list; l < known.list + known.count; l++)
    if (l->whole.start <= address && address < l->whole.end) return l;
  return NULL;
}

// name_of returns the string of an entry of the dynamic section.
static const char *name_of(const library *l, const ElfW(Dyn) *entry) {
  const ElfW(Dyn) *strings = l->dynamic;
  while (strings->d_tag != DT_STRTAB) strings++;
  // Only some dynamic linkers add the base.
  uintptr_t table = strings->d_un.d_ptr;
  return (const char *)(table < l->base ? l->base + table : table) + entry->d_un.d_val;
}

static bool is_named(const library *l, const char *name) {
  for (const ElfW(Dyn) *entry = l->dynamic; entry && entry->d_tag != DT_NULL; entry++)
    if (entry->d_tag == DT_SONAME) return strcmp(name_of(l, entry), name) == 0;
  return false;
}

static void mark_dependencies(const library *of) {
  for (const ElfW(Dyn) *entry = of->dynamic; entry && entry->d_tag != DT_NULL; entry++)
    for (library *l = known.list; entry->d_tag == DT_NEEDED && l < known.list + known.count; l++)
      if (l->role == HOST_LIBRARY && is_named(l, name_of(of, entry))) {
        l->role = SHARED_LIBRARY;
        mark_dependencies(l);
      }
}

static library describe(const struct dl_phdr_info *info) {
  library l = {.whole.start = UINTPTR_MAX, .base = info->dlpi_addr};
  for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
    uintptr_t start = l.base + segment->p_vaddr;
    if (segment->p_type == PT_DYNAMIC) l.dynamic = (const ElfW(Dyn) *)start;
    if (segment->p_type != PT_LOAD) continue;
    if (start < l.whole.start) l.whole.start = start;
    l.whole.end = start + segment->p_memsz;
    if (segment->p_flags & PF_W) l.data = (address_range){start, start + segment->p_filesz};
  }
  return l;
}

static int add_library(struct dl_phdr_info *info, size_t size, void *to) {
  library_table *table = to;
  library *grown = realloc(table->list, (table->count + 1) * sizeof *grown);
  if (!grown) return 1;
  library l = describe(info), *before = library_at(l.whole.start);
  bool is_old = before && before->dynamic == l.dynamic;
  l.role = is_old ? before->role : loading > 0 ? DRIVER_LIBRARY : HOST_LIBRARY;
  if (is_named(&l, "libc.so.6")) libc_data = l.data;
  grown[table->count++] = l;
  table->list = grown;
  return 0;
}

// update_table is a callback of dl_iterate_phdr, whose lock keeps the libraries loaded while they are read.
static int update_table(struct dl_phdr_info *first, size_t size, void *driver_address) {
  library_table now = {0};
  dl_iterate_phdr(add_library, &now);
  free(known.list);
  known = now;
  last_found = NULL;
  library *driver = library_at((uintptr_t)driver_address);
  if (driver) driver->role = DRIVER_LIBRARY;
  for (library *l = known.list; l < known.list + known.count; l++)
    if (l->role == DRIVER_LIBRARY) mark_dependencies(l);
  return 1;
}

static void update(int change_in_loading, uintptr_t driver_address) {
  pthread_mutex_lock(&lock);
#ifdef __GLIBC__
  dl_iterate_phdr(update_table, (void *)driver_address);
#endif
  loading += change_in_loading;
  pthread_mutex_unlock(&lock);
}

bool svk_begin_loading(void) {
  update(1, 0);
  return true;
}

void svk_end_loading(const bool *begun) { update(-1, 0); }

void svk_note_driver(uintptr_t address) { update(0, address); }

bool svk_lock_libraries(void) {
  struct timespec deadline;
  clock_gettime(CLOCK_REALTIME, &deadline);
  deadline.tv_sec++;
  return pthread_mutex_timedlock(&lock, &deadline) == 0;
}

void svk_unlock_libraries(void) { pthread_mutex_unlock(&lock); }

enum library_role svk_role_at(uintptr_t address) {
  // A library's handlers come in runs of thousands.
  if (!last_found || address < last_found->whole.start || address >= last_found->whole.end) last_found = library_at(address);
  if (last_found) return last_found->role;
  // The table lacks what a call that is still under way has loaded. A program at a fixed address is known by 0.
  return address && loading > 0 ? DRIVER_LIBRARY : HOST_LIBRARY;
}

address_range svk_libc_data(void) { return libc_data; }
