package codegen

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

const filterSource = `
	kernel void filter(global float *out, global const float *in, int taps, int stride) {
		float sum = 0;
		for (int k = 0; k < taps; k++) sum += in[k] * in[get_global_id(0) % 1000 + k * stride];
		out[get_global_id(0)] = sum / (float)taps;
	}`

const filterItems = 1 << 15

func samples() []float32 {
	values := make([]float32, 4096)
	for i := range values {
		values[i] = 1 / float32(1+i*i%97)
	}
	return values
}

// filterOn returns a function that launches the filter, and gives its results.
func filterOn(s *harness.Session) func(taps, stride int32) []uint32 {
	k, in, out := s.Kernel(filterSource, ""), harness.Buffer(s, samples()), harness.Zeros[uint32](s, filterItems)
	return func(taps, stride int32) []uint32 {
		s.Launch(k, cl.Global(filterItems), out, in, cl.Value(taps), cl.Value(stride))
		return harness.Read[uint32](s, out)
	}
}

func TestHotKernelIsTunedAndKeepsItsResults(t *testing.T) {
	// Tuning needs them, and the minimal profile turns them off.
	t.Setenv("SCORIA_FEATURES", os.Getenv("SCORIA_FEATURES")+",+timestamps")
	traced(t, t.TempDir(), func(s *harness.Session) {
		filter := filterOn(s)
		// Another kernel shows what other arguments give, so that this one's are steady until it is tuned.
		reference := filterOn(s)
		fewer, other, want := reference(9, 3), reference(10, 5), reference(10, 4)
		isTuned := func() bool {
			trace, _ := os.ReadFile(os.Getenv("SCORIA_TRACE"))
			return strings.Contains(string(trace), `"specialized":"true"`)
		}
		for deadline := time.Now().Add(time.Minute); !isTuned(); {
			require.True(t, time.Now().Before(deadline), "the kernel is not tuned")
			require.True(t, slices.Equal(want, filter(10, 4)))
		}
		for range 50 {
			require.True(t, slices.Equal(want, filter(10, 4)))
		}
		assert.True(t, slices.Equal(other, filter(10, 5)))
		assert.True(t, slices.Equal(fewer, filter(9, 3)))
	})
}

func TestSpecializedKernelsGiveTheSameBits(t *testing.T) {
	// A vector is never a constant.
	general := strings.Replace(filterSource, "int taps, int stride) {", "int2 both) { int taps = both.x, stride = both.y;", 1)
	env := []string{"SCORIA_TRACE=" + filepath.Join(t.TempDir(), "trace.json"), "SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + ",+specialize-always,-compile-early"}
	harness.InChild(t, env, func() {
		s := harness.Open(t)
		filter, k := filterOn(s), s.Kernel(strings.Replace(general, "filter", "general", 1), "")
		in, out := harness.Buffer(s, samples()), harness.Zeros[uint32](s, filterItems)
		for _, taps := range []int32{1, 3, 7, 50} {
			s.Launch(k, cl.Global(filterItems), out, in, cl.Value([2]int32{taps, taps % 4}))
			assert.True(t, slices.Equal(harness.Read[uint32](s, out), filter(taps, taps%4)), "%d taps", taps)
		}
		requireLowerings(t, map[string]int{"filter": 4, "general": 1})
	})
}
