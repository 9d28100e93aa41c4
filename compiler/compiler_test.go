package compiler

import (
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
	"scoria/internal/cache"
)

var testTarget = layout.Target{Capabilities: layout.Capabilities{
	SPIRVVersion: spv.Version(1, 5), DeviceAddresses: true, VariablePointers: true, UniformStandardLayout: true,
	Int8: true, Int16: true, Int64: true, Storage8: true, Storage16: true,
	Float32: layout.Float{Supported: true}, Images: true, WriteWithoutFormat: true,
	MaxPushConstants: 128, MaxUniformBuffer: 1 << 16, MaxLocalMemory: 1 << 15, MaxGroupSize: 256,
}}

const fill = Source("kernel void fill(global int *out) { out[get_global_id(0)] = 7; }")

func newCompiler() *Compiler { return New(testTarget, Config{Check: true}) }

func build(t testing.TB, c *Compiler, in Input, options string) *Program {
	t.Helper()
	p, log, err := c.Build(in, options)
	require.NoError(t, err, log)
	return p
}

func compile(t testing.TB, c *Compiler, in Input, headers ...Header) *Program {
	t.Helper()
	p, log, err := c.Compile(in, "", headers)
	require.NoError(t, err, log)
	return p
}

func lower(t testing.TB, p *Program, name string) *layout.Kernel {
	t.Helper()
	k, err := p.Lower(name, layout.Variant{})
	require.NoError(t, err)
	return k
}

func requireCode(t testing.TB, want Code, err error) {
	t.Helper()
	var e *Error
	require.ErrorAs(t, err, &e)
	require.Equal(t, want, e.Code, e.Message)
}

func TestBuildFailures(t *testing.T) {
	for _, test := range []struct {
		source  Source
		options string
		code    Code
		log     string
	}{
		{"kernel void k() { x = 1; }", "", BuildFailure, "program.cl:1:19: error"},
		{"void f(void); kernel void k() { f(); }", "", BuildFailure, "'f' is not defined"},
		{"int f(int n) { return f(n); } kernel void k() { f(1); }", "", BuildFailure, "recursi"},
		{"#warning look\n", "-Werror", BuildFailure, "look"},
		{fill, "-nonsense", InvalidBuildOptions, `unknown option "-nonsense"`},
	} {
		p, log, err := newCompiler().Build(test.source, test.options)
		requireCode(t, test.code, err)
		assert.Contains(t, log, test.log)
		assert.Nil(t, p)
	}
}

func TestCompileAndLink(t *testing.T) {
	c := newCompiler()
	main := compile(t, c, Source("#include \"f.h\"\nkernel void k(global int *out) { *out = f(); }"),
		Header{"f.h", "int f(void);"}, Header{"f.h", "#error the second header"})
	helper := compile(t, c, Source("int f(void) { return 3; }"))
	library, _, err := c.Link([]*Program{helper}, "-create-library")
	require.NoError(t, err)
	assert.Equal(t, Library, library.Kind())

	program, _, err := c.Link([]*Program{main, helper, library}, "-cl-fast-relaxed-math")
	require.NoError(t, err)
	assert.NotEmpty(t, lower(t, program, "k").SPIRV)

	_, log, err := c.Link([]*Program{main}, "")
	requireCode(t, LinkFailure, err)
	assert.Contains(t, log, "'f' is not defined")
	_, log, err = c.Link([]*Program{main, library, compile(t, c, Source("int f(void) { return 4; }"))}, "")
	requireCode(t, LinkFailure, err)
	assert.Contains(t, log, "more than once")
	_, _, err = c.Link([]*Program{program}, "")
	requireCode(t, InvalidOperation, err)
	requireCode(t, InvalidLinkerOptions, CheckLinkOptions("-DX"))
	_, _, err = c.Compile(fill, "-create-library", nil)
	requireCode(t, InvalidCompilerOptions, err)
}

func TestLowerOnce(t *testing.T) {
	p := build(t, newCompiler(), fill, "")
	kernels := make([]*layout.Kernel, 8)
	var wg sync.WaitGroup
	for i := range kernels {
		wg.Go(func() { kernels[i], _ = p.Lower("fill", layout.Variant{WideIndex: i%2 == 1}) })
	}
	wg.Wait()
	for i, k := range kernels {
		require.NotNil(t, k)
		assert.Same(t, kernels[i%2], k)
	}
	assert.NotSame(t, kernels[0], kernels[1])
	_, err := p.Lower("absent", layout.Variant{})
	requireCode(t, LoweringFailure, err)
}

type faultyExecutable struct{ executable }

func (faultyExecutable) lower(int, layout.Variant) (*layout.Kernel, error) { panic("a fault") }

func TestPanicsBecomeErrors(t *testing.T) {
	p := build(t, newCompiler(), fill, "")
	p.executable = faultyExecutable{}
	_, err := p.Lower("fill", layout.Variant{})
	requireCode(t, LoweringFailure, err)
	assert.ErrorContains(t, err, "internal compiler error: a fault")
}

