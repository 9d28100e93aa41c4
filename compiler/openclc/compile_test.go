package openclc_test

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/openclc"
)

func TestKernelSignature(t *testing.T) {
	m := compile(t, `
		typedef struct { char c; long l; } pair;
		typedef global float *floats;
		struct tagged { int i; };
		enum choice { A };
		__attribute__((reqd_work_group_size(2 * 4, 2, 1))) kernel void k(constant unsigned char *, pair, int3, floats,
			local volatile struct tagged *, global const pair *restrict, enum choice, write_only image2d_array_t, sampler_t);
		kernel __attribute__((vec_type_hint(uint4))) void k(constant unsigned char *a, const pair b, int3 c, floats d,
			local volatile struct tagged *e, global const pair *restrict f, enum choice g, write_only image2d_array_t h, sampler_t i) {}`,
		configure())
	assert.Equal(t, &layout.Signature{
		Name: "k", HasArgInfo: true, RequiredGroupSize: [3]uint32{8, 2, 1},
		Attributes: "reqd_work_group_size(8,2,1) vec_type_hint(uint4)",
		Args: []layout.Arg{
			{Name: "a", TypeName: "uchar*", Kind: layout.ConstantPointer, Align: 1, Const: true},
			{Name: "b", TypeName: "pair", Size: 16, Align: 8},
			{Name: "c", TypeName: "int3", Size: 16, Align: 16},
			{Name: "d", TypeName: "float*", Kind: layout.GlobalPointer, Align: 4},
			{Name: "e", TypeName: "struct tagged*", Kind: layout.LocalPointer, Align: 4, Volatile: true},
			{Name: "f", TypeName: "pair*", Kind: layout.GlobalPointer, Align: 8, Const: true, Restrict: true},
			{Name: "g", TypeName: "enum choice", Size: 4, Align: 4},
			{Name: "h", TypeName: "image2d_array_t", Kind: layout.Image, Shape: layout.Image2DArray, Access: layout.Write},
			{Name: "i", TypeName: "sampler_t", Kind: layout.Sampler},
		},
	}, m.Kernels()[0].Kernel)
}

func TestNonUniformGroups(t *testing.T) {
	allowed := func(cfg openclc.Config) bool {
		return compile(t, "kernel void k(void) {}", &cfg).Kernels()[0].Kernel.NonUniformGroups
	}
	assert.False(t, allowed(openclc.Config{}))
	assert.True(t, allowed(openclc.Config{Version: openclc.CL30}))
	assert.False(t, allowed(openclc.Config{Version: openclc.CL30, UniformWorkGroups: true}))
}

func TestStaticInitializers(t *testing.T) {
	m := compile(t, `
		struct s { short a[3]; union { int i; float f; }; global int *p; };
		int numbers[4];
		struct s x = {9, 9, 9, .a = {[1] = -1}, .f = 1.0f, &numbers[3] - 1};`, configure("-cl-std=CL3.0", "-w"))
	require.Len(t, m.Globals, 2)
	numbers, x := m.Globals[0], m.Globals[1]
	want, err := binary.Append(nil, binary.LittleEndian, []uint32{0xffff0000, 0, 0x3f800000, 0, 0, 0})
	require.NoError(t, err)
	assert.Equal(t, want, x.Init)
	assert.Equal(t, []ir.Ref{{Offset: 16, Target: numbers, Addend: 8}}, x.Refs)
}

