package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// ForwardStores replaces a load of global memory by what was last stored there, or loaded from there.
// Drivers cannot, once another store lies between, since device addresses may alias.
//
//	store p x; store q y; v = load p    →   store p x; store q y; v = x
func ForwardStores(f *ir.Body, distinctArguments bool) bool {
	f.Order()
	aliases := analysis.FindAliases(f, distinctArguments)
	// known has, by block ID, the accesses whose values memory still holds at the block's end.
	known := make([][]*ir.Value, f.NumBlocks())
	changed := false
	for _, b := range f.Blocks {
		var held []*ir.Value
		if len(b.Preds) == 1 {
			held = slices.Clone(known[b.Preds[0].ID])
		}
		for _, v := range b.Values {
			if analysis.SharesMemory(v) {
				held = nil
				continue
			}
			if !v.IsDeviceAccess() || v.Flags&ir.ReadOnly != 0 {
				continue
			}
			if v.Op == ir.OpStore {
				held = slices.DeleteFunc(held, func(w *ir.Value) bool { return aliases.Conflict(v, w) })
			} else if i := slices.IndexFunc(held, func(w *ir.Value) bool { return analysis.SamePlace(v, w) }); i >= 0 && !v.IsPointer() {
				v.ReplaceWith(movedValue(held[i]))
				changed = true
				continue
			}
			held = append(held[max(len(held)+1-maxOpenStores, 0):], v)
		}
		known[b.ID] = held
	}
	f.Settle()
	return changed
}

// movedValue returns what a load reads or a store writes.
func movedValue(access *ir.Value) *ir.Value {
	if access.Op == ir.OpStore {
		return access.Args[1]
	}
	return access
}
