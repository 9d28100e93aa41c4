package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Structurize rebuilds the control flow as the nested selections and loops that
// SPIR-V requires, without duplicating code. Phis become registers.
//
// It follows the dominator tree. A block with one way in nests inside its
// predecessor's branch. Any other follows the code of its dominator, or of the
// loop that it is outside of, so work-items have reconverged when they reach it.
// A jump that must pass over such a block stores its target in a label, and the
// block is guarded by a test of that label. Code that was structured to begin
// with needs no label.
//
//	if (a && b) X; else Y;    →   if (a) { if (b) { X; label = Z } else label = Y } else label = Y
//	Z;                            if (label == Y) Y
//	                              Z
func Structurize(f *ir.Body, exitsAtTop ExitsAtTop, coalesces bool) bool {
	exit := mergeReturns(f)
	s := &structurer{f: f, exit: exit, loops: analysis.FindLoops(f)}
	s.leftAtTop = map[*analysis.Loop]bool{}
	for _, l := range s.loops.All {
		s.leftAtTop[l] = exitsAtTop(s.loops, l)
	}
	s.registers.ReplacePhis(s.f)
	s.plan()
	s.limitNesting()
	var guarded []*ir.Register
	if coalesces {
		guarded = s.coalesce()
	}
	s.placeAll()
	f.Blocks = s.order
	phis := len(s.registers)
	dom := s.registers.DemoteUndominated(f)
	if coalesces && s.label != nil {
		s.forgetStale(dom, append(guarded, s.registers[phis:]...))
	}
	return true
}

func (s *structurer) placeAll() {
	s.guarded, s.looped, s.passedOnExit = map[*ir.Block]bool{}, map[*ir.Block]bool{}, map[*ir.Block]bool{}
	s.place(s.f.Entry(), s.begin(s.f.NewBlock()))
}

// ExitsAtTop reports whether work-items must leave a loop only at the start of an iteration.
type ExitsAtTop func(*analysis.Loops, *analysis.Loop) bool

type structurer struct {
	f         *ir.Body
	loops     *analysis.Loops
	registers rewrite.Registers
	label     *ir.Register
	// exit, unless nil, is the only block that returns.
	exit *ir.Block

	nested    []bool        // by block ID: it goes inside its predecessor's branch
	owner     []*ir.Block   // by block ID: the block that it is placed with
	weight    []int         // by block ID: how many blocks are placed with it
	followers [][]*ir.Block // by block ID, in reverse postorder
	afterLoop map[*analysis.Loop][]*ir.Block
	leftAtTop map[*analysis.Loop]bool
	order     []*ir.Block // the new blocks
	around    *openLoop

	// rehearsing leaves the old blocks as they are.
	rehearsing bool
	// guarded has the old blocks whose jumps pass a test of the label.
	guarded map[*ir.Block]bool
	// looped has the new blocks in loops, and passedOnExit those that a work-item runs again in order to leave one.
	looped, passedOnExit map[*ir.Block]bool
}

// openLoop is a loop whose body is being placed.
type openLoop struct {
	*analysis.Loop
	outer       *openLoop
	merge, next *ir.Block
	breaks      flow
	// leaving, unless nil, is set in place of a break, and tested at the start of the next iteration.
	leaving *ir.Register
}

// flow is how control leaves some placed code: through the open block end, if
// at all, on its way to any of the pending targets.
type flow struct {
	end     *ir.Block
	pending []pendingJump
}

type pendingJump struct {
	target *ir.Block
	// sites are the blocks that jump there and have not stored the label yet.
	sites []*ir.Block
}

func (fl *flow) add(jumps ...pendingJump) {
	for _, j := range jumps {
		if i := fl.index(j.target); i >= 0 {
			fl.pending[i].sites = append(fl.pending[i].sites, j.sites...)
		} else {
			fl.pending = append(fl.pending, j)
		}
	}
}

func (fl *flow) index(target *ir.Block) int {
	return slices.IndexFunc(fl.pending, func(j pendingJump) bool { return j.target == target })
}

// join ends other with a jump to fl.end, and takes over its pending jumps.
func (fl *flow) join(other flow) {
	if other.end != nil {
		other.end.JumpTo(fl.end)
		fl.add(other.pending...)
	}
}

