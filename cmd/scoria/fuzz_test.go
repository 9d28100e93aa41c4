package main

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/hosts"
	"scoria/tools/fuzz"
)

// faultyDriver returns the environment of a driver whose faults are the same on every machine.
func faultyDriver(t *testing.T, more ...string) []string {
	// The validation layers would double the time of each child.
	return append(hosts.StandInLoader(t, "faulty_loader"), append(more, "VK_INSTANCE_LAYERS=")...)
}

func TestFuzzFindsNothingByDefault(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "findings")
	result := scoria(t, nil, "fuzz", "--seed=4", "--count=1", "-o", dir)
	require.NoError(t, result.Err, "%s%s", result.Stdout, result.Stderr)
	assert.Regexp(t, `^Ran 1 kernel from seed 4 in \w+: no findings`, result.Stdout)
	assert.NoDirExists(t, dir)
}

func TestFuzzGroupsCrashes(t *testing.T) {
	dir := t.TempDir()
	result := scoria(t, faultyDriver(t, "SWITCH_FAULT=crash"), "fuzz", "--compile-only", "--seed=4", "--count=2", "--shrink-time=0", "--json", "-o", dir)
	assert.Equal(t, 1, exitStatus(t, result))
	report := decoded[fuzz.Report](t, result)
	require.Len(t, report.Findings, 1)
	f := report.Findings[0]
	assert.Equal(t, []uint64{4, 5}, f.Seeds)
	assert.Equal(t, fuzz.Crash, f.Symptom.Kind)
	assert.Contains(t, f.Symptom.Message, "assertion failed: no switches")
	assert.Equal(t, fuzz.Driver, f.Culprit, f.Evidence)
	assert.Equal(t, []string{"finding.capture", "finding.json", "kernel.cl"}, filesIn(t, filepath.Join(dir, "crash-4")))
}

func TestReduceAMiscompiledKernel(t *testing.T) {
	file := edited(t, handMade(`
		constant uchar table[] = {3, 7, 250, 1};
		int twice(int x) { return 2 * x; }
		kernel void k(global int *out) {
			int i = get_global_id(0), sum = 0;
			for (int n = 0; n < i; n++) sum += twice(n);
			if (i > 0) sum += popcount(table[i]);
			out[i] = sum;
		}`, 4, 2, "int*", make([]int32, 4)))
	result := scoria(t, faultyDriver(t), "reduce", file, "--no-workarounds", "--json", "-o", t.TempDir())
	require.NoError(t, result.Err, result.Stderr)
	f := decoded[fuzz.Finding](t, result)
	assert.Equal(t, fuzz.WrongValues, f.Symptom.Kind)
	assert.LessOrEqual(t, f.Lines, 5, f.Source)
	assert.Contains(t, f.Source, "popcount")
	assert.Equal(t, fuzz.Driver, f.Culprit, f.Evidence)
	assert.Equal(t, &fuzz.Remedy{Switches: []string{"+hide-narrow-counts"}, Workaround: true, Default: true}, f.Remedy)

	// The finding holds the right values, and not the faulty driver's.
	replay := []string{"replay", filepath.Join(f.Folder, fuzz.CaptureFile), "--features=-workarounds"}
	assert.Contains(t, scoria(t, faultyDriver(t), replay...).Stdout, "The replay differs")
	requirePass(t, exported(t, f.Folder))
}

func withSwitch(t *testing.T) string {
	return edited(t, handMade(`
		kernel void k(global int *out) {
			switch (out[0]) { case 1: out[1] = 2; case 5: out[2] = 3; break; case 9: out[3] = 4; }
		}`, 1, 1, "int*", make([]int32, 4)))
}

func TestReduceAHang(t *testing.T) {
	result := scoria(t, faultyDriver(t, "SWITCH_FAULT=hang"), "reduce", withSwitch(t), "--timeout=300ms", "--shrink-time=0", "-o", t.TempDir())
	require.NoError(t, result.Err, result.Stderr)
	assert.Contains(t, result.Stdout, "hang-k: hang")
}

func TestAnInterruptionKeepsTheFinding(t *testing.T) {
	dir := t.TempDir()
	// The wrapper interrupts the tool in place of the first candidate's run.
	const wrapper = `if [ -d "$0/crash-k" ] && grep -q '"Task": "run"' "$3/request.json"; then kill -INT $PPID; exec sleep 60; fi; exec "$@"`
	result := scoria(t, faultyDriver(t, "SWITCH_FAULT=crash"), "reduce", withSwitch(t), "-j1", "-o", dir, "--", "sh", "-c", wrapper, dir)
	require.NoError(t, result.Err, result.Stderr)
	assert.Contains(t, result.Stdout, "The work on it was interrupted")
	assert.Contains(t, string(loaded(t, dir, "crash-k", fuzz.CaptureFile).Units[0].Code), "switch")
}

func TestReduceBlamesAKernelWithARace(t *testing.T) {
	file := edited(t, handMade("kernel void k(global int *out) {\n*out = get_global_id(0); }", 4, 4, "int*", []int32{3}))
	result := scoria(t, nil, "reduce", file, "-o", t.TempDir())
	require.NoError(t, result.Err, result.Stderr)
	assert.Regexp(t, `:2:\d+: work-item \(1, 0, 0\) writes global memory that another work-item writes`, result.Stdout)
	assert.Contains(t, result.Stdout, "The kernel is at fault.")
}

func TestFuzzAndReduceRefuse(t *testing.T) {
	for want, args := range map[string][]string{
		"there is nothing to reduce": {"reduce", storedCapture},
		"no such file":               {"reduce", t.TempDir()},
		"a wrapper goes after --":    {"fuzz", "10"},
		"cannot be negative":         {"fuzz", "--time=-1s"},
		"findings cannot be saved":   {"fuzz", "-o", storedCapture},
		`there is no device "7"`:     {"fuzz", "--device=7"},
	} {
		result := scoria(t, nil, args...)
		assert.Equal(t, 1, exitStatus(t, result), want)
		assert.Contains(t, result.Stderr, want)
	}
}
