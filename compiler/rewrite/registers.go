package rewrite

import (
	"slices"

	"scoria/compiler/ir"
)

// Registers makes the ir.Registers of one body, numbered from 0.
type Registers []*ir.Register

// RegistersOf returns those that a body has, so that more can be added.
func RegistersOf(f *ir.Body) (all Registers) {
	for v := range f.Values {
		if r, ok := v.Aux.(*ir.Register); ok {
			all = append(all, make(Registers, max(0, r.ID+1-len(all)))...)
			all[r.ID] = r
		}
	}
	return all
}

// Add returns a new register.
func (r *Registers) Add(t ir.Type) *ir.Register {
	reg := &ir.Register{ID: len(*r), Type: t}
	*r = append(*r, reg)
	return reg
}

// NewGet returns a read of r, in no block.
func NewGet(f *ir.Body, r *ir.Register) *ir.Value {
	v := f.NewValue(ir.OpGet, r.Type)
	v.Aux = r
	return v
}

// NewSet returns an assignment to r, in no block.
func NewSet(f *ir.Body, r *ir.Register, x *ir.Value) *ir.Value {
	v := f.NewValue(ir.OpSet, ir.Void, x)
	v.Aux = r
	return v
}

// ReplacePhis makes each phi a register that its predecessors set.
func (r *Registers) ReplacePhis(f *ir.Body) {
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			reg := r.Add(phi.Type)
			for i, p := range b.Preds {
				p.Append(NewSet(f, reg, phi.Args[i]))
			}
			phi.Op, phi.Aux, phi.Args = ir.OpGet, reg, nil
		}
	}
}

// Demote sends values through registers wherever far says that a use, in a
// block, cannot reach the definition directly. Phis use a value in the predecessor.
func (r *Registers) Demote(f *ir.Body, far func(def, use *ir.Block) bool) {
	homes := make([]*ir.Register, f.NumValues())
	reach := func(v *ir.Value, at *ir.Block) *ir.Value {
		if v == nil || v.Block == nil || v.Block == at || !far(v.Block, at) {
			return v
		}
		if homes[v.ID] == nil {
			homes[v.ID] = r.Add(v.Type)
		}
		return at.Append(NewGet(f, homes[v.ID]))
	}
	for _, b := range f.Blocks {
		values := b.Values
		b.Values = make([]*ir.Value, 0, len(values))
		for _, v := range values {
			for i, a := range v.Args {
				if v.Op != ir.OpPhi {
					v.Args[i] = reach(a, b)
				}
			}
			b.Append(v)
		}
		b.Control = reach(b.Control, b)
	}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			for i, a := range phi.Args {
				phi.Args[i] = reach(a, b.Preds[i])
			}
		}
	}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if int(v.ID) < len(homes) && homes[v.ID] != nil {
				b.Append(NewSet(f, homes[v.ID], v))
			}
		}
	}
}

// DemoteUndominated demotes the values that do not dominate their uses, and keeps the order of the blocks.
// It returns the body's dominators.
func (r *Registers) DemoteUndominated(f *ir.Body) *ir.Dominators {
	order := slices.Clone(f.Blocks)
	dom := f.Dominators()
	r.Demote(f, func(def, use *ir.Block) bool { return !dom.Dominates(def, use) })
	f.Blocks = order
	return dom
}

// Promote turns the registers into SSA values, with phis at the iterated
// dominance frontiers of their assignments, as Cytron et al. do. One that was never set is zero.
func (r Registers) Promote(f *ir.Body) {
	dom := f.Dominators()
	p := renamer{f: f, dom: dom, current: make([]*ir.Value, len(r))}
	r.placePhis(f, dom)
	p.rename(f.Entry())
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			phi.Aux = nil
		}
	}
	f.Settle()
}

// registerUse is where a register is read and set.
type registerUse struct {
	setIn []*ir.Block
	// crosses is set if a block reads it before setting it.
	crosses bool
	// home, unless nil, sets it first and dominates its every use, so it means nothing outside home's subtree.
	home *ir.Block
}

