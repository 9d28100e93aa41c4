package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// maxConditionalMoves bounds what leaves the branches of one loop. Each value
// takes a register throughout the loop, for a branch that may seldom run.
const maxConditionalMoves = 32

// moveInvariants computes before a loop what does not change in it, which
// NVIDIA's Vulkan driver and lavapipe mostly leave undone. Sums are regrouped so
// that their unchanging terms meet.
//
//	for (...) s += (a + i) + b * c;    →   t = a + b * c; for (...) s += t + i;
func moveInvariants(u *unit) bool {
	forest := findLoops(u.f)
	if len(forest.loops) == 0 {
		return false
	}
	changed := regroupSums(u, forest)
	m := mover{
		f: u.f, forest: forest, scopes: newScopes(u.f, forest),
		before: map[*loop]*ir.Block{}, conditional: map[*loop]int{},
	}
	for _, b := range u.f.Blocks {
		if l := forest.of(b); l != nil {
			m.visit(b, l)
		}
	}
	for _, b := range u.f.Blocks {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool { return v.Block != b })
	}
	return changed || len(m.before) > 0
}

// scopes knows, of the values that it has been shown, the innermost loop in which each changes.
type scopes struct {
	forest  *loopForest
	changes []*loop // by value ID
}

func newScopes(f *ir.Body, forest *loopForest) *scopes {
	return &scopes{forest, make([]*loop, f.NumValues())}
}

// within returns the innermost loop around l, or l itself, in which v changes.
func (s *scopes) within(l *loop, v *ir.Value) *loop {
	if int(v.ID) >= len(s.changes) {
		return l
	}
	return commonLoop(l, s.changes[v.ID])
}

// learn is called for each instruction of l after its arguments, and returns its scope.
func (s *scopes) learn(l *loop, v *ir.Value) *loop {
	scope := l
	if v.IsPure() && (!isDivision(v) || v.Args[1].IsConst()) {
		scope = nil
		for _, a := range v.Args {
			if around := s.within(l, a); around.level() > scope.level() {
				scope = around
			}
		}
		// A loop with several ways in has no one place before it.
		for inner := l; inner != scope; inner = inner.parent {
			if !inner.hasOneEntry() {
				scope = inner
				break
			}
		}
	}
	s.changes = append(s.changes, make([]*loop, max(int(v.ID)+1-len(s.changes), 0))...)
	s.changes[v.ID] = scope
	return scope
}

type mover struct {
	f           *ir.Body
	forest      *loopForest
	scopes      *scopes
	before      map[*loop]*ir.Block
	conditional map[*loop]int
}

func (m *mover) visit(b *ir.Block, l *loop) {
	always := m.forest.Dominates(b, l.latch)
	for _, v := range b.Values {
		if m.scopes.learn(l, v) == l || isFree(v) {
			continue
		}
		if !always {
			if m.conditional[l]++; m.conditional[l] > maxConditionalMoves {
				m.scopes.changes[v.ID] = l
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
	l, scope := m.forest.of(v.Block), m.scopes.changes[v.ID]
	if l == nil || l == scope {
		return
	}
	for _, a := range v.Args {
		m.move(a)
	}
	for l.parent != scope {
		l = l.parent
	}
	if m.before[l] == nil {
		m.before[l] = l.preheader(m.f)
	}
	m.before[l].Append(v)
}
