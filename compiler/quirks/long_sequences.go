package quirks

import (
	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
	"scoria/compiler/spirv/spv"
)

// maxJoins is how many constructs in a row get a way round them.
const maxJoins = 6

// LongSequences serves a driver that searches a loop breadth first, and visits a block once for each shortest path
// to it. Every conditional doubles those. A shorter way round some of them, which is never taken, leaves one again.
//
//	for (…) { if (a) …; if (b) …; … }    →   for (…) { if (groups != 0) { if (a) …; if (b) …; } … }
func LongSequences(k *lower.Kernel) bool {
	s := shortener{Kernel: k, added: map[*ir.Block]*ir.Block{}}
	blocks := k.Body.Blocks
	s.sequence(k.Body.Entry(), false)
	if len(s.added) == 0 {
		return false
	}
	k.Body.Blocks = nil
	for _, b := range blocks {
		for ; b != nil; b = s.added[b] {
			k.Body.Blocks = append(k.Body.Blocks, b)
		}
	}
	registers := rewrite.RegistersOf(k.Body)
	registers.DemoteUndominated(k.Body)
	return true
}

type shortener struct {
	*lower.Kernel
	// added has the new block that comes after a block.
	added map[*ir.Block]*ir.Block
}

// sequence goes through the constructs that follow each other from b, and returns how many have no way round them.
func (s shortener) sequence(b *ir.Block, inLoop bool) (joins int) {
	if isExitTest := b.Exit == ir.If && b.Merge == nil; isExitTest {
		b = b.Succs[1]
	}
	first := b
	for header := headerAt(b); header != nil; header = headerAt(b) {
		inner := 0
		for _, arm := range header.Succs {
			if arm != header.Merge {
				inner = max(inner, s.sequence(arm, inLoop || header.Continue != nil))
			}
		}
		joins, b = joins+1+inner, header.Merge
		if inLoop && joins >= maxJoins && b.Exit != ir.Unreachable {
			b = s.bypass(first, b)
			first, joins = b, 0
		}
	}
	return joins
}

// headerAt returns the header of the construct that begins where b ends, or nil.
func headerAt(b *ir.Block) *ir.Block {
	switch {
	case b.Merge != nil:
		return b
	case b.Exit == ir.Jump && b.Succs[0].Continue != nil:
		return b.Succs[0]
	}
	return nil
}

// bypass puts all between the end of first and the start of last in a selection, and returns its merge block.
func (s shortener) bypass(first, last *ir.Block) *ir.Block {
	inside, after := s.detachExit(first), s.detachExit(last)
	for _, v := range last.Values {
		after.Append(v)
	}
	last.Values = nil
	last.JumpTo(after)

	b := ir.NewBuilder(s.Body)
	b.Block = first
	first.Control = b.BinaryInt(ir.OpNe, s.BuiltIn(b, spv.BuiltInNumWorkgroups, 0), 0)
	first.Exit, first.Merge = ir.If, after
	first.AddSucc(inside)
	first.AddSucc(after)
	return after
}

func (s shortener) detachExit(b *ir.Block) *ir.Block {
	next := s.Body.NewBlock()
	b.MoveExit(next)
	next.Merge, b.Merge, s.added[b] = b.Merge, nil, next
	return next
}
