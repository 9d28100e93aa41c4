package quirks

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

// WrappingLoops serves a driver that counts a loop's iterations by the distance to its limit, even if
// the counter moves away from the limit and so ends the loop by wrapping round. It hides such limits.
//
//	for (uint i = -20; i > 3; i++)    →   for (uint i = -20; i > 3 + (work_dim >> 2); i++)
func WrappingLoops(k *lower.Kernel) bool {
	loops := analysis.FindLoops(k.Body)
	limits := map[*ir.Value]int{} // for each such comparison, the argument that is its limit
	for _, l := range loops.All {
		for _, exit := range loops.Exits(l) {
			if exit.Exit == ir.If {
				findWrappingTests(l, exit.Control, loops.Contains(l, exit.Succs[0]), limits, conditionDepth)
			}
		}
	}
	if len(limits) == 0 || !k.Target.FaultyTripCounts.Holds() {
		return false
	}
	h := hider{Kernel: k, b: ir.NewBuilder(k.Body)}
	return rewrite.Each(h.b, func(v *ir.Value) *ir.Value {
		limit, wraps := limits[v]
		if !wraps {
			return nil
		}
		args := slices.Clone(v.Args)
		args[limit] = h.b.Binary(ir.OpXor, args[limit], h.opaque(args[limit].Type, 0))
		return h.like(v, args...)
	})
}

// conditionDepth bounds the logical operations that are followed to a comparison, and from there the steps to its counter.
const conditionDepth = 6

// findWrappingTests adds to limits the comparisons in a condition that keeps l going while it equals stays.
func findWrappingTests(l *analysis.Loop, test *ir.Value, stays bool, limits map[*ir.Value]int, depth int) {
	if inner, ok := analysis.Negated(test); ok {
		test, stays = inner, !stays
	}
	if test.Op.Class() == ir.Bitwise && depth > 0 {
		for _, side := range test.Args {
			findWrappingTests(l, side, stays, limits, depth-1)
		}
	}
	if test.Op.Class() != ir.IntComparison || test.Op == ir.OpEq || test.Op == ir.OpNe {
		return
	}
	lesser, greater := 0, 1
	if !stays {
		lesser, greater = 1, 0
	}
	if direction(l, test.Args[lesser]) < 0 {
		limits[test] = greater
	} else if direction(l, test.Args[greater]) > 0 {
		limits[test] = lesser
	}
}

// direction returns the sign of what each iteration adds to v, or 0 if that is not known.
func direction(l *analysis.Loop, v *ir.Value) int {
	for range conditionDepth {
		if v.Op == ir.OpPhi && v.Block == l.Head {
			return stepSign(v.Args[l.Head.PredIndex(l.Latch)], v)
		}
		if v.Op != ir.OpAdd && v.Op != ir.OpSub {
			break
		}
		if v.Op == ir.OpAdd && v.Args[1].Op == ir.OpPhi && v.Args[1].Block == l.Head {
			v = v.Args[1]
		} else {
			v = v.Args[0]
		}
	}
	return 0
}

func stepSign(next, phi *ir.Value) int {
	self := slices.Index(next.Args, phi)
	if self < 0 || next.Op != ir.OpAdd && (next.Op != ir.OpSub || self != 0) {
		return 0
	}
	step, sign := next.Args[1-self], 1
	if next.Op == ir.OpSub {
		sign = -1
	}
	switch {
	case analysis.IsNonNegative(step):
		return sign
	case step.IsConst():
		return -sign
	}
	return 0
}
