package analysis

import (
	"slices"

	"scoria/compiler/ir"
)

// UsesSubgroups reports whether v needs sub-groups of the size that the device reports.
func UsesSubgroups(v *ir.Value) bool {
	return v.IsSubgroupOperation() || v.Op == ir.OpWorkItem && ir.Query(v.Int).IsAboutSubgroups()
}

// ObservesGroups reports whether v can tell how work-items are grouped.
func ObservesGroups(v *ir.Value) bool {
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
