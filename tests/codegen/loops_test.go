package codegen

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func TestLoopsThatEndByWrappingRound(t *testing.T) {
	loops := []struct {
		code  string
		trips int32
	}{
		{"for (uint i = -20; i > 3; i++) n++;", 20},
		{"for (uint i = -20; i >= 10; i++) n++;", 20},
		{"for (uint i = -21; 7 < i; i += 2) n++;", 11},
		{"for (uint i = 19; i < -3u; i--) n++;", 20},
		{"for (uint i = 19; i <= -9u; i -= 2) n++;", 10},
		{"for (ulong i = -20; i > 3; i++) n++;", 20},
		{"for (uint i = -20; ; i++) { if (i <= 3) break; n++; }", 20},
		{"uint i = -20; do n++; while (++i > 5);", 20},
		{"for (uint i = -20; i > 3 && out[99] == 0; i++) n++;", 20},
		{"for (uint i = -20; i + 1 > 3; i++) n++;", 19},
		{"for (uint i = -20; i > 3; i += get_local_size(0)) n++;", 20},
		{"for (uint i = INT_MAX - 19; (int)i > INT_MIN + 3; i++) n++;", 20},
		{"for (uchar i = 236; i > 3; i++) n++;", 20},
	}
	source, want := "kernel void k(global int *out) {", make([]int32, 100)
	for i, loop := range loops {
		source += fmt.Sprintf("{ int n = 0; %s out[%d] = n; }\n", loop.code, i)
		want[i] = loop.trips
	}
	s := harness.Open(t)
	out := harness.Zeros[int32](s, len(want))
	s.Launch(s.KernelOf(s.Program(source+"}", ""), "k"), cl.Global(1).In(1), out)
	assert.Equal(t, want, harness.Read[int32](s, out))
}

// A driver may limit a work-item's iterations. The launch must then fail, and never give a wrong sum.
func TestLongLoopsAreRightOrFailOpenly(t *testing.T) {
	const source = `kernel void k(global uint *out, int rounds, int steps) {
		uint sum = 0;
		for (int i = 0; i < rounds; i++) {
			if (get_global_id(0) != 5) return;
			for (int j = 0; j < steps; j++) sum += out[1 + ((i ^ j) & 1)];
		}
		out[0] = sum;
	}`
	for _, c := range []struct {
		rounds, steps int32
		mayFail       bool
	}{{3, 1000, false}, {1, 1_000_000, true}, {1000, 1000, true}} {
		s := harness.Open(t)
		out, kernel := harness.Buffer(s, []uint32{0, 1, 1}), s.KernelOf(s.Program(source, ""), "k")
		require.NoError(t, kernel.SetArgs(out, cl.Value(c.rounds), cl.Value(c.steps)))
		require.NoError(t, s.Queue.Launch(kernel, cl.Global(16)))
		if err := s.Queue.Finish(); err != nil {
			assert.True(t, c.mayFail, "%+v: %v", c, err)
			continue
		}
		assert.EqualValues(t, c.rounds*c.steps, harness.Read[uint32](s, out)[0], "%+v", c)
	}
}

func TestLongPrivateArraysBelongToTheirWorkItems(t *testing.T) {
	// The arrays of all work-items together are several times the scratch buffer, and the last groups are smaller.
	const width, height = 70, 9
	s := harness.Open(t)
	out := harness.Zeros[uint32](s, width*height)
	program := s.Program(`kernel void k(global uint *out, int step) {
		uint words[32768], id = get_global_linear_id();
		uchar bytes[5001];
		for (int i = 0; i < 32768; i += step) words[i] = id + i, bytes[i % 5001] = id;
		barrier(CLK_GLOBAL_MEM_FENCE);
		out[id] = words[id % 8 * step] + bytes[id % 2 * step];
	}`, "-cl-std=CL3.0")
	s.Launch(s.KernelOf(program, "k"), cl.Global(width, height).In(16, 4), out, cl.Value(int32(4096)))
	want := make([]uint32, width*height)
	for id := range want {
		want[id] = uint32(id + id%8*4096 + id%256)
	}
	assert.Equal(t, want, harness.Read[uint32](s, out))
}

// Lavapipe 22 runs these as work-group barriers, and ends a group with the first of its sub-groups.
func TestSubgroupsOrderMemoryUnequalNumbersOfTimes(t *testing.T) {
	s := harness.Open(t)
	steps := []string{
		"*own = *(volatile global int *)own + 1;",
		"*(volatile global int *)own = i + 1;",
		"++*own; mem_fence(CLK_GLOBAL_MEM_FENCE);",
		"++*own;\n#ifdef __opencl_c_subgroups\nsub_group_barrier(CLK_GLOBAL_MEM_FENCE);\n#endif\n",
	}
	const items = 128
	for _, step := range steps {
		source := `kernel void k(global int *out, global int *trips) {
			global int *own = out + get_local_id(0);
			uint team = get_local_id(0);
			#ifdef __opencl_c_subgroups
			team = get_sub_group_id();
			#endif
			trips[get_local_id(0)] = team % 2 ? 3 : 100;
			for (int i = 0; i < trips[get_local_id(0)]; i++) {` + step + `}
		}`
		out, trips := harness.Zeros[int32](s, items), harness.Zeros[int32](s, items)
		s.Launch(s.Kernel(source, "-cl-std=CL3.0"), cl.Global(items).In(items), out, trips)
		want := harness.Read[int32](s, trips)
		assert.Contains(t, want, int32(100))
		assert.Equal(t, want, harness.Read[int32](s, out), step)
	}
}

// Lavapipe runs a loop's body once even for a sub-group in which no work-item enters it.
func TestLoadsOfLoopsThatNobodyEnters(t *testing.T) {
	const items, rows, columns = 64, 20, 1500
	s := harness.Open(t)
	matrix, vector := slices.Repeat([]uint32{2}, rows*columns), slices.Repeat([]uint32{3}, columns)
	out := harness.Zeros[uint32](s, rows)
	s.Run(fmt.Sprintf(`kernel void k(global uint *out, global uint *matrix, global uint *vector) {
		for (uint i = get_global_id(0); i < %d; i += get_global_size(0)) {
			uint sum = 0;
			for (uint j = 0; j < %d; j++) sum += matrix[i * %[2]d + j] * vector[j];
			out[i] = sum;
		}
	}`, rows, columns), cl.Global(items).In(items), out, harness.Buffer(s, matrix), harness.Buffer(s, vector))
	assert.Equal(t, slices.Repeat([]uint32{6 * columns}, rows), harness.Read[uint32](s, out))
}
