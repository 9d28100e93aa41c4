package replay

import (
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"
	"regexp"
	"strconv"

	"scoria/internal/capture"
	"scoria/internal/half"
	"scoria/tools/cl"
)

// A scalar is a way to read some bytes.
type scalar struct {
	size  int
	class class
}

type class uint8

const (
	opaque class = iota
	signed
	unsigned
	float
)

var scalars = map[string]scalar{
	"char": {1, signed}, "short": {2, signed}, "int": {4, signed}, "long": {8, signed},
	"uchar": {1, unsigned}, "ushort": {2, unsigned}, "uint": {4, unsigned}, "ulong": {8, unsigned},
	"half": {2, float}, "float": {4, float}, "double": {8, float},
}

var channels = map[uint32]string{
	cl.SNORM_INT8: "char", cl.SNORM_INT16: "short", cl.UNORM_INT8: "uchar", cl.UNORM_INT16: "ushort",
	cl.SIGNED_INT8: "char", cl.SIGNED_INT16: "short", cl.SIGNED_INT32: "int",
	cl.UNSIGNED_INT8: "uchar", cl.UNSIGNED_INT16: "ushort", cl.UNSIGNED_INT32: "uint",
	cl.HALF_FLOAT: "half", cl.FLOAT: "float",
}

// An element is a vector or a pixel: lanes scalars in the room of stride.
type element struct {
	scalar
	lanes, stride int
}

var pointerType = regexp.MustCompile(`^(?:atomic_)?([a-z]+)(2|3|4|8|16)?\s*\*$`)

// pointee returns what a pointer to size bytes points at.
func pointee(typeName string, size int) element {
	if match := pointerType.FindStringSubmatch(typeName); match != nil {
		if s, known := scalars[match[1]]; known && size%s.size == 0 {
			lanes, _ := strconv.Atoi(match[2]) // 0 for a scalar
			return element{s, max(lanes, 1), max(lanes+lanes%2, 1)}
		}
	}
	return element{words(size), 1, 1}
}

func pixel(b *capture.Block) element {
	size := b.PixelSize()
	s, known := scalars[channels[b.Image.ChannelType]]
	if !known || size%s.size != 0 {
		s = words(size)
	}
	return element{s, size / s.size, size / s.size}
}

// words is for memory of unknown type: the widest unit, up to 32 bits, that divides its size.
func words(size int) scalar { return scalar{1 << min(2, bits.TrailingZeros(uint(size))), opaque} }

func (s scalar) load(data []byte) uint64 {
	var padded [8]byte
	copy(padded[:], data[:s.size])
	return binary.LittleEndian.Uint64(padded[:])
}

func (s scalar) format(word uint64) string {
	switch s.class {
	case signed:
		unused := 64 - 8*s.size
		return strconv.FormatInt(int64(word<<unused)>>unused, 10)
	case unsigned:
		return strconv.FormatUint(word, 10)
	case float:
		return strconv.FormatFloat(s.number(word), 'g', -1, max(32, 8*s.size))
	default:
		return fmt.Sprintf("0x%0*x", 2*s.size, word)
	}
}

func (s scalar) isNaN(word uint64) bool { return s.class == float && math.IsNaN(s.number(word)) }

func (s scalar) number(word uint64) float64 {
	switch s.size {
	case 2:
		return half.Value(uint16(word))
	case 4:
		return float64(math.Float32frombits(uint32(word)))
	default:
		return math.Float64frombits(word)
	}
}

// ulps counts the steps between two floating-point numbers. It is 0 for anything else.
func (s scalar) ulps(a, b uint64) uint64 {
	if s.class != float || s.isNaN(a) || s.isNaN(b) {
		return 0
	}
	sign := uint64(1) << (8*s.size - 1)
	if (a^b)&sign != 0 {
		return a&^sign + b&^sign
	}
	return max(a, b) - min(a, b)
}
