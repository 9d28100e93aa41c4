package codegen

import (
	"math"
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// These kernels are right on any conforming compiler. Each has a shape that
// the passes treat specially, or that some Vulkan driver gets wrong.

func sequence[T any](n int, element func(i int) T) []T {
	values := make([]T, n)
	for i := range values {
		values[i] = element(i)
	}
	return values
}

func TestNarrowRotations(t *testing.T) {
	s := harness.Open(t)
	in := sequence(64, func(i int) uint16 { return uint16(i*1021 + 7) })
	want := sequence(64, func(i int) uint16 { return bits.ReverseBytes16(in[i]) })
	for _, body := range []string{
		"ushort x = in[i]; out[i] = (ushort)(x << 8 | x >> 8);",
		"out[i] = rotate(in[i], (ushort)8);",
		"((global char2 *)out)[i] = ((global char2 *)in)[i].yx;",
		"global uchar *bytes = (global uchar *)in; out[i] = bytes[2 * i] * 256 + bytes[2 * i + 1];",
		"if (i < 16) ((global char8 *)out)[i] = ((global char8 *)in)[i].s10325476;",
	} {
		source := "kernel void k(global ushort *out, global ushort *in) { size_t i = get_global_id(0); " + body + " }"
		assert.Equal(t, want, harness.Compute[uint16](s, source, 64, harness.Buffer(s, in)), body)
	}
}

func TestSaturatingLongArithmetic(t *testing.T) {
	s := harness.Open(t)
	got := harness.Compute[[2]uint64](s, `
		kernel void k(global ulong2 *out, global ulong2 *in) {
			ulong x = in[get_global_id(0)].x, y = in[get_global_id(0)].y, sum = x + y;
			out[get_global_id(0)] = (ulong2)(sum < x ? ~0ul : sum, x < y ? 0 : x - y);
		}`, 3, harness.Buffer(s, []uint64{0, math.MaxInt64, math.MaxUint64, 2, 1 << 40, 1}))
	assert.Equal(t, [][2]uint64{{math.MaxInt64, 0}, {math.MaxUint64, math.MaxUint64 - 2}, {1<<40 + 1, 1<<40 - 1}}, got)
}

func TestFloatArithmeticIsNotRearranged(t *testing.T) {
	s := harness.Open(t)
	got := harness.Compute[[4]float32](s, `
		kernel void k(global float4 *out, float big, float one, float nan, int odd) {
			*out = (float4)((big + one) - big, odd - (int)(float)odd, !(nan < one), -odd % 7);
		}`, 1, cl.Value(float32(1<<25)), cl.Value(float32(1)), cl.Value(float32(math.NaN())), cl.Value(int32(1<<24+1)))
	assert.Equal(t, [4]float32{0, 1, 1, -(1<<24 + 1) % 7}, got[0])
}

func TestBarriersAfterDivergentControlFlow(t *testing.T) {
	const group, groups, rounds = 64, 8, 5
	s := harness.Open(t)
	out := harness.Zeros[uint32](s, group*groups)
	s.Run(`
		kernel void k(global uint *out, int rounds) {
			local uint shared[64];
			uint l = get_local_id(0), x = get_global_id(0);
			do {
				if (x & 1) goto middle;
				do {
					x = x * 5 + 1;
				middle:
					x ^= x >> 3;
					if (x % 7 == 0) break;
					x += 3;
				} while (x % 3);
				shared[l] = x;
				barrier(CLK_LOCAL_MEM_FENCE);
				out[get_global_id(0)] = shared[63 - l];
				barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
				x = out[get_global_id(0) ^ 33];
				barrier(CLK_GLOBAL_MEM_FENCE);
			} while (--rounds);
			out[get_global_id(0)] = x;
		}`, cl.Global(group*groups).In(group), out, cl.Value(int32(rounds)))

	step := func(x uint32) uint32 {
		for skip := x&1 == 1; ; skip = false {
			if !skip {
				x = x*5 + 1
			}
			if x ^= x >> 3; x%7 == 0 {
				return x
			}
			if x += 3; x%3 == 0 {
				return x
			}
		}
	}
	want := sequence(group*groups, func(i int) uint32 { return uint32(i) })
	for range rounds {
		before := want
		want = sequence(len(want), func(i int) uint32 { return step(before[i^33^63]) })
	}
	assert.Equal(t, want, harness.Read[uint32](s, out))
}

func TestNarrowStoresLeaveTheirNeighboursAlone(t *testing.T) {
	const group, n = 128, 1 << 14
	s := harness.Open(t)
	out := harness.Zeros[uint8](s, n)
	s.Run(`
		kernel void k(global uchar *out) {
			local uint words[32];
			uint l = get_local_id(0);
			((local uchar *)words)[l] = get_global_id(0) * 7;
			barrier(CLK_LOCAL_MEM_FENCE);
			if (l < 32) atomic_xor(&words[l], 0x01010101);
			barrier(CLK_LOCAL_MEM_FENCE);
			out[get_global_id(0)] = ((local uchar *)words)[127 - l];
		}`, cl.Global(n).In(group), out)
	assert.Equal(t, sequence(n, func(i int) uint8 { return uint8((i^127)*7) ^ 1 }), harness.Read[uint8](s, out))
}

func TestPointersKeptInMemory(t *testing.T) {
	s := harness.Open(t)
	out := harness.Zeros[int32](s, 4)
	s.Launch(s.Kernel(`
		kernel void k(global int *out, local int *given) {
			local int fixed[4];
			int l = get_local_id(0), own[2] = {0, 0};
			int *places[4] = {&own[l & 1], &fixed[l], &given[l], &out[l]};
			for (int i = 0; i < 4; i++) *places[(i + l) & 3] = 1 << 4 * i;
			out[l] += 2 * own[l & 1] + 3 * fixed[l] + 4 * given[l] + (to_local(places[l]) ? 1 << 16 : 0);
		}`, "-cl-std=CL3.0"), cl.Global(4).In(4), out, cl.Local(16))
	assert.Equal(t, []int32{0x1432, 0x12143, 0x13214, 0x4321}, harness.Read[int32](s, out))
}

func TestArgumentsBeyondThePushConstants(t *testing.T) {
	s := harness.Open(t)
	table := [100]int32(sequence(100, func(i int) int32 { return int32(i * i) }))
	got := harness.Compute[int64](s, `
		struct table { int squares[100]; };
		kernel void k(global long *out, char c, struct table t, long l, global int *none) {
			out[get_global_id(0)] = t.squares[get_global_id(0)] * c + l + (none ? *none : 1);
		}`, 100, cl.Value(int8(-2)), cl.Value(table), cl.Value(int64(1<<40)), cl.Mem(0))
	assert.Equal(t, sequence(100, func(i int) int64 { return 1<<40 + 1 - 2*int64(i*i) }), got)
}

func TestOneBufferAsTwoArguments(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`
		kernel void k(global int *out, global const int *limit) {
			int n = 0;
			for (; n < *limit; n++) *out = 10 - n;
			out[1] = n;
		}`, "")
	first, second := harness.Buffer(s, []int32{10, 0}), harness.Buffer(s, []int32{10, 0})
	s.Launch(kernel, cl.Global(1), first, second)
	s.Launch(kernel, cl.Global(1), second, second)
	assert.Equal(t, []int32{1, 10, 5, 6}, slices.Concat(harness.Read[int32](s, first), harness.Read[int32](s, second)))
}

