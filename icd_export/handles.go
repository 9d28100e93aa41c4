package main

// #include "shell.h"
// static struct scoria_slot *platform_slot(void) { return &scoria_platform; }
import "C"

import (
	"sync"
	"sync/atomic"
	"syscall"
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

const (
	slotSize = unsafe.Sizeof(slot{})
	// quarantine is the number of closed handles that wait before one is used
	// again, so that a stale handle is seen to be stale.
	quarantine = 1 << 12
)

// A slot is a struct scoria_slot.
type slot struct{ dispatch, dispatchData uintptr }

// A handleTable makes handles. A handle is the address of a slot that points at
// the dispatch table. The loader reads that pointer before the driver sees the
// handle, so slots are never unmapped. The driver itself reads only the address,
// which makes any value safe to look up.
type handleTable struct {
	base  atomic.Uintptr
	pages [maxSlots / pageSize]atomic.Pointer[[pageSize]atomic.Pointer[frontend.Object]]

	mu    sync.Mutex
	slots []slot
	used  uintptr
	// closed has the free slots, oldest first.
	closed []uint32
}

var handles handleTable

// Open implements frontend.Handles.
func (t *handleTable) Open(object *frontend.Object) (uintptr, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	index, err := t.take()
	if err != nil {
		return 0, err
	}
	t.entry(index).Store(object)
	return t.base.Load() + index*slotSize, nil
}

func (t *handleTable) take() (uintptr, error) {
	if len(t.closed) > quarantine || t.used == maxSlots && len(t.closed) > 0 {
		index := t.closed[0]
		t.closed = t.closed[1:]
		return uintptr(index), nil
	}
	if t.used == maxSlots {
		return 0, enum.OutOfHostMemory.Errorf("there are already %d objects", maxSlots)
	}
	if t.slots == nil {
		// Pages cost nothing until they are touched.
		memory, err := syscall.Mmap(-1, 0, int(maxSlots*slotSize), syscall.PROT_READ|syscall.PROT_WRITE,
			syscall.MAP_PRIVATE|syscall.MAP_ANON|syscall.MAP_NORESERVE)
		if err != nil {
			return 0, enum.OutOfHostMemory.Errorf("reserving memory for handles: %v", err)
		}
		t.slots = unsafe.Slice((*slot)(unsafe.Pointer(&memory[0])), maxSlots)
		t.base.Store(uintptr(unsafe.Pointer(&memory[0])))
	}
	index := t.used
	t.used++
	if index%pageSize == 0 {
		t.pages[index/pageSize].Store(new([pageSize]atomic.Pointer[frontend.Object]))
	}
	t.slots[index] = *platformSlot
	return index, nil
}

var (
	platformSlot = (*slot)(unsafe.Pointer(C.platform_slot()))
	// The platform's handle is older than Go, so it is not in the table.
	platformHandle = uintptr(unsafe.Pointer(platformSlot))
)

func (t *handleTable) entry(index uintptr) *atomic.Pointer[frontend.Object] {
	return &t.pages[index/pageSize].Load()[index%pageSize]
}

func (t *handleTable) slotOf(handle uintptr) uintptr { return (handle - t.base.Load()) / slotSize }

// Close implements frontend.Handles.
func (t *handleTable) Close(handle uintptr) {
	index := t.slotOf(handle)
	t.entry(index).Store(nil)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.closed = append(t.closed, uint32(index))
}

func (t *handleTable) find(handle uintptr) *frontend.Object {
	offset := handle - t.base.Load()
	index := offset / slotSize
	if offset%slotSize != 0 || index >= maxSlots || t.pages[index/pageSize].Load() == nil {
		return nil
	}
	return t.entry(index).Load()
}

// lookup returns the object of a handle, or nil if it is not a live T.
func lookup[T any](handle uintptr) *T {
	object := handles.find(handle)
	if handle == platformHandle {
		object = &thePlatform().Object
	}
	if object == nil {
		return nil
	}
	typed, _ := any(object.Owner()).(*T)
	return typed
}

func optional[T any](handle uintptr) validation.Optional[T] {
	return validation.Optional[T]{Given: handle != 0, Object: lookup[T](handle)}
}

// list looks up an array of handles, appending to scratch.
func list[T any](count uint32, array unsafe.Pointer, scratch []*T) validation.List[T] {
	for _, handle := range cArray[uintptr](array, uint64(count)) {
		scratch = append(scratch, lookup[T](handle))
	}
	return validation.List[T]{Count: count, Null: array == nil, Items: scratch}
}

// counted is an object with a reference count.
type counted[T any] interface {
	*T
	Retain() bool
	Release() bool
}

// retain and release serve every type of object. The check gives the error for a bad handle.
func retain[T any, P counted[T]](object P, check func(*T) error) error {
	if object == nil || !object.Retain() {
		return check(nil)
	}
	return nil
}

func release[T any, P counted[T]](object P, check func(*T) error) error {
	if object == nil || !object.Release() {
		return check(nil)
	}
	return nil
}
