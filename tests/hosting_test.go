package tests

import (
	"debug/elf"
	"embed"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
)

//go:embed testdata/hosts
var hosts embed.FS

// buildHost compiles one of the C programs in testdata/hosts.
func buildHost(tb testing.TB, name string, flags ...string) string {
	tb.Helper()
	header, err := hosts.ReadFile("testdata/hosts/host.h")
	require.NoError(tb, err)
	source, err := hosts.ReadFile("testdata/hosts/" + name + ".c")
	require.NoError(tb, err)
	return harness.BuildC(tb, string(header)+"#line 1\n"+string(source), flags...)
}

// runHost requires that a program succeeds, and returns its standard error.
func runHost(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	const lacksFeature = 77
	result := harness.Exec(t, env, program, args...)
	if exit, ok := errors.AsType[*exec.ExitError](result.Err); ok && exit.ExitCode() == lacksFeature {
		t.Skip("the machine lacks the feature")
	}
	require.NoError(t, result.Err, result.Stderr)
	return result.Stderr
}

func TestHosts(t *testing.T) {
	for _, name := range []string{
		"segv_handler", "sigurg", "float_mode", "sigpipe", "setenv", "sigchld", "dispatch", "printf_callback", "svm_free",
	} {
		t.Run(name, func(t *testing.T) {
			runHost(t, []string{"SCORIA_CACHE_DIR=off"}, buildHost(t, name), harness.Library())
		})
	}
}

func TestHostSurvivesAPanic(t *testing.T) {
	assert.Contains(t, runHost(t, nil, buildHost(t, "panic")), "internal error")
}

func TestHostWithoutVulkan(t *testing.T) {
	none := filepath.Join(t.TempDir(), "none.json")
	env := []string{"VK_DRIVER_FILES=" + none, "VK_ICD_FILENAMES=" + none, "SCORIA_LOG=error"}
	assert.Contains(t, runHost(t, env, buildHost(t, "no_vulkan")), "there is no OpenCL device: ")
}

func TestHostThatIgnoresChildrenCanUseClspv(t *testing.T) {
	if _, err := exec.LookPath("clspv"); err != nil && os.Getenv("SCORIA_CLSPV") == "" {
		t.Skip("clspv is not installed")
	}
	runHost(t, []string{"SCORIA_COMPILER=clspv"}, buildHost(t, "sigchld"))
}

func TestLibraryStandsInForTheLoader(t *testing.T) {
	assert.NotContains(t, runHost(t, inPlaceOfLoader(t), buildHost(t, "dispatch")), "version")
}

func TestOnlyEntryPointsAreExported(t *testing.T) {
	library, err := elf.Open(harness.Library())
	require.NoError(t, err)
	defer library.Close()
	symbols, err := library.DynamicSymbols()
	require.NoError(t, err)
	versions := map[string]string{}
	for _, s := range symbols {
		if s.Section != elf.SHN_UNDEF && s.Section != elf.SHN_ABS {
			assert.True(t, strings.HasPrefix(s.Name, "cl"), s.Name)
			versions[s.Name] = s.Version
		}
	}
	assert.Equal(t, "OPENCL_1.0", versions["clCreateBuffer"])
	assert.Equal(t, "OPENCL_3.0", versions["clCreateBufferWithProperties"])
}

func TestSharingWithVulkan(t *testing.T) {
	if _, err := os.Stat("/usr/include/vulkan/vulkan.h"); err != nil {
		t.Skip("the Vulkan headers are not installed")
	}
	program := buildHost(t, "share_with_vulkan", "-lOpenCL", "-lvulkan")
	for _, what := range []string{"memory", "semaphores"} {
		t.Run(what, func(t *testing.T) { runHost(t, nil, program, what) })
	}
}

// hostFile copies a file of testdata/hosts to where a program can read it.
func hostFile(t *testing.T, name string) string {
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, must(hosts.ReadFile("testdata/hosts/"+name))(t), 0o600))
	return path
}

func TestPythonHost(t *testing.T) { runPython(t, nil, "host.py") }

func runPython(t *testing.T, env []string, script string) {
	t.Helper()
	const python = "/usr/bin/python3" // The one that finds the distribution's PyOpenCL.
	if _, err := os.Stat(python); err != nil {
		t.Skip("Python is not installed")
	}
	runHost(t, append([]string{"PYOPENCL_NO_CACHE=1", "XDG_CACHE_HOME=" + t.TempDir()}, env...), python, hostFile(t, script))
}

func TestJavaHost(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("no JDK is installed")
	}
	runHost(t, nil, "java", hostFile(t, "Host.java"), buildHost(t, "java_native", "-shared", "-fPIC", "-lOpenCL"))
}
