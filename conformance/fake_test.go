package conformance

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

// fakeCTS writes a CTS program, test_fake, whose tests are the given pieces of shell script.
// "report STATUS" writes the result file.
func fakeCTS(t *testing.T, scripts map[string]string) []Test {
	t.Helper()
	text := `#!/bin/sh
report() { printf '{"results": {"%s": "%s"}}' "$name" "$1" >"$CL_CONFORMANCE_RESULTS_FILENAME"; }
name=$1
case $1 in
--list) printf '\t%s\n' unused ` + strings.Join(slices.Collect(maps.Keys(scripts)), " ") + ";;\n"
	for name, script := range scripts {
		text += name + ") " + script + "\n;;\n"
	}
	dir := filepath.Join(t.TempDir(), "a folder's name")
	require.NoError(t, os.Mkdir(dir, 0o755))
	require.NoError(t, os.WriteFile(filepath.Join(dir, "test_fake"), []byte(text+"esac\n"), 0o755))
	tests, err := FindCTS(t.Context(), dir)
	require.NoError(t, err)
	tests, err = Filter(tests, nil, []string{"fake/unused"})
	require.NoError(t, err)
	return tests
}

var someSetup = Setup{Platform: "Fake", Device: "none", Build: "1"}

func runIn(ctx context.Context, t *testing.T, dir string, runner Runner, tests []Test) *Run {
	t.Helper()
	journal, err := OpenJournal(dir, someSetup, false)
	require.NoError(t, err)
	defer journal.Close()
	run, err := runner.Run(ctx, tests, journal)
	require.NoError(t, err)
	return run
}

// runScript runs one fake test.
func runScript(t *testing.T, timeout time.Duration, script string) Result {
	t.Helper()
	run := runIn(t.Context(), t, t.TempDir(), Runner{Timeout: timeout, Memory: 64 << 20}, fakeCTS(t, map[string]string{"one": script}))
	require.Len(t, run.Results, 1)
	return run.Results[0]
}

// runOf makes a run from "status suite/name" lines.
func runOf(lines ...string) *Run {
	run := &Run{Format: FormatVersion, Setup: someSetup}
	for _, line := range lines {
		status, id, _ := strings.Cut(line, " ")
		suite, name, _ := strings.Cut(id, "/")
		run.Results = append(run.Results, Result{Suite: suite, Name: name, Status: Status(status)})
	}
	return run
}

func ids[T interface{ ID() string }](items []T) []string {
	var all []string
	for _, item := range items {
		all = append(all, item.ID())
	}
	return all
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(path, []byte(content), 0o644))
	return path
}
