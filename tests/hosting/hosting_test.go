package hosting

import (
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
)

func TestHosts(t *testing.T) {
	for _, name := range []string{
		"segv_handler", "sigurg", "float_mode", "sigpipe", "setenv", "sigchld", "dispatch", "loader_dispatch", "printf_callback", "svm_free",
	} {
		t.Run(name, func(t *testing.T) {
			hosts.Run(t, []string{"SCORIA_CACHE_DIR=off"}, hosts.Build(t, name), harness.Library())
		})
	}
}

func TestHostSurvivesAPanic(t *testing.T) {
	assert.Contains(t, hosts.Run(t, nil, hosts.Build(t, "panic")), "internal error")
}

func TestHostWithoutVulkan(t *testing.T) {
	none := filepath.Join(t.TempDir(), "none.json")
	env := []string{"VK_DRIVER_FILES=" + none, "VK_ICD_FILENAMES=" + none, "SCORIA_LOG=error"}
	assert.Contains(t, hosts.Run(t, env, hosts.Build(t, "no_vulkan")), "there is no OpenCL device: ")
}

func TestHostThatIgnoresChildrenCanUseClspv(t *testing.T) {
	if _, err := exec.LookPath("clspv"); err != nil && os.Getenv("SCORIA_CLSPV") == "" {
		t.Skip("clspv is not installed")
	}
	hosts.Run(t, []string{"SCORIA_COMPILER=clspv"}, hosts.Build(t, "sigchld"))
}

func TestLibraryStandsInForTheLoader(t *testing.T) {
	assert.NotContains(t, hosts.Run(t, inPlaceOfLoader(t), hosts.Build(t, "dispatch")), "version")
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
	assert.Contains(t, versions, "clImportMemoryARM")
	assert.Equal(t, "OPENCL_3.0", versions["clCreateBufferWithProperties"])
	assert.Equal(t, "OPENCL_3.1", versions["clGetKernelSuggestedLocalWorkSize"])
}

func TestSharingWithVulkan(t *testing.T) {
	if _, err := os.Stat("/usr/include/vulkan/vulkan.h"); err != nil {
		t.Skip("the Vulkan headers are not installed")
	}
	program := hosts.Build(t, "share_with_vulkan", "-lOpenCL", "-lvulkan")
	for _, what := range []string{"memory", "semaphores"} {
		t.Run(what, func(t *testing.T) { hosts.Run(t, nil, program, what) })
	}
}

func TestPythonHost(t *testing.T) { runPython(t, nil, "host.py") }

func runPython(t *testing.T, env []string, script string) {
	t.Helper()
	const python = "/usr/bin/python3" // The one that finds the distribution's PyOpenCL.
	if _, err := os.Stat(python); err != nil {
		t.Skip("Python is not installed")
	}
	hosts.Run(t, append([]string{"PYOPENCL_NO_CACHE=1", "XDG_CACHE_HOME=" + t.TempDir()}, env...), python, hosts.File(t, script))
}

func TestJavaHost(t *testing.T) {
	if _, err := exec.LookPath("javac"); err != nil {
		t.Skip("no JDK is installed")
	}
	hosts.Run(t, nil, "java", hosts.File(t, "Host.java"), hosts.Build(t, "java_native", "-shared", "-fPIC", "-lOpenCL"))
}
