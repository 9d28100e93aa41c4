// Package vulkan is a thin binding of the part of Vulkan that compute work
// needs. It opens the loader at run time, calls each device through its own
// function table, and allocates nothing on the paths that record commands.
//
// Vulkan's rules of external synchronisation are the caller's to keep.
package vulkan

/*
#cgo LDFLAGS: -ldl
#include "glue.h"
*/
import "C"

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"scoria/backend"
)

// Error is a VkResult that reports a failure.
type Error int32

// The results that callers tell apart.
const (
	ErrOutOfHostMemory   Error = C.VK_ERROR_OUT_OF_HOST_MEMORY
	ErrOutOfDeviceMemory Error = C.VK_ERROR_OUT_OF_DEVICE_MEMORY
	ErrTooManyObjects    Error = C.VK_ERROR_TOO_MANY_OBJECTS
	ErrDeviceLost        Error = C.VK_ERROR_DEVICE_LOST
	ErrInvalidHandle     Error = C.VK_ERROR_INVALID_EXTERNAL_HANDLE
	// ErrExiting is not Vulkan's: the call was not made, as the process is exiting.
	ErrExiting Error = C.RESULT_EXITING
)

var resultNames = map[Error]string{
	ErrOutOfHostMemory:               "VK_ERROR_OUT_OF_HOST_MEMORY",
	ErrOutOfDeviceMemory:             "VK_ERROR_OUT_OF_DEVICE_MEMORY",
	ErrTooManyObjects:                "VK_ERROR_TOO_MANY_OBJECTS",
	ErrDeviceLost:                    "VK_ERROR_DEVICE_LOST",
	ErrInvalidHandle:                 "VK_ERROR_INVALID_EXTERNAL_HANDLE",
	ErrExiting:                       "not called during exit",
	C.VK_ERROR_INITIALIZATION_FAILED: "VK_ERROR_INITIALIZATION_FAILED",
	C.VK_ERROR_MEMORY_MAP_FAILED:     "VK_ERROR_MEMORY_MAP_FAILED",
	C.VK_ERROR_LAYER_NOT_PRESENT:     "VK_ERROR_LAYER_NOT_PRESENT",
	C.VK_ERROR_EXTENSION_NOT_PRESENT: "VK_ERROR_EXTENSION_NOT_PRESENT",
	C.VK_ERROR_FEATURE_NOT_PRESENT:   "VK_ERROR_FEATURE_NOT_PRESENT",
	C.VK_ERROR_INCOMPATIBLE_DRIVER:   "VK_ERROR_INCOMPATIBLE_DRIVER (no Vulkan driver was found)",
	C.VK_ERROR_UNKNOWN:               "VK_ERROR_UNKNOWN",
}

func (r Error) Error() string {
	if name, ok := resultNames[r]; ok {
		return name
	}
	return fmt.Sprintf("VkResult %d", int32(r))
}

var resultKinds = map[Error]error{
	ErrOutOfHostMemory:   backend.ErrOutOfHostMemory,
	ErrOutOfDeviceMemory: backend.ErrOutOfDeviceMemory,
	ErrTooManyObjects:    backend.ErrOutOfDeviceMemory,
	ErrDeviceLost:        backend.ErrDeviceLost,
	ErrInvalidHandle:     backend.ErrInvalidHandle,
	ErrExiting:           backend.ErrExiting,
}

// Unwrap returns the backend's error of the same meaning, if there is one.
func (r Error) Unwrap() error { return resultKinds[r] }

// Fault decides whether a call is to fail without being made, and how. It
// returns 0 to let the call go ahead.
type Fault func(call string) Error

var fault atomic.Pointer[Fault]

// InjectFaults puts f in front of every call that can fail. Nil removes it.
func InjectFaults(f Fault) {
	if f == nil {
		fault.Store(nil)
		return
	}
	fault.Store(&f)
}

// try makes a call that can fail. Vulkan's positive results are not failures.
func try(name string, call func() C.VkResult) error {
	var result Error
	if f := fault.Load(); f != nil {
		result = (*f)(name)
	}
	if result == 0 {
		result = Error(call())
	}
	if result < 0 || result == ErrExiting {
		return fmt.Errorf("%s: %w", name, result)
	}
	return nil
}

// query is try for a call that returns a number.
func query(name string, call func() C.made) (value uint64, err error) {
	err = try(name, func() C.VkResult {
		out := call()
		value = uint64(out.value)
		return out.result
	})
	if err != nil {
		return 0, err
	}
	return value, nil
}

// enumerate makes the two calls by which Vulkan returns a list.
func enumerate[T any](name string, call func(*C.uint32_t, *T) C.VkResult) ([]T, error) {
	var count C.uint32_t
	if err := try(name, func() C.VkResult { return call(&count, nil) }); err != nil || count == 0 {
		return nil, err
	}
	list := make([]T, count)
	err := try(name, func() C.VkResult { return call(&count, &list[0]) })
	return list[:count], err
}

// first returns the start of a slice as a pointer to a C type of the same layout.
func first[To, From any](list []From) *To { return (*To)(unsafe.Pointer(unsafe.SliceData(list))) }

// GuardExit makes the process, when it exits, put off the drivers' exit handlers that
// exist by now until the host's have run and the devices are idle. Drivers add handlers as
// they go, so it is worth calling again after a driver has first compiled and run a shader.
func GuardExit() { C.svk_guard_exit() }

// ShortenForkedExit makes a forked child that calls exit flush its streams and
// end ahead of the driver's destructors.
func ShortenForkedExit() { C.svk_shorten_forked_exit() }
