package frontend

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/backend"
	"scoria/compiler/layout"
)

func TestRivalSizesSuitTheLaunchAndTheDevice(t *testing.T) {
	phone := &backend.Info{GroupMultiple: 64, MaxGroupExtent: [3]uint32{128, 128, 64}}
	phone.Target.MaxGroupSize = 128
	exact, guarded, own := &layout.Kernel{}, &layout.Kernel{GuardsRange: true}, [3]uint64{128, 1, 1}
	assert.Equal(t, [][3]uint64{{32, 4, 1}, {64, 1, 1}, {16, 8, 1}, {8, 8, 1}}, rivalSizes(phone, [3]uint64{640, 480, 1}, own, exact))
	assert.Empty(t, rivalSizes(phone, [3]uint64{100_003, 1, 1}, own, exact))
	assert.Equal(t, [][3]uint64{{64, 1, 1}}, rivalSizes(phone, [3]uint64{100_003, 1, 1}, own, guarded))
}

func TestBriefKernelsStartInLargeGroupsWhereThoseFit(t *testing.T) {
	info := &backend.Info{GroupMultiple: 32, MaxGroupExtent: [3]uint32{1024, 1024, 64}}
	info.Target.MaxGroupSize = 1024
	assert.Equal(t, [3]uint64{64, 1, 1}, standInSize(info, &layout.Usage{}))
	assert.Equal(t, [3]uint64{256, 1, 1}, standInSize(info, &layout.Usage{Brief: true}))
	assert.Equal(t, [3]uint64{32, 8, 1}, standInSize(info, &layout.Usage{Brief: true, AsksBeyondRows: true}))
	info.Target.MaxGroupSize = 128
	assert.Equal(t, [3]uint64{32, 4, 1}, standInSize(info, &layout.Usage{Brief: true, AsksBeyondRows: true}))
}
