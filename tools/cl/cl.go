// Package cl is a small client of the OpenCL API, for the scoria tool and the end-to-end tests.
//
// It reaches a driver as any C program does: through the system's loader, or through a library
// named with [Load]. It checks nothing itself. Handles are plain integers with 0 for NULL, so a
// test can pass a released handle or one of the wrong type, and [Call] reaches any entry point
// with any arguments. Errors wrap a [Code]:
//
//	_, err := context.CreateBuffer(0, 0, nil)
//	errors.Is(err, cl.INVALID_BUFFER_SIZE)
//
// Host memory given to a non-blocking command or to MEM_USE_HOST_PTR must be kept alive by the
// caller for as long as the driver uses it.
package cl

//go:generate go run ./gen -registry=$OPENCL_REGISTRY

/*
#cgo LDFLAGS: -ldl
#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>

typedef uintptr_t word;
enum { max_args = 16 };
typedef struct { word w[max_args]; } arguments;

// Every parameter in OpenCL is an integer or a pointer. The 64-bit Linux calling conventions give
// each a word and let the callee ignore extra ones, so one signature serves all entry points.
static word invoke(void *f, arguments a) {
	typedef word (*entry)(word, word, word, word, word, word, word, word,
	                      word, word, word, word, word, word, word, word);
	const word *w = a.w;
	return ((entry)f)(w[0], w[1], w[2], w[3], w[4], w[5], w[6], w[7],
	                  w[8], w[9], w[10], w[11], w[12], w[13], w[14], w[15]);
}

static int32_t invoke_often(void *f, arguments a, int times) {
	int32_t code = 0;
	while (code == 0 && times-- > 0)
		code = (int32_t)invoke(f, a);
	return code;
}

// dlerror is per thread, so it is read before the goroutine can move.
static void *open_library(const char *path, const char **problem) {
	void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
	if (!library) *problem = dlerror();
	return library;
}

static void *as_pointer(word w) { return (void *)w; }
*/
import "C"

import (
	"errors"
	"fmt"
	"sync"
	"unsafe"
)

// SystemLoader is the library that calls go to unless [Load] names another.
const SystemLoader = "libOpenCL.so.1"

var library struct {
	sync.Mutex
	path    string
	handle  unsafe.Pointer
	entries sync.Map // by name, of Func
}

// Load opens the library that all later calls go to. A process has only one.
func Load(path string) error {
	library.Lock()
	defer library.Unlock()
	if library.handle != nil && library.path != path {
		return fmt.Errorf("cannot load %s: %s is already in use", path, library.path)
	}
	return open(path)
}

func open(path string) error {
	if library.handle != nil {
		return nil
	}
	name := C.CString(path)
	defer C.free(unsafe.Pointer(name))
	var problem *C.char
	if library.handle = C.open_library(name, &problem); library.handle == nil {
		return errors.New(C.GoString(problem))
	}
	library.path = path
	return nil
}

// A Func is an entry point.
type Func struct {
	name    string
	address unsafe.Pointer
}

// Lookup finds an entry point that the library exports. For extensions, see [Platform.Extension].
func Lookup(name string) (Func, error) {
	if f, ok := library.entries.Load(name); ok {
		return f.(Func), nil
	}
	library.Lock()
	defer library.Unlock()
	if err := open(SystemLoader); err != nil {
		return Func{}, err
	}
	symbol := C.CString(name)
	defer C.free(unsafe.Pointer(symbol))
	f := Func{name, C.dlsym(library.handle, symbol)}
	if f.address == nil {
		return Func{}, fmt.Errorf("%s has no %s", library.path, name)
	}
	library.entries.Store(name, f)
	return f, nil
}

// Raw calls f and returns its result as it is.
//
// Here and in every function that takes ...uintptr, a Go pointer must be converted in the
// argument list itself, as in uintptr(unsafe.Pointer(&x)), which keeps it valid for the call.
//
//go:uintptrescapes
func (f Func) Raw(args ...uintptr) uintptr { return uintptr(C.invoke(f.address, packed(args))) }

func packed(args []uintptr) (words C.arguments) {
	for i, arg := range args {
		words.w[i] = C.word(arg)
	}
	return words
}

// Repeat is Call, that many times or until an error, without coming back to Go in between.
//
//go:uintptrescapes
func (f Func) Repeat(times int, args ...uintptr) error {
	return f.check(Code(C.invoke_often(f.address, packed(args), C.int(times))))
}

// Call calls an entry point that returns an error code.
//
//go:uintptrescapes
func (f Func) Call(args ...uintptr) error {
	return f.check(Code(f.Raw(args...)))
}

// Create calls an entry point that returns an object, and supplies its last argument, errcode_ret.
//
//go:uintptrescapes
func (f Func) Create(args ...uintptr) (uintptr, error) {
	code := new(unsetCode)
	object := f.withLast(args, uintptr(unsafe.Pointer(code)))
	return object, f.check(*code)
}

//go:uintptrescapes
func (f Func) withLast(args []uintptr, last ...uintptr) uintptr {
	var all [C.max_args]uintptr
	return f.Raw(append(append(all[:0], args...), last...)...)
}

func (f Func) check(code Code) error {
	if code == SUCCESS {
		return nil
	}
	return fmt.Errorf("%s: %w", f.name, code)
}

// Bind returns a call that can be repeated with no look-up or allocation, for timing.
// The caller keeps alive whatever args point to.
//
//go:uintptrescapes
func Bind(name string, args ...uintptr) func() error {
	f, err := Lookup(name)
	if err != nil {
		return func() error { return err }
	}
	return func() error { return f.Call(args...) }
}

// Call is [Func.Call] by name.
//
//go:uintptrescapes
func Call(name string, args ...uintptr) error {
	f, err := Lookup(name)
	if err != nil {
		return err
	}
	return f.Call(args...)
}

// Create is [Func.Create] by name, for a result of type T.
//
//go:uintptrescapes
func Create[T ~uintptr](name string, args ...uintptr) (T, error) {
	object, err := create(name, args)
	return T(object), err
}

func create(name string, args []uintptr) (uintptr, error) {
	f, err := Lookup(name)
	if err != nil {
		return 0, err
	}
	return f.Create(args...)
}

// pointer converts an address that the driver returned.
func pointer(address uintptr) unsafe.Pointer { return C.as_pointer(C.word(address)) }
