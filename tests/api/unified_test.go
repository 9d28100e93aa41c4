package api

import (
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
	"scoria/tools/cl"
)

const unifiedMemory = "cl_intel_unified_shared_memory"

// Package cl has no constants of vendors.
const (
	indirectSharedAccess      = 0x4202
	indirectHostAccess        = 0x4200
	usmPtrs                   = 0x4203
	sharedCapabilities        = 0x4192
	allocFlags                = 0x4195
	allocInitialPlacementHost = 1 << 2
	allocWriteCombined        = 1 << 0
	allocSize                 = 0x419C
	allocType                 = 0x419A
	allocBasePtr              = 0x419B
	allocDevice               = 0x419D
	typeHost                  = 0x4197
	typeDevice                = 0x4198
	typeUnknown               = 0x4196
	indirectDeviceAccess      = 0x4201
)

func (w *world) hostAllocation(size int) uintptr {
	return w.do("clHostMemAllocINTEL context list size alignment ERR", w.Context, nil, size, 0)
}

func (w *world) deviceAllocation(d cl.Device, size int) uintptr {
	return w.do("clDeviceMemAllocINTEL context device list size alignment ERR", w.Context, d, nil, size, 0)
}

func (w *world) memcpy(q cl.Queue, dst, src any, size int) {
	w.do("clEnqueueMemcpyINTEL queue blocking dst src size WAIT", q, 1, dst, src, size)
}

func (w *world) pointAt(k cl.Kernel, pointers ...uintptr) {
	for i, p := range pointers {
		w.do("clSetKernelArgMemPointerINTEL kernel index pointer", k, i, p)
	}
}

func at[T any](pointer uintptr, n int) []T { return unsafe.Slice((*T)(unsafe.Add(nil, pointer)), n) }

// checkUnifiedMemory passes allocations to a kernel as arguments, one past their end, in a structure and in device memory.
func checkUnifiedMemory(w *world) {
	const n = 1000
	onHost, onDevice, link := w.hostAllocation(4*n), w.deviceAllocation(w.Device, 4*n), w.deviceAllocation(w.Device, 8)
	values := at[uint32](onHost, n)
	for i := range values {
		values[i] = uint32(i)
	}
	w.do("clEnqueueMemFillINTEL queue dst pattern pattern_size size WAIT", w.Queue, onDevice, []uint32{7}, 4, 4*n)
	w.do("clEnqueueMemsetINTEL queue dst value size WAIT", w.Queue, onDevice+8, 1, 2)
	w.memcpy(w.Queue, link, []uintptr{onDevice}, 8)
	k := w.Kernel(`struct view { ulong factor; global uint *data; };
		kernel void k(global uint *begin, global uint *end, global uint *global *link, struct view v) {
			for (global uint *p = begin; p != end; p++) (*link)[p - begin] += *p * v.factor;
			v.data[0] = (*link)[2];
		}`, "-cl-std=CL3.0")
	w.pointAt(k, onHost+4, onHost+4*n, link)
	require.NoError(w.t, k.SetArg(3, cl.Value([2]uint64{10, uint64(onHost)})))
	w.do("clSetKernelExecInfo kernel param size value", k, indirectHostAccess, 4, []uint32{1})
	w.do("clSetKernelExecInfo kernel param size value", k, usmPtrs, 8, []uintptr{onDevice})
	require.NoError(w.t, w.Queue.Launch(k, cl.Global(1)))
	require.NoError(w.t, w.Queue.Finish())
	assert.Equal(w.t, uint32(0x0101+30), values[0])

	got := make([]uint32, 2)
	w.memcpy(w.Queue, got, onDevice+4*(n-2), 8)
	assert.Equal(w.t, []uint32{7 + 10*(n-1), 7}, got)
	w.memcpy(w.Queue, onHost+4, onDevice, 8)
	assert.Equal(w.t, []uint32{17, 27}, values[1:3])
	w.do("clMemBlockingFreeINTEL context pointer", w.Context, onDevice)
	w.do("clMemFreeINTEL context pointer", w.Context, onHost)
}

