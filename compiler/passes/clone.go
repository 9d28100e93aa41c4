package passes

import "scoria/compiler/ir"

// cloner copies a region of reducible code, folding as it goes. It leaves out
// the blocks that folded branches no longer reach.
type cloner struct {
	b *ir.Builder
	// values maps the IDs of source values to their copies. One that has no copy
	// stands for itself, unless it is a leaf of another body.
	values []*ir.Value
	// leave is asked about each edge; it returns where the copy's edge goes, or
	// nil for an edge inside the region.
	leave func(to *ir.Block) *ir.Block
	// returned is told of each return, with b at its place.
	returned func(result *ir.Value)

	blocks map[*ir.Block]*ir.Block
	edges  []clonedEdge
}

// clonedEdge is an edge of the source and the copy's edge that stands for it.
type clonedEdge struct{ from, to, toCopy *ir.Block }

func (c *cloner) value(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpConst:
		return c.b.Const(v.Type, v.Int)
	case v.Op == ir.OpGlobal:
		return c.b.Address(v.Aux.(*ir.Global))
	case c.values[v.ID] != nil:
		return c.values[v.ID]
	}
	return v
}

// grow makes room to copy from b's own body, as it is now.
func (c *cloner) grow() {
	c.values = append(c.values, make([]*ir.Value, c.b.NumValues()-len(c.values))...)
}

// forget makes the values of blocks stand for themselves again.
func (c *cloner) forget(blocks []*ir.Block) {
	for _, b := range blocks {
		for _, v := range b.Values {
			c.values[v.ID] = nil
		}
	}
}

// region copies blocks, which are in reverse postorder. The first continues b's
// block, and the caller has given its phis values.
func (c *cloner) region(blocks []*ir.Block) {
	c.edges = c.edges[:0]
	if len(blocks) > 1 {
		c.blocks = make(map[*ir.Block]*ir.Block, len(blocks))
	}
	arrivals := map[*ir.Block]*ir.Block{} // a block's last predecessor to be copied
	done := map[*ir.Block]bool{}
	for i, block := range blocks {
		done[block] = true
		if i > 0 {
			if c.b.Block = c.blocks[block]; c.b.Block == nil {
				continue
			}
			c.b.Block.Unroll = block.Unroll
			c.phis(block, arrivals[block], done)
		}
		for _, v := range block.Values[len(block.Phis()):] {
			c.instruction(v)
		}
		first := len(c.edges)
		c.ending(block)
		for _, e := range c.edges[first:] {
			arrivals[e.to] = block
		}
	}
	// Edges were added to each block's Preds in this order, so phi arguments follow it too.
	for _, e := range c.edges {
		from := e.to.PredIndex(e.from)
		for i, phi := range e.toCopy.Phis() {
			phi.Args = append(phi.Args, c.value(e.to.Values[i].Args[from]))
		}
	}
}

func (c *cloner) phis(block, arrival *ir.Block, done map[*ir.Block]bool) {
	single := len(c.b.Block.Preds) == 1
	for _, p := range block.Preds {
		single = single && done[p] && p != block
	}
	from := block.PredIndex(arrival)
	for _, phi := range block.Phis() {
		if single {
			c.values[phi.ID] = c.value(phi.Args[from])
		} else {
			c.values[phi.ID] = c.b.Block.Append(c.b.NewValue(ir.OpPhi, phi.Type))
		}
	}
}

func (c *cloner) instruction(v *ir.Value) {
	if v.Op == ir.OpAlloca {
		c.values[v.ID] = c.b.Alloca(int(v.Int), int(v.Align))
		return
	}
	w := duplicate(c.b.Body, v, v.Type, v.Args...)
	for i, a := range w.Args {
		w.Args[i] = c.value(a)
	}
	c.values[v.ID] = c.b.Insert(w)
}

func (c *cloner) ending(block *ir.Block) {
	var control *ir.Value
	if block.Control != nil {
		control = c.value(block.Control)
	}
	from := c.b.Block
	switch taken := takenBranch(block, control); {
	case taken != nil:
		c.b.Jump(c.edge(block, taken))
	case block.Exit == ir.If:
		c.b.Branch(control, c.edge(block, block.Succs[0]), c.edge(block, block.Succs[1]))
	case block.Exit == ir.Switch:
		targets := map[*ir.Block]*ir.Block{}
		from.Exit, from.Control = ir.Switch, control
		for _, s := range block.Succs {
			targets[s] = c.edge(block, s)
			from.AddSucc(targets[s])
		}
		for _, each := range block.Cases {
			from.Cases = append(from.Cases, ir.Case{Value: each.Value, Target: targets[each.Target]})
		}
	case block.Exit == ir.Return:
		c.returned(control)
	default:
		c.b.Unreachable()
	}
}

// edge records an edge and returns the block that its copy leads to.
func (c *cloner) edge(from, to *ir.Block) *ir.Block {
	toCopy := c.leave(to)
	if toCopy == nil {
		if toCopy = c.blocks[to]; toCopy == nil {
			toCopy = c.b.NewBlock()
			c.blocks[to] = toCopy
		}
	}
	c.edges = append(c.edges, clonedEdge{from, to, toCopy})
	return toCopy
}
