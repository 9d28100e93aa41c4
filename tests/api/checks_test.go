package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// A run that kept the shadows of the one before would take its writes for races.
func TestEachRunOfACommandBufferIsCheckedAfresh(t *testing.T) {
	result := harness.InChild(t, []string{"SCORIA_CHECK=log"}, func() {
		w := newWorld(t)
		k := w.Kernel("kernel void k(global int *p, int turn) { p[(get_global_id(0) + turn) % 4 + turn / 2] += 1; }", "")
		m := harness.Zeros[int32](w.Session, 4)
		b := w.newCommandBuffer(cl.COMMAND_BUFFER_MUTABLE_KHR | cl.COMMAND_BUFFER_SIMULTANEOUS_USE_KHR)
		for turn := range int32(3) {
			require.NoError(t, k.SetArgs(m, cl.Value(turn)))
			w.recordMutable(b, k, 4, nil)
		}
		w.do("clFinalizeCommandBufferKHR commands", b)
		w.do(enqueueBuffer, 0, nil, b)
		w.do(enqueueBuffer, 0, nil, b)
		assert.Equal(t, []int32{4, 6, 6, 6}, harness.Read[int32](w.Session, m))
	})
	assert.Equal(t, 1, strings.Count(result.Stderr, " in kernel k"), result.Stderr)
	assert.Contains(t, result.Stderr, "access out of bounds")
}
