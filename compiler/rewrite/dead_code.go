package rewrite

import (
	"slices"

	"scoria/compiler/ir"
)

// DeadCode drops the instructions that no effect or branch depends on.
func DeadCode(f *ir.Body) bool {
	live := make([]bool, f.NumValues())
	var work []*ir.Value
	mark := func(v *ir.Value) {
		if v != nil && !live[v.ID] {
			live[v.ID] = true
			work = append(work, v)
		}
	}
	for _, b := range f.Blocks {
		mark(b.Control)
		for _, v := range b.Values {
			if v.HasEffect() {
				mark(v)
			}
		}
	}
	for len(work) > 0 {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		for _, a := range v.Args {
			mark(a)
		}
	}
	changed := false
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
			if live[v.ID] {
				return false
			}
			v.Block, changed = nil, true
			return true
		})
	}
	return changed
}