func TestGuardedLoadsDoNotRun(t *testing.T) {
	s := harness.Open(t)
	for _, body := range []string{
		"out[i] = none ? *none : 7;",
		"out[i] = none ? none[i] : 7;",
		"out[i] = 7; if (!none) return; out[i] = *none;",
		"int sum = 7; for (int j = 0; j < zero; j++) sum += none[j]; out[i] = sum;",
		"int sum = 7, j = 0; while (j < 6 && j < zero) sum = sum * sum + none[j++ << 20]; out[i] = sum;",
		"int sum = 7, own[6] = {1, 2, 3}, j = 0; do own[j] += out[j * 100000000L + 3] & zero; while (++j < zero); out[i] = sum + own[zero + 4];",
	} {
		kernel := s.Kernel("kernel void k(global int *out, global int *none, int zero) { size_t i = get_global_id(0); "+body+" }", "")
		for _, group := range []int{1, 4} {
			out := harness.Zeros[int32](s, 4)
			s.Launch(kernel, cl.Global(4).In(group), out, cl.Mem(0), cl.Value(int32(0)))
			assert.Equal(t, []int32{7, 7, 7, 7}, harness.Read[int32](s, out), body)
		}
	}
}

func TestGuardedLoadsWhoseIDsFoldAwayDoNotRun(t *testing.T) {
	s := harness.Open(t)
	for _, index := range []string{
		"l % get_local_size(1)", "l & (get_local_size(1) - 1)", "l * (get_local_size(1) - 1)", "get_local_size(1) > 1 ? l : 0",
		"(l | 1) & 1", "l * get_local_size(1) - l", "l >> 9", "l * get_local_id(1)",
	} {
		kernel := s.Kernel(`kernel void k(global int *out, global int *none) {
			int l = get_local_id(0); out[l] = 7; if (!none) return; out[l] = none[`+index+"]; }", "")
		out := harness.Zeros[int32](s, 16)
		s.Launch(kernel, cl.Global(16).In(16), out, cl.Mem(0))
		assert.Equal(t, slices.Repeat([]int32{7}, 16), harness.Read[int32](s, out), index)
	}
}

