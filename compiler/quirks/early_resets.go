package quirks

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// EarlyResets keeps in its place a store with which one work-item resets what all then add to with atomics.
// That is a race, but programs win it on other drivers, because the store comes first and the work takes time.
// NVIDIA's compiler would move the store past that work. It moves none past a fence, even one on local memory.
//
//	if (id == 0) *sum = 0; ...; atomic_add(sum, x);    →   if (id == 0) { *sum = 0; fence; } ...
func EarlyResets(f *ir.Body) bool {
	var counters []*ir.Value
	for v := range f.Values {
		if v.Op == ir.OpAtomic && v.IsDeviceAccess() {
			if root := analysis.RootOf(v.Args[0]); root.Op == ir.OpParam && !slices.Contains(counters, root) {
				counters = append(counters, root)
			}
		}
	}
	if len(counters) == 0 {
		return false
	}
	return rewrite.Ops(f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		base, _ := analysis.ConstantOffset(v.Args[0])
		if !analysis.IsPlainAccess(v) || !v.Args[1].IsConst() || !slices.Contains(counters, base) {
			return nil
		}
		rewrite.StoreLike(b, v, v.Args[0], v.Args[1], int(v.Align))
		b.Op(ir.OpFence, ir.Void, b.Word(ir.FenceLocal), b.Word(ir.AcqRel), b.Word(ir.ScopeWorkGroup))
		return rewrite.Dropped
	}, ir.OpStore)
}
