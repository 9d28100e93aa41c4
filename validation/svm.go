package validation

import (
	"math/bits"
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
)

func contextHasSVM(c *frontend.Context) error {
	if c != nil && c.SVM() == 0 {
		return enum.InvalidOperation.Errorf("shared virtual memory needs a context of one device that has it")
	}
	return Context(c)
}

// SVMAlloc checks clSVMAlloc.
func SVMAlloc(c *frontend.Context, flags enum.MemBits, size uint64, alignment uint32) error {
	if err := contextHasSVM(c); err != nil {
		return err
	}
	allowed := frontend.KernelAccess
	if c.SVM().Any(enum.DeviceSVMFineGrainBuffer) {
		allowed |= enum.MemSVMFineGrainBuffer
	}
	if bits.OnesCount32(alignment) > 1 {
		return enum.InvalidValue.Errorf("the alignment %d is not a power of two", alignment)
	}
	return first(creationFlags(flags, allowed), allocationSize(c, size))
}

func (s Site) hasSVM() error {
	if s.err != nil {
		return s.err
	}
	return contextHasSVM(s.queue.Context)
}

// Shared is a range of shared virtual memory.
type Shared struct {
	Memory *frontend.Memory
	Offset uint64
}

// find returns the allocation that a range lies in. Its Memory is nil for other host memory.
func (s Site) find(pointer unsafe.Pointer, size uint64, name string) (Shared, error) {
	if err := first(s.hasSVM(), Required(pointer, name), fitsMemory(size)); err != nil {
		return Shared{}, err
	}
	m, offset := s.queue.Context.FindSVM(pointer)
	if m == nil {
		return Shared{}, nil
	}
	return Shared{m, offset}, within(m, offset, size)
}

// shared is find for a range that must be shared virtual memory.
func (s Site) shared(pointer unsafe.Pointer, size uint64) (Shared, error) {
	at, err := s.find(pointer, size, "the pointer")
	if err == nil && at.Memory == nil {
		err = enum.InvalidValue.Errorf("%p is not in memory from clSVMAlloc of this context", pointer)
	}
	return at, err
}

// SVMFree checks clEnqueueSVMFree.
func SVMFree(s Site, count uint32, pointers unsafe.Pointer) error {
	list := List[byte]{Count: count, Null: pointers == nil}
	return first(s.hasSVM(), list.consistent(enum.InvalidValue, "svm_pointers"))
}

// SVMMemcpy checks a copy whose ends are each shared virtual memory or other host memory.
func SVMMemcpy(s Site, dst, src unsafe.Pointer, size uint64) (frontend.Op, error) {
	to, dstErr := s.find(dst, size, "dst_ptr")
	from, srcErr := s.find(src, size, "src_ptr")
	switch err := first(dstErr, srcErr); {
	case err != nil:
		return nil, err
	case overlap(uint64(uintptr(dst)), uint64(uintptr(src)), size):
		return nil, errOverlap
	}
	return copyBetween(s, frontend.CopyEnd{Memory: to.Memory, Offset: to.Offset, Host: dst},
		frontend.CopyEnd{Memory: from.Memory, Offset: from.Offset, Host: src}, size)
}

// copyBetween returns the copy between two ends that the queue's device or the host can reach.
func copyBetween(s Site, to, from frontend.CopyEnd, size uint64) (frontend.Op, error) {
	dst, src := to.Host, from.Host
	switch {
	case to.Memory != nil && from.Memory != nil:
		return CopyBuffer(s, from.Memory, to.Memory, from.Offset, to.Offset, size)
	case to.Memory != nil:
		return &frontend.BufferTransfer{Direction: frontend.ToDevice, Buffer: to.Memory, Offset: to.Offset, Size: size, Host: src}, nil
	case from.Memory != nil:
		return &frontend.BufferTransfer{Direction: frontend.ToHost, Buffer: from.Memory, Offset: from.Offset, Size: size, Host: dst}, nil
	}
	return &frontend.HostCopy{Src: src, Dst: dst, Size: size}, nil
}

// SVMMemFill checks the filling of shared virtual memory.
func SVMMemFill(s Site, pointer unsafe.Pointer, pattern Pattern, size uint64) (frontend.Op, error) {
	at, err := s.shared(pointer, size)
	if err != nil {
		return nil, err
	}
	return FillBuffer(s, at.Memory, pattern, at.Offset, size)
}

// SVMMap checks clEnqueueSVMMap.
func SVMMap(s Site, flags enum.MapBits, pointer unsafe.Pointer, size uint64) (Shared, error) {
	at, err := s.shared(pointer, size)
	return at, first(err, notZero(size, "size"), mapFlags(flags))
}

// SVMUnmap checks clEnqueueSVMUnmap.
func SVMUnmap(s Site, pointer unsafe.Pointer) (Shared, error) { return s.shared(pointer, 0) }

// SVMMigrateMem checks clEnqueueSVMMigrateMem. sizes may be nil.
func SVMMigrateMem(s Site, pointers []unsafe.Pointer, sizes []uint64, flags enum.MigrationBits) error {
	err := first(s.hasSVM(), notZero(uint64(len(pointers)), "the number of pointers"), migrationFlags(flags))
	for i := 0; err == nil && i < len(pointers); i++ {
		var size uint64
		if sizes != nil {
			size = sizes[i]
		}
		_, err = s.shared(pointers[i], size)
	}
	return err
}
