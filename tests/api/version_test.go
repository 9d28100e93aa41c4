package api

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

const versionKernel = "kernel void k(global int *out) { out[0] = __OPENCL_VERSION__; out[1] = __OPENCL_C_VERSION__; }"

func checkVersion(s *harness.Session, minor int32) {
	assert.Regexp(s.T, `^OpenCL 3\.1 \S`, harness.InfoString(s, s.Platform, cl.PLATFORM_VERSION))
	assert.Regexp(s.T, fmt.Sprintf(`^OpenCL 3\.%d \S`, minor), harness.InfoString(s, s.Device, cl.DEVICE_VERSION))
	assert.Equal(s.T, fmt.Sprintf("3.%d.0", minor), harness.Info[cl.Version](s, s.Device, cl.DEVICE_NUMERIC_VERSION).String())
	assert.Equal(s.T, []int32{300 + 10*minor, 120}, harness.Compute[int32](s, versionKernel, 2))
}

func TestDeviceHasOpenCL31(t *testing.T) {
	s := harness.Open(t)
	checkVersion(s, 1)
	out := harness.Zeros[int32](s, 2)
	s.Launch(s.Kernel(versionKernel, "-cl-std=CL3.1"), cl.Global(1), out)
	assert.Equal(t, []int32{310, 310}, harness.Read[int32](s, out))
}

func TestDeviceThatLacksAPartOf31Reports30(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_EXTENSIONS=-cl_khr_subgroup_rotate"}, func() {
		s := harness.Open(t)
		checkVersion(s, 0)
		program, err := s.Context.CreateProgram(versionKernel)
		s.Own(program, err)
		require.ErrorIs(t, program.Build("-cl-std=CL3.1"), cl.BUILD_PROGRAM_FAILURE)
	})
}

func TestLocalArgumentMayBeEmpty(t *testing.T) {
	const source = "kernel void k(global int *out, local int *spare, int n) { if (n) spare[0] = n; *out = n ? spare[n - 1] : 7; }"
	assert.Equal(t, []int32{7}, harness.Compute[int32](harness.Open(t), source, 1, cl.Local(0), cl.Value(int32(0))))
}
