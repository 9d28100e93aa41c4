package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/internal/checklog"
	"scoria/tests/harness"
)

// checkedHost runs the kernel in its argument over 64 integers.
const checkedHost = `#include <CL/cl.h>
#include <stdio.h>
int main(int argc, const char **argv) {
	cl_platform_id platform;
	cl_device_id device;
	size_t size = 64;
	clGetPlatformIDs(1, &platform, NULL);
	clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
	cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
	cl_command_queue queue = clCreateCommandQueue(context, device, 0, NULL);
	cl_program program = clCreateProgramWithSource(context, 1, argv + 1, NULL, NULL);
	clBuildProgram(program, 0, NULL, NULL, NULL, NULL);
	cl_kernel kernel = clCreateKernel(program, "k", NULL);
	cl_mem buffer = clCreateBuffer(context, 0, 4 * size, NULL, NULL);
	clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
	puts("output");
	return clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &size, NULL, 0, NULL, NULL) || clFinish(queue);
}`

func TestCheck(t *testing.T) {
	host := harness.BuildC(t, checkedHost)
	const (
		right = "kernel void k(global int *o) { o[get_global_id(0)] = 1; }"
		wrong = "kernel void k(global int *o) {\n  o[get_global_id(0) + 1] = 1;\n}"
	)
	clean := scoria(t, nil, "check", "--", host, right)
	assert.Equal(t, harness.Result{Stdout: "output\n", Stderr: "scoria check: 1 kernel checked, 0 findings\n"}, clean)

	several := scoria(t, nil, "check", "sh", "-c", `cd /; "$0" "$1" & "$0" "$1" & "$0" "$2"; wait; exit 7`, host, wrong, right)
	assert.Equal(t, 1, exitStatus(t, several))
	assert.Equal(t, `program.cl:2: access out of bounds in kernel k
  work-item (63, 0, 0) writes 4 bytes at offset 256 of global argument 0 'o', which has 256 bytes
      2 | o[get_global_id(0) + 1] = 1;
scoria check: the program ended with status 7
scoria check: 1 kernel checked, 1 finding: 1 out-of-bounds
`, several.Stderr)

	asJSON := scoria(t, nil, "check", "--json", host, wrong)
	assert.Equal(t, 1, exitStatus(t, asJSON))
	assert.Equal(t, "output\n", asJSON.Stderr)
	report := decoded[checkReport](t, asJSON)
	require.Len(t, report.Findings, 1)
	assert.Equal(t, checklog.OutOfBounds, report.Findings[0].Kind)
	assert.Equal(t, []string{"k"}, report.Checked)

	path := filepath.Join(t.TempDir(), "report")
	toFile := scoria(t, nil, "check", "--json", "-o", path, host, wrong)
	assert.Equal(t, "output\n", toFile.Stdout+toFile.Stderr)
	written, err := os.ReadFile(path)
	require.NoError(t, err)
	assert.Equal(t, asJSON.Stdout, string(written))

	logged := scoria(t, []string{"SCORIA_CHECK=log"}, "run", host, wrong)
	assert.True(t, strings.HasPrefix(logged.Stderr, "scoria: notice: program.cl:2: access out of bounds"), logged.Stderr)
}

func TestCheckDoesNotPassWhatItHasNotChecked(t *testing.T) {
	for script, want := range map[string]int{"true": 2, "exit 7": 7, "kill -SEGV $$": 139, "kill $PPID; exec sleep 60": 143} {
		result := scoria(t, nil, "check", "sh", "-c", script)
		assert.Equal(t, want, exitStatus(t, result), script)
		assert.Contains(t, result.Stderr, "no kernel ran")
	}
	assert.Contains(t, scoria(t, nil, "check", "/nonexistent").Stderr, "no such file")
}
