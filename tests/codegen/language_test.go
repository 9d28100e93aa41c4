package codegen

import (
	_ "embed"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/tests/harness"
	"scoria/tools/cl"
)

var (
	//go:embed testdata/language.h
	languageHeader string
	//go:embed testdata/language.cl
	languageKernels string
	//go:embed testdata/dialect.cl
	dialectKernels string
	//go:embed testdata/language3.cl
	language3Kernels string
	//go:embed testdata/pointers.cl
	pointerKernels string

	languageKernel = regexp.MustCompile(`(?m)^TEST\((\w+)\)`)
)

func TestLanguage(t *testing.T)  { runSelfChecking(t, languageKernels, "") }
func TestDialect(t *testing.T)   { runSelfChecking(t, dialectKernels, "-w") }
func TestLanguage3(t *testing.T) { runSelfChecking(t, language3Kernels, "-cl-std=CL3.0") }

func TestWidePointerValues(t *testing.T) {
	runSelfChecking(t, pointerKernels, "")
	runSelfChecking(t, pointerKernels, "-cl-std=CL3.0")
}

// runSelfChecking runs each TEST of a source. A kernel marks the line of each
// CHECK that it reaches with 1 if that holds, and otherwise with -1.
func runSelfChecking(t *testing.T, source, options string) {
	s := harness.Open(t)
	program := s.Program(languageHeader+"#line 1\n"+source, options)
	lines := strings.Split(source, "\n")
	marks := harness.Zeros[int32](s, len(lines)+1)
	kernels := languageKernel.FindAllStringSubmatch(source, -1)
	require.NotEmpty(t, kernels)
	for _, kernel := range kernels {
		s.Launch(s.KernelOf(program, kernel[1]), cl.Global(1), marks, harness.Zeros[int32](s, 64), cl.Value(int32(1)))
	}
	got := harness.Read[int32](s, marks)
	for i, line := range lines {
		if strings.Contains(line, "CHECK(") {
			assert.Equal(t, int32(1), got[i+1], "line %d: %s", i+1, line)
		}
	}
}

func TestNarrowSyncFunctionsAreAtomic(t *testing.T) {
	s := harness.Open(t)
	counts := harness.Zeros[uint8](s, 4)
	s.Run("kernel void k(global uchar *counts) { __sync_fetch_and_add(counts + get_global_id(0) % 3, 1); }", cl.Global(3*300), counts)
	assert.Equal(t, []uint8{300 % 256, 300 % 256, 300 % 256, 0}, harness.Read[uint8](s, counts))
}

func TestFloatAtomicsNeedNoLanguageVersion(t *testing.T) {
	s := harness.Open(t)
	s.Need("cl_ext_float_atomics")
	got := harness.Compute[float32](s, `#pragma OPENCL EXTENSION cl_ext_float_atomics : enable
		typedef float atomic_int;
		kernel void k(global float *out) {
			atomic_int step = 0.25f;
			atomic_fetch_add_explicit((volatile global atomic_float *)out, step, memory_order_relaxed, memory_scope_device);
		}`, 6)
	assert.EqualValues(t, 1.5, got[0])
}
