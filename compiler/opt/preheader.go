package opt

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// preheader builds code on the way into a loop.
type preheader struct {
	*ir.Builder
	loops  *analysis.Loops
	loop   *analysis.Loop
	copies map[*ir.Value]*ir.Value
}

// newPreheader points b at a new block before l.
func newPreheader(b *ir.Builder, loops *analysis.Loops, l *analysis.Loop) *preheader {
	b.Block = l.Preheader(b.Body)
	return &preheader{b, loops, l, map[*ir.Value]*ir.Value{}}
}

// invariant returns the value of v, which is invariant in the loop, computing it again if it is written inside.
func (p *preheader) invariant(v *ir.Value) *ir.Value {
	if p.loops.IsOutside(p.loop, v) {
		return v
	}
	if p.copies[v] == nil {
		w := rewrite.Duplicate(p.Body, v, v.Type, v.Args...)
		for i, a := range w.Args {
			w.Args[i] = p.invariant(a)
		}
		p.copies[v] = p.Insert(w)
	}
	return p.copies[v]
}
