package main

/*
#include <stdint.h>
#include <stdlib.h>
#include "shell.h"

#define AS_HOST(call) (scoria_lend_thread(), call, scoria_reclaim_thread())

// Go cannot call a C function pointer by itself.
static void call_with_object(uintptr_t f, uintptr_t object, uintptr_t data) {
	AS_HOST(((void (*)(void *, void *))f)((void *)object, (void *)data));
}
static void call_with_status(uintptr_t f, uintptr_t event, int32_t status, uintptr_t data) {
	AS_HOST(((void (*)(void *, int32_t, void *))f)((void *)event, status, (void *)data));
}
static void call_with_message(uintptr_t f, const char *message, uintptr_t data) {
	AS_HOST(((void (*)(const char *, const void *, size_t, void *))f)(message, NULL, 0, (void *)data));
}
static void call_with_text(uintptr_t f, const char *text, size_t length, size_t complete, uintptr_t data) {
	AS_HOST(((void (*)(const char *, size_t, size_t, void *))f)(text, length, complete, (void *)data));
}
static void call_with_pointers(uintptr_t f, uintptr_t queue, uint32_t count, uintptr_t *pointers, uintptr_t data) {
	AS_HOST(((void (*)(void *, uint32_t, void **, void *))f)((void *)queue, count, (void **)pointers, (void *)data));
}
*/
import "C"

import "unsafe"

// A callback is a function of the application and its user_data.
type callback struct{ function, data uintptr }

// withObject returns a call that passes a handle. It does nothing if the function is null.
func (c callback) withObject(handle uintptr) func() {
	return func() {
		if c.function != 0 {
			C.call_with_object(C.uintptr_t(c.function), C.uintptr_t(handle), C.uintptr_t(c.data))
		}
	}
}

func (c callback) withStatus(event uintptr) func(int32) {
	return func(status int32) {
		C.call_with_status(C.uintptr_t(c.function), C.uintptr_t(event), C.int32_t(status), C.uintptr_t(c.data))
	}
}

func (c callback) withMessage(message string) {
	text := C.CString(message)
	defer C.free(unsafe.Pointer(text))
	C.call_with_message(C.uintptr_t(c.function), text, C.uintptr_t(c.data))
}

func (c callback) withText(printed []byte, complete bool) {
	text := C.CString(string(printed))
	defer C.free(unsafe.Pointer(text))
	var flag C.size_t
	if complete {
		flag = 1
	}
	C.call_with_text(C.uintptr_t(c.function), text, C.size_t(len(printed)), flag, C.uintptr_t(c.data))
}

func (c callback) withPointers(queue uintptr, pointers []unsafe.Pointer) {
	addresses := make([]C.uintptr_t, len(pointers)+1)
	for i, p := range pointers {
		addresses[i] = C.uintptr_t(uintptr(p))
	}
	C.call_with_pointers(C.uintptr_t(c.function), C.uintptr_t(queue), C.uint32_t(len(pointers)), &addresses[0], C.uintptr_t(c.data))
}
