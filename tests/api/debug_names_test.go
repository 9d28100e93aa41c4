package api

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
	"scoria/tools/cl"
)

func useABufferAndAnImage(t *testing.T) {
	s := harness.Open(t)
	desc := cl.ImageDesc{Type: cl.MEM_OBJECT_IMAGE2D, Width: 5, Height: 3}
	image, err := s.Context.CreateImage(cl.MEM_COPY_HOST_PTR, cl.ImageFormat{Order: cl.RGBA, Type: cl.UNORM_INT8}, desc, make([]byte, 60))
	s.Own(image, err)
	out := harness.Zeros[int32](s, 15)
	require.NoError(t, s.Queue.CopyImageToBuffer(image, out, [3]int{}, [3]int{5, 3, 1}, 0))
	s.Launch(s.Kernel("kernel void abacus(global int *out) { out[get_local_id(0)] = 7; }", ""), cl.Global(2).In(2), out)
	assert.Equal(t, []int32{7, 7, 0}, harness.Read[int32](s, out)[:3])
}

func TestNamesAreOnlyForAToolThatListens(t *testing.T) {
	const tracing, validating = "TOOL_PURPOSES=0x4", "TOOL_PURPOSES=0x41"
	loader := hosts.StandInLoader(t, "telling_loader")
	for _, c := range []struct {
		name  string
		env   []string
		named bool
	}{
		{"no tool", nil, false},
		{"validation", []string{validating}, false},
		{"debugger", []string{tracing}, true},
		{"switched off", []string{tracing, "SCORIA_FEATURES=-debug-names"}, false},
		{"switched on", []string{"SCORIA_FEATURES=+debug-names"}, true},
	} {
		t.Run(c.name, func(t *testing.T) {
			told := harness.InChild(t, append(c.env, loader...), func() { useABufferAndAnImage(t) }).Stderr
			if !c.named {
				assert.NotRegexp(t, "debug_utils|named|label", told)
				return
			}
			// The numbers are those of VkObjectType.
			for _, name := range []string{
				`named 15: abacus\n`, `named 19: abacus \[2 1 1`, `named 9: \w+ buffers`, `named 10: image of 5 x 3 x 1`,
				`label begins: write\n`, `label begins: copy\n`, `label begins: abacus\n`,
			} {
				assert.Regexp(t, name, told)
			}
			assert.Equal(t, strings.Count(told, "label begins"), strings.Count(told, "label ends"))
		})
	}
}
