package builtins

import (
	"fmt"
	"math"
	"math/bits"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// collective is an expression in x and lane. want gets the x of every lane of
// the work-group or sub-group.
type collective struct {
	text string
	want func(x []int32, lane int) int32
}

func total(x []int32) (sum int32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

// checkCollectives runs two work-groups. Expressions tell how the functions under test divide them.
func checkCollectives(s *harness.Session, attribute string, n number, r cl.Range, items int, laneOf string, cases []collective) {
	s.T.Helper()
	var source strings.Builder
	fmt.Fprintf(&source, `%s typedef %s T;
		kernel %s void collect(global int *out) {
			uint lane = %s, id = get_group_id(0) * %d + get_local_linear_id();
			T x = (int)(id * 7 %% 5) - 2;
			out += id * %d;
			*out++ = lane; *out++ = x;`, enableTypes, n.name, attribute, laneOf, items/2, len(cases)+2)
	for _, c := range cases {
		source.WriteString("\n*out++ = " + c.text + ";")
	}
	out := harness.Zeros[int32](s, items*(len(cases)+2))
	s.Launch(s.Kernel(source.String()+"}", "-cl-std=CL3.0"), r, out)

	rows := slices.Collect(slices.Chunk(harness.Read[int32](s, out), len(cases)+2))
	for len(rows) > 0 {
		x := []int32{rows[0][1]}
		for len(x) < len(rows) && int(rows[len(x)][0]) == len(x) {
			x = append(x, rows[len(x)][1])
		}
		assert.Greater(s.T, len(x), 1, "lanes are not numbered in order")
		for k, c := range cases {
			for lane := range x {
				if !assert.Equal(s.T, c.want(x, lane), rows[lane][k+2], "%s in lane %d of %v", c.text, lane, x) {
					return
				}
			}
		}
		rows = rows[len(x):]
	}
}

func commonCollectives(prefix string) []collective {
	return []collective{
		{prefix + "reduce_add(x)", func(x []int32, _ int) int32 { return total(x) }},
		{prefix + "reduce_min(x)", func(x []int32, _ int) int32 { return slices.Min(x) }},
		{prefix + "scan_inclusive_max(x)", func(x []int32, lane int) int32 { return slices.Max(x[:lane+1]) }},
		{prefix + "scan_exclusive_add(x)", func(x []int32, lane int) int32 { return total(x[:lane]) }},
		{"min((T)9, " + prefix + "scan_exclusive_min(x))", func(x []int32, lane int) int32 { return slices.Min(append([]int32{9}, x[:lane]...)) }},
		{prefix + "broadcast(x, 1)", func(x []int32, _ int) int32 { return x[1] }},
		{prefix + "any(x == 2)", func(x []int32, _ int) int32 { return int32(truth(slices.Contains(x, 2))) }},
		{prefix + "all(x + 2)", func(x []int32, _ int) int32 { return int32(truth(!slices.Contains(x, -2))) }},
	}
}

func TestWorkGroupFunctions(t *testing.T) {
	forEach(t, []number{intType, integerTypes[6], halfType, doubleType}, func(_ *testing.T, s *harness.Session, n number) {
		s.Need("__opencl_c_work_group_collective_functions")
		checkCollectives(s, "", n, cl.Global(10, 3, 3).In(5, 3, 3), 90, "get_local_linear_id()", append(commonCollectives("work_group_"),
			collective{"work_group_broadcast(x, 3, 1, 2)", func(x []int32, _ int) int32 { return x[3+5*(1+3*2)] }}))
	})
}

func folded(x []int32, result int32, step func(result, v int32) int32) int32 {
	for _, v := range x {
		result = step(result, v)
	}
	return result
}

func TestWorkGroupUniformArithmetic(t *testing.T) {
	sign := func(product, v int32) int32 { return product * (v>>31 | 1) }
	xor := func(a, b int32) int32 { return a ^ b }
	forEach(t, []number{intType, integerTypes[6], floatType}, func(_ *testing.T, s *harness.Session, n number) {
		cases := []collective{
			{"work_group_reduce_mul((T)(x < 0 ? -1 : 1))", func(x []int32, _ int) int32 { return folded(x, 1, sign) }},
			{"work_group_scan_exclusive_mul((T)(x < 0 ? -1 : 1))", func(x []int32, lane int) int32 { return folded(x[:lane], 1, sign) }},
			{"work_group_scan_exclusive_logical_and(x)", func(x []int32, lane int) int32 { return int32(truth(!slices.Contains(x[:lane], 0))) }},
			{"work_group_reduce_logical_or(x > 2)", func([]int32, int) int32 { return 0 }},
		}
		if n != floatType {
			cases = append(cases,
				collective{"work_group_scan_inclusive_xor(x)", func(x []int32, lane int) int32 { return folded(x[:lane+1], 0, xor) }},
				collective{"work_group_reduce_and(x | 8)", func([]int32, int) int32 { return 8 }})
		}
		checkCollectives(s, "", n, cl.Global(10, 3, 3).In(5, 3, 3), 90, "get_local_linear_id()", cases)
	})
}

func ballotOf(x []int32, vote func(int32) bool) (ballot uint32) {
	for lane, v := range x[:min(len(x), 32)] {
		ballot |= uint32(truth(vote(v))) << lane
	}
	return ballot
}

func TestSubgroupFunctions(t *testing.T) {
	forEach(t, []number{integerTypes[0], intType, integerTypes[6], halfType, floatType}, func(_ *testing.T, s *harness.Session, n number) {
		checkSubgroupFunctions(s, n, 8)
		if n.name == floatType.name {
			checkSubgroupFunctions(s, n, 4)
			checkSubgroupFunctions(s, n, 32)
			checkSubgroupFunctions(s, n, 64)
		}
	})
}

func checkSubgroupFunctions(s *harness.Session, n number, size int) {
	s.T.Helper()
	positive := func(v int32) bool { return v > 0 }
	checkCollectives(s, requiring(size), n, cl.Global(256).In(128), 256, "get_sub_group_local_id()", append(commonCollectives("sub_group_"), []collective{
		{"get_sub_group_size()", func(x []int32, _ int) int32 { return int32(len(x)) }},
		{"sub_group_shuffle_xor(x, 3)", func(x []int32, lane int) int32 { return x[lane^3] }},
		{"qcom_sub_group_shuffle_xor(x, 2, CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM, (T)9)", func(x []int32, lane int) int32 { return x[lane^2] }},
		{"qcom_sub_group_shuffle_xor(x, 128, CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM, (T)9)", func([]int32, int) int32 { return 9 }},
		{"sub_group_rotate(x, -1)", func(x []int32, lane int) int32 { return x[(lane+len(x)-1)%len(x)] }},
		{"sub_group_clustered_rotate(x, 1, 4)", func(x []int32, lane int) int32 { return x[lane&^3+(lane+1)%4] }},
		{"sub_group_clustered_reduce_mul(x, 2)", func(x []int32, lane int) int32 { return x[lane] * x[lane^1] }},
		{"sub_group_ballot(x > 0).x", func(x []int32, _ int) int32 { return int32(ballotOf(x, positive)) }},
		{"sub_group_ballot_find_lsb(sub_group_ballot(x >= 0))", func(x []int32, _ int) int32 {
			return int32(slices.IndexFunc(x, func(v int32) bool { return v >= 0 }))
		}},
		{"sub_group_ballot_exclusive_scan((uint4)(0xa5, 0, 0, 0))", func(_ []int32, lane int) int32 {
			return int32(bits.OnesCount(0xa5 & (1<<lane - 1)))
		}},
		{"x > 0 ? sub_group_non_uniform_reduce_add(x) : 0", func(x []int32, lane int) int32 {
			return total(slices.DeleteFunc(slices.Clone(x), func(v int32) bool { return v <= 0 || x[lane] <= 0 }))
		}},
		{"intel_sub_group_shuffle_down(x, (T)(x + 10), 2)", func(x []int32, lane int) int32 {
			return x[(lane+2)%len(x)] + 10*int32((lane+2)/len(x))
		}},
		{"intel_sub_group_shuffle_up((T)(x + 10), x, 1)", func(x []int32, lane int) int32 {
			return x[(lane+len(x)-1)%len(x)] + 10*int32(truth(lane == 0))
		}},
	}...))
}

func TestSubgroupsOfGroupsOfAnyShape(t *testing.T) {
	s := harness.Open(t)
	const source = `kernel %s void k(global uint *out) {
		out += 4 * get_global_linear_id();
		out[0] = get_local_linear_id();
		out[1] = sub_group_reduce_add(1);
		out[2] = get_max_sub_group_size();
		if (get_sub_group_local_id() %% 3 == 0) out[3] = get_sub_group_size(); else out[3] = 2 * get_sub_group_size();
		if (get_sub_group_local_id() %% 3 != 0) out[3] /= 2;
	}`
	for _, local := range [][3]int{{2, 8, 4}, {5, 3, 3}, {1, 1, 3}} {
		for _, attribute := range []string{"", fmt.Sprintf("__attribute__((reqd_work_group_size(%d, %d, %d)))", local[0], local[1], local[2])} {
			items := local[0] * local[1] * local[2]
			out := harness.Zeros[uint32](s, 4*4*items)
			s.Launch(s.Kernel(fmt.Sprintf(source, attribute), "-cl-std=CL3.0"), cl.Global(2*local[0], 2*local[1], local[2]).In(local[:]...), out)
			for i, got := range slices.Collect(slices.Chunk(harness.Read[uint32](s, out), 4)) {
				x, y, z := i%local[0], i/(2*local[0])%local[1], i/(4*local[0]*local[1])
				require.EqualValues(t, x+local[0]*(y+local[1]*z), got[0], "the id of item %d in %v", i, local)
				require.Equal(t, got[1], got[3], "the size of the sub-group of item %d in %v", i, local)
				if items%int(got[2]) == 0 {
					require.Equal(t, got[2], got[3], "sub-groups of %v are full", local)
				}
			}
		}
	}
}

// The last group of each launch is smaller than the first.
func TestNoWorkItemIsLostFromAPartialSubgroup(t *testing.T) {
	check := func(t *testing.T) {
		t.Helper()
		s := harness.Open(t)
		s.Need("__opencl_c_work_group_collective_functions")
		kernel := s.Kernel(`kernel void k(global uint *out) {
			local uint members[128];
			uint id = get_local_linear_id(), items = get_local_size(0) * get_local_size(1) * get_local_size(2), counted = 0;
			members[id] = 0;
			barrier(CLK_LOCAL_MEM_FENCE);
			atomic_inc(&members[get_sub_group_id()]);
			barrier(CLK_LOCAL_MEM_FENCE);
			for (uint i = 0; i < get_num_sub_groups(); i++) counted += members[i];
			out[get_global_linear_id()] =
				(counted != items) | (members[get_num_sub_groups() - 1] == 0) << 1 | (members[get_sub_group_id()] != get_sub_group_size()) << 2 |
				(work_group_reduce_add(1) != items) << 3 | (work_group_reduce_max((float)id) != items - 1) << 4 |
				(work_group_reduce_min(-(long)id) != 1 - (long)items) << 5 | work_group_all(id != items - 1) << 6 |
				!work_group_any(id == items - 1) << 7 | (work_group_scan_inclusive_add(1) != id + 1) << 8;
		}`, "-cl-std=CL3.0")
		for _, local := range [][3]int{{100, 1, 1}, {3, 1, 1}, {5, 3, 3}, {12, 2, 1}, {1, 9, 2}} {
			width := 2*local[0] - local[0]/3
			items := width * local[1] * local[2]
			out := harness.Buffer(s, slices.Repeat([]uint32{math.MaxUint32}, items))
			s.Launch(kernel, cl.Global(width, local[1], local[2]).In(local[:]...), out)
			assert.Equal(t, make([]uint32, items), harness.Read[uint32](s, out), "the checks that fail in groups of %v", local)
		}
	}
	check(t)
	t.Run("without full sub-groups", func(t *testing.T) {
		harness.InChild(t, []string{"SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + ",-full-subgroups"}, func() { check(t) })
	})
}

func counting(n int) []uint16 {
	values := make([]uint16, n)
	for i := range values {
		values[i] = uint16(i * 259)
	}
	return values
}

func TestSubgroupBlocks(t *testing.T) {
	s := harness.Open(t)
	in, out := counting(256), harness.Zeros[uint16](s, 256)
	s.Launch(s.Kernel(`kernel void swap(global ushort *out, global const ushort *in) {
		uint size = get_max_sub_group_size(), start = 2 * size * get_sub_group_id(), lane = get_sub_group_local_id();
		ushort2 rows = intel_sub_group_block_read_us2(in + start);
		bool right = rows.x == in[start + lane] && rows.y == in[start + size + lane];
		intel_sub_group_block_write_us2(out + start, right ? rows : (ushort2)0);
	}`, ""), cl.Global(128).In(128), out, harness.Buffer(s, in))
	assert.Equal(t, in, harness.Read[uint16](s, out))
}

func TestAsyncCopies(t *testing.T) {
	s := harness.Open(t)
	in, out := counting(4*3*50), harness.Zeros[uint16](s, 4*50)
	s.Launch(s.Kernel(`kernel void gather(global ushort3 *out, global const ushort3 *in) {
		local ushort3 tile[50];
		event_t event = async_work_group_strided_copy(tile, in, 50, 3, 0);
		wait_group_events(1, &event);
		event = async_work_group_copy(out, tile, 50, 0);
		wait_group_events(1, &event);
	}`, ""), cl.Global(4, 3).In(4, 3), out, harness.Buffer(s, in))
	for i, got := range harness.Read[[4]uint16](s, out) {
		assert.Equal(t, in[12*i:][:3], got[:3], "element %d", i)
	}
}

func TestAsyncCopiesOfBoxes(t *testing.T) {
	const line, plane, width, height, depth = 7, 40, 5, 3, 2
	s := harness.Open(t)
	kernel := s.Kernel(`kernel void k(global uchar *out, global const uchar *in, int size, int skew) {
		local uchar tile[512] __attribute__((aligned(4)));
		event_t event = async_work_group_copy_3D3D(tile, 1, in + skew, 2, size, 5, 3, 2, 7, 40, 6, 18, 0);
		async_work_group_copy_fence(CLK_LOCAL_MEM_FENCE);
		event = async_work_group_copy_2D2D(out, 0, tile, 1, size, 5, 6, 6, 5, event);
		wait_group_events(1, &event);
	}`, "")
	in := cl.Bytes(counting(1024))
	for _, test := range []struct{ size, skew int }{{1, 0}, {3, 0}, {4, 0}, {4, 1}, {12, 4}} {
		var want []byte
		for row := range height * depth {
			first := 2 + row%height*line + row/height*plane
			want = append(want, in[test.skew+first*test.size:][:width*test.size]...)
		}
		out := harness.Zeros[byte](s, len(want)+1)
		s.Launch(kernel, cl.Global(4, 3).In(4, 3), out, harness.Buffer(s, in), cl.Value(int32(test.size)), cl.Value(int32(test.skew)))
		assert.Equal(t, append(want, 0), harness.Read[byte](s, out), "%+v", test)
	}
}