func (r Registers) uses(f *ir.Body, dom *ir.Dominators) []registerUse {
	uses := make([]registerUse, len(r))
	for v := range f.Values {
		reg, ok := v.Aux.(*ir.Register)
		if !ok {
			continue
		}
		use, b := &uses[reg.ID], v.Block
		if len(use.setIn) == 0 && !use.crosses && v.Op == ir.OpSet {
			use.home = b
		} else if use.home != nil && !dom.Dominates(use.home, b) {
			use.home = nil
		}
		switch {
		case len(use.setIn) > 0 && use.setIn[len(use.setIn)-1] == b:
		case v.Op == ir.OpSet:
			use.setIn = append(use.setIn, b)
		default:
			use.crosses = true
		}
	}
	return uses
}

// placePhis adds empty phis, each with its register in Aux.
func (r Registers) placePhis(f *ir.Body, dom *ir.Dominators) {
	uses := r.uses(f, dom)
	frontiers := dominanceFrontiers(f, dom)
	phis := make([][]*ir.Value, f.NumBlocks())
	for _, reg := range r {
		use := uses[reg.ID]
		for work := use.setIn; use.crosses && len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			for _, join := range frontiers[b.ID] {
				outside := use.home != nil && (join == use.home || !dom.Dominates(use.home, join))
				if have := phis[join.ID]; outside || len(have) > 0 && have[len(have)-1].Aux == reg {
					continue
				}
				phi := f.NewValue(ir.OpPhi, reg.Type)
				phi.Aux, phi.Args = reg, slices.Grow(phi.Args, len(join.Preds))[:len(join.Preds)]
				phis[join.ID] = append(phis[join.ID], phi)
				work = append(work, join)
			}
		}
	}
	for _, b := range f.Blocks {
		b.Prepend(phis[b.ID]...)
	}
}

func dominanceFrontiers(f *ir.Body, dom *ir.Dominators) [][]*ir.Block {
	frontiers := make([][]*ir.Block, f.NumBlocks())
	for _, join := range f.Blocks {
		for _, b := range join.Preds {
			for ; b != dom.Parent(join); b = dom.Parent(b) {
				if have := frontiers[b.ID]; len(have) > 0 && have[len(have)-1] == join {
					break
				}
				frontiers[b.ID] = append(frontiers[b.ID], join)
			}
		}
	}
	return frontiers
}

// renamer walks the dominator tree with each register's present value.
type renamer struct {
	f       *ir.Body
	dom     *ir.Dominators
	current []*ir.Value
	undo    []assignment
}

type assignment struct {
	register int
	previous *ir.Value
}

func (p *renamer) value(r *ir.Register) *ir.Value {
	if v := p.current[r.ID]; v != nil {
		return v
	}
	return p.f.Const(r.Type, 0)
}

func (p *renamer) assign(r *ir.Register, v *ir.Value) {
	p.undo = append(p.undo, assignment{r.ID, p.current[r.ID]})
	p.current[r.ID] = v
}

func (p *renamer) rename(b *ir.Block) {
	mark := len(p.undo)
	b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
		reg, ok := v.Aux.(*ir.Register)
		switch {
		case !ok:
			return false
		case v.Op == ir.OpGet:
			v.ReplaceWith(p.value(reg))
		case v.Op == ir.OpSet:
			p.assign(reg, v.Args[0].Resolve())
		default:
			p.assign(reg, v)
		}
		return v.Op != ir.OpPhi
	})
	for _, s := range b.Succs {
		phis := s.Phis()
		if len(phis) == 0 {
			continue
		}
		edge := s.PredIndex(b)
		for _, phi := range phis {
			if reg, ok := phi.Aux.(*ir.Register); ok {
				phi.Args[edge] = p.value(reg)
			}
		}
	}
	for _, child := range p.dom.Children(b) {
		p.rename(child)
	}
	for _, a := range slices.Backward(p.undo[mark:]) {
		p.current[a.register] = a.previous
	}
	p.undo = p.undo[:mark]
}
