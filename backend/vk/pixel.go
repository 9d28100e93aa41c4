package vk

import (
	"encoding/binary"
	"math"

	"scoria/backend"
	"scoria/compiler/layout"
	"scoria/internal/half"
)

// encode returns the pixel that writing a colour would store.
func (f *format) encode(color backend.Color) []byte {
	if f.Type == layout.UNorm101010 {
		var word uint32
		for _, channel := range color[:3] {
			word = word<<10 | normalised(channel, 0, 1<<10-1)
		}
		return binary.LittleEndian.AppendUint32(nil, word)
	}
	size := int(f.Type.Size())
	var pixel []byte
	for _, channel := range f.Order.Stored() {
		value := color[channel]
		if channel != layout.Alpha && f.Order.SRGB() {
			value = math.Float32bits(toSRGB(math.Float32frombits(value)))
		}
		pixel = binary.LittleEndian.AppendUint32(pixel, encodeChannel(f.Type, value))[:len(pixel)+size]
	}
	return pixel
}

func encodeChannel(t layout.ChannelType, value uint32) uint32 {
	largest := uint32(1)<<(8*t.Size()) - 1
	switch t.Encoding() {
	case layout.UnsignedNormalized:
		return normalised(value, 0, largest)
	case layout.SignedNormalized:
		return normalised(value, -1, largest/2)
	case layout.UnsignedInteger:
		return min(value, largest)
	case layout.SignedInteger:
		return uint32(min(max(int32(value), -int32(largest/2)-1), int32(largest/2)))
	case layout.FloatingPoint:
		if t == layout.Half {
			return uint32(half.Bits(float64(math.Float32frombits(value))))
		}
	}
	return value
}

// normalised scales the float with those bits, clamped to [low, 1].
func normalised(bits uint32, low float32, scale uint32) uint32 {
	x := math.Float32frombits(bits)
	if math.IsNaN(float64(x)) {
		return 0
	}
	return uint32(int32(math.RoundToEven(float64(min(max(x, low), 1) * float32(scale)))))
}

func toSRGB(x float32) float32 {
	if x <= 0.0031308 {
		return 12.92 * x
	}
	return float32(1.055*math.Pow(float64(x), 1/2.4) - 0.055)
}
