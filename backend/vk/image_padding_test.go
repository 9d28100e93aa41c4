package vk

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend"
	"scoria/compiler/layout"
)

func TestImagesOfManySizesShareAFew(t *testing.T) {
	d := openNew(t, Options{Features: "+pad-images"})
	seen := map[[3]uint32]bool{}
	for n := range uint64(300) {
		size := backend.Extent{33 + n%64, 33 + n/64, 1}
		made, err := d.NewImage(backend.ImageDesc{Shape: layout.Image2D, Format: rgbaFloat, Size: size})
		require.NoError(t, err)
		seen[made.(*image).info.Extent] = true
		made.Release()
	}
	assert.Len(t, seen, exactImageSizes+2)
	assert.Equal(t, backend.Extent{5120, 1024, 1}, paddedSize(backend.Extent{4100, 513, 1}))
}
