package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/examples"
	"scoria/tests/harness"
	"scoria/tools/cl"
)

func scaleOnDevice(t *testing.T) {
	t.Helper()
	s := harness.Open(t)
	got := harness.Compute[int32](s, `
		kernel void scale(global int *out, global const int *in, int factor) {
			size_t i = get_global_id(0);
			out[i] = in[i] * factor;
		}`, 4, harness.Buffer(s, []int32{1, -2, 3, 40}), cl.Value(int32(3)))
	assert.Equal(t, []int32{3, -6, 9, 120}, got)
}

func TestFirstKernel(t *testing.T) { scaleOnDevice(t) }

func TestFirstKernelWithoutCache(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_CACHE_DIR=off"}, func() { scaleOnDevice(t) })
}

func TestExampleProgram(t *testing.T) {
	assert.Contains(t, harness.RunC(t, examples.Matmul), "all 65536 elements are correct")
}
