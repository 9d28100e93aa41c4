package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

const clauseKernels = `
kernel void plain(global int *p) { p[0] = 1; }
kernel __attribute__((reqd_work_group_size(4, 1, 1))) void sized(global int *p) { p[0] = 1; }
kernel void scratch(local int *l, global int *p) { l[0] = p[0]; barrier(CLK_LOCAL_MEM_FENCE); p[1] = l[p[2]]; }
kernel void mixed(global int *p, int n, local int *l, read_only image2d_t in, write_only image2d_t out, sampler_t s) {}`

func (w *world) source(text string) cl.Program {
	p, err := w.Context.CreateProgram(text)
	w.Own(p, err)
	return p
}

func (w *world) object(text string) cl.Program {
	p := w.source(text)
	require.NoError(w.t, p.Compile("", nil))
	return p
}

func buildClauses(a *attempt) *attempt {
	return a.refuses(cl.INVALID_VALUE, with{"count": 1}, with{"devices": a.words(a.Device)}, with{"user_data": 1}).
		refuses(cl.INVALID_DEVICE, with{"count": 1, "devices": a.words(a.buffer)})
}

func TestProgramCreationClauses(t *testing.T) {
	w := newWorld(t)
	makes[cl.Program](w.call("clCreateProgramWithSource context count strings lengths ERR", w.Context, 2, w.words("a", "b"), nil).
		refuses(cl.INVALID_VALUE, with{"count": 0}, with{"strings": nil}, with{"strings": w.words("a", nil)}))
	binaries, err := w.Program(clauseKernels, "").Binaries()
	require.NoError(t, err)
	binary, status := binaries[0], new(cl.Code)
	load := w.call("clCreateProgramWithBinary context count devices lengths binaries status ERR",
		w.Context, 1, w.words(w.Device), w.words(len(binary)), w.words(binary), status).
		refuses(cl.INVALID_DEVICE, with{"devices": w.words(w.buffer)}).
		refuses(cl.INVALID_VALUE, with{"count": 0}, with{"devices": nil}, with{"lengths": nil}, with{"binaries": nil},
			with{"binaries": w.words(nil)}, with{"lengths": w.words(0)})
	assert.Equal(t, cl.INVALID_VALUE, *status)
	load.refuses(cl.INVALID_BINARY, with{"lengths": w.words(len(binary) - 1)})
	assert.Equal(t, cl.INVALID_BINARY, *status)
	makes[cl.Program](load)
	assert.Equal(t, cl.SUCCESS, *status)
	w.call("clCreateProgramWithBuiltInKernels context count devices names ERR", w.Context, 1, w.words(w.Device), "a").
		always(cl.INVALID_VALUE).common().refuses(cl.INVALID_DEVICE, with{"devices": w.words(w.buffer)})
	w.call("clCreateProgramWithIL context il length ERR", w.Context, "not a SPIR-V module!", 20).
		always(cl.INVALID_VALUE).common().refuses(cl.INVALID_VALUE, with{"il": nil}, with{"length": 0})
}

