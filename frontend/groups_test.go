package frontend

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/backend"
	"scoria/compiler/layout"
)

func TestFillGroups(t *testing.T) {
	info := &backend.Info{
		GroupMultiple: 32, ComputeUnits: 4, MaxGroupExtent: [3]uint32{1024, 1024, 64}, Target: layout.Target{MaxGroupSize: 1024},
	}
	for global, want := range map[[3]uint64][3]uint64{
		{1000003, 1, 1}: {256, 1, 1},
		{1021, 1021, 1}: {256, 1, 1},
		{1, 1000003, 1}: {1, 256, 1},
		{50000, 1, 1}:   {250, 1, 1}, // A divisor will do.
		{1021, 1, 1}:    {1, 1, 1},   // Too small to matter.
	} {
		r := backend.NDRange{Global: global, Local: info.SuggestLocalSize(global, 1024)}
		fillGroups(info, &r)
		assert.Equal(t, want, r.Local, "global size %d", global)
	}
}
