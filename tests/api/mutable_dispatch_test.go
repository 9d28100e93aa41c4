package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

const (
	recordLaunch   = "clCommandNDRangeKernelKHR commands queue list kernel dims offset global local points point_list point mutable"
	updateCommands = "clUpdateMutableCommandsKHR commands count types configs"
	enqueueBuffer  = "clEnqueueCommandBufferKHR count queues commands WAIT"
)

// A dispatchConfig is a cl_mutable_dispatch_config_khr.
type dispatchConfig struct {
	command                       uintptr
	args, svmArgs, _, dims        uint32
	argList, svmArgList, infoList uintptr
	offset, global, local         uintptr
}

func (w *world) newCommandBuffer(flags int) commandBuffer {
	b := commandBuffer(w.do("clCreateCommandBufferKHR count queues list ERR", 1, w.words(w.Queue), w.words(cl.COMMAND_BUFFER_FLAGS_KHR, flags, 0)))
	w.t.Cleanup(func() { w.do("clReleaseCommandBufferKHR commands", b) })
	return b
}

// recordMutable records a launch of one dimension. Its properties may be nil.
func (w *world) recordMutable(b commandBuffer, k cl.Kernel, global int, properties []uintptr) uintptr {
	command := new(uintptr)
	w.do(recordLaunch, b, nil, properties, k, 1, nil, w.words(global), nil, 0, nil, nil, command)
	return *command
}

func (w *world) argument(command uintptr, index, size int, value any) *dispatchConfig {
	return &dispatchConfig{command: command, args: 1, argList: w.word(w.words(index, size, value))}
}

func (w *world) update(b commandBuffer, configs ...any) *attempt {
	return w.call(updateCommands, b, len(configs), make([]uint32, len(configs)), w.words(configs...))
}

func (w *world) stateOf(b commandBuffer) uint32 {
	state := new(uint32)
	w.do("clGetCommandBufferInfoKHR commands param room value size_ret", b, cl.COMMAND_BUFFER_STATE_KHR, 4, state, nil)
	return *state
}

func TestUpdatesChangeOnlyLaterRuns(t *testing.T) {
	w := newWorld(t)
	k, m := w.Kernel(appendDigit, ""), harness.Zeros[uint32](w.Session, 1)
	b := w.newCommandBuffer(cl.COMMAND_BUFFER_MUTABLE_KHR | cl.COMMAND_BUFFER_SIMULTANEOUS_USE_KHR)
	require.NoError(t, k.SetArgs(m, cl.Value(uint32(1))))
	first := w.recordMutable(b, k, 1, nil)
	w.recordMutable(b, k, 1, nil)
	w.do("clFinalizeCommandBufferKHR commands", b)

	gate := userEvent(w.Session)
	enqueueDigit(w.Session, w.Queue, w.Kernel(appendDigit, ""), m, 9, gate)
	w.do(enqueueBuffer, 0, nil, b)
	w.update(b, w.argument(first, 1, 4, new(uint32(2)))).succeeds()
	w.do(enqueueBuffer, 0, nil, b)
	// An update with a fault changes nothing.
	w.update(b, w.argument(first, 1, 4, new(uint32(3))), w.argument(first, 1, 8, new(uint64))).always(cl.INVALID_ARG_SIZE)
	w.do(enqueueBuffer, 0, nil, b)
	require.NoError(t, w.Queue.Launch(k, cl.Global(1)))
	require.NoError(t, gate.SetStatus(cl.COMPLETE))
	assert.Equal(t, []uint32{91121211}, harness.Read[uint32](w.Session, m))
}

func TestArgumentsAndRangeMayComeAfterRecording(t *testing.T) {
	w := newWorld(t)
	k := w.Kernel("kernel void k(global uint *p) { p[get_global_id(0)] = get_local_size(0); }", "")
	b := w.newCommandBuffer(cl.COMMAND_BUFFER_MUTABLE_KHR)
	command := w.recordMutable(b, k, 1, nil)
	w.do("clFinalizeCommandBufferKHR commands", b)
	assert.EqualValues(t, cl.COMMAND_BUFFER_STATE_FINALIZED_KHR, w.stateOf(b))
	w.call(enqueueBuffer, 0, nil, b).always(cl.INVALID_OPERATION)

	replaced, err := w.Context.CreateBuffer(0, 4, nil)
	require.NoError(t, err)
	w.update(b, w.argument(command, 0, wordSize, w.words(replaced))).succeeds()
	assert.EqualValues(t, cl.COMMAND_BUFFER_STATE_EXECUTABLE_KHR, w.stateOf(b))

	out := harness.Zeros[uint32](w.Session, 6)
	config := w.argument(command, 0, wordSize, w.words(out))
	config.offset, config.global, config.local = w.word(w.words(1)), w.word(w.words(4)), w.word(w.words(2))
	w.update(b, config).succeeds()
	require.NoError(t, replaced.Release())
	assert.ErrorIs(t, replaced.Retain(), cl.INVALID_MEM_OBJECT, "the command buffer still holds a buffer that it no longer uses")
	w.do(enqueueBuffer, 0, nil, b)
	assert.Equal(t, []uint32{0, 2, 2, 2, 2, 0}, harness.Read[uint32](w.Session, out))

	size := new(uint64)
	w.do("clGetMutableCommandInfoKHR command param room value size_ret", command, cl.MUTABLE_DISPATCH_GLOBAL_WORK_SIZE_KHR, wordSize, size, nil)
	assert.EqualValues(t, 4, *size)
}

