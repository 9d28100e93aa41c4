package frontend

import (
	"errors"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"

	"scoria/backend"
	"scoria/internal/foreign"
	enum "scoria/packedenums"
)

// hasARMImports reports whether the device lists cl_arm_import_memory. On Android, programs
// take that name to promise hardware buffers.
func (d *Device) hasARMImports() bool {
	if importsMemory(backend.HardwareBuffer)(d) {
		return true
	}
	return runtime.GOOS != "android" && (d.Limits.ImportsHostMemory || importsMemory(backend.DMABuf)(d))
}

// linearImports lists the types of handle whose images are taken to be rows of pixels.
func (d *Device) linearImports() []uint32 {
	return when(importsMemory(backend.DMABuf)(d) && d.HasImages(), []uint32{enum.PropExternalMemoryHandleDMABufKHR.ToCL()})
}

// HardwareBufferIn returns the hardware buffer that a property list gives, if any.
func HardwareBufferIn(props Properties) (_ foreign.HardwareBuffer, given bool) {
	item, given := props.Get(enum.PropExternalMemoryHandleAndroidHardwareBufferKHR)
	return foreign.HardwareBuffer(item.Value), given
}

// importedMemory returns the handle that the property list of a buffer or image gives, if any.
func importedMemory(props Properties) backend.Handle {
	if b, given := HardwareBufferIn(props); given {
		return backend.Handle{Kind: backend.HardwareBuffer, Address: uintptr(b)}
	}
	return importedHandle(props, memoryHandles)
}

// importError gives the failure of an import the codes for a handle that is too small, and for one that the device cannot take.
func importError(err error, tooSmall, unsupported enum.Code) error {
	switch {
	case errors.Is(err, backend.ErrHandleTooSmall):
		return tooSmall.Errorf("%v", err)
	case errors.Is(err, backend.ErrUnsupported):
		return unsupported.Errorf("this memory cannot be imported: %v", err)
	}
	return err
}

// ImportHostMemory makes a buffer that is the host's memory itself, for cl_arm_import_memory.
func ImportHostMemory(c *Context, flags enum.MemBits, host unsafe.Pointer, size uint64) (*Memory, error) {
	store, err := c.importHost(hostBytes(host, size))
	return newImport(c, flags, store, err)
}

// ImportDMABuf makes a buffer of a dma-buf, for cl_arm_import_memory. The descriptor stays the caller's. A size of 0 means all.
func ImportDMABuf(c *Context, flags enum.MemBits, fd int, size uint64, hostConsistent bool) (*Memory, error) {
	own, err := unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, enum.InvalidOperation.Errorf("file descriptor %d: %v", fd, err)
	}
	handle := backend.Handle{Kind: backend.DMABuf, FD: own, HostConsistent: hostConsistent}
	store, err := c.newBufferStorage(0, backend.BufferDesc{Size: size, External: handle})
	if err != nil {
		_ = unix.Close(own)
	}
	return newImport(c, flags, store, err)
}

// ImportHardwareBuffer makes a buffer of the bytes of an AHardwareBuffer, for cl_arm_import_memory. A size of 0 means all.
func ImportHardwareBuffer(c *Context, flags enum.MemBits, buffer uintptr, size uint64) (*Memory, error) {
	handle := backend.Handle{Kind: backend.HardwareBuffer, Address: buffer}
	store, err := c.newBufferStorage(0, backend.BufferDesc{Size: size, External: handle})
	return newImport(c, flags, store, err)
}

func newImport(c *Context, flags enum.MemBits, store *storage, err error) (*Memory, error) {
	if err != nil {
		return nil, importError(err, enum.InvalidBufferSize, enum.InvalidOperation)
	}
	flags &^= enum.MemUseHostPtr
	flags |= when(!flags.Any(KernelAccess), enum.MemReadWrite)
	return published(newMemory(c, enum.MemObjectBuffer, flags, store.size, store), c.handles)
}

// Handover takes external memory from its other users, or gives it back.
type Handover struct {
	Migration
	Acquire bool
}

func (op *Handover) declare(u *usage) {
	op.Migration.declare(u)
	u.foreign = nil
}

func (op *Handover) run(t *target) error {
	for _, m := range op.Objects {
		s := m.store
		// Views of one allocation share its owner.
		if s.foreign && s.acquired.Load() == op.Acquire {
			continue
		}
		if err := s.handOver(t, op.Acquire); err != nil {
			return err
		}
		s.acquired.Store(op.Acquire)
	}
	return nil
}

func (s *storage) handOver(t *target, acquire bool) error {
	if s.image != nil {
		return t.stream.Handover(nil, s.image.on[t.device], acquire)
	}
	return t.stream.Handover(s.buffers[t.device], nil, acquire)
}

// noteForeign adds memory to that which a command may have to acquire.
func (u *usage) noteForeign(s *storage) {
	if s.foreign && !slices.Contains(u.foreign, s) {
		u.foreign = append(u.foreign, s)
	}
}

// runAcquiring runs an operation, and for its duration acquires the foreign memory that the application has not.
// cl_arm_import_memory has no command for that, and Vulkan promises nothing of memory that another queue family owns.
func (c *command) runAcquiring(t *target, foreign []*storage) error {
	if len(foreign) == 0 {
		return c.op.run(t)
	}
	s, rest := foreign[0], foreign[1:]
	if s.home != t.device || s.acquired.Load() {
		return c.runAcquiring(t, rest)
	}
	if err := s.handOver(t, true); err != nil {
		return err
	}
	err := c.runAcquiring(t, rest)
	return errors.Join(err, s.handOver(t, false))
}
