package printf

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/layout"
)

func pack[T any](value T) []byte {
	b, err := binary.Append(nil, binary.LittleEndian, value)
	if err != nil {
		panic(err)
	}
	return b
}

// call returns a kernel with one format, and the buffer of one call of it.
func call(format string, args ...[]byte) (*layout.Kernel, []byte) {
	f, record := layout.PrintfFormat{ID: 1, Text: format}, pack(uint32(1))
	for _, arg := range args {
		f.ArgSizes, record = append(f.ArgSizes, uint32(len(arg))), append(record, arg...)
	}
	k := &layout.Kernel{
		Printf:    &layout.Printf{Formats: []layout.PrintfFormat{f, {ID: 2, Text: "by id"}}, StringsInConstants: true},
		Constants: &layout.Data{Bytes: []byte("a text\x00more")},
	}
	return k, append(pack(uint32(len(record)/4)), record...)
}

// The scalar rows are what the GNU C library prints.
var conversions = []struct {
	format string
	arg    []byte
	want   string
}{
	{"%5d|", pack(int32(-42)), "  -42|"},
	{"%-+5d|", pack(int32(42)), "+42  |"},
	{"% 05i", pack(int32(42)), " 0042"},
	{"%06.3d", pack(int32(-7)), "  -007"},
	{"%.0d", pack(int32(0)), ""},
	{"%td", pack(int64(-1 << 40)), "-1099511627776"},
	{"%hhd", pack(int32(200)), "-56"},
	{"%hu", pack(int32(-1)), "65535"},
	{"%ld", pack(int64(math.MinInt64)), "-9223372036854775808"},
	{"%#o", pack(int32(8)), "010"},
	{"%#06X", pack(int32(255)), "0X00FF"},
	{"%#x", pack(int32(0)), "0"},
	{"%3c", pack(int32('x')), "  x"},
	{"%p", pack(uint64(0xabc)), "0xabc"},
	{"%-6.3s|", pack(uint32(2)), "tex   |"},
	{"%s", pack(uint32(99)), "(null)"},
	{"%f", pack(float32(0.1)), "0.100000"},
	{"%.0f", pack(2.5), "2"},
	{"%#.0f", pack(3.0), "3."},
	{"%+010.2f", pack(math.Copysign(0, -1)), "-000000.00"},
	{"%06F", pack(math.Inf(-1)), "  -INF"},
	{"%f", pack(math.NaN()), "nan"},
	{"%.2E", pack(12345.0), "1.23E+04"},
	{"%g", pack(100000.0), "100000"},
	{"%g", pack(999999.5), "1e+06"},
	{"%g", pack(0.00001234), "1.234e-05"},
	{"%#.3g", pack(1.0), "1.00"},
	{"%a", pack(0.0), "0x0p+0"},
	{"%A", pack(-0.1), "-0X1.999999999999AP-4"},
	{"%.1a", pack(1.97), "0x2.0p+0"},
	{"%010.1a", pack(1.03125), "0x001.0p+0"},
	{"%a", pack(5e-324), "0x0.0000000000001p-1022"},

	{"%2.2v4hlf", pack([4]float32{1, 2, 3, 4}), "1.00,2.00,3.00,4.00"},
	{"%#v4hhx", pack([4]uint8{0xfa, 0xfb, 0xfc, 0xfd}), "0xfa,0xfb,0xfc,0xfd"},
	{"%v2hhd", pack([4]int8{-1, 2}), "-1,2"},
	{"%v3hd", pack([4]int16{1, -2, 3}), "1,-2,3"},
	{"%v3hld", pack([3]int32{1, -2, 3}), "1,-2,3"},
	{"%v2ld", pack([2]int64{1 << 40, -2}), "1099511627776,-2"},
	{"%v2hg", pack([2]uint16{0x3e00, 0xfc00}), "1.5,-inf"},

	{"100%% %y %d %d %", pack(int32(1)), "100% %y 1 %d %"},
}

func TestConversions(t *testing.T) {
	for _, c := range conversions {
		text, complete := Decode(call(c.format, c.arg))
		assert.Equal(t, c.want, string(text), c.format)
		assert.True(t, complete)
	}
}

func TestTruncatingDevicesCutOffDigits(t *testing.T) {
	for format, want := range map[string]string{"%f": "0.998999", "%.0f": "0", "%#.0f": "0.", "%.2e": "9.98e-01", "%.2g": "0.99", "%.1a": "0x1.fp-1"} {
		k, buffer := call(format, pack(float32(0.9989999)))
		k.Printf.Truncates = true
		text, _ := Decode(k, buffer)
		assert.Equal(t, want, string(text), format)
	}
	k, buffer := call("%.2f", pack(0.999))
	k.Printf.Truncates = true
	text, _ := Decode(k, buffer)
	assert.Equal(t, "1.00", string(text), "doubles always round to the nearest")
}

func TestStars(t *testing.T) {
	for _, c := range []struct {
		width, precision int32
		want             string
	}{{6, 1, "   2.5|"}, {-6, 1, "2.5   |"}, {0, -1, "2.500000|"}} {
		text, _ := Decode(call("%*.*f|", pack(c.width), pack(c.precision), pack(2.5)))
		assert.Equal(t, c.want, string(text))
	}
}

func TestStringsByID(t *testing.T) {
	k, buffer := call("%s!", pack(uint32(2)))
	k.Printf.StringsInConstants = false
	text, _ := Decode(k, buffer)
	assert.Equal(t, "by id!", string(text))
}

func TestOverflowKeepsWholeRecords(t *testing.T) {
	k, buffer := call("%d\n", pack(int32(7)))
	buffer = append(buffer, buffer[4:8]...)
	binary.LittleEndian.PutUint32(buffer, math.MaxUint32)
	text, complete := Decode(k, buffer)
	assert.Equal(t, "7\n", string(text))
	assert.False(t, complete)
}

func FuzzDecode(f *testing.F) {
	for _, c := range conversions {
		f.Add(c.format, c.arg, []byte{})
	}
	f.Fuzz(func(t *testing.T, format string, arg, damage []byte) {
		k, buffer := call(format, arg, arg)
		copy(buffer, damage)
		text, _ := Decode(k, buffer)
		require.Less(t, len(text), 2*maxText)
	})
}
