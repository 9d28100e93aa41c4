package ir

import "slices"

// Order sorts the blocks into reverse postorder, and drops those that the entry
// does not reach. It reports whether it dropped any.
func (f *Body) Order() bool {
	type frame struct {
		b    *Block
		left int
	}
	seen := make([]bool, f.NumBlocks())
	order := make([]*Block, 0, len(f.Blocks))
	seen[f.Entry().ID] = true
	stack := []frame{{f.Entry(), len(f.Entry().Succs)}}
	for len(stack) > 0 {
		top := &stack[len(stack)-1]
		if top.left == 0 {
			order = append(order, top.b)
			stack = stack[:len(stack)-1]
			continue
		}
		top.left--
		if s := top.b.Succs[top.left]; !seen[s.ID] {
			seen[s.ID] = true
			stack = append(stack, frame{s, len(s.Succs)})
		}
	}
	for _, b := range f.Blocks {
		for _, s := range b.Succs {
			if !seen[b.ID] && seen[s.ID] {
				s.RemovePred(b)
			}
		}
	}
	slices.Reverse(order)
	dropped := len(order) < len(f.Blocks)
	f.Blocks = order
	return dropped
}

// Dominators is the dominator tree of a body.
type Dominators struct {
	nodes []domNode
}

type domNode struct {
	parent      *Block
	children    []*Block
	rank        int32 // in reverse postorder
	enter, size int32 // in a preorder walk of the tree
}

// Dominators orders the blocks and computes their tree, by the iteration of
// Cooper, Harvey and Kennedy.
func (f *Body) Dominators() *Dominators {
	f.Order()
	d := &Dominators{make([]domNode, f.NumBlocks())}
	for i, b := range f.Blocks {
		d.nodes[b.ID].rank = int32(i)
	}
	entry, rest := f.Entry(), f.Blocks[1:]
	walk := climber{Dominators: d, passed: make([]int32, f.NumBlocks())}
	for changed := true; changed; {
		changed = false
		for _, b := range rest {
			var parent *Block
			walk.round++
			for _, p := range slices.Backward(b.Preds) {
				if p == entry || d.Parent(p) != nil {
					parent = walk.common(parent, p)
				}
			}
			if d.Parent(b) != parent {
				d.nodes[b.ID].parent, changed = parent, true
			}
		}
	}
	for _, b := range slices.Backward(rest) {
		d.nodes[d.Parent(b).ID].size += d.nodes[b.ID].size + 1
	}
	next := make([]int32, f.NumBlocks())
	for _, b := range rest {
		node, id := &d.nodes[b.ID], d.Parent(b).ID
		d.nodes[id].children = append(d.nodes[id].children, b)
		node.enter = d.nodes[id].enter + 1 + next[id]
		next[id] += node.size + 1
	}
	return d
}

// climber finds the common dominator of many blocks, passing each block of the tree once in a round.
type climber struct {
	*Dominators
	passed []int32
	round  int32
}

// common returns the nearest dominator of b and a, which is nil or what the round's last call returned.
func (c *climber) common(a, b *Block) *Block {
	if a == nil {
		return b
	}
	for a != b && c.passed[b.ID] != c.round {
		if c.Rank(a) > c.Rank(b) {
			c.passed[a.ID], a = c.round, c.Parent(a)
		} else {
			c.passed[b.ID], b = c.round, c.Parent(b)
		}
	}
	return a
}

// Common returns the nearest block that dominates both a and b.
func (d *Dominators) Common(a, b *Block) *Block {
	for !d.Dominates(a, b) {
		a = d.Parent(a)
	}
	return a
}

// Parent returns b's immediate dominator, which is nil for the entry.
func (d *Dominators) Parent(b *Block) *Block { return d.nodes[b.ID].parent }

// Children returns the blocks whose Parent is b, in reverse postorder.
func (d *Dominators) Children(b *Block) []*Block { return d.nodes[b.ID].children }

// Rank returns b's place in reverse postorder.
func (d *Dominators) Rank(b *Block) int { return int(d.nodes[b.ID].rank) }

// Dominates reports whether every path to b goes through a, which may be b.
func (d *Dominators) Dominates(a, b *Block) bool {
	outer, enter := &d.nodes[a.ID], d.nodes[b.ID].enter
	return outer.enter <= enter && enter <= outer.enter+outer.size
}
