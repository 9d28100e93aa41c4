package lower

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// Traps makes each trap report itself, and return from the kernel.
func Traps(k *Kernel) bool {
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		failure := "__builtin_trap was called"
		if v.Pos != nil {
			failure += " at " + v.Pos.String()
		}
		// What follows keeps its predecessor, until tidying drops it.
		b.If(b.Bool(true), func() {
			k.ReportFailure(b, failure)
			b.Return(nil)
		}, nil)
		return rewrite.Dropped
	}, ir.OpTrap)
}

// ReportFailure emits what makes the launch fail, with a notice that says why.
func (k *Kernel) ReportFailure(b *ir.Builder, failure string) {
	index := slices.Index(k.Out.Failures, failure)
	if index < 0 {
		index = len(k.Out.Failures)
		k.Out.Failures = append(k.Out.Failures, failure)
	}
	if k.Body.Stage.Reached(ir.Addressed) {
		b.Store(k.field(b, layout.FailureReport, 0, ir.I64), b.Word(index+1), 4)
	} else {
		b.Store(k.address(b, layout.FailureReport), b.Word(index+1), 4)
	}
}
