package layout

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestSubgroupOpsHasNeedsEveryFamily(t *testing.T) {
	ops := SubgroupBasic | SubgroupBallot
	assert.True(t, ops.Has(SubgroupBallot))
	assert.False(t, ops.Has(SubgroupBallot|SubgroupShuffle))
}
