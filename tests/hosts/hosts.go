// Package hosts builds and runs the host programs that tests load the library into.
package hosts

import (
	"embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
)

//go:embed testdata
var sources embed.FS

// Build compiles one of the C programs in testdata.
func Build(tb testing.TB, name string, flags ...string) string {
	tb.Helper()
	header, err := sources.ReadFile("testdata/host.h")
	require.NoError(tb, err)
	source, err := sources.ReadFile("testdata/" + name + ".c")
	require.NoError(tb, err)
	return harness.BuildC(tb, string(header)+"#line 1\n"+string(source), flags...)
}

// Run requires that a program succeeds, and returns its standard error.
func Run(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	const lacksFeature = 77
	result := harness.Exec(t, env, program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](result.Err); ok && exit.ExitCode() == lacksFeature {
		t.Skip("the machine lacks the feature")
	}
	require.NoError(t, result.Err, result.Stderr)
	return result.Stderr
}

// File copies a file of testdata to where a program can read it.
func File(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), name)
	data, err := sources.ReadFile("testdata/" + name)
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

// FailingLoader returns the environment in which Vulkan calls can be made to fail.
func FailingLoader(t *testing.T) []string { return StandInLoader(t, "failing_loader") }

// StandInLoader returns the environment in which a library of testdata is the Vulkan loader.
func StandInLoader(t *testing.T, name string) []string {
	if _, err := os.Stat("/usr/include/vulkan/vulkan_core.h"); err != nil {
		t.Skip("no Vulkan headers")
	}
	built := Build(t, name, "-shared", "-fPIC", "-lOpenCL")
	dir := filepath.Dir(built)
	require.NoError(t, os.Rename(built, filepath.Join(dir, "libvulkan.so.1")))
	loader, err := exec.Command("cc", "-print-file-name=libvulkan.so.1").Output()
	require.NoError(t, err)
	return []string{"LD_LIBRARY_PATH=" + dir, "REAL_LOADER=" + strings.TrimSpace(string(loader))}
}
