package harness

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const (
	// childVariable holds the name of the test that a child of [InChild] is to run.
	childVariable = "SCORIA_TEST_CHILD"
	// processLimit turns a hang into a failure. It is no measure of speed.
	processLimit = 2 * time.Minute
)

// BuildC compiles a C host, given as text, and returns the program's path. Without flags it is
// linked with the OpenCL loader; with any, only as they say. The test is skipped if there is no compiler.
func BuildC(t testing.TB, source string, flags ...string) string {
	t.Helper()
	compiler, err := exec.LookPath("cc")
	if err != nil || !exists("/usr/include/CL/cl.h") {
		t.Skip("no C compiler with the OpenCL headers")
	}
	if len(flags) == 0 {
		flags = []string{"-lOpenCL", "-lm"}
	}
	program := filepath.Join(t.TempDir(), "host")
	args := []string{"-g", "-Wall", "-Wno-deprecated-declarations", "-pthread", "-DCL_TARGET_OPENCL_VERSION=300", "-o", program, "-xc", "-", "-xnone"}
	cmd := exec.Command(compiler, append(args, flags...)...)
	cmd.Stdin = strings.NewReader(source)
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	return program
}

// A Result is what a process left.
type Result struct {
	Stdout, Stderr string
	Err            error // nil for exit status 0
}

// Exec runs a program on the library under test, with env added to its environment.
// A program that hangs fails the test; any other ending is the caller's to judge.
func Exec(t testing.TB, env []string, program string, args ...string) Result {
	t.Helper()
	watchLayers(t)
	ctx, cancel := context.WithTimeout(t.Context(), processLimit)
	defer cancel()
	var stdout, stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = append(os.Environ(), env...)
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	cmd.WaitDelay = time.Second
	err := cmd.Run()
	require.NoError(t, ctx.Err(), "%s hangs\n%s%s", program, &stdout, &stderr)
	return Result{stdout.String(), stderr.String(), err}
}

// RunC builds a C host, requires that it exits with status 0, and returns its standard output.
func RunC(t testing.TB, source string, env ...string) string {
	t.Helper()
	result := Exec(t, env, BuildC(t, source))
	require.NoError(t, result.Err, "%s%s", result.Stdout, result.Stderr)
	return result.Stdout
}

// InChild runs body in a new process with env added, for settings that the library reads once.
// It returns what the process printed, and must be called at most once per test or subtest.
// The child ends the test after body, so the code that follows runs only in the parent.
func InChild(t *testing.T, env []string, body func()) Result {
	t.Helper()
	if child := os.Getenv(childVariable); child != "" {
		require.Equal(t, child, t.Name(), "children do not nest")
		body()
		t.Skip(childDone)
	}
	parts := strings.Split(t.Name(), "/")
	for i, part := range parts {
		parts[i] = "^" + regexp.QuoteMeta(part) + "$"
	}
	self, err := os.Executable()
	require.NoError(t, err)
	result := Exec(t, append([]string{childVariable + "=" + t.Name()}, env...), self, "-test.v", "-test.run="+strings.Join(parts, "/"))
	require.NoError(t, result.Err, "%s%s", result.Stdout, result.Stderr)
	if !strings.Contains(result.Stdout, childDone) {
		t.Skipf("the child skipped:\n%s", result.Stdout)
	}
	return result
}

const childDone = "the child has finished its part"
