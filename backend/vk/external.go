package vk

import (
	"fmt"
	"slices"

	"golang.org/x/sys/unix"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

var (
	memoryHandles = map[backend.HandleKind]vulkan.MemoryHandle{
		backend.OpaqueFD: vulkan.MemoryOpaqueFD, backend.DMABuf: vulkan.MemoryDMABuf,
	}
	semaphoreHandles = map[backend.HandleKind]vulkan.SemaphoreHandle{
		backend.OpaqueFD: vulkan.SemaphoreOpaqueFD, backend.SyncFD: vulkan.SemaphoreSyncFD,
	}
)

// importMemory calls use with a duplicate of the handle. Vulkan takes that over
// as soon as it has imported it, whereas the caller's must survive any failure.
func (d *device) importMemory(h backend.Handle, use func(vulkan.External) error) error {
	if !slices.Contains(d.info.MemoryImports, h.Kind) {
		return backend.ErrUnsupported
	}
	var original, left unix.Stat_t
	if err := unix.Fstat(h.FD, &original); err != nil {
		return fmt.Errorf("%w: %w", backend.ErrInvalidHandle, err)
	}
	fd, err := unix.FcntlInt(uintptr(h.FD), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return fmt.Errorf("%w: %w", backend.ErrOutOfHostMemory, err)
	}
	if err := use(vulkan.External{Kind: memoryHandles[h.Kind], FD: fd}); err != nil {
		// Drivers differ in whether a failed import closes the descriptor.
		if unix.Fstat(fd, &left) == nil && left.Dev == original.Dev && left.Ino == original.Ino {
			_ = unix.Close(fd)
		}
		return err
	}
	_ = unix.Close(h.FD)
	return nil
}

func (d *device) importBuffer(h backend.Handle, size uint64) (place, error) {
	p := place{size: size}
	err := d.importMemory(h, func(from vulkan.External) (err error) {
		p.block, err = d.newBufferBlock(blockDesc{size: size, wish: deviceOnly, from: from})
		return err
	})
	return p, err
}

func (s *stream) Handover(buffer backend.Buffer, picture backend.Image, acquire bool) error {
	return s.record(func(b *batch) error {
		if buffer != nil {
			b.cmd.Handover(placeOf(buffer).buffer, 0, acquire)
		} else {
			b.cmd.Handover(0, picture.(*image).handle, acquire)
		}
		return nil
	})
}

type semaphore struct {
	dev    *device
	handle vulkan.Semaphore
}

func (d *device) NewSemaphore(desc backend.SemaphoreDesc) (backend.Semaphore, error) {
	if desc.Export != backend.NoHandle && !slices.Contains(d.info.SemaphoreExports, desc.Export) {
		return nil, backend.ErrUnsupported
	}
	handle, err := d.vk.NewSemaphore(semaphoreHandles[desc.Export])
	if err != nil {
		return nil, err
	}
	s := &semaphore{d, handle}
	if desc.Import.Kind != backend.NoHandle {
		if err := s.Import(desc.Import); err != nil {
			s.Release()
			return nil, err
		}
	}
	return s, nil
}

func (s *semaphore) Export(kind backend.HandleKind) (int, error) {
	if !slices.Contains(s.dev.info.SemaphoreExports, kind) {
		return 0, backend.ErrUnsupported
	}
	return s.dev.vk.ExportSemaphore(s.handle, semaphoreHandles[kind])
}

func (s *semaphore) Import(h backend.Handle) error {
	if !slices.Contains(s.dev.info.SemaphoreImports, h.Kind) {
		return backend.ErrUnsupported
	}
	return s.dev.vk.ImportSemaphore(s.handle, semaphoreHandles[h.Kind], h.FD)
}

func (s *semaphore) Release() { s.dev.vk.Destroy(s.handle) }

func (s *stream) Signal(sem backend.Semaphore) error {
	return s.send(func(b *batch) error {
		b.submission.Signal = sem.(*semaphore).handle
		return nil
	})
}

func (s *stream) Await(sem backend.Semaphore) error {
	// Earlier commands must not wait too.
	if err := s.Flush(); err != nil {
		return err
	}
	return s.send(func(b *batch) error {
		b.submission.Wait = sem.(*semaphore).handle
		return nil
	})
}
