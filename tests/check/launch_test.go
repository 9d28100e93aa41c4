package check

import (
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/checklog"
	"scoria/tests/harness"
	"scoria/tools/cl"
)

func onlyFinding(t *testing.T, summary checklog.Summary) *checklog.Finding {
	t.Helper()
	require.Len(t, summary.Findings, 1, "%v", summary.Findings)
	return summary.Findings[0]
}

func TestARaceNamesBothWorkItems(t *testing.T) {
	f := onlyFinding(t, checked(t, func(s *harness.Session) {
		s.Run(`kernel void k(global int *o) {
			int x = get_global_id(0), y = get_global_id(1);
			if (x == 103 && y == 201) o[5] = get_local_id(0);
			if (x == 114 && y == 207) o[0] = o[5];
		}`, cl.Range{Offset: []int{100, 200}, Global: []int{16, 8}, Local: []int{4, 2}}, harness.Zeros[int32](s, 8))
	}))
	events := []checklog.Event{f.Event, *f.Other}
	slices.SortFunc(events, func(a, b checklog.Event) int { return a.Line - b.Line })
	assert.Equal(t, []checklog.Event{{
		Place:  checklog.Place{File: "program.cl", Line: 3, Text: "if (x == 103 && y == 201) o[5] = get_local_id(0);"},
		Action: checklog.Write, Bytes: 4,
		Item: &checklog.WorkItem{Global: [3]uint64{103, 201}, Local: &[3]uint64{3, 1}, Group: &[3]uint64{}},
	}, {
		Place:  checklog.Place{File: "program.cl", Line: 4, Text: "if (x == 114 && y == 207) o[0] = o[5];"},
		Action: checklog.Read, Bytes: 4,
		Item: &checklog.WorkItem{Global: [3]uint64{114, 207}, Local: &[3]uint64{2, 1}, Group: &[3]uint64{3, 3}},
	}}, events)
	assert.Equal(t, &checklog.Variable{Name: "o", Memory: "global", Argument: new(0), Bytes: 32}, f.Variable)
	assert.EqualValues(t, 20, *f.Offset)
}

func TestArgumentsThatOverlapShareAShadow(t *testing.T) {
	f := onlyFinding(t, checked(t, func(s *harness.Session) {
		const half = 1024
		whole := harness.Zeros[int32](s, 2*half)
		upper, err := whole.CreateSubBuffer(0, 4*half, 4*half)
		s.Own(upper, err)
		program := s.Program(`#define COPY (global int *to, global int *from, int n) { to[get_global_id(0)] = from[get_global_id(0) + n] + 1; }
			kernel void in_place COPY
			kernel void shifted COPY`, "")
		s.Launch(s.KernelOf(program, "in_place"), cl.Global(half), upper, whole, cl.Value[int32](half))
		s.Launch(s.KernelOf(program, "in_place"), cl.Global(half), upper, whole, cl.Value[int32](0))
		s.Launch(s.KernelOf(program, "shifted"), cl.Global(half), upper, whole, cl.Value[int32](1))
	}))
	assert.Equal(t, checklog.DataRace, f.Kind)
	assert.Equal(t, "shifted", f.Kernel)
}

// The shadows of these groups do not fit at once, so later groups take over the areas of earlier ones.
func TestEveryGroupStartsUnset(t *testing.T) {
	const width, height = 30, 50
	f := onlyFinding(t, checked(t, func(s *harness.Session) {
		out := harness.Zeros[int32](s, width*height)
		s.Run(`kernel void k(global int *o) {
			local int l[3000];
			int group = get_group_id(1) * get_num_groups(0) + get_group_id(0);
			if (get_local_id(0) == 0 && group != 1499) l[o[group]] = group;
			barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
			if (get_local_id(0) == 1) o[group] = l[o[group]];
		}`, cl.Global(2*width, height).In(2, 1), out)
		for i, got := range harness.Read[int32](s, out)[:width*height-1] {
			require.EqualValues(t, i, got)
		}
	}))
	assert.Equal(t, checklog.UnsetRead, f.Kind)
	assert.Equal(t, [3]uint64{width - 1, height - 1}, *f.Item.Group)
}

// The runtime gives small and varying local arguments more than they ask for.
func TestALocalArgumentHasTheSizeAskedFor(t *testing.T) {
	f := onlyFinding(t, checked(t, func(s *harness.Session) {
		s.Run("kernel void k(local int *l) { l[get_local_id(0)] = 1; }", cl.Global(3).In(3), cl.Local(8))
	}))
	assert.EqualValues(t, 8, f.Variable.Bytes)
	assert.EqualValues(t, 8, *f.Offset)
}

func TestANullArgumentIsNotFollowed(t *testing.T) {
	f := onlyFinding(t, checked(t, func(s *harness.Session) {
		s.Run("kernel void k(global int *p) { p[3] = 1; }", cl.Global(1), cl.Mem(0))
	}))
	assert.Contains(t, f.String(), "global argument 0 'p', which is null")
}

func TestLaunchesOfSeveralThreadsDoNotRaceWithEachOther(t *testing.T) {
	f := onlyFinding(t, checked(t, func(s *harness.Session) {
		program := s.Program("kernel void k(global int *o, int n) { o[(get_global_id(0) + n) % 64 + (n == 19)] += n; }", "")
		var threads sync.WaitGroup
		for range 4 {
			queue, kernel, out := s.NewQueue(0), s.KernelOf(program, "k"), harness.Zeros[int32](s, 64)
			threads.Go(func() {
				for n := range int32(20) {
					assert.NoError(t, kernel.SetArgs(out, cl.Value(n)))
					assert.NoError(t, queue.Launch(kernel, cl.Global(64)))
				}
				assert.NoError(t, queue.Finish())
			})
		}
		threads.Wait()
	}))
	assert.Equal(t, checklog.OutOfBounds, f.Kind)
}

func TestASharedPointerMayStepBackWithinItsAllocation(t *testing.T) {
	f := onlyFinding(t, checked(t, func(s *harness.Session) {
		if harness.Info[uint64](s, s.Device, cl.DEVICE_SVM_CAPABILITIES) == 0 {
			t.Skip("the device lacks this kind of shared virtual memory")
		}
		memory, err := s.Context.SVMAlloc(0, 64, 0)
		require.NoError(t, err)
		s.Run(`kernel void k(global int *p, global int *same, int n) {
			p[-n] = same[15] = 1;
			p[-n - 1] = 2;
		}`, cl.Global(1), memory[20:], memory, cl.Value[int32](5))
		require.NoError(t, s.Context.SVMFree(memory))
	}))
	assert.Equal(t, 3, f.Line)
	assert.EqualValues(t, -4, *f.Offset)
}
