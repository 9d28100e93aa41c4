package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// maxTerms bounds the sums that are regrouped.
const maxTerms = 16

// regroupSums reorders the terms of integer sums in loops, those that change
// least often first, where that lets more of the work leave a loop. A constant
// stays last, where an access can absorb it.
func regroupSums(u *unit, forest *loopForest) bool {
	r := regrouper{scopes: newScopes(u.f, forest), partial: make([]bool, u.f.NumValues())}
	r.findPartialSums(u.f)
	b := ir.NewBuilder(u.f)
	changed := rewrite(b, func(v *ir.Value) *ir.Value {
		l := forest.of(b.Block)
		if l == nil {
			return nil
		}
		if r.scopes.learn(l, v) != l || !isSum(v) || r.partial[v.ID] {
			return nil
		}
		r.terms, r.work = r.terms[:0], 0
		r.gather(l, v)
		return r.rebuild(b, l, v)
	})
	if changed {
		removeDeadCode(u)
	}
	return changed
}

func isSum(v *ir.Value) bool {
	return (v.Op == ir.OpAdd || v.Op == ir.OpXor) && v.Type.Kind == ir.KindInt && !v.Type.IsVector()
}

type regrouper struct {
	scopes  *scopes
	partial []bool // by value ID: only a sum of its own kind, in its own block, uses it
	terms   []*ir.Value
	work    int // the operations of the present sum that change in its loop
}

func (r *regrouper) findPartialSums(f *ir.Body) {
	used := make([]bool, f.NumValues())
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			for _, a := range v.Args {
				r.partial[a.ID], used[a.ID] = !used[a.ID] && isSum(v) && a.Op == v.Op && a.Block == b, true
			}
		}
		if b.Control != nil {
			r.partial[b.Control.ID], used[b.Control.ID] = false, true
		}
	}
}

func (r *regrouper) gather(l *loop, sum *ir.Value) {
	r.work++
	for _, a := range sum.Args {
		if int(a.ID) < len(r.partial) && r.partial[a.ID] && r.work < maxTerms && r.scopes.within(l, a) == l {
			r.gather(l, a)
		} else {
			r.terms = append(r.terms, a)
		}
	}
}

func (r *regrouper) rebuild(b *ir.Builder, l *loop, v *ir.Value) *ir.Value {
	rank := func(term *ir.Value) int {
		if term.IsConst() {
			return l.level() + 1
		}
		return r.scopes.within(l, term).level()
	}
	slices.SortStableFunc(r.terms, func(x, y *ir.Value) int { return rank(x) - rank(y) })
	if rank(r.terms[1]) >= l.level() {
		return nil
	}
	sum := r.terms[0]
	for _, term := range r.terms[1:] {
		sum = b.Binary(v.Op, sum, term)
		r.scopes.learn(l, sum)
	}
	return sum
}
