package codegen

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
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