func TestGuardedLoadsThatARowSharesDoNotRun(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`
		kernel void k(global int *out, global int *none, int zero) {
			size_t x = get_global_id(0), y = get_global_id(1);
			int sum = none ? none[y] : 7;
			for (int j = 0; j < zero; j++) sum += none[y * zero + j];
			out[y * 48 + x] = sum;
		}`, "")
	for _, width := range []int{1, 3, 4, 8, 16} {
		out := harness.Zeros[int32](s, 48*4)
		s.Launch(kernel, cl.Global(48, 4).In(width, 2), out, cl.Mem(0), cl.Value(int32(0)))
		assert.Equal(t, slices.Repeat([]int32{7}, 48*4), harness.Read[int32](s, out), width)
	}
}

func TestIDsInGroupsOfEveryShape(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`
		kernel void k(global uint (*out)[3]) {
			barrier(CLK_LOCAL_MEM_FENCE);
			size_t i = get_global_id(0) + get_global_size(0) * (get_global_id(1) + get_global_size(1) * get_global_id(2));
			for (int d = 0; d < 3; d++) out[i][d] = get_local_id(d) + 1000 * get_group_id(d) + 1;
		}`, "")
	for _, g := range [][3]int{{1, 1, 1}, {3, 5, 2}, {8, 3, 2}, {16, 1, 4}, {1, 9, 1}, {12, 2, 1}, {4, 2, 3}, {1, 1, 17}, {64, 2, 1}} {
		want := sequence(8*g[0]*g[1]*g[2], func(i int) (ids [3]uint32) {
			for d, size := range g {
				ids[d], i = uint32(i%size+1000*(i/size%2)+1), i/(2*size)
			}
			return ids
		})
		out := harness.Zeros[[3]uint32](s, len(want))
		s.Launch(kernel, cl.Global(2*g[0], 2*g[1], 2*g[2]).In(g[:]...), out)
		assert.Equal(t, want, harness.Read[[3]uint32](s, out), g)
	}
}

