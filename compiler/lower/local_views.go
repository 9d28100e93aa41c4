package lower

import (
	"fmt"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// WidensLocal reports whether a local array of the kernel can also be accessed as one of vectors. That fixes
// the place of every array, so all their sizes must be known, and must fit when each is padded.
func (k *Kernel) WidensLocal() bool {
	isLocal := func(a layout.Arg) bool { return a.Kind == layout.LocalPointer }
	if !k.Target.ExplicitLocalLayout || k.Target.MisalignedPointers || slices.ContainsFunc(k.signature.Args, isLocal) {
		return false
	}
	total, counted := 0, map[*ir.Global]bool{}
	for v := range k.Body.Values {
		for _, a := range v.Args {
			if g, ok := a.Aux.(*ir.Global); ok && g.Space == ir.Local && !counted[g] {
				counted[g] = true
				total += round.Up(max(g.Size, 1), ir.ViewAlignment) + max(g.Align-ir.ViewAlignment, 0)
			}
		}
	}
	return total > 0 && total <= int(k.Target.MaxLocalMemory) && k.Target.WideLocal.Holds()
}

// allowViews lets each local arena of one variable have views, unless Vulkan cannot lay one of the arrays out.
func allowViews(arenas []*arena) {
	isNarrow := func(a *arena) bool { return a.Space == ir.Local && a.Elem.ElemSize() < wordSize }
	if slices.ContainsFunc(arenas, isNarrow) {
		return
	}
	for _, a := range arenas {
		if a.Space == ir.Local && len(a.variables) == 1 {
			a.views = map[ir.Type]*ir.Array{}
		}
	}
}

// viewFor returns the arena as an array of a type of vector, or nil if it has no such view.
func (a *arena) viewFor(t ir.Type) *ir.Array {
	if a.views == nil || !t.IsVector() || t == a.Elem || t.Lanes == 3 {
		return nil
	}
	length := a.home.Length * a.Elem.Size() / t.Size()
	if a.views[t] == nil && length > 0 {
		a.views[t] = &ir.Array{Name: fmt.Sprintf("%s_%v", a.Name, t), Space: ir.Local, Elem: t, Length: length, ViewOf: a.home}
	}
	return a.views[t]
}
