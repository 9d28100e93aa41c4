package frontend

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	enum "scoria/packedenums"
)

// temporary makes a buffer, has a command use it through a view, and releases both.
func (r *rig) temporary(size uint64, order Order) {
	whole, err := NewBuffer(r.context, Properties{}, 0, size, nil)
	require.NoError(r.t, err)
	part, err := NewSubBuffer(whole, 0, 0, 4)
	require.NoError(r.t, err)
	require.NoError(r.t, r.queue.Enqueue(enum.CommandFillBuffer, &BufferFill{Buffer: part, Size: 4}, order))
	whole.Release()
	part.Release()
}

func TestReleasedBuffersInFlightAreBounded(t *testing.T) {
	const room = 1000
	for _, size := range []uint64{1 << 20, 16 << 20, 1 << 30} {
		withRig(t, func(r *rig) {
			device := r.stream.device
			device.room.Store(room)
			r.stream.with(func() { r.stream.eager = true })
			var most uint64
			for range 100 {
				r.temporary(size, Order{})
				most = max(most, uint64(room-device.room.Load()))
			}
			assert.LessOrEqual(r.t, most*size, leastReleased+max(reviewPeriod, size), "buffers of %d bytes", size)
			assert.Greater(r.t, most*size, uint64(leastReleased), "the device is kept busy")
		})
	}
}

func TestReleasedBuffersInTheBacklogAreBounded(t *testing.T) {
	withRig(t, func(r *rig) {
		r.stream.device.room.Store(1000)
		r.stream.with(func() { r.stream.eager, r.stream.crowded = true, true })
		for range 100 {
			r.temporary(leastReleased, Order{})
			var issued uint64
			r.stream.with(func() { issued = uint64(r.stream.done) })
			require.LessOrEqual(r.t, r.queue.backlog.added-issued, uint64(3))
		}
	})
}

func TestAllocationDoesNotWaitForHeldCommands(t *testing.T) {
	withRig(t, func(r *rig) {
		r.stream.device.room.Store(10)
		gate := r.gate()
		for range 10 {
			r.temporary(leastReleased, Order{Wait: []*Event{gate}})
		}
		assert.Zero(r.t, r.stream.device.room.Load())
		r.stream.with(func() { r.stream.eager = true })
		require.NoError(r.t, gate.SetStatus(enum.Success))
	})
}
