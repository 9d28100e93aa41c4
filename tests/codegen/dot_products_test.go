package codegen

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
)

func TestWrittenOutDotProducts(t *testing.T) {
	const source = `#define DOT(a, b) (a.x * b.x + b.y * a.y + a.w * b.w + a.z * b.z)
		kernel void k(global int *out) {
			uint id = get_global_id(0), u = (id / 6 + 1) * 0x9e3779b9, v = u * u + 0x80ff7f01;
			char4 su = as_char4(u), sv = as_char4(v);
			uchar4 uu = as_uchar4(u), uv = as_uchar4(v);
			switch (id % 6) {
			case 0: out[id] = DOT(su, sv); break;
			case 1: out[id] = DOT(uu, uv); break;
			case 2: out[id] = DOT(uu, sv) + id; break;
			case 3: out[id] = DOT(su, uu); break;
			case 4: out[id] = DOT(su, sv.yxzw); break;
			case 5: out[id] = su.x * sv.x + DOT(su, sv); break;
			}
		}`
	want := sequence(120, func(id int) (sum int32) {
		u := uint32(id/6+1) * 0x9e3779b9
		v := u*u + 0x80ff7f01
		for i := range 4 {
			uu, uv := int32(uint8(u>>(8*i))), int32(uint8(v>>(8*i)))
			su, sv, swapped := int32(int8(uu)), int32(int8(uv)), int32(int8(v>>(8*[]int{1, 0, 2, 3}[i])))
			sum += []int32{su * sv, uu * uv, uu * sv, su * uu, su * swapped, su * sv}[id%6]
			if i == 0 {
				sum += []int32{2: int32(id), 5: su * sv}[id%6]
			}
		}
		return sum
	})
	harness.InChild(t, []string{"SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + ",+quick-dot-products"}, func() {
		assert.Equal(t, want, harness.Compute[int32](harness.Open(t), source, len(want)))
	})
}