func TestBuildClauses(t *testing.T) {
	w := newWorld(t)
	attached, broken := w.Program(clauseKernels, ""), w.source("syntax error")
	w.KernelOf(attached, "plain")
	binaries, err := attached.Binaries()
	require.NoError(t, err)
	loaded, err := w.Context.CreateProgramWithBinary(w.Device, binaries[0])
	w.Own(loaded, err)
	object := w.object(clauseKernels)
	linked := makes[cl.Program](buildClauses(w.call("clLinkProgram context count devices options inputs programs notify user_data ERR",
		w.Context, 0, nil, nil, 1, w.words(object), nil, nil)).
		refuses(cl.INVALID_VALUE, with{"inputs": 0}, with{"programs": nil}).
		refuses(cl.INVALID_PROGRAM, with{"programs": w.words(w.buffer)}).
		refuses(cl.INVALID_CONTEXT, with{"context": w.other.Context}).
		refuses(cl.INVALID_LINKER_OPTIONS, with{"options": "-no-such-option"}).
		refuses(cl.INVALID_OPERATION, with{"programs": w.words(broken)}, with{"inputs": 2, "programs": w.words(object, broken)}))
	buildClauses(w.call("clBuildProgram program count devices options notify user_data", w.source(clauseKernels), 0, nil, nil, nil, nil)).
		refuses(cl.INVALID_BUILD_OPTIONS, with{"options": "-no-such-option"}).refuses(cl.BUILD_PROGRAM_FAILURE, with{"program": broken}).
		refuses(cl.INVALID_OPERATION, with{"program": attached}, with{"program": linked}).succeeds()
	header := w.words(w.source("int f(void);"))
	buildClauses(w.call("clCompileProgram program count devices options headers programs names notify user_data",
		w.source(`#include "f.h"`), 0, nil, nil, 1, header, w.words("f.h"), nil, nil)).
		refuses(cl.INVALID_VALUE, with{"headers": 0}, with{"programs": nil}, with{"names": nil}, with{"names": w.words(nil)}).
		refuses(cl.INVALID_CONTEXT, with{"programs": w.words(w.other.Program(" ", ""))}).
		refuses(cl.INVALID_COMPILER_OPTIONS, with{"options": "-no-such-option"}).refuses(cl.COMPILE_PROGRAM_FAILURE, with{"program": broken}).
		refuses(cl.INVALID_OPERATION, with{"program": attached}, with{"program": loaded}).succeeds()
	w.call("clGetProgramInfo program param INFO", attached, cl.PROGRAM_KERNEL_NAMES).
		refuses(cl.INVALID_PROGRAM_EXECUTABLE, with{"program": broken}, with{"program": object, "param": cl.PROGRAM_NUM_KERNELS}).
		refuses(cl.INVALID_VALUE, with{"param": cl.PROGRAM_BINARIES, "room": 4}).succeeds()
	w.call("clGetProgramBuildInfo program device param INFO", broken, w.Device, cl.PROGRAM_BUILD_LOG).succeeds()
	w.call("clSetProgramReleaseCallback program notify data", attached, 1, nil).always(cl.INVALID_OPERATION).common()
	w.call("clSetProgramSpecializationConstant program id size value", attached, 1, 4, new(int32)).always(cl.INVALID_PROGRAM)
	w.call("clRetainProgram program", attached).succeeds()
	w.call("clReleaseProgram program", attached).succeeds()
}

func TestKernelClauses(t *testing.T) {
	w := newWorld(t)
	p, unbuilt := w.Program(clauseKernels, "-cl-kernel-arg-info"), w.source(clauseKernels)
	k := makes[cl.Kernel](w.call("clCreateKernel program name ERR", p, "mixed").
		refuses(cl.INVALID_VALUE, with{"name": nil}).refuses(cl.INVALID_KERNEL_NAME, with{"name": "absent"}).
		refuses(cl.INVALID_PROGRAM_EXECUTABLE, with{"program": unbuilt}))
	w.call("clCreateKernelsInProgram program entries list count", p, 0, nil, new(uint32)).
		refuses(cl.INVALID_VALUE, with{"entries": 3, "list": make([]uintptr, 3)}).
		refuses(cl.INVALID_PROGRAM_EXECUTABLE, with{"program": unbuilt}).succeeds()
	makes[cl.Kernel](w.call("clCloneKernel kernel ERR", k))
	arg := func(index int, value any) with { return with{"index": index, "value": w.words(value)} }
	solid := newImage(w.Session, 0, rgba8, cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE3D, Width: 2, Height: 2, Depth: 2}, nil)
	foreignSampler, err := w.other.Context.CreateSampler(false, cl.ADDRESS_NONE, cl.FILTER_NEAREST)
	w.Own(foreignSampler, err)
	w.call("clSetKernelArg kernel index size value", k, 0, wordSize, w.words(w.buffer)).
		refuses(cl.INVALID_ARG_INDEX, with{"index": 6}).
		refuses(cl.INVALID_ARG_SIZE, with{"size": 4}, with{"index": 1}, with{"index": 5, "size": 4}).
		refuses(cl.INVALID_ARG_VALUE, with{"index": 1, "size": 4, "value": nil}, with{"index": 2},
			arg(3, w.square(cl.MEM_WRITE_ONLY)), arg(4, w.square(cl.MEM_READ_ONLY))).
		refuses(cl.INVALID_MEM_OBJECT, arg(0, w.event), arg(0, 12345), arg(0, solid), arg(3, w.buffer), arg(3, nil),
			with{"index": 3, "value": nil}, arg(3, solid)).
		refuses(cl.INVALID_CONTEXT, arg(0, harness.Zeros[byte](w.other, 1)), arg(5, foreignSampler)).
		refuses(cl.INVALID_SAMPLER, arg(5, w.buffer), with{"index": 5, "value": nil}).succeeds()
	w.call("clGetKernelInfo kernel param INFO", k, cl.KERNEL_FUNCTION_NAME).succeeds()
	w.call("clGetKernelArgInfo kernel index param INFO", k, 0, cl.KERNEL_ARG_TYPE_NAME).refuses(cl.INVALID_ARG_INDEX, with{"index": 6}).
		refuses(cl.KERNEL_ARG_INFO_NOT_AVAILABLE, with{"kernel": w.Kernel(appendDigit, "")}).succeeds()
	w.call("clGetKernelWorkGroupInfo kernel device param INFO", k, nil, cl.KERNEL_WORK_GROUP_SIZE).
		refuses(cl.INVALID_DEVICE, with{"device": w.buffer}).refuses(cl.INVALID_VALUE, with{"param": cl.KERNEL_GLOBAL_WORK_SIZE}).succeeds()
	subgroups := w.call("clGetKernelSubGroupInfo kernel device param size input INFO", k, nil, cl.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE, wordSize, w.words(8))
	if w.Device.Has("__opencl_c_subgroups") {
		subgroups.refuses(cl.INVALID_VALUE, with{"input": nil}, with{"size": 4}, with{"size": 4 * wordSize}).succeeds()
	} else {
		subgroups.always(cl.INVALID_OPERATION)
	}
	w.call("clRetainKernel kernel", k).succeeds()
	w.call("clReleaseKernel kernel", k).succeeds()
}

