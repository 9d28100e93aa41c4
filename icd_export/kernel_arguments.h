// What C knows of handles, so that clSetKernelArg need not enter Go. C stores a value only if it
// is sure that package validation would accept it, and Go collects the values when it meets the kernel.

#ifndef SCORIA_KERNEL_ARGUMENTS_H
#define SCORIA_KERNEL_ARGUMENTS_H

#include <stdint.h>

#pragma GCC visibility push(hidden)

enum { SCORIA_PAGE_SLOTS = 1 << 12, SCORIA_MAX_SLOTS = 1 << 24 };

enum scoria_argument_kind { SCORIA_BYTES, SCORIA_LOCAL_SIZE, SCORIA_OBJECT, SCORIA_OBJECT_OR_NULL };

struct scoria_argument {
	enum scoria_argument_kind kind;
	// These count the values that C has stored, and those that Go has seen.
	uint32_t stored, collected;
	// The size of the bytes, or 0 if that is not known.
	uint32_t size;
	// The class of the objects that suit the argument, or 0 if none is known yet.
	uint64_t class;

	// The value: a handle or a local size, and for a handle its serial number; or bytes.
	uint64_t word, serial;
	uint8_t *bytes;
};

struct scoria_facts {
	// A kernel's.
	struct scoria_argument *arguments;
	uint32_t argument_count;
	// A memory object's or a sampler's. Objects of one class suit the same arguments.
	// The serial number tells the object from a later one with the same handle.
	uint64_t class, serial;
};

// The address of the first handle, and the facts of each by its number. Pages are made as they are needed.
extern uintptr_t scoria_first_handle;
extern struct scoria_facts *scoria_facts_pages[SCORIA_MAX_SLOTS / SCORIA_PAGE_SLOTS];

#pragma GCC visibility pop

#endif
