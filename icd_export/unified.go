package main

import (
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

// The pointer to a device allocation may be no address of the process, so these are numbers from here on.

func allocateUnified(c *frontend.Context, t enum.AllocationType, d validation.Optional[frontend.Device], props frontend.Properties,
	size uint64, alignment uint32,
) (uintptr, error) {
	a, err := validation.MemAlloc(c, t, d, props, size, alignment)
	if err != nil {
		return 0, err
	}
	return c.AllocateUnified(a, size)
}

func hostMemAllocINTEL(c *frontend.Context, props frontend.Properties, size uint64, alignment uint32) (uintptr, error) {
	return allocateUnified(c, enum.MemTypeHostIntel, validation.Optional[frontend.Device]{}, props, size, alignment)
}

func deviceMemAllocINTEL(c *frontend.Context, d *frontend.Device, props frontend.Properties, size uint64, alignment uint32) (uintptr, error) {
	return allocateUnified(c, enum.MemTypeDeviceIntel, validation.Optional[frontend.Device]{Object: d, Given: true}, props, size, alignment)
}

func sharedMemAllocINTEL(c *frontend.Context, d validation.Optional[frontend.Device], props frontend.Properties,
	size uint64, alignment uint32,
) (uintptr, error) {
	return allocateUnified(c, enum.MemTypeSharedIntel, d, props, size, alignment)
}

func freeUnified(c *frontend.Context, pointer uintptr, blocking bool) error {
	if err := validation.Context(c); err != nil || pointer == 0 {
		return err
	}
	return c.FreeUnified(pointer, blocking)
}

func memFreeINTEL(c *frontend.Context, pointer uintptr) error { return freeUnified(c, pointer, false) }

func memBlockingFreeINTEL(c *frontend.Context, pointer uintptr) error {
	return freeUnified(c, pointer, true)
}

func getMemAllocInfoINTEL(c *frontend.Context, pointer uintptr, name enum.AllocationInfo, out query) error {
	if err := validation.Context(c); err != nil {
		return err
	}
	return out.reply(c.AllocationInfo(pointer, name))
}

func setKernelArgMemPointerINTEL(k *frontend.Kernel, index uint32, pointer uintptr) error {
	value, err := validation.SetKernelArgMemPointer(k, index, pointer)
	return setArg(k, index, value, err)
}

func enqueueMemcpyINTEL(q *frontend.Queue, blocking bool, dst, src uintptr, size uint64, o validation.Order) error {
	op, err := validation.Memcpy(validation.InQueue(q, o), dst, src, size)
	return enqueue(q, enum.CommandMemcpyIntel, placed(o, blocking), op, err)
}

func enqueueMemFillINTEL(q *frontend.Queue, dst uintptr, pattern unsafe.Pointer, patternSize, size uint64, o validation.Order) error {
	op, err := validation.MemFill(validation.InQueue(q, o), dst, validation.Pattern{Data: pattern, Size: patternSize}, size)
	return enqueue(q, enum.CommandMemfillIntel, placed(o, false), op, err)
}

func enqueueMemsetINTEL(q *frontend.Queue, dst uintptr, value int32, size uint64, o validation.Order) error {
	return enqueueMemFillINTEL(q, dst, unsafe.Pointer(new(byte(value))), 1, size, o)
}

// An allocation never moves, so these two only take their place among the commands.

func enqueueMigrateMemINTEL(q *frontend.Queue, _ uintptr, _ uint64, flags enum.MigrationBits, o validation.Order) error {
	return enqueue(q, enum.CommandMigratememIntel, placed(o, false), nil, validation.MigrateMem(validation.InQueue(q, o), flags))
}

func enqueueMemAdviseINTEL(q *frontend.Queue, _ uintptr, _ uint64, advice uint32, o validation.Order) error {
	return enqueue(q, enum.CommandMemadviseIntel, placed(o, false), nil, validation.MemAdvise(validation.InQueue(q, o), advice))
}
