package pipeline

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
	"scoria/compiler/opt"
	"scoria/compiler/quirks"
	"scoria/compiler/rewrite"
	"scoria/compiler/sanitize"
)

// stage is the passes that take code from one ir.Stage to the next.
type stage struct {
	from, to ir.Stage
	passes   []pass
}

// pass is one row of the table.
type pass struct {
	name string
	run  action
	// when, unless nil, says which targets get the pass.
	when condition
	// An optional pass only makes code faster, and layout.Target.DisabledPasses can name it.
	optional bool
	// tidy, unless nil, says on which targets the tidying passes follow a change.
	tidy condition
	// repeats is how many more times the pass may run, for as long as it finds work.
	repeats int
}

type condition func(*layout.Target) bool

func always(*layout.Target) bool { return true }

// functionStage runs once on each function, callees first.
var functionStage = stage{ir.Source, ir.Inlined, []pass{
	{name: "resolve-globals", run: onFunction(lower.ResolveGlobals)},
	{name: "mark-truncation", run: onFunction(lower.MarkTruncation)},
	{name: "mark-copies", run: onBody(sanitize.MarkCopies), when: checked},
	{name: "reducible", run: onBody(lower.Reducible)},
	{name: "scalarize", run: onBody(lower.Scalarize)},
	{name: "promote", run: onBody(opt.Promote)},
	{name: "tidy", run: tidy{}},
	{name: "substitute", run: onFunction(lower.Substitute)},
	{name: "share-calls", run: onFunction(lower.ShareCalls)},
	{name: "inline", run: onFunction(lower.Inline), tidy: always},
	{name: "mark-built-in", run: onBody(sanitize.MarkBuiltIn), when: checked},
}}

// kernelStages run on each variant of a kernel.
var kernelStages = []stage{
	{ir.Inlined, ir.Resolved, []pass{
		{name: "arguments", run: onKernel(lower.Arguments)},
		{name: "specialize", run: onKernel(lower.Specialize)},
		{name: "traps", run: onKernel(lower.Traps), tidy: always},
		{name: "work-items", run: onKernel(lower.WorkItems)},
		{name: "tidy", run: tidy{}},
		{name: "merge-loads", run: onBody(opt.MergeLoads), optional: true, when: unchecked, tidy: always},
		{name: "unroll", run: onKernel(unroll), optional: true, tidy: always, repeats: 7},
		{name: "tables", run: onBody(opt.Tables), optional: true, when: unchecked},
		{name: "printf", run: onKernel(lower.Printf)},
		// Tidying drops the path through memory of each image that is bound.
		{name: "images", run: onKernel(lower.Images), tidy: func(t *layout.Target) bool { return t.ImagesInMemory }},
		{name: "copies", run: onBody(lower.Copies)},
		{name: "infer-spaces", run: onBody(lower.InferSpaces), tidy: always},
		{name: "generic", run: onBody(lower.Generic)},
		{name: "checks", run: onKernel(sanitize.Instrument), when: checked, tidy: always},
		{name: "loop-barriers", run: onKernel(lower.LoopBarriers)},
		{name: "subgroups", run: onKernel(lower.Subgroups), tidy: always},
	}},
	{ir.Resolved, ir.Addressed, []pass{
		{name: "access", run: onKernel(lower.Access)},
		// The checks would pass for waits, so their pass asks before it adds them.
		{name: "group-waits", run: onKernel(lower.GroupWaits), when: unchecked},
		{name: "redundant-stores", run: onBody(opt.RedundantStores), optional: true},
		{name: "hoist", run: onBody(opt.Hoist), optional: true},
		{name: "accumulators", run: onKernel(accumulators), optional: true, tidy: always},
		{name: "forward-stores", run: onKernel(forwardStores), optional: true},
		{name: "early-resets", run: onBody(quirks.EarlyResets), when: unchecked},
		{name: "host-pointers", run: onKernel(lower.HostPointers), tidy: always},
		{name: "combine", run: onKernel(combine), optional: true},
		{name: "realign", run: onKernel(lower.Realign), when: func(t *layout.Target) bool { return t.MisalignedPointers }},
		{name: "split", run: onKernel(lower.Split)},
		{name: "short-loads", run: onKernel(quirks.ShortLoads), when: joinsShortsWrongly},
		{name: "pointer-bits", run: onBody(lower.PointerBits)},
		{name: "bind-buffers", run: onKernel(lower.BindBuffers), when: (*layout.Target).BindsBuffers},
		{name: "memory", run: onKernel(lower.Memory), tidy: always},
	}},
	{ir.Addressed, ir.Structured, []pass{
		{name: "scratch", run: onKernel(lower.Scratch), tidy: always},
		{name: "packed-bytes", run: onBody(opt.PackedBytes), optional: true, tidy: always},
		{name: "dot-products", run: onBody(opt.DotProducts), optional: true, tidy: always, when: func(t *layout.Target) bool { return t.QuickDotProducts }},
		{name: "halving-loops", run: onBody(opt.HalvingLoops), optional: true, when: func(t *layout.Target) bool { return t.EagerUnrolling }},
		{name: "divisions", run: onKernel(divisions), optional: true, when: func(t *layout.Target) bool { return !t.KeepDivisions }},
		{name: "strength-reduction", run: onBody(opt.StrengthReduction), optional: true, tidy: always, when: func(t *layout.Target) bool { return !t.KeepAddresses }},
		{name: "invariants", run: onBody(opt.Invariants), optional: true, tidy: always},
		{name: "chains", run: onBody(opt.Chains), optional: true, tidy: always},
		{name: "unroll-partly", run: onKernel(unrollPartly), optional: true, tidy: always},
		{name: "early-loads", run: onBody(opt.EarlyLoads), optional: true},
		{name: "denormals", run: onKernel(lower.Denormals), tidy: always},
		{name: "rotate-loops", run: onBody(opt.RotateLoops), optional: true, tidy: always, when: func(t *layout.Target) bool { return t.TestsAtEnd }},
		{name: "idle-loads", run: onKernel(quirks.IdleLoads), when: func(t *layout.Target) bool { return t.IdleLoads }},
		{name: "ids", run: onKernel(quirks.IDs), when: func(t *layout.Target) bool { return t.DerivedIDs }},
		{name: "word-swaps", run: onBody(opt.WordSwaps), optional: true},
		// Those without a condition ask for a probe's verdict only when they meet their idioms.
		{name: "idioms", run: onKernel(quirks.Idioms)},
		{name: "zero-operands", run: onKernel(quirks.ZeroOperands)},
		{name: "zero-quotients", run: onKernel(quirks.ZeroQuotients)},
		{name: "wrapping-loops", run: onKernel(quirks.WrappingLoops)},
		{name: "loop-budget", run: onKernel(quirks.LoopBudget)},
		{name: "joined-shorts", run: onKernel(quirks.JoinedShorts), when: joinsShortsWrongly},
		{name: "array-phis", run: onKernel(quirks.ArrayPhis), when: func(t *layout.Target) bool { return t.FaultyArrayPhis }},
		{name: "inputs", run: onKernel(lower.Inputs)},
		{name: "legalize", run: onKernel(lower.Legalize), tidy: always},
		{name: "words", run: onKernel(lower.Words)},
		{name: "long-saturation", run: onKernel(quirks.LongSaturation)},
		{name: "rotations", run: onBody(quirks.Rotations), optional: true, when: func(t *layout.Target) bool { return t.WholeRotations }},
		{name: "keep-nesting", run: onKernel(quirks.KeepNesting), when: sharesBranchStack},
		{name: "structurize", run: onKernel(structurize)},
	}},
	{ir.Structured, ir.Structured, []pass{
		{name: "long-sequences", run: onKernel(quirks.LongSequences), when: func(t *layout.Target) bool { return t.CountsPaths }},
		{name: "limit-groups", run: onKernel(quirks.LimitGroups), when: sharesBranchStack},
		{name: "check-nesting", run: onKernel(quirks.CheckNesting), when: func(t *layout.Target) bool { return t.ShortMaskStacks }},
		{name: "check-frame", run: onKernel(quirks.CheckFrame), when: func(t *layout.Target) bool { return t.SmallFrames }},
	}},
}

