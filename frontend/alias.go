package frontend

import "scoria/backend"

// mayAlias reports whether two of a launch's pointer arguments may reach the same bytes.
func mayAlias(args []backend.Arg) bool {
	for i := range args {
		a := &args[i].Memory
		if a.Buffer == nil {
			if args[i].Address != 0 {
				return true
			}
			continue
		}
		for j := range i {
			if b := &args[j].Memory; b.Buffer == a.Buffer && a.Offset < b.Offset+b.Size && b.Offset < a.Offset+a.Size {
				return true
			}
		}
	}
	return false
}
