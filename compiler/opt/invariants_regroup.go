package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// maxTerms bounds the sums that are regrouped.
const maxTerms = 16

// regroupSums reorders the terms of integer sums in loops, those that change
// least often first, where that lets more of the work leave a loop. A constant
// stays last, where an access can absorb it.
func regroupSums(f *ir.Body, loops *analysis.Loops) bool {
	r := regrouper{invariance: analysis.NewInvariance(f, loops, analysis.Speculatable), partial: make([]bool, f.NumValues())}
	r.findPartialSums(f)
	b := ir.NewBuilder(f)
	changed := rewrite.Each(b, func(v *ir.Value) *ir.Value {
		l := loops.Of(b.Block)
		if l == nil {
			return nil
		}
		if r.invariance.Learn(l, v) != l || !isSum(v) || r.partial[v.ID] {
			return nil
		}
		r.terms, r.work = r.terms[:0], 0
		r.gather(l, v)
		return r.rebuild(b, l, v)
	})
	if changed {
		rewrite.DeadCode(f)
	}
	return changed
}

func isSum(v *ir.Value) bool {
	return (v.Op == ir.OpAdd || v.Op == ir.OpXor) && v.Type.Kind == ir.KindInt && !v.Type.IsVector()
}

type regrouper struct {
	invariance *analysis.Invariance
	partial    []bool // by value ID: only a sum of its own kind, in its own block, uses it
	terms      []*ir.Value
	work       int // the operations of the present sum that change in its loop
}

func (r *regrouper) findPartialSums(f *ir.Body) {
	used := make([]bool, f.NumValues())
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			for _, a := range v.Args {
				firstUse := !used[a.ID]
				continuesSum := isSum(v) && a.Op == v.Op && a.Block == b
				r.partial[a.ID] = firstUse && continuesSum
				used[a.ID] = true
			}
		}
		if b.Control != nil {
			r.partial[b.Control.ID] = false
			used[b.Control.ID] = true
		}
	}
}

func (r *regrouper) gather(l *analysis.Loop, sum *ir.Value) {
	r.work++
	for _, a := range sum.Args {
		if int(a.ID) < len(r.partial) && r.partial[a.ID] && r.work < maxTerms && r.invariance.Scope(l, a) == l {
			r.gather(l, a)
		} else {
			r.terms = append(r.terms, a)
		}
	}
}

func (r *regrouper) rebuild(b *ir.Builder, l *analysis.Loop, v *ir.Value) *ir.Value {
	rank := func(term *ir.Value) int {
		if term.IsConst() {
			return l.Level() + 1
		}
		return r.invariance.Scope(l, term).Level()
	}
	slices.SortStableFunc(r.terms, func(x, y *ir.Value) int { return rank(x) - rank(y) })
	if rank(r.terms[1]) >= l.Level() {
		return nil
	}
	sum := r.terms[0]
	for _, term := range r.terms[1:] {
		sum = b.Binary(v.Op, sum, term)
		r.invariance.Learn(l, sum)
	}
	return sum
}
