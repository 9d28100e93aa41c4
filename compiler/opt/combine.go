package opt

import (
	"cmp"
	"math/bits"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// Combine proves better alignments for global memory, and joins
// neighbouring scalar loads, or stores, of a block into wide ones.
// Pointer parameters are multiples of paramAlignment.
//
//	x = load f32 p align 8        v = load f32x2 p align 8
//	y = load f32 p+4         →    x = v.0; y = v.1
func Combine(f *ir.Body, paramAlignment int) bool {
	c := combiner{runs: map[*ir.Value]*accessRun{}}
	for _, b := range f.Blocks {
		for _, v := range b.Values {
			if v.IsDeviceAccess() && v.Op != ir.OpAtomic {
				v.Align = max(v.Align, uint32(provenAlignment(v.Args[0], paramAlignment)))
			}
			c.visit(v)
		}
		c.flush()
	}
	if len(c.runs) == 0 {
		return false
	}
	b := rewrite.Folding(f)
	return rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if run := c.runs[v]; run != nil {
			return run.replace(b, v)
		}
		return nil
	})
}

// provenAlignment returns a power of two that p is known to be a multiple of.
func provenAlignment(p *ir.Value, paramAlignment int) int {
	offsets := uint64(analysis.MaxAccessSize)
	for ; p.Op == ir.OpPtrAdd; p = p.Args[0] {
		offsets |= analysis.NonzeroBits(p.Args[1])
	}
	switch alignment := 1 << bits.TrailingZeros64(offsets); p.Op {
	case ir.OpGlobal:
		return min(alignment, layout.PointerAlignment)
	case ir.OpParam:
		return min(alignment, paramAlignment)
	default:
		return 1
	}
}

// combiner gathers accesses of one kind between which nothing else touches memory.
type combiner struct {
	open []placedAccess
	runs map[*ir.Value]*accessRun
}

type placedAccess struct {
	*ir.Value
	base   *ir.Value
	offset int64
	order  int
}

// accessRun is accesses of equal size to consecutive addresses, in the order of those.
type accessRun struct {
	members []placedAccess
	last    *ir.Value   // in the order of the program
	lanes   []*ir.Value // what was loaded
}

func (c *combiner) visit(v *ir.Value) {
	if !v.IsDeviceAccess() || v.Op == ir.OpAtomic || v.Flags&ir.Volatile != 0 {
		if v.MayWriteDeviceMemory() {
			c.flush()
		}
		return
	}
	base, offset := analysis.ConstantOffset(v.Args[0])
	if len(c.open) > 0 && (c.open[0].Op != v.Op || v.Op == ir.OpStore && c.conflicts(v)) {
		c.flush()
	}
	c.open = append(c.open, placedAccess{v, base, offset, len(c.open)})
}

// maxOpenStores keeps comparing accesses from making a pass quadratic.
const maxOpenStores = 64

func (c *combiner) conflicts(store *ir.Value) bool {
	return len(c.open) == maxOpenStores || slices.ContainsFunc(c.open, func(a placedAccess) bool { return analysis.MayOverlap(a.Value, store) })
}

func (c *combiner) flush() {
	slices.SortStableFunc(c.open, func(a, b placedAccess) int {
		return cmp.Or(cmp.Compare(a.base.ID, b.base.ID), cmp.Compare(a.offset, b.offset))
	})
	for rest := c.open; len(rest) > 0; {
		n := runLength(rest)
		if n > 1 {
			run := &accessRun{members: slices.Clone(rest[:n])}
			run.last = slices.MaxFunc(run.members, func(a, b placedAccess) int { return a.order - b.order }).Value
			for _, a := range run.members {
				c.runs[a.Value] = run
			}
		}
		rest = rest[n:]
	}
	c.open = c.open[:0]
}

// runLength returns how many of the sorted accesses make one aligned wide access.
func runLength(sorted []placedAccess) int {
	first := sorted[0]
	t := first.AccessType()
	if t.IsVector() || t.Kind == ir.KindPointer {
		return 1
	}
	n := 1
	for n < len(sorted) && (n+1)*t.Size() <= min(int(first.Align), analysis.MaxAccessSize) {
		a := sorted[n]
		if a.base != first.base || a.offset != first.offset+int64(n*t.Size()) || a.AccessType() != t || a.Flags != first.Flags {
			break
		}
		n++
	}
	return 1 << (bits.Len(uint(n)) - 1)
}

// replace loads the whole run at its first load, or stores it at its last store.
func (run *accessRun) replace(b *ir.Builder, v *ir.Value) *ir.Value {
	first := run.members[0]
	address := func() *ir.Value { return b.Offset(first.base.Resolve(), int(first.offset)) }
	if v.Op == ir.OpLoad {
		if run.lanes == nil {
			run.lanes = b.Lanes(rewrite.LoadLike(b, v, v.Type.Vector(len(run.members)), address(), int(first.Align)))
		}
		return run.lanes[slices.IndexFunc(run.members, func(a placedAccess) bool { return a.Value == v })]
	}
	if v == run.last {
		for _, a := range run.members {
			run.lanes = append(run.lanes, a.Args[1])
		}
		rewrite.StoreLike(b, v, address(), b.Construct(run.lanes...), int(first.Align))
	}
	return rewrite.Dropped
}
