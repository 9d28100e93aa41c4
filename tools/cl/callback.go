package cl

/*
#include <stdint.h>

extern void scoriaClientOnStatus(uintptr_t, int32_t, uintptr_t);
extern void scoriaClientOnObject(uintptr_t, uintptr_t);
*/
import "C"

import "runtime/cgo"

//export scoriaClientOnStatus
func scoriaClientOnStatus(_ C.uintptr_t, status C.int32_t, userData C.uintptr_t) {
	take(userData)(int32(status))
}

//export scoriaClientOnObject
func scoriaClientOnObject(_, userData C.uintptr_t) { take(userData)(0) }

// take returns the function behind user_data. Each is called once; a second call panics.
func take(userData C.uintptr_t) func(int32) {
	handle := cgo.Handle(userData)
	defer handle.Delete()
	return handle.Value().(func(int32))
}

// OnStatus has the driver call f once the event has reached status.
func (e Event) OnStatus(status int32, f func(status int32)) error {
	return Call("clSetEventCallback", uintptr(e), uintptr(status), uintptr(C.scoriaClientOnStatus), uintptr(cgo.NewHandle(f)))
}

// Notify returns pfn_notify and user_data for a callback that takes an object and user_data, and is called once.
func Notify(f func()) (callback, userData uintptr) {
	return uintptr(C.scoriaClientOnObject), uintptr(cgo.NewHandle(func(int32) { f() }))
}

// OnDestroy has the driver call f when it destroys the object.
func (m Mem) OnDestroy(f func()) error {
	callback, userData := Notify(f)
	return Call("clSetMemObjectDestructorCallback", uintptr(m), callback, userData)
}

// OnDestroy has the driver call f when it destroys the context.
func (c Context) OnDestroy(f func()) error {
	callback, userData := Notify(f)
	return Call("clSetContextDestructorCallback", uintptr(c), callback, userData)
}
