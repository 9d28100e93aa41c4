package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/backend/vk/probe"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
	"scoria/conformance"
	"scoria/examples"
	"scoria/tests/harness"
	"scoria/tools/bench"
	"scoria/tools/doctor"
)

// These tests run the built tool, on the built library.
func TestMain(m *testing.M) { harness.Main(m) }

var makeTool = sync.OnceValues(func() ([]byte, error) { return exec.Command("make", "-s", "-C", "../..", "all").CombinedOutput() })

func scoria(t *testing.T, env []string, args ...string) harness.Result {
	t.Helper()
	output, err := makeTool()
	require.NoError(t, err, "%s", output)
	return harness.Exec(t, env, "../../build/scoria", args...)
}

func decoded[T any](t *testing.T, result harness.Result) (report T) {
	t.Helper()
	require.NoError(t, json.Unmarshal([]byte(result.Stdout), &report), "%s%s", result.Stdout, result.Stderr)
	return report
}

func exitStatus(t *testing.T, result harness.Result) int {
	t.Helper()
	if result.Err == nil {
		return 0
	}
	var exit *exec.ExitError
	require.ErrorAs(t, result.Err, &exit)
	return exit.ExitCode()
}

var noVulkanDriver = []string{"VK_DRIVER_FILES=/nonexistent.json"}

func TestInfo(t *testing.T) {
	text := scoria(t, nil, "info")
	require.NoError(t, text.Err, text.Stderr)
	assert.True(t, strings.HasPrefix(text.Stdout, "==== Scoria ====\n"))
	assert.Regexp(t, `(?m)^ +CL_DEVICE_SINGLE_FP_CONFIG: .*CL_FP_INF_NAN \| CL_FP_ROUND_TO_NEAREST`, text.Stdout)
	assert.Regexp(t, `(?m)^ +Vulkan driver: .+, Vulkan 1\.\d`, text.Stdout)

	platforms := decoded[[]struct{ Devices []struct{ Name string } }](t, scoria(t, nil, "info", "--json"))
	require.Len(t, platforms, 1)
	assert.Contains(t, text.Stdout, "==== "+platforms[0].Devices[0].Name+" ====")

	none := scoria(t, noVulkanDriver, "info")
	assert.Equal(t, 1, exitStatus(t, none))
	assert.Contains(t, none.Stderr, "no OpenCL device")
}

func TestRun(t *testing.T) {
	program := harness.BuildC(t, examples.Matmul)
	unregistered := []string{"OCL_ICD_VENDORS=" + t.TempDir(), "OCL_ICD_FILENAMES="}
	require.Error(t, harness.Exec(t, unregistered, program).Err)
	for _, flag := range []string{"--direct=false", "--direct"} {
		result := scoria(t, unregistered, "run", flag, "--", program)
		require.NoError(t, result.Err, result.Stderr)
		assert.Contains(t, result.Stdout, "Platform: Scoria")
	}
	assert.Contains(t, scoria(t, nil, "run", "--direct", "ldd", program).Stdout, "drop-in/libOpenCL.so.1")

	echo := scoria(t, nil, "run", "sh", "-c", `printf %s "$0"; exit 7`, "--help $(x)")
	assert.Equal(t, "--help $(x)", echo.Stdout)
	assert.Equal(t, 7, exitStatus(t, echo))
}

func TestBench(t *testing.T) {
	chart := filepath.Join(t.TempDir(), "chart.svg")
	result := scoria(t, []string{"SCORIA_VERIFY=off"}, "bench", "--icd", harness.Library(), "--size=small", "--rounds=1", "--json", "--chart", chart,
		"startup", "build-cold", "launch-wait", "launch-read", "buffer-create", "kernel-*")
	report := decoded[bench.Report](t, result)
	require.Len(t, report.Platforms, 2, "Scoria and bare Vulkan")
	for _, row := range report.Rows {
		assert.Len(t, row.Cells[0].Samples, 1, "%s: %s", row.Name, row.Cells[0].Error)
		hasFloor := slices.Contains([]string{"startup", "launch-wait", "kernel-triad", "kernel-reduce", "kernel-staging", "kernel-spmv"}, row.Name)
		assert.Equal(t, hasFloor, row.Cells[1].Ratio != nil, row.Name)
	}
	assert.NoError(t, result.Err)
	assert.FileExists(t, chart)
}

