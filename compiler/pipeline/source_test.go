package pipeline

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/builtins"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/openclc"
	"scoria/compiler/spirv/tools"
)

var update = flag.Bool("update", false, "rewrite testdata/*.ir")

func compileSource(t testing.TB, source string, target layout.Target) (*ir.Module, ir.Library) {
	t.Helper()
	library := builtins.New(target, builtins.Options{GenericAddressSpace: true})
	module, log, err := openclc.Compile("test.cl", source, &openclc.Config{
		Version: openclc.CL30, Library: library, UniformWorkGroups: true,
		Extensions: []string{"cl_khr_fp64", "__opencl_c_fp64", "__opencl_c_images", "__opencl_c_generic_address_space"},
	})
	require.NoError(t, err, log)
	module, err = ir.Link(module)
	require.NoError(t, err)
	return module, library
}

// lowerSource lowers the last kernel of some OpenCL C, and returns its last form in IR.
func lowerSource(t testing.TB, source string, target layout.Target, variant layout.Variant) (k *layout.Kernel, body *ir.Body, err error) {
	t.Helper()
	module, library := compileSource(t, source, target)
	_, isBenchmark := t.(*testing.B)
	options := Options{Check: !isBenchmark, Dump: func(_, _ string, f *ir.Body) { body = f }}
	kernels := module.Kernels()
	k, err = New(module, library, target, options).Lower(kernels[len(kernels)-1], variant)
	if err == nil && !isBenchmark {
		require.NoError(t, tools.Validate(k.SPIRV, tools.VulkanFor(target.SPIRVVersion)))
	}
	return k, body, err
}

func mustLower(t testing.TB, source string, variant layout.Variant) (*layout.Kernel, *ir.Body) {
	t.Helper()
	k, body, err := lowerSource(t, source, desktop, variant)
	require.NoError(t, err)
	return k, body
}

func TestLoweredForms(t *testing.T) {
	paths, err := filepath.Glob("testdata/*.cl")
	require.NoError(t, err)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			source, err := os.ReadFile(path)
			require.NoError(t, err)
			_, body := mustLower(t, string(source), layout.Variant{})
			golden := strings.TrimSuffix(path, ".cl") + ".ir"
			if *update {
				require.NoError(t, os.WriteFile(golden, []byte(body.String()), 0o644))
			}
			want, err := os.ReadFile(golden)
			require.NoError(t, err)
			assert.Equal(t, string(want), body.String())
		})
	}
}

func TestWhatTheRuntimeIsTold(t *testing.T) {
	const none, r, w, rw = layout.Access(0), layout.Read, layout.Write, layout.ReadWrite
	for _, c := range []struct {
		body                    string
		access                  []layout.Access
		untraceable, seesGroups bool
	}{
		{body: "a[get_global_id(0)] = *b;", access: []layout.Access{w, r, none}},
		{body: "*(n ? a : b) = 1;", access: []layout.Access{w, w, none}},
		{body: "atomic_inc(b);", access: []layout.Access{none, rw, none}},
		{body: `printf("%d", *a);`, access: []layout.Access{r, none, none}},
		{body: "**(global int *global *)a = 1;", access: []layout.Access{r, none, none}, untraceable: true},
		{body: "*a = get_local_size(0);", access: []layout.Access{w, none, none}, seesGroups: true},
		{body: "local int x; x = n; *a = x;", access: []layout.Access{w, none, none}, seesGroups: true},
		{body: "barrier(0);", access: []layout.Access{none, none, none}, seesGroups: true},
	} {
		source := "kernel void k(global int *a, global int *b, int n) {" + c.body + "}"
		k, _ := mustLower(t, source, layout.Variant{})
		assert.Equal(t, c.access, k.ArgAccess, c.body)
		assert.Equal(t, c.untraceable, k.Untraceable, c.body)
		assert.Equal(t, c.seesGroups, !usageOf(t, source).IgnoresGroups, c.body)
	}
}

func usageOf(t *testing.T, source string) layout.Usage {
	t.Helper()
	target := desktop
	target.PreciseFiltering = yes
	module, library := compileSource(t, source, target)
	usage, err := New(module, library, target, Options{}).Usage(module.Kernels()[0])
	require.NoError(t, err)
	return usage
}

func TestUsageIsKnownBeforeLowering(t *testing.T) {
	const head = `constant sampler_t nearest = CLK_FILTER_NEAREST, linear = CLK_FILTER_LINEAR;
		float4 at(read_only image2d_t i, sampler_t s) { return read_imagef(i, s, (float2)(0.3f)); }
		kernel void k(read_only image2d_t a, read_only image2d_t b, sampler_t s, global float4 *out) {`
	for body, want := range map[string]layout.Usage{
		"*out = at(a, nearest);":            {},
		"*out = at(a, nearest) + at(b, s);": {FilteredImages: []int{1}, Samplers: []int{2}},
		"*out = at(a, linear);":             {FilteredImages: []int{0}, FiltersAlways: true},
		`if (out) printf("here");`:          {Prints: true},
		`if (0) printf("here");`:            {},
	} {
		got := usageOf(t, head+body+"}")
		want.IgnoresGroups, want.Brief = true, got.Brief
		assert.Equal(t, want, got, body)
	}
	assert.True(t, usageOf(t, "kernel void k(global int *out) { out[get_global_id(0)] = 1; }").Brief)
	assert.False(t, usageOf(t, "kernel void k(global int *out) { while (*out) out++; *out = 1; }").Brief)
}