func TestWordIdioms(t *testing.T) {
	s := harness.Open(t)
	in := sequence(64, func(i int) uint64 { return uint64(i) * 0x9e3779b97f4a7c15 >> (i % 2 * 32) })
	for expression, want := range map[string]func(x uint64) uint64{
		"as_uint(as_uchar4(w).wzyx)":          func(x uint64) uint64 { return uint64(bits.ReverseBytes32(uint32(x))) },
		"(ushort)as_uint(as_uchar4(w).wzyx)":  func(x uint64) uint64 { return uint64(bits.ReverseBytes16(uint16(x >> 16))) },
		"as_uint(as_uchar4(w).wzyx) >> 16":    func(x uint64) uint64 { return uint64(bits.ReverseBytes16(uint16(x))) },
		"as_ulong(as_uchar8(x).s76543210)":    bits.ReverseBytes64,
		"rotate(w, 8u) + w":                   func(x uint64) uint64 { return uint64(bits.RotateLeft32(uint32(x), 8) + uint32(x)) },
		"(ushort)rotate(w, 8u)":               func(x uint64) uint64 { return uint64(uint16(bits.RotateLeft32(uint32(x), 8))) },
		"rotate(x, 8ul) + rotate(x, 40ul)":    func(x uint64) uint64 { return bits.RotateLeft64(x, 8) + bits.RotateLeft64(x, 40) },
		"rotate(x, 24ul) ^ rotate(x, 63ul)":   func(x uint64) uint64 { return bits.RotateLeft64(x, 24) ^ bits.RotateLeft64(x, 63) },
		"x / 7 + (long)x % -1000000007":       func(x uint64) uint64 { return x/7 + uint64(int64(x)%-1000000007) },
		"w / 7 + (long)((int)w / -10)":        func(x uint64) uint64 { return uint64(uint32(x)/7) + uint64(int32(x)/-10) },
		"x / (w % 999 + 1) + x % (w / 3 + 1)": func(x uint64) uint64 { return x/uint64(uint32(x)%999+1) + x%uint64(uint32(x)/3+1) },
	} {
		source := "kernel void k(global ulong *out, global ulong *in) { size_t i = get_global_id(0); ulong x = in[i]; uint w = x; out[i] = " + expression + "; }"
		got := harness.Compute[uint64](s, source, len(in), harness.Buffer(s, in))
		assert.Equal(t, sequence(len(in), func(i int) uint64 { return want(in[i]) }), got, expression)
	}
}

// NVIDIA's driver miscompiles idioms of these kinds, in some surroundings, unless they are disguised.
func TestHiddenIdioms(t *testing.T) {
	s := harness.Open(t)
	in := sequence(64, func(i int) uint64 { return uint64(i) * 0x9e3779b97f4a7c15 >> (i % 4 * 19) })
	for body, want := range map[string]func(x uint64) uint64{
		"out[i] = in[(uint)(ulong)(float)(x >> 1) >> 26];":         func(x uint64) uint64 { return in[uint32(uint64(float32(x>>1)))>>26] },
		"out[i] = in[convert_ulong_sat_rte((float)(x >> 1)) % 8];": func(x uint64) uint64 { return in[uint64(float32(x>>1))%8] },
		"out[i] = sub_sat(86ul, x) % 3 ? 1 : 2 + x;": func(x uint64) uint64 {
			if x < 86 && (86-x)%3 != 0 {
				return 1
			}
			return 2 + x
		},
		"out[i] = max(x, 86ul) - x;":                            func(x uint64) uint64 { return max(x, 86) - x },
		"out[i] = popcount(((global ushort *)in)[4 * i]) % 3u;": func(x uint64) uint64 { return uint64(bits.OnesCount16(uint16(x)) % 3) },
		"out[i] = popcount(((global uchar *)in)[8 * i]);":       func(x uint64) uint64 { return uint64(bits.OnesCount8(uint8(x))) },
		"uint a[8] = {i, 1, 2, 3, 4, x}; a[in[0] + 7] = 9; out[i] = a[(int)x % 2 * 2 + 3];": func(x uint64) uint64 {
			return [...]uint64{1, 3, uint64(uint32(x))}[int32(x)%2+1]
		},
	} {
		source := "kernel void k(global ulong *out, global ulong *in) { size_t i = get_global_id(0); ulong x = in[i]; " + body + " }"
		got := harness.Compute[uint64](s, source, len(in), harness.Buffer(s, in))
		assert.Equal(t, sequence(len(in), func(i int) uint64 { return want(in[i]) }), got, body)
	}
}

