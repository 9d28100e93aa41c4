package lower

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// GroupWaits tells the runtime whether a launch may be run as slices, one after another
// in group order. That would hang a group that waits for a later one.
func GroupWaits(k *Kernel) bool {
	k.Out.Divisible = !analysis.WaitsForLaterGroups(k.Body, func(v *ir.Value) bool {
		in, _ := v.Aux.(*ir.Input)
		f := k.inputs.parts[in]
		return f != nil && f.Input == inputOf(layout.RegionGroupOffset, 0)
	})
	return false
}
