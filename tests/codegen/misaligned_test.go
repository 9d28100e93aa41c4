package codegen

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func TestMisalignedPointersOnRequest(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + ",+misaligned-pointers"}, func() {
		s := harness.Open(t)
		const items, stride = 17, 97
		in := sequence(items*stride, func(i int) byte { return byte(i*7 + 1) })
		for name, size := range map[string]int{"ushort": 2, "uint": 4, "ulong": 8, "float4": 16, "short8": 16, "uint8": 32} {
			out := harness.Zeros[byte](s, len(in))
			// The second access of each kind is through a pointer that a loop carries.
			s.Launch(s.Kernel(`kernel void k(global char *out, global const char *in, int stride, int count) {
				global const T *from = (global const T *)(in + get_global_id(0) * stride);
				global T *to = (global T *)(out + get_global_id(0) * stride + 3);
				*to = *from;
				while (count--) *++to = *++from;
			}`, "-DT="+name), cl.Global(items), out, harness.Buffer(s, in), cl.Value(int32(stride)), cl.Value(int32(1)))
			want := make([]byte, len(in))
			for id := range items {
				copy(want[id*stride+3:], in[id*stride:][:2*size])
			}
			assert.Equal(t, want, harness.Read[byte](s, out), name)
		}
	})
}
