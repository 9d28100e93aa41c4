package replay

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/capture"
	"scoria/tools/cl"
)

func compared[T any](typeName string, captured, replayed []T) Result {
	data := cl.Bytes(captured)
	return Compare(&capture.Capture{
		Finished: true,
		Args:     []capture.Arg{{Kind: capture.Pointer, TypeName: typeName, Size: uint64(len(data))}},
		Blocks:   []capture.Block{{Before: make([]byte, len(data)), After: data}},
	}, [][]byte{cl.Bytes(replayed)}, 1)
}

func TestValuesAreTyped(t *testing.T) {
	for want, result := range map[Value]Result{
		{"[1]", "0", "-2", "3", 0}:                              compared("char*", []int8{1, -2, 5}, []int8{1, 3, 6}),
		{"[0].s1", "0", "18446744073709551615", "0", 0}:         compared("ulong2*", []int64{0, -1}, []int64{0, 0}),
		{"[1].s2", "0", "1", "2", 0}:                            compared("int3*", []int32{3: 9, 6: 1, 7: 0}, []int32{6: 2, 7: 0}),
		{"[0]", "0", "-1.5", "+Inf", 0x3e00 + 0x7c00}:           compared("half*", []uint16{0xbe00}, []uint16{0x7c00}),
		{"[0]", "0", "1", "1.0000000000000002", 1}:              compared("double*", []float64{1}, []float64{math.Nextafter(1, 2)}),
		{"[1]", "0", "NaN", "0", 0}:                             compared("float*", []uint32{0x7fc00000, 0x7fc00000}, []uint32{0xffc00001, 0}),
		{"byte 4", "0x00000000", "0x000000ff", "0x00000001", 0}: compared("struct s*", []int32{0, 255}, []int32{0, 1}),
		{"byte 4", "0x00", "0x00", "0x01", 0}:                   compared("int*", []byte{4: 0}, []byte{4: 1}),
	} {
		require.Len(t, result.Differences, 1, want)
		assert.Equal(t, []Value{want}, result.Differences[0].First)
	}
}

func TestDigestCoversValuesThatAreNotShown(t *testing.T) {
	zeros := []int32{0, 0}
	assert.NotEqual(t, compared("int*", zeros, []int32{1, 2}).Digest, compared("int*", zeros, []int32{1, 3}).Digest)
}

func TestBisect(t *testing.T) {
	differs := func(digest string) Result { return Result{Digest: digest, Differences: []Difference{{}}} }
	bisect := func(outcome func(has func(string) bool) Result) ([]Finding, error) {
		s := Search{
			Current:  map[string]bool{"a": true, "b": false, "c": true, "d": true, "e": false},
			Captured: map[string]bool{"a": false, "b": true, "c": true, "d": false},
			Try: func(switches []string) (Result, error) {
				return outcome(func(name string) bool { return slices.Contains(switches, name) }), nil
			},
		}
		s.Baseline, _ = s.Try(nil)
		return s.Bisect()
	}

	findings, err := bisect(func(has func(string) bool) Result {
		switch {
		case has("-c"):
			return Result{Failure: "crash"}
		case has("+e"):
			return differs("e")
		}
		return Result{}
	})
	require.NoError(t, err)
	assert.Equal(t, []Finding{{[]string{"-c"}, Result{Failure: "crash"}}, {[]string{"+e"}, differs("e")}}, findings)

	findings, err = bisect(func(has func(string) bool) Result {
		if has("-a") && has("-d") {
			return Result{}
		}
		return differs("x")
	})
	require.NoError(t, err)
	assert.Equal(t, []Finding{{Switches: []string{"-a", "-d"}}}, findings)

	digest := ""
	_, err = bisect(func(func(string) bool) Result { digest += "x"; return differs(digest) })
	assert.ErrorContains(t, err, "race")
}

func TestReportEscapesNames(t *testing.T) {
	var text strings.Builder
	require.NoError(t, (&Report{Kernel: "k\x1b[2J"}).WriteText(&text))
	assert.NotContains(t, text.String(), "\x1b")
	assert.Contains(t, text.String(), "finishes, which the captured launch did not")
}
