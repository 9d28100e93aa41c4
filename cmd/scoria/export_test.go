package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend/vk/probe"
	"scoria/internal/capture"
	"scoria/tests/harness"
	"scoria/tools/cl"
	"scoria/tools/doctor"
)

func exported(t *testing.T, args ...string) string {
	t.Helper()
	result := scoria(t, nil, append([]string{"export"}, args...)...)
	require.NoError(t, result.Err, result.Stderr)
	return result.Stdout
}

// reproduce builds a reproducer as strict C99, and runs it under the validation layers.
func reproduce(t *testing.T, source string, args ...string) harness.Result {
	t.Helper()
	program := harness.BuildC(t, source, "-std=c99", "-Wextra", "-pedantic", "-Werror", "-lvulkan")
	return harness.Exec(t, []string{"VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"}, program, args...)
}

func requirePass(t *testing.T, source string) {
	t.Helper()
	result := reproduce(t, source)
	require.NoError(t, result.Err, "%s%s", result.Stdout, result.Stderr)
	require.Contains(t, result.Stdout, "PASS: all values are as expected")
}

func TestExportEveryKindOfArgument(t *testing.T) {
	for _, flag := range []string{"--features=", "--features=-device-addresses", "--features=+bound-buffers", "--profile=minimal"} {
		requirePass(t, exported(t, storedCapture, flag))
	}
}

// handMade returns a launch of the kernel k, whose last block is its output.
func handMade[T any](source string, global, local uint64, typeName string, want []T, more ...capture.Arg) func(*capture.Capture) {
	after := cl.Bytes(want)
	return func(c *capture.Capture) {
		*c = capture.Capture{
			Kernel: "k", Finished: true,
			Units:  []capture.Unit{{Language: capture.OpenCLC, Options: "-cl-std=CL3.0", Code: []byte(source)}},
			Range:  capture.Range{Offset: []uint64{0}, Global: []uint64{global}, Local: []uint64{local}},
			Args:   append([]capture.Arg{{Name: "out", TypeName: typeName, Kind: capture.Pointer, Size: uint64(len(after))}}, more...),
			Blocks: []capture.Block{{Before: make([]byte, len(after)), After: after}},
		}
	}
}

func TestExportWhatTheRuntimeSupplies(t *testing.T) {
	large := make([]int32, 300)
	large[299] = 40
	// The last group is not full, the structure outgrows the push constants, and the private array lies in a buffer.
	file := edited(t, handMade(`
		typedef struct { int v[300]; } Large;
		constant int low[] = {1, 2}, high[] = {3, 4};
		constant int *constant tables[] = {low, high};
		global int base = 100;
		kernel void k(global int *out, Large large) {
			int i = get_global_id(0), own[5000];
			for (int j = 0; j < 5000; j++) own[j] = j;
			if (i > 9) printf("%d", i);
			out[i] = base + tables[i & 1][i / 2 & 1] + large.v[299 - out[i]] + own[out[i] + 1000 * get_local_size(0)];
		}`, 5, 3, "int*", []int32{3141, 3143, 3142, 2144, 2141}, capture.Arg{Kind: capture.Value, Value: cl.Bytes(large)}))
	source := exported(t, file)
	assert.Equal(t, 2, strings.Count(source, "vkCmdDispatch("))
	requirePass(t, source)
}

func TestExportShowsExpectedAndGot(t *testing.T) {
	const kernel = "kernel void k(global float3 *out) { out[0] = (float3)(1.5f, NAN, 2) + out[0]; }"
	source := exported(t, edited(t, handMade(kernel, 1, 1, "float3*", []uint32{0x3fc00000, 0xffc12345, 0x40400000, 7})))
	result := reproduce(t, source)
	assert.Equal(t, 1, exitStatus(t, result))
	assert.Contains(t, result.Stdout, "argument 0 out[0].s2: expected 0x40400000 (3), got 0x40000000 (2)\nFAIL: 1 of")
	assert.NoError(t, reproduce(t, source, "--compile-only", "0").Err)
	assert.Equal(t, 2, exitStatus(t, reproduce(t, source, "abacus")))
}

func TestExportEnablesOnlyWhatIsNeeded(t *testing.T) {
	t.Setenv("SCORIA_PROFILE", "") // it needs 64-bit integers
	plain := exported(t, "--features=-device-addresses", edited(t, handMade("kernel void k(global int *out) { *out = 1; }", 1, 1, "int*", []int32{1})))
	assert.NotContains(t, plain, "VK_TRUE}")
	assert.NotContains(t, plain, "ppEnabledExtensionNames")

	const kernel = `kernel void k(global long *out) {
		local long sum;
		sum = 0;
		barrier(CLK_LOCAL_MEM_FENCE);
		atom_add(&sum, 1L << 40);
		barrier(CLK_LOCAL_MEM_FENCE);
		out[0] = sum;
	}`
	rich := exported(t, edited(t, handMade(kernel, 4, 4, "long*", []int64{4 << 40})))
	assert.Contains(t, rich, ".shaderSharedInt64Atomics = VK_TRUE")
	assert.NotContains(t, rich, "shaderBufferInt64Atomics")
	requirePass(t, rich)
}

