package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// assertOffers checks that each extension is listed and is a macro, or neither.
func assertOffers(s *harness.Session, want map[string]bool) {
	s.T.Helper()
	listed := strings.Fields(harness.InfoString(s, s.Device, cl.DEVICE_EXTENSIONS))
	var source strings.Builder
	for name, offered := range want {
		wrong := "#ifdef "
		if offered {
			assert.Contains(s.T, listed, name)
			wrong = "#ifndef "
		} else {
			assert.NotContains(s.T, listed, name)
		}
		source.WriteString(wrong + name + "\n#error " + name + "\n#endif\n")
	}
	s.Program(source.String(), "-cl-std=CL3.0")
}

func TestNamesThatMisleadProgramsAreNotListed(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_DEVICE_NAME=Any"}, func() {
		assertOffers(harness.Open(t), map[string]bool{
			"cl_intel_subgroups": false, "cl_khr_subgroups": false, "cl_qcom_reqd_sub_group_size": false,
			"cl_intel_required_subgroup_size": true, "cl_khr_subgroup_shuffle": true,
		})
	})
}

func TestTheUserChoosesNames(t *testing.T) {
	env := []string{
		"SCORIA_PLATFORM_NAME=A platform", "SCORIA_PLATFORM_VENDOR=Its maker", "SCORIA_PLATFORM_VERSION=OpenCL 2.1 P",
		"SCORIA_DEVICE_NAME=Adreno (TM) 650", "SCORIA_DEVICE_VENDOR=Another maker", "SCORIA_DEVICE_VERSION=OpenCL 2.0 D",
		"SCORIA_DRIVER_VERSION=9.9",
	}
	harness.InChild(t, env, func() {
		s := harness.Open(t)
		for query, want := range map[uint32]string{cl.PLATFORM_NAME: "A platform", cl.PLATFORM_VENDOR: "Its maker", cl.PLATFORM_VERSION: "OpenCL 2.1 P"} {
			assert.Equal(t, want, harness.InfoString(s, s.Platform, query))
		}
		for query, want := range map[uint32]string{
			cl.DEVICE_NAME: "Adreno (TM) 650", cl.DEVICE_VENDOR: "Another maker", cl.DEVICE_VERSION: "OpenCL 2.0 D", cl.DRIVER_VERSION: "9.9",
		} {
			assert.Equal(t, want, harness.InfoString(s, s.Device, query))
		}
		assert.EqualValues(t, 2<<22|1<<12, harness.Info[uint32](s, s.Platform, cl.PLATFORM_NUMERIC_VERSION))
		assert.EqualValues(t, 2<<22, harness.Info[uint32](s, s.Device, cl.DEVICE_NUMERIC_VERSION))
		assertOffers(s, map[string]bool{"cl_qcom_reqd_sub_group_size": true, "cl_intel_required_subgroup_size": false})
	})
}

func TestTheUserAddsAndHidesExtensions(t *testing.T) {
	const choices = "+cl_khr_subgroups, cl_intel_subgroups,-cl_khr_fp64 -cl_khr_semaphore,+cl_khr_gl_sharing,-cl_khr_typo"
	child := harness.InChild(t, []string{"SCORIA_EXTENSIONS=" + choices}, func() {
		platforms, err := cl.Platforms()
		assert.NoError(t, err)
		early, err := cl.InfoString(platforms[0], cl.PLATFORM_EXTENSIONS)
		assert.NoError(t, err)
		assert.Contains(t, early, "cl_khr_command_buffer")
		assert.NotContains(t, early, "cl_khr_semaphore")

		s := harness.Open(t)
		assertOffers(s, map[string]bool{
			"cl_khr_subgroups": true, "cl_intel_subgroups": true, "cl_intel_subgroups_short": true,
			"cl_khr_fp64": false, "__opencl_c_fp64": false, "cl_khr_semaphore": false, "cl_khr_gl_sharing": false,
		})
		assert.Zero(t, harness.Info[uint64](s, s.Device, cl.DEVICE_DOUBLE_FP_CONFIG))
		assert.Zero(t, harness.Info[uint32](s, s.Device, cl.DEVICE_SUB_GROUP_INDEPENDENT_FORWARD_PROGRESS))
	})
	assert.Contains(t, child.Stderr, `ignoring "cl_khr_gl_sharing"`)
	assert.Contains(t, child.Stderr, `ignoring "-cl_khr_typo"`)
	assert.Equal(t, 2, strings.Count(child.Stderr, "ignoring"))
}
