package pipeline

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
)

// ErrNeedsAddresses is in the error of a kernel that only a device with addresses can run. That error is worded for a build log.
var ErrNeedsAddresses = lower.ErrNeedsAddresses

// MayNeedAddresses returns the indices of the kernels whose lowering may refuse them,
// or warn of them, for want of device addresses. It costs far less than lowering.
func (p *Pipeline) MayNeedAddresses() (kernels []int) {
	pointers := pointerFinder{p.module, map[*ir.Func]bool{}}
	for index, f := range p.module.Kernels() {
		if mayLackBindings(f.Kernel, p.program.Target) || pointers.makesAny(f) {
			kernels = append(kernels, index)
		}
	}
	return kernels
}

// mayLackBindings reports whether a kernel's buffers, with all those of the runtime, are more than can be bound.
func mayLackBindings(s *layout.Signature, target *layout.Target) bool {
	buffers := lower.RuntimeBuffers
	for _, arg := range s.Args {
		if arg.Kind == layout.GlobalPointer || arg.Kind == layout.ConstantPointer || arg.Kind == layout.Image && target.ImagesInMemory {
			buffers++
		}
	}
	return buffers > int(target.MaxStorageBuffers)
}

// pointerFinder finds the functions that may get a pointer from outside their kernel.
type pointerFinder struct {
	module *ir.Module
	known  map[*ir.Func]bool
}

// makesAny reports whether a function, or one that it calls, makes a pointer of an integer or loads one from anything but a variable.
func (p pointerFinder) makesAny(declared *ir.Func) bool {
	f := p.module.Definition(declared)
	makes, known := p.known[f]
	if !known {
		makes = f.Generate().Contains(makesPointer) || slices.ContainsFunc(f.Callees, func(c ir.Callee) bool { return p.makesAny(c.Func) })
		p.known[f] = makes
	}
	return makes
}

func makesPointer(v *ir.Value) bool {
	return v.IsPointer() && !v.Type.Space.IsSmall() && (v.Op == ir.OpIntToPtr || v.Op == ir.OpLoad && v.Args[0].Op != ir.OpAlloca)
}
