package vk

import (
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoria/backend/vk/vulkan"
)

// The model marks single bytes, and knows nothing of ranges.
func TestTrackerPutsBarriersExactlyAtHazards(t *testing.T) {
	const spaces, length = 3, 12
	type marks struct{ read, written [spaces][length]bool }
	mark := func(m *marks, a access) {
		for space := range uint64(spaces) {
			for i := range uint64(length) {
				if a == anywhere || space == a.space && a.start <= i && i < a.end {
					m.read[space][i] = true
					m.written[space][i] = m.written[space][i] || a.write
				}
			}
		}
	}
	accesses := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) access {
		if rapid.IntRange(0, 30).Draw(t, "untraceable") == 17 {
			return anywhere
		}
		start := rapid.Uint64Range(0, length-1).Draw(t, "start")
		return access{
			space: rapid.Uint64Range(0, spaces-1).Draw(t, "space"), write: rapid.Bool().Draw(t, "write"),
			start: start, end: rapid.Uint64Range(start+1, length).Draw(t, "end"),
		}
	}), 1, 3)
	rapid.Check(t, func(t *rapid.T) {
		var tracker tracker
		var earlier marks
		var stages vulkan.Stages
		for _, command := range rapid.SliceOfN(accesses, 10, 40).Draw(t, "commands") {
			var now marks
			for _, a := range command {
				mark(&now, a)
			}
			var want vulkan.Stages
			for i := range spaces * length {
				s, b := i/length, i%length
				if now.written[s][b] && earlier.read[s][b] || now.read[s][b] && earlier.written[s][b] {
					want, stages, earlier = stages, 0, marks{}
				}
			}
			stage := rapid.SampledFrom([]vulkan.Stages{vulkan.ComputeStage, vulkan.TransferStage}).Draw(t, "stage")
			require.Equal(t, want, tracker.add(stage, command))
			stages |= stage
			for _, a := range command {
				mark(&earlier, a)
			}
		}
	})
}

func TestTrackerForgetsOnlyAtABarrier(t *testing.T) {
	var tracker tracker
	barriers := 0
	for space := range uint64(10 * maxTracked) {
		if tracker.add(vulkan.ComputeStage, []access{{space: space, end: 1, write: true}}) != 0 {
			barriers++
		}
	}
	require.Equal(t, 9, barriers)
}
