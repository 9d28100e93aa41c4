package codegen

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func TestTrapStopsTheWorkItemAndFailsTheCommand(t *testing.T) {
	const source = `int checked(int x, int bad) {
			if (x == bad) __builtin_trap();
			return x;
		}
		kernel void k(global int *out, int bad) {
			int id = get_global_id(0);
			for (int i = 0; i < out[4]; i++) {
				out[id] += 1;
				out[id] += 10 * checked(10 * id + i, bad);
			}
			barrier(CLK_GLOBAL_MEM_FENCE);
		}`
	result := harness.InChild(t, nil, func() {
		s := harness.Open(t)
		kernel := s.Kernel(source, "")
		out := harness.Buffer(s, []int32{0, 0, 0, 0, 2})
		s.Launch(kernel, cl.Global(4), out, cl.Value(int32(-1)))
		assert.Equal(t, []int32{12, 212, 412, 612, 2}, harness.Read[int32](s, out))

		out = harness.Buffer(s, []int32{0, 0, 0, 0, 2})
		require.NoError(t, kernel.SetArgs(out, cl.Value(int32(21))))
		queue := s.NewQueue(0)
		var done cl.Event
		require.NoError(t, queue.Launch(kernel, cl.Global(4), cl.Signal(&done)))
		s.Own(done, nil)
		require.Error(t, queue.Finish())
		assert.Negative(t, harness.Info[int32](s, done, cl.EVENT_COMMAND_EXECUTION_STATUS))

		var later cl.Event
		require.NoError(t, queue.Launch(kernel, cl.Global(4), cl.Signal(&later)), "a call that does not block is accepted")
		s.Own(later, nil)
		require.Error(t, queue.Finish())
		assert.Negative(t, harness.Info[int32](s, later, cl.EVENT_COMMAND_EXECUTION_STATUS))
		assert.Equal(t, []int32{12, 212, 202, 612, 2}, harness.Read[int32](s, out), "other queues carry on")
	})
	assert.Regexp(t, `kernel k failed: __builtin_trap was called at .*:2:`, result.Stderr)
}
