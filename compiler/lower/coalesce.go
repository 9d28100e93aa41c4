package lower

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Coalesce names, like an optional pass, the care for registers that pass tests of the label.
const Coalesce = "coalesce"

// A driver cannot tell which way a test of the label goes. So it keeps what each target needs all at once, and copies
// between those places, although each work-item needs one set. Values whose lives do not overlap before the code is
// structured therefore share the register of the phi that they flow to or from.

// liveBlocksPerValue bounds the work, as a multiple of the body's size.
const liveBlocksPerValue = 32

// A tenure is a part of a block in which a register must hold a value. It counts instructions, and ends before to.
type tenure struct {
	from, to int
	value    *ir.Value
}

// A web is the values and registers that become one register.
type web struct {
	register *ir.Register
	tenures  map[*ir.Block][]tenure
	into     *web
}

func (w *web) root() *web {
	for w.into != nil {
		if next := w.into.into; next != nil {
			w.into = next
		}
		w = w.into
	}
	return w
}

type coalescer struct {
	f *ir.Body
	// These are by value ID. A place is an instruction's index in its block, and a block's control comes last.
	place   []int
	uses    [][]use
	ofValue []*web
	// These are by register ID.
	sets       [][]*ir.Value
	ofRegister []*web
	budget     int
}

type use struct {
	block *ir.Block
	place int
}

// guardedPhis returns the phis of the blocks that are reached by way of a test of the label. It lays out empty blocks to find them.
func (s structurer) guardedPhis() (phis []*ir.Value) {
	blocks := s.f.Blocks
	s.rehearsing, s.registers = true, nil
	s.placeAll()
	s.f.Blocks = blocks
	for v := range s.f.Values {
		if v.Op == ir.OpGet && s.guarded[v.Block] {
			phis = append(phis, v)
		}
	}
	return phis
}

// coalesce takes a body whose phis have just become registers. It returns those that pass a test of the label.
func (s *structurer) coalesce() (guarded []*ir.Register) {
	phis := s.guardedPhis()
	if len(phis) == 0 {
		return nil
	}
	f, registers, n := s.f, s.registers, s.f.NumValues()
	c := coalescer{
		f: f, place: make([]int, n), uses: make([][]use, n), ofValue: make([]*web, n),
		sets: make([][]*ir.Value, len(registers)), ofRegister: make([]*web, len(registers)), budget: liveBlocksPerValue * f.Size(),
	}
	c.index()
	for _, phi := range phis {
		guarded = append(guarded, registerOf(phi))
		w := c.phiWeb(phi)
		c.join(w, phi)
		for _, set := range c.sets[registerOf(phi).ID] {
			c.join(w, set.Args[0])
		}
	}
	for _, b := range f.Blocks {
		c.rewrite(b)
	}
	return guarded
}

func registerOf(v *ir.Value) *ir.Register { return v.Aux.(*ir.Register) }

func (c *coalescer) index() {
	note := func(v *ir.Value, at use) {
		if v != nil && v.Block != nil {
			c.uses[v.ID] = append(c.uses[v.ID], at)
		}
	}
	for _, b := range c.f.Blocks {
		for i, v := range b.Values {
			if c.place[v.ID] = i; v.Op == ir.OpSet {
				c.sets[registerOf(v).ID] = append(c.sets[registerOf(v).ID], v)
			}
			for _, a := range v.Args {
				note(a, use{b, i})
			}
		}
		note(b.Control, use{b, len(b.Values)})
	}
}

func pastEnd(b *ir.Block) int { return len(b.Values) + 1 }

// phiWeb returns a web of a phi's register alone, which is live from each assignment to the phi.
func (c *coalescer) phiWeb(phi *ir.Value) *web {
	w := &web{register: registerOf(phi), tenures: map[*ir.Block][]tenure{phi.Block: {{-1, c.place[phi.ID], phi}}}}
	for _, set := range c.sets[w.register.ID] {
		w.tenures[set.Block] = append(w.tenures[set.Block], tenure{c.place[set.ID], pastEnd(set.Block), set.Args[0]})
	}
	c.ofRegister[w.register.ID] = w
	return w
}

// valueWeb returns a web of a value alone, which is live on every path from there to a use.
func (c *coalescer) valueWeb(v *ir.Value) *web {
	lastUse := map[*ir.Block]int{v.Block: c.place[v.ID] + 1}
	for work := slices.Clone(c.uses[v.ID]); len(work) > 0; c.budget-- {
		at := work[len(work)-1]
		work = work[:len(work)-1]
		last, seen := lastUse[at.block]
		if lastUse[at.block] = max(last, at.place); !seen {
			for _, p := range at.block.Preds {
				work = append(work, use{p, pastEnd(p)})
			}
		}
	}
	w := &web{tenures: make(map[*ir.Block][]tenure, len(lastUse))}
	for b, last := range lastUse {
		w.tenures[b] = []tenure{{-1, last, v}}
	}
	w.tenures[v.Block][0].from = c.place[v.ID]
	return w
}

// join adds a value, and all that shares with it already, to a web if it can. A driver fetches an input again for nothing.
func (c *coalescer) join(w *web, v *ir.Value) {
	if v.Block == nil || v.Op == ir.OpInput || c.budget < 0 {
		return
	}
	if c.ofValue[v.ID] == nil {
		c.ofValue[v.ID] = c.valueWeb(v)
	}
	large, small := w.root(), c.ofValue[v.ID].root()
	register := large.register
	if len(large.tenures) < len(small.tenures) {
		large, small = small, large
	}
	if c.budget -= len(small.tenures); large == small || large.clashes(small) {
		return
	}
	for b, list := range small.tenures {
		large.tenures[b] = append(large.tenures[b], list...)
	}
	large.register, small.into, small.tenures = register, large, nil
}

func (w *web) clashes(other *web) bool {
	for b, list := range other.tenures {
		for _, x := range list {
			if slices.ContainsFunc(w.tenures[b], func(y tenure) bool { return x.value != y.value && x.from < y.to && y.from < x.to }) {
				return true
			}
		}
	}
	return false
}

// home returns the register that a value has come to share, or nil.
func (c *coalescer) home(v *ir.Value) *ir.Register {
	if v == nil || v.Block == nil || int(v.ID) >= len(c.ofValue) || c.ofValue[v.ID] == nil {
		return nil
	}
	return c.ofValue[v.ID].root().register
}

// rewrite has a block assign the values that share as it makes them, and read those of other blocks as it needs them.
func (c *coalescer) rewrite(b *ir.Block) {
	reach := func(v *ir.Value) *ir.Value {
		if home := c.home(v); home != nil && v.Block != b {
			return b.Append(rewrite.NewGet(c.f, home))
		}
		return v
	}
	values := b.Values
	b.Values = make([]*ir.Value, 0, len(values))
	for _, v := range values {
		if r, ok := v.Aux.(*ir.Register); ok && c.ofRegister[r.ID] != nil {
			v.Aux = c.ofRegister[r.ID].root().register
		}
		if v.Op == ir.OpSet && c.home(v.Args[0]) == registerOf(v) {
			continue
		}
		for i, a := range v.Args {
			v.Args[i] = reach(a)
		}
		b.Append(v)
		if home := c.home(v); home != nil && (v.Op != ir.OpGet || registerOf(v) != home) {
			b.Append(rewrite.NewSet(c.f, home, v))
		}
	}
	b.Control = reach(b.Control)
}
