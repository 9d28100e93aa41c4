package backend

import "scoria/compiler/layout"

// Kernel is a prepared layout.Kernel. It holds no argument values, so any
// number of OpenCL kernels and streams can share it.
type Kernel interface {
	// Prepare compiles what a launch needs, so that recording it is quick.
	Prepare(*Launch) error
	Release()
}

// Launch is one run of a kernel.
type Launch struct {
	Kernel Kernel
	// Args has an element for each argument of the kernel's signature.
	Args []Arg
	// Globals is the result of Device.NewGlobals, if the kernel uses any.
	Globals Buffer
	Range   NDRange
	// Timed, unless nil, is told the nanoseconds that the device took, or 0 if they cannot be
	// measured. That keeps the launch from overlapping others. It must not call the stream.
	Timed func(float64)
}

// Arg is an argument's value, in the field that its layout.ArgKind says.
type Arg struct {
	Bytes []byte
	// Memory reaches from the pointer to the end of its buffer or sub-buffer.
	Memory Span
	// Before counts the bytes of that buffer or sub-buffer that lie before the pointer.
	Before uint64
	// Address stands in for a nil Memory.Buffer: a pointer that is not known to
	// lie in any buffer, which is passed on unchanged.
	Address uint64
	// LocalSize may be more than the application has asked for.
	LocalSize, AskedLocalSize uint64

	Image   Image
	Sampler layout.SamplerBits
}

// NDRange is the work of a launch. Dimensions past Dims have offset 0 and sizes
// 1. Local need not divide Global. Nothing runs if a global size is 0.
type NDRange struct {
	Dims                  uint32
	Offset, Global, Local [3]uint64
}

// preferredGroupSize fills a GPU's compute units without starving kernels of registers.
const preferredGroupSize = 256

// SuggestLocalSize picks a local size that divides global and holds at most
// limit work-items, for a launch that names none.
func (i *Info) SuggestLocalSize(global [3]uint64, limit uint32) [3]uint64 {
	budget := uint64(min(limit, i.Target.MaxGroupSize, preferredGroupSize))
	step := uint64(i.GroupMultiple)
	// A small launch is spread over the compute units, while groups stay full.
	share := global[0] * global[1] * global[2] / uint64(i.ComputeUnits)
	for budget/2 >= max(share, 2*step) {
		budget /= 2
	}
	// A GPU is quickest with long rows; a processor's caches prefer square tiles.
	width := uint64(128)
	if i.SquareGroups {
		width = 16
	}
	return i.FitLocalSize(global, budget, max(step, width))
}

// FitLocalSize returns a local size that divides global, and has at most budget work-items. Its
// rows are longer than width only if the other dimensions cannot take the rest.
func (i *Info) FitLocalSize(global [3]uint64, budget, width uint64) [3]uint64 {
	local, step := [3]uint64{1, 1, 1}, uint64(i.GroupMultiple)
	grow := func(d int, most uint64) {
		others := local[0] * local[1] * local[2] / local[d]
		most = min(most, budget/others, uint64(i.MaxGroupExtent[d]))
		local[d] = bestDivisor(global[d], most, step)
	}
	grow(0, width)
	grow(1, budget)
	grow(2, budget)
	grow(0, budget)
	return local
}

// bestDivisor returns a large divisor of n that is at most limit, and a
// multiple of step if there is one.
func bestDivisor(n, limit, step uint64) uint64 {
	limit = min(limit, n)
	for d := limit - limit%step; d > 0; d -= step {
		if n%d == 0 {
			return d
		}
	}
	for d := limit; d > 1; d-- {
		if n%d == 0 {
			return d
		}
	}
	return 1
}
