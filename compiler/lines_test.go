package compiler

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// placesOf returns the file and line of each instruction of the kernel k, by its opcode, and the opcodes in order.
func placesOf(t *testing.T, p *Program) (places map[spv.Op][]string, code []spv.Op) {
	t.Helper()
	k, err := p.Lower("k", layout.Variant{})
	require.NoError(t, err)
	places = map[spv.Op][]string{}
	files, place := map[uint32]string{}, ""
	for _, in := range spv.Instructions(k.SPIRV[spv.HeaderWords:]) {
		switch op := in.Op(); op {
		case spv.OpString:
			files[in[1]], _ = in.Text(2)
		case spv.OpLine:
			place = fmt.Sprint(files[in[1]], ":", in[2])
		default:
			if code = append(code, op); op == spv.OpLabel {
				place = ""
			}
			if place != "" && !slices.Contains(places[op], place) {
				places[op] = append(places[op], place)
			}
		}
	}
	return places, code
}

func TestDebugOptionKeepsSourceLines(t *testing.T) {
	const source = Source(`#line 20 "helper.h"
		uint mixed(uint x) { return x ^ 99; }
		#line 1 "main.cl"
		kernel void k(global uint *p, global float *f) {
			while (p[0] > 5)
				atomic_or(p, mixed(p[1]));
			*f = exp10(*f);
		}`)
	c := newCompiler()
	program := build(t, c, source, "-g")
	places, code := placesOf(t, program)
	assert.Contains(t, places[spv.OpBitwiseXor], "helper.h:20")
	assert.Equal(t, []string{"main.cl:3"}, places[spv.OpAtomicOr])
	assert.Equal(t, []string{"main.cl:4"}, places[spv.OpFMul], "a built-in function counts as its call")

	none, plain := placesOf(t, build(t, c, source, ""))
	assert.Empty(t, none)
	assert.Equal(t, plain, code, "-g changes no instruction")

	loaded, err := newCompiler().Load(program.Binary())
	require.NoError(t, err)
	again, _ := placesOf(t, loaded)
	assert.Equal(t, places, again)

	long := `#line 1 "\xff` + strings.Repeat("x", 300_000) + "\"\nkernel void k(global int *p) { *p = 1; }"
	places, _ = placesOf(t, build(t, c, Source(long), "-g"))
	assert.Len(t, places[spv.OpStore], 1)
}
