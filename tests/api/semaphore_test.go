package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func (w *world) exportable(kind uint32) uintptr {
	return w.newSemaphore(cl.SEMAPHORE_EXPORT_HANDLE_TYPES_KHR, kind, 0)
}

func (w *world) exportSyncFile(s uintptr) (fd int32, err error) {
	result := new(int32)
	_, err = w.call("clGetSemaphoreHandleForTypeKHR semaphore device type size handle size_ret",
		s, w.Device, cl.SEMAPHORE_HANDLE_SYNC_FD_KHR, 4, result, nil).invoke(nil)
	return *result, err
}

func TestExternalSemaphoreMayBeAwaitedBeforeItsSignal(t *testing.T) {
	w := newWorld(t)
	w.Need("cl_khr_external_semaphore")
	kinds := must(cl.InfoSlice[uint32](w.Device, cl.DEVICE_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR))(t)
	s, k, m, producer := w.exportable(kinds[0]), w.Kernel(appendDigit, ""), harness.Zeros[uint32](w.Session, 1), w.NewQueue(0)
	for range 2 {
		w.await(w.Queue, s)
		enqueueDigit(w.Session, w.Queue, k, m, 2)
		require.NoError(t, w.Queue.Flush())
		enqueueDigit(w.Session, producer, k, m, 1)
		w.signal(producer, s)
		returns(t, w.Queue.Finish)
	}
	assert.Equal(t, []uint32{1212}, harness.Read[uint32](w.Session, m))
}

func TestExternalSemaphoreNeedsASignalForASyncFile(t *testing.T) {
	w := newWorld(t)
	w.Need("cl_khr_external_semaphore_sync_fd")
	s, gate := w.exportable(cl.SEMAPHORE_HANDLE_SYNC_FD_KHR), userEvent(w.Session)
	_, err := w.exportSyncFile(s)
	assert.ErrorIs(t, err, cl.INVALID_OPERATION, "with no signal")
	require.NoError(t, w.Queue.Marker(cl.After(gate)))
	w.signal(w.Queue, s)
	_, err = w.exportSyncFile(s)
	assert.ErrorIs(t, err, cl.INVALID_OPERATION, "with a held signal")
	require.NoError(t, gate.SetStatus(cl.COMPLETE))
	imported := w.newSemaphore(cl.SEMAPHORE_HANDLE_SYNC_FD_KHR, must(w.exportSyncFile(s))(t))
	_, err = w.exportSyncFile(s)
	assert.ErrorIs(t, err, cl.INVALID_OPERATION, "with a consumed signal")

	// The second wait is for a file that has yet to be imported.
	producer, s := w.NewQueue(0), w.exportable(cl.SEMAPHORE_HANDLE_SYNC_FD_KHR)
	w.await(w.Queue, imported)
	w.await(w.Queue, imported)
	w.signal(producer, s)
	returns(t, producer.Finish)
	w.do("clReImportSemaphoreSyncFdKHR semaphore list fd", imported, nil, must(w.exportSyncFile(s))(t))
	returns(t, w.Queue.Finish)
}
