package vulkan

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestComputeFamilyMustServeAsWellAsTheFirst(t *testing.T) {
	universal, compute := QueueFamily{TimestampBits: 64, draws: true}, QueueFamily{TimestampBits: 36, index: 3}
	untimed, coarse := QueueFamily{index: 1}, QueueFamily{TimestampBits: 64, index: 2, copiesBlocks: true}

	first, chosen := chooseFamilies([]QueueFamily{universal, untimed, coarse, compute})
	assert.Equal(t, &universal, first)
	assert.Equal(t, &compute, chosen)

	_, chosen = chooseFamilies([]QueueFamily{universal, untimed, coarse})
	assert.Nil(t, chosen)
	_, chosen = chooseFamilies([]QueueFamily{{draws: true}, untimed})
	assert.Equal(t, &untimed, chosen, "no timestamps are lost")
	first, _ = chooseFamilies(nil)
	assert.Nil(t, first)
}
