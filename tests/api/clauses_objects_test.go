package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func TestPlatformAndDeviceClauses(t *testing.T) {
	w := newWorld(t)
	list, count := make([]uintptr, 8), new(uint32)
	w.call("clIcdGetPlatformIDsKHR entries list count", 8, list, count).
		refuses(cl.INVALID_VALUE, with{"entries": 0}, with{"list": nil, "count": nil}).succeeds()
	w.call("clGetPlatformInfo platform param INFO", w.Platform, cl.PLATFORM_NAME).succeeds()
	w.call("clGetDeviceIDs platform type entries list count", w.Platform, cl.DEVICE_TYPE_ALL, 8, list, count).
		refuses(cl.INVALID_DEVICE_TYPE, with{"type": 0}, with{"type": 1 << 20}).
		refuses(cl.INVALID_VALUE, with{"entries": 0}, with{"list": nil, "count": nil}).
		refuses(cl.DEVICE_NOT_FOUND, with{"type": cl.DEVICE_TYPE_ACCELERATOR}).succeeds()
	w.call("clGetDeviceInfo device param INFO", w.Device, cl.DEVICE_NAME).succeeds()
	w.call("clRetainDevice device", w.Device).succeeds()
	w.call("clReleaseDevice device", w.Device).succeeds()
	w.call("clCreateSubDevices device properties entries list count", w.Device, w.words(cl.DEVICE_PARTITION_EQUALLY, 1, 0), 8, list, count).
		always(cl.INVALID_VALUE).common()
	w.call("clGetHostTimer device host", w.Device, new(uint64)).refuses(cl.INVALID_VALUE, with{"host": nil}).succeeds()
	w.call("clGetDeviceAndHostTimer device time host", w.Device, new(uint64), new(uint64)).
		refuses(cl.INVALID_VALUE, with{"time": nil}, with{"host": nil}).succeeds()
}

func TestContextClauses(t *testing.T) {
	w := newWorld(t)
	props := func(more ...any) with {
		return with{"properties": w.words(append([]any{cl.CONTEXT_PLATFORM, w.Platform}, append(more, 0)...)...)}
	}
	shared := func(a *attempt) *attempt {
		return a.refuses(cl.INVALID_VALUE, with{"user_data": 1}).
			refuses(cl.INVALID_PROPERTY, props(0x7777, 1), props(cl.CONTEXT_PLATFORM, w.Platform), props(cl.CONTEXT_INTEROP_USER_SYNC, 2))
	}
	valid := props()["properties"]
	makes[cl.Context](shared(w.call("clCreateContext properties count devices notify user_data ERR", valid, 1, w.words(w.Device), nil, nil)).
		refuses(cl.INVALID_VALUE, with{"count": 0}, with{"devices": nil}).
		refuses(cl.INVALID_DEVICE, with{"count": 2, "devices": w.words(w.Device, w.buffer)}))
	makes[cl.Context](shared(w.call("clCreateContextFromType properties type notify user_data ERR", valid, cl.DEVICE_TYPE_DEFAULT, nil, nil)).
		refuses(cl.INVALID_DEVICE_TYPE, with{"type": 1 << 20}).refuses(cl.DEVICE_NOT_FOUND, with{"type": cl.DEVICE_TYPE_CUSTOM}))
	w.call("clGetContextInfo context param INFO", w.Context, cl.CONTEXT_DEVICES).succeeds()
	w.call("clRetainContext context", w.Context).succeeds()
	w.call("clReleaseContext context", w.Context).succeeds()
	notify, data := cl.Notify(func() {})
	w.call("clSetContextDestructorCallback context notify data", w.Context, notify, data).
		refuses(cl.INVALID_VALUE, with{"notify": nil}).succeeds()
}

func TestQueueClauses(t *testing.T) {
	w := newWorld(t)
	const onDevice = cl.QUEUE_ON_DEVICE | cl.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE
	makes[cl.Queue](w.call("clCreateCommandQueue context device flags ERR", w.Context, w.Device, 0).
		refuses(cl.INVALID_VALUE, with{"flags": 1 << 20}))
	makes[cl.Queue](w.call("clCreateCommandQueueWithProperties context device list ERR", w.Context, w.Device, nil).
		refuses(cl.INVALID_QUEUE_PROPERTIES, with{"list": w.words(cl.QUEUE_PROPERTIES, onDevice, 0)}).
		refuses(cl.INVALID_VALUE, with{"list": w.words(0x7777, 1, 0)}, with{"list": w.words(cl.QUEUE_SIZE, 16, 0)},
			with{"list": w.words(cl.QUEUE_PROPERTIES, cl.QUEUE_ON_DEVICE_DEFAULT, 0)},
			with{"list": w.words(cl.QUEUE_PROPERTIES, 0, cl.QUEUE_PROPERTIES, 0, 0)}))
	w.call("clGetCommandQueueInfo queue param INFO", w.Queue, cl.QUEUE_DEVICE).
		refuses(cl.INVALID_COMMAND_QUEUE, with{"param": cl.QUEUE_SIZE}).succeeds()
	w.call("clSetCommandQueueProperty queue flags enable old", w.Queue, cl.QUEUE_PROFILING_ENABLE, 1, nil).
		refuses(cl.INVALID_VALUE, with{"flags": 1 << 20}).succeeds()
	w.call("clSetDefaultDeviceCommandQueue context device queue", w.Context, w.Device, uintptr(w.Queue)).always(cl.INVALID_OPERATION).common()
	for _, name := range []string{"clRetainCommandQueue", "clReleaseCommandQueue", "clFlush", "clFinish", "clEnqueueBarrier"} {
		w.call(name+" queue", w.Queue).succeeds()
	}
	w.call("clEnqueueMarkerWithWaitList queue WAIT", w.Queue).succeeds()
	w.call("clEnqueueBarrierWithWaitList queue WAIT", w.Queue).succeeds()
	marker := new(cl.Event)
	w.call("clEnqueueMarker queue event", w.Queue, marker).refuses(cl.INVALID_VALUE, with{"event": nil}).succeeds()
	w.Own(*marker, nil)
	w.call("clEnqueueWaitForEvents queue count events", w.Queue, 1, w.words(w.event)).
		refuses(cl.INVALID_VALUE, with{"count": 0}, with{"events": nil}).
		refuses(cl.INVALID_EVENT, with{"events": w.words(w.buffer)}).
		refuses(cl.INVALID_CONTEXT, with{"events": w.words(w.foreignEvent)}).succeeds()
	w.call("clEnqueueNativeKernel queue f args size count objects places WAIT", w.Queue, 1, nil, 0, 0, nil, nil).
		always(cl.INVALID_OPERATION).common()
	w.call("clEnqueueAcquireGLObjects queue count objects WAIT", w.Queue, 0, nil).always(cl.INVALID_OPERATION)
}

