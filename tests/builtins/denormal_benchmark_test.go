package builtins

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// BenchmarkKeepingDenormals measures operations on ordinary doubles, in a program that needs denormals and in one that does not.
func BenchmarkKeepingDenormals(b *testing.B) {
	const items, steps, lanes = 1 << 12, 256, 4
	for _, operation := range []string{"x + y", "x * y", "x * y + y", "fma(x, y, y)", "y / x", "exp(-x)"} {
		for _, options := range []string{"", "-cl-denorms-are-zero"} {
			b.Run(operation+options, func(b *testing.B) {
				s := harness.Open(b)
				s.Need("cl_khr_fp64")
				kernel := s.Kernel(fmt.Sprintf(`kernel void chain(global double4 *out, int steps) {
					double4 x = (double4)(0.9, 0.91, 0.92, 0.93) + get_global_id(0) * 1e-5, y = x.yzwx;
					for (int i = 0; i < steps; i++) x = %s;
					out[get_global_id(0)] = x;
				}`, operation), options)
				out := harness.Zeros[float64](s, lanes*items)
				run := func() {
					s.Launch(kernel, cl.Global(items), out, cl.Value(int32(steps)))
					require.NoError(b, s.Queue.Finish())
				}
				run()
				for b.Loop() {
					run()
				}
				b.ReportMetric(float64(b.N*items*steps*lanes)/b.Elapsed().Seconds()/1e9, "Gop/s")
			})
		}
	}
}
