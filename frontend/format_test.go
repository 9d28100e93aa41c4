package frontend

import (
	"testing"

	"github.com/stretchr/testify/assert"

	enum "scoria/packedenums"
)

// The packed enums come from Khronos's registry, so this also checks the numbers in the table of formats.
func TestFormats(t *testing.T) {
	for _, c := range []struct {
		Format
		size  uint64
		valid bool
	}{
		{Format{enum.OrderR, enum.SnormInt8}, 1, true},
		{Format{enum.OrderRGx, enum.HalfFloat}, 6, true},
		{Format{enum.OrderDepth, enum.Float}, 4, true},
		{Format{enum.OrderSRGB, enum.UnormInt8}, 3, true},
		{Format{enum.OrderABGR, enum.SignedInt8}, 4, true},
		{Format{enum.OrderRGBx, enum.UnormShort555}, 2, true},
		{Format{enum.OrderRGBA, enum.UnormInt1010102}, 4, true},
		{Format{enum.OrderRGBA, enum.UnormInt101010}, 4, false},
		{Format{enum.OrderRGB, enum.Float}, 12, false},
		{Format{enum.OrderLuminance, enum.UnsignedInt16}, 2, false},
		{Format{enum.ChannelOrderInvalid, enum.UnormShort565}, 0, false},
		{Format{enum.OrderR, enum.ChannelTypeInvalid}, 0, false},
	} {
		assert.Equal(t, c.size, c.PixelSize(), c.Format)
		assert.Equal(t, c.valid, c.Valid(), c.Format)
	}
}
