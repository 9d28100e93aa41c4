package vk

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestLargeBlocksAreReusedWithinABudget(t *testing.T) {
	const size = largestBlock * 3 / 4
	d := openNew(t, Options{})
	d.info.MemorySize = 16 * 2 * size
	allocate := func(kind poolKind, size uint64) allocation {
		a, err := d.allocate(kind, size)
		require.NoError(t, err)
		return a
	}
	first := allocate(localPool, size)
	d.free(first)
	unsuited := []allocation{allocate(localPool, size+1), allocate(localPool, size*3/4), allocate(pinnedPool, size)}
	again := allocate(localPool, size-1000)
	assert.Same(t, first.block, again.block)

	for _, a := range append(unsuited, again) {
		d.free(a)
	}
	assert.Equal(t, []*block{unsuited[2].block, again.block}, d.pools.spare)
	assert.True(t, d.trim())
	assert.Zero(t, d.vk.LiveObjects())
}
