package quirks

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
)

// ExitsAtTop names the loops that get a single exit, at their start. On one driver, a work-item that leaves a loop before
// its neighbours loses what it loaded in its last iteration. Another joins two exits of a loop, and crashes if it
// has just found a load from a private or local array between them to be needless.
func ExitsAtTop(faults *layout.Faults) lower.ExitsAtTop {
	return func(loops *analysis.Loops, l *analysis.Loop) bool {
		if faults.FaultyJoinedExits && len(loops.Exits(l)) > 1 && l.Has(readsArray) {
			return true
		}
		return readsBeforeLeaving(loops, l) && faults.ExitsAtTop.Holds()
	}
}

func readsArray(v *ir.Value) bool {
	_, isArray := v.Aux.(*ir.Array)
	return isArray && v.Op == ir.OpLoad
}

func readsBeforeLeaving(loops *analysis.Loops, l *analysis.Loop) bool {
	reads := func(v *ir.Value) bool { return v.Op != ir.OpPhi && v.Type != ir.Void && !v.IsPure() }
	goesOn := func(to *ir.Block) bool { return !loops.Contains(l, to) && !analysis.IsBareReturn(to) }
	hasRead := false
	for _, b := range l.Blocks {
		hasRead = hasRead || slices.ContainsFunc(b.Values, reads)
		if hasRead && slices.ContainsFunc(b.Succs, goesOn) {
			return true
		}
	}
	return false
}
