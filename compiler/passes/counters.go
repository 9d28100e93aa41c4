package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// counter is a phi of a loop's head to which each iteration adds the same step.
type counter struct{ start, step, next *ir.Value }

const steadyDepth = 6

// counter matches a counter of a loop that has one way in.
func (forest *loopForest) counter(l *loop, phi *ir.Value) (counter, bool) {
	if phi.Op != ir.OpPhi || phi.Block != l.head {
		return counter{}, false
	}
	back := l.head.PredIndex(l.latch)
	next := phi.Args[back]
	if i := slices.Index(next.Args, phi); next.Op == ir.OpAdd && i >= 0 && forest.isSteady(l, next.Args[1-i], steadyDepth) {
		return counter{phi.Args[1-back], next.Args[1-i], next}, true
	}
	return counter{}, false
}

// isSteady reports whether v can be had before l, by copying no more than depth levels of arithmetic.
func (forest *loopForest) isSteady(l *loop, v *ir.Value, depth int) bool {
	return forest.isOutside(l, v) || depth > 0 && v.IsPure() && !isDivision(v) &&
		!slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !forest.isSteady(l, a, depth-1) })
}

// copyBefore computes a steady value with b, which is before l.
func (forest *loopForest) copyBefore(b *ir.Builder, l *loop, v *ir.Value) *ir.Value {
	if forest.isOutside(l, v) {
		return v
	}
	w := duplicate(b.Body, v, v.Type, v.Args...)
	for i, a := range w.Args {
		w.Args[i] = forest.copyBefore(b, l, a)
	}
	return b.Insert(w)
}

// countTest is the only way out of a loop: in every iteration, a counter is compared with a steady limit.
type countTest struct {
	counter
	block *ir.Block
	// op holds, while the loop goes on, of value and limit, or of limit and value if the loop counts down.
	op   ir.Op
	down bool
	// value is the counter's phi or its next value, perhaps extended.
	value, limit *ir.Value
}

func (forest *loopForest) countTest(l *loop) (*countTest, bool) {
	exits := forest.exits(l)
	if !l.hasOneEntry() || len(exits) != 1 || exits[0].Exit != ir.If || !forest.Dominates(exits[0], l.latch) {
		return nil, false
	}
	t := &countTest{block: exits[0], op: exits[0].Control.Op}
	if t.op < ir.OpEq || t.op > ir.OpSLe {
		return nil, false
	}
	t.value, t.limit = t.block.Control.Args[0], t.block.Control.Args[1]
	if !forest.contains(l, t.block.Succs[0]) {
		t.value, t.limit, t.op = t.limit, t.value, inverses[t.op]
	}
	if t.down = forest.isSteady(l, t.value, steadyDepth); t.down {
		t.value, t.limit = t.limit, t.value
	}
	return t, t.op != ir.OpEq && forest.isSteady(l, t.limit, steadyDepth) && t.findCounter(forest, l)
}

// narrow returns the tested value without its extension.
func (t *countTest) narrow() *ir.Value {
	if isExtension(t.value) {
		return t.value.Args[0]
	}
	return t.value
}

func (t *countTest) findCounter(forest *loopForest, l *loop) bool {
	tested, back := t.narrow(), l.head.PredIndex(l.latch)
	phis := l.head.Phis()
	i := slices.IndexFunc(phis, func(phi *ir.Value) bool { return phi == tested || phi.Args[back] == tested })
	if i < 0 || tested.Type.Bits < 32 {
		return false
	}
	var ok bool
	if t.counter, ok = forest.counter(l, phis[i]); !ok {
		return false
	}
	if t.op == ir.OpNe {
		t.down = t.step.IsConst() && t.step.Signed() < 0
	}
	switch t.value.Op {
	case ir.OpSExt:
		return t.next.Flags&ir.NoSignedWrap != 0
	case ir.OpZExt:
		// If it wraps round, it is only further below the limit.
		return !t.down && t.op != ir.OpNe
	default:
		return true
	}
}

// span computes, before the loop, two unsigned numbers: the test holds in every iteration k with k*step < distance.
func (t *countTest) span(b *ir.Builder, forest *loopForest, l *loop) (distance, step *ir.Value) {
	extend := func(v *ir.Value) *ir.Value { return b.Resize(v, t.value.Type, t.value.Op == ir.OpSExt) }
	first, step := t.start, forest.copyBefore(b, l, t.step)
	if t.narrow() == t.next {
		first = b.Binary(ir.OpAdd, first, step)
	}
	low, high, step := extend(first), forest.copyBefore(b, l, t.limit), extend(step)
	if t.down {
		low, high, step = high, low, b.Binary(ir.OpSub, b.Zero(step.Type), step)
	}
	return b.Select(b.Binary(t.op, low, high), b.Binary(ir.OpSub, high, low), b.Zero(low.Type)), step
}