// checkStoredHostPointers has a kernel reverse a list that spans several blocks of host allocations, which the host then walks.
func checkStoredHostPointers(w *world) {
	var nodes []uintptr
	var head uint64
	for i, size := range []int{16, 3 << 20, 16, 5 << 20, 16} {
		node := w.hostAllocation(size) + uintptr(size) - 16
		at[listNode](node, 1)[0] = listNode{head, 1 << i}
		nodes, head = append(nodes, node), uint64(node)
	}
	root := w.hostAllocation(32)
	at[uint64](root, 1)[0] = head
	k := w.Kernel(`typedef struct node { global struct node *next; ulong value; } node;
		kernel void k(global ulong *root) {
			global node *done = 0;
			root[1] = 0;
			for (global node *n = (global node *)root[0], *next; n; done = n, n = next) {
				next = n->next, n->next = done;
				root[1] += n->value;
			}
			root[0] = (ulong)done, root[2] = (ulong)(done + 1), root[3] = (ulong)root;
		}`, "")
	w.pointAt(k, root)
	w.do("clSetKernelExecInfo kernel param size value", k, indirectHostAccess, 4, []uint32{1})
	require.NoError(w.t, w.Queue.Launch(k, cl.Global(1)))
	require.NoError(w.t, w.Queue.Finish())
	assert.Equal(w.t, []uintptr{nodes[0], 31, nodes[0] + 16, root}, at[uintptr](root, 4))
	for i, next := range append(nodes[1:], 0) {
		assert.Equal(w.t, next, at[uintptr](nodes[i], 1)[0])
	}
}

func TestUnifiedMemoryReachesKernels(t *testing.T) {
	onEachKindOfMemory(t, func(t *testing.T, _ *harness.Session) {
		w := newWorld(t)
		w.Need(unifiedMemory)
		checkUnifiedMemory(w)
		checkStoredHostPointers(w)
	})
}

func TestHostAllocationsWithOtherDeviceAddresses(t *testing.T) {
	env := append(twoDrivers(t), "SCORIA_PROFILE=", "SCORIA_FEATURES=", "SCORIA_CACHE_DIR=off")
	if os.Getenv("IMPORT_LAYER") == "" {
		// The layer binds ordinary buffers to imported memory, which validation must not see.
		env = append(env, hosts.BuildImportLayer(t).Env("shifted-mappings no-hardware-buffers")...)
	}
	harness.InChild(t, env, func() {
		w := newWorld(t)
		require.Zero(t, harness.Info[uint64](w.Session, w.Device, sharedCapabilities))
		w.call("clSharedMemAllocINTEL context device list size alignment ERR", w.Context, nil, nil, 4, 0).always(cl.INVALID_OPERATION)
		w.do("clSetKernelExecInfo kernel param size value", w.Kernel(appendDigit, ""), indirectSharedAccess, 4, []uint32{1})
		checkUnifiedMemory(w)
		checkStoredHostPointers(w)
	})
}

func TestKernelWalksAListInSharedAllocations(t *testing.T) {
	w := newWorld(t)
	w.Need(unifiedMemory)
	if harness.Info[uint64](w.Session, w.Device, sharedCapabilities) == 0 {
		t.Skip("the device lacks this kind of shared virtual memory: shared allocations")
	}
	var head uintptr
	for i := range uint64(3) {
		node := w.do("clSharedMemAllocINTEL context device list size alignment ERR", w.Context, w.Device, nil, 16, 0)
		at[listNode](node, 1)[0] = listNode{uint64(head), 1 << i}
		head = node
	}
	k, total := w.Kernel(sumOfList, ""), w.hostAllocation(8)
	at[uint64](total, 1)[0] = 100
	w.pointAt(k, total, head)
	require.NoError(t, w.Queue.Launch(k, cl.Global(1)))
	require.NoError(t, w.Queue.Finish())
	assert.Equal(t, []uint64{107}, at[uint64](total, 1))
}

func TestUnifiedMemoryOfTwoDevices(t *testing.T) {
	harness.InChild(t, append(twoDrivers(t), "SCORIA_PROFILE=", "SCORIA_FEATURES="), func() {
		w := newWorld(t)
		devices := must(w.Platform.Devices(cl.DEVICE_TYPE_ALL))(t)
		w.Context = must(cl.CreateContext(devices))(t)
		w.Own(w.Context, nil)
		near := w.NewQueue(0)
		far, err := w.Context.CreateQueue(devices[1], 0)
		w.Own(far, err)
		onHost, onNear, onFar := w.hostAllocation(4), w.deviceAllocation(devices[0], 4), w.deviceAllocation(devices[1], 4)
		k := w.Kernel(appendDigit, "")
		appendOn := func(q cl.Queue, pointer uintptr, digit uint32) error {
			w.pointAt(k, pointer)
			require.NoError(t, k.SetArg(1, cl.Value(digit)))
			if err := q.Launch(k, cl.Global(1)); err != nil {
				return err
			}
			return q.Finish()
		}
		at[uint32](onHost, 1)[0] = 1
		require.NoError(t, appendOn(far, onHost, 2))
		require.NoError(t, appendOn(near, onHost, 3))
		w.memcpy(far, onNear, onHost, 4)
		require.NoError(t, appendOn(near, onNear, 4))
		w.memcpy(near, onFar, onNear, 4)
		require.NoError(t, appendOn(far, onFar, 5))
		got := make([]uint32, 1)
		w.memcpy(near, got, onFar, 4)
		assert.Equal(t, []uint32{12345}, got)
		assert.ErrorIs(t, appendOn(far, onNear, 0), cl.INVALID_OPERATION)
	})
}

