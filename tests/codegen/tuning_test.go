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

// filterOn returns a function that launches the filter some times, and gives its results.
func filterOn(s *harness.Session, items, launches int) func(taps, stride int32) []uint32 {
	k, in, out := s.Kernel(filterSource, ""), harness.Buffer(s, samples()), harness.Zeros[uint32](s, items)
	return func(taps, stride int32) []uint32 {
		for range launches {
			s.Launch(k, cl.Global(items), out, in, cl.Value(taps), cl.Value(stride))
		}
		return harness.Read[uint32](s, out)
	}
}

// hotWork returns a size of launch that is long enough to be tuned, and how many of those to run before each look at the results.
func hotWork(s *harness.Session) (items, launches int) {
	if strings.Contains(harness.InfoString(s, s.Device, cl.DEVICE_NAME), "llvmpipe") || harness.Info[uint64](s, s.Device, cl.DEVICE_TYPE) == cl.DEVICE_TYPE_CPU {
		return filterItems, 1
	}
	return 1 << 23, 50
}

// awaitTuning does some work until another variant has been tried.
func awaitTuning(t *testing.T, work func()) {
	isTuned := func() bool {
		trace, _ := os.ReadFile(os.Getenv("SCORIA_TRACE"))
		return strings.Contains(string(trace), `"specialized":"true"`)
	}
	for deadline := time.Now().Add(time.Minute); !isTuned(); {
		require.True(t, time.Now().Before(deadline), "the kernel is not tuned")
		work()
	}
}

func TestHotKernelIsTunedAndKeepsItsResults(t *testing.T) {
	// Tuning needs them, and the minimal profile turns them off.
	t.Setenv("SCORIA_FEATURES", os.Getenv("SCORIA_FEATURES")+",+timestamps")
	traced(t, t.TempDir(), func(s *harness.Session) {
		items, launches := hotWork(s)
		filter := filterOn(s, items, launches)
		// Another kernel shows what other arguments give, so that this one's are steady until it is tuned.
		reference := filterOn(s, items, 1)
		fewer, other, want := reference(9, 3), reference(10, 5), reference(10, 4)
		awaitTuning(t, func() { require.True(t, slices.Equal(want, filter(10, 4))) })
		for range 50 / launches {
			require.True(t, slices.Equal(want, filter(10, 4)))
		}
		assert.True(t, slices.Equal(other, filter(10, 5)))
		assert.True(t, slices.Equal(fewer, filter(9, 3)))
	})
}

func TestHotKernelTriesCopiesOfItsSharedCalls(t *testing.T) {
	const source = `
		uint stir(uint x, uint n) { for (uint i = 0; i < n; i++) x = x * 5 + (x >> 7); return x; }
		kernel void k(global uint *out) { uint x = stir(get_global_id(0), 9); out[get_global_id(0)] = x & 1 ? stir(x, 20) : stir(~x, 30); }`
	stir := func(x uint32, n int) uint32 {
		for range n {
			x = x*5 + x>>7
		}
		return x
	}
	t.Setenv("SCORIA_FEATURES", os.Getenv("SCORIA_FEATURES")+",+timestamps,+share-always")
	traced(t, t.TempDir(), func(s *harness.Session) {
		items, launches := hotWork(s)
		k, out, want := s.Kernel(source, ""), harness.Zeros[uint32](s, items), make([]uint32, items)
		for i := range want {
			if x := stir(uint32(i), 9); x&1 != 0 {
				want[i] = stir(x, 20)
			} else {
				want[i] = stir(^x, 30)
			}
		}
		awaitTuning(t, func() {
			for range launches {
				s.Launch(k, cl.Global(items), out)
			}
			require.True(t, slices.Equal(want, harness.Read[uint32](s, out)))
		})
	})
}

func TestSpecializedKernelsGiveTheSameBits(t *testing.T) {
	// A vector is never a constant.
	general := strings.Replace(filterSource, "int taps, int stride) {", "int2 both) { int taps = both.x, stride = both.y;", 1)
	env := []string{"SCORIA_TRACE=" + filepath.Join(t.TempDir(), "trace.json"), "SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + ",+specialize-always,-compile-early"}
	harness.InChild(t, env, func() {
		s := harness.Open(t)
		filter, k := filterOn(s, filterItems, 1), s.Kernel(strings.Replace(general, "filter", "general", 1), "")
		in, out := harness.Buffer(s, samples()), harness.Zeros[uint32](s, filterItems)
		for _, taps := range []int32{1, 3, 7, 50} {
			s.Launch(k, cl.Global(filterItems), out, in, cl.Value([2]int32{taps, taps % 4}))
			assert.True(t, slices.Equal(harness.Read[uint32](s, out), filter(taps, taps%4)), "%d taps", taps)
		}
		requireLowerings(t, map[string]int{"filter": 4, "general": 1})
	})
}
