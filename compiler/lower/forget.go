package lower

import "scoria/compiler/ir"

// forgetStale marks where registers in loops start afresh. If only some paths to a test of the label set a register,
// a driver would otherwise keep its old value for the others, through the whole loop.
func (s *structurer) forgetStale(dom *ir.Dominators, registers []*ir.Register) {
	// The value cannot outlast a visit to the block that dominates all accesses.
	starts := make([]*ir.Block, len(s.registers))
	for v := range s.f.Values {
		if r, ok := v.Aux.(*ir.Register); ok {
			if starts[r.ID] == nil {
				starts[r.ID] = v.Block
			}
			starts[r.ID] = dom.Common(starts[r.ID], v.Block)
		}
	}
	marks := map[*ir.Block][]*ir.Value{}
	for _, r := range registers {
		start := starts[r.ID]
		for start != nil && s.passedOnExit[start] {
			start = dom.Parent(start)
		}
		if s.looped[start] {
			mark := s.f.NewValue(ir.OpForget, ir.Void)
			mark.Aux, marks[start] = r, append(marks[start], mark)
		}
	}
	for b, list := range marks {
		b.Prepend(list...)
	}
}
