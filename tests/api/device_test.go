package api

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
	"scoria/tools/cl"
)

func TestVulkanFailuresBecomeErrorsOrFailedEvents(t *testing.T) {
	env, host := append(hosts.FailingLoader(t), "SCORIA_PROFILE=minimal"), hosts.Build(t, "vulkan_fails")
	t.Run("out of memory", func(t *testing.T) { hosts.Run(t, env, host) })
	for _, submission := range []string{"0", "2", "3"} {
		t.Run("lost at "+submission, func(t *testing.T) { hosts.Run(t, env, host, submission) })
	}
}

func TestProfileLowersLimitsAndSplitsLaunches(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_PROFILE=minimal"}, func() {
		s := harness.Open(t)
		assert.EqualValues(t, 128, harness.Info[uint64](s, s.Device, cl.DEVICE_MAX_WORK_GROUP_SIZE))
		assert.NotContains(t, harness.InfoString(s, s.Device, cl.DEVICE_EXTENSIONS), "cl_khr_fp64")

		const groups = 70000
		kernel := s.Kernel("kernel void k(global uint *p) { p[get_global_id(0)] = get_group_id(0) + get_num_groups(0); }", "")
		out := harness.Zeros[uint32](s, groups)
		s.Launch(kernel, cl.Global(groups).In(1), out)
		for i, got := range harness.Read[uint32](s, out) {
			require.EqualValues(t, i+groups, got)
		}
	})
}

func TestBoundsCheckNamesTheAccessAndSuppressesIt(t *testing.T) {
	result := harness.InChild(t, []string{"SCORIA_FEATURES=+bounds-check"}, func() {
		s := harness.Open(t)
		kernel := s.Kernel("kernel void fill(int k, global int *p) {\n  p[get_global_id(0)] = k;\n}", "")
		small, neighbour := harness.Zeros[int32](s, 64), harness.Zeros[int32](s, 1)
		s.Launch(kernel, cl.Global(65).In(1), cl.Value(int32(7)), small)
		assert.EqualValues(t, 7, harness.Read[int32](s, small)[63])
		assert.Equal(t, []int32{0}, harness.Read[int32](s, neighbour))
	})
	assert.Regexp(t, `:2\b.*kernel fill, work-item \(64, 0, 0\): byte 256 is outside the buffer of argument 1`, result.Stderr)
}

func TestSmallDevicesReportTheEmbeddedProfile(t *testing.T) {
	s := harness.Open(t)
	profile := harness.InfoString(s, s.Device, cl.DEVICE_PROFILE)
	if harness.Info[uint64](s, s.Device, cl.DEVICE_LOCAL_MEM_SIZE) < 32<<10 {
		assert.Equal(t, "EMBEDDED_PROFILE", profile)
	}
	macros := harness.Compute[int32](s, `kernel void k(global int *out) {
		#if defined __EMBEDDED_PROFILE__ && defined cles_khr_int64
		*out = 1;
		#endif
	}`, 1)
	assert.Equal(t, map[int32]string{0: "FULL_PROFILE", 1: "EMBEDDED_PROFILE"}[macros[0]], profile)
}

func TestADeviceWithoutACompilerReportsTheEmbeddedProfile(t *testing.T) {
	env := []string{"SCORIA_PROFILE=", "SCORIA_COMPILER=clspv", "SCORIA_CLSPV=" + filepath.Join(t.TempDir(), "absent")}
	harness.InChild(t, env, func() {
		s := harness.Open(t)
		assert.Zero(t, harness.Info[uint32](s, s.Device, cl.DEVICE_COMPILER_AVAILABLE))
		assert.Equal(t, "EMBEDDED_PROFILE", harness.InfoString(s, s.Device, cl.DEVICE_PROFILE))
	})
}
