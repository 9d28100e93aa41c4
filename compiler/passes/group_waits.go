package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// findGroupWaits tells the runtime whether a launch may be run as slices, one after another
// in group order. That would hang a group that waits for a later one, as at a global barrier.
//
// To wait is to repeat a read of what other groups write, until its value ends the loop.
// So counting with atomics is no wait, nor is a compare-and-swap that is retried.
func findGroupWaits(u *unit) bool {
	u.out.Divisible = true
	if !contains(u.f, mayShare) {
		return false
	}
	forest := findLoops(u.f)
	used := usedValues(u.f)
	for _, l := range forest.loops {
		reads := sharedReads(l, used)
		if len(reads) > 0 && mayPoll(forest, l) && !looksBack(u, forest, reads) {
			u.out.Divisible = false
			break
		}
	}
	return true
}

func isDeviceAtomic(v *ir.Value) bool { return v.Op == ir.OpAtomic && isDeviceAccess(v) }

// mayShare reports whether v can take part in communication between groups.
func mayShare(v *ir.Value) bool { return isDeviceAtomic(v) || ordersDeviceMemory(v) }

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
func sharedReads(l *loop, used []bool) (reads []*ir.Value) {
	fenced := l.has(mayShare)
	for _, b := range l.blocks {
		for _, v := range b.Values {
			var shared bool
			switch v.Op {
			case ir.OpAtomic:
				shared = isDeviceAccess(v) && used[v.ID]
			case ir.OpLoad:
				shared = isDeviceAccess(v) && (v.Flags&ir.Volatile != 0 || fenced && v.Flags&ir.ReadOnly == 0)
			case ir.OpBarrier, ir.OpFence:
				shared = possibleBits(v.Args[0])&ir.FenceImage != 0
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
func mayPoll(forest *loopForest, l *loop) bool {
	return slices.ContainsFunc(forest.exits(l), func(exit *ir.Block) bool {
		everyIteration := forest.Dominates(exit, l.latch)
		return !everyIteration || !endsRetry(forest, l, exit) && dependsOnMemory(forest, l, exit.Control)
	})
}

// dependsOnMemory reports whether a value may change with what a loop reads from writable
// memory, whether through its operands or through the branches before a phi.
func dependsOnMemory(forest *loopForest, l *loop, root *ir.Value) bool {
	seen := map[*ir.Value]bool{}
	for work := []*ir.Value{root}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if seen[v] || forest.isOutside(l, v) {
			continue
		}
		seen[v] = true
		switch {
		case v.Op == ir.OpPhi && v.Block != l.head:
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
func endsRetry(forest *loopForest, l *loop, exit *ir.Block) bool {
	if exit.Exit != ir.If {
		return false
	}
	test, leavesIfTrue := exit.Control, !forest.contains(l, exit.Succs[0])
	leavesIfEqual := (test.Op == ir.OpEq || test.Op == ir.OpFEq) && leavesIfTrue || (test.Op == ir.OpNe || test.Op == ir.OpFNe) && !leavesIfTrue
	if !leavesIfEqual {
		return false
	}
	retries := func(swap, expected *ir.Value) bool {
		if swap.Op != ir.OpAtomic || ir.AtomicOp(swap.Int) != ir.AtomicCompareExchange || stripBitcasts(swap.Args[4]) != expected {
			return false
		}
		if expected.Op == ir.OpPhi && expected.Block == l.head {
			expected = stripBitcasts(expected.Args[l.head.PredIndex(l.latch)])
		}
		return isAccess(expected) && !forest.isOutside(l, expected) && expected.Args[0] == swap.Args[0]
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
