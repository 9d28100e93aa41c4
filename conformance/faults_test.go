package conformance

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyAKnownComplaintIsTheTestsFault(t *testing.T) {
	const (
		version = "CL_DEVICE_VERSION: failed, 'OpenCL 3.1 Scoria' should contains 'OpenCL 1.1'\n"
		copying = "CL ERROR: test_bufferreadwriterect.cpp 222: clEnqueueCopyBufferRect failed between 3 and "
		listed  = "compiler_defines_for_extensions FAILED\nFAIL: Extension cl_khr_%s is not in the list of approved Khronos extensions!\n"
	)
	for _, c := range []struct {
		result, log string
		explained   bool
	}{
		{"fail piglit/api@clgetdeviceinfo", version, true},
		{"fail piglit/api@clgetdeviceinfo", version + "CL_DEVICE_NAME: failed, string should not be empty\n", false},
		{"fail piglit/api@clgetdeviceinfo", version + "[70 bytes left out]\n", false},
		{"fail piglit/api@clgetdeviceinfo", "", false},
		{"crash piglit/api@clgetdeviceinfo", version, false},
		{"fail piglit/api@clgetplatforminfo", version, false},
		{"fail basic/bufferreadwriterect", copying + "3\n", true},
		{"fail basic/bufferreadwriterect", copying + "34\n", false},
		{"fail compiler/compiler_defines_for_extensions", strings.Replace(listed, "%s", "spirv_extended_debug_info", 1), true},
		{"fail compiler/compiler_defines_for_extensions", strings.Replace(listed, "%s", "abacus", 1), false},
	} {
		result := runOf(c.result).Results[0]
		result.Log = c.log
		assert.Equal(t, c.explained, ownFault(result) != "", "%s: %s", c.result, c.log)
	}
}

func TestEveryReportExplainsATestsFault(t *testing.T) {
	run := runOf("fail piglit/program@build@include-directories", "fail piglit/other")
	run.Results[0].Log = "program.cl:8:10: fatal error: 'include_test.h' file not found\n"
	run.Judge(nil)
	assert.Len(t, run.Problems(), 2, "a failure is still one")
	assert.Contains(t, run.Verdict(), "2 failed (1 by a fault of the test)")

	var summary, page, junit, data bytes.Buffer
	run.WriteSummary(&summary)
	require.NoError(t, run.WriteHTML(&page))
	require.NoError(t, run.WriteJUnit(&junit))
	require.NoError(t, run.WriteJSON(&data))
	for _, report := range []*bytes.Buffer{&summary, &page, &junit, &data} {
		assert.Equal(t, 1, strings.Count(report.String(), "package lacks the header"), report.String())
	}
}

// An expected failure that is not the driver's must be explained to those who have no file of expectations.
func TestExpectedFailuresHaveAnExplanation(t *testing.T) {
	files, err := filepath.Glob("expectations/*.txt")
	require.NoError(t, err)
	require.NotEmpty(t, files)
	var known []Result
	for _, fault := range testFaults {
		known = append(known, Result{Suite: fault.tests.suite, Name: fault.tests.name})
	}
	for _, file := range files {
		expectations, err := ReadExpectations(file)
		require.NoError(t, err)
		for _, entry := range expectations.entries {
			if entry.statuses[0] == Fail && !strings.HasPrefix(entry.reason, "the driver ") {
				assert.True(t, slices.ContainsFunc(known, entry.covers), "%s: %s", file, entry.reason)
			}
		}
	}
}
