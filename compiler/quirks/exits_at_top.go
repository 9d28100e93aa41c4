package quirks

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
)

// ExitsAtTop serves a driver on which a work-item that leaves a loop before its neighbours loses what it
// loaded in its last iteration. It names the loops that may get a value other than by arithmetic before they leave.
func ExitsAtTop(faults *layout.Faults) lower.ExitsAtTop {
	return func(loops *analysis.Loops, l *analysis.Loop) bool {
		return readsBeforeLeaving(loops, l) && faults.ExitsAtTop.Holds()
	}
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
