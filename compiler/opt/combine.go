package opt

import (
	"cmp"
	"math/bits"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// Combine proves better alignments for global memory, and joins
// neighbouring scalar loads, or stores, of a block into wide ones.
// Pointer parameters are multiples of paramAlignment. If asked, it does the same for local memory.
//
//	x = load f32 p align 8        v = load f32x2 p align 8
//	y = load f32 p+4         →    x = v.0; y = v.1
func Combine(f *ir.Body, paramAlignment int, localToo bool) bool {
	runs := map[*ir.Value]*accessRun{}
	(&combiner{memory: ir.DeviceMemory, runs: runs}).findRuns(f, paramAlignment)
	if localToo {
		(&combiner{memory: ir.LocalMemory, runs: runs}).findRuns(f, 1)
	}
	if len(runs) == 0 {
		return false
	}
	b := rewrite.Folding(f)
	return rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if run := runs[v]; run != nil {
			return run.replace(b, v)
		}
		return nil
	})
}

type combiner struct {
	memory ir.Memory
	// open has accesses of one kind between which nothing else touches their memory.
	open []placedAccess
	// constant has read-only loads, which stores neither disturb nor are disturbed by.
	constant []placedAccess
	runs     map[*ir.Value]*accessRun
}

type placedAccess struct {
	*ir.Value
	base   *ir.Value
	offset int64
	order  int
}

// accessRun is accesses of equal size to consecutive addresses, in the order of those. Loads may repeat.
type accessRun struct {
	members []placedAccess
	last    *ir.Value   // in the order of the program
	lanes   []*ir.Value // what was loaded
}

func (c *combiner) findRuns(f *ir.Body, paramAlignment int) {
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if c.takes(v) {
				v.Align = max(v.Align, uint32(analysis.ProvenAlignment(v.Args[0], paramAlignment)))
			}
			c.visit(v)
		}
		c.flush(&c.open)
		c.flush(&c.constant)
	}
}

// takes leaves out narrow accesses of local memory, where a mix of widths would make stores atomic.
func (c *combiner) takes(v *ir.Value) bool {
	const wordSize = 4
	return v.Memory() == c.memory && v.Op != ir.OpAtomic && (c.memory == ir.DeviceMemory || v.AccessType().ElemSize() >= wordSize)
}

func (c *combiner) visit(v *ir.Value) {
	if !c.takes(v) || v.Flags&ir.Volatile != 0 {
		if v.Memory() == c.memory || v.HasEffect() && v.Op != ir.OpStore {
			c.flush(&c.open)
			c.flush(&c.constant)
		}
		return
	}
	base, offset := analysis.ConstantOffset(v.Args[0])
	if v.Flags&ir.ReadOnly != 0 {
		c.constant = append(c.constant, placedAccess{v, base, offset, len(c.constant)})
		return
	}
	if len(c.open) > 0 && (c.open[0].Op != v.Op || v.Op == ir.OpStore && c.conflicts(v)) {
		c.flush(&c.open)
	}
	c.open = append(c.open, placedAccess{v, base, offset, len(c.open)})
}

// maxOpenStores keeps comparing accesses from making a pass quadratic.
const maxOpenStores = 64

func (c *combiner) conflicts(store *ir.Value) bool {
	return len(c.open) == maxOpenStores || slices.ContainsFunc(c.open, func(a placedAccess) bool { return analysis.MayOverlap(a.Value, store) })
}

// flush makes runs of some accesses, and empties their list.
func (c *combiner) flush(list *[]placedAccess) {
	slices.SortStableFunc(*list, func(a, b placedAccess) int {
		return cmp.Or(cmp.Compare(a.base.ID, b.base.ID), cmp.Compare(a.offset, b.offset))
	})
	for rest := *list; len(rest) > 0; {
		n := runLength(rest)
		if rest[n-1].offset != rest[0].offset {
			run := &accessRun{members: slices.Clone(rest[:n])}
			run.last = slices.MaxFunc(run.members, func(a, b placedAccess) int { return a.order - b.order }).Value
			for _, a := range run.members {
				c.runs[a.Value] = run
			}
		}
		rest = rest[n:]
	}
	*list = (*list)[:0]
}

// runLength returns how many of the sorted accesses make one aligned wide access.
func runLength(sorted []placedAccess) int {
	first := sorted[0]
	t := first.AccessType()
	if t.IsVector() || t.Kind == ir.KindPointer {
		return 1
	}
	size, widest := int64(t.Size()), int64(min(first.Align, analysis.MaxAccessSize))
	best := 1
	for n := 1; n < len(sorted); n++ {
		a := sorted[n]
		gap, end := a.offset-sorted[n-1].offset, a.offset+size-first.offset
		if a.base != first.base || gap != 0 && gap != size || end > widest || a.AccessType() != t || a.Flags != first.Flags {
			break
		}
		if bits.OnesCount64(uint64(end)) == 1 {
			best = n + 1
		}
	}
	return best
}

// lane returns the place of a member in the wide access.
func (run *accessRun) lane(a placedAccess) int {
	return int(a.offset-run.members[0].offset) / a.AccessType().Size()
}

// replace loads the whole run at its first load, or stores it at its last store.
func (run *accessRun) replace(b *ir.Builder, v *ir.Value) *ir.Value {
	first := run.members[0]
	address := func() *ir.Value { return b.Offset(first.base.Resolve(), int(first.offset)) }
	if v.Op == ir.OpLoad {
		if run.lanes == nil {
			lanes := run.lane(run.members[len(run.members)-1]) + 1
			run.lanes = b.Lanes(rewrite.LoadLike(b, v, v.Type.Vector(lanes), address(), int(first.Align)))
		}
		member := slices.IndexFunc(run.members, func(a placedAccess) bool { return a.Value == v })
		return run.lanes[run.lane(run.members[member])]
	}
	if v == run.last {
		for _, a := range run.members {
			run.lanes = append(run.lanes, a.Args[1])
		}
		rewrite.StoreLike(b, v, address(), b.Construct(run.lanes...), int(first.Align))
	}
	return rewrite.Dropped
}