func TestUnifiedMemoryClauses(t *testing.T) {
	w := newWorld(t)
	w.Need(unifiedMemory)
	flags := func(bits uint64) with { return with{"list": w.words(allocFlags, bits, 0)} }
	allocate := func(a *attempt) uintptr {
		return a.refuses(cl.INVALID_VALUE, with{"alignment": 3}, with{"alignment": 256}).
			refuses(cl.INVALID_BUFFER_SIZE, with{"size": 0}, with{"size": huge}).
			refuses(cl.INVALID_PROPERTY, with{"list": w.words(0x7777, 1, 0)}, flags(1<<20), flags(allocInitialPlacementHost)).
			succeeds()
	}
	combined := w.words(allocFlags, allocWriteCombined, 0)
	onHost := allocate(w.call("clHostMemAllocINTEL context list size alignment ERR", w.Context, combined, 64, 128))
	onDevice := allocate(w.call("clDeviceMemAllocINTEL context device list size alignment ERR", w.Context, w.Device, nil, 100, 0))
	assert.Zero(t, (onHost|onDevice)%128)

	w.call("clGetMemAllocInfoINTEL context pointer param INFO", w.Context, onHost, allocSize).succeeds()
	describe := func(pointer uintptr) (answers [5]uintptr) {
		for i, param := range []uint32{
			allocType, allocBasePtr, allocSize, allocDevice, allocFlags,
		} {
			w.do("clGetMemAllocInfoINTEL context pointer param size value size_ret", w.Context, pointer, param, 8, &answers[i], nil)
		}
		return answers
	}
	assert.Equal(t, [5]uintptr{typeHost, onHost, 64, 0, allocWriteCombined}, describe(onHost+63))
	assert.Equal(t, [5]uintptr{typeDevice, onDevice, 100, uintptr(w.Device), 0}, describe(onDevice))
	assert.Equal(t, [5]uintptr{typeUnknown}, describe(onDevice+100))

	w.call("clEnqueueMemcpyINTEL queue blocking dst src size WAIT", w.Queue, 1, onDevice, onHost, 64).
		refuses(cl.INVALID_VALUE, with{"dst": nil}, with{"src": nil}, with{"size": 65}).
		refuses(cl.MEM_COPY_OVERLAP, with{"src": onDevice + 1}).succeeds()
	w.call("clEnqueueMemFillINTEL queue dst pattern pattern_size size WAIT", w.Queue, onDevice, make([]byte, 256), 4, 8).
		refuses(cl.INVALID_VALUE, with{"dst": nil}, with{"dst": onDevice + 1}, with{"pattern": nil}, with{"pattern_size": 3},
			with{"pattern_size": 256}, with{"size": 6}, with{"size": 104}).succeeds()
	w.call("clEnqueueMigrateMemINTEL queue pointer size flags WAIT", w.Queue, onHost, 64, 0).refuses(cl.INVALID_VALUE, with{"flags": 64}).succeeds()
	w.call("clEnqueueMemAdviseINTEL queue pointer size advice WAIT", w.Queue, onHost, 64, 0).refuses(cl.INVALID_VALUE, with{"advice": 1}).succeeds()
	k := w.Kernel(appendDigit, "")
	w.call("clSetKernelArgMemPointerINTEL kernel index pointer", k, 0, 0x1234).
		refuses(cl.INVALID_ARG_INDEX, with{"index": 2}).refuses(cl.INVALID_ARG_VALUE, with{"index": 1}).succeeds()
	w.call("clSetKernelExecInfo kernel param size value", k, indirectDeviceAccess, 4, []uint32{1}).
		refuses(cl.INVALID_VALUE, with{"size": 1}, with{"value": nil}).succeeds()
	w.call("clMemFreeINTEL context pointer", w.Context, nil).refuses(cl.INVALID_VALUE, with{"pointer": onHost + 1}).succeeds()
	w.call("clMemBlockingFreeINTEL context pointer", w.Context, onHost).succeeds()
	w.call("clMemFreeINTEL context pointer", w.Context, onHost).always(cl.INVALID_VALUE)
}
