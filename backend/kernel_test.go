package backend

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"scoria/compiler/layout"
)

var gpu = Info{
	Target: layout.Target{Capabilities: layout.Capabilities{MaxGroupSize: 1024}}, MaxGroupExtent: [3]uint32{1024, 1024, 64}, GroupMultiple: 32, ComputeUnits: 100,
}

func TestSuggestedSizes(t *testing.T) {
	for global, want := range map[[3]uint64][3]uint64{
		{1 << 24, 1, 1}: {256, 1, 1}, {4096, 4096, 1}: {128, 2, 1}, {1024, 1, 1}: {64, 1, 1},
		{1000000, 1, 1}: {160, 1, 1}, {1, 1, 1 << 20}: {1, 1, 64}, {1000003, 1, 1}: {1, 1, 1},
	} {
		assert.Equal(t, want, gpu.SuggestLocalSize(global, 1024), "%v", global)
	}
}

func TestSuggestedSizesAreValid(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		global := [3]uint64(rapid.SliceOfN(rapid.Uint64Range(0, 5000), 3, 3).Draw(t, "global"))
		limit := rapid.Uint32Range(1, 1024).Draw(t, "limit")
		local := gpu.SuggestLocalSize(global, limit)
		require.LessOrEqual(t, local[0]*local[1]*local[2], uint64(limit))
		for d := range local {
			require.Zero(t, global[d]%local[d])
			require.LessOrEqual(t, local[d], uint64(gpu.MaxGroupExtent[d]))
		}
	})
}
