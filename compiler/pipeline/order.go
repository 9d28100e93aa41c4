package pipeline

import (
	"errors"
	"fmt"
	"slices"

	"scoria/compiler/lower"
)

// constraint says that every run of one pass comes before every run of another.
type constraint struct{ first, then, because string }

// constraints are those that the stages do not imply. Tidying after a pass counts as a run of "tidy".
var constraints = []constraint{
	{"mark-truncation", "scalarize", "it is the first to fold constants"},
	{"reducible", "promote", "it cannot handle phis"},
	{"scalarize", "promote", "phis are scalar"},
	{"scalarize", "substitute", "the library's replacements are scalar"},
	{"substitute", "inline", "it makes calls"},
	{"scalarize", "share-calls", "the values that outlive a call get phis"},
	{"share-calls", "inline", "it removes calls"},
	{"mark-copies", "promote", "it turns copies into loads and stores"},
	{"inline", "mark-built-in", "what a built-in function calls is part of it"},

	{"arguments", "work-items", "the range guard asks for ids"},
	{"arguments", "specialize", "it replaces their inputs"},
	{"specialize", "unroll", "a constant may be a loop's count"},
	{"arguments", "traps", "a trap returns from the entry point"},
	{"merge-loads", "unroll", "a loop without branches is smaller"},
	{"unroll", "tables", "a table with only constant indices is promoted instead"},
	{"unroll", "images", "an image in an array is traced once its index is constant"},
	{"tables", "copies", "it looks for the copy of the initialiser"},
	{"tables", "printf", "a format may be in a private array"},
	{"copies", "generic", "it makes accesses through generic pointers"},
	{"printf", "generic", "a format is traced through its casts"},
	{"infer-spaces", "generic", "it spares most tests of a pointer's space"},
	{"unroll", "checks", "a loop with checks is too large to unroll, and its private arrays would stay in memory"},
	{"generic", "checks", "each access has one kind of memory"},
	{"checks", "subgroups", "the barriers and local memory of emulated sub-groups are not the kernel's"},
	{"work-items", "subgroups", "it chooses the hardware's sub-groups"},
	{"checks", "loop-barriers", "the race that it hides is still the source's fault"},
	{"generic", "loop-barriers", "it looks for accesses of local memory"},
	{"loop-barriers", "subgroups", "a loop in lock step has barriers that are not the source's"},
	{"traps", "subgroups", "a work-item that has returned must still reach the barriers"},
	{"unroll", "subgroups", "a loop in lock step has no count"},
	{"generic", "subgroups", "a pointer that passes between regions hides its space"},

	{"access", "group-waits", "read-only loads are no waits"},
	{"access", "early-resets", "its fence must not make the kernel's memory coherent"},
	{"access", "redundant-stores", "coherent stores must stay"},
	{"access", "hoist", "read-only loads may leave a loop that writes"},
	{"access", "accumulators", "read-only loads conflict with no store"},
	{"hoist", "accumulators", "a test that loads nothing can be made before its loop"},
	{"accumulators", "forward-stores", "the load before a loop often follows a store"},
	{"packed-bytes", "dot-products", "bytes are matched by the word that they are in"},
	{"halving-loops", "divisions", "a counter that is divided would no longer look it"},
	{"dot-products", "invariants", "regrouping would part the terms"},
	{"group-waits", "host-pointers", "its search is no wait"},
	{"forward-stores", "host-pointers", "a pointer that stays in a register needs no search"},
	{"combine", "realign", "it trusts the alignments of the source, and joins nothing across a test"},
	{"realign", "split", "it leaves accesses of single bytes to be split"},
	{"combine", "split", "it proves the alignments that splitting goes by"},
	{"split", "short-loads", "it makes narrow loads"},
	{"split", "memory", "an array's element is chosen by the final accesses"},
	{"split", "pointer-bits", "it makes loaded pointers of integers"},
	{"pointer-bits", "memory", "private and local pointers are then cut to 32 bits"},
	{"short-loads", "bind-buffers", "it marks loads for lowering"},
	{"split", "bind-buffers", "an index counts in the type of its access, to which that must be aligned"},
	{"bind-buffers", "memory", "it traces pointers"},

	{"scratch", "idle-loads", "it makes loads from device memory"},
	{"scratch", "ids", "it reads a work-item's place in its group"},
	{"unroll-partly", "loop-budget", "its loop must stay as it is"},
	{"loop-budget", "inputs", "its opaque count and its report are inputs"},
	{"strength-reduction", "invariants", "regrouping a sum loses its promise not to wrap"},
	{"strength-reduction", "chains", "a reassociated sum loses its promise not to wrap"},
	{"invariants", "chains", "regrouping leaves constants last, where this pass looks for them"},
	{"invariants", "unroll-partly", "the copies then share what is invariant"},
	{"unroll-partly", "early-loads", "the copies then wait for memory together"},
	{"early-loads", "denormals", "it puts divisions in branches"},
	{"unroll-partly", "denormals", "it makes runs longer, and leaves a loop with branches alone"},
	{"denormals", "idle-loads", "it loads from a table"},
	{"unroll-partly", "rotate-loops", "the unrolled loop has its test at the start"},
	{"rotate-loops", "idle-loads", "a loop that ends with its test needs only one ballot"},
	{"idle-loads", "ids", "divergence is traced from Vulkan's own ids"},
	{"word-swaps", "idioms", "it makes shifts that may look like a faulty swap"},
	{"idle-loads", "inputs", "it reads the address of the constants"},
	{"rotate-loops", "wrapping-loops", "it must see the tests that the driver will"},
	{"wrapping-loops", "inputs", "its opaque zero is an input"},
	{"idioms", "inputs", "its opaque zero is an input"},
	{"zero-operands", "inputs", "its opaque zero is an input"},
	{"zero-quotients", "inputs", "its opaque zero is an input"},
	{"joined-shorts", "inputs", "its opaque zero is an input"},
	{"array-phis", "inputs", "its opaque zero is an input"},
	{"inputs", "legalize", "the address of a spilled input is 64 bits wide"},
	{"tidy", "words", "folding would undo it"},
	{"tidy", "long-saturation", "folding would undo it"},
	{"words", "long-saturation", "joining words could make a select whole again"},
	{"tidy", "rotations", "folding would undo it"},
	{"keep-nesting", "structurize", "the hint is copied to the structured loop"},
}

