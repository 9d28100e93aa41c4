package analysis

import (
	"slices"

	"scoria/compiler/ir"
)

// LoopHeads marks the targets of back edges. The blocks are in reverse postorder.
func LoopHeads(f *ir.Body) []bool {
	seen, heads := make([]bool, f.NumBlocks()), make([]bool, f.NumBlocks())
	for _, b := range f.Blocks {
		seen[b.ID] = true
		for _, s := range b.Succs {
			heads[s.ID] = heads[s.ID] || seen[s.ID]
		}
	}
	return heads
}

// Loop is a natural loop with one back edge.
type Loop struct {
	Head, Latch *ir.Block
	Parent      *Loop
	Blocks      []*ir.Block // in reverse postorder, with those of inner loops
	depth       int
	IsInnermost bool
}

// Level is the number of loops around l's body. A nil loop stands for the whole function.
func (l *Loop) Level() int {
	if l == nil {
		return 0
	}
	return l.depth
}

// commonLoop returns the innermost loop that is, or is around, both a and b.
func commonLoop(a, b *Loop) *Loop {
	for a != b {
		if a.Level() > b.Level() {
			a = a.Parent
		} else {
			b = b.Parent
		}
	}
	return a
}

// Has reports whether any instruction of l satisfies match.
func (l *Loop) Has(match func(*ir.Value) bool) bool {
	return slices.ContainsFunc(l.Blocks, func(b *ir.Block) bool { return slices.ContainsFunc(b.Values, match) })
}

// HasOneEntry reports whether only one edge leads into l.
func (l *Loop) HasOneEntry() bool { return len(l.Head.Preds) == 2 }

// Preheader puts a new block on the only edge into l, and returns it.
func (l *Loop) Preheader(f *ir.Body) *ir.Block {
	return f.SplitEdge(l.Head.Preds[1-l.Head.PredIndex(l.Latch)], l.Head)
}

// Loops is the loops of a reducible body.
type Loops struct {
	*ir.Dominators
	All       []*Loop // each before the loops around it
	innermost []*Loop // by block ID
}

// FindLoops finds the natural loops of f. It first gives each a single latch, which may add blocks.
func FindLoops(f *ir.Body) *Loops {
	dom := f.Dominators()
	if mergeLatches(f, dom) {
		dom = f.Dominators()
	}
	loops := &Loops{Dominators: dom, innermost: make([]*Loop, f.NumBlocks())}
	for _, head := range slices.Backward(f.Blocks) {
		if i := slices.IndexFunc(head.Preds, func(p *ir.Block) bool { return dom.Dominates(head, p) }); i >= 0 {
			loops.discover(&Loop{Head: head, Latch: head.Preds[i], IsInnermost: true})
		}
	}
	for _, l := range slices.Backward(loops.All) {
		l.depth = l.Parent.Level() + 1
	}
	for _, b := range f.Blocks {
		for l := loops.Of(b); l != nil; l = l.Parent {
			l.Blocks = append(l.Blocks, b)
		}
	}
	return loops
}

// discover walks back from l's latch to its head. Inner loops are already known.
func (loops *Loops) discover(l *Loop) {
	loops.All = append(loops.All, l)
	loops.innermost[l.Head.ID] = l
	for work := []*ir.Block{l.Latch}; len(work) > 0; {
		b := work[len(work)-1]
		work = work[:len(work)-1]
		inner := loops.innermost[b.ID]
		if inner == nil {
			loops.innermost[b.ID] = l
			work = append(work, b.Preds...)
			continue
		}
		for inner.Parent != nil {
			inner = inner.Parent
		}
		if inner != l {
			inner.Parent, l.IsInnermost = l, false
			work = append(work, inner.Head.Preds...)
		}
	}
}

// Of returns the innermost loop around b, or nil.
func (loops *Loops) Of(b *ir.Block) *Loop {
	if int(b.ID) >= len(loops.innermost) {
		return nil
	}
	return loops.innermost[b.ID]
}

// Contains reports whether b is in l. A nil loop stands for the whole body.
func (loops *Loops) Contains(l *Loop, b *ir.Block) bool {
	for around := loops.Of(b); around != l; around = around.Parent {
		if around == nil {
			return false
		}
	}
	return true
}

// Leaves reports whether b has an edge out of l.
func (loops *Loops) Leaves(l *Loop, b *ir.Block) bool {
	return slices.ContainsFunc(b.Succs, func(s *ir.Block) bool { return !loops.Contains(l, s) })
}

// Exits returns the blocks that leave l.
func (loops *Loops) Exits(l *Loop) []*ir.Block {
	return slices.DeleteFunc(slices.Clone(l.Blocks), func(b *ir.Block) bool { return !loops.Leaves(l, b) })
}

// IsOutside reports whether v is computed before l, if l uses it.
func (loops *Loops) IsOutside(l *Loop, v *ir.Value) bool {
	return v.Block == nil || !loops.Contains(l, v.Block)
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
