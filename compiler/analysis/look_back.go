package analysis

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

// looksBack recognises the waits of a decoupled look-back: each group writes only its own
// slot of an array, and polls only those before it. A group's rank, which numbers the slots,
// is its id or a ticket that it has drawn from a counter. Either grows from slice to slice.
func (a *rankAnalysis) looksBack(reads []*ir.Value) bool {
	strides := map[*ir.Value]int64{}
	for _, read := range reads {
		if !read.IsAccess() {
			return false
		}
		array, at := RootOf(read.Args[0]), a.bound(read.Args[0])
		if at.slope <= 0 || at.offset >= 0 || strides[array] != 0 && strides[array] != at.slope {
			return false
		}
		strides[array] = at.slope
	}
	for v := range a.f.Values {
		if !v.IsDeviceAccess() || !changesMemory(v) {
			continue
		}
		array := RootOf(v.Args[0])
		if array.Op != ir.OpParam && !IsRuntimeBuffer(array) {
			return false
		}
		if stride, polled := strides[array]; polled {
			if at := a.bound(v.Args[0]); !at.exact || at.slope != stride || at.offset < 0 {
				return false
			}
		}
	}
	return !a.failed
}

// changesMemory knows that OpenCL 1.2 spells an atomic load as adding or oring zero.
func changesMemory(v *ir.Value) bool {
	if op := ir.AtomicOp(v.Int); v.Op == ir.OpAtomic && (op == ir.AtomicAdd || op == ir.AtomicOr) {
		return !v.Args[3].Is(0)
	}
	return AccessKind(v)&layout.Write != 0
}

// rankBound says that a value is at most, or exactly, slope * rank + offset.
// For a pointer, the value is its distance from the argument that it is made from.
type rankBound struct {
	slope, offset int64
	exact         bool
}

// maxRankDepth limits the expressions that are followed, and maxRankFactor keeps their bounds from overflowing.
const (
	maxRankDepth  = 32
	maxRankFactor = 1 << 24
)

type rankAnalysis struct {
	f *ir.Body
	// isGroupOffset knows what is added to Vulkan's group id, which the rank includes.
	isGroupOffset func(*ir.Value) bool
	loops         *Loops
	bounds        map[*ir.Value]rankBound
	// rank is the group id's *ir.Input, or the *ir.Global in which groups keep their tickets.
	rank  ir.Aux
	depth int
	// failed is set once a value has no bound, which makes all results void.
	failed bool
}

func (a *rankAnalysis) require(condition bool) { a.failed = a.failed || !condition }

func (a *rankAnalysis) bound(v *ir.Value) rankBound {
	b, known := a.bounds[v]
	a.require(known || a.depth < maxRankDepth)
	if known || a.failed {
		return b
	}
	a.depth++
	b = a.derive(v)
	a.depth--
	a.require(max(b.slope, b.offset, -b.offset) < maxRankFactor)
	a.bounds[v] = b
	return b
}

func (a *rankAnalysis) derive(v *ir.Value) rankBound {
	switch {
	case v.IsConst():
		return rankBound{offset: v.Signed(), exact: true}
	case v.Op == ir.OpParam && v.IsPointer(), a.isGroupOffset(v):
		return rankBound{exact: true}
	case v.Op == ir.OpZExt, v.Op == ir.OpSExt, v.Op == ir.OpTrunc, v.Op == ir.OpSpaceCast:
		return a.bound(v.Args[0])
	case v.Op == ir.OpAdd, v.Op == ir.OpPtrAdd:
		x, y := a.bound(v.Args[0]), a.bound(v.Args[1])
		return rankBound{x.slope + y.slope, x.offset + y.offset, x.exact && y.exact}
	case v.Op == ir.OpSub && v.Args[1].IsConst():
		x := a.bound(v.Args[0])
		return rankBound{x.slope, x.offset - v.Args[1].Signed(), x.exact}
	case v.Op == ir.OpSub && IsNonNegative(v.Args[1]):
		x := a.bound(v.Args[0])
		return rankBound{x.slope, x.offset, false}
	case v.Op == ir.OpMul && v.Args[1].IsConst():
		return a.scaled(v.Args[0], v.Args[1].Signed())
	case v.Op == ir.OpShl && v.Args[1].IsConst():
		return a.scaled(v.Args[0], 1<<v.Args[1].Int)
	case v.Op == ir.OpSelect:
		return a.greatest(v.Args[1:])
	case v.Op == ir.OpPhi:
		return a.ofPhi(v)
	}
	rank := a.rankOf(v)
	a.require(rank != nil && (a.rank == nil || a.rank == rank))
	a.rank = rank
	return rankBound{slope: 1, exact: true}
}

func (a *rankAnalysis) scaled(v *ir.Value, factor int64) rankBound {
	a.require(0 < factor && factor < maxRankFactor)
	x := a.bound(v)
	return rankBound{x.slope * factor, x.offset * factor, x.exact}
}

func (a *rankAnalysis) greatest(values []*ir.Value) rankBound {
	most := a.bound(values[0])
	for _, v := range values[1:] {
		b := a.bound(v)
		a.require(b.slope == most.slope)
		most = rankBound{most.slope, max(most.offset, b.offset), most.exact && b == most}
	}
	return most
}

// ofPhi proves by induction that a loop's variable never exceeds its first value.
func (a *rankAnalysis) ofPhi(v *ir.Value) rankBound {
	l := a.loops.Of(v.Block)
	if l == nil || l.Head != v.Block {
		return a.greatest(v.Args)
	}
	back := l.Head.PredIndex(l.Latch)
	first := a.greatest(slices.Delete(slices.Clone(v.Args), back, back+1))
	first.exact = false
	a.bounds[v] = first
	next := a.bound(v.Args[back])
	a.require(next.slope == first.slope && next.offset <= first.offset)
	return first
}

// rankOf returns what identifies the rank that v is, or nil if it is none.
func (a *rankAnalysis) rankOf(v *ir.Value) ir.Aux {
	if in, ok := v.Aux.(*ir.Input); ok && *in == (ir.Input{Kind: ir.BuiltInInput, BuiltIn: uint32(spv.BuiltInWorkgroupId)}) {
		return in
	}
	if v.Op != ir.OpLoad || v.Args[0].Op != ir.OpGlobal || v.Args[0].Type.Space != ir.Local {
		return nil
	}
	variable := v.Args[0].Aux
	holdsMore := a.f.Contains(func(w *ir.Value) bool {
		names := slices.ContainsFunc(w.Args, func(arg *ir.Value) bool { return arg.Aux == variable })
		return names && w.Op != ir.OpLoad && (w.Op != ir.OpStore || !isTicket(w.Args[1]))
	})
	if holdsMore {
		return nil
	}
	return variable
}

func isTicket(v *ir.Value) bool {
	return isDeviceAtomic(v) && ir.AtomicOp(v.Int) == ir.AtomicAdd && v.Args[3].Is(1)
}