func TestLinking(t *testing.T) {
	const helper = "inline int twice(int x) { return 2 * x; } static int own(void) { return 1; }\n"
	for name, c := range map[string]struct {
		sources []string
		want    string
	}{
		"inline and static in two units": {[]string{helper + "kernel void k(void) { twice(own()); }", helper}, ""},
		"overloads across units": {[]string{
			"__attribute__((overloadable)) void f(int); kernel void k(void) { f(1); }",
			"typedef int number; __attribute__((overloadable)) void f(number x) {} __attribute__((overloadable)) void f(float x) {}",
		}, ""},
		"dead calls":         {[]string{"int f(void); kernel void k(void) { if (0) f(); int x = sizeof f() + (0 && f()) + (1 ? 1 : f()); }"}, ""},
		"built-in prototype": {[]string{"float sqrt(float); kernel void k(void) { sqrt(1); }"}, ""},
		"undefined":          {[]string{"void f(void);\nkernel void k(void) { f(); }"}, "input.cl:2:23: error: function 'f' is not defined"},
		"jump into dead code": {
			[]string{"void f(void); kernel void k(void) { goto in; if (0) { in: f(); } }"}, "function 'f' is not defined",
		},
		"undefined variable": {[]string{"extern constant int x; kernel void k(global int *p) { *p = x; }"}, "variable 'x'"},
		"recursion":          {[]string{"void f(void) { f(); } kernel void k(void) { f(); }"}, "recursively"},
	} {
		t.Run(name, func(t *testing.T) {
			var modules []*ir.Module
			for _, source := range c.sources {
				modules = append(modules, compile(t, source, configure()))
			}
			linked, err := ir.Link(modules...)
			require.NoError(t, err)
			if err := linked.CheckComplete(); c.want == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, c.want)
			}
		})
	}
}

func count(t *testing.T, op ir.Op, source string, cfg *openclc.Config) int {
	values := slices.Collect(bodies(t, compile(t, source, cfg))[0].Values)
	return len(slices.DeleteFunc(values, func(v *ir.Value) bool { return v.Op != op }))
}

func TestContraction(t *testing.T) {
	const off, on = "\n#pragma OPENCL FP_CONTRACT OFF\n", "\n#pragma OPENCL FP_CONTRACT ON\n"
	function := func(body string) string { return "void f(float a, float b, float c) { " + body + " }" }
	for source, want := range map[string]int{
		function("c = a * b + c; c = c - a * b; c += a * b; c = a * b - b * c;"): 4,
		function("float t = a * b; c = t + c;"):                                  0,
		off + function("c = a * b + c; c += a * b;"):                             0,
		function("{" + off + "c = a * b + c; } c = a * b + c;"):                  1,
	} {
		assert.Equal(t, want, count(t, ir.OpMad, source, &openclc.Config{}), source)
	}
	assert.Zero(t, count(t, ir.OpMad, function("c = a * b + c;"), &openclc.Config{NoContract: true}))
	assert.Equal(t, 1, count(t, ir.OpMad, on+function("c = a * b + c;"), &openclc.Config{NoContract: true}))
}

func TestUnsuffixedConstants(t *testing.T) {
	const source = "float f(float x) { return x * 0.1; }"
	double := []string{"cl_khr_fp64"}
	assert.Equal(t, 2, count(t, ir.OpFConvert, source, &openclc.Config{Extensions: double}))
	assert.Zero(t, count(t, ir.OpFConvert, source, &openclc.Config{Extensions: double, SinglePrecisionConstant: true}))
	assert.Zero(t, count(t, ir.OpFConvert, source, &openclc.Config{}))
}

func TestUnrollHints(t *testing.T) {
	for hint, want := range map[string]int{
		"#pragma unroll": ir.UnrollFully, "#pragma unroll (N * 2)": 6, "#pragma nounroll": ir.UnrollNever,
		"#pragma clang loop vectorize(enable) unroll_count(N)": 3, "__attribute__((opencl_unroll_hint(N)))": 3,
	} {
		body := bodies(t, compile(t, "void f(int n) {\n"+hint+"\nwhile (n) n--; }", configure("-DN=3")))[0]
		assert.True(t, slices.ContainsFunc(body.Blocks, func(b *ir.Block) bool { return b.Unroll == want }), hint)
	}
}

