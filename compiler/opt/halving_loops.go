package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// HalvingLoops asks the driver to unroll each small loop whose counter is halved or doubled on its way from or to
// the local size, as in reductions and scans. Only the driver knows that size.
//
//	for (s = get_local_size(0) / 2; s > 0; s >>= 1) ...
func HalvingLoops(f *ir.Body) (changed bool) {
	loops := analysis.FindLoops(f)
	for _, l := range loops.All {
		if size, _ := unrollCost(l, 0); !l.IsInnermost || !l.HasOneEntry() || l.Head.Unroll != 0 || size > tinyBudget {
			continue
		}
		if exits := loops.Exits(l); len(exits) == 1 && exits[0].Exit == ir.If && followsFromLocalSize(l, exits[0].Control, simulationDepth) {
			l.Head.Unroll, changed = ir.UnrollFully, true
		}
	}
	return changed
}

// followsFromLocalSize reports whether v is computed from constants, specialisation constants and such counters.
func followsFromLocalSize(l *analysis.Loop, v *ir.Value, depth int) bool {
	unknown := func(a *ir.Value) bool { return depth == 0 || !followsFromLocalSize(l, a, depth-1) }
	switch in, _ := v.Aux.(*ir.Input); {
	case v.IsConst():
		return true
	case in != nil:
		return in.Kind == ir.SpecInput
	case v.Op == ir.OpPhi && v.Block == l.Head:
		back := l.Head.PredIndex(l.Latch)
		return scales(v.Args[back], v) && !unknown(v.Args[1-back])
	}
	return v.Op.Lanewise() && !slices.ContainsFunc(v.Args, unknown)
}

func scales(next, counter *ir.Value) bool {
	switch next.Op {
	case ir.OpShl, ir.OpLShr, ir.OpAShr, ir.OpMul, ir.OpUDiv, ir.OpSDiv:
		return next.Args[0] == counter && next.Args[1].IsConst() && !next.Args[1].Is(0)
	default:
		return false
	}
}
