package conformance

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tools/child"
)

func TestEndingsAreKeptApart(t *testing.T) {
	for _, c := range []struct {
		name, script string
		want         Status
		reason       string
	}{
		{"pass", "report pass", Pass, ""},
		{"fail", "report fail; exit 1", Fail, ""},
		{"fail with status 0", "report fail", Fail, ""},
		{"skip", "report skip", Skip, ""},
		{"suite skips itself", `echo '{"results": {"one": "skip", "b": "skip"}}' >"$CL_CONFORMANCE_RESULTS_FILENAME"`, Skip, ""},
		{"no result file", "echo PASSED", Fail, "no result file, exit status 0"},
		{"another test's result", `echo '{"results": {"other": "pass"}}' >"$CL_CONFORMANCE_RESULTS_FILENAME"`, Fail, "the result file does not mention the test"},
		{"unknown verdict", "report splendid", Fail, ""},
		{"pass, then an error", "report pass; exit 3", Fail, "reported pass, exit status 3"},
		{"crash", "kill -SEGV $$", Crash, "killed by SIGSEGV"},
		{"pass, then a crash", "report pass; kill -ABRT $$", Crash, "killed by SIGABRT"},
		{"Go traceback", "printf 'fatal error\\n\\ngoroutine 1 [running]:\\n'; exit 2", Crash, "no result file, exit status 2"},
		{"memory", "exec awk 'BEGIN { s = 1; for (i = 0; i < 27; i++) s = s s; system(\"sleep 60\") }'", Crash, "used more than 64 MiB of memory"},
	} {
		t.Run(c.name, func(t *testing.T) {
			result := runScript(t, time.Minute, c.script)
			assert.Equal(t, c.want, result.Status)
			assert.Equal(t, c.reason, result.Reason)
		})
	}
}

func TestHangIsKilledWithItsChildren(t *testing.T) {
	result := runScript(t, time.Second, "sleep 600 & echo $!; wait")
	assert.Equal(t, Timeout, result.Status)
	pid := strings.TrimSpace(result.Log)
	require.NotEmpty(t, pid)
	assert.Eventually(t, func() bool {
		command, _ := os.ReadFile("/proc/" + pid + "/cmdline") // empty once the process is dead
		return len(command) == 0
	}, time.Minute, 10*time.Millisecond)
}

func TestFloodKeepsBothEnds(t *testing.T) {
	result := runScript(t, time.Minute, "echo first; head -c 100000000 /dev/zero; echo last; report fail")
	assert.Equal(t, Fail, result.Status)
	assert.Less(t, len(result.Log), 64<<10)
	assert.True(t, strings.HasPrefix(result.Log, "first\n") && strings.HasSuffix(result.Log, "last\n"))
	assert.Contains(t, result.Log, "bytes left out")

	endless := runScript(t, 300*time.Millisecond, "exec yes")
	assert.Equal(t, Timeout, endless.Status)
	assert.Less(t, len(endless.Log), 64<<10)
}

func TestCommandRepeatsTheTest(t *testing.T) {
	tests := fakeCTS(t, map[string]string{"one": `echo "$VALUE in $PWD"`})
	result := runIn(t.Context(), t, t.TempDir(), Runner{Env: []string{"VALUE=it's $(odd)"}}, tests).Results[0]
	require.Contains(t, result.Log, "it's $(odd) in /")
	output, err := exec.Command("sh", "-c", result.Command).Output()
	require.NoError(t, err)
	assert.Equal(t, result.Log, string(output))
}

func TestFolderWithoutTests(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "test_basic.cpp"), nil, 0o755))
	_, err := FindCTS(t.Context(), dir)
	assert.ErrorContains(t, err, "no tests in "+dir)
	_, err = FindPiglit(dir)
	assert.ErrorContains(t, err, "no piglit tests in "+dir)
	_, err = FindCTS(t.Context(), filepath.Join(dir, "absent"))
	assert.ErrorIs(t, err, os.ErrNotExist)

	require.NoError(t, os.WriteFile(filepath.Join(dir, "test_mute"), []byte("#!/bin/sh\n"), 0o755))
	_, err = FindCTS(t.Context(), dir)
	assert.ErrorContains(t, err, "test_mute --list names no tests")
}

