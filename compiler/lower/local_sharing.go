package lower

import (
	"cmp"
	"slices"

	"scoria/compiler/ir"
)

// ShareLocal names, like an optional pass, the sharing of space between local arrays.
const ShareLocal = "share-local"

// life is when an arena is in use, in positions of the instructions in reverse postorder.
type life struct {
	*arena
	// start is the last barrier outside loops that every access follows, or 0. end is the last access.
	start, end int
}

// shareLocal gives one array to local arenas that a barrier separates, since a GPU runs more groups at once
// if each takes less memory. The kernel's size is still reported, and checked, as the sum of them all.
func shareLocal(f *ir.Body, arenas []*arena) {
	arenas = slices.DeleteFunc(slices.Clone(arenas), func(a *arena) bool {
		return a.Space != ir.Local || len(a.Extra) > 0 || len(a.accesses) == 0
	})
	if len(arenas) < 2 {
		return
	}
	lives := findLives(f, arenas)
	slices.SortStableFunc(lives, func(a, b life) int { return cmp.Compare(a.start, b.start) })
	var hosts []life
	for _, guest := range lives {
		i := slices.IndexFunc(hosts, func(host life) bool { return host.end < guest.start && guest.canTake(host.Elem) })
		if i < 0 {
			hosts = append(hosts, guest)
			continue
		}
		host := &hosts[i]
		guest.Elem, guest.home = host.Elem, host.home
		host.home.Length, host.end = max(host.home.Length, guest.Length), guest.end
	}
}

// canTake reports whether an arena is as well off with another type of element.
func (a *arena) canTake(elem ir.Type) bool {
	isAtomic := func(v *ir.Value) bool { return v.Op == ir.OpAtomic }
	return elem == a.Elem || !elem.IsVector() && elem.AsInt() == a.Elem.AsInt() && !slices.ContainsFunc(a.accesses, isAtomic)
}

// findLives relies on this: nothing before a barrier that is in no loop can run after it.
func findLives(f *ir.Body, arenas []*arena) []life {
	dominators := f.Dominators()
	// loopEnds has, at the rank of a loop's head, one more than that of its last latch.
	loopEnds := make([]int, len(f.Blocks))
	for rank, b := range f.Blocks {
		for _, s := range b.Succs {
			if head := dominators.Rank(s); head <= rank {
				loopEnds[head] = rank + 1
			}
		}
	}
	positions, barrierBefore := make([]int, f.NumValues()), make([]int, f.NumValues())
	lastBarrier := make([]int, f.NumBlocks())
	position, loopEnd := 0, 0
	for rank, b := range f.Blocks {
		loopEnd = max(loopEnd, loopEnds[rank])
		if rank > 0 {
			lastBarrier[b.ID] = lastBarrier[dominators.Parent(b).ID]
		}
		for _, v := range b.Values {
			position++
			positions[v.ID], barrierBefore[v.ID] = position, lastBarrier[b.ID]
			if rank >= loopEnd && ordersLocalMemory(v) {
				lastBarrier[b.ID] = position
			}
		}
	}
	lives := make([]life, len(arenas))
	for i, a := range arenas {
		first := slices.MinFunc(a.accesses, func(v, w *ir.Value) int { return positions[v.ID] - positions[w.ID] })
		common := first.Block
		lives[i].arena = a
		for _, v := range a.accesses {
			common, lives[i].end = dominators.Common(common, v.Block), max(lives[i].end, positions[v.ID])
		}
		if lives[i].start = lastBarrier[common.ID]; common == first.Block {
			lives[i].start = barrierBefore[first.ID]
		}
	}
	return lives
}

func ordersLocalMemory(v *ir.Value) bool {
	return v.Op == ir.OpBarrier && v.Int == ir.ScopeWorkGroup && v.Args[0].IsConst() && v.Args[0].Int&ir.FenceLocal != 0 &&
		!v.Args[1].Is(ir.ScopeSubgroup) && !v.Args[1].Is(ir.ScopeWorkItem)
}
