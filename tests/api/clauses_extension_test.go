package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func sharedMemory(s *harness.Session, flags uint64, size int) cl.SVM {
	needed := uint64(cl.DEVICE_SVM_COARSE_GRAIN_BUFFER)
	if flags&cl.MEM_SVM_FINE_GRAIN_BUFFER != 0 {
		needed = cl.DEVICE_SVM_FINE_GRAIN_BUFFER
	}
	if harness.Info[uint64](s, s.Device, cl.DEVICE_SVM_CAPABILITIES)&needed == 0 {
		s.T.Skip("the device lacks this kind of shared virtual memory")
	}
	memory, err := s.Context.SVMAlloc(flags, size, 0)
	require.NoError(s.T, err)
	s.T.Cleanup(func() { assert.NoError(s.T, s.Context.SVMFree(memory)) })
	return memory
}

func TestSVMClauses(t *testing.T) {
	w := newWorld(t)
	svm, host := sharedMemory(w.Session, 0, 256), make([]byte, 256)
	for _, bad := range []struct {
		flags           uint64
		size, alignment int
	}{{cl.MEM_READ_ONLY | cl.MEM_WRITE_ONLY, 4, 0}, {cl.MEM_USE_HOST_PTR, 4, 0}, {cl.MEM_SVM_ATOMICS, 4, 0}, {0, 0, 0}, {0, 1 << 50, 0}, {0, 4, 3}} {
		_, err := w.Context.SVMAlloc(bad.flags, bad.size, bad.alignment)
		assert.Error(t, err, "%+v", bad)
	}
	w.call("clEnqueueSVMMemcpy queue blocking dst src size WAIT", w.Queue, 1, svm, host, 64).
		refuses(cl.INVALID_VALUE, with{"dst": nil}, with{"src": nil}, with{"dst": svm[200:]}).
		refuses(cl.MEM_COPY_OVERLAP, with{"src": svm[63:]}).succeeds()
	w.call("clEnqueueSVMMemFill queue pointer pattern length size WAIT", w.Queue, svm, host, 4, 64).
		refuses(cl.INVALID_VALUE, with{"pointer": nil}, with{"pointer": host}, with{"pointer": svm[2:]}, with{"pattern": nil},
			with{"length": 3}, with{"size": 6}, with{"size": 260}).succeeds()
	w.call("clEnqueueSVMMap queue blocking flags pointer size WAIT", w.Queue, 1, cl.MAP_READ, svm, 64).
		refuses(cl.INVALID_VALUE, with{"pointer": nil}, with{"size": 0}, with{"size": 257}, with{"flags": 8}).succeeds()
	w.call("clEnqueueSVMUnmap queue pointer WAIT", w.Queue, svm).refuses(cl.INVALID_VALUE, with{"pointer": nil}, with{"pointer": svm[8:]}).succeeds()
	w.call("clEnqueueSVMMigrateMem queue count pointers sizes flags WAIT", w.Queue, 1, w.words(svm), nil, 0).
		refuses(cl.INVALID_VALUE, with{"count": 0}, with{"pointers": nil}, with{"pointers": w.words(host)}, with{"sizes": w.words(257)}, with{"flags": 4}).succeeds()
	w.call("clEnqueueSVMFree queue count pointers free data WAIT", w.Queue, 0, nil, nil, nil).
		refuses(cl.INVALID_VALUE, with{"count": 1}, with{"pointers": w.words(svm)}).succeeds()
	w.call("clCreateBuffer context flags size host ERR", w.Context, cl.MEM_USE_HOST_PTR, 257, svm).always(cl.INVALID_BUFFER_SIZE)

	k := w.KernelOf(w.Program(clauseKernels, ""), "mixed")
	for name, notPointer := range map[string]cl.Code{"clSetKernelArgSVMPointer": cl.INVALID_ARG_VALUE, "clSetKernelArgDevicePointerEXT": cl.INVALID_ARG_INDEX} {
		w.call(name+" kernel index pointer", k, 0, svm).
			refuses(cl.INVALID_ARG_INDEX, with{"index": 6}).refuses(notPointer, with{"index": 1}).succeeds()
	}
	const system = cl.KERNEL_EXEC_INFO_SVM_FINE_GRAIN_SYSTEM
	w.call("clSetKernelExecInfo kernel name size value", k, cl.KERNEL_EXEC_INFO_SVM_PTRS, wordSize, w.words(svm)).
		refuses(cl.INVALID_VALUE, with{"name": 0x7777}, with{"value": nil}, with{"size": 7}, with{"name": system}).
		refuses(cl.INVALID_OPERATION, with{"name": system, "size": 4, "value": new(uint32(1))}).succeeds()
}

