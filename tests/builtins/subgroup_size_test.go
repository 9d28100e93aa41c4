package builtins

import (
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// steps has sub-groups part ways, loop for unequal times, return early and meet at a barrier. Within them, work-items part too.
const steps = `kernel %s void k(global int *out) {
	local int board[128];
	uint id = get_local_linear_id(), team = get_sub_group_id(), lane = get_sub_group_local_id(), size = get_sub_group_size();
	int x = id * 7 %% 11 - 5;
	out += 8 * id;
	out[0] = get_max_sub_group_size() << 24 | get_num_sub_groups() << 16 | team << 8 | lane;
	int sum = 0;
	for (uint i = 0; i <= team %% 3; i++) {
		for (uint j = 0; j < 9; j++) {
			if (j == i + 1) break;
			sum += sub_group_broadcast(x, (j + 1) %% size);
		}
		if (i == 1) continue;
		sum += sub_group_reduce_add(x);
	}
	out[1] = sum;
	board[id] = x;
	if (team %% 2) {
		sub_group_barrier(CLK_LOCAL_MEM_FENCE);
		out[2] = board[id - lane + size - 1];
	} else {
		out[2] = sub_group_scan_exclusive_add((float)x);
	}
	barrier(CLK_LOCAL_MEM_FENCE);
	out[3] = board[0];
	if (team == 1) return;
	if (x > 0) {
		out[4] = sub_group_non_uniform_scan_inclusive_add(x);
		out[5] = sub_group_ballot_bit_count(sub_group_ballot(x > 2)) << 1 | sub_group_elect();
	}
	out[6] = sub_group_reduce_min((long)x << 32) >> 32;
	out[7] = sub_group_any(x == 5) << 1 | sub_group_all(x > -5);
}`

// stepsOf is what a work-item of that kernel gives, when its sub-group has the values x.
func stepsOf(x []int32, size, count, team, lane int) []int32 {
	out := []int32{int32(size<<24 | count<<16 | team<<8 | lane), 0, total(x[:lane]), -5, 0, 0, 0, 0}
	for i := range team%3 + 1 {
		for j := range i + 1 {
			out[1] += x[(j+1)%len(x)]
		}
		if i != 1 {
			out[1] += total(x)
		}
	}
	if team%2 == 1 {
		out[2] = x[len(x)-1]
	}
	if team == 1 {
		return out
	}
	above := func(x []int32, bound int32) []int32 {
		return slices.DeleteFunc(slices.Clone(x), func(v int32) bool { return v <= bound })
	}
	if x[lane] > 0 {
		out[4] = total(above(x[:lane+1], 0))
		out[5] = int32(len(above(x, 2))<<1) | int32(truth(len(above(x[:lane], 0)) == 0))
	}
	out[6] = slices.Min(x)
	out[7] = int32(truth(slices.Contains(x, 5)))<<1 | int32(truth(!slices.Contains(x, -5)))
	return out
}

func checkSteps(t *testing.T, attribute string, size int) {
	t.Helper()
	s := harness.Open(t)
	kernel := s.Kernel(fmt.Sprintf(steps, attribute), "-cl-std=CL3.0")
	for _, r := range []cl.Range{cl.Global(128).In(128), cl.Global(15, 7).In(15, 7)} {
		items := 1
		for _, n := range r.Global {
			items *= n
		}
		values := make([]int32, items)
		for id := range values {
			values[id] = int32(id*7%11 - 5)
		}
		var want []int32
		teams := slices.Collect(slices.Chunk(values, size))
		for team, x := range teams {
			for lane := range x {
				want = append(want, stepsOf(x, size, len(teams), team, lane)...)
			}
		}
		out := harness.Zeros[int32](s, len(want))
		s.Launch(kernel, r, out)
		got := harness.Read[int32](s, out)
		for id := range items {
			require.Equal(t, want[8*id:][:8], got[8*id:][:8], "work-item %d of %d, in sub-groups of %d", id, items, size)
		}
	}
}

func requiring(size int) string {
	return fmt.Sprintf("__attribute__((intel_reqd_sub_group_size(%d)))", size)
}

func TestKernelsGetTheSubgroupsThatTheyRequire(t *testing.T) {
	for _, size := range []int{1, 2, 8, 16, 32} {
		checkSteps(t, requiring(size), size)
	}
	checkSteps(t, `__attribute__((qcom_reqd_sub_group_size("half")))`, 64)
	checkSteps(t, `__attribute__((qcom_reqd_sub_group_size("full")))`, 128)
}

func TestSubgroupsWithoutTheHardwares(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_FEATURES=" + os.Getenv("SCORIA_FEATURES") + ",-subgroups"}, func() {
		checkSteps(t, "", 1)
		checkSteps(t, requiring(16), 16)
	})
}

