package codegen

import (
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// probesRun returns the probes that a log at the level info tells of.
func probesRun(log string) (names []string) {
	for _, match := range regexp.MustCompile(`probe ([\w-]+):`).FindAllStringSubmatch(log, -1) {
		names = append(names, match[1])
	}
	return names
}

// unsettled has no profile or switch that would decide a feature in place of its probe.
func unsettled(cache string) []string {
	return []string{"SCORIA_LOG=info", "SCORIA_PROFILE=", "SCORIA_FEATURES=", "SCORIA_CACHE_DIR=" + cache}
}

func TestAKernelThatNeedsNoAnswerRunsNoProbe(t *testing.T) {
	result := harness.InChild(t, unsettled("off"), func() {
		s := harness.Open(t)
		got := harness.Compute[int32](s, "kernel void k(global int *out) { out[get_global_id(0)] = get_global_id(0) * 3; }", 2)
		assert.Equal(t, []int32{0, 3}, got)
	})
	assert.Contains(t, result.Stderr, "device 0:")
	assert.Empty(t, probesRun(result.Stderr))
}

func TestAVerdictServesLaterProcesses(t *testing.T) {
	cache := t.TempDir()
	divide := func(t *testing.T, dividend string) []string {
		result := harness.InChild(t, unsettled(cache), func() {
			s := harness.Open(t)
			kernel := s.Kernel("kernel void k(global float *p) { *p = "+dividend+" / *p; }", "")
			value := harness.Buffer(s, []float32{4})
			s.Launch(kernel, cl.Global(1), value)
			assert.InDelta(t, 2, harness.Read[float32](s, value)[0], 1e-6)
		})
		return probesRun(result.Stderr)
	}
	t.Run("first", func(t *testing.T) { assert.Contains(t, divide(t, "8"), "division") })
	t.Run("another kernel", func(t *testing.T) { assert.Empty(t, divide(t, "2 * *p")) })
}
