package analysis

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// UsesSubgroups reports whether v depends on how work-items are shared among sub-groups.
func UsesSubgroups(v *ir.Value) bool {
	return v.IsSubgroupOperation() || v.Op == ir.OpWorkItem && ir.Query(v.Int).IsAboutSubgroups()
}

// observesGroups reports whether v can tell how work-items are grouped.
func observesGroups(v *ir.Value) bool {
	switch query := ir.Query(v.Int); v.Op {
	case ir.OpWorkItem:
		return query != ir.GlobalID && query != ir.GlobalOffset && query != ir.GlobalSize && query != ir.WorkDim
	case ir.OpNative:
		return !v.IsPure()
	case ir.OpAtomic:
		if !v.Args[2].Is(ir.ScopeDevice) && !v.Args[2].Is(ir.ScopeAllDevices) {
			return true
		}
	default:
	}
	return v.Op == ir.OpBarrier || slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return a.Type == ir.Pointer(ir.Local) })
}

// HugeKernel is the number of instructions from which a driver takes seconds for each
// pipeline. Applications that tune themselves try many local sizes, and so need many.
const HugeKernel = 30_000

// briefKernel is the number of instructions under which a work-item without loops takes about as long as its start.
const briefKernel = 500

// Summarize returns the usage of a kernel's function, whose calls are inlined.
func Summarize(f *ir.Body) layout.Usage {
	signature := f.Func.Kernel
	usage := layout.Usage{IgnoresGroups: signature.RequiredGroupSize[0] == 0 && !f.Contains(observesGroups)}
	usage.AlwaysGuardsRange = usage.IgnoresGroups && f.NumValues() >= HugeKernel
	usage.Large = f.NumValues() >= HugeKernel/4
	usage.Brief = usage.IgnoresGroups && f.NumValues() < briefKernel && !slices.Contains(LoopHeads(f), true)
	for v := range f.Values {
		if v.Op == ir.OpWorkItem && ir.Query(v.Int) == ir.GlobalID && !v.Args[0].Is(0) {
			usage.AsksBeyondRows = true
		}
		usage.Prints = usage.Prints || v.Op == ir.OpPrintf
		if v.Op == ir.OpImageSample && MayFilter(v.Args[1]) {
			noteFiltering(&usage, signature, v.Args[0], v.Args[1])
		}
	}
	return usage
}

// MayFilter reports whether a sampler may have the linear filter.
func MayFilter(sampler *ir.Value) bool {
	return !sampler.IsConst() || layout.SamplerBits(sampler.Int)&layout.FilterLinear != 0
}

func noteFiltering(usage *layout.Usage, signature *layout.Signature, image, sampler *ir.Value) {
	note := func(list *[]int, arg int) {
		if !slices.Contains(*list, arg) {
			*list = append(*list, arg)
		}
	}
	if sampler.Op == ir.OpParam {
		note(&usage.Samplers, int(sampler.Int))
	} else {
		usage.FiltersAlways = true
	}
	if image.Op == ir.OpParam {
		note(&usage.FilteredImages, int(image.Int))
		return
	}
	for i, arg := range signature.Args {
		if arg.Kind == layout.Image && arg.Access == layout.Read {
			note(&usage.FilteredImages, i)
		}
	}
}
