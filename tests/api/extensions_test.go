package api

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
	"scoria/tools/cl"
)

// do makes a call that must succeed, and returns the object that it made, if any.
func (w *world) do(signature string, values ...any) uintptr {
	w.t.Helper()
	return must(w.call(signature, values...).invoke(nil))(w.t)
}

const sumOfList = `
	struct node { global struct node *next; ulong value; };
	kernel void sum(global ulong *out, global struct node *n) { for (; n; n = n->next) *out += n->value; }`

type listNode struct{ next, value uint64 }

func TestKernelWalksAListInSharedMemory(t *testing.T) {
	onEachKindOfMemory(t, func(t *testing.T, s *harness.Session) {
		var head cl.SVM
		for i := range uint64(3) {
			node := sharedMemory(s, 0, 64)
			require.NoError(t, s.Queue.SVMMap(node, cl.MAP_WRITE))
			// Nodes are not at the starts of their allocations.
			cl.Slice[listNode](node[24:40])[0] = listNode{uint64(uintptr(unsafe.Pointer(unsafe.SliceData(head)))), 1 << i}
			require.NoError(t, s.Queue.SVMUnmap(node))
			head = node[24:]
		}
		total := sharedMemory(s, 0, 8)
		require.NoError(t, s.Queue.SVMFill(total, cl.Bytes([]uint64{100})))
		s.Run(sumOfList, cl.Global(1), total, head)
		got := make([]uint64, 1)
		require.NoError(t, s.Queue.SVMCopy(cl.Bytes(got), total))
		assert.Equal(t, []uint64{107}, got)

		view, err := s.Context.CreateBuffer(cl.MEM_USE_HOST_PTR, 8, total)
		s.Own(view, err)
		assert.Equal(t, uint32(1), harness.Info[uint32](s, view, cl.MEM_USES_SVM_POINTER))
		assert.Equal(t, []uint64{107}, harness.Read[uint64](s, view))
	})
}

func TestFineGrainedMemoryNeedsNoMapping(t *testing.T) {
	s := harness.Open(t)
	memory := sharedMemory(s, cl.MEM_SVM_FINE_GRAIN_BUFFER, 4)
	cl.Slice[uint32](memory)[0] = 4
	s.Run(appendDigit, cl.Global(1), memory, cl.Value(uint32(2)))
	assert.Equal(t, []uint32{42}, cl.Slice[uint32](memory))
}

func TestBufferDeviceAddresses(t *testing.T) {
	w := newWorld(t)
	w.Need("cl_ext_buffer_device_address")
	list := cl.Mem(w.do("clCreateBufferWithProperties context list flags size host ERR",
		w.Context, w.words(cl.MEM_DEVICE_PRIVATE_ADDRESS_EXT, 1, 0), 0, 32, nil))
	w.Own(list, nil)
	address := harness.Info[uint64](w.Session, list, cl.MEM_DEVICE_ADDRESS_EXT)
	require.NoError(t, w.Queue.WriteBuffer(list, 0, cl.Bytes([]listNode{{0, 40}, {address, 2}})))
	k, out := w.Kernel(sumOfList, ""), harness.Zeros[uint64](w.Session, 1)
	require.NoError(t, k.SetArg(0, out))
	w.do("clSetKernelArgDevicePointerEXT kernel index address", k, 1, address+16)
	require.NoError(t, w.Queue.Launch(k, cl.Global(1)))
	assert.Equal(t, []uint64{42}, harness.Read[uint64](w.Session, out))
}

