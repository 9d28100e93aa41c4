package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Stepping says at which instructions LockStep makes a group meet, and how.
type Stepping struct {
	Meets func(v *ir.Value) bool
	// Replace emits what stands for such an instruction, given whether the work-item would have reached it.
	// It returns the result, or rewrite.Dropped.
	Replace func(b *ir.Builder, v, active *ir.Value) *ir.Value
	// Vote emits a test of whether a condition holds for any work-item. The tests are numbered from 1.
	Vote func(b *ir.Builder, condition, number *ir.Value) *ir.Value
}

// LockStep makes every work-item of a group reach every convergent instruction, in the same order, whatever
// path the source gives it. This is predication, as in partial control-flow linearisation.
//
// The code between those instructions is cut into regions with one entry, which run one after the other.
// A work-item has the label of the region that it is bound for, and passes over the others. A loop with a
// convergent instruction goes on while any work-item of the group is bound for its head.
//
//	while (c) x = f(x);    →   do { if (next == head) next = c ? body : done
//	                                y = f(x, next == body)
//	                                if (next == body) { x = y; next = head } } while (any(next == head))
func LockStep(f *ir.Body, how Stepping) {
	isolate(f, how.Meets)
	s := &stepper{Builder: ir.NewBuilder(f), Stepping: how, loops: analysis.FindLoops(f)}
	s.findRegions()
	s.shareLabels()
	s.demote()
	s.next = s.registers.Add(ir.I32)

	s.placeRegion(s.regions[0])
	s.placeRegionsOf(nil)
	s.Return(nil)
	f.Order()
	f.Settle()
	s.registers.Promote(f)
}

// region is code that a work-item enters only at its first block.
type region struct {
	blocks []*ir.Block
	// loop is the innermost one around it that has a convergent instruction.
	loop  *analysis.Loop
	label int
	// temporaries hold its values for other regions of the same iteration.
	temporaries []*ir.Register
}

func (r *region) entry() *ir.Block { return r.blocks[0] }

type stepper struct {
	*ir.Builder
	Stepping
	loops *analysis.Loops

	regions  []*region // in reverse postorder
	regionOf []*region // by block ID
	// inLoop has the regions of each loop, and the first of each loop directly within it.
	inLoop map[*analysis.Loop][]*region

	registers rewrite.Registers
	next      *ir.Register
	// votes counts the tests of loops.
	votes *ir.Register
}

// finished is the label of a work-item that has returned.
const finished = -1

// isolate gives each of some instructions a block of its own.
func isolate(f *ir.Body, chosen func(*ir.Value) bool) {
	b := ir.NewBuilder(f)
	rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if !chosen(v) {
			return nil
		}
		b.Start(b.NewBlock())
		b.Insert(v)
		b.Start(b.NewBlock())
		return v
	})
}

func (s *stepper) isMeeting(block *ir.Block) bool { return slices.ContainsFunc(block.Values, s.Meets) }

func (s *stepper) findRegions() {
	meets := map[*analysis.Loop]bool{}
	for _, block := range s.Blocks {
		if s.isMeeting(block) {
			for l := s.loops.Of(block); l != nil && !meets[l]; l = l.Parent {
				meets[l] = true
			}
		}
	}
	around := func(l *analysis.Loop) *analysis.Loop {
		for l != nil && !meets[l] {
			l = l.Parent
		}
		return l
	}
	s.regionOf, s.inLoop = make([]*region, s.NumBlocks()), map[*analysis.Loop][]*region{}
	for _, block := range s.Blocks {
		loop := around(s.loops.Of(block))
		r := s.onlyRegionBefore(block)
		if r == nil || r.loop != loop || s.isMeeting(block) || s.isMeeting(r.entry()) {
			r = &region{loop: loop, label: len(s.regions)}
			s.regions = append(s.regions, r)
			s.inLoop[loop] = append(s.inLoop[loop], r)
			if loop != nil && loop.Head == block {
				s.inLoop[loop.Parent] = append(s.inLoop[loop.Parent], r)
			}
		}
		r.blocks = append(r.blocks, block)
		s.regionOf[block.ID] = r
	}
}

// onlyRegionBefore returns the region that has all the forward edges to a block, or nil.
func (s *stepper) onlyRegionBefore(block *ir.Block) (only *region) {
	for _, p := range block.Preds {
		switch r := s.regionOf[p.ID]; {
		case s.loops.Dominates(block, p):
		case only == nil:
			only = r
		case only != r:
			return nil
		}
	}
	return only
}

// leaves reports whether an edge goes from one region to another.
func (s *stepper) leaves(from, to *ir.Block) bool { return s.regionOf[from.ID] != s.regionOf[to.ID] }

// shareLabels gives one label to regions that the same work-items run, so that straight code has one test.
func (s *stepper) shareLabels() {
	for _, r := range s.regions[1:] {
		before := s.onlyRegionBefore(r.entry())
		if before == nil || before.loop != r.loop {
			continue
		}
		goesElsewhere := func(block *ir.Block) bool {
			return len(block.Succs) == 0 ||
				slices.ContainsFunc(block.Succs, func(to *ir.Block) bool { return to != r.entry() && s.leaves(block, to) })
		}
		if !slices.ContainsFunc(before.blocks, goesElsewhere) {
			r.label = before.label
		}
	}
}

