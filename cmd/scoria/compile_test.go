package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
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
