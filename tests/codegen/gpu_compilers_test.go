package codegen

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// These run, on any driver, the workarounds for GPU compilers. `make test-drivers` shows that Mesa's then do not crash.

func TestJoinedShortsKeepTheirValues(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=+hide-joined-shorts"}, func() {
		s := harness.Open(t)
		in := harness.Buffer(s, []uint16{0x1111, 0x2222, 0x8333, 0xf444, 5, 6, 7, 8})
		got := harness.Compute[uint64](s, `kernel __attribute__((reqd_work_group_size(4, 1, 1))) void k(global ulong *out, global const ushort *in) {
			size_t i = get_global_id(0);
			local ushort shorts[4] __attribute__((aligned(8)));
			shorts[i] = in[3 - i];
			barrier(CLK_LOCAL_MEM_FENCE);
			out[i] = i == 0 ? *(local ulong *)shorts : *(global const ulong *)in + in[i] + ((global const short *)in)[2 * i];
		}`, 4, in)
		const whole = 0xf444_8333_2222_1111
		assert.Equal(t, []uint64{0x1111_2222_8333_f444, whole + 0x2222 - 0x7ccd, whole + 0x8333 + 5, whole + 0xf444 + 7}, got)
	})
}

func TestTouchedArraysKeepTheirValues(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=+touch-private-arrays"}, func() {
		s := harness.Open(t)
		for _, element := range []string{"uchar", "short", "int", "long", "float"} {
			got := harness.Compute[int32](s, `kernel void k(global int *out, int n) {
				int i = get_global_id(0), sum = 0;
				`+element+` table[4] = {i + 1, 2, 3, 4};
				for (int round = 0; round < n; round++) {
					for (int step = 0; step < n + round; step++) sum += table[step & 3];
					table[round] += 10;
				}
				out[i] = sum;
			}`, 2, cl.Value(int32(3)))
			assert.Equal(t, []int32{6 + 20 + 41, 7 + 21 + 43}, got, element)
		}
	})
}

func TestGroupsKeepWithinTheKernelsLimit(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=+limit-barrier-groups,+short-branch-stack"}, func() {
		const depth = 40
		s := harness.Open(t)
		k := s.Kernel(`kernel void k(global volatile uint *out) { size_t i = get_global_id(0);`+
			strings.Repeat("if (out[i] != 1) {", depth)+strings.Repeat("out[i] = 2; }", depth)+`
			barrier(CLK_GLOBAL_MEM_FENCE);
			out[i] = get_local_size(0); }`, "")
		most := int(harness.Info[uint64](s, s.Device, cl.DEVICE_MAX_WORK_GROUP_SIZE))
		limit := int(harness.Info[uint64](s, k.WorkGroupInfo(s.Device), cl.KERNEL_WORK_GROUP_SIZE))
		require.Equal(t, most/8, limit)

		items := 64 * most
		out := harness.Zeros[uint32](s, items)
		s.Launch(k, cl.Global(items).In(limit), out)
		assert.EqualValues(t, limit, harness.Read[uint32](s, out)[items-1])

		s.Launch(k, cl.Global(items), out)
		assert.LessOrEqual(t, int(harness.Read[uint32](s, out)[items-1]), limit, "the default local size")

		assert.ErrorIs(t, s.Queue.Launch(k, cl.Global(items).In(2*limit)), cl.INVALID_WORK_GROUP_SIZE)
	})
}

func TestLoopWithJoinedExitsKeepsItsValues(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=-exits-at-top,+join-array-exits"}, func() {
		got := harness.Compute[int32](harness.Open(t), `kernel void k(global int *out, int n) {
			int i = get_global_id(0), table[4] = {5, i, 2, i + 1}, step = 0;
			for (; step < n; step++)
				if (table[step & 3] == 2 + i % 2 * 2) break;
			out[i] = step;
		}`, 4, cl.Value(int32(6)))
		assert.Equal(t, []int32{2, 6, 1, 3}, got)
	})
}

func TestWidenedArraysKeepTheirValues(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=+widen-private-arrays"}, func() {
		s := harness.Open(t)
		in := harness.Buffer(s, []int16{1, -2, 3, 4, 5, -6})
		for _, element := range []string{"char", "short"} {
			got := harness.Compute[int32](s, `kernel void k(global int *out, global short *in, int shift) {
				int i = get_global_id(0);
				`+element+` copy[168];
				for (int k = 0; k < 3; k++) copy[4 * i + k] = 0;
				vstore3(convert_`+element+`3(vload3(i, in)), i, copy + shift);
				out[i] = copy[3 * i + shift] * 100 + copy[3 * i + shift + 1] * 10 + copy[3 * i + shift + 2];
			}`, 2, in, cl.Value(int32(1)))
			assert.Equal(t, []int32{100 - 20 + 3, 400 + 50 - 6}, got, element)
		}
	})
}

func TestGroupedConditionalsKeepTheirValues(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=+group-conditionals"}, func() {
		const step = "if (bits & 1) atomic_inc(own); else sum += atomic_or(own, 0); bits >>= 1; if (sum > 40) break;"
		got := harness.Compute[int32](harness.Open(t), `kernel void k(global int *out, int rounds) {
			global int *own = out + get_global_id(0);
			int sum = 0;
			for (int round = 0; round < rounds; round++) {
				ulong bits = get_global_id(0) ? ~1UL : 3;`+strings.Repeat(step, 40)+`}
			*own = *own * 100 + sum;
		}`, 2, cl.Value(int32(2)))
		assert.Equal(t, []int32{2*100 + 42, 78*100 + 39}, got)
	})
}

// NVIDIA's driver finds that the two loads are one, and then computes the swap as zero.
func TestBytesOfTwoEqualLoadsAreSwapped(t *testing.T) {
	s := harness.Open(t)
	got := harness.Compute[int32](s, `kernel void k(global int *out, global int *in) {
		int id = get_local_id(0);
		long a[4] __attribute__((aligned(16))) = {0};
		if (!convert_ulong((float)id)) vstore4(((long2 *)a)[id].s0010, 0, a);
		out[get_global_id(0)] = (in[8 * id + (add_sat(1, in[2 * id]) & 2)] & 255) << 8 | in[8 * id + (add_sat(1, in[2 * id]) & 2)] >> 8 & 1;
	}`, 1, harness.Buffer(s, []int32{1, 0, 0x3456716c}))
	assert.Equal(t, []int32{0x6c01}, got)
}
