package vk

import (
	"slices"

	"scoria/backend"
	"scoria/backend/vk/vulkan"
)

var semaphoreHandles = map[backend.HandleKind]vulkan.SemaphoreHandle{
	backend.OpaqueFD: vulkan.SemaphoreOpaqueFD, backend.SyncFD: vulkan.SemaphoreSyncFD,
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
