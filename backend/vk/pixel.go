package vk

import (
	"encoding/binary"
	"math"

	"scoria/backend"
	"scoria/internal/half"
)

// encode returns the pixel that writing a colour would store.
func (f *format) encode(color backend.Color) []byte {
	if f.Type == backend.UNorm101010 {
		var word uint32
		for _, channel := range color[:3] {
			word = word<<10 | normalised(channel, 0, 1<<10-1)
		}
		return binary.LittleEndian.AppendUint32(nil, word)
	}
	size := int(channelTypes[f.Type].size)
	var pixel []byte
	for _, channel := range f.order.stored {
		value := color[channel]
		if channel != 3 && (f.Order == backend.OrderSRGBA || f.Order == backend.OrderSBGRA) {
			value = math.Float32bits(toSRGB(math.Float32frombits(value)))
		}
		pixel = binary.LittleEndian.AppendUint32(pixel, encodeChannel(f.Type, 8*size, value))[:len(pixel)+size]
	}
	return pixel
}

func encodeChannel(t backend.ChannelType, bits int, value uint32) uint32 {
	largest := uint32(1)<<bits - 1
	switch t {
	case backend.UNorm8, backend.UNorm16:
		return normalised(value, 0, largest)
	case backend.SNorm8, backend.SNorm16:
		return normalised(value, -1, largest/2)
	case backend.UInt8, backend.UInt16:
		return min(value, largest)
	case backend.SInt8, backend.SInt16:
		return uint32(min(max(int32(value), -int32(largest/2)-1), int32(largest/2)))
	case backend.Half:
		return uint32(half.Bits(float64(math.Float32frombits(value))))
	default:
		return value
	}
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
