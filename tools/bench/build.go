package bench

import (
	"fmt"
	"math/rand/v2"

	"scoria/tools/cl"
)

const buildSource = `
kernel void fresh(global uint *out) {
	uint i = get_global_id(0), x = i;
	for (uint k = 0; k <= (i & 3); k++) x = x * 33 + %du;
	out[i] = x;
}`

// buildNew puts a random constant in each kernel, so that no cache at any level can hold it.
func buildNew(s *session) workload { return buildAndRun(s, rand.Uint32) }

func buildAgain(s *session) workload {
	constant := rand.Uint32()
	return buildAndRun(s, func() uint32 { return constant })
}

func buildAndRun(s *session, nextConstant func() uint32) workload {
	const n = 256
	out := zeros[uint32](s, n)
	var constant uint32
	var got []uint32
	return workload{
		operations: 1,
		step: func() {
			constant = nextConstant()
			program := s.Build(fmt.Sprintf(buildSource, constant), "")
			kernel := s.Kernel(program, "fresh", out)
			s.Launch(kernel, cl.Global(n))
			got = read[uint32](s, out, n)
			s.Do(kernel.Release)
			s.Do(program.Release)
		},
		check: func() error {
			return equal(got, func(i int) uint32 {
				x := uint32(i)
				for range i&3 + 1 {
					x = x*33 + constant
				}
				return x
			})
		},
	}
}
