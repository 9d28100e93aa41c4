package lower

import (
	"fmt"

	"scoria/compiler/ir"
)

// ResolveGlobals replaces each imported variable by its definition.
func ResolveGlobals(f *Function) bool {
	changed := false
	resolve := func(v *ir.Value) {
		if v == nil || v.Op != ir.OpGlobal {
			return
		}
		g := v.Aux.(*ir.Global)
		def := f.module.Variable(g)
		if def == nil || def.Space != g.Space {
			ir.Fail(fmt.Errorf("variable '%s' is not defined in the address space that it is declared in", g.Name))
		}
		if def != g {
			v.ReplaceWith(f.Body.Address(def))
			changed = true
		}
	}
	for _, b := range f.Body.Blocks {
		resolve(b.Control)
		for _, v := range b.Values {
			for _, a := range v.Args {
				resolve(a)
			}
		}
	}
	if changed {
		f.Body.Settle()
	}
	return changed
}
