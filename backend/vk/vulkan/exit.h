// What exit.c needs to know of the driver's libraries and their exit handlers.

#ifndef SCORIA_VULKAN_EXIT_H
#define SCORIA_VULKAN_EXIT_H

#include <stdbool.h>
#include <stdint.h>

#pragma GCC visibility push(hidden)

// libraries.c

enum library_role {
  HOST_LIBRARY,
  // Loaded before Vulkan was, but a driver depends on it.
  SHARED_LIBRARY,
  // The Vulkan loader, a layer, a driver, or something that they brought along.
  DRIVER_LIBRARY,
};

typedef struct {
  uintptr_t start, end;
} address_range;

// Counts the library that holds an address as a driver, though the host has loaded it.
void svk_note_driver(uintptr_t address);

// The last two need the lock. It cannot be had in a child that was forked while it was held.
bool svk_lock_libraries(void);
void svk_unlock_libraries(void);
enum library_role svk_role_at(uintptr_t address);
address_range svk_libc_data(void);

// exit_handlers.c, whose functions fail where the C library is not glibc.

// Runs the exit handlers that are not the drivers', the last of which runs the libraries' destructors.
bool svk_run_host_handlers(int status, void (*before_drivers)(void *));
bool svk_drop_driver_handlers(void);
bool svk_is_newest_handler(const void *argument);

#pragma GCC visibility pop

#endif