func TestDoctorFindsTheFaultsOfDebiansLavapipe(t *testing.T) {
	drivers, _ := filepath.Glob("/usr/share/vulkan/icd.d/lvp_icd.*.json")
	env := []string{"VK_DRIVER_FILES=" + strings.Join(drivers, ":")}
	if survey := scoria(t, env, "doctor", "--no-probes"); !strings.Contains(survey.Stdout, "Mesa 22.3") {
		t.Skip("lavapipe 22.3 is not installed")
	}
	result := scoria(t, env, "doctor", "--json")
	alone, withScoria := map[probe.Verdict][]string{}, map[probe.Verdict][]string{}
	for _, f := range decoded[doctor.Report](t, result).Devices[0].Findings {
		alone[f.Driver.Verdict] = append(alone[f.Driver.Verdict], f.Name)
		withScoria[f.Scoria.Verdict] = append(withScoria[f.Scoria.Verdict], f.Name)
	}
	assert.Subset(t, alone[probe.Wrong], []string{"nan", "long-loop", "fences", "deep-loops"})
	assert.Subset(t, alone[probe.Allowed], []string{"fma", "log2"})
	assert.Subset(t, []string{"atomic-double"}, alone[probe.Broken], "only this ends the process, without AVX-512")
	assert.Subset(t, withScoria[probe.Right], []string{"private-array", "array-exits", "deep-barrier", "array-copy", "image-sizes", "forked-exit"})
	assert.Empty(t, slices.Concat(withScoria[probe.Wrong], withScoria[probe.Broken]))
	assert.Equal(t, []string{"long-loop"}, withScoria[probe.Refused])
	assert.Contains(t, result.Stdout, "the launch fails")
	assert.Equal(t, 1, exitStatus(t, result), "the limit on loops is a problem")
}

func TestReproducerAssembles(t *testing.T) {
	result := scoria(t, nil, "doctor", "--reproducer", "fma")
	require.NoError(t, result.Err, result.Stderr)
	words, err := tools.Assemble(result.Stdout, spv.Version(1, 3))
	require.NoError(t, err)
	assert.NotEmpty(t, words)
	assert.Contains(t, result.Stdout, " Fma ")
	assert.Contains(t, scoria(t, nil, "doctor", "--reproducer", "abacus").Stderr, `no probe "abacus"`)
}

func TestDoctorSaysHowToFix(t *testing.T) {
	for want, env := range map[string][]string{
		"mesa-vulkan-drivers":      noVulkanDriver,
		"Put clspv on PATH":        {"SCORIA_CLSPV=/nonexistent"},
		"is not one of gpu, cpu":   {"SCORIA_DEVICE_TYPE=abacus"},
		`"abacus" matches none of`: {"SCORIA_DEVICE=abacus"},
	} {
		result := scoria(t, env, "doctor", "--no-probes")
		assert.Contains(t, result.Stdout, want)
		assert.Equal(t, 1, exitStatus(t, result), want)
	}
}

func manifestOf(t *testing.T, library string) string {
	t.Helper()
	manifest := filepath.Join(t.TempDir(), "driver.json")
	require.NoError(t, os.WriteFile(manifest, []byte(`{"file_format_version": "1.0.0", "ICD": {"api_version": "1.1.0", "library_path": "`+library+`"}}`), 0o644))
	return manifest
}

func TestTheLoadersReasonIsGiven(t *testing.T) {
	broken := manifestOf(t, "/nonexistent/libabacus.so")
	const reason = "libabacus.so: cannot open shared object file"
	alone := []string{"VK_DRIVER_FILES=" + broken, "SCORIA_LOG=error"}
	assert.Contains(t, scoria(t, alone, "doctor").Stdout, reason)
	assert.Contains(t, scoria(t, alone, "info").Stderr, reason)

	others, err := filepath.Glob("/usr/share/vulkan/icd.d/*.json")
	require.NoError(t, err)
	beside := "VK_DRIVER_FILES=" + strings.Join(append(others, broken), ":")
	examined := scoria(t, []string{beside}, "doctor", "--no-probes")
	assert.NoError(t, examined.Err, examined.Stdout)
	assert.Regexp(t, `(?s)^No problems found.*= Warnings =.*Vulkan loader: .*`+reason, examined.Stdout)
	assert.Contains(t, scoria(t, []string{beside, "SCORIA_LOG=warn"}, "info").Stderr, reason)
	assert.NotContains(t, scoria(t, []string{beside, "SCORIA_LOG=error"}, "info").Stderr, reason)
}