func TestMissingFeatures(t *testing.T) {
	for source, want := range map[string]string{
		"void f(void) { double2 x; }":                                        "requires cl_khr_fp64",
		"void f(long x) { as_double(x); }":                                   "undeclared identifier 'as_double'",
		"void f(void) { convert_double(1); }":                                "undeclared identifier 'convert_double'",
		"void f(void) { half x; }":                                           "cl_khr_fp16",
		"float f(global half *p) { return *p; }":                             "vload_half",
		"void f(global half *p) { *p = 1; }":                                 "vstore_half",
		"void f(image2d_t image);":                                           "requires image support",
		"void f(global int *p) { int *q = p; }":                              "changes address space",
		`void f(void) { asm volatile("nop"); }`:                              "inline assembly is not supported",
		"int x;":                                                             "must reside in constant",
		"float f(global half *p) { return vload_half(0, p + 1) + sqrt(2); }": "",
	} {
		_, log, err := openclc.Compile("input.cl", source, &openclc.Config{Version: openclc.CL30, Library: library})
		assert.Equal(t, want == "", err == nil, "%s\n%s", source, log)
		assert.Contains(t, log, want)
	}
}

func TestBodiesCanBeGeneratedConcurrently(t *testing.T) {
	source, err := os.ReadFile("testdata/check/accepted.cl")
	require.NoError(t, err)
	kernel := compile(t, string(source), configure()).Kernels()[1]
	texts := make([]string, 4)
	var wg sync.WaitGroup
	for i := range texts {
		wg.Go(func() { texts[i] = kernel.Generate().String() })
	}
	wg.Wait()
	assert.Len(t, slices.Compact(texts), 1)
}

func BenchmarkSmallKernel(b *testing.B) {
	const source = `kernel void saxpy(global float *y, global const float *x, float a, int n) {
		int i = get_global_id(0);
		if (i < n) y[i] = fmax(a * x[i] + y[i], 0.0f);
	}`
	cfg := configure()
	b.ReportAllocs()
	for b.Loop() {
		compile(b, source, cfg).Kernels()[0].Generate()
	}
}

func BenchmarkHashcat(b *testing.B) {
	source, err := os.ReadFile(filepath.Join(hashcatDir, "m22000-pure.cl"))
	if err != nil {
		b.Skip("hashcat is not installed")
	}
	cfg := configure(hashcatOptions...)
	b.ReportAllocs()
	for b.Loop() {
		compile(b, string(source), cfg)
	}
}

// clang 15 accepts these, and generates invalid code.
func TestJumpIntoStatementExpression(t *testing.T) {
	for source, want := range map[string]string{
		"int f(int x) { goto in; return x + ({ in:; 1; }); }":               "cannot jump into a statement expression",
		"int f(int x) { x += ({ in:; 1; }); goto in; }":                     "cannot jump into a statement expression",
		"int f(int x) { switch (x) { x += ({ case 1:; 1; }); } return x; }": "not in switch",
	} {
		_, log, err := openclc.Compile("input.cl", source, configure())
		require.ErrorIs(t, err, openclc.ErrFailed)
		assert.Contains(t, log, want)
	}
}

func TestAttributesThatWouldChangeTheMeaningAreErrors(t *testing.T) {
	for attribute, source := range map[string]string{
		"alias":             `int f(void) { return 1; } int g(void) __attribute__((alias("f")));`,
		"weakref":           `static int g(void) __attribute__((weakref("f")));`,
		"constructor":       `__attribute__((__constructor__)) void f(void) {}`,
		"cleanup":           `void drop(int *); void f(void) { __attribute__((cleanup(drop))) int x; }`,
		"address_space":     `void f(int *__attribute__((address_space(3))) *p) {}`,
		"transparent_union": `union u { int *p; } __attribute__((transparent_union));`,
	} {
		_, log, err := openclc.Compile("input.cl", source, configure("-w"))
		require.ErrorIs(t, err, openclc.ErrFailed, source)
		assert.Contains(t, log, "error: the '"+attribute+"' attribute is not supported")
	}
}
