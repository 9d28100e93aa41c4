package main

// #include <stdlib.h>
// #include "kernel_arguments.h"
import "C"

import (
	"sync"
	"sync/atomic"
	"unsafe"

	"scoria/compiler/layout"
	"scoria/frontend"
	"scoria/internal/trace"
	enum "scoria/packedenums"
)

const (
	pageSize = C.SCORIA_PAGE_SLOTS
	maxSlots = C.SCORIA_MAX_SLOTS
)

// Facts are what kernel_arguments.h says of a handle. They lie in C's memory.
type (
	facts          C.struct_scoria_facts
	storedArgument C.struct_scoria_argument
)

// allocate returns zeroed memory of C's, or nil.
func allocate(size uintptr) unsafe.Pointer { return C.calloc(1, C.size_t(size)) }

func factsPage(slot uintptr) *atomic.Pointer[[pageSize]facts] {
	pages := &C.scoria_facts_pages
	return (*atomic.Pointer[[pageSize]facts])(unsafe.Pointer(&pages[slot/pageSize]))
}

// factsOf takes a handle that is open.
func factsOf(handle uintptr) *facts {
	slot := handles.slotOf(handle)
	return &factsPage(slot).Load()[slot%pageSize]
}

// sharedHandles are the handles of the table, with their facts.
type sharedHandles struct{}

// Open implements frontend.Handles.
func (sharedHandles) Open(object *frontend.Object) (uintptr, error) {
	if _, ok := object.Owner().(*frontend.Platform); ok {
		return platformHandle, nil
	}
	handle, err := handles.Open(object)
	if err != nil {
		return 0, err
	}
	if page := factsPage(handles.slotOf(handle)); page.Load() == nil {
		made := allocate(pageSize * unsafe.Sizeof(facts{}))
		if made == nil {
			handles.Close(handle)
			return 0, enum.OutOfHostMemory.Errorf("there is no memory for more handles")
		}
		atomic.StoreUintptr((*uintptr)(unsafe.Pointer(&C.scoria_first_handle)), handles.base.Load())
		if !page.CompareAndSwap(nil, (*[pageSize]facts)(made)) {
			C.free(made)
		}
	}
	factsOf(handle).describe(object.Owner())
	return handle, nil
}

// Close implements frontend.Handles.
func (sharedHandles) Close(handle uintptr) {
	factsOf(handle).forget()
	handles.Close(handle)
}

var serials atomic.Uint64

// describe fills in the facts of a new handle.
func (f *facts) describe(owner frontend.Resource) {
	switch object := owner.(type) {
	case *frontend.Kernel:
		// A trace shows every call.
		if !trace.Enabled() {
			f.describeKernel(object)
		}
	case *frontend.Memory:
		f.class, f.serial = memoryClass(object), C.uint64_t(serials.Add(1))
	case *frontend.Sampler:
		f.class = samplerClasses | C.uint64_t(serials.Add(1))
	}
}

func (f *facts) forget() {
	arguments := f.arguments
	// Events have no facts, so their pages need take no memory.
	if *f != (facts{}) {
		*f = facts{}
	}
	if arguments != nil {
		C.free(unsafe.Pointer(arguments))
	}
}

// A memory object's class is all that validation.SetKernelArg looks at in it. A sampler is in a
// class of its own, since a kernel keeps its state even after it has gone.
const samplerClasses = 1 << 63

func bufferClass(c *frontend.Context) C.uint64_t {
	return C.uint64_t(handles.slotOf(c.Handle()))<<32 | C.uint64_t(enum.MemObjectBuffer)<<24
}

func memoryClass(m *frontend.Memory) C.uint64_t {
	if m.IsBuffer() && !m.Immutable() {
		return bufferClass(m.Context)
	}
	var format frontend.Format
	if m.Image != nil {
		format = m.Image.Format
	}
	context := C.uint64_t(handles.slotOf(m.Context.Handle()))
	return context<<32 | C.uint64_t(m.Type)<<24 | C.uint64_t(format.Order)<<16 | C.uint64_t(format.Type)<<8 | C.uint64_t(m.Flags&(frontend.KernelAccess|frontend.KernelsOnlyRead))
}