// plan decides where each block goes.
func (s *structurer) plan() {
	n := s.f.NumBlocks()
	s.nested, s.weight, s.followers = make([]bool, n), make([]int, n), make([][]*ir.Block, n)
	s.owner, s.afterLoop = make([]*ir.Block, n), map[*analysis.Loop][]*ir.Block{}
	for _, b := range s.f.Blocks[1:] {
		parent := s.loops.Parent(b)
		s.owner[b.ID] = parent
		switch left := s.leftLoop(parent, b); {
		case s.returnsInPlace(b):
		case left != nil:
			s.owner[b.ID] = left.Head
			s.afterLoop[left] = append(s.afterLoop[left], b)
		case slices.ContainsFunc(b.Preds, func(p *ir.Block) bool { return p != parent && !s.loops.Dominates(b, p) }):
			s.followers[parent.ID] = append(s.followers[parent.ID], b)
		default:
			s.nested[b.ID] = true
		}
	}
	for _, b := range slices.Backward(s.f.Blocks[1:]) {
		s.weight[b.ID]++
		s.weight[s.loops.Parent(b).ID] += s.weight[b.ID]
	}
}

// leftLoop returns the outermost loop that has from and not to, or nil.
func (s *structurer) leftLoop(from, to *ir.Block) (left *analysis.Loop) {
	for l := s.loops.Of(from); !s.loops.Contains(l, to); l = l.Parent {
		left = l
	}
	return left
}

// returnsInPlace reports whether a jump to b becomes a return.
func (s *structurer) returnsInPlace(b *ir.Block) bool { return b != s.exit && analysis.IsBareReturn(b) }

// begin makes b the next block in the output.
func (s *structurer) begin(b *ir.Block) *ir.Block {
	s.order, s.looped[b] = append(s.order, b), s.around != nil
	return b
}

// reach begins fl's end, a merge block, and returns no flow if nothing jumps to it.
func (s *structurer) reach(fl flow) flow {
	s.begin(fl.end)
	if len(fl.end.Preds) == 0 {
		fl.end.Exit = ir.Unreachable
		return flow{}
	}
	return fl
}

// place puts b, and all that is placed with it, at the end of the open block at.
func (s *structurer) place(b, at *ir.Block) flow {
	l := s.loops.Of(b)
	if l == nil || l.Head != b {
		return s.placeCode(b, at)
	}
	head := s.begin(s.f.NewBlock())
	head.Merge, head.Continue, head.Unroll = s.f.NewBlock(), s.f.NewBlock(), b.Unroll
	at.JumpTo(head)
	head.JumpTo(s.begin(s.f.NewBlock()))
	open := &openLoop{Loop: l, outer: s.around, merge: head.Merge, next: head.Continue}
	body := head.Succs[0]
	s.around, s.looped[body], s.passedOnExit[head] = open, true, true
	if test := body; s.leftAtTop[l] {
		s.passedOnExit[test] = true
		open.leaving, body = s.registers.Add(ir.Bool), s.begin(s.f.NewBlock())
		at.Append(rewrite.NewSet(s.f, open.leaving, s.f.Const(ir.Bool, 0)))
		test.Exit, test.Control = ir.If, test.Append(rewrite.NewGet(s.f, open.leaving))
		test.AddSucc(head.Merge)
		test.AddSucc(body)
	}
	s.placeCode(b, body)
	s.around = open.outer
	s.begin(head.Continue).JumpTo(head)

	fl := s.reach(flow{head.Merge, open.breaks.pending})
	for _, j := range slices.Clone(fl.pending) {
		if s.leavesIteration(j.target) {
			fl = s.guard(fl, j.target, s.jump)
		}
	}
	return s.follow(fl, s.afterLoop[l])
}

func (s *structurer) placeCode(b, at *ir.Block) flow {
	if !s.rehearsing {
		for _, v := range b.Values {
			at.Append(v)
		}
	}
	var fl flow
	switch b.Exit {
	case ir.Jump:
		fl = s.jump(b.Succs[0], at)
	case ir.If:
		fl = s.placeIf(b, at)
	case ir.Switch:
		fl = s.placeSwitch(b, at)
	default:
		at.Exit = ir.Return
	}
	return s.follow(fl, s.followers[b.ID])
}

