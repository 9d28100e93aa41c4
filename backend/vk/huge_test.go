package vk

import (
	"bytes"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
)

func TestBufferBeyondTheLargestAllocation(t *testing.T) {
	const limit, size, reach = 48 << 20, 80<<20 + 1000, 1 << 20
	adapters, err := Options{Features: "+sparse-buffers,-unified-memory,+copy-kernel"}.Adapters()
	require.NoError(t, err)
	a := adapters[0].(*adapter)
	if !a.config.sparseBuffers {
		t.Skip("the device lacks sparse binding")
	}
	a.physical.AllocationSize = limit
	d := owned(a.open())(t)
	huge := owned(d.NewBuffer(backend.BufferDesc{Size: size}))(t)
	mapping := owned(d.NewBuffer(backend.BufferDesc{Size: size, Pinned: true}))(t)
	require.Len(t, placeOf(huge).parts, 4)
	s := newStream(t, d)

	// The write crosses the first seam, and the copy, which is a kernel's, the second.
	want, written := bytes.Repeat([]byte{7}, size), noise(1, 2*reach)
	require.NoError(t, s.Fill(whole(huge), []byte{7}))
	require.NoError(t, s.Write(huge, limit/2-reach, written))
	copy(want[limit/2-reach:], written)
	const from, to, length = limit/2 - reach, limit - reach, limit / 2
	require.NoError(t, s.Copy(huge, huge, to, from, length))
	copy(want[to:to+length], want[from:])
	require.NoError(t, s.Read(mapping.Host(), huge, 0))
	finish(t, s)
	assert.True(t, bytes.Equal(want, mapping.Host()))
}
