package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
	"scoria/tools/cl"
)

// sourceFile returns the path of a kernel that needs a header beside it and the macro VALUE.
func sourceFile(t *testing.T) string {
	t.Helper()
	dir := filepath.Join(t.TempDir(), `a "folder"`)
	require.NoError(t, os.Mkdir(dir, 0o700))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "twice.h"), []byte("int twice(int x) { return 2 * x; }"), 0o600))
	path := filepath.Join(dir, "k.cl")
	require.NoError(t, os.WriteFile(path, []byte("#include \"twice.h\"\nkernel void k(global int *out) { *out = twice(VALUE); }"), 0o600))
	return path
}

func TestCompileWritesALoadableBinary(t *testing.T) {
	path := sourceFile(t)
	result := scoria(t, nil, "compile", path, "--", "-D", `VALUE=sizeof "a b" + 17`)
	require.NoError(t, result.Err, result.Stderr)
	binary, err := os.ReadFile(path + ".bin")
	require.NoError(t, err)
	require.NoError(t, os.RemoveAll(filepath.Dir(path)))

	s := harness.Open(t)
	program, err := s.Context.CreateProgramWithBinary(s.Device, binary)
	s.Own(program, err)
	require.NoError(t, program.Build(""))
	out := harness.Zeros[int32](s, 1)
	s.Launch(s.KernelOf(program, "k"), cl.Global(1), out)
	assert.Equal(t, []int32{42}, harness.Read[int32](s, out))
}

func TestCompileEmits(t *testing.T) {
	path := sourceFile(t)
	for stage, want := range map[string]string{"preprocessed": "twice(21)", "ir": "twice", "spirv": "OpConstant %uint 42"} {
		result := scoria(t, nil, "compile", path, "--emit", stage, "--", "-DVALUE=21")
		require.NoError(t, result.Err, result.Stderr)
		assert.Contains(t, result.Stdout, want)
	}
	assert.NoFileExists(t, path+".bin")
}

// twoKernels returns the path of a program with two kernels.
func twoKernels(t *testing.T) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "two.cl")
	require.NoError(t, os.WriteFile(path, []byte(`kernel void first(global float *p) { *p = *p * 1.5f + NAN; }
		kernel void second(global float4 *p, local float4 *l, sampler_t s, read_only image2d_t in, write_only image2d_t out) {
			l[get_local_id(0)] = read_imagef(in, s, (float2)(0));
			barrier(CLK_LOCAL_MEM_FENCE);
			write_imagef(out, (int2)(0), *l + *p);
		}`), 0o600))
	return path
}

func TestCompileWritesAModuleForEachKernel(t *testing.T) {
	path, dir := twoKernels(t), filepath.Join(t.TempDir(), "new")
	require.NoError(t, scoria(t, nil, "compile", path, "--emit=spirv", "-o", dir+"/").Err)
	require.NoError(t, scoria(t, nil, "compile", path, "--emit=spv", "-o", dir).Err)
	require.Equal(t, []string{"first.spv", "first.spvasm", "second.spv", "second.spvasm"}, filesIn(t, dir))
	for _, name := range []string{"first", "second"} {
		file := filepath.Join(dir, name)
		text, err := os.ReadFile(file + ".spvasm")
		require.NoError(t, err)
		assert.Equal(t, string(text), scoria(t, nil, "compile", path, "--emit=spirv", "--kernel", name).Stdout)
		command := strings.Fields(regexp.MustCompile(`spirv-as .*`).FindString(string(text)))
		require.NoError(t, harness.Exec(t, nil, command[0], append(command[1:], file+".spvasm", "-o", file+".again")...).Err)
		for _, module := range []string{file + ".spv", file + ".again"} {
			result := harness.Exec(t, nil, "spirv-val", "--target-env", "vulkan1.2", module)
			assert.NoError(t, result.Err, result.Stderr)
		}
	}
	assert.Contains(t, scoria(t, nil, "compile", path, "--emit=spirv").Stderr, "choose one with --kernel")
	assert.Equal(t, 1, exitStatus(t, scoria(t, nil, "compile", path, "--emit=spv")))
	assert.Contains(t, scoria(t, nil, "compile", path, "--kernel=third").Stderr, `no kernel "third", but ["first" "second"]`)
}

func TestCompileShowsWhatTheDriverTells(t *testing.T) {
	path, telling := twoKernels(t), append(hosts.StandInLoader(t, "telling_loader"), "SCORIA_PROFILE=")
	compile := func(flags ...string) string {
		result := scoria(t, telling, append([]string{"compile", path}, flags...)...)
		require.NoError(t, result.Err, result.Stderr)
		return result.Stdout
	}
	assert.Equal(t, `Instructions  Registers  Spills  Kernel
     2000000          -       7  first
     2000000          -       7  second
`, compile())
	assert.Empty(t, compile("--figures=false"))
	assert.NotContains(t, compile("-o", "-"), "Instructions")
	assert.Regexp(t, `(?m)^Instruction Count +2000100$`, compile("--emit=statistics"))
	assert.Equal(t, "; Kernel \"second\"\n; Final Assembly\nmov r0, 42\n", compile("--emit=assembly", "--kernel=second"))

	silent := []string{"SCORIA_FEATURES=-pipeline-statistics"}
	assert.Equal(t, harness.Result{}, scoria(t, silent, "compile", path))
	assert.Contains(t, scoria(t, silent, "compile", path, "--emit=assembly").Stderr, "does not show what it compiles")
}

func TestShellsAreOfferedValues(t *testing.T) {
	assert.Contains(t, scoria(t, nil, "__complete", "compile", "--emit", "").Stdout, "\nspv\n")
	assert.Contains(t, scoria(t, nil, "__complete", "export", "--probe", "").Stdout, "\nidle-load\n")
}

func TestCompileFailures(t *testing.T) {
	path := sourceFile(t)
	for want, args := range map[string][]string{
		"k.cl:2:47: error": {path},
		"unknown option":   {path, "--", "-nonsense"},
		"takes one file":   {path, "other.cl"},
		"would overwrite":  {path, "-o", path, "--", "-DVALUE"},
		"SCORIA_CLSPV":     {path, "--compiler", "clspv"},
	} {
		result := scoria(t, []string{"SCORIA_CLSPV=" + path + ".absent"}, append([]string{"compile"}, args...)...)
		assert.Equal(t, 1, exitStatus(t, result))
		assert.Contains(t, result.Stderr, want)
	}
	assert.NoFileExists(t, path+".bin")
}

func TestUnknownPassGetsANotice(t *testing.T) {
	result := scoria(t, []string{"SCORIA_FEATURES=-pass-unroll,-pass-cursors"}, "compile", sourceFile(t), "--", "-DVALUE=1")
	require.NoError(t, result.Err, result.Stderr)
	assert.Regexp(t, `ignoring "-pass-cursors".*strength-reduction`, result.Stderr)
	assert.NotContains(t, result.Stderr, `"-pass-unroll"`)
}

func TestCompileKnowsTheEmbeddedProfile(t *testing.T) {
	path := sourceFile(t)
	result := scoria(t, []string{"SCORIA_PROFILE=minimal"}, "compile", path, "--emit", "preprocessed",
		"--", "-DVALUE=__EMBEDDED_PROFILE__+cles_khr_int64")
	require.NoError(t, result.Err, result.Stderr)
	assert.Regexp(t, `twice\(1 ?\+ ?1\)`, result.Stdout)
}