func TestTheUserChoosesTheUsualSubgroups(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_SUB_GROUP_SIZE=64"}, func() {
		checkSteps(t, "", 64)
	})
}

// Where a group is one sub-group of the hardware, nothing can refill the tile early.
func TestGroupOfOneWideSubgroupRefillsItsTileInStep(t *testing.T) {
	const size, rounds = 64, 100
	s := harness.Open(t)
	out := harness.Zeros[int32](s, size)
	s.Run("kernel "+requiring(size)+` void k(global int *out, int rounds) {
		local int tile[64];
		int i = get_local_id(0), sum = 0;
		for (int round = 0; round < rounds; round++) {
			tile[i] = round * i;
			barrier(CLK_LOCAL_MEM_FENCE);
			if (i % 3 == 0) continue;
			sum += tile[63 - i];
		}
		out[i] = sum;
	}`, cl.Global(size).In(size), out, cl.Value(int32(rounds)))
	for i, got := range harness.Read[int32](s, out) {
		assert.EqualValues(t, min(i%3, 1)*(size-1-i)*rounds*(rounds-1)/2, got, "work-item %d", i)
	}
}

func TestSubgroupsAreRowsOnRequest(t *testing.T) {
	harness.InChild(t, []string{"SCORIA_SUB_GROUP_SIZE=row"}, func() {
		s := harness.Open(t)
		kernel := s.Kernel("kernel void k(global int *out) { out[get_local_linear_id()] = sub_group_reduce_add((int)get_local_id(1) + 1); }", "-cl-std=CL3.0")
		for _, row := range []int{16, 64} {
			out := harness.Zeros[int32](s, 2*row)
			s.Launch(kernel, cl.Global(row, 2).In(row, 2), out)
			want := slices.Concat(slices.Repeat([]int32{int32(row)}, row), slices.Repeat([]int32{int32(2 * row)}, row))
			assert.Equal(t, want, harness.Read[int32](s, out))
			size, err := kernel.SubGroupInfo(s.Device, cl.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE, []int{row, 2}, 1)
			require.NoError(t, err)
			assert.Equal(t, []int{row}, size)
		}
	})
}

func TestMasksSpanTheLargestSubgroup(t *testing.T) {
	s := harness.Open(t)
	out := harness.Zeros[[4]uint32](s, 2)
	s.Run("kernel "+requiring(64)+" void k(global uint4 *out) { out[get_local_id(0)] = get_sub_group_gt_mask(); }", cl.Global(2).In(2), out)
	assert.Equal(t, [][4]uint32{{^uint32(1), ^uint32(0)}, {^uint32(3), ^uint32(0)}}, harness.Read[[4]uint32](s, out))
}

func TestSubgroupQueriesFollowTheKernel(t *testing.T) {
	s := harness.Open(t)
	kernel := s.Kernel("kernel "+requiring(32)+" void k() {}", "")
	for query, want := range map[uint32]int{cl.KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE: 32, cl.KERNEL_SUB_GROUP_COUNT_FOR_NDRANGE: 4} {
		got, err := kernel.SubGroupInfo(s.Device, query, []int{100}, 1)
		require.NoError(t, err)
		assert.Equal(t, []int{want}, got)
	}
}
