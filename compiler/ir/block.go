package ir

import "slices"

// Block is a basic block. Two blocks are joined by at most one edge.
type Block struct {
	ID     int32
	Exit   Exit
	Values []*Value // phis first
	// Control is the condition, the selector or the result, if any.
	Control      *Value
	Succs, Preds []*Block
	Cases        []Case

	// Unroll is the hint of the loop that this block heads: a factor, UnrollNever
	// or UnrollFully. It is 0 for none.
	Unroll int

	// Merge and Continue are as in SPIR-V, once control flow is structured.
	Merge, Continue *Block
}

// The unroll hints that are not factors.
const (
	UnrollFully = -1
	UnrollNever = 1
)

// Exit says how a block ends.
type Exit uint8

// The ways for a block to end.
const (
	Open   Exit = iota // still being built
	Jump               // to Succs[0]
	If                 // to Succs[0] if Control, else to Succs[1]
	Switch             // to the case that equals Control, else to Succs[0]
	Return
	Unreachable
)

// Case sends one value of a Switch to a successor.
type Case struct {
	Value  uint64
	Target *Block
}

// Phis returns the phis at the start of b.
func (b *Block) Phis() []*Value {
	n := 0
	for n < len(b.Values) && b.Values[n].Op == OpPhi {
		n++
	}
	return b.Values[:n]
}

// Append adds v to the end of b.
func (b *Block) Append(v *Value) *Value {
	v.Block = b
	b.Values = append(b.Values, v)
	return v
}

// Prepend adds values to the start of b.
func (b *Block) Prepend(values ...*Value) {
	for _, v := range values {
		v.Block = b
	}
	b.Values = slices.Insert(b.Values, 0, values...)
}

// PredIndex returns the place of p among b's predecessors, which is also the
// place of its argument in b's phis.
func (b *Block) PredIndex(p *Block) int { return slices.Index(b.Preds, p) }

// AddSucc adds an edge from b to s. The caller extends the phis of s.
func (b *Block) AddSucc(s *Block) {
	b.Succs = append(b.Succs, s)
	s.Preds = append(s.Preds, b)
}

// JumpTo ends b, which has no successors, with a jump.
func (b *Block) JumpTo(s *Block) {
	b.Exit, b.Control, b.Cases = Jump, nil, nil
	b.AddSucc(s)
}

// RemovePred forgets the edge from p, with its phi arguments. It leaves p.Succs alone.
func (b *Block) RemovePred(p *Block) {
	i := b.PredIndex(p)
	b.Preds = slices.Delete(b.Preds, i, i+1)
	for _, phi := range b.Phis() {
		phi.Args = slices.Delete(phi.Args, i, i+1)
	}
}

// ReplaceSucc makes b's edge to from lead to to, which must not be a successor
// yet. It leaves the predecessor lists alone.
func (b *Block) ReplaceSucc(from, to *Block) {
	b.Succs[slices.Index(b.Succs, from)] = to
	for i := range b.Cases {
		if b.Cases[i].Target == from {
			b.Cases[i].Target = to
		}
	}
}

// MoveExit gives b's ending and successors to the open block to, and leaves b open.
func (b *Block) MoveExit(to *Block) {
	to.Exit, to.Control, to.Succs, to.Cases = b.Exit, b.Control, b.Succs, b.Cases
	b.Exit, b.Control, b.Succs, b.Cases = Open, nil, nil, nil
	for _, s := range to.Succs {
		s.Preds[s.PredIndex(b)] = to
	}
}

// SplitEdge puts a new block on the edge from p to s, and returns it.
func (f *Body) SplitEdge(p, s *Block) *Block {
	mid := f.NewBlock()
	mid.Exit, mid.Preds, mid.Succs = Jump, []*Block{p}, []*Block{s}
	p.ReplaceSucc(s, mid)
	s.Preds[s.PredIndex(p)] = mid
	return mid
}