// Lavapipe 22 loses the sign of an int that it finds widened and compared with a constant. The array hides both from Scoria.
func TestComparisonsOfWidenedInts(t *testing.T) {
	s := harness.Open(t)
	in := []int32{0, -1, 7, -7, math.MinInt32, math.MaxInt32}
	for expression, want := range map[string]func(x int64) int64{
		"a[2] < 0 ? 3 : a[i & 1]":         func(x int64) int64 { return x >> 63 & 3 },
		"clamp(a[2], -3L, 9L) + a[i & 1]": func(x int64) int64 { return min(max(x, -3), 9) },
		"max(a[2], a[0]) + a[i & 1]":      func(x int64) int64 { return max(x, 0) },
		"abs(a[2]) + a[i & 1]":            func(x int64) int64 { return max(x, -x) },
	} {
		source := "kernel void k(global long *out, global int *in) { size_t i = get_global_id(0); long a[3] = {0, 0, in[i]}; out[i] = " + expression + "; }"
		got := harness.Compute[int64](s, source, len(in), harness.Buffer(s, in))
		assert.Equal(t, sequence(len(in), func(i int) int64 { return want(int64(in[i])) }), got, expression)
	}
}

func TestParityOfADouble(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_fp64")
	in := sequence(64, func(i int) float64 { return float64(i) })
	got := harness.Compute[float64](s, `
		kernel void k(global double *out, global double *in) {
			double n = fabs(floor(in[get_global_id(0)])), d = fabs(2.0), rounded = fma(n, 1 / d, -0.25) + 0x1.8p52;
			double rest = rounded == 0x1.8p52 ? n : fma(0x1.8p52 - rounded, d, n);
			uint q = as_ulong(rounded);
			bool down = rest < 0;
			q -= down;
			rest = down ? rest + d : rest;
			bool up = q & 1 ? 2 * rest >= d : 2 * rest > d;
			out[get_global_id(0)] = up ? rest - d : rest;
		}`, len(in), harness.Buffer(s, in))
	assert.Equal(t, sequence(len(in), func(i int) float64 { return math.Remainder(in[i], 2) }), got)
}

func TestLoopsOfUnequalLengths(t *testing.T) {
	const n = 50
	s := harness.Open(t)
	table := sequence(n*n, func(i int) uint32 { return uint32(i * i) })
	want := sequence(n, func(column int) (sum uint32) {
		for row := column; row >= 0; row-- {
			sum = sum*3 + table[row*n+column]
		}
		return sum
	})
	for _, loop := range []string{
		"for (int i = j; i >= 0; i--) sum = sum * 3 + table[i * n + j];",
		"for (size_t i = 0; i != j + 1; i++) sum = sum * 3 + table[(j - i) * n + j];",
		"int i = 0; do sum = sum * 3 + table[(j - i) * n + j]; while (++i <= j);",
		"table += j * n + j; for (int left = j + 1; left--; table -= n) sum = sum * 3 + *table;",
		"for (int i = j; sum = sum * 3 + table[i * n + j], i > 0; i--);",
		"for (int i = j; i < n; i--) { sum = sum * 3 + table[i * n + j]; if (i == 0) break; }",
	} {
		source := "kernel void k(global uint *out, global uint *table, int n) { int j = get_global_id(0); uint sum = 0; " + loop + " out[j] = sum; }"
		assert.Equal(t, want, harness.Compute[uint32](s, source, n, harness.Buffer(s, table), cl.Value(int32(n))), loop)
	}
}

