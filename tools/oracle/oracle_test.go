package oracle

import (
	"encoding/binary"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler"
	"scoria/compiler/interpret"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/internal/capture"
)

const enoughSteps = 1 << 20

// launchOf returns two groups of two work-items, each with its id i and a word of out that starts as 0.
func launchOf(body string) *capture.Capture {
	source := "kernel void k(global int *out) {\nint i = get_global_id(0), l = get_local_id(0); local int shared[2];\n" + body + "\n}"
	return &capture.Capture{
		Kernel: "k", Units: []capture.Unit{{Language: capture.OpenCLC, Code: []byte(source)}},
		Range:  capture.Range{Offset: []uint64{0}, Global: []uint64{4}, Local: []uint64{2}},
		Args:   []capture.Arg{{Kind: capture.Pointer, Size: 16}},
		Blocks: []capture.Block{{Before: make([]byte, 16)}},
	}
}

func interpreted(t *testing.T, body string) (*Result, error) {
	o, c := New(new(layout.Target)), launchOf(body)
	program, log, err := o.Build(c)
	require.NoError(t, err, log)
	return o.Run(t.Context(), program, c, enoughSteps)
}

func wordsOf(t *testing.T, block []byte) (words [4]int32) {
	_, err := binary.Decode(block, binary.LittleEndian, &words)
	require.NoError(t, err)
	return words
}

func TestValuesBeforeAndAfterLowering(t *testing.T) {
	phone := layout.Target{Capabilities: layout.Capabilities{
		SPIRVVersion: spv.Version(1, 3), DeviceAddresses: true, MaxPushConstants: 128, Float32: layout.Float{Supported: true},
	}}
	for body, want := range map[string][4]int32{
		"shared[l] = i * i; barrier(CLK_LOCAL_MEM_FENCE); out[i] = shared[1 - l];": {1, 0, 9, 4},
		"atomic_add(out, i); atomic_max(out + 1, i);":                              {6, 3, 0, 0},
		"out[i] = convert_char_sat(floor(i * 50.5f));":                             {0, 50, 101, 127},
		"out[i] = mul_hi((ulong)i << 62, 12ul) + get_group_id(0);":                 {0, 3, 7, 10},
	} {
		result, err := interpreted(t, body)
		require.NoError(t, err, body)
		assert.Equal(t, want, wordsOf(t, result.Blocks[0].Bytes), body)
		assert.Equal(t, interpret.Certain, slices.Max(result.Blocks[0].Doubts), body)

		c := launchOf(body)
		program, log, err := Build(compiler.New(phone, compiler.Config{}), c)
		require.NoError(t, err, log)
		k, code, err := program.LowerIR(c.Kernel, Variant(c, program, &phone))
		require.NoError(t, err, body)
		blocks, err := RunLowered(t.Context(), c, code, k, &phone, enoughSteps)
		require.NoError(t, err, body)
		assert.Equal(t, want, wordsOf(t, blocks[0]), body)
	}
}

func TestUndefinedBehaviour(t *testing.T) {
	for body, want := range map[string]string{
		"out[i + 1] = 1;":                                   "(3, 0, 0) writes 4 bytes at offset 16 of a global object of 16 bytes",
		"int a[2] = {0}; out[i] = a[i];":                    "(2, 0, 0) reads 4 bytes at offset 8 of a private object",
		"*(global int *)((global char *)out + 1) = 1;":      "need not be aligned to 4 bytes",
		"out[0] = i;":                                       "writes global memory that another work-item writes",
		"shared[l] = i; out[i] = shared[0];":                "reads local memory that another work-item writes",
		"if (l) barrier(CLK_LOCAL_MEM_FENCE);":              "waits at a barrier",
		"if (shared[l]) out[i] = 1;":                        "branches on a value that was never set",
		"out[i / out[i]] = 1;":                              "depends on the result of a division by zero",
		"global int *p = i < 9 ? 0 : out; out[i] = *p + 1;": "null, wild or dangling",
	} {
		_, err := interpreted(t, body)
		var undefined *interpret.Undefined
		if assert.ErrorAs(t, err, &undefined, body) {
			assert.ErrorContains(t, err, want, body)
			assert.ErrorContains(t, err, ":3:", body)
		}
	}
}

func TestValuesThatOpenCLLeavesOpen(t *testing.T) {
	for body, want := range map[string]interpret.Doubt{
		"out[i] = as_int(sin(i + 0.5f));":        interpret.Approximate,
		"out[i] = as_int(1.0f / (i + 3));":       interpret.Approximate,
		"out[i] = (size_t)out;":                  interpret.Address,
		"out[i] = 1 / out[i];":                   interpret.Unspecified,
		"out[i] = (int)(1e30f * (i + 1));":       interpret.Unspecified,
		"int unset[2]; out[i] = unset[l] + 1;":   interpret.Unset,
		"out[i] = as_int(0.1f * i) + (i << 33);": interpret.Certain,
	} {
		result, err := interpreted(t, body)
		require.NoError(t, err, body)
		assert.Equal(t, want, slices.Max(result.Blocks[0].Doubts), body)
	}
}

func TestAnEndlessLoopMeetsTheLimit(t *testing.T) {
	_, err := interpreted(t, "while (!out[i]);")
	assert.ErrorIs(t, err, interpret.ErrTooLarge)
}
