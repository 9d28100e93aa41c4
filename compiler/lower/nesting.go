package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// SPIR-V lets control flow nest 1,023 deep, and drivers less: beyond 80 levels lavapipe silently ignores
// conditions. A driver also nests all that follows a return. These bounds leave room for loops and for its own work.
const (
	maxNesting      = 40
	maxEarlyReturns = 12
)

// mergeReturns gives a body with many returns one block that they all jump to, and returns that. Otherwise it returns nil.
func mergeReturns(f *ir.Body) *ir.Block {
	var ends []*ir.Block
	count := 0
	for _, b := range f.Blocks {
		if len(b.Succs) > 0 {
			continue
		}
		ends = append(ends, b)
		if count++; analysis.IsBareReturn(b) {
			count += len(b.Preds) - 1
		}
	}
	if count <= maxEarlyReturns {
		return nil
	}
	exit := f.NewBlock()
	exit.Exit = ir.Return
	for _, b := range ends {
		b.JumpTo(exit)
	}
	return exit
}

// limitNesting changes the plan where it nests too deeply. A block is tall if what is placed with it nests
// beyond the bound. Tall blocks, and whatever follows them, then follow the start of their loop or
// of the body, one after the other, each under a test of the label.
func (s *structurer) limitNesting() {
	height := s.heights()
	isTall := func(b *ir.Block) bool { return height[b.ID] > maxNesting }
	if !isTall(s.f.Entry()) {
		return
	}
	moved := make([]bool, s.f.NumBlocks())
	hoisted := map[*ir.Block][]*ir.Block{}
	for _, b := range s.f.Blocks[1:] {
		if s.returnsInPlace(b) || !isTall(s.owner[b.ID]) || s.nested[b.ID] && !isTall(b) {
			continue
		}
		start := s.startAround(b)
		moved[b.ID], s.nested[b.ID] = true, false
		hoisted[start] = append(hoisted[start], b)
	}
	isMoved := func(b *ir.Block) bool { return moved[b.ID] }
	for l, list := range s.afterLoop {
		s.afterLoop[l] = slices.DeleteFunc(list, isMoved)
	}
	for _, b := range s.f.Blocks {
		s.followers[b.ID] = append(slices.DeleteFunc(s.followers[b.ID], isMoved), hoisted[b]...)
	}
}

// heights returns, by block ID, how deeply the code that is placed with each block nests.
func (s *structurer) heights() []int {
	height := make([]int, s.f.NumBlocks())
	pending, breaks := s.countJumps()
	// A follower needs a test of the label unless all the pending jumps are to it.
	follow := func(b *ir.Block, followers []*ir.Block) {
		for _, next := range followers {
			pending[b.ID] -= s.forwardEdges(next)
			height[b.ID] = max(height[b.ID], height[next.ID]+min(pending[b.ID], 1))
			pending[b.ID] += pending[next.ID]
		}
	}
	for _, b := range slices.Backward(s.f.Blocks) {
		follow(b, s.followers[b.ID])
		if l := s.loops.Of(b); l != nil && l.Head == b {
			pending[b.ID] += breaks[l]
			follow(b, s.afterLoop[l])
		}
		if !s.nested[b.ID] {
			continue
		}
		owner, levels := s.owner[b.ID], 1
		if owner.Exit == ir.Jump || owner.Exit == ir.If && s.loops.Leaves(s.loops.Of(owner), owner) {
			levels = 0
		}
		pending[owner.ID] += pending[b.ID]
		height[owner.ID] = max(height[owner.ID], height[b.ID]+levels)
	}
	return height
}

// countJumps counts the jumps to blocks that follow: by the ID of the block that makes them, or by the outermost loop that they leave.
func (s *structurer) countJumps() (within []int, breaks map[*analysis.Loop]int) {
	within, breaks = make([]int, s.f.NumBlocks()), map[*analysis.Loop]int{}
	for _, b := range s.f.Blocks {
		for _, target := range b.Succs {
			switch left := s.leftLoop(b, target); {
			case s.nested[target.ID] || s.returnsInPlace(target) || s.loops.Dominates(target, b):
			case left != nil:
				breaks[left]++
			default:
				within[b.ID]++
			}
		}
	}
	return within, breaks
}

func (s *structurer) forwardEdges(to *ir.Block) (count int) {
	for _, p := range to.Preds {
		if !s.loops.Dominates(to, p) {
			count++
		}
	}
	return count
}

// startAround returns the head of the innermost loop that has b in its body, or else the entry.
func (s *structurer) startAround(b *ir.Block) *ir.Block {
	l := s.loops.Of(b)
	if l != nil && l.Head == b {
		l = l.Parent
	}
	if l == nil {
		return s.f.Entry()
	}
	return l.Head
}