func TestEventClauses(t *testing.T) {
	w := newWorld(t)
	var plain, profiled, held cl.Event
	timed := w.NewQueue(cl.QUEUE_PROFILING_ENABLE)
	gate := makes[cl.Event](w.call("clCreateUserEvent context ERR", w.Context))
	require.NoError(t, w.Queue.Marker(cl.Signal(&plain)))
	require.NoError(t, timed.Marker(cl.Signal(&profiled)))
	require.NoError(t, timed.Marker(cl.After(gate), cl.Signal(&held)))
	for _, e := range []cl.Event{plain, profiled, held} {
		w.Own(e, nil)
	}
	w.call("clWaitForEvents count events", 2, w.words(plain, profiled)).
		refuses(cl.INVALID_VALUE, with{"count": 0}, with{"events": nil}).
		refuses(cl.INVALID_EVENT, with{"events": w.words(plain, w.buffer)}).
		refuses(cl.INVALID_CONTEXT, with{"events": w.words(plain, w.foreignEvent)}).succeeds()
	w.call("clGetEventInfo event param INFO", plain, cl.EVENT_COMMAND_TYPE).succeeds()
	w.call("clGetEventProfilingInfo event param INFO", profiled, cl.PROFILING_COMMAND_END).
		refuses(cl.PROFILING_INFO_NOT_AVAILABLE, with{"event": plain}, with{"event": w.event}, with{"event": held}).succeeds()
	w.call("clSetEventCallback event status notify data", plain, cl.COMPLETE, nil, nil).always(cl.INVALID_VALUE).common().
		refuses(cl.INVALID_VALUE, with{"status": cl.QUEUED, "notify": 1}, with{"status": -1, "notify": 1})
	w.call("clSetUserEventStatus event status", gate, cl.COMPLETE).
		refuses(cl.INVALID_EVENT, with{"event": plain}).refuses(cl.INVALID_VALUE, with{"status": cl.RUNNING}).
		refuses(cl.INVALID_OPERATION, with{"event": w.event}).succeeds()
	w.call("clRetainEvent event", plain).succeeds()
	w.call("clReleaseEvent event", plain).succeeds()
}

func TestSamplerClauses(t *testing.T) {
	w := newWorld(t)
	sampler := makes[cl.Sampler](w.call("clCreateSampler context normalized addressing filter ERR", w.Context, 1, cl.ADDRESS_REPEAT, cl.FILTER_LINEAR).
		refuses(cl.INVALID_VALUE, with{"addressing": cl.FILTER_LINEAR}, with{"filter": cl.ADDRESS_REPEAT}))
	makes[cl.Sampler](w.call("clCreateSamplerWithProperties context list ERR", w.Context, nil).
		refuses(cl.INVALID_VALUE, with{"list": w.words(0x7777, 1, 0)}, with{"list": w.words(cl.SAMPLER_FILTER_MODE, 1, 0)},
			with{"list": w.words(cl.SAMPLER_NORMALIZED_COORDS, 2, 0)},
			with{"list": w.words(cl.SAMPLER_NORMALIZED_COORDS, 1, cl.SAMPLER_NORMALIZED_COORDS, 1, 0)}))
	w.call("clGetSamplerInfo sampler param INFO", sampler, cl.SAMPLER_FILTER_MODE).succeeds()
	w.call("clRetainSampler sampler", sampler).succeeds()
	w.call("clReleaseSampler sampler", sampler).succeeds()
}

func TestErrorsAreExplainedInTheLog(t *testing.T) {
	result := harness.InChild(t, []string{"SCORIA_LOG=error"}, func() {
		s := harness.Open(t)
		_, err := s.Context.CreateBuffer(cl.MEM_READ_ONLY|cl.MEM_WRITE_ONLY, 4, nil)
		require.ErrorIs(t, err, cl.INVALID_VALUE)
	})
	assert.Contains(t, result.Stderr,
		"clCreateBuffer: CL_INVALID_VALUE: the flags CL_MEM_WRITE_ONLY|CL_MEM_READ_ONLY exclude each other (context=0x")
}