func TestInterruptedRunResumes(t *testing.T) {
	dir := t.TempDir()
	trace := filepath.Join(dir, "trace")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	tests := fakeCTS(t, map[string]string{
		"a": `echo a >>"$TRACE"; report fail`,
		"b": `test -e "$TRACE.go" || sleep 600; echo b >>"$TRACE"; report pass`,
	})
	runner := Runner{Env: []string{"TRACE=" + trace}, Progress: func(Result, int) { interrupt() }}
	first := runIn(ctx, t, dir, runner, tests)
	assert.Equal(t, []string{"fake/a"}, ids(first.Results))
	assert.Equal(t, 1, first.NotRun)

	// As if a kill had come in the middle of a write.
	journal, err := os.ReadFile(filepath.Join(dir, journalName))
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(filepath.Join(dir, journalName), append(journal, `{"suite":"fa`...), 0o644))

	_, err = OpenJournal(dir, Setup{Platform: "Fake", Device: "none", Build: "2"}, false)
	assert.ErrorContains(t, err, "--restart")

	require.NoError(t, os.WriteFile(trace+".go", nil, 0o644))
	runIn(t.Context(), t, dir, runner, tests)
	third := runIn(t.Context(), t, dir, runner, tests)
	assert.Equal(t, Counts{Pass: 1, Fail: 1}, third.Total().Counts)
	ran, err := os.ReadFile(trace)
	require.NoError(t, err)
	assert.Equal(t, "a\nb\n", string(ran), "each test runs to its end once")

	restarted, err := OpenJournal(dir, someSetup, true)
	require.NoError(t, err)
	defer restarted.Close()
	assert.Len(t, runner.Pending(tests, restarted), 2)
	_, err = OpenJournal(dir, someSetup, true)
	assert.ErrorContains(t, err, "another run")
}

func TestJobsRunAtOnce(t *testing.T) {
	meet := `touch "$DIR/$1"; until [ -e "$DIR/a" -a -e "$DIR/b" ]; do sleep 0.01; done; report pass`
	runner := Runner{Jobs: 2, Timeout: time.Minute, Env: []string{"DIR=" + t.TempDir()}}
	run := runIn(t.Context(), t, t.TempDir(), runner, fakeCTS(t, map[string]string{"a": meet, "b": meet}))
	assert.Equal(t, Counts{Pass: 2}, run.Total().Counts)
}

func TestPiglitVerdicts(t *testing.T) {
	for log, want := range map[string]Status{
		`PIGLIT: {"result": "pass" }`:                                    Pass,
		`PIGLIT: {"result": "skip" }`:                                    Skip,
		`PIGLIT: {"result": "warn" }`:                                    Fail,
		`PIGLIT: {"subtest": {"result": "pass"}}`:                        Fail,
		"PIGLIT: {\"result\": \"pass\"}\nPIGLIT: {\"result\": \"fail\"}": Fail,
		"": Fail,
	} {
		got, _ := piglit{}.verdict(Test{}, child.Outcome{Log: log}, "")
		assert.Equal(t, want, got, log)
	}
}

func TestDebianPiglitIsDiscovered(t *testing.T) {
	if _, err := os.Stat(DebianPiglit()); err != nil {
		t.Skip("piglit is not installed")
	}
	tests, err := FindPiglit(DebianPiglit())
	require.NoError(t, err)
	assert.Contains(t, ids(tests), "piglit/custom@run_simple_kernel")
	for _, test := range tests {
		for _, path := range test.Args {
			assert.FileExists(t, path)
		}
	}
}
