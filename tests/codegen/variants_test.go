package codegen

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// requireLowerings waits until this process's trace shows that each kernel was lowered so many times.
func requireLowerings(t *testing.T, want map[string]int) {
	t.Helper()
	require.EventuallyWithT(t, func(t *assert.CollectT) {
		trace, err := os.ReadFile(os.Getenv("SCORIA_TRACE"))
		require.NoError(t, err)
		for kernel, count := range want {
			assert.Equal(t, count, strings.Count(string(trace), `"lower `+kernel+`"`), kernel)
		}
	}, 30*time.Second, 20*time.Millisecond)
}

func TestOnlyLinearSamplingNeedsACoarseVariant(t *testing.T) {
	env := []string{"SCORIA_TRACE=" + filepath.Join(t.TempDir(), "trace.json"), "SCORIA_FEATURES=+precise-filtering"}
	harness.InChild(t, env, func() {
		s := harness.Open(t)
		s.Need("__opencl_c_images")
		program := s.Program(`
			#define READ(name, sampler, at) kernel void name(global float *out, read_only image2d_t image, sampler_t given) { \
				const sampler_t linear = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR; \
				out[get_local_id(0)] = read_imagef(image, sampler, at).x; }
			READ(fetch, given, (int2)(1, 0))
			READ(nearest, given, (float2)(1.5f, 0.5f))
			READ(argument, given, (float2)(1, 0.5f))
			READ(literal, linear, (float2)(1, 0.5f))`, "")
		desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 2, Height: 1}
		for _, format := range []struct {
			channel uint32
			pixels  []byte
		}{{cl.HALF_FLOAT, cl.Bytes([]uint16{0xbc00, 0x3c00})}, {cl.SNORM_INT8, cl.Bytes([]int8{-128, 127})}} {
			image, err := s.Context.CreateImage(cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.R, Type: format.channel}, desc, format.pixels)
			s.Own(image, err)
			for _, c := range []struct {
				kernel string
				filter uint32
				want   float32
			}{
				{"fetch", cl.FILTER_NEAREST, 1}, {"nearest", cl.FILTER_NEAREST, 1},
				{"argument", cl.FILTER_LINEAR, 0}, {"literal", cl.FILTER_NEAREST, 0},
			} {
				sampler, err := s.Context.CreateSampler(false, cl.ADDRESS_CLAMP_TO_EDGE, c.filter)
				s.Own(sampler, err)
				out := harness.Zeros[float32](s, 1)
				s.Launch(s.KernelOf(program, c.kernel), cl.Global(1), out, image, sampler)
				assert.InDelta(t, c.want, harness.Read[float32](s, out)[0], 1e-6, c.kernel)
			}
		}
		requireLowerings(t, map[string]int{"fetch": 1, "nearest": 1, "argument": 2, "literal": 2})
	})
}

func TestFirstLaunchLowersOnce(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_TRACE=" + filepath.Join(t.TempDir(), "trace.json")}, func() {
		s := harness.Open(t)
		// No local size divides this, so the launch needs the variant that guards its range.
		const items = 1021
		out := harness.Zeros[int32](s, items)
		program := s.Program("kernel void odd(global int *out) { out[get_global_id(0)] = 7; }", "")
		s.Launch(s.KernelOf(program, "odd"), cl.Global(items), out)
		assert.EqualValues(t, 7, harness.Read[int32](s, out)[items-1])
		requireLowerings(t, map[string]int{"odd": 1})
	})
}

// A wavefront has another local size for each diagonal.
func TestEverNewLocalSizesSharePipelines(t *testing.T) {
	env := []string{"SCORIA_TRACE=" + filepath.Join(t.TempDir(), "trace.json"), "SCORIA_FEATURES=-compile-early"}
	harness.InChild(t, env, func() {
		const longest = 40
		s := harness.Open(t)
		out := harness.Zeros[int32](s, longest+1)
		kernel := s.KernelOf(s.Program("kernel void step(global int *out) { out[get_global_id(0)]++; }", ""), "step")
		for size := 1; size <= longest; size++ {
			s.Launch(kernel, cl.Global(size).In(size), out)
		}
		for i, got := range harness.Read[int32](s, out) {
			assert.EqualValues(t, longest-i, got)
		}
		requireLowerings(t, map[string]int{"step": 2})
		trace, err := os.ReadFile(os.Getenv("SCORIA_TRACE"))
		require.NoError(t, err)
		assert.LessOrEqual(t, strings.Count(string(trace), `"pipeline"`), 6)
	})
}
