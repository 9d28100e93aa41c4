package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// LoopBarriers ends with a barrier each loop that the whole group runs together, if its sub-groups are wider than the hardware's.
// Kernels whose group is one sub-group leave that barrier out, as its work-items would run in step; the parts of a wider one do not.
//
//	loop { tile[id] = x; barrier; use(tile) }    →   loop { tile[id] = x; barrier; use(tile); barrier }
func LoopBarriers(k *Kernel) (changed bool) {
	if k.subgroups.Size <= max(k.Target.SubgroupSize, 1) || !k.Body.Contains(ordersLocalMemory) {
		return false
	}
	loops := analysis.FindLoops(k.Body)
	b := rewrite.Folding(k.Body)
	for _, l := range loops.All {
		if racesAcrossIterations(loops, l) {
			b.Block, changed = l.Latch, true
			localBarrier(b)
		}
	}
	return changed
}

// racesAcrossIterations reports whether local accesses come both before the first and after the last
// of the barriers that show all work-items to reach the latch together. One of those must be a store.
func racesAcrossIterations(loops *analysis.Loops, l *analysis.Loop) bool {
	var beforeFirst, afterLast []*ir.Value
	together, passed := false, false
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			switch {
			case ordersLocalMemory(v) && loops.Of(b) == l && loops.Dominates(b, l.Latch):
				together, passed, afterLast = true, true, nil
			case v.Memory() != ir.LocalMemory:
			case passed:
				afterLast = append(afterLast, v)
			default:
				beforeFirst = append(beforeFirst, v)
			}
		}
		together = together && (b == l.Latch || !loops.Leaves(l, b))
	}
	writes := func(v *ir.Value) bool { return v.Op != ir.OpLoad }
	return together && len(beforeFirst) > 0 && len(afterLast) > 0 && slices.ContainsFunc(slices.Concat(beforeFirst, afterLast), writes)
}
