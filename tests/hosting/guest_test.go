package hosting

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tests/hosts"
	"scoria/tools/icd"
)

// onlyByDefault spares the runs that imitate other devices a test that starts many processes.
func onlyByDefault(t *testing.T) {
	t.Helper()
	if os.Getenv("SCORIA_PROFILE")+os.Getenv("SCORIA_FEATURES") != "" {
		t.Skip("hosting does not depend on the device")
	}
}

// besidePoCL returns the environment in which the loader has two platforms, and so sorts them.
func besidePoCL(t *testing.T) []string {
	t.Helper()
	pocl, err := os.ReadFile(filepath.Join(icd.SystemVendors, "pocl.icd"))
	if err != nil {
		t.Skip("PoCL is not installed")
	}
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "pocl.icd"), pocl, 0o600))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "scoria.icd"), []byte(harness.Library()), 0o600))
	return []string{"OCL_ICD_VENDORS=" + dir + "/", "OCL_ICD_FILENAMES=", "POCL_CACHE_DIR=" + filepath.Join(dir, "cache")}
}

// inPlaceOfLoader returns the environment in which the library is libOpenCL.so.1.
func inPlaceOfLoader(t *testing.T) []string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.Symlink(harness.Library(), filepath.Join(dir, "libOpenCL.so.1")))
	return []string{"LD_LIBRARY_PATH=" + dir + ":" + os.Getenv("LD_LIBRARY_PATH"), "OCL_ICD_VENDORS=" + dir}
}

// runCases runs a host once for each case, which is its arguments with commas between them.
func runCases(t *testing.T, env []string, program string, cases ...string) {
	t.Helper()
	for _, c := range cases {
		t.Run(c, func(t *testing.T) { hosts.Run(t, env, program, strings.Split(c, ",")...) })
	}
}

// aloneAndBeside runs a test with Scoria as the only platform, and again beside PoCL.
func aloneAndBeside(t *testing.T, test func(t *testing.T, env []string)) {
	t.Helper()
	t.Run("alone", func(t *testing.T) { test(t, nil) })
	t.Run("beside PoCL", func(t *testing.T) { test(t, besidePoCL(t)) })
}

func TestHostDoesNotNoticeTheLibrary(t *testing.T) {
	onlyByDefault(t)
	for _, host := range []struct {
		name  string
		cases []string
	}{
		{"untouched", []string{"defaults", "handlers"}},
		{"fork_first", []string{"listed"}},
		{"fork", []string{"late"}},
		{"late_handler", []string{"timer"}},
		{"signalfd", []string{"children"}},
		{"collector", []string{"boehm"}},
		{"mend_faults", []string{"early", "late"}},
		{"closed_pipe", []string{"kernel", "background", "callback", "host", "ignored"}},
		{"close_descriptors", []string{"all"}},
		{"late_calls", []string{"main", "thread"}},
		{"exit_while_busy", []string{"threads"}},
	} {
		t.Run(host.name, func(t *testing.T) {
			program := hosts.Build(t, host.name)
			aloneAndBeside(t, func(t *testing.T, env []string) { runCases(t, env, program, host.cases...) })
		})
	}
}

func TestHostMendsFaultsInStagedCopies(t *testing.T) {
	onlyByDefault(t)
	hosts.Run(t, []string{"SCORIA_PROFILE=discrete"}, hosts.Build(t, "mend_faults"), "late")
}

func TestHostClosesDescriptorsAfterListingDevices(t *testing.T) {
	onlyByDefault(t)
	hosts.Run(t, []string{"VK_INSTANCE_LAYERS="}, hosts.Build(t, "close_descriptors"))
}

func TestHostThatIsLinkedWithTheLibrary(t *testing.T) {
	onlyByDefault(t)
	env := inPlaceOfLoader(t)
	runCases(t, env, hosts.Build(t, "fork_first"), "at once", "listed")
	runCases(t, env, hosts.Build(t, "untouched"), "handlers")
	runCases(t, env, hosts.Build(t, "late_calls"), "main")
}

func TestHostThatUsesAnotherDriver(t *testing.T) {
	onlyByDefault(t)
	env := append(besidePoCL(t), "PLATFORM=Portable")
	hosts.Run(t, env, hosts.Build(t, "bystander"))
}

