package lower

import (
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Legalize leaves only the integer types that the target has.
func Legalize(k *Kernel) bool {
	switches := widenSwitches(k)
	narrow := lowerNarrowIntegers(k)
	long := lowerInt64(k)
	return switches || narrow || long
}

// widenSwitches makes every selector 32 bits wide; drivers get others wrong.
func widenSwitches(k *Kernel) bool {
	b := rewrite.Folding(k.Body)
	changed := false
	for _, block := range k.Body.Blocks {
		selector := block.Control
		if block.Exit != ir.Switch || selector.Type == ir.I32 {
			continue
		}
		b.Block, changed = block, true
		if selector.Type != ir.I64 {
			block.Control = b.ResizeUnsigned(selector, ir.I32)
			continue
		}
		block.Control = b.Zero(ir.I32)
		for i, c := range block.Cases {
			block.Control = b.Select(b.Binary(ir.OpEq, selector, b.Const(ir.I64, c.Value)), b.Word(i+1), block.Control)
			block.Cases[i].Value = uint64(i + 1)
		}
	}
	return changed
}