// The library stands for a Vulkan driver whose destructor cannot bear a fork.
func TestDoctorSeesAForkedChildCrash(t *testing.T) {
	library := harness.BuildC(t, `#include <signal.h>
		#include <unistd.h>
		static pid_t parent;
		__attribute__((constructor)) static void begin(void) { parent = getpid(); }
		__attribute__((destructor)) static void end(void) { if (getpid() != parent) raise(SIGKILL); }`, "-shared", "-fPIC")
	result := scoria(t, []string{"LD_PRELOAD=" + library}, "probe", "forked-exit", "--library", harness.Library(), "--features=-short-forked-exit")
	assert.Contains(t, result.Stdout, `"wrong","detail":"the child ended with the wait status 0x9"`)
}

// A driver that dies as it is loaded must not take the tool with it.
func TestCrashingDriverIsAFinding(t *testing.T) {
	library := harness.BuildC(t, "#include <signal.h>\n__attribute__((constructor)) static void die(void) { raise(SIGKILL); }", "-shared", "-fPIC")
	result := scoria(t, []string{"VK_DRIVER_FILES=" + manifestOf(t, library)}, "doctor")
	assert.Regexp(t, `(?s)^Problems found: 1.*= Problems =.*Vulkan devices: killed by SIGKILL`, result.Stdout)
	assert.Equal(t, 1, exitStatus(t, result))
}

func TestConformanceExitStatus(t *testing.T) {
	cts, out := t.TempDir(), t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(cts, "test_fake"), []byte(`#!/bin/sh
		[ "$1" = --list ] && exec printf '\tpass\n\tfail\n'
		echo "{\"results\": {\"$1\": \"$1\"}}" >"$CL_CONFORMANCE_RESULTS_FILENAME"`), 0o755))
	run := func(args ...string) harness.Result {
		return scoria(t, nil, append([]string{"conformance", "--cts", cts, "--subset=full", "--out", out}, args...)...)
	}
	first := run("--json")
	assert.Equal(t, 1, exitStatus(t, first))
	assert.Regexp(t, `(?m)^\[./2\] fail +fake/fail`, first.Stderr)
	assert.Equal(t, conformance.Counts{Pass: 1, Fail: 1}, new(decoded[conformance.Run](t, first)).Total().Counts)
	assert.NoFileExists(t, filepath.Join(out, "journal.jsonl"))

	assert.Equal(t, 0, exitStatus(t, run("--baseline", filepath.Join(out, "results.json"))))
	assert.Equal(t, 0, exitStatus(t, run("fake/pass")))
	assert.Contains(t, run("--shard=3/3").Stderr, "no test of the full subset")
	assert.Regexp(t, "no (platform|device)", scoria(t, noVulkanDriver, "conformance", "--cts", cts, "--out", out).Stderr)
}

func TestConformanceExplainsPiglitsOwnFaults(t *testing.T) {
	if _, err := os.Stat(conformance.DebianPiglit()); err != nil {
		t.Skip("piglit is not installed")
	}
	result := scoria(t, nil, "conformance", "--piglit", "--subset=full", "--json", "--out", t.TempDir(), "piglit/api@clcreateprogramwithbinary",
		"piglit/api@clgetcommandqueueinfo", "piglit/api@clgetdeviceinfo", "piglit/api@clgetextensionfunctionaddressforplatform",
		"piglit/api@clsetkernelarg", "piglit/program@build@include-directories")
	results := decoded[conformance.Run](t, result).Results
	require.Len(t, results, 6)
	for _, r := range results {
		assert.NotEmpty(t, r.TestFault, "%s: %s", r, r.Log)
	}
	assert.Equal(t, 1, exitStatus(t, result))
}
