package clinfo

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tools/cl"
)

func TestDecode(t *testing.T) {
	word := func(v ...uint32) []byte { return cl.Bytes(v) }
	long := func(v ...uint64) []byte { return cl.Bytes(v) }
	for _, c := range []struct {
		query string
		data  []byte
		want  Value
	}{
		{"CL_DEVICE_TYPE", long(cl.DEVICE_TYPE_GPU | 1<<40), Flags{"CL_DEVICE_TYPE_GPU", "0x10000000000"}},
		{"CL_DEVICE_LOCAL_MEM_TYPE", word(cl.LOCAL), Text("CL_LOCAL")},
		{"CL_DEVICE_NUMERIC_VERSION", word(3<<22 | 1<<12 | 7), Text("3.1.7")},
		{"CL_DEVICE_VERSION", []byte("OpenCL 3.0\x00"), Text("OpenCL 3.0")},
		{"CL_DEVICE_EXTENSIONS", []byte("a  b \x00"), List{"a", "b"}},
		{"CL_DEVICE_IMAGE_SUPPORT", word(1), Truth(true)},
		{"CL_DEVICE_GLOBAL_MEM_SIZE", long(1 << 33), Number(1 << 33)},
		{"CL_DEVICE_MAX_WORK_ITEM_SIZES", long(1, 2, 3), Numbers{1, 2, 3}},
		{"CL_DEVICE_PARTITION_PROPERTIES", long(0), List{}},
		{"CL_DEVICE_PCI_BUS_INFO_KHR", word(0, 0x3b, 0, 1), List{"0000:3b:00.1"}},
	} {
		got, err := decode(c.query, c.data)
		require.NoError(t, err, c.query)
		assert.Equal(t, c.want, got, c.query)
	}
	_, err := decode("CL_DEVICE_MAX_SAMPLERS", []byte{1})
	assert.Error(t, err)
}

func TestKeysAreRightAligned(t *testing.T) {
	var text strings.Builder
	Section{"GPU", []Property{{Name: "A", Value: List{"x", "y"}}, {Name: "LONGER", Value: Flags{"P", "Q"}}, {Name: "B", Error: "no"}}}.Write(&text)
	assert.Equal(t, "==== GPU ====\n     A: x\n        y\nLONGER: P | Q\n     B: error: no\n",
		strings.ReplaceAll(text.String(), "\n"+strings.Repeat(" ", 44), "\n"))
}