func TestCommandBufferClauses(t *testing.T) {
	w := newWorld(t)
	b := commandBuffer(w.call("clCreateCommandBufferKHR count queues list ERR", 1, w.words(w.Queue), nil).
		refuses(cl.INVALID_VALUE, with{"count": 0}, with{"queues": nil}, with{"count": 2, "queues": w.words(w.Queue, w.Queue)},
			with{"list": w.words(0x7777, 1, 0)}, with{"list": w.words(cl.COMMAND_BUFFER_FLAGS_KHR, 1<<20, 0)}).
		refuses(cl.INVALID_COMMAND_QUEUE, with{"queues": w.words(w.buffer)}).succeeds())
	enqueue := w.call("clEnqueueCommandBufferKHR count queues buffer WAIT", 0, nil, b).always(cl.INVALID_OPERATION)
	point := new(uint32)
	fill := w.call("clCommandFillBufferKHR commands queue list buffer pattern length offset size points point_list point mutable",
		b, nil, nil, w.buffer, new(int32), 4, 0, 16, 0, nil, point, nil).
		refuses(cl.INVALID_COMMAND_QUEUE, with{"queue": w.Queue}).
		refuses(cl.INVALID_VALUE, with{"mutable": new(uintptr)}, with{"list": w.words(0x7777, 1, 0)}, with{"offset": bufferSize}).
		refuses(cl.INVALID_CONTEXT, with{"buffer": harness.Zeros[byte](w.other, 16)}).
		refuses(cl.INVALID_SYNC_POINT_WAIT_LIST_KHR, with{"points": 1}, with{"point_list": point}, with{"points": 1, "point_list": []uint32{9}})
	fill.succeeds()
	w.call("clCommandBarrierWithWaitListKHR commands queue list points point_list point mutable", b, nil, nil, 1, point, nil, nil).succeeds()
	finalize := w.call("clFinalizeCommandBufferKHR buffer", b)
	finalize.succeeds()
	finalize.always(cl.INVALID_OPERATION)
	fill.always(cl.INVALID_OPERATION)
	enqueue.refuses(cl.INVALID_VALUE, with{"count": 1}, with{"queues": w.words(w.Queue)}, with{"count": 2, "queues": w.words(w.Queue, w.Queue)}).
		refuses(cl.INVALID_COMMAND_QUEUE, with{"count": 1, "queues": w.words(w.buffer)}).
		refuses(cl.INVALID_CONTEXT, with{"count": 1, "queues": w.words(w.other.Queue)}).succeeds()
	w.call("clGetCommandBufferInfoKHR buffer param INFO", b, cl.COMMAND_BUFFER_STATE_KHR).succeeds()
	w.call("clReleaseCommandBufferKHR buffer", b).succeeds()
}

func TestSemaphoreClauses(t *testing.T) {
	w := newWorld(t)
	list := func(more ...any) with {
		return with{"list": w.words(append([]any{cl.SEMAPHORE_TYPE_KHR, cl.SEMAPHORE_TYPE_BINARY_KHR}, append(more, 0)...)...)}
	}
	const devices, exports, syncFD = cl.SEMAPHORE_DEVICE_HANDLE_LIST_KHR, cl.SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, cl.SEMAPHORE_HANDLE_SYNC_FD_KHR
	s := semaphore(w.call("clCreateSemaphoreWithPropertiesKHR context list ERR", w.Context, list()["list"]).
		refuses(cl.INVALID_VALUE, with{"list": nil}, with{"list": w.words(0)}, list(exports, syncFD, cl.SEMAPHORE_HANDLE_OPAQUE_FD_KHR, 0)).
		refuses(cl.INVALID_PROPERTY, list(0x7777, 1), list(cl.SEMAPHORE_TYPE_KHR, cl.SEMAPHORE_TYPE_BINARY_KHR),
			with{"list": w.words(cl.SEMAPHORE_TYPE_KHR, 77, 0)}, list(exports, 0x7777, 0)).
		refuses(cl.INVALID_DEVICE, list(devices, w.buffer, 0), list(devices, w.Device, w.Device, 0)).
		refuses(cl.INVALID_OPERATION, list(syncFD, -1, exports, syncFD, 0)).succeeds())
	failed := userEvent(w.Session)
	require.NoError(t, failed.SetStatus(-1))
	for _, name := range []string{"clEnqueueSignalSemaphoresKHR", "clEnqueueWaitSemaphoresKHR"} {
		w.call(name+" queue count semaphores payloads WAIT", w.Queue, 1, w.words(s), nil).
			refuses(cl.INVALID_VALUE, with{"count": 0}).refuses(cl.INVALID_SEMAPHORE_KHR, with{"semaphores": w.words(w.buffer)}).
			refuses(cl.EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, with{"waits": 1, "wait_list": w.words(failed)}).
			refuses(cl.INVALID_CONTEXT, with{"queue": w.other.Queue}).succeeds()
	}
	w.call("clGetSemaphoreInfoKHR semaphore param INFO", s, cl.SEMAPHORE_TYPE_KHR).succeeds()
	w.call("clGetSemaphoreHandleForTypeKHR semaphore device type size handle size_ret", s, w.Device, syncFD, 4, new(int32), nil).
		always(cl.INVALID_VALUE).common()
	w.call("clReImportSemaphoreSyncFdKHR semaphore list fd", s, nil, -1).always(cl.INVALID_SEMAPHORE_KHR)
	w.call("clReleaseSemaphoreKHR semaphore", s).succeeds()
}