// demote sends through registers what passes from one region to another, since regions no longer dominate each other.
func (s *stepper) demote() {
	for _, r := range s.regions {
		for _, phi := range r.entry().Phis() {
			reg := s.registers.Add(phi.Type)
			for i, p := range r.entry().Preds {
				p.Append(rewrite.NewSet(s.Body, reg, phi.Args[i]))
			}
			phi.Op, phi.Aux, phi.Args = ir.OpGet, reg, nil
		}
	}
	s.splitVectors()
	s.registers.Demote(s.Body, func(def, use *ir.Block) bool { return !s.loops.Contains(s.regionOf[def.ID].loop, use) })
	lasting := len(s.registers)
	s.registers.Demote(s.Body, func(def, use *ir.Block) bool { return def != s.Entry() && s.leaves(def, use) })
	for v := range s.Values {
		if reg, _ := v.Aux.(*ir.Register); v.Op == ir.OpSet && reg.ID >= lasting {
			r := s.regionOf[v.Block.ID]
			r.temporaries = append(r.temporaries, reg)
		}
	}
}

// splitVectors passes vectors between regions lane by lane, because phis are scalar.
func (s *stepper) splitVectors() {
	lanes := map[*ir.Value][]*ir.Value{}
	for _, block := range s.Blocks {
		values := block.Values
		block.Values = nil
		for _, v := range values {
			for i, a := range v.Args {
				if !a.Type.IsVector() || a.Block == nil || !s.leaves(a.Block, block) {
					continue
				}
				if lanes[a] == nil {
					s.Block = a.Block
					lanes[a] = s.Lanes(a)
				}
				s.Block = block
				v.Args[i] = s.Construct(lanes[a]...)
			}
			block.Append(v)
		}
	}
}

func (s *stepper) get(reg *ir.Register) *ir.Value { return s.Insert(rewrite.NewGet(s.Body, reg)) }

func (s *stepper) set(reg *ir.Register, x *ir.Value) { s.Insert(rewrite.NewSet(s.Body, reg, x)) }

func (s *stepper) isBoundFor(r *region) *ir.Value {
	return s.BinaryInt(ir.OpEq, s.get(s.next), int64(r.label))
}

func (s *stepper) placeRegionsOf(loop *analysis.Loop) {
	for _, r := range s.inLoop[loop] {
		switch {
		case r == s.regions[0]:
		case r.loop == loop:
			s.placeGuarded(r)
		default:
			head, done := s.NewBlock(), s.NewBlock()
			s.Start(head)
			s.placeRegionsOf(r.loop)
			s.Branch(s.anyInGroup(s.isBoundFor(r)), head, done)
			s.Start(done)
		}
	}
}

func (s *stepper) placeGuarded(r *region) {
	active, entry := s.isBoundFor(r), r.entry()
	if i := slices.IndexFunc(entry.Values, s.Meets); i >= 0 {
		// Before it come only reads of registers.
		for _, v := range entry.Values[:i] {
			s.Block.Append(v)
		}
		s.meet(entry.Values[i], active)
		entry.Values = entry.Values[i+1:]
	}
	// Otherwise the value of the last iteration would stay live for the work-items that pass over r.
	for _, reg := range r.temporaries {
		s.set(reg, s.Zero(reg.Type))
	}
	entry.Preds = slices.DeleteFunc(entry.Preds, func(p *ir.Block) bool { return s.leaves(p, entry) })
	skip := s.NewBlock()
	s.Branch(active, entry, skip)
	s.placeRegion(r)
	skip.JumpTo(s.Block)
}

func (s *stepper) meet(v, active *ir.Value) {
	s.Pos = v.Pos
	if result := s.Replace(s.Builder, v, active); result != rewrite.Dropped {
		v.ReplaceWith(result)
	}
}

// placeRegion makes every way out of r set the label and lead to one new block, where the builder then is.
func (s *stepper) placeRegion(r *region) {
	after := s.NewBlock()
	leave := func(from *ir.Block, label int) {
		from.Append(rewrite.NewSet(s.Body, s.next, s.Word(label)))
		from.JumpTo(after)
	}
	for _, block := range r.blocks {
		if len(block.Succs) == 0 {
			leave(block, finished)
			continue
		}
		for _, to := range slices.Clone(block.Succs) {
			if !s.leaves(block, to) {
				continue
			}
			exit := s.NewBlock()
			block.ReplaceSucc(to, exit)
			exit.Preds = []*ir.Block{block}
			if label := s.regionOf[to.ID].label; label != r.label || r == s.regions[0] {
				leave(exit, label)
			} else {
				exit.JumpTo(after)
			}
		}
	}
	s.Block = after
}

// anyInGroup reports whether a condition holds for any work-item.
func (s *stepper) anyInGroup(condition *ir.Value) *ir.Value {
	if s.votes == nil {
		s.votes = s.registers.Add(ir.I32)
	}
	number := s.BinaryInt(ir.OpAdd, s.get(s.votes), 1)
	s.set(s.votes, number)
	return s.Vote(s.Builder, condition, number)
}

func localBarrier(b *ir.Builder) {
	b.OpInt(ir.OpBarrier, ir.ScopeWorkGroup, ir.Void, b.Word(ir.FenceLocal), b.Word(ir.ScopeWorkGroup))
}
