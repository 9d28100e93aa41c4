package check

import (
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// rank says how well an argument suits a parameter: it is a score, and the lower the better. As in clang, the rules are those of C++.
type rank int

const (
	exact          rank = 0
	addsQualifier  rank = 1
	addsQualifiers rank = 2
	toGeneric      rank = 3
	promotion      rank = 4
	conversion     rank = 5
	widening       rank = 6 // makes a vector of a scalar
	dubious        rank = 7 // a conversion between pointers that C allows with a warning
	impossible     rank = 8
)

func (c *checker) rank(x tree.Expr, to *types.Type) rank {
	switch from := x.Type(); {
	case from == to:
		return exact
	case from.IsArithmetic() && to.IsArithmetic():
		return arithmeticRank(from, to)
	case meetAsComplex(from, to) && !types.Identical(from, to):
		return conversion
	case from.IsArithmetic() && to.Kind == types.Vector:
		return widening
	case from.Kind == types.Pointer && to.Kind == types.Pointer && to.Target.Space.Contains(from.Target.Space):
		return pointerRank(from, to)
	case types.Identical(from, to):
		return exact
	case (to.Kind == types.Pointer || to.Kind == types.Event) && c.isNull(x),
		from.Kind == types.Pointer && to.Kind == types.Bool, from.IsInteger() && to.Kind == types.Sampler:
		return conversion
	}
	return impossible
}

func arithmeticRank(from, to *types.Type) rank {
	switch {
	case from.Kind == to.Kind:
		return exact
	case from.Promoted().Kind == to.Kind, from.Kind == types.Float && to.Kind == types.Double:
		return promotion
	}
	return conversion
}

func pointerRank(from, to *types.Type) rank {
	switch same := types.Identical(from.Elem, to.Elem); {
	case !same && to.Elem.Kind != types.Void:
		return dubious
	case dropsQualifiers(from, to):
		return widening
	case !same:
		return conversion
	case from.Target.Space != to.Target.Space:
		return toGeneric
	case from.Target.Const != to.Target.Const && from.Target.Volatile != to.Target.Volatile:
		return addsQualifiers
	case from.Target.Const != to.Target.Const || from.Target.Volatile != to.Target.Volatile:
		return addsQualifier
	}
	return exact
}

func (c *checker) worstRank(function *types.Type, args []tree.Expr) rank {
	if len(function.Params) != len(args) {
		return impossible
	}
	worst := exact
	for i := 0; i < len(args) && worst != impossible; i++ {
		worst = max(worst, c.rank(args[i], function.Params[i]))
	}
	return worst
}

// resolve returns the candidate that is better than all others, if there is one, and else those that could be called.
func (c *checker) resolve(candidates []overload, args []tree.Expr) (best *overload, viable []overload) {
	for i := range candidates {
		if c.worstRank(candidates[i].t, args) == exact {
			return &candidates[i], nil
		}
	}
	// A pointer to the wrong type is a last resort, however well the other arguments suit.
	for _, limit := range []rank{dubious, impossible} {
		if viable != nil {
			break
		}
		for _, o := range candidates {
			if c.worstRank(o.t, args) < limit {
				viable = append(viable, o)
			}
		}
	}
	for i := range viable {
		if best == nil || c.isBetter(viable[i].t, best.t, args) {
			best = &viable[i]
		}
	}
	for i := range viable {
		if best != &viable[i] && !c.isBetter(best.t, viable[i].t, args) {
			return nil, viable
		}
	}
	return best, nil
}

// isBetter reports whether a suits no argument worse than b does, and one better.
func (c *checker) isBetter(a, b *types.Type, args []tree.Expr) bool {
	better := false
	for i, x := range args {
		mine, theirs := c.cost(x, a.Params[i]), c.cost(x, b.Params[i])
		if mine > theirs {
			return false
		}
		better = better || mine < theirs
	}
	return better
}

// cost refines rank. Among pointer parameters of one rank, the argument's own
// address space is best, and then the generic one.
func (c *checker) cost(x tree.Expr, to *types.Type) int {
	const steps = 3
	cost := steps * int(c.rank(x, to))
	if to.Kind == types.Pointer && to.Target.Space != x.Type().Target.Space {
		cost += 1 + int(bit(to.Target.Space != types.Generic))
	}
	return cost
}
