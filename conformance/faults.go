package conformance

import (
	"regexp"
	"strings"
)

// A testFault is a mistake in a test, by which a right implementation fails it.
type testFault struct {
	tests       Pattern
	explanation string
	// causes reports whether a complaint in the test's output is due to this fault.
	causes func(complaint string) bool
}

var (
	// complaint matches the lines in which these tests say what went wrong, and the mark of a clipped log.
	complaint = regexp.MustCompile(`^(Failed|FAIL:|ERROR:|CL ERROR:|Verify failed)|: failed,| failed \(error code|:\d+: (fatal )?error: |bytes left out\]`)

	refusedCopy = regexp.MustCompile(`clEnqueueCopyBufferRect failed between (\d+) and (\d+)`)
)

func complains(pattern string) func(string) bool { return regexp.MustCompile(pattern).MatchString }

func isCopyWithinABuffer(complaint string) bool {
	buffers := refusedCopy.FindStringSubmatch(complaint)
	return buffers != nil && buffers[1] == buffers[2]
}

var testFaults = []testFault{
	{
		Pattern{PiglitSuite, "api@clcreateprogramwithbinary"}, "it creates a kernel from a binary without building the program",
		complains(`^clCreateKernel failed \(error code: CL_INVALID_PROGRAM_EXECUTABLE\)`),
	},
	{
		Pattern{PiglitSuite, "api@clgetcommandqueueinfo"}, "it asks a host queue for CL_QUEUE_SIZE, which only device queues have",
		complains(`CL_INVALID_COMMAND_QUEUE\): Get size of CL_QUEUE_SIZE\.`),
	},
	{
		Pattern{PiglitSuite, "api@clgetdeviceinfo"}, `it wants "1.1" in the version strings of a later device`,
		complains(`_VERSION: failed, 'OpenCL (C )?[1-3]\.\d.*' should contains 'OpenCL (C )?1\.1'`),
	},
	{
		Pattern{PiglitSuite, "api@clgetextensionfunctionaddressforplatform"},
		"it wants NULL for an invalid platform, which the loader answers, not the driver",
		complains(`^Failed: return NULL if platform is not a valid platform`),
	},
	{
		Pattern{PiglitSuite, "api@clsetkernelarg"}, "it wants a local argument of size 0 refused, which OpenCL 3.1 allows",
		complains(`CL_SUCCESS\): Trigger CL_INVALID_ARG_SIZE if arg_size is zero and the argument is declared with the __local qualifier`),
	},
	{
		Pattern{PiglitSuite, "program@build@include-directories"}, "Debian's package lacks the header that it includes",
		complains(`'include_test\.h' file not found`),
	},
	{
		Pattern{"basic", "bufferreadwriterect"},
		"it looks for overlap with other pitches than it passes, so its copy within one buffer may overlap, and must then be refused",
		isCopyWithinABuffer,
	},
	{
		Pattern{"compiler", "compiler_defines_for_extensions"}, "its list of Khronos's extensions lacks some that Khronos has published",
		complains(`Extension cl_khr_(spirv_extended_debug_info|work_group_uniform_arithmetic|async_work_group_copy_fence) is not in the list`),
	},
}

// ownFault explains a failure if a known fault of the test accounts for all that its log complains of, and else returns "".
func ownFault(r Result) string {
	for _, fault := range testFaults {
		if r.Status == Fail && fault.tests.matches(r.Suite, r.Name) && fault.accountsFor(r.Log) {
			return fault.explanation
		}
	}
	return ""
}

func (f testFault) accountsFor(log string) (shown bool) {
	for line := range strings.Lines(log) {
		if !complaint.MatchString(line) {
			continue
		}
		if !f.causes(line) {
			return false
		}
		shown = true
	}
	return shown
}
