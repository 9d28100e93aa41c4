package cl

import (
	"errors"
	"unsafe"
)

// SVM is shared virtual memory: an allocation, or a slice of one.
type SVM []byte

// SVMAlloc allocates shared virtual memory. An alignment of zero means the default.
func (c Context) SVMAlloc(flags uint64, size, alignment int) (SVM, error) {
	f, err := Lookup("clSVMAlloc")
	if err != nil {
		return nil, err
	}
	address := f.Raw(uintptr(c), uintptr(flags), uintptr(size), uintptr(alignment))
	if address == 0 {
		return nil, errors.New("clSVMAlloc returned NULL")
	}
	return unsafe.Slice((*byte)(pointer(address)), size), nil
}

// SVMFree frees an allocation at once.
func (c Context) SVMFree(memory SVM) error {
	f, err := Lookup("clSVMFree")
	if err == nil {
		f.Raw(uintptr(c), uintptr(Pointer(memory)))
	}
	return err
}

// SVMMap gives the host access to memory, as the MAP_ bits say.
func (q Queue) SVMMap(memory SVM, flags uint64, options ...Option) error {
	o := merge(options)
	return o.enqueue("clEnqueueSVMMap", uintptr(q), o.blocking(), uintptr(flags), uintptr(Pointer(memory)), uintptr(len(memory)))
}

// SVMUnmap ends the host's access.
func (q Queue) SVMUnmap(memory SVM, options ...Option) error {
	return merge(options).enqueue("clEnqueueSVMUnmap", uintptr(q), uintptr(Pointer(memory)))
}

// SVMCopy copies all of src to dst. Either may be ordinary memory.
func (q Queue) SVMCopy(dst, src []byte, options ...Option) error {
	o := merge(options)
	return o.enqueue("clEnqueueSVMMemcpy", uintptr(q), o.blocking(), uintptr(Pointer(dst)), uintptr(Pointer(src)), uintptr(len(src)))
}

// SVMFill repeats pattern over memory.
func (q Queue) SVMFill(memory SVM, pattern []byte, options ...Option) error {
	return merge(options).enqueue("clEnqueueSVMMemFill", uintptr(q), uintptr(Pointer(memory)),
		uintptr(Pointer(pattern)), uintptr(len(pattern)), uintptr(len(memory)))
}