func (s *structurer) follow(fl flow, blocks []*ir.Block) flow {
	for _, b := range blocks {
		fl = s.guard(fl, b, s.place)
	}
	return fl
}

// leavesIteration reports whether a jump to target is a break or a continue.
func (s *structurer) leavesIteration(target *ir.Block) bool {
	return s.around != nil && (target == s.around.Head || !s.loops.Contains(s.around.Loop, target))
}

func (s *structurer) jump(target, at *ir.Block) flow {
	here := pendingJump{target, []*ir.Block{at}}
	switch {
	case s.returnsInPlace(target):
		at.Exit = ir.Return
	case s.around != nil && target == s.around.Head:
		at.JumpTo(s.around.next)
	case s.leavesIteration(target):
		s.around.breaks.add(here)
		if leaving := s.around.leaving; leaving != nil {
			at.Append(rewrite.NewSet(s.f, leaving, s.f.Const(ir.Bool, 1)))
			at.JumpTo(s.around.next)
		} else {
			at.JumpTo(s.around.merge)
		}
	case s.nested[target.ID]:
		return s.place(target, at)
	default:
		return flow{at, []pendingJump{here}}
	}
	return flow{}
}

func (s *structurer) placeIf(b, at *ir.Block) flow {
	cost := func(target *ir.Block) int {
		switch {
		case s.returnsInPlace(target) || s.leavesIteration(target):
			return 0
		case s.nested[target.ID]:
			return s.weight[target.ID] + 1
		}
		return 1
	}
	at.Exit, at.Control = ir.If, b.Control
	at.AddSucc(s.f.NewBlock())
	at.AddSucc(s.f.NewBlock())
	small := 0
	if cost(b.Succs[1]) < cost(b.Succs[0]) {
		small = 1
	}
	first := s.jump(b.Succs[small], s.begin(at.Succs[small]))
	rest := s.begin(at.Succs[1-small])
	if first.end == nil {
		// Nothing comes back from the small side, so the other need not nest.
		at.Merge = rest
		return s.jump(b.Succs[1-small], rest)
	}
	at.Merge = s.f.NewBlock()
	fl := flow{end: at.Merge}
	fl.join(first)
	fl.join(s.jump(b.Succs[1-small], rest))
	return s.reach(fl)
}

func (s *structurer) placeSwitch(b, at *ir.Block) flow {
	at.Exit, at.Control, at.Merge = ir.Switch, b.Control, s.f.NewBlock()
	fl := flow{end: at.Merge}
	arms := map[*ir.Block]*ir.Block{}
	for _, target := range b.Succs {
		arms[target] = s.begin(s.f.NewBlock())
		at.AddSucc(arms[target])
		fl.join(s.jump(target, arms[target]))
	}
	for _, c := range b.Cases {
		at.Cases = append(at.Cases, ir.Case{Value: c.Value, Target: arms[c.Target]})
	}
	return s.reach(fl)
}

// guard continues fl with what build places for those who are bound for target.
func (s *structurer) guard(fl flow, target *ir.Block, build func(target, at *ir.Block) flow) flow {
	if len(fl.pending) == 1 {
		return build(target, fl.end)
	}
	if s.label == nil {
		s.label = s.registers.Add(ir.I32)
	}
	name := func(b *ir.Block) *ir.Value { return s.f.Const(ir.I32, uint64(s.loops.Rank(b))) }
	for i, j := range fl.pending {
		for _, site := range j.sites {
			site.Append(rewrite.NewSet(s.f, s.label, name(j.target)))
		}
		fl.pending[i].sites, s.guarded[j.target] = nil, true
	}
	test, arm := fl.end, s.begin(s.f.NewBlock())
	label := test.Append(rewrite.NewGet(s.f, s.label))
	test.Exit, test.Merge = ir.If, s.f.NewBlock()
	test.Control = test.Append(s.f.NewValue(ir.OpEq, ir.Bool, label, name(target)))
	test.AddSucc(arm)
	test.AddSucc(test.Merge)

	i := fl.index(target)
	after := flow{test.Merge, slices.Delete(fl.pending, i, i+1)}
	after.join(build(target, arm))
	return s.reach(after)
}
