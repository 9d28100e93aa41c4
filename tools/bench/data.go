package bench

import (
	"embed"
	"fmt"
	"math"

	"scoria/tools/cl"
	"scoria/tools/clrun"
)

// Sources has the benchmarks' programs, as kernels/NAME.cl.
//
//go:embed kernels/*.cl
var Sources embed.FS

// groupSize is the work-group size that every Vulkan device offers. The kernels know it as GROUP.
const groupSize = 128

// BuildOptions are the build options of Sources.
var BuildOptions = fmt.Sprintf("-DGROUP=%d", groupSize)

// program builds kernels/NAME.cl with the default accuracy.
func (s *session) program(name string) cl.Program {
	source, err := Sources.ReadFile("kernels/" + name + ".cl")
	s.Note(err)
	return s.Build(string(source), BuildOptions)
}

// launcher builds the kernel NAME of kernels/NAME.cl, and returns a step that launches it.
func (s *session) launcher(name string, r cl.Range, args ...cl.Arg) func() {
	kernel := s.Kernel(s.program(name), name, args...)
	return func() { s.Launch(kernel, r) }
}

func buffer[T any](s *session, values []T) cl.Mem { return clrun.Buffer(s.Session, values) }

func zeros[T any](s *session, n int) cl.Mem { return buffer(s, make([]T, n)) }

func read[T any](s *session, m cl.Mem, n int) []T { return clrun.Read[T](s.Session, m, n) }

func integer(n int) cl.Arg { return cl.Value(int32(n)) }

// noise returns n pseudo-random whole numbers below limit. As floats, their sums and products are
// exact, so results can be compared for equality whatever the order of operations.
func noise[T uint8 | uint32 | float32](n int, limit, seed uint64) []T {
	values := make([]T, n)
	state := seed
	for i := range values {
		state = state*6364136223846793005 + 1442695040888963407
		values[i] = T(uint32((state >> 32) * limit >> 32))
	}
	return values
}

// equal compares every element with what it should be.
func equal[T comparable](got []T, want func(i int) T) error {
	for i, g := range got {
		if w := want(i); g != w {
			return fmt.Errorf("wrong result: element %d is %v, not %v", i, g, w)
		}
	}
	return nil
}

// near compares some thousand elements, evenly spread, where the host would take too long for all.
func near[T uint8 | uint32 | float32 | float64](got []T, tolerance float64, want func(i int) float64) error {
	for i := len(got) - 1; i >= 0; i -= len(got)/4099 | 1 {
		if w := want(i); !(math.Abs(float64(got[i])-w) <= tolerance) {
			return fmt.Errorf("wrong result: element %d is %v, not %v", i, got[i], w)
		}
	}
	return nil
}