func TestImportedHostMemoryIsUsedInPlace(t *testing.T) {
	host := pages(t, 4096)
	w := newWorld(t)
	w.Need("cl_arm_import_memory_host")
	m := makes[cl.Mem](w.call("clImportMemoryARM context flags list memory size ERR", w.Context, cl.MEM_READ_WRITE, nil, host, len(host)).
		refuses(cl.INVALID_VALUE, with{"memory": nil}, with{"flags": cl.MEM_COPY_HOST_PTR}).refuses(cl.INVALID_BUFFER_SIZE, with{"size": 0}).
		refuses(cl.INVALID_PROPERTY, with{"list": w.words(0x7777, 1, 0)}))
	cl.Slice[uint32](host)[0] = 4
	w.Run(appendDigit, cl.Global(1), m, cl.Value(uint32(2)))
	assert.Equal(t, uint32(42), cl.Slice[uint32](host)[0])
}

func TestCommandBufferReplaysWhatWasRecorded(t *testing.T) {
	w := newWorld(t)
	k, m, copied := w.Kernel(appendDigit, ""), harness.Zeros[uint32](w.Session, 1), harness.Zeros[uint32](w.Session, 1)
	b := w.do("clCreateCommandBufferKHR count queues list ERR", 1, w.words(w.Queue), nil)
	for _, digit := range []uint32{1, 2} {
		require.NoError(t, k.SetArgs(m, cl.Value(digit)))
		w.do("clCommandNDRangeKernelKHR commands queue list kernel dims offset global local points point_list point mutable",
			b, nil, nil, k, 1, nil, w.words(1), nil, 0, nil, nil, nil)
	}
	w.do("clCommandCopyBufferKHR commands queue list src dst from to size points point_list point mutable",
		b, nil, nil, m, copied, 0, 0, 4, 0, nil, nil, nil)
	w.do("clFinalizeCommandBufferKHR commands", b)
	gate := userEvent(w.Session)
	w.do("clEnqueueCommandBufferKHR count queues commands WAIT", 0, nil, b)
	enqueueDigit(w.Session, w.Queue, k, m, 9, gate)
	w.do("clEnqueueCommandBufferKHR count queues commands WAIT", 0, nil, b)
	w.do("clReleaseCommandBufferKHR commands", b)
	require.NoError(t, gate.SetStatus(cl.COMPLETE))
	assert.Equal(t, []uint32{12912}, harness.Read[uint32](w.Session, copied))
}

func TestSemaphoreOrdersQueuesWhicheverIsEnqueuedFirst(t *testing.T) {
	w := newWorld(t)
	k, m, producer := w.Kernel(appendDigit, ""), harness.Zeros[uint32](w.Session, 1), w.NewQueue(0)
	s := w.newSemaphore()
	consume := func() {
		w.await(w.Queue, s)
		enqueueDigit(w.Session, w.Queue, k, m, 2)
	}
	for round, waitFirst := range []bool{true, false} {
		gate := userEvent(w.Session)
		if waitFirst {
			consume()
		}
		enqueueDigit(w.Session, producer, k, m, 1, gate)
		w.signal(producer, s)
		if !waitFirst {
			consume()
		}
		require.NoError(t, gate.SetStatus(cl.COMPLETE))
		assert.Equal(t, [][]uint32{{12}, {1212}}[round], harness.Read[uint32](w.Session, m))
	}
}

func TestTraceHasCallsCompilationAndDeviceWork(t *testing.T) {
	path := filepath.Join(t.TempDir(), "trace.json")
	hosts.Run(t, []string{"SCORIA_TRACE=" + path}, hosts.Build(t, "sigchld"))
	var records []struct {
		Name, Cat string
		Args      map[string]string
	}
	require.NoError(t, json.Unmarshal(append(must(os.ReadFile(path))(t), ']'), &records))
	args := map[string]map[string]string{}
	for _, r := range records {
		args[r.Cat+" "+r.Name] = r.Args
	}
	for _, span := range []string{"compile build", "compile lower k", "device k", "device CL_COMMAND_READ_BUFFER", "api clReleaseKernel"} {
		assert.Contains(t, args, span)
	}
	assert.Contains(t, args["api clGetDeviceIDs"]["arguments"], "device_type=CL_DEVICE_TYPE_ALL")
	assert.Equal(t, "CL_SUCCESS", args["api clCreateKernel"]["result"])
}
