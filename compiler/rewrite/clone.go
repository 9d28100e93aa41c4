package rewrite

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// Cloner copies a region of reducible code, folding as it goes. It leaves out
// the blocks that folded branches no longer reach.
type Cloner struct {
	B *ir.Builder
	// Values maps the IDs of source values to their copies. One that has no copy
	// stands for itself, unless it is a leaf of another body.
	Values []*ir.Value
	// Leave is asked about each edge; it returns where the copy's edge goes, or
	// nil for an edge inside the region.
	Leave func(to *ir.Block) *ir.Block
	// returned is told of each return, with b at its place.
	returned func(result *ir.Value)

	blocks map[*ir.Block]*ir.Block
	edges  []clonedEdge
}

// clonedEdge is an edge of the source and the copy's edge that stands for it.
type clonedEdge struct{ from, to, toCopy *ir.Block }

// Value returns what stands for v in the copy.
func (c *Cloner) Value(v *ir.Value) *ir.Value {
	switch {
	case v.Op == ir.OpConst:
		return c.B.Const(v.Type, v.Int)
	case v.Op == ir.OpGlobal:
		return c.B.Address(v.Aux.(*ir.Global))
	case c.Values[v.ID] != nil:
		return c.Values[v.ID]
	}
	return v
}

// Grow makes room to copy from b's own body, as it is now.
func (c *Cloner) Grow() {
	c.Values = append(c.Values, make([]*ir.Value, c.B.NumValues()-len(c.Values))...)
}

// Forget makes the values of blocks stand for themselves again.
func (c *Cloner) Forget(blocks []*ir.Block) {
	for _, b := range blocks {
		for _, v := range b.Values {
			c.Values[v.ID] = nil
		}
	}
}

// Region copies blocks, which are in reverse postorder. The first continues b's
// block, and the caller has given its phis values.
func (c *Cloner) Region(blocks []*ir.Block) {
	c.edges = c.edges[:0]
	if len(blocks) > 1 {
		c.blocks = make(map[*ir.Block]*ir.Block, len(blocks))
	}
	arrivals := map[*ir.Block]*ir.Block{} // a block's last predecessor to be copied
	done := map[*ir.Block]bool{}
	for i, block := range blocks {
		done[block] = true
		if i > 0 {
			if c.B.Block = c.blocks[block]; c.B.Block == nil {
				continue
			}
			c.B.Block.Unroll = block.Unroll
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
			phi.Args = append(phi.Args, c.Value(e.to.Values[i].Args[from]))
		}
	}
}

func (c *Cloner) phis(block, arrival *ir.Block, done map[*ir.Block]bool) {
	single := len(c.B.Block.Preds) == 1
	for _, p := range block.Preds {
		single = single && done[p] && p != block
	}
	from := block.PredIndex(arrival)
	for _, phi := range block.Phis() {
		if single {
			c.Values[phi.ID] = c.Value(phi.Args[from])
		} else {
			c.Values[phi.ID] = c.B.Block.Append(c.B.NewValue(ir.OpPhi, phi.Type))
		}
	}
}

func (c *Cloner) instruction(v *ir.Value) {
	if v.Op == ir.OpAlloca {
		c.Values[v.ID] = c.B.Alloca(int(v.Int), int(v.Align))
		c.Values[v.ID].Aux = v.Aux
		return
	}
	w := Duplicate(c.B.Body, v, v.Type, v.Args...)
	for i, a := range w.Args {
		w.Args[i] = c.Value(a)
	}
	c.Values[v.ID] = c.B.Insert(w)
}

func (c *Cloner) ending(block *ir.Block) {
	var control *ir.Value
	if block.Control != nil {
		control = c.Value(block.Control)
	}
	from := c.B.Block
	switch taken := analysis.TakenBranch(block, control); {
	case taken != nil:
		c.B.Jump(c.edge(block, taken))
	case block.Exit == ir.If:
		c.B.Branch(control, c.edge(block, block.Succs[0]), c.edge(block, block.Succs[1]))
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
		c.B.Unreachable()
	}
}

// edge records an edge and returns the block that its copy leads to.
func (c *Cloner) edge(from, to *ir.Block) *ir.Block {
	toCopy := c.Leave(to)
	if toCopy == nil {
		if toCopy = c.blocks[to]; toCopy == nil {
			toCopy = c.B.NewBlock()
			c.blocks[to] = toCopy
		}
	}
	c.edges = append(c.edges, clonedEdge{from, to, toCopy})
	return toCopy
}