// describeKernel makes one block of the arguments and their bytes. Without it, every call goes to Go.
func (f *facts) describeKernel(k *frontend.Kernel) {
	params := k.Signature.Args
	size := uintptr(len(params)) * unsafe.Sizeof(storedArgument{})
	next := size
	for i := range params {
		size += uintptr(params[i].Size)
	}
	block := allocate(size)
	if block == nil {
		return
	}
	f.arguments, f.argument_count = (*C.struct_scoria_argument)(block), C.uint32_t(len(params))
	for i := range params {
		a := &f.stored()[i]
		if params[i].Pipe {
			a.kind = C.SCORIA_OBJECT
			continue
		}
		switch params[i].Kind {
		case layout.ByValue:
			a.kind, a.size, a.bytes = C.SCORIA_BYTES, C.uint32_t(params[i].Size), (*C.uint8_t)(unsafe.Add(block, next))
			next += uintptr(a.size)
		case layout.LocalPointer:
			a.kind = C.SCORIA_LOCAL_SIZE
		case layout.GlobalPointer, layout.ConstantPointer:
			a.kind, a.class = C.SCORIA_OBJECT_OR_NULL, bufferClass(k.Program.Context)
		case layout.Image, layout.Sampler:
			a.kind = C.SCORIA_OBJECT
		}
	}
}

func (f *facts) stored() []storedArgument {
	return unsafe.Slice((*storedArgument)(f.arguments), f.argument_count)
}

// allowLike lets C accept for an argument the objects that are like one that validation has accepted.
func allowLike(k *frontend.Kernel, index uint32, object uintptr) {
	if stored := factsOf(k.Handle()).stored(); stored != nil && stored[index].kind == C.SCORIA_OBJECT {
		stored[index].class = factsOf(object).class
	}
}

func counter(c *C.uint32_t) *atomic.Uint32 { return (*atomic.Uint32)(unsafe.Pointer(c)) }

// collecting has a lock for each of a few sets of kernels.
var collecting [64]sync.Mutex

// lookupKernel is lookup for a kernel, to which it hands the arguments that C has stored.
func lookupKernel(handle uintptr) *frontend.Kernel {
	k := lookup[frontend.Kernel](handle)
	if k == nil {
		return nil
	}
	stored := factsOf(handle).stored()
	for i := range stored {
		if counter(&stored[i].stored).Load() != counter(&stored[i].collected).Load() {
			collect(k, stored)
			break
		}
	}
	return k
}

func collect(k *frontend.Kernel, stored []storedArgument) {
	lock := &collecting[handles.slotOf(k.Handle())%uintptr(len(collecting))]
	lock.Lock()
	defer lock.Unlock()
	for i := range stored {
		a := &stored[i]
		count := counter(&a.stored).Load()
		if count != counter(&a.collected).Load() && k.Signature.Args[i].Kind != layout.Sampler {
			k.SetArg(uint32(i), a.value())
		}
		counter(&a.collected).Store(count)
	}
}

// released stands for a memory object that has gone since it was set, which a launch refuses.
var released frontend.Memory

func (a *storedArgument) value() frontend.Value {
	switch {
	case a.kind == C.SCORIA_BYTES:
		return frontend.Value{Bytes: unsafe.Slice((*byte)(a.bytes), a.size)}
	case a.kind == C.SCORIA_LOCAL_SIZE:
		return frontend.Value{LocalSize: uint64(a.word)}
	case a.word == 0:
		return frontend.Value{}
	}
	m := lookup[frontend.Memory](uintptr(a.word))
	if m == nil || factsOf(uintptr(a.word)).serial != a.serial {
		m = &released
	}
	return frontend.Value{Memory: m}
}