func TestLaunchClauses(t *testing.T) {
	w := newWorld(t)
	p := w.Program(clauseKernels, "")
	plain, sized, scratch, unset, stale := w.KernelOf(p, "plain"), w.KernelOf(p, "sized"), w.KernelOf(p, "scratch"), w.KernelOf(p, "plain"), w.KernelOf(p, "plain")
	gone, err := w.Context.CreateBuffer(0, 4, nil)
	require.NoError(t, err)
	require.NoError(t, plain.SetArgs(w.buffer))
	require.NoError(t, sized.SetArgs(w.buffer))
	require.NoError(t, scratch.SetArgs(cl.Local(1<<30), w.buffer))
	require.NoError(t, stale.SetArgs(gone))
	require.NoError(t, gone.Release())
	limits, err := cl.InfoSlice[uint64](w.Device, cl.DEVICE_MAX_WORK_ITEM_SIZES)
	require.NoError(t, err)
	widest := w.words(limits[0], limits[1], limits[2])
	shared := func(a *attempt) *attempt {
		return a.refuses(cl.INVALID_CONTEXT, with{"queue": w.other.Queue}).
			refuses(cl.INVALID_KERNEL_ARGS, with{"kernel": unset}, with{"kernel": stale}).
			refuses(cl.OUT_OF_RESOURCES, with{"kernel": scratch})
	}
	shared(w.call("clEnqueueNDRangeKernel queue kernel dims offset global local WAIT", w.Queue, plain, 1, nil, w.words(8), nil)).
		refuses(cl.INVALID_WORK_DIMENSION, with{"dims": 0}, with{"dims": 4}).
		refuses(cl.INVALID_GLOBAL_OFFSET, with{"offset": w.words(huge)}).
		refuses(cl.INVALID_GLOBAL_WORK_SIZE, with{"dims": 2, "global": w.words(1<<40, 1<<40)}).
		refuses(cl.INVALID_WORK_ITEM_SIZE, with{"global": w.words(limits[0] + 1), "local": w.words(limits[0] + 1)}).
		refuses(cl.INVALID_WORK_GROUP_SIZE, with{"local": w.words(3)}, with{"local": w.words(0)}, with{"kernel": sized, "local": w.words(2)},
			with{"kernel": sized, "global": w.words(6)}, with{"dims": 3, "global": widest, "local": widest}).succeeds()
	shared(w.call("clEnqueueTask queue kernel WAIT", w.Queue, plain)).refuses(cl.INVALID_WORK_GROUP_SIZE, with{"kernel": sized}).succeeds()
	w.call("clGetKernelSuggestedLocalWorkSizeKHR queue kernel dims offset global local", w.Queue, plain, 1, nil, w.words(8), w.words(0)).
		refuses(cl.INVALID_WORK_DIMENSION, with{"dims": 4}).refuses(cl.INVALID_VALUE, with{"local": nil}).
		refuses(cl.INVALID_GLOBAL_WORK_SIZE, with{"global": nil}, with{"global": w.words(0)}).succeeds()
}
