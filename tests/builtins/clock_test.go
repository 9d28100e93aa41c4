package builtins

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

// The readings differ only if no pass shares one of them, or takes it out of its loop.
const clockKernel = `kernel void k(global ulong *out) {
	ulong first = clock_read_SCOPE(), last = first;
	for (int i = 0; i < 50000 && last == first; i++)
		last = clock_read_SCOPE();
	out[0] = first;
	out[1] = last;
	out[2] = as_ulong(clock_read_hilo_SCOPE());
}`

func TestKernelClocksAdvanceOrAreRefused(t *testing.T) {
	s := harness.Open(t)
	for _, scope := range []string{"device", "work_group", "sub_group"} {
		source := strings.ReplaceAll(clockKernel, "SCOPE", scope)
		if !s.Device.Has("__opencl_c_kernel_clock_scope_" + scope) {
			program, err := s.Context.CreateProgram(source)
			s.Own(program, err)
			assert.ErrorIs(t, program.Build("-cl-std=CL3.0"), cl.BUILD_PROGRAM_FAILURE, scope)
			continue
		}
		out := harness.Zeros[uint64](s, 3)
		s.Launch(s.Kernel(source, "-cl-std=CL3.0"), cl.Global(1), out)
		times := harness.Read[uint64](s, out)
		assert.Less(t, times[0], times[1], scope)
		assert.LessOrEqual(t, times[1], times[2], scope)
	}
}
