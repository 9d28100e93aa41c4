package bench

import (
	"fmt"

	"scoria/tools/cl"
	"scoria/tools/clrun"
)

// A problem is the data of a kernel that bare Vulkan runs too. The kernel takes its
// output, then its inputs, then perhaps one word, and has a multiple of groupSize work-items.
type problem struct {
	kernel     string
	operations float64
	items      int
	// local is 0 if the driver may choose.
	local int
	// localBytes is the local memory that it needs, if a device may lack so much.
	localBytes int
	output     []byte
	inputs     [][]byte
	// scalar is nil if the kernel takes none.
	scalar *uint32
	check  func(output []byte) error
}

// solving returns the workload of a problem, for OpenCL.
func solving(pose func(sizer) problem) func(*session) workload {
	return func(s *session) workload {
		p := pose(s.sizer)
		if has, err := cl.Info[uint64](s.Device, cl.DEVICE_LOCAL_MEM_SIZE); err == nil && has < uint64(p.localBytes) {
			s.Note(fmt.Errorf("%d bytes of local memory are %w", p.localBytes, clrun.ErrUnsupported))
		}
		output := buffer(s, p.output)
		args := []cl.Arg{output}
		for _, input := range p.inputs {
			args = append(args, buffer(s, input))
		}
		if p.scalar != nil {
			args = append(args, cl.Value(*p.scalar))
		}
		r := cl.Global(p.items)
		if p.local != 0 {
			r = r.In(p.local)
		}
		return workload{
			operations: p.operations,
			step:       s.launcher(p.kernel, r, args...),
			check:      func() error { return p.check(read[byte](s, output, len(p.output))) },
		}
	}
}