// rows returns the passes of all stages in order, each followed by a tidying if it may have one.
func rows() []pass {
	var all []pass
	for _, s := range slices.Concat([]stage{functionStage}, kernelStages) {
		for _, p := range s.passes {
			all = append(all, p)
			if p.tidy != nil {
				all = append(all, pass{name: "tidy"})
			}
		}
	}
	return all
}

// checkOrder reports each constraint that the passes break, or that names none of them.
func checkOrder(passes []pass, constraints []constraint) error {
	firstRun, lastRun := map[string]int{}, map[string]int{}
	for i, p := range passes {
		if _, seen := firstRun[p.name]; !seen {
			firstRun[p.name] = i
		}
		lastRun[p.name] = i
	}
	var broken []error
	for _, c := range constraints {
		earlier, hasFirst := lastRun[c.first]
		later, hasThen := firstRun[c.then]
		if !hasFirst || !hasThen || earlier >= later {
			broken = append(broken, fmt.Errorf("%s must run before %s: %s", c.first, c.then, c.because))
		}
	}
	return errors.Join(broken...)
}

// OptionalPasses returns the names that layout.Target.DisabledPasses accepts.
func OptionalPasses() []string {
	names := []string{lower.DistinctArguments, lower.ShareLocal, lower.Coalesce}
	for _, p := range slices.Concat(foldingPasses, reshapingPasses, rows()) {
		if p.optional {
			names = append(names, p.name)
		}
	}
	return names
}