func TestTinyLocalArgumentsHoldAVector(t *testing.T) {
	s := harness.Open(t)
	out := harness.Zeros[int32](s, 4)
	s.Run(`
		kernel void k(global int *out, local int *cells) {
			cells[get_local_id(0)] = get_local_id(0) + 1;
			barrier(CLK_LOCAL_MEM_FENCE);
			out[get_local_id(0)] = cells[3 - get_local_id(0)];
		}`, cl.Global(4).In(4), out, cl.Local(8))
	assert.Equal(t, []int32{4, 3, 2, 1}, harness.Read[int32](s, out))
}

func TestLocalMemoryIsCountedAsItIsLaidOut(t *testing.T) {
	s := harness.Open(t)
	limit := int(harness.Info[uint64](s, s.Device, cl.DEVICE_LOCAL_MEM_SIZE))
	k, out := s.Kernel(`
		kernel void k(global float4 *out, local int *words, local float4 *vectors) {
			local int one;
			int i = get_local_id(0);
			one = 1, words[i] = 2, vectors[i] = out[i];
			barrier(CLK_LOCAL_MEM_FENCE);
			out[0] = vectors[0] + (float)(words[0] + one);
		}`, ""), harness.Zeros[float32](s, 4)
	s.Launch(k, cl.Global(1), out, cl.Local(4), cl.Local(limit-32))
	assert.Equal(t, []float32{3, 3, 3, 3}, harness.Read[float32](s, out))
	// Each of these adds up to no more than the limit, but not in whole, aligned vectors.
	for _, sizes := range [][2]int{{4, limit - 8}, {4, limit - 16}, {20, limit - 32}} {
		require.NoError(t, k.SetArgs(out, cl.Local(sizes[0]), cl.Local(sizes[1])))
		assert.ErrorIs(t, s.Queue.Launch(k, cl.Global(1)), cl.OUT_OF_RESOURCES, "%v", sizes)
	}
}

func TestLongAtomicsOnLocalMemory(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_khr_int64_base_atomics")
	got := harness.Compute[[3]int64](s, `
		kernel void k(global long (*out)[3], local long *cells, global long *in) {
			cells[0] = in[0];
			cells[1] = in[1];
			(*out)[0] = atom_cmpxchg(cells + 1, in[1], in[2]);
			(*out)[1] = cells[0];
			(*out)[2] = cells[1];
		}`, 1, cl.Local(16), harness.Buffer(s, []int64{1 << 40, 2 << 40, 3 << 40}))
	assert.Equal(t, [3]int64{2 << 40, 1 << 40, 3 << 40}, got[0])
}

func TestAtomicsOfBothWidthsShareLocalMemory(t *testing.T) {
	const group = 64
	s := harness.Open(t)
	s.Need("cl_khr_int64_base_atomics")
	out := harness.Zeros[int32](s, 8)
	s.Run(`
		kernel void k(global int *out, local long *scratch) {
			local int *words = (local int *)scratch;
			int id = get_local_id(0);
			if (id < 8) words[id] = 0;
			barrier(CLK_LOCAL_MEM_FENCE);
			atom_add(scratch, 0x100000001l);
			atomic_dec(words + 2);
			atomic_add(words + 3, id);
			atomic_min(words + 4, -id);
			atomic_max((local uint *)words + 5, (uint)-id);
			if (atomic_cmpxchg(words + 7, 0, 9) == 0) atomic_inc(words + 6);
			barrier(CLK_LOCAL_MEM_FENCE);
			if (id < 8) out[id] = words[id];
		}`, cl.Global(group).In(group), out, cl.Local(32))
	assert.Equal(t, []int32{group, group, -group, group * (group - 1) / 2, 1 - group, -1, 1, 9}, harness.Read[int32](s, out))
}

