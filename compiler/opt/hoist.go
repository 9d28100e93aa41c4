package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// Hoist moves out of each loop the invariant loads of its head, and the invariant operands of its
// test. Drivers leave such loads alone, as device addresses may alias, and then cannot count the loop.
//
//	for (k = a; k < end[row]; k++)    →   n = end[row]; for (k = a; k < n; k++)
func Hoist(f *ir.Body) bool {
	loops := analysis.FindLoops(f)
	writes := map[*analysis.Loop]bool{}
	for _, l := range loops.All {
		writes[l] = l.Has((*ir.Value).MayWriteDeviceMemory)
	}
	// The head runs whenever the loop is reached, so even what may fault can leave it.
	invariance := analysis.FindInvariance(f, loops, func(l *analysis.Loop, v *ir.Value) bool {
		unchangedLoad := v.Op == ir.OpLoad && v.IsDeviceAccess() && (!writes[l] || v.Flags&ir.ReadOnly != 0)
		return v.Block == l.Head && (v.IsPure() || unchangedLoad)
	})
	changed := false
	for _, l := range loops.All {
		if l.HasOneEntry() && l.Head.Exit == ir.If {
			changed = hoistFromHead(f, invariance, l) || changed
		}
	}
	return changed
}

func hoistFromHead(f *ir.Body, invariance *analysis.Invariance, l *analysis.Loop) bool {
	var before *ir.Block
	var move func(v *ir.Value)
	move = func(v *ir.Value) {
		if v.Block != l.Head {
			return
		}
		for _, a := range v.Args {
			move(a)
		}
		if before == nil {
			before = l.Preheader(f)
		}
		before.Append(v)
	}
	for _, v := range l.Head.Values {
		wanted := v.Op == ir.OpLoad || slices.Contains(l.Head.Control.Args, v)
		if wanted && invariance.IsInvariant(l, v) {
			move(v)
		}
	}
	l.Head.Values = slices.DeleteFunc(l.Head.Values, func(v *ir.Value) bool { return v.Block != l.Head })
	return before != nil
}
