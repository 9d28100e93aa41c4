package lower

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// ShareCalls leaves one call of each large function that has several, so that it is inlined once. The others
// jump there, and a label says where to go on. Vulkan could not pass our pointers to a real call.
//
//	x = f(p, 1)              n = 1; back = 0; goto F
//	...               →   0: x = r; ...; n = x; back = 1; goto F
//	y = f(p, x)           1: y = r; ...
//	                      F: r = f(p, n); goto back
func ShareCalls(f *Function) bool {
	if f.LeastShared == 0 {
		return false
	}
	groups := f.sharedCalls()
	if len(groups) == 0 || f.convergesAmong(slices.Concat(groups...)) {
		return false
	}
	hoistAddresses(f.Body)
	s := sharer{Builder: ir.NewBuilder(f.Body)}
	s.registers.ReplacePhis(f.Body)
	for _, calls := range groups {
		s.share(calls)
	}
	Reducible(f.Body)
	s.registers.DemoteUndominated(f.Body)
	s.splitVectors()
	s.registers.Promote(f.Body)
	return true
}

// sharedCalls returns the calls of each function that is worth sharing. No register can hold an image.
func (f *Function) sharedCalls() (groups [][]*ir.Value) {
	isImage := func(v *ir.Value) bool { return v.Type.Kind == ir.KindImage }
	if f.Body.Contains(isImage) {
		return nil
	}
	place := map[*ir.Func]int{}
	for v := range f.Body.Values {
		if v.Op != ir.OpCall {
			continue
		}
		callee := v.Aux.(*ir.Func)
		if _, known := place[callee]; !known {
			place[callee], groups = len(groups), append(groups, nil)
		}
		groups[place[callee]] = append(groups[place[callee]], v)
	}
	return slices.DeleteFunc(groups, func(calls []*ir.Value) bool {
		callee := calls[0].Aux.(*ir.Func)
		return len(calls) == 1 || slices.ContainsFunc(calls[0].Args, isImage) || f.Inlined(callee).Size() < f.LeastShared || f.converges(calls[0])
	})
}

// converges reports whether v is or calls a barrier or a sub-group operation.
func (f *Function) converges(v *ir.Value) bool {
	return v.IsConvergent() || v.Op == ir.OpCall && f.Inlined(v.Aux.(*ir.Func)).Contains((*ir.Value).IsConvergent)
}

// convergesAmong reports whether there is such an operation on a way from one of some calls to another.
// Those ways become one loop, whose iterations would no longer bring the work-items there together.
func (f *Function) convergesAmong(calls []*ir.Value) bool {
	isShared := make([]bool, f.Body.NumValues())
	var starts []*ir.Block
	for _, call := range calls {
		isShared[call.ID], starts = true, append(starts, call.Block)
	}
	beyond := func(next func(*ir.Block) []*ir.Block) []bool {
		seen := make([]bool, f.Body.NumBlocks())
		for work := slices.Clone(starts); len(work) > 0; work = work[1:] {
			for _, b := range next(work[0]) {
				if !seen[b.ID] {
					seen[b.ID], work = true, append(work, b)
				}
			}
		}
		return seen
	}
	follows, precedes := beyond(func(b *ir.Block) []*ir.Block { return b.Succs }), beyond(func(b *ir.Block) []*ir.Block { return b.Preds })
	for _, b := range f.Body.Blocks {
		started, converged := follows[b.ID], false
		for _, v := range b.Values {
			if isShared[v.ID] && converged {
				return true
			}
			converged = converged || started && f.converges(v)
			started = started || isShared[v.ID]
		}
		if converged && precedes[b.ID] {
			return true
		}
	}
	return false
}

// cutAt moves a block's values from an index on, and its exit, to a new block. It leaves the old one open.
func cutAt(f *ir.Body, b *ir.Block, at int) *ir.Block {
	rest := f.NewBlock()
	for _, v := range b.Values[at:] {
		rest.Append(v)
	}
	b.Values = b.Values[:at]
	b.MoveExit(rest)
	return rest
}

