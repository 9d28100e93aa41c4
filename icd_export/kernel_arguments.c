#define CL_TARGET_OPENCL_VERSION 300
#include "kernel_arguments.h"

#include <CL/cl.h>
#include <string.h>

#include "shell.h"

uintptr_t scoria_first_handle;
struct scoria_facts *scoria_facts_pages[SCORIA_MAX_SLOTS / SCORIA_PAGE_SLOTS];

// facts_of is safe for any value. The facts of what is no handle are all zero.
static const struct scoria_facts *facts_of(uintptr_t handle) {
	static const struct scoria_facts none;
	uintptr_t offset = handle - __atomic_load_n(&scoria_first_handle, __ATOMIC_RELAXED);
	uintptr_t slot = offset / sizeof(struct scoria_slot);
	if (offset % sizeof(struct scoria_slot) != 0 || slot >= SCORIA_MAX_SLOTS)
		return &none;
	const struct scoria_facts *page = __atomic_load_n(&scoria_facts_pages[slot / SCORIA_PAGE_SLOTS], __ATOMIC_ACQUIRE);
	return page ? &page[slot % SCORIA_PAGE_SLOTS] : &none;
}

static bool store_object(struct scoria_argument *argument, uint64_t size, const void *value) {
	uintptr_t handle = 0;
	if (size != sizeof handle)
		return false;
	if (value)
		memcpy(&handle, value, sizeof handle);
	const struct scoria_facts *object = facts_of(handle);
	bool suits = handle ? object->class && object->class == argument->class : argument->kind == SCORIA_OBJECT_OR_NULL;
	if (suits) {
		argument->word = handle;
		argument->serial = object->serial;
	}
	return suits;
}

static bool store(struct scoria_argument *argument, uint64_t size, const void *value) {
	switch (argument->kind) {
	case SCORIA_BYTES:
		if (!value || size == 0 || size != argument->size)
			return false;
		memcpy(argument->bytes, value, size);
		return true;
	case SCORIA_LOCAL_SIZE:
		if (value || size == 0)
			return false;
		argument->word = size;
		return true;
	default:
		return store_object(argument, size, value);
	}
}

int32_t scoria_clSetKernelArg(uintptr_t kernel, uint32_t index, uint64_t size, void *value) {
	const struct scoria_facts *facts = facts_of(kernel);
	if (index >= facts->argument_count || scoria_refuses_call())
		return SCORIA_ASK_GO;
	struct scoria_argument *argument = &facts->arguments[index];
	if (!store(argument, size, value))
		return SCORIA_ASK_GO;
	__atomic_store_n(&argument->stored, argument->stored + 1, __ATOMIC_RELEASE);
	return CL_SUCCESS;
}
