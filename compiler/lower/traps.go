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
	if k.Body.Stage.Reached(ir.Addressed) {
		k.storeFailure(b, failure)
	} else {
		b.Store(k.address(b, layout.FailureReport), k.failureCode(b, failure), wordSize)
	}
}

// storeFailure is ReportFailure with no pointer.
func (k *Kernel) storeFailure(b *ir.Builder, failure string) {
	start := b.Word(0)
	store := b.NewValue(ir.OpStore, ir.Void, start, k.failureCode(b, failure))
	store.Align = wordSize
	k.pointAt(b, store, inputOf(layout.FailureReport, 0), start)
	b.Insert(store)
}

func (k *Kernel) failureCode(b *ir.Builder, failure string) *ir.Value {
	index := slices.Index(k.Out.Failures, failure)
	if index < 0 {
		index = len(k.Out.Failures)
		k.Out.Failures = append(k.Out.Failures, failure)
	}
	return b.Word(index + 1)
}
