package main

import (
	"slices"
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

func svmAlloc(c *frontend.Context, flags enum.MemBits, size uint64, alignment uint32) (unsafe.Pointer, error) {
	if err := validation.SVMAlloc(c, flags, size, alignment); err != nil {
		return nil, err
	}
	return c.AllocateSVM(flags, size, uint64(alignment))
}

func svmFree(c *frontend.Context, pointer unsafe.Pointer) error {
	if err := validation.Context(c); err != nil || pointer == nil {
		return err
	}
	return c.FreeSVM(pointer)
}

func enqueueSVMFree(q *frontend.Queue, count uint32, array unsafe.Pointer, free, userData uintptr, o validation.Order) error {
	if err := validation.SVMFree(validation.InQueue(q, o), count, array); err != nil {
		return err
	}
	pointers := slices.Clone(cArray[unsafe.Pointer](array, uint64(count)))
	return q.EnqueueCall(enum.CommandSVMFree, func() {
		if free != 0 {
			callback{free, userData}.withPointers(q.Handle(), pointers)
			return
		}
		for _, pointer := range pointers {
			_ = q.Context.FreeSVM(pointer) // As with clSVMFree, nobody can be told.
		}
	}, placed(o, false))
}

func enqueueSVMMemcpy(q *frontend.Queue, blocking bool, dst, src unsafe.Pointer, size uint64, o validation.Order) error {
	op, err := validation.SVMMemcpy(validation.InQueue(q, o), dst, src, size)
	return enqueue(q, enum.CommandSVMMemcpy, placed(o, blocking), op, err)
}

func enqueueSVMMemFill(q *frontend.Queue, pointer, pattern unsafe.Pointer, patternSize, size uint64, o validation.Order) error {
	op, err := validation.SVMMemFill(validation.InQueue(q, o), pointer, validation.Pattern{Data: pattern, Size: patternSize}, size)
	return enqueue(q, enum.CommandSVMMemfill, placed(o, false), op, err)
}

func enqueueSVMMap(q *frontend.Queue, blocking bool, flags enum.MapBits, pointer unsafe.Pointer, size uint64, o validation.Order) error {
	at, err := validation.SVMMap(validation.InQueue(q, o), flags, pointer, size)
	if err == nil {
		_, err = q.MapBuffer(enum.CommandSVMMap, at.Memory, flags, at.Offset, size, placed(o, blocking))
	}
	return err
}

func enqueueSVMUnmap(q *frontend.Queue, pointer unsafe.Pointer, o validation.Order) error {
	at, err := validation.SVMUnmap(validation.InQueue(q, o), pointer)
	if err != nil {
		return err
	}
	return q.Unmap(enum.CommandSVMUnmap, at.Memory, pointer, placed(o, false))
}

// Shared memory belongs to one device, so there is nowhere to move it to.
func enqueueSVMMigrateMem(q *frontend.Queue, count uint32, pointers unsafe.Pointer, sizes *uint64, flags enum.MigrationBits, o validation.Order) error {
	err := validation.SVMMigrateMem(validation.InQueue(q, o),
		cArray[unsafe.Pointer](pointers, uint64(count)), cArray[uint64](unsafe.Pointer(sizes), uint64(count)), flags)
	return enqueue(q, enum.CommandSVMMigrateMem, placed(o, false), nil, err)
}
