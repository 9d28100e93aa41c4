package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// dropped is what a rewriter returns for an instruction with no result that it has replaced.
var dropped = new(ir.Value)

// rewrite offers each instruction to visit, definitions before uses except at
// phis. visit returns nil to keep the instruction, or else what takes its
// place, which it may build with b, control flow included. If b has a Fold, it
// applies to kept instructions too. rewrite reports whether any was replaced.
func rewrite(b *ir.Builder, visit func(v *ir.Value) *ir.Value) bool {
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
			if w != v && w != dropped {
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

func phisFirst(x, y *ir.Value) int {
	return int(min(x.Op, ir.OpPhi+1)) - int(min(y.Op, ir.OpPhi+1))
}

// contains reports whether any instruction satisfies match. Passes use it to
// avoid a rewrite that would find nothing.
func contains(f *ir.Body, match func(*ir.Value) bool) bool {
	for v := range f.Values {
		if match(v) {
			return true
		}
	}
	return false
}

// rewriteOps is rewrite, with folding, of the instructions that have one of ops.
func rewriteOps(f *ir.Body, visit func(b *ir.Builder, v *ir.Value) *ir.Value, ops ...ir.Op) bool {
	wanted := func(v *ir.Value) bool { return slices.Contains(ops, v.Op) }
	if !contains(f, wanted) {
		return false
	}
	b := foldingBuilder(f)
	return rewrite(b, func(v *ir.Value) *ir.Value {
		if !wanted(v) {
			return nil
		}
		return visit(b, v)
	})
}

// duplicate returns a copy of v with other arguments, in no block.
func duplicate(f *ir.Body, v *ir.Value, t ir.Type, args ...*ir.Value) *ir.Value {
	w := f.NewValue(v.Op, t, args...)
	w.Flags, w.Align, w.Int, w.Aux, w.Pos = v.Flags, v.Align, v.Int, v.Aux, v.Pos
	return w
}

// newPhi adds a phi to the start of block.
func newPhi(f *ir.Body, block *ir.Block, t ir.Type, args ...*ir.Value) *ir.Value {
	phi := f.NewValue(ir.OpPhi, t, args...)
	block.Prepend(phi)
	return phi
}

// mergeResults returns, at the start of b's block, the value that each
// predecessor brought. A vector merges lane by lane, so that phis stay scalar.
func mergeResults(b *ir.Builder, results [][]*ir.Value) *ir.Value {
	lanes := make([]*ir.Value, len(results[0]))
	for lane := range lanes {
		lanes[lane] = newPhi(b.Body, b.Block, results[0][lane].Type)
		for _, r := range results {
			lanes[lane].Args = append(lanes[lane].Args, r[lane])
		}
	}
	return b.Construct(lanes...)
}

// choose is Builder.Choose with a phi in place of a variable. For Void it returns dropped.
func choose(b *ir.Builder, cond *ir.Value, t ir.Type, then, otherwise func() *ir.Value) *ir.Value {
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
		return dropped
	}
	return mergeResults(b, results)
}

// repeat emits a loop that carries one value from start. step returns the next
// value, and whether to go round again. repeat returns the last next value.
func repeat(b *ir.Builder, start *ir.Value, step func(v *ir.Value) (next, again *ir.Value)) *ir.Value {
	head, done := b.NewBlock(), b.NewBlock()
	b.Start(head)
	phi := newPhi(b.Body, head, start.Type, start)
	next, again := step(phi)
	phi.Args = append(phi.Args, next)
	b.Branch(again, head, done)
	b.Start(done)
	return next
}

func int32Const(b *ir.Builder, n int) *ir.Value { return b.Int(ir.I32, int64(n)) }
