package vk

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
)

func TestStreamsYieldToThoseOfHigherPriority(t *testing.T) {
	d := new(device)
	yields := func(priority backend.Priority) bool {
		s := &stream{dev: d, options: backend.StreamOptions{Priority: priority}}
		s.submitted.Store(yieldingBatches)
		return s.leadsBy(1)
	}
	assert.True(t, yields(backend.LowPriority))
	assert.False(t, yields(backend.NormalPriority))

	urgent, err := d.NewStream(backend.StreamOptions{Priority: backend.HighPriority})
	require.NoError(t, err)
	assert.True(t, yields(backend.NormalPriority))
	assert.False(t, yields(backend.HighPriority))

	urgent.Release()
	assert.False(t, yields(backend.NormalPriority))
}
