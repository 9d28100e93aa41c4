package rewrite

import (
	"fmt"

	"scoria/compiler/ir"
)

// MaxInstructions bounds a kernel once its calls are inlined.
const MaxInstructions = 1 << 20

// Inline copies callee to b's place, and returns its result or Dropped. The
// copies that have no position of their own take b's.
func Inline(b *ir.Builder, callee *ir.Body, args []*ir.Value) *ir.Value {
	if b.NumValues()+b.NumBlocks()+callee.Size() > MaxInstructions {
		ir.Fail(fmt.Errorf("inlining exceeds the limit of %d instructions", MaxInstructions))
	}
	var exits []*ir.Block
	var results [][]*ir.Value
	c := Cloner{
		B: b, Values: make([]*ir.Value, callee.NumValues()),
		Leave: func(*ir.Block) *ir.Block { return nil },
		returned: func(result *ir.Value) {
			if result != nil {
				results = append(results, b.Lanes(result))
			}
			exits = append(exits, b.Block)
		},
	}
	for i, p := range callee.Params {
		c.Values[p.ID] = args[i]
	}
	c.Region(callee.Blocks)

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
		return Dropped
	case len(results) == 0:
		return b.Zero(callee.Func.Result)
	case len(results) == 1:
		return b.Construct(results[0]...)
	}
	return mergeResults(b, results)
}
