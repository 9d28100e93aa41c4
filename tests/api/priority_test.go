package api

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

func TestQueuesOfEachPriorityRunAllTheirCommands(t *testing.T) {
	const launches = 300
	w := newWorld(t)
	k := w.Kernel("kernel void count(global uint *n) { ++*n; }", "")
	for _, priority := range []int{cl.QUEUE_PRIORITY_LOW_KHR, cl.QUEUE_PRIORITY_HIGH_KHR, cl.QUEUE_PRIORITY_MED_KHR} {
		queue := makes[cl.Queue](w.call("clCreateCommandQueueWithProperties context device list ERR",
			w.Context, w.Device, w.words(cl.QUEUE_PRIORITY_KHR, priority, 0)).
			refuses(cl.INVALID_VALUE, with{"list": w.words(cl.QUEUE_PRIORITY_KHR, 0, 0)}, with{"list": w.words(cl.QUEUE_PRIORITY_KHR, 3, 0)}))
		count := harness.Zeros[uint32](w.Session, 1)
		require.NoError(t, k.SetArgs(count))
		for range launches {
			require.NoError(t, queue.Launch(k, cl.Global(1)))
		}
		require.NoError(t, queue.Finish())
		assert.Equal(t, []uint32{launches}, harness.Read[uint32](w.Session, count))
	}
}