// Tidying runs the folding passes, and again after each round in which a reshaping pass found work.
var (
	foldingPasses = []pass{
		{name: "simplify", run: onBody(opt.Simplify)},
		{name: "dead-code", run: onBody(rewrite.DeadCode)},
	}
	reshapingPasses = []pass{
		{name: "promote", run: onBody(opt.Promote)},
		{name: "branches", run: onBody(opt.Branches)},
		{name: "flatten", run: onBody(opt.Flatten), optional: true},
	}
)

func checked(t *layout.Target) bool { return t.ChecksKernels() }

func unchecked(t *layout.Target) bool { return !t.ChecksKernels() }

func joinsShortsWrongly(t *layout.Target) bool { return t.FaultyJoinedShorts }

func sharesBranchStack(t *layout.Target) bool { return t.SharedBranchStack }

// These give a pass that takes a body the little else that it may know.

func combine(k *lower.Kernel) bool {
	return opt.Combine(k.Body, k.Variant.PointerAlignment(), k.WidensLocal())
}

func accumulators(k *lower.Kernel) bool { return opt.Accumulators(k.Body, k.HasDistinctArguments()) }

func forwardStores(k *lower.Kernel) bool { return opt.ForwardStores(k.Body, k.HasDistinctArguments()) }

func divisions(k *lower.Kernel) bool { return opt.Divisions(k.Body, k.Target.LongHighProduct) }

func unroll(k *lower.Kernel) bool {
	return opt.Unroll(k.Body, &k.Target.Tuning, k.Variant.Constants != "")
}

func unrollPartly(k *lower.Kernel) bool { return opt.UnrollPartly(k.Body, &k.Target.Tuning) }

func structurize(k *lower.Kernel) bool {
	return lower.Structurize(k.Body, quirks.ExitsAtTop(&k.Target.Faults), !k.Target.Disables(lower.Coalesce))
}
