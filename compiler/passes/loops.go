package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// loop is a natural loop with one back edge.
type loop struct {
	head, latch *ir.Block
	parent      *loop
	blocks      []*ir.Block // in reverse postorder, with those of inner loops
	depth       int
	innermost   bool
}

// level is the number of loops around l's body. A nil loop stands for the whole function.
func (l *loop) level() int {
	if l == nil {
		return 0
	}
	return l.depth
}

// commonLoop returns the innermost loop that is, or is around, both a and b.
func commonLoop(a, b *loop) *loop {
	for a != b {
		if a.level() > b.level() {
			a = a.parent
		} else {
			b = b.parent
		}
	}
	return a
}

// has reports whether any instruction of l satisfies match.
func (l *loop) has(match func(*ir.Value) bool) bool {
	return slices.ContainsFunc(l.blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, match) })
}

// hasOneEntry reports whether only one edge leads into l.
func (l *loop) hasOneEntry() bool { return len(l.head.Preds) == 2 }

// preheader puts a new block on the only edge into l, and returns it.
func (l *loop) preheader(f *ir.Body) *ir.Block {
	return f.SplitEdge(l.head.Preds[1-l.head.PredIndex(l.latch)], l.head)
}

// loopForest is the loops of a reducible body.
type loopForest struct {
	*ir.Dominators
	loops     []*loop // each before the loops around it
	innermost []*loop // by block ID
}

// findLoops gives each loop a single latch, and then finds them all.
func findLoops(f *ir.Body) *loopForest {
	dom := f.Dominators()
	if mergeLatches(f, dom) {
		dom = f.Dominators()
	}
	forest := &loopForest{Dominators: dom, innermost: make([]*loop, f.NumBlocks())}
	for _, head := range slices.Backward(f.Blocks) {
		if i := slices.IndexFunc(head.Preds, func(p *ir.Block) bool { return dom.Dominates(head, p) }); i >= 0 {
			forest.discover(&loop{head: head, latch: head.Preds[i], innermost: true})
		}
	}
	for _, l := range slices.Backward(forest.loops) {
		l.depth = l.parent.level() + 1
	}
	for _, b := range f.Blocks {
		for l := forest.of(b); l != nil; l = l.parent {
			l.blocks = append(l.blocks, b)
		}
	}
	return forest
}

// discover walks back from l's latch to its head. Inner loops are already known.
func (forest *loopForest) discover(l *loop) {
	forest.loops = append(forest.loops, l)
	forest.innermost[l.head.ID] = l
	for work := []*ir.Block{l.latch}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		inner := forest.innermost[b.ID]
		if inner == nil {
			forest.innermost[b.ID] = l
			work = append(work, b.Preds...)
			continue
		}
		for inner.parent != nil {
			inner = inner.parent
		}
		if inner != l {
			inner.parent, l.innermost = l, false
			work = append(work, inner.head.Preds...)
		}
	}
}

// of returns the innermost loop around b, or nil.
func (forest *loopForest) of(b *ir.Block) *loop {
	if int(b.ID) >= len(forest.innermost) {
		return nil
	}
	return forest.innermost[b.ID]
}

// contains reports whether b is in l. A nil loop stands for the whole body.
func (forest *loopForest) contains(l *loop, b *ir.Block) bool {
	for around := forest.of(b); around != l; around = around.parent {
		if around == nil {
			return false
		}
	}
	return true
}

// leaves reports whether b has an edge out of l.
func (forest *loopForest) leaves(l *loop, b *ir.Block) bool {
	return slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return !forest.contains(l, s) })
}

// exits returns the blocks that leave l.
func (forest *loopForest) exits(l *loop) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(l.blocks), func(b *ir.Block) bool { return !forest.leaves(l, b) })
}

// isOutside reports whether v is computed before l, if l uses it.
func (forest *loopForest) isOutside(l *loop, v *ir.Value) bool {
	return v.Block == nil || !forest.contains(l, v.Block)
}

func mergeLatches(f *ir.Body, dom *ir.Dominators) bool {
	changed := false
	for _, head := range f.Blocks {
		var latches []*ir.Block
		for _, p := range head.Preds {
			if dom.Dominates(head, p) {
				latches = append(latches, p)
			}
		}
		if len(latches) > 1 {
			funnel(f, latches, head)
			changed = true
		}
	}
	return changed
}

// funnel makes the edges from preds to target go through one new block.
func funnel(f *ir.Body, preds []*ir.Block, target *ir.Block) {
	mid := f.NewBlock()
	for _, phi := range target.Phis() {
		merged := mid.Append(f.NewValue(ir.OpPhi, phi.Type))
		for _, p := range preds {
			merged.Args = append(merged.Args, phi.Args[target.PredIndex(p)])
		}
		phi.Args = append(phi.Args, merged)
	}
	mid.JumpTo(target)
	for _, p := range preds {
		target.RemovePred(p)
		p.ReplaceSucc(target, mid)
		mid.Preds = append(mid.Preds, p)
	}
}
