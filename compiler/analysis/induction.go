package analysis

import (
	"slices"

	"scoria/compiler/ir"
)

// Induction is a basic induction variable: a phi of a loop's head to which each iteration adds an invariant step.
type Induction struct{ Start, Step, Next *ir.Value }

// Induction matches an induction variable of a loop that has one way in.
func (a *Invariance) Induction(l *Loop, phi *ir.Value) (Induction, bool) {
	if phi.Op != ir.OpPhi || phi.Block != l.Head {
		return Induction{}, false
	}
	back := l.Head.PredIndex(l.Latch)
	next := phi.Args[back]
	self := slices.Index(next.Args, phi)
	if next.Op != ir.OpAdd || self < 0 {
		return Induction{}, false
	}
	step := next.Args[1-self]
	return Induction{Start: phi.Args[1-back], Step: step, Next: next}, a.IsInvariant(l, step)
}

// ExitTest is the only way out of a loop: in every iteration, an induction variable is compared with an invariant limit.
type ExitTest struct {
	Induction
	Block *ir.Block
	// Op holds, while the loop goes on, of Value and Limit, or of Limit and Value if the loop counts Down.
	Op   ir.Op
	Down bool
	// Value is the variable's phi or its next value, perhaps extended.
	Value, Limit *ir.Value
}

// ExitTest matches a loop whose iterations can be counted before it starts.
func (a *Invariance) ExitTest(l *Loop) (*ExitTest, bool) {
	exits := a.loops.Exits(l)
	if !l.HasOneEntry() || len(exits) != 1 {
		return nil, false
	}
	exit := exits[0]
	if exit.Exit != ir.If || !a.loops.Dominates(exit, l.Latch) || exit.Control.Op.Class() != ir.IntComparison {
		return nil, false
	}
	t := &ExitTest{Block: exit, Op: exit.Control.Op, Value: exit.Control.Args[0], Limit: exit.Control.Args[1]}
	if leavesIfTrue := !a.loops.Contains(l, exit.Succs[0]); leavesIfTrue {
		t.Op, _ = t.Op.Inverse()
		t.Value, t.Limit = t.Limit, t.Value
	}
	t.Down = a.IsInvariant(l, t.Value)
	if t.Down {
		t.Value, t.Limit = t.Limit, t.Value
	}
	return t, t.Op != ir.OpEq && a.IsInvariant(l, t.Limit) && t.findInduction(a, l)
}

// Narrow returns the tested value without its extension.
func (t *ExitTest) Narrow() *ir.Value {
	if t.Value.IsExtension() {
		return t.Value.Args[0]
	}
	return t.Value
}

func (t *ExitTest) findInduction(a *Invariance, l *Loop) bool {
	tested, back := t.Narrow(), l.Head.PredIndex(l.Latch)
	phis := l.Head.Phis()
	i := slices.IndexFunc(phis, func(phi *ir.Value) bool { return phi == tested || phi.Args[back] == tested })
	if i < 0 || tested.Type.Bits < 32 {
		return false
	}
	induction, ok := a.Induction(l, phis[i])
	if !ok {
		return false
	}
	t.Induction = induction
	if t.Op == ir.OpNe {
		t.Down = t.Step.IsConst() && t.Step.Signed() < 0
	}
	switch t.Value.Op {
	case ir.OpSExt:
		return t.Next.Flags&ir.NoSignedWrap != 0
	case ir.OpZExt:
		// If it wraps round, it is only further below the limit.
		return !t.Down && t.Op != ir.OpNe
	default:
		return true
	}
}