func count(f *ir.Body, match func(*ir.Value) bool) (n int) {
	for v := range f.Values {
		if match(v) {
			n++
		}
	}
	return n
}

func TestVariantsWithdrawAssumptions(t *testing.T) {
	const source = "kernel void k(global int *a, global int *b) { a[0] = b[0] + b[1]; }"
	loads := func(variant layout.Variant, flags ir.Flags) int {
		_, body := mustLower(t, source, variant)
		return count(body, func(v *ir.Value) bool { return v.Op == ir.OpLoad && v.Flags == flags })
	}
	assert.Equal(t, 1, loads(layout.Variant{}, ir.ReadOnly))
	assert.Equal(t, 2, loads(layout.Variant{UnalignedPointers: true}, ir.ReadOnly))
	assert.Equal(t, 1, loads(layout.Variant{AliasedPointers: true}, 0))
}

func TestOnlyGlobalFencesAskForCoherence(t *testing.T) {
	for fence, want := range map[string]int{"CLK_LOCAL_MEM_FENCE": 0, "CLK_GLOBAL_MEM_FENCE": 3} {
		_, body := mustLower(t, "kernel void k(global int *a, constant int *c) { a[0] = *c; barrier("+fence+"); a[9] = a[5]; }", layout.Variant{})
		assert.Equal(t, want, count(body, func(v *ir.Value) bool { return v.Flags&ir.Coherent != 0 }), fence)
	}
}

func TestBarrierInAnIrreducibleLoopIsNotDuplicated(t *testing.T) {
	_, body := mustLower(t, `kernel void k(global int *a, int n) {
		if (n & 1) goto second;
		first: barrier(CLK_LOCAL_MEM_FENCE);
		second: a[n] = n;
		if (--n) goto first;
	}`, layout.Variant{})
	assert.Equal(t, 1, count(body, func(v *ir.Value) bool { return v.Op == ir.OpBarrier }))
}

func TestPrintfRecords(t *testing.T) {
	k, _ := mustLower(t, `kernel void k(int n) { printf(n ? "%%s %s %v3hhd %ld" : "", "text", (char3)n, (long)n); }`, layout.Variant{})
	require.Len(t, k.Printf.Formats, 2)
	assert.Equal(t, layout.PrintfFormat{ID: 1, Text: "%%s %s %v3hhd %ld", ArgSizes: []uint32{4, 4, 8}}, k.Printf.Formats[0])
	assert.Contains(t, string(k.Constants.Bytes), "text\x00")
}

// doubling returns a kernel whose calls inline to 2^depth stores.
func doubling(depth int) string {
	source := "void f0(global int *p) { if (*p) p[1]++; }\n"
	for i := range depth {
		source += fmt.Sprintf("void f%d(global int *p) { f%d(p); f%[2]d(p + 1); }\n", i+1, i)
	}
	return source + fmt.Sprintf("kernel void k(global int *p) { f%d(p); }\n", depth)
}

func TestWhatCannotBeLoweredIsNamed(t *testing.T) {
	for want, source := range map[string]string{
		"private arrays exceed the limit":      "kernel void k(global int *p) { int big[1 << 20]; big[p[0]] = 1; p[1] = big[p[2]]; }",
		"test.cl:2:1: error: the format of":    "kernel void k(constant char *format) {\nprintf(format, 1); }",
		"the device has no arithmetic of type": "kernel void k(global double *p) { *p += 1; }",
		"inlining exceeds the limit":           doubling(12) + "kernel void wide(global int *p) {" + strings.Repeat("f12(p);", 100) + "}",
	} {
		_, _, err := lowerSource(t, source, phone, layout.Variant{})
		assert.ErrorContains(t, err, want)
	}
}

// The time for each instruction should not grow with the kernel.
func BenchmarkLower(b *testing.B) {
	for _, depth := range []int{7, 10, 13} {
		b.Run(fmt.Sprint(1<<depth, "-branches"), func(b *testing.B) {
			for b.Loop() {
				mustLower(b, doubling(depth), layout.Variant{})
			}
		})
	}
}

func TestReadOnlyLoadsDoNotKeepStoresApart(t *testing.T) {
	_, body := mustLower(t, `kernel void k(global float4 *out, global float2 *in) {
		out->x = in->x * in->x; out->y = in->x * in->y; out->z = in->y; out->w = in->y * in->y;
	}`, layout.Variant{})
	assert.Equal(t, 2, count(body, (*ir.Value).IsAccess), "%s", body)
}