func TestMacrosMatchCapabilities(t *testing.T) {
	c := newCompiler()
	source := "#ifdef cl_khr_fp64\n#error the target has no doubles\n#endif\n"
	for _, name := range c.Capabilities().names() {
		wrong := "#ifndef "
		if strings.HasPrefix(name, "cl_nv_") {
			wrong = "#ifdef "
		}
		source += wrong + name + "\n#error " + name + "\n#endif\n#pragma OPENCL EXTENSION " + name + " : enable\n"
	}
	build(t, c, Source(source), "-cl-std=CL3.0 -Werror")
	assert.True(t, c.Capabilities().Has("cl_nv_pragma_unroll"))
	assert.True(t, c.Capabilities().Has("cl_khr_il_program"))
	assert.False(t, c.Capabilities().Has("cl_khr_fp64"))
}

func TestCache(t *testing.T) {
	dir := t.TempDir()
	store, err := cache.Open(dir, cache.DefaultLimit)
	require.NoError(t, err)
	const source = Source("#include \"n.h\"\n#warning look\nkernel void k(global float *out) { *out = *out / N; }")
	// run reports whether the front end ran.
	run := func(target layout.Target, header, options string) (*layout.Kernel, bool) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, "n.h"), []byte(header), 0o600))
		p, log, err := New(target, Config{Cache: store}).Build(source, "-I "+dir+options)
		require.NoError(t, err, log)
		assert.Contains(t, log, "look")
		assert.Equal(t, "float*", p.Kernels()[0].Args[0].TypeName)
		return lower(t, p, "k"), p.units[0].module != nil
	}
	first, compiled := run(testTarget, "#define N 3", "")
	assert.True(t, compiled)
	again, compiled := run(testTarget, "#define N 3", "")
	assert.False(t, compiled)
	assert.Equal(t, first.SPIRV, again.SPIRV)
	assert.Equal(t, first.Fields, again.Fields)

	changed, _ := run(testTarget, "#define N 5", "")
	assert.NotEqual(t, first.SPIRV, changed.SPIRV, "another header")
	changed, _ = run(testTarget, "#define N 3", " -cl-fp32-correctly-rounded-divide-sqrt")
	assert.NotEqual(t, first.SPIRV, changed.SPIRV, "another option")
	narrow := testTarget
	narrow.Int64 = false
	changed, _ = run(narrow, "#define N 3", "")
	assert.NotEqual(t, first.SPIRV, changed.SPIRV, "another target")
}

func TestCachedSourceFollowsItsDependencies(t *testing.T) {
	store, err := cache.Open(t.TempDir(), cache.DefaultLimit)
	require.NoError(t, err)
	first, second := t.TempDir(), t.TempDir()
	write := func(dir, name, text string) {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	// expect compiles twice: the front end must run, and then must not.
	expect := func(want string, source Source, options string, headers ...Header) {
		t.Helper()
		for _, wantFrontEnd := range []bool{true, false} {
			p, log, err := New(testTarget, Config{Cache: store}).Compile(source, options, headers)
			require.NoError(t, err, log)
			assert.Contains(t, string(p.units[0].code), want)
			assert.Equal(t, wantFrontEnd, p.units[0].module != nil, want)
		}
	}
	const source = "#include <a.h>\n#if __has_include(<b.h>)\ntypedef int found;\n#endif\n"
	paths := "-I " + first + " -I " + second
	write(second, "a.h", "typedef int original;")
	expect("original", source, paths)
	write(second, "a.h", "typedef int modified;")
	expect("modified", source, paths)
	write(first, "a.h", "typedef int earlier;")
	expect("earlier", source, paths)
	write(second, "b.h", "")
	expect("found", source, paths)
	expect("renamed", source, paths+" -Dearlier=renamed")
	expect("one", source, paths, Header{"a.h", "typedef int one;"})
	expect("two", source, paths, Header{"a.h", "typedef int two;"})

	for range 2 {
		p := compile(t, New(testTarget, Config{Cache: store}), Source("constant char built[] = __TIME__;"))
		assert.NotNil(t, p.units[0].module, "the time is never taken from the cache")
	}
}

func TestErrorIsTheFirstDiagnostic(t *testing.T) {
	_, log, err := newCompiler().Build(Source("#warning not an error: this\nkernel void k() { x = 1; y = 2; }"), "")
	assert.ErrorContains(t, err, "program.cl:2:19: error: use of undeclared identifier 'x'")
	assert.Equal(t, 1, strings.Count(log, "identifier 'x'"), log)
}

func TestDump(t *testing.T) {
	dir := t.TempDir()
	c := New(testTarget, Config{DumpDir: dir})
	lower(t, build(t, c, fill, ""), "fill")
	_, _, err := c.Build(Source("nonsense"), "")
	require.Error(t, err)
	for _, pattern := range []string{"unit0.cl", "fill.*.ir", "fill.spv", "failed.cl", "failed.log"} {
		found, err := filepath.Glob(filepath.Join(dir, "*", pattern))
		require.NoError(t, err)
		assert.NotEmpty(t, found, pattern)
	}
}
