package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// RedundantStores removes stores of what global memory is known to hold, as when a
// structure is read, partly changed, and written back.
//
//	x = load p; store p+4 y; store p x    →   x = load p; store p+4 y
func RedundantStores(f *ir.Body) bool {
	f.Order()
	// known has, by block ID, the loads whose values memory still holds at the block's end.
	known := make([][]*ir.Value, f.NumBlocks())
	changed := false
	for _, b := range f.Blocks {
		var loads []*ir.Value
		if len(b.Preds) == 1 {
			loads = slices.Clone(known[b.Preds[0].ID])
		}
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
			plain := v.IsDeviceAccess() && v.Flags&(ir.Volatile|ir.Coherent|ir.ReadOnly) == 0
			switch {
			case plain && v.Op == ir.OpLoad:
				loads = append(loads[max(len(loads)+1-maxOpenStores, 0):], v)
			case plain && v.Op == ir.OpStore && slices.Contains(loads, v.Args[1]) && v.Args[1].Args[0] == v.Args[0]:
				changed = true
				return true
			case plain && v.Op == ir.OpStore:
				loads = slices.DeleteFunc(loads, func(load *ir.Value) bool { return analysis.MayOverlap(load, v) })
			case v.MayWriteDeviceMemory():
				loads = nil
			}
			return false
		})
		known[b.ID] = loads
	}
	return changed
}
