package frontend

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/backend"
	"scoria/compiler/layout"
)

func TestRegroup(t *testing.T) {
	info := &backend.Info{
		GroupMultiple: 32, ComputeUnits: 4, MaxGroupExtent: [3]uint32{1024, 1024, 64}, Target: layout.Target{Capabilities: layout.Capabilities{MaxGroupSize: 1024}},
	}
	type size = [3]uint64
	for _, c := range []struct {
		global, asked, want size
		huge                bool
	}{
		{global: size{1000003, 1, 1}, want: size{256, 1, 1}},
		{global: size{1021, 1021, 1}, want: size{128, 2, 1}},
		{global: size{3, 100003, 1}, want: size{4, 64, 1}},
		{global: size{1021, 1, 1}, want: size{64, 1, 1}},
		{global: size{5, 13, 9}, want: size{1, 64, 1}},
		{global: size{1 << 20, 1, 1}, asked: size{32, 1, 1}, want: size{256, 1, 1}},
		{global: size{1 << 20, 1, 1}, asked: size{64, 1, 1}, want: size{64, 1, 1}},
		{global: size{100, 1, 1}, asked: size{1, 1, 1}, want: size{1, 1, 1}},
		{global: size{512, 1, 1}, asked: size{512, 1, 1}, want: size{128, 1, 1}, huge: true},
		{global: size{512, 8, 1}, asked: size{8, 8, 1}, want: size{8, 8, 1}, huge: true},
	} {
		got := regroup(info, &layout.Usage{AlwaysGuardsRange: c.huge}, &backend.NDRange{Global: c.global, Local: c.asked})
		assert.Equal(t, c.want, got, "%+v", c)
	}
}