// The dead branch makes the kernel count as huge, and is gone before the driver would have to compile it.
func TestHugeKernelKeepsToItsRange(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel(`
		#define TEN(x) x x x x x x x x x x
		kernel void k(global uint *out, uint x) {
			if (get_global_size(3) != 1) { TEN(TEN(TEN(TEN(x = (x * x ^ 5) + (x >> 3);)))) }
			out[get_global_id(0)] += x + get_global_size(0);
		}`, "")
	for _, c := range []struct{ offset, size, local int }{{0, 1, 1}, {5, 130, 10}, {0, 256, 64}} {
		out := harness.Zeros[uint32](s, 400)
		r := cl.Global(c.size).In(c.local)
		r.Offset = []int{c.offset}
		s.Launch(kernel, r, out, cl.Value(uint32(0)))
		want := make([]uint32, 400)
		copy(want[c.offset:], slices.Repeat([]uint32{uint32(c.size)}, c.size))
		assert.Equal(t, want, harness.Read[uint32](s, out), "%+v", c)
	}
}

func TestOnlyKernelsThatCannotTellAreRegrouped(t *testing.T) {
	const items = 20011
	s := harness.Open(t)
	for value, want := range map[string]func(int) uint32{
		"get_global_id(0)":                    func(i int) uint32 { return uint32(i) },
		"get_group_id(0) + get_local_size(0)": func(i int) uint32 { return uint32(i + 1) },
	} {
		out := harness.Zeros[uint32](s, items)
		s.Run("kernel void k(global uint *out) { out[get_global_id(0)] += "+value+"; }", cl.Global(items).In(1), out)
		assert.True(t, slices.Equal(sequence(items, want), harness.Read[uint32](s, out)), value)
	}
}

func TestSurplusWorkItemsDoNothing(t *testing.T) {
	const side = 40
	s := harness.Open(t)
	kernel := s.Kernel("kernel void k(global uint *out) { out[get_global_id(0) + 40 * (get_global_id(1) + 40 * get_global_id(2))]++; }", "")
	for _, size := range [][]int{{1, 1, 1}, {5, 13, 3}, {2, 3, 7}, {37, 29, 19}} {
		out := harness.Zeros[uint32](s, side*side*side)
		s.Launch(kernel, cl.Range{Offset: []int{1, 1, 1}, Global: size}, out)
		want := sequence(side*side*side, func(i int) uint32 {
			for _, extent := range size {
				if i%side < 1 || i%side > extent {
					return 0
				}
				i /= side
			}
			return 1
		})
		assert.True(t, slices.Equal(want, harness.Read[uint32](s, out)), size)
	}
}

func TestMinimaAndMaximaThatShareAComparison(t *testing.T) {
	for name, narrow := range map[string]func(uint32) int64{
		"char": func(x uint32) int64 { return int64(int8(x)) }, "uchar": func(x uint32) int64 { return int64(uint8(x)) },
		"short": func(x uint32) int64 { return int64(int16(x)) }, "ushort": func(x uint32) int64 { return int64(uint16(x)) },
		"int": func(x uint32) int64 { return int64(int32(x)) }, "uint": func(x uint32) int64 { return int64(x) },
	} {
		words := []uint32{0, 1, 0x7f, 0x80, 0x17f, 0x8000, 0x7fffffff, 0x80000000, 0xffffff01, 0xffffffff}
		var want []uint32
		for _, x := range words {
			for _, y := range words {
				low, high := uint32(min(narrow(x), narrow(y))), uint32(max(narrow(x), narrow(y)))
				want = append(want, low, high, high, low)
			}
		}
		s := harness.Open(t)
		out := harness.Zeros[uint32](s, len(want))
		s.Run("typedef "+name+` T;
		kernel void k(global uint4 *out, global uint *words) {
			T x = words[get_global_id(0) / 10], y = words[get_global_id(0) % 10];
			out[get_global_id(0)] = (uint4)(min(x, y), max(x, y), x <= y ? y : x, x <= y ? x : y);
		}`, cl.Global(len(want)/4), out, harness.Buffer(s, words))
		assert.Equal(t, want, harness.Read[uint32](s, out), name)
	}
}
