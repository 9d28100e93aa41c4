package api

import (
	"bytes"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// querySubjects gives each query function the arguments that precede param_name.
func querySubjects(w *world) map[string][]any {
	p := w.Program("kernel void k(global int *p) { *p = 1; }", "-cl-kernel-arg-info")
	k := w.KernelOf(p, "k")
	sampler, err := w.Context.CreateSamplerWithProperties(cl.SAMPLER_FILTER_MODE, cl.FILTER_NEAREST)
	w.Own(sampler, err)
	format := cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT8}
	image, err := w.Context.CreateImage(0, format, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 1, Height: 1}, nil)
	w.Own(image, err)
	pipe, err := w.Context.CreatePipe(1, 1)
	w.Own(pipe, err)
	var marked cl.Event
	require.NoError(w.t, w.NewQueue(cl.QUEUE_PROFILING_ENABLE).Marker(cl.Signal(&marked)))
	w.Own(marked, cl.Wait(marked))
	commands := w.do("clCreateCommandBufferKHR count queues list ERR", 1, w.words(w.Queue), nil)
	w.t.Cleanup(func() { w.do("clReleaseCommandBufferKHR commands", commands) })
	return map[string][]any{
		"clGetPlatformInfo": {w.Platform}, "clGetDeviceInfo": {w.Device}, "clGetContextInfo": {w.Context},
		"clGetCommandQueueInfo": {w.Queue}, "clGetMemObjectInfo": {w.buffer}, "clGetImageInfo": {image},
		"clGetSamplerInfo": {sampler}, "clGetProgramInfo": {p}, "clGetProgramBuildInfo": {p, w.Device},
		"clGetKernelInfo": {k}, "clGetKernelArgInfo": {k, 0}, "clGetKernelWorkGroupInfo": {k, w.Device},
		"clGetKernelSubGroupInfo": {k, w.Device}, "clGetEventInfo": {marked}, "clGetEventProfilingInfo": {marked},
		"clGetSemaphoreInfoKHR": {w.newSemaphore()}, "clGetCommandBufferInfoKHR": {commands},
		"clGetPipeInfo": {pipe}, "clGetImageRequirementsInfoEXT": {w.Context, nil, 0, &format, &cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Width: 1, Height: 1, Depth: 1}},
	}
}

// mayBeRefused reports whether a query depends on a version, an extension or a kind of object.
func mayBeRefused(s *harness.Session, r cl.Result) bool {
	switch r.Function {
	case "clGetPlatformInfo", "clGetDeviceInfo":
		return true
	case "clGetKernelSubGroupInfo":
		return harness.Info[uint32](s, s.Device, cl.DEVICE_MAX_NUM_SUB_GROUPS) == 0
	}
	return slices.Contains([]uint32{cl.QUEUE_SIZE, cl.KERNEL_GLOBAL_WORK_SIZE, cl.MEM_DEVICE_ADDRESS_EXT, cl.IMAGE_REQUIREMENTS_MAX_ARRAY_SIZE_EXT}, r.Param)
}

func TestEveryQueryHasTheSizeOfItsType(t *testing.T) {
	w := newWorld(t)
	subjects := querySubjects(w)
	for _, r := range cl.Results {
		subject, known := subjects[r.Function]
		require.True(t, known, r.Function)
		args := w.words(append(slices.Clone(subject), r.Param)...)
		if r.Function == "clGetKernelSubGroupInfo" {
			args = append(args, w.words(wordSize, w.words(1))...)
		}
		size := new(int)
		get := func(room int, value []byte) error {
			return w.function(r.Function).Call(append(args, w.words(room, value, size)...)...)
		}
		err := get(r.Size*max(r.Count, 1), nil)
		if err != nil && mayBeRefused(w.Session, r) {
			continue
		}
		require.NoError(t, err, r.Name)
		if r.Count > 0 {
			assert.Equal(t, r.Size*r.Count, *size, r.Name)
		}
		assert.Zero(t, *size%r.Size, r.Name)

		room, guard := *size, bytes.Repeat([]byte{0xa5}, 8)
		value := append(make([]byte, room), guard...)
		require.NoError(t, get(room, value), r.Name)
		assert.Equal(t, guard, value[room:], r.Name)
	}
}
