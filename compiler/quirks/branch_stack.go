package quirks

import (
	"fmt"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/lower"
)

// An Adreno's core has one stack, shared by its waves, of the points at which diverged work-items
// reconverge. At a barrier all waves of a group must be on the core together. So the deeper a
// kernel's control flow nests, the smaller its groups must be.
const (
	wavesPerCore = 16
	// Waves are given to a group in pairs.
	waveGranularity = 2
	// The stack's entries, and the most that one wave takes of them.
	branchStack, shortBranchStack, mostPerWave = 256, 128, 64
	// driverNesting allows for the end of an if with an else, and for what the driver itself expands into branches.
	driverNesting = 3
)

func hasBarrier(k *lower.Kernel) bool {
	return k.Body.Contains(func(v *ir.Value) bool { return v.Op == ir.OpBarrier && v.Int != ir.ScopeSubgroup })
}

// KeepNesting forbids the driver to unroll loops whose copies would nest in each other, so that LimitGroups sees the true depth.
func KeepNesting(k *lower.Kernel) bool {
	if !hasBarrier(k) {
		return false
	}
	loops := analysis.FindLoops(k.Body)
	for _, l := range loops.All {
		exits := loops.Exits(l)
		if len(exits) != 1 || !fromConstants(exits[0].Control, map[*ir.Value]bool{}) {
			l.Head.Unroll = ir.UnrollNever
		}
	}
	return len(loops.All) > 0
}

// fromConstants reports whether v is computed only from what is known when a pipeline is made.
func fromConstants(v *ir.Value, seen map[*ir.Value]bool) bool {
	const mostValues = 64
	if v.IsConst() || seen[v] {
		return true
	}
	if input, ok := v.Aux.(*ir.Input); ok {
		return input.Kind == ir.SpecInput
	}
	seen[v] = true
	// A phi outside a loop's head is chosen by a branch, of which its arguments say nothing.
	isCounter := v.Op == ir.OpPhi && slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return slices.Contains(a.Args, v) })
	return len(seen) <= mostValues && (isCounter || v.Op != ir.OpPhi && v.IsPure()) &&
		!slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !fromConstants(a, seen) })
}

// LimitGroups sets the largest group of a structured kernel that has a barrier.
func LimitGroups(k *lower.Kernel) bool {
	if !hasBarrier(k) {
		return false
	}
	depth := nesting(k.Body)
	waves := residentWaves(depth+driverNesting, &k.Target.Faults)
	if waves == 0 {
		ir.Fail(fmt.Errorf("it has a barrier, and its control flow nests %d deep, which is more than this driver can run", depth))
	}
	k.LimitGroupSize(max(k.Target.MaxGroupSize*uint32(waves)/wavesPerCore, 1))
	return false
}

// residentWaves returns the number of waves that fit a core if each needs so many entries of the stack.
func residentWaves(entries int, faults *layout.Faults) int {
	entries += entries % 2
	waves := branchStack / min(entries, mostPerWave)
	if faults.ShortBranchStack {
		waves = shortBranchStack / entries
	}
	return min(waves-waves%waveGranularity, wavesPerCore)
}

// nesting returns the most reconvergence points that a structured body can have outstanding.
func nesting(f *ir.Body) int {
	depth, deepest, earlyReturns := 0, 0, 0
	closes := make([]int, f.NumBlocks())
	for _, b := range f.Blocks {
		depth -= closes[b.ID]
		deepest = max(deepest, depth+earlyReturns)
		if b.Exit == ir.Return {
			// The driver nests all that follows in a test of whether the work-item has returned.
			earlyReturns++
		}
		if b.Merge == nil {
			continue
		}
		points := 1
		// A loop may have a second point at its latch. A switch becomes selections within a loop.
		if b.Exit == ir.Switch || b.Continue != nil && len(b.Continue.Preds) > 1 {
			points = 2
		}
		depth += points
		closes[b.Merge.ID] += points
	}
	return deepest
}
