package codegen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// Each kernel finds its own id among more choices than lavapipe can nest.
func TestLongChainsOfConditions(t *testing.T) {
	const choices = 84
	chain := func(format string) string {
		var text strings.Builder
		for i := range choices {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}
	want := make([]int32, choices+1)
	for i := range want {
		want[i] = int32(i + 1)
	}
	s := harness.Open(t)
	for name, body := range map[string]string{
		"else if":   chain("if (id == %d) *p = %[1]d + 1; else ") + "*p = id + 1;",
		"returns":   chain("if (id == %d) return; *p = %[1]d + 2;"),
		"continues": "for (int i = id; i < size; i += size) {" + chain("if (i == %d) continue; *p = %[1]d + 2;") + "}",
	} {
		source := "kernel void k(global int *out) { int id = get_global_id(0), size = get_global_size(0); global int *p = out + id; *p = 1;" + body + "}"
		assert.Equal(t, want, harness.Compute[int32](s, source, len(want)), name)
	}
}

// A driver may not nest loops so deeply. The launch must then fail, and never give a wrong count.
func TestDeepLoopsAreRightOrRefused(t *testing.T) {
	s := harness.Open(t)
	for _, depth := range []int{20, 84} {
		source := "kernel void k(global int *out) { int id = get_global_id(0);"
		for i := range depth {
			source += fmt.Sprintf("for (int i%d = 0; i%[1]d < out[%d]; i%[1]d++)\n", i, 1+i/(depth-1))
		}
		out := harness.Buffer(s, []int32{0, 1, 5})
		kernel := s.Kernel(source+"out[id]++; }", "")
		require.NoError(t, kernel.SetArgs(out))
		if err := s.Queue.Launch(kernel, cl.Global(1)); err != nil && depth > 77 {
			assert.Equal(t, cl.OUT_OF_RESOURCES, cl.CodeOf(err))
			continue
		}
		assert.Equal(t, []int32{5, 1, 5}, harness.Read[int32](s, out), depth)
	}
}

// SwiftShader ends the process if it is given the larger kernel. Other drivers drop the loads, which never run.
func TestManyLoadsAreRunOrRefused(t *testing.T) {
	s := harness.Open(t)
	for _, count := range []int{1200, 1600} {
		out := harness.Buffer(s, []int32{7, 0, 0, 0})
		kernel := s.Kernel("kernel void k(global int4 *out) { int4 v = *out; if (get_local_size(1) > 1) {"+
			strings.Repeat("v = out[v.x ^ v.y ^ v.z ^ v.w];\n", count)+"} *out = v + 1; }", "")
		require.NoError(t, kernel.SetArgs(out))
		if err := s.Queue.Launch(kernel, cl.Global(1)); err != nil && count > 1200 {
			assert.Equal(t, cl.OUT_OF_RESOURCES, cl.CodeOf(err))
			continue
		}
		assert.Equal(t, []int32{8, 1, 1, 1}, harness.Read[int32](s, out), count)
	}
}
