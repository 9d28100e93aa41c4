package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// hoistBounds moves out of each loop the loads and the operands of its test that
// do not change. Drivers leave such loads alone, as device addresses may alias,
// and then cannot count the loop.
//
//	for (k = a; k < end[row]; k++)    →   n = end[row]; for (k = a; k < n; k++)
func hoistBounds(u *unit) bool {
	forest := findLoops(u.f)
	changed := false
	for _, l := range forest.loops {
		if !l.hasOneEntry() || l.head.Exit != ir.If {
			continue
		}
		h := hoister{forest: forest, loop: l, writes: l.has(mayWriteDeviceMemory)}
		for _, v := range slices.Clone(l.head.Values) {
			if v.Op == ir.OpLoad || slices.Contains(l.head.Control.Args, v) {
				h.gather(v)
			}
		}
		if len(h.moved) == 0 {
			continue
		}
		before := l.preheader(u.f)
		for _, v := range h.moved {
			before.Append(v)
		}
		l.head.Values = slices.DeleteFunc(l.head.Values, func(v *ir.Value) bool { return v.Block != l.head })
		changed = true
	}
	return changed
}

func mayWriteDeviceMemory(v *ir.Value) bool {
	return v.HasEffect() && (v.Op != ir.OpStore || isDeviceAccess(v))
}

// hoister collects values of a loop's head, which runs whenever the loop is reached.
type hoister struct {
	forest *loopForest
	loop   *loop
	writes bool
	moved  []*ir.Value // each after its arguments
}

const hoistDepth = 8

func (h *hoister) gather(v *ir.Value) {
	if !h.isInvariant(v, hoistDepth) || v.Block != h.loop.head || slices.Contains(h.moved, v) {
		return
	}
	for _, a := range v.Args {
		h.gather(a)
	}
	h.moved = append(h.moved, v)
}

func (h *hoister) isInvariant(v *ir.Value, depth int) bool {
	if h.forest.isOutside(h.loop, v) {
		return true
	}
	steadyLoad := v.Op == ir.OpLoad && isDeviceAccess(v) && (!h.writes || v.Flags&ir.ReadOnly != 0)
	return depth > 0 && v.Block == h.loop.head && (v.IsPure() || steadyLoad) &&
		!slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !h.isInvariant(a, depth-1) })
}
