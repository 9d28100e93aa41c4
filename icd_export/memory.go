package main

import (
	"unsafe"

	"scoria/frontend"
	enum "scoria/packedenums"
	"scoria/validation"
)

type memoryList = validation.List[frontend.Memory]

func retainMemObject(m *frontend.Memory) error  { return retain(m, validation.Memory) }
func releaseMemObject(m *frontend.Memory) error { return release(m, validation.Memory) }

func getMemObjectInfo(m *frontend.Memory, name enum.MemInfo, out query) error {
	if err := validation.GetMemObjectInfo(m, name); err != nil {
		return err
	}
	return out.reply(m.Info(name))
}

func setMemObjectDestructorCallback(m *frontend.Memory, notify, userData uintptr) error {
	if err := validation.SetMemObjectDestructorCallback(m, notify); err != nil {
		return err
	}
	m.OnDestroy(callback{notify, userData}.withObject(m.Handle()))
	return nil
}

func enqueueUnmapMemObject(q *frontend.Queue, m *frontend.Memory, pointer unsafe.Pointer, o validation.Order) error {
	if err := validation.UnmapMemObject(validation.InQueue(q, o), m); err != nil {
		return err
	}
	return q.Unmap(enum.CommandUnmapMemObject, m, pointer, placed(o, false))
}

func enqueueMigrateMemObjects(q *frontend.Queue, objects memoryList, flags enum.MigrationBits, o validation.Order) error {
	op, err := validation.MigrateMemObjects(validation.InQueue(q, o), objects, flags)
	return enqueue(q, enum.CommandMigrateMemObjects, placed(o, false), op, err)
}

func enqueueMigrateMemObjectEXT(q *frontend.Queue, objects memoryList, flags enum.MigrationBits, o validation.Order) error {
	op, err := validation.MigrateMemObjects(validation.InQueue(q, o), objects, flags)
	return enqueue(q, enum.CommandMigrateMemObjectEXT, placed(o, false), op, err)
}

func enqueueAcquireExternalMemObjectsKHR(q *frontend.Queue, objects memoryList, o validation.Order) error {
	op, err := validation.ExternalMemObjects(validation.InQueue(q, o), objects, true)
	return enqueue(q, enum.CommandAcquireExternalMemObjectsKHR, placed(o, false), op, err)
}

func enqueueReleaseExternalMemObjectsKHR(q *frontend.Queue, objects memoryList, o validation.Order) error {
	op, err := validation.ExternalMemObjects(validation.InQueue(q, o), objects, false)
	return enqueue(q, enum.CommandReleaseExternalMemObjectsKHR, placed(o, false), op, err)
}