func TestExportOfAFindingKeepsItsFeatures(t *testing.T) {
	t.Setenv("SCORIA_PROFILE", "") // it needs 64-bit integers
	file := edited(t, func(c *capture.Capture) {
		handMade("kernel void k(global long *out) { *out = (*out + 3) << 40; }", 1, 1, "long*", []int64{3 << 40})(c)
		c.Device.Features = map[string]bool{"int64": false}
	})
	assert.Contains(t, exported(t, file), "shaderInt64")
	folder := filepath.Dir(file)
	require.NoError(t, os.Rename(file, filepath.Join(folder, "finding.capture")))
	assert.NotContains(t, exported(t, folder), "shaderInt64")
	assert.Contains(t, exported(t, folder, "--features=+int64"), "shaderInt64")
}

func TestExportedProbesAgreeWithDoctor(t *testing.T) {
	adapter, err := findAdapter(0)
	require.NoError(t, err)
	for _, name := range []string{"fma", "nan", "sin", "byte-swap", "image-filter", "image-read-write"} {
		p, err := probe.Find(name)
		require.NoError(t, err)
		result := reproduce(t, exported(t, "--probe", name))
		wrong := doctor.AskDriver(p, adapter).Verdict == probe.Wrong
		assert.Equal(t, wrong, strings.Contains(result.Stdout, "\nFAIL: "), "%s: %s", name, result.Stdout)
		assert.Equal(t, wrong, result.Err != nil, name)
	}
	const excuse = "A failure is no fault of its driver"
	assert.Contains(t, exported(t, "--probe", "sin"), excuse)
	assert.NotContains(t, exported(t, "--probe", "byte-swap"), excuse)
}

func TestExportedHazardLacksItsWorkaround(t *testing.T) {
	assert.Contains(t, scoria(t, []string{"SCORIA_FEATURES=+omit-fences"}, "export", "--probe", "fences").Stdout, "OpMemoryBarrier")
	requirePass(t, exported(t, "--probe", "idle-load", "--features=+workarounds"))
}

// The high word of this probe's result is a flag, which may have either value.
func TestAmberBoundsBothWordsOfAResult(t *testing.T) {
	fma, err := probe.Find("fma")
	require.NoError(t, err)
	const lane, at = 8, 8*40 + 24
	want := fma.Wanted()[lane].Result
	assert.Contains(t, exported(t, "--probe=fma", "--format=amber", "--features=-device-addresses"),
		fmt.Sprintf("IDX %d GE %d\nEXPECT buffer0 IDX %[1]d LE %[2]d\n", at, want))
}

func TestExportEscapesText(t *testing.T) {
	file := edited(t, func(c *capture.Capture) {
		handMade("kernel void BLEND(global int *out) { *out = 1; } /* a */ // ??/ \x1b[2J /*/ \\\n\n", 1, 1, "int*", []int32{1})(c)
		c.Kernel, c.Args[0].Name = "BLEND", "*/ \"%n\\\n#error\x00??/"
	})
	source := exported(t, file)
	assert.NotContains(t, source, "\x1b")
	requirePass(t, source)

	script := exported(t, file, "--format=amber", "--features=-device-addresses")
	assert.Contains(t, script, "SPIRV-HEX", "Amber would end the text of the shader in the kernel's name")
	assert.Contains(t, script, "\n# #error")
	assert.Contains(t, script, "EXPECT buffer0 IDX 0 EQ 1\n")
}

func TestExportNamesWhatItCannotDo(t *testing.T) {
	out := filepath.Join(t.TempDir(), "out.amber")
	for cause, args := range map[string][]string{
		"runs no shader":        {"--probe", "host-addresses"},
		`no probe "abacus"`:     {"--probe", "abacus"},
		"or else --probe":       {},
		"is not a capture":      {"export.go"},
		"finding.capture":       {t.TempDir()},
		`no device "abacus"`:    {storedCapture, "--device=abacus"},
		"device addresses":      {storedCapture, "--features=-bound-buffers"},
		"switch bounds-check":   {storedCapture, "--features=+bounds-check"},
		"hanging Amber":         {"--probe", "fences", "--features=-device-addresses,+memory-model"},
		"at most 16 MiB":        {edited(t, handMade("kernel void k(global char *out) {}", 1, 1, "char*", make([]byte, 17<<20)))},
		"undeclared identifier": {edited(t, handMade("kernel void k(global int *out) { *out = x; }", 1, 1, "int*", []int32{1}))},
		"has 8 arguments":       {edited(t, func(c *capture.Capture) { c.Args = c.Args[:2] })},
		"does not take a local": {edited(t, func(c *capture.Capture) { c.Args[0].Kind = capture.Local })},
	} {
		result := scoria(t, nil, append([]string{"export", "-o", out}, args...)...)
		assert.Contains(t, result.Stderr, cause)
		assert.Equal(t, 1, exitStatus(t, result), cause)
		assert.NoFileExists(t, out, cause)
	}
	own := edited(t, func(*capture.Capture) {})
	assert.Contains(t, scoria(t, nil, "export", own, "-o", own).Stderr, "would overwrite")
}
