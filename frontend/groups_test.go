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

func TestHugeKernelsReuseLocalSizes(t *testing.T) {
	var g groupSizes
	for _, c := range []struct{ global, asked, want uint64 }{
		{1, 1, 1}, {1024, 128, 128}, {2048, 512, 128}, {96, 32, 32}, {1024, 32, 32}, {160, 80, 32}, {7, 7, 7},
	} {
		r := backend.NDRange{Global: [3]uint64{c.global, 1, 1}, Local: [3]uint64{c.asked, 1, 1}}
		g.reuse(&backend.Info{GroupMultiple: 32}, &r)
		assert.Equal(t, c.want, r.Local[0], "%+v", c)
	}
}
