package quirks

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

const loopBudgetFailure = "the Vulkan driver ended its loops early, as lavapipe 22 does once a work-item has run 65,535 iterations in all. " +
	"Use a newer Mesa, or give each work-item less to do"

// LoopBudget serves a driver that gives all the loops of a work-item one budget of iterations, and once that is
// spent leaves every loop after its first. Nothing can lift that, so the kernel ends with a loop that shows it.
//
//	return;    →   n = work_dim >> 2; do n++; while (n < 2); if (n != 2) fail; return;
func LoopBudget(k *lower.Kernel) bool {
	if !slices.Contains(analysis.LoopHeads(k.Body), true) || !k.Target.LoopBudget.Holds() {
		return false
	}
	b := ir.NewBuilder(k.Body)
	returns := slices.DeleteFunc(slices.Clone(k.Body.Blocks), func(block *ir.Block) bool { return block.Exit != ir.Return })
	if len(returns) == 0 {
		return false
	}
	b.Block = b.NewBlock()
	for _, block := range returns {
		block.JumpTo(b.Block)
	}
	// From a start that it knew, the driver would count one iteration ahead.
	zero := hider{k, b}.opaque(ir.I32, 0)
	done := rewrite.Repeat(b, zero, func(n *ir.Value) (next, again *ir.Value) {
		next = b.BinaryInt(ir.OpAdd, n, 1)
		return next, b.Binary(ir.OpULt, next, b.BinaryInt(ir.OpXor, zero, 2))
	})
	b.If(b.BinaryInt(ir.OpNe, done, 2), func() { k.ReportFailure(b, loopBudgetFailure) }, nil)
	b.Return(nil)
	return true
}
