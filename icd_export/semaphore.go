package main

import (
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

type semaphoreList = validation.List[frontend.Semaphore]

func createSemaphoreWithPropertiesKHR(c *frontend.Context, props frontend.Properties) (*frontend.Semaphore, error) {
	if err := validation.CreateSemaphore(c, props); err != nil {
		return nil, err
	}
	return frontend.NewSemaphore(c, props)
}

func retainSemaphoreKHR(s *frontend.Semaphore) error  { return retain(s, validation.Semaphore) }
func releaseSemaphoreKHR(s *frontend.Semaphore) error { return release(s, validation.Semaphore) }

func getSemaphoreInfoKHR(s *frontend.Semaphore, name enum.SemaphoreInfo, out query) error {
	if err := validation.Semaphore(s); err != nil {
		return err
	}
	return out.reply(s.Info(name))
}

func enqueueSignalSemaphoresKHR(q *frontend.Queue, semaphores semaphoreList, _ unsafe.Pointer, o validation.Order) error {
	if err := validation.EnqueueSemaphores(q, semaphores, o); err != nil {
		return err
	}
	return q.Signal(semaphores.Items, placed(o, false))
}

func enqueueWaitSemaphoresKHR(q *frontend.Queue, semaphores semaphoreList, _ unsafe.Pointer, o validation.Order) error {
	if err := validation.EnqueueSemaphores(q, semaphores, o); err != nil {
		return err
	}
	return q.Await(semaphores.Items, placed(o, false))
}

func getSemaphoreHandleForTypeKHR(s *frontend.Semaphore, d optionalDevice, kind enum.SemaphoreHandleType, out query) error {
	if err := validation.GetSemaphoreHandleForType(s, d, kind); err != nil {
		return err
	}
	// A descriptor is made only if the caller takes it.
	result := (*int32)(out.value)
	if err := out.reserve(uint64(unsafe.Sizeof(*result))); err != nil || result == nil {
		return err
	}
	fd, err := s.ExportHandle()
	if err == nil {
		*result = int32(fd)
	}
	return err
}

func reImportSemaphoreSyncFdKHR(s *frontend.Semaphore, props frontend.Properties, fd int32) error {
	if err := validation.ReImportSemaphoreSyncFD(s, props); err != nil {
		return err
	}
	return s.ImportSyncFD(int(fd))
}
