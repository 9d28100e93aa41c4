package vk

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
)

func TestPagesHaveTwoAddresses(t *testing.T) {
	size := 3 * uint64(os.Getpagesize())
	pages, err := newSharedPages(size)
	require.NoError(t, err)
	defer unmap(pages)
	place, err := newSharedPages(size)
	require.NoError(t, err)
	defer unmap(place)
	pages[0] = 1
	require.NoError(t, alias(place, pages))
	place[size-1] = 2
	assert.Equal(t, []byte{1, 2}, []byte{place[0], pages[size-1]})
}

func TestUnifiedMemory(t *testing.T) {
	d := open(t, "")
	if !d.config.DeviceAddresses {
		t.Skip("the driver has no device addresses")
	}
	want := noise(1, 1<<16)
	size := uint64(len(want))
	onDevice, onHost := owned(d.NewUnified(size, false))(t), owned(d.NewUnified(2*size, true))(t)
	assert.Nil(t, onDevice.Host())
	require.True(t, onHost.Coherent())
	if d.info.UnifiedAddresses() {
		assert.Equal(t, onHost.Address(), addressOf(onHost.Host()))
	}
	copy(onHost.Host(), want)
	s := newStream(t, d)
	whole := backend.Extent{size, 1, 1}
	require.NoError(t, s.CopyRect(onDevice, onHost, tight(whole, 1), tight(whole, 1), whole))
	require.NoError(t, s.Copy(onHost, onDevice, size, 0, size))
	finish(t, s)
	assert.Equal(t, want, onHost.Host()[size:])
}
