package api

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func TestDeviceAnswersExactlyTheQueriesOfItsVersionAndExtensions(t *testing.T) {
	s := harness.Open(t)
	// A value may have several names, and is answered if any of them is due.
	due := map[uint64]bool{cl.DEVICE_HALF_FP_CONFIG: true}
	for _, q := range cl.DeviceQueries {
		core := strings.HasPrefix(q.Origin, "CL_VERSION_") && q.Origin <= "CL_VERSION_3_0"
		due[q.Value] = due[q.Value] || core || s.Device.Has(q.Origin)
	}
	for _, q := range cl.DeviceQueries {
		if _, err := s.Device.Query().Get(uint32(q.Value), nil); due[q.Value] {
			assert.NoError(t, err, q.Name)
		} else {
			assert.ErrorIs(t, err, cl.INVALID_VALUE, q.Name)
		}
	}
	// NVIDIA's, AMD's and Intel's device attributes.
	for _, span := range [][2]uint32{{0x4000, 0x400a}, {0x4030, 0x404c}, {0x4250, 0x4256}} {
		for name := span[0]; name <= span[1]; name++ {
			_, err := s.Device.Query().Get(name, nil)
			assert.ErrorIs(t, err, cl.INVALID_VALUE, "%#x", name)
		}
	}
}

func TestDeviceFiguresAreBelievable(t *testing.T) {
	s := harness.Open(t)
	assert.Equal(t, "Scoria", harness.InfoString(s, s.Platform, cl.PLATFORM_NAME))
	assert.Equal(t, "Scoria", harness.InfoString(s, s.Device, cl.DEVICE_VENDOR))
	for _, name := range []uint32{cl.DEVICE_MAX_COMPUTE_UNITS, cl.DEVICE_MAX_CLOCK_FREQUENCY, cl.DEVICE_GLOBAL_MEM_CACHELINE_SIZE} {
		assert.NotZero(t, harness.Info[uint32](s, s.Device, name), "%#x", name)
	}
	assert.LessOrEqual(t, harness.Info[uint64](s, s.Device, cl.DEVICE_MAX_MEM_ALLOC_SIZE), harness.Info[uint64](s, s.Device, cl.DEVICE_GLOBAL_MEM_SIZE))
	var versioned []string
	for _, n := range must(cl.InfoSlice[cl.NameVersion](s.Device, cl.DEVICE_EXTENSIONS_WITH_VERSION))(t) {
		versioned = append(versioned, n.Name())
	}
	assert.Equal(t, strings.Fields(harness.InfoString(s, s.Device, cl.DEVICE_EXTENSIONS)), versioned)
}

func TestSubBufferInheritsFlags(t *testing.T) {
	w := newWorld(t)
	const flags = cl.MEM_READ_ONLY | cl.MEM_HOST_WRITE_ONLY | cl.MEM_ALLOC_HOST_PTR
	parent := w.newBuffer(flags)
	sub := w.subBuffer(parent, 512, 8)
	for name, want := range map[uint32]uint64{cl.MEM_FLAGS: flags, cl.MEM_OFFSET: 512, cl.MEM_SIZE: 8, cl.MEM_ASSOCIATED_MEMOBJECT: uint64(parent)} {
		assert.Equal(t, want, harness.Info[uint64](w.Session, sub, name), "%#x", name)
	}
}

func TestKernelQueries(t *testing.T) {
	s := harness.Open(t)
	k := s.Kernel(`kernel __attribute__((reqd_work_group_size(2, 3, 1)))
		void k(global const float *restrict in, local int *scratch, write_only image2d_t out) {
			local float4 tile[8];
			tile[get_local_id(0)] = in[0];
			barrier(CLK_LOCAL_MEM_FENCE);
			write_imagef(out, (int2)(0), tile[*scratch]);
		}`, "-cl-kernel-arg-info")
	require.NoError(t, k.SetArg(1, cl.Local(1000)))
	assert.GreaterOrEqual(t, harness.Info[uint64](s, k.WorkGroupInfo(s.Device), cl.KERNEL_LOCAL_MEM_SIZE), uint64(1000+8*16))
	assert.Equal(t, [3]uint64{2, 3, 1}, harness.Info[[3]uint64](s, k.WorkGroupInfo(s.Device), cl.KERNEL_COMPILE_WORK_GROUP_SIZE))
	assert.Equal(t, "float*", harness.InfoString(s, k.ArgInfo(0), cl.KERNEL_ARG_TYPE_NAME))
	assert.EqualValues(t, cl.KERNEL_ARG_TYPE_CONST|cl.KERNEL_ARG_TYPE_RESTRICT, harness.Info[uint64](s, k.ArgInfo(0), cl.KERNEL_ARG_TYPE_QUALIFIER))
	assert.EqualValues(t, cl.KERNEL_ARG_ADDRESS_LOCAL, harness.Info[uint32](s, k.ArgInfo(1), cl.KERNEL_ARG_ADDRESS_QUALIFIER))
	assert.EqualValues(t, cl.KERNEL_ARG_ACCESS_WRITE_ONLY, harness.Info[uint32](s, k.ArgInfo(2), cl.KERNEL_ARG_ACCESS_QUALIFIER))
}

func TestBuildStatesAndBinaryTypes(t *testing.T) {
	w := newWorld(t)
	state := func(p cl.Program) [2]int32 {
		info := p.BuildInfo(w.Device)
		return [2]int32{harness.Info[int32](w.Session, info, cl.PROGRAM_BUILD_STATUS), harness.Info[int32](w.Session, info, cl.PROGRAM_BINARY_TYPE)}
	}
	caller := w.source("int f(void); kernel void k(global int *p) { *p = f(); }")
	assert.Equal(t, [2]int32{cl.BUILD_NONE, cl.PROGRAM_BINARY_TYPE_NONE}, state(caller))
	require.NoError(t, caller.Compile("", nil))
	assert.Equal(t, [2]int32{cl.BUILD_SUCCESS, cl.PROGRAM_BINARY_TYPE_COMPILED_OBJECT}, state(caller))

	failed, err := w.Context.Link("", caller)
	require.ErrorIs(t, err, cl.LINK_PROGRAM_FAILURE)
	w.Own(failed, nil)
	assert.Equal(t, [2]int32{cl.BUILD_ERROR, cl.PROGRAM_BINARY_TYPE_NONE}, state(failed))
	assert.NotEmpty(t, must(failed.Log(w.Device))(t))

	library, err := w.Context.Link("-create-library", w.object("int f(void) { return 42; }"))
	w.Own(library, err)
	assert.Equal(t, [2]int32{cl.BUILD_SUCCESS, cl.PROGRAM_BINARY_TYPE_LIBRARY}, state(library))
	linked, err := w.Context.Link("", caller, library)
	w.Own(linked, err)
	out := harness.Zeros[int32](w.Session, 1)
	w.Launch(w.KernelOf(linked, "k"), cl.Global(1), out)
	assert.Equal(t, []int32{42}, harness.Read[int32](w.Session, out))
}

func TestDefaultGroupsOfAPrimeGlobalSize(t *testing.T) {
	const prime = 65537
	s := harness.Open(t)
	ones := slices.Repeat([]uint32{1}, prime)
	assert.Equal(t, ones, harness.Compute[uint32](s, "kernel void k(global uint *p) { p[get_global_id(0)] += 1; }", prime),
		"each work-item runs once")
	assert.Equal(t, ones, harness.Compute[uint32](s, "kernel void k(global uint *p) { p[get_global_id(0)] = get_local_size(0); }", prime),
		"a kernel that can tell gets uniform groups")
}
