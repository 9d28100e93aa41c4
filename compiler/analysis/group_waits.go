package analysis

import (
	"slices"

	"scoria/compiler/ir"
)

// WaitsForLaterGroups reports whether a group may wait for one after it, as at a global barrier.
// isGroupOffset knows the input that is added to Vulkan's group id in the first dimension.
//
// To wait is to repeat a read of what other groups write, until its value ends the loop.
// So counting with atomics is no wait, nor is a compare-and-swap that is retried.
func WaitsForLaterGroups(f *ir.Body, isGroupOffset func(*ir.Value) bool) bool {
	if !f.Contains(mayShare) {
		return false
	}
	loops := FindLoops(f)
	used := usedValues(f)
	return slices.ContainsFunc(loops.All, func(l *Loop) bool {
		reads := sharedReads(l, used)
		if len(reads) == 0 || !mayPoll(loops, l) {
			return false
		}
		ranks := rankAnalysis{f: f, loops: loops, isGroupOffset: isGroupOffset, bounds: map[*ir.Value]rankBound{}}
		return !ranks.looksBack(reads)
	})
}

func isDeviceAtomic(v *ir.Value) bool { return v.Op == ir.OpAtomic && v.IsDeviceAccess() }

// mayShare reports whether v can take part in communication between groups.
func mayShare(v *ir.Value) bool { return isDeviceAtomic(v) || OrdersDeviceMemory(v) }

func usedValues(f *ir.Body) []bool {
	used := make([]bool, f.NumValues())
	for _, b := range f.Blocks {
		if b.Control != nil {
			used[b.Control.ID] = true
		}
		for _, v := range b.Values {
			for _, arg := range v.Args {
				used[arg.ID] = true
			}
		}
	}
	return used
}

// sharedReads returns the instructions by which each iteration may see new writes of other groups.
// A fence on images stands for the reads of images.
func sharedReads(l *Loop, used []bool) (reads []*ir.Value) {
	fenced := l.Has(mayShare)
	for _, b := range l.Blocks {
		for _, v := range b.Values {
			var shared bool
			switch v.Op {
			case ir.OpAtomic:
				shared = v.IsDeviceAccess() && used[v.ID]
			case ir.OpLoad:
				shared = v.IsDeviceAccess() && (v.Flags&ir.Volatile != 0 || fenced && v.Flags&ir.ReadOnly == 0)
			case ir.OpBarrier, ir.OpFence:
				shared = NonzeroBits(v.Args[0])&ir.FenceImage != 0
			default:
			}
			if shared {
				reads = append(reads, v)
			}
		}
	}
	return reads
}

// mayPoll reports whether what a loop reads may decide when it ends.
func mayPoll(loops *Loops, l *Loop) bool {
	return slices.ContainsFunc(loops.Exits(l), func(exit *ir.Block) bool {
		everyIteration := loops.Dominates(exit, l.Latch)
		return !everyIteration || !endsRetry(loops, l, exit) && dependsOnMemory(loops, l, exit.Control)
	})
}

// dependsOnMemory reports whether a value may change with what a loop reads from writable
// memory, whether through its operands or through the branches before a phi.
func dependsOnMemory(loops *Loops, l *Loop, root *ir.Value) bool {
	seen := map[*ir.Value]bool{}
	for work := []*ir.Value{root}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[v] || loops.IsOutside(l, v) {
			continue
		}
		seen[v] = true
		switch {
		case v.Op == ir.OpPhi && v.Block != l.Head:
			return true
		case v.Op == ir.OpPhi, v.Op == ir.OpInput, v.IsPure(), v.Op == ir.OpLoad && v.Flags&ir.ReadOnly != 0:
			work = append(work, v.Args...)
		default:
			return true
		}
	}
	return false
}

// endsRetry recognises the exit of a lock-free update, which some work-item always wins:
//
//	do { old = *p; } while (atomic_cmpxchg(p, old, f(old)) != old);
func endsRetry(loops *Loops, l *Loop, exit *ir.Block) bool {
	if exit.Exit != ir.If {
		return false
	}
	test, leavesIfTrue := exit.Control, !loops.Contains(l, exit.Succs[0])
	leavesIfEqual := (test.Op == ir.OpEq || test.Op == ir.OpFEq) && leavesIfTrue || (test.Op == ir.OpNe || test.Op == ir.OpFNe) && !leavesIfTrue
	if !leavesIfEqual {
		return false
	}
	retries := func(swap, expected *ir.Value) bool {
		if swap.Op != ir.OpAtomic || ir.AtomicOp(swap.Int) != ir.AtomicCompareExchange || stripBitcasts(swap.Args[4]) != expected {
			return false
		}
		if expected.Op == ir.OpPhi && expected.Block == l.Head {
			expected = stripBitcasts(expected.Args[l.Head.PredIndex(l.Latch)])
		}
		return expected.IsAccess() && !loops.IsOutside(l, expected) && expected.Args[0] == swap.Args[0]
	}
	x, y := stripBitcasts(test.Args[0]), stripBitcasts(test.Args[1])
	return retries(x, y) || retries(y, x)
}

func stripBitcasts(v *ir.Value) *ir.Value {
	for v.Op == ir.OpBitcast {
		v = v.Args[0]
	}
	return v
}
