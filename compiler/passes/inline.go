package passes

import "scoria/compiler/ir"

// inlineCalls replaces every call by the callee's prepared body. Vulkan cannot
// pass a cast private pointer to a function, and drivers inline everything anyway.
func inlineCalls(u *unit) bool {
	return rewriteOps(u.f, func(b *ir.Builder, call *ir.Value) *ir.Value {
		return inline(b, u.prepare(call.Aux.(*ir.Func)), call.Args)
	}, ir.OpCall)
}

// inline copies callee to b's place, and returns its result or dropped. The
// copies that have no position of their own take b's.
func inline(b *ir.Builder, callee *ir.Body, args []*ir.Value) *ir.Value {
	if b.NumValues()+b.NumBlocks()+callee.Size() > MaxInstructions {
		fail("inlining exceeds the limit of %d instructions", MaxInstructions)
	}
	var exits []*ir.Block
	var results [][]*ir.Value
	c := cloner{
		b: b, values: make([]*ir.Value, callee.NumValues()),
		leave: func(*ir.Block) *ir.Block { return nil },
		returned: func(result *ir.Value) {
			if result != nil {
				results = append(results, b.Lanes(result))
			}
			exits = append(exits, b.Block)
		},
	}
	for i, p := range callee.Params {
		c.values[p.ID] = args[i]
	}
	c.region(callee.Blocks)

	if len(exits) == 1 {
		b.Block = exits[0]
	} else {
		b.Block = b.NewBlock()
		for _, exit := range exits {
			exit.JumpTo(b.Block)
		}
	}
	switch {
	case callee.Func.Result == ir.Void:
		return dropped
	case len(results) == 0:
		return b.Zero(callee.Func.Result)
	case len(results) == 1:
		return b.Construct(results[0]...)
	}
	return mergeResults(b, results)
}
