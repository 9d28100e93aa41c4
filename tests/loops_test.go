package tests

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/internal/cl"
	"scoria/internal/cltest"
)

func TestLoopsThatEndByWrappingRound(t *testing.T) {
	loops := []struct {
		code  string
		trips int32
	}{
		{"for (uint i = -20; i > 3; i++) n++;", 20},
		{"for (uint i = -20; i >= 10; i++) n++;", 20},
		{"for (uint i = -21; 7 < i; i += 2) n++;", 11},
		{"for (uint i = 19; i < -3u; i--) n++;", 20},
		{"for (uint i = 19; i <= -9u; i -= 2) n++;", 10},
		{"for (ulong i = -20; i > 3; i++) n++;", 20},
		{"for (uint i = -20; ; i++) { if (i <= 3) break; n++; }", 20},
		{"uint i = -20; do n++; while (++i > 5);", 20},
		{"for (uint i = -20; i > 3 && out[99] == 0; i++) n++;", 20},
		{"for (uint i = -20; i + 1 > 3; i++) n++;", 19},
		{"for (uint i = -20; i > 3; i += get_local_size(0)) n++;", 20},
		{"for (uint i = INT_MAX - 19; (int)i > INT_MIN + 3; i++) n++;", 20},
		{"for (uchar i = 236; i > 3; i++) n++;", 20},
	}
	source, want := "kernel void k(global int *out) {", make([]int32, 100)
	for i, loop := range loops {
		source += fmt.Sprintf("{ int n = 0; %s out[%d] = n; }\n", loop.code, i)
		want[i] = loop.trips
	}
	s := cltest.Open(t)
	out := cltest.Zeros[int32](s, len(want))
	s.Launch(s.KernelOf(s.Program(source+"}", ""), "k"), cl.Global(1).In(1), out)
	assert.Equal(t, want, cltest.Read[int32](s, out))
}