func TestPlatformIsSortedWithoutItsDevices(t *testing.T) {
	onlyByDefault(t)
	env, program := besidePoCL(t), hosts.Build(t, "platform_order")
	hosts.Run(t, slices.Concat(env, []string{"SCORIA_DEVICE_TYPE=cpu", "PLATFORM=Portable"}), program)
	hosts.Run(t, slices.Concat(env, []string{"SCORIA_DEVICE_TYPE=gpu", "PLATFORM=Scoria"}), program)
}

func TestPlatformListsOnlyWhatItsDevicesHave(t *testing.T) {
	program := hosts.Build(t, "platform_extensions")
	hosts.Run(t, nil, program)
	hosts.Run(t, []string{"SCORIA_PROFILE=minimal"}, program)
}

// compilingLate leaves the compilation of a kernel to its launch.
const compilingLate = "SCORIA_FEATURES=-compile-early"

func TestHostEndsAWait(t *testing.T) {
	onlyByDefault(t)
	unruly, program := hosts.StandInLoader(t, "unruly_loader"), hosts.Build(t, "interrupted", "-fexceptions", "-lOpenCL")
	runCases(t, unruly, program,
		"event,return", "gated-read,return", "device,return", "full-queue,return", "large-read,return",
		"event,exit", "device,exit", "full-queue,exit", "large-read,exit",
		"event,cancel", "gated-read,cancel", "device,cancel", "event,jump", "device,jump")
	runCases(t, append(unruly, compilingLate), program, "compile,return", "compile,exit")
	t.Run("beside PoCL", func(t *testing.T) {
		runCases(t, slices.Concat(unruly, besidePoCL(t)), program, "device,exit", "device,cancel")
	})
}

func TestHostOutlivesTheVulkanDriver(t *testing.T) {
	onlyByDefault(t)
	unruly := hosts.StandInLoader(t, "unruly_loader")
	early := hosts.Build(t, "early_compile")
	runCases(t, unruly, early, "exit")
	t.Run("stall", func(t *testing.T) {
		compiler := hosts.Build(t, "busy_compiler", "-shared", "-fPIC", "-lOpenCL")
		result := harness.Exec(t, append(unruly, "COMPILER_LIBRARY="+compiler), early, "stall")
		assert.EqualError(t, result.Err, "exit status 5", result.Stderr)
		assert.Equal(t, "the host has ended", result.Stdout)
	})
	runCases(t, append(unruly, compilingLate), hosts.Build(t, "driver_exits"), "submit,exit", "compile,exit", "submit,exit on a thread")
	runCases(t, unruly, hosts.Build(t, "late_calls"), "main", "thread")
	hosts.Run(t, unruly, hosts.Build(t, "delegated"))
}

func TestHostThatWorksInAPluginsConstructor(t *testing.T) {
	onlyByDefault(t)
	plugin, program := hosts.Build(t, "plugin", "-shared", "-fPIC", "-Wl,-Bsymbolic", "-lOpenCL"), hosts.Build(t, "plugin_host")
	aloneAndBeside(t, func(t *testing.T, env []string) { hosts.Run(t, env, program, plugin) })
}

func TestHostThatIsShortOfSomething(t *testing.T) {
	onlyByDefault(t)
	program := hosts.Build(t, "shortage")
	aloneAndBeside(t, func(t *testing.T, env []string) {
		for what, reason := range map[string]string{
			"addresses": "address space", "data": "room for data", "descriptors": "file descriptors", "threads": "threads",
		} {
			said := hosts.Run(t, append([]string{"SCORIA_LOG=error"}, env...), program, what, "at first")
			assert.Regexp(t, "there is no OpenCL device: .*"+reason, said)
		}
	})
	runCases(t, hosts.StandInLoader(t, "unruly_loader"), program, "addresses,later", "addresses long since,later", "descriptors,later", "threads,later")
}

func TestSettingAnArgumentStaysOutOfGo(t *testing.T) {
	hosts.Run(t, nil, hosts.Build(t, "set_arguments"))
}

func TestPythonForksWorkersAfterListingPlatforms(t *testing.T) {
	onlyByDefault(t)
	aloneAndBeside(t, func(t *testing.T, env []string) { runPython(t, env, "workers.py") })
}
