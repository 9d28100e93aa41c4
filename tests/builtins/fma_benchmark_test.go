package builtins

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// BenchmarkFMA measures fma on operands that all vary, so that a compiler can prepare none of them outside the loop.
func BenchmarkFMA(b *testing.B) {
	const steps, perStep = 64, 3 * 4
	for _, n := range floatTypes {
		b.Run(n.name, func(b *testing.B) {
			s := harness.Open(b)
			if n.extension != "" {
				s.Need(n.extension)
			}
			// A run takes about as long on a small device as on a large one.
			items := 1 << 20
			if harness.Info[uint32](s, s.Device, cl.DEVICE_MAX_COMPUTE_UNITS) < 32 {
				items = 1 << 12
			}
			// The three values stay near the point where v = 0.317 + v / 2 - v * v.
			kernel := s.Kernel(fmt.Sprintf(`%s typedef %s4 T;
				kernel void chain(global float *out, int steps) {
					T x = convert_%[2]s4((float4)(0.3f, 0.31f, 0.32f, 0.33f) + (get_global_id(0) & 63) * 0.001f), y = x.yzwx, z = x.zwxy;
					for (int i = 0; i < steps; i++) {
						x = fma(-y, z, (T)0.317f + (T)0.5f * x);
						y = fma(-z, x, (T)0.317f + (T)0.5f * y);
						z = fma(-x, y, (T)0.317f + (T)0.5f * z);
					}
					out[get_global_id(0)] = (x.x + x.y + x.z + x.w) / 4;
				}`, enableTypes, n.name), "")
			out := harness.Zeros[float32](s, items)
			run := func() {
				s.Launch(kernel, cl.Global(items), out, cl.Value(int32(steps)))
				require.NoError(b, s.Queue.Finish())
			}
			run()
			require.InDelta(b, 0.366, harness.Read[float32](s, out)[items-1], 0.002)
			for b.Loop() {
				run()
			}
			b.ReportMetric(float64(b.N*items*steps*perStep)/b.Elapsed().Seconds()/1e9, "Gfma/s")
		})
	}
}
