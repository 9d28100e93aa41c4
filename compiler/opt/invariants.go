package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// maxConditionalMoves bounds what leaves the branches of one loop. Each value
// takes a register throughout the loop, for a branch that may seldom run.
const maxConditionalMoves = 32

// Invariants is loop-invariant code motion, which Vulkan drivers mostly leave
// undone. Sums are regrouped so
// that their unchanging terms meet.
//
//	for (...) s += (a + i) + b * c;    →   t = a + b * c; for (...) s += t + i;
func Invariants(f *ir.Body) bool {
	loops := analysis.FindLoops(f)
	if len(loops.All) == 0 {
		return false
	}
	changed := regroupSums(f, loops)
	m := mover{
		f: f, loops: loops, invariance: analysis.NewInvariance(f, loops, analysis.Speculatable),
		before: map[*analysis.Loop]*ir.Block{}, conditional: map[*analysis.Loop]int{},
	}
	for _, b := range f.Blocks {
		if l := loops.Of(b); l != nil {
			m.visit(b, l)
		}
	}
	for _, b := range f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Block != b })
	}
	return changed || len(m.before) > 0
}

type mover struct {
	f           *ir.Body
	loops       *analysis.Loops
	invariance  *analysis.Invariance
	before      map[*analysis.Loop]*ir.Block
	conditional map[*analysis.Loop]int
}

func (m *mover) visit(b *ir.Block, l *analysis.Loop) {
	always := m.loops.Dominates(b, l.Latch)
	for _, v := range b.Values {
		if m.invariance.Learn(l, v) == l || isFree(v) {
			continue
		}
		if !always {
			m.conditional[l]++
			if m.conditional[l] > maxConditionalMoves {
				m.invariance.Pin(v, l)
				continue
			}
		}
		m.move(v)
	}
}

// isFree reports whether v costs less to compute than to keep: it is mostly part of the instruction that uses it.
func isFree(v *ir.Value) bool {
	switch v.Op {
	case ir.OpInput, ir.OpBitcast, ir.OpExtract, ir.OpConstruct, ir.OpTrunc, ir.OpZExt, ir.OpSExt, ir.OpFNeg:
		return true
	default:
		return v.Op == ir.OpAdd && v.Args[1].IsConst()
	}
}

// move puts v, after the free values that it needs, before the outermost loop in which it does not change.
func (m *mover) move(v *ir.Value) {
	if v.Block == nil {
		return
	}
	l := m.loops.Of(v.Block)
	scope := m.invariance.Scope(l, v)
	if l == nil || l == scope {
		return
	}
	for _, a := range v.Args {
		m.move(a)
	}
	for l.Parent != scope {
		l = l.Parent
	}
	if m.before[l] == nil {
		m.before[l] = l.Preheader(m.f)
	}
	m.before[l].Append(v)
}