func TestUpdatesTakeSharedPointers(t *testing.T) {
	w := newWorld(t)
	k, memory := w.Kernel(appendDigit, ""), sharedMemory(w.Session, 0, 8)
	require.NoError(t, w.Queue.SVMFill(memory, cl.Bytes([]uint32{4})))
	require.NoError(t, k.SetArgs(memory, cl.Value(uint32(2))))
	b := w.newCommandBuffer(cl.COMMAND_BUFFER_MUTABLE_KHR)
	command := w.recordMutable(b, k, 1, nil)
	w.do("clFinalizeCommandBufferKHR commands", b)
	w.update(b, &dispatchConfig{command: command, svmArgs: 1, svmArgList: w.word(w.words(0, 0, memory[4:]))}).succeeds()
	w.do(enqueueBuffer, 0, nil, b)
	got := make([]uint32, 2)
	require.NoError(t, w.Queue.SVMCopy(cl.Bytes(got), memory))
	assert.Equal(t, []uint32{4, 42}, got)
}

func TestMutableDispatchClauses(t *testing.T) {
	w := newWorld(t)
	k := w.Kernel("kernel void k(int n) {}", "-cl-std=CL3.0")
	b, fixed := w.newCommandBuffer(cl.COMMAND_BUFFER_MUTABLE_KHR), w.newCommandBuffer(0)
	only := func(fields int) []uintptr { return w.words(cl.MUTABLE_DISPATCH_UPDATABLE_FIELDS_KHR, fields, 0) }
	w.call(recordLaunch, b, nil, nil, k, 1, nil, w.words(8), nil, 0, nil, nil, new(uintptr)).
		refuses(cl.INVALID_KERNEL_ARGS, with{"commands": fixed}, with{"mutable": nil}, with{"list": only(cl.MUTABLE_DISPATCH_GLOBAL_SIZE_KHR)}).
		refuses(cl.INVALID_VALUE, with{"list": only(1 << 20)}, with{"list": w.words(cl.MUTABLE_DISPATCH_ASSERTS_KHR, 2, 0)},
			with{"list": w.words(cl.MUTABLE_DISPATCH_ASSERTS_KHR, cl.MUTABLE_DISPATCH_ASSERT_NO_ADDITIONAL_WORK_GROUPS_KHR, 0)})

	require.NoError(t, k.SetArgs(cl.Value(int32(0))))
	command, sized := w.recordMutable(b, k, 8, nil), w.recordMutable(b, k, 8, only(cl.MUTABLE_DISPATCH_GLOBAL_SIZE_KHR))
	foreign := w.recordMutable(fixed, k, 8, nil)
	update := w.update(b, &dispatchConfig{command: command}).always(cl.INVALID_OPERATION)
	w.do("clFinalizeCommandBufferKHR commands", b)
	w.do("clFinalizeCommandBufferKHR commands", fixed)
	config := func(c dispatchConfig) with { return with{"configs": w.words(&c)} }
	size := func(n int) uintptr { return w.word(w.words(n)) }
	update.refuses(cl.INVALID_VALUE, with{"count": 0}, with{"types": nil}, with{"configs": nil}, with{"types": []uint32{7}}, with{"configs": w.words(0)},
		config(dispatchConfig{command: command, args: 1}), config(dispatchConfig{command: command, infoList: size(0)})).
		refuses(cl.INVALID_MUTABLE_COMMAND_KHR, config(dispatchConfig{}), config(dispatchConfig{command: foreign})).
		refuses(cl.INVALID_OPERATION, with{"commands": fixed}, config(dispatchConfig{command: command, dims: 2}),
			config(dispatchConfig{command: command, local: size(3)}), config(dispatchConfig{command: sized, offset: size(1)}),
			config(*w.argument(sized, 0, 4, new(int32)))).
		refuses(cl.INVALID_WORK_GROUP_SIZE, config(dispatchConfig{command: command, local: size(0)})).
		refuses(cl.INVALID_ARG_INDEX, config(*w.argument(command, 1, 4, new(int32)))).succeeds()
	w.call("clGetMutableCommandInfoKHR command param INFO", command, cl.MUTABLE_DISPATCH_KERNEL_KHR).
		refuses(cl.INVALID_MUTABLE_COMMAND_KHR, with{"command": nil}, with{"command": b}).succeeds()
}