// hoistAddresses leaves in the entry the variables and the addresses that never change, and nothing else.
// Through a register, such an address would keep its variable in memory.
func hoistAddresses(f *ir.Body) {
	entry := f.Entry()
	entry.JumpTo(cutAt(f, entry, 0))
	f.Order()
	changes := func(v *ir.Value) bool { return v.Block != nil && v.Block != entry }
	for _, b := range f.Blocks[1:] {
		b.Values = slices.DeleteFunc(b.Values, func(v *ir.Value) bool {
			fixed := v.Op == ir.OpAlloca || (v.Op == ir.OpPtrAdd || v.Op == ir.OpSpaceCast) && !slices.ContainsFunc(v.Args, changes)
			if fixed {
				entry.Append(v)
			}
			return fixed
		})
	}
}

// isSame reports whether two arguments are one value, or are the same address in the entry.
func isSame(x, y *ir.Value) bool {
	if x == y {
		return true
	}
	inEntry := func(v *ir.Value) bool { return v.Block != nil && len(v.Block.Preds) == 0 }
	return inEntry(x) && inEntry(y) && x.Op == y.Op && x.Op != ir.OpAlloca && slices.EqualFunc(x.Args, y.Args, isSame)
}

type sharer struct {
	*ir.Builder
	registers rewrite.Registers
}

func (s *sharer) get(r *ir.Register) *ir.Value { return s.Block.Append(rewrite.NewGet(s.Body, r)) }

func (s *sharer) set(r *ir.Register, x *ir.Value) { s.Block.Append(rewrite.NewSet(s.Body, r, x)) }

func (s *sharer) share(calls []*ir.Value) {
	shared, label := s.NewBlock(), s.registers.Add(ir.I32)
	s.Block = shared
	one := rewrite.Duplicate(s.Body, calls[0], calls[0].Type, slices.Clone(calls[0].Args)...)
	passed := map[int]*ir.Register{}
	for i, a := range one.Args {
		differs := func(call *ir.Value) bool { return !isSame(call.Args[i], a) }
		if slices.ContainsFunc(calls, differs) {
			passed[i] = s.registers.Add(a.Type)
			one.Args[i] = s.get(passed[i])
		}
	}
	shared.Append(one)
	result := s.registers.Add(one.Type)
	if one.Type != ir.Void {
		s.set(result, one)
	}

	var returns []ir.Case
	for n, call := range calls {
		before := call.Block
		after := cutAt(s.Body, before, slices.Index(before.Values, call))
		if call.Type == ir.Void {
			after.Values = after.Values[1:]
		}
		s.Block = before
		for i, a := range call.Args {
			if passed[i] != nil {
				s.set(passed[i], a)
			}
		}
		s.set(label, s.Word(n))
		s.Jump(shared)
		call.Op, call.Aux, call.Args = ir.OpGet, result, nil
		returns = append(returns, ir.Case{Value: uint64(n), Target: after})
	}
	s.Block = shared
	s.Switch(s.get(label), returns[0].Target, returns[1:])
}

// splitVectors gives each lane a register of its own, since phis are scalar.
func (s *sharer) splitVectors() {
	lanes := map[*ir.Register][]*ir.Register{}
	for _, r := range s.registers {
		for i := 0; r.Type.IsVector() && i < int(r.Type.Lanes); i++ {
			lanes[r] = append(lanes[r], s.registers.Add(r.Type.Scalar()))
		}
	}
	rewrite.Each(s.Builder, func(v *ir.Value) *ir.Value {
		whole, _ := v.Aux.(*ir.Register)
		if lanes[whole] == nil {
			return nil
		}
		var values []*ir.Value
		for i, lane := range lanes[whole] {
			if v.Op == ir.OpSet {
				s.set(lane, s.Extract(v.Args[0], i))
			} else {
				values = append(values, s.get(lane))
			}
		}
		if v.Op == ir.OpSet {
			return rewrite.Dropped
		}
		return s.Construct(values...)
	})
}
