// Package sanitize makes a kernel check itself as it runs: for accesses outside its variables and images,
// and with layout.Target.FullCheck for data races, reads of unset local memory and divergent barriers.
//
// All that work-items share for this lies in one buffer of the runtime's, which layout.Checks describes,
// and is reached by 32-bit atomic operations. So it takes no local memory and no optional feature.
package sanitize

import (
	"fmt"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

// The limits keep a driver's time to compile a kernel within minutes.
const (
	// maxAccesses bounds the loads, stores and atomic operations that have their bounds checked.
	maxAccesses = 20_000
	// maxTagUpdates bounds the copies of the code that compares an access with a tag.
	maxTagUpdates = 4_000
)

// checker is the work on one kernel.
type checker struct {
	*lower.Kernel
	// b does not fold, which could replace a pointer that has been traced.
	b   *ir.Builder
	out *layout.Checks

	variables variableTable
	// accesses has those that are checked, by their IDs.
	accesses []*access
	families []*family
	places   map[placeKey]int
	// runs has the run of each checked instruction, by its ID.
	runs []*run

	// These are computed at the start of the kernel. The ids are linear, and groupArea is the index of a word.
	buffer, groupID, localID, groupArea *ir.Value

	guards []loopGuard
	// sinceFault is zero until the work-item makes a bad access. Only a kernel with guards has it.
	sinceFault ir.Var

	// shadows is nil if only bounds are checked.
	shadows *shadows
}

// Instrument adds the checks, and describes them in the kernel's layout.
//
//	store p x    →   if inside(p) { compare with the tags of p's cell }; if inside(p) { store p x }; if problem { report }
func Instrument(k *lower.Kernel) bool {
	findWaits(k)
	c := &checker{Kernel: k, b: ir.NewBuilder(k.Body), out: &layout.Checks{}, places: map[placeKey]int{}}
	k.Out.Checks = c.out
	if k.Unchecked != "" {
		return c.giveUp(k.Unchecked)
	}
	if k.Target.FullCheck {
		c.findUnboundedLoops()
	}
	k.Body.Order()
	if count := c.findAccesses(); count > maxAccesses {
		return c.giveUp(fmt.Sprintf("it is too large, with %d accesses where %d can be checked", count, maxAccesses))
	}
	c.findRuns()
	if k.Target.FullCheck {
		c.planShadows()
	}
	c.prependStart()
	c.tracePointers()
	rewrite.Each(c.b, c.check)
	c.guardLoops()
	if c.out.HasBarriers {
		c.checkBarriers()
	}
	return true
}

// findWaits finds out whether the launch can be sliced, while the kernel is still as it was written.
func findWaits(k *lower.Kernel) {
	lower.Access(k)
	lower.GroupWaits(k)
	for v := range k.Body.Values {
		v.Flags &^= ir.ReadOnly | ir.Coherent
	}
}

func (c *checker) giveUp(reason string) bool {
	*c.out = layout.Checks{Unchecked: true, Gaps: []string{reason}}
	dropChecks(c.Body)
	return true
}

func dropChecks(f *ir.Body) {
	for _, block := range f.Blocks {
		block.Values = slices.DeleteFunc(block.Values, func(v *ir.Value) bool { return v.Op == ir.OpCheck })
	}
}

// prependStart computes what all checks share, after the allocas and before all else.
func (c *checker) prependStart() {
	b, entry := c.b, c.Body.Entry()
	isAlloca := func(v *ir.Value) bool { return v.Op == ir.OpAlloca }
	rest := slices.DeleteFunc(slices.Clone(entry.Values), isAlloca)
	entry.Values = slices.DeleteFunc(entry.Values, func(v *ir.Value) bool { return !isAlloca(v) })
	b.Block = entry

	c.buffer = c.CheckBuffer(b)
	c.groupID = c.linearID(ir.GroupID, ir.GroupCount)
	c.localID = c.linearID(ir.LocalID, ir.EnqueuedLocalSize)
	c.groupArea = b.Binary(ir.OpAdd, c.parameter(layout.ParameterGroupAreas), b.Binary(ir.OpMul, c.groupID, c.parameter(layout.ParameterGroupWords)))
	if len(c.guards) > 0 {
		c.sinceFault = b.NewVar(b.Word(0))
	}
	if c.shadows != nil {
		c.startShadows()
	}
	entry.Values = append(entry.Values, rest...)
}

func (c *checker) linearID(id, size ir.Query) *ir.Value {
	b, linear := c.b, c.b.Word(0)
	for dim := lower.Dimensions - 1; dim >= 0; dim-- {
		linear = b.Binary(ir.OpAdd, b.Binary(ir.OpMul, linear, c.query(size, dim)), c.query(id, dim))
	}
	return linear
}

func (c *checker) query(q ir.Query, dim int) *ir.Value {
	return c.b.ResizeUnsigned(c.WorkItem(c.b, q, dim), ir.I32)
}

func (c *checker) parameter(which layout.CheckParameter) *ir.Value {
	return c.CheckValue(c.b, which, ir.I32)
}

// check is the visitor that instruments one instruction.
func (c *checker) check(v *ir.Value) *ir.Value {
	switch {
	case int(v.ID) >= len(c.accesses):
		return nil
	case v.Op == ir.OpCheck:
		c.checkFault(v)
		return rewrite.Dropped
	case v.Op == ir.OpFence && c.shadows != nil:
		// What orders local memory must order its shadow too.
		v.Args[0] = c.b.BinaryInt(ir.OpOr, v.Args[0], ir.FenceGlobal)
		return nil
	case c.accesses[v.ID] != nil:
		return c.checkAccess(c.accesses[v.ID])
	}
	return nil
}

// atomic applies a relaxed operation to a word of the buffer.
func (c *checker) atomic(op ir.AtomicOp, word *ir.Value, operands ...*ir.Value) *ir.Value {
	b := c.b
	address := b.PtrAdd(c.buffer, b.BinaryInt(ir.OpShl, b.ResizeUnsigned(word, ir.I64), 2))
	return b.Atomic(op, ir.I32, address, b.Word(ir.Relaxed), b.Word(ir.ScopeDevice), operands...)
}

func (c *checker) and(x, y *ir.Value) *ir.Value { return c.b.Binary(ir.OpAnd, x, y) }

func (c *checker) or(x, y *ir.Value) *ir.Value { return c.b.Binary(ir.OpOr, x, y) }

func (c *checker) isZero(x *ir.Value) *ir.Value { return c.b.BinaryInt(ir.OpEq, x, 0) }

func (c *checker) isNonZero(x *ir.Value) *ir.Value { return c.b.BinaryInt(ir.OpNe, x, 0) }

// wordIf returns a constant where a condition holds, and else zero.
func (c *checker) wordIf(condition *ir.Value, n int) *ir.Value {
	return c.b.Select(condition, c.b.Word(n), c.b.Word(0))
}

// isOwn reports whether an access is the kernel's own, and not the library's or the runtime's.
func isOwn(v *ir.Value) bool {
	return v.IsAccess() && v.Flags&ir.Hidden == 0 && !analysis.IsRuntimeBuffer(v.Args[0])
}
