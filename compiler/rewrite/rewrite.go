package rewrite

import (
	"slices"

	"scoria/compiler/ir"
)

// Dropped is what a visitor returns for an instruction with no result that it has replaced.
var Dropped = new(ir.Value)

// Each offers each instruction to visit, definitions before uses except at
// phis. visit returns nil to keep the instruction, or else what takes its
// place, which it may build with b, control flow included. If b has a Fold, it
// applies to kept instructions too. Each reports whether any was replaced.
func Each(b *ir.Builder, visit func(v *ir.Value) *ir.Value) bool {
	b.Order()
	changed := false
	var pending []*ir.Value
	for _, block := range b.Blocks {
		phis := len(block.Phis())
		pending = append(pending[:0], block.Values...)
		ending := *block
		block.Values, block.Exit, block.Succs, block.Cases = block.Values[:0], ir.Open, nil, nil
		b.Block = block
		for i, v := range pending {
			v.ResolveArgs()
			b.Pos = v.Pos
			w := visit(v)
			if w == nil && v.Op == ir.OpAlloca {
				w = b.Entry().Append(v)
			} else if w == nil {
				w = b.Insert(v)
			}
			if w != v && w != Dropped {
				v.ReplaceWith(w)
			}
			changed = changed || w != v
			if i == phis-1 && len(block.Phis()) < len(block.Values) {
				slices.SortStableFunc(block.Values, phisFirst)
			}
		}
		last := b.Block
		last.Exit, last.Control, last.Succs, last.Cases = ending.Exit, ending.Control, ending.Succs, ending.Cases
		if last != block {
			for _, s := range last.Succs {
				s.Preds[s.PredIndex(block)] = last
			}
		}
	}
	b.Settle()
	return changed
}

// Ops is Each, with folding, of the instructions that have one of ops.
func Ops(f *ir.Body, visit func(b *ir.Builder, v *ir.Value) *ir.Value, ops ...ir.Op) bool {
	wanted := func(v *ir.Value) bool { return slices.Contains(ops, v.Op) }
	if !f.Contains(wanted) {
		return false
	}
	b := Folding(f)
	return Each(b, func(v *ir.Value) *ir.Value {
		if !wanted(v) {
			return nil
		}
		return visit(b, v)
	})
}

// Duplicate returns a copy of v with other arguments, in no block.
func Duplicate(f *ir.Body, v *ir.Value, t ir.Type, args ...*ir.Value) *ir.Value {
	w := f.NewValue(v.Op, t, args...)
	w.Flags, w.Align, w.Int, w.Aux, w.Pos = v.Flags, v.Align, v.Int, v.Aux, v.Pos
	return w
}

// NewPhi adds a phi to the start of block.
func NewPhi(f *ir.Body, block *ir.Block, t ir.Type, args ...*ir.Value) *ir.Value {
	phi := f.NewValue(ir.OpPhi, t, args...)
	block.Prepend(phi)
	return phi
}

// mergeResults returns, at the start of b's block, the value that each
// predecessor brought. A vector merges lane by lane, so that phis stay scalar.
func mergeResults(b *ir.Builder, results [][]*ir.Value) *ir.Value {
	lanes := make([]*ir.Value, len(results[0]))
	for lane := range lanes {
		lanes[lane] = NewPhi(b.Body, b.Block, results[0][lane].Type)
		for _, r := range results {
			lanes[lane].Args = append(lanes[lane].Args, r[lane])
		}
	}
	return b.Construct(lanes...)
}

// Choose is Builder.Choose with a phi in place of a variable. For Void it returns Dropped.
func Choose(b *ir.Builder, cond *ir.Value, t ir.Type, then, otherwise func() *ir.Value) *ir.Value {
	var results [][]*ir.Value
	side := func(build func() *ir.Value) func() {
		return func() {
			if v := build(); t != ir.Void {
				results = append(results, b.Lanes(v))
			}
		}
	}
	b.If(cond, side(then), side(otherwise))
	if t == ir.Void {
		return Dropped
	}
	return mergeResults(b, results)
}

// Repeat emits a loop that carries one value from start. step returns the next
// value, and whether to go round again. Repeat returns the last next value.
func Repeat(b *ir.Builder, start *ir.Value, step func(v *ir.Value) (next, again *ir.Value)) *ir.Value {
	head, done := b.NewBlock(), b.NewBlock()
	b.Start(head)
	phi := NewPhi(b.Body, head, start.Type, start)
	next, again := step(phi)
	phi.Args = append(phi.Args, next)
	b.Branch(again, head, done)
	b.Start(done)
	return next
}

func phisFirst(x, y *ir.Value) int {
	rank := func(v *ir.Value) int {
		if v.Op == ir.OpPhi {
			return 0
		}
		return 1
	}
	return rank(x) - rank(y)
}
