package lower

import (
	"fmt"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// arena is the private or local variables of one group of pointers, laid out in one array.
type arena struct {
	ir.Array
	variables []*ir.Value
	accesses  []*ir.Value
	// base is the value of a pointer to the first byte. It is 0 unless the
	// program can see it, so that pointers are plain offsets.
	base int
	// home is its own array, or another arena's that it shares.
	home *ir.Array
	// views is nil if the arena cannot have any.
	views map[ir.Type]*ir.Array
}

type arenaKey struct {
	group *analysis.Origin
	space ir.Space
}

// arenaTable holds a kernel's arenas, in order of first use.
type arenaTable struct {
	byKey map[arenaKey]*arena
	keys  []arenaKey
}

func (t *arenaTable) get(group *analysis.Origin, space ir.Space) *arena {
	key := arenaKey{group, space}
	if t.byKey[key] == nil {
		a := &arena{Array: ir.Array{Name: fmt.Sprintf("%s%d", space, len(t.keys)), Space: space}}
		a.home, t.byKey[key], t.keys = &a.Array, a, append(t.keys, key)
	}
	return t.byKey[key]
}

// chooseElement picks the array's element type: that of the accesses if they
// agree, else an integer that every store and atomic can do without a race.
func (a *arena) chooseElement(target *layout.Target) {
	a.Elem = ir.I32
	if len(a.accesses) == 0 {
		return
	}
	first := a.accesses[0].AccessType()
	same, sameLanes, sameSize := true, true, true
	smallestStore, largestAtomic := 4, 0
	for _, v := range a.accesses {
		t := v.AccessType()
		same = same && t == first
		sameLanes = sameLanes && t.Scalar() == first.Scalar()
		sameSize = sameSize && t.Bits == first.Bits
		switch v.Op {
		case ir.OpAtomic:
			largestAtomic = max(largestAtomic, t.Size())
		case ir.OpStore:
			smallestStore = min(smallestStore, t.ElemSize())
		default:
		}
	}
	switch {
	case same && a.Space == ir.Local && first.Lanes != 3:
		a.Elem = first
	case sameLanes:
		a.Elem = first.Scalar()
	case sameSize:
		a.Elem = first.Scalar().AsInt()
	case largestAtomic > 0:
		a.Elem = ir.Int(8 * largestAtomic)
	case a.Space == ir.Local:
		a.Elem = ir.Int(8 * smallestStore)
	}
	if !hasType(target, a.Elem.Scalar()) || target.FaultyNarrowArrays && a.Space == ir.Private && a.Elem.Bits < 32 {
		a.Elem = ir.I32
	}
}

func hasType(target *layout.Target, t ir.Type) bool {
	switch t {
	case ir.I8:
		return target.Int8
	case ir.I16:
		return target.Int16
	case ir.I64:
		return target.Int64
	}
	return true
}

// extent returns the size and alignment of an alloca or a global.
func extent(variable *ir.Value) (size, align int) {
	if g, ok := variable.Aux.(*ir.Global); ok {
		return g.Size, max(g.Align, 1)
	}
	return int(variable.Int), max(int(variable.Align), 1)
}

// Observable addresses start above null and leave gaps, so that no arena's end
// is another's start. An argument's size is not known, so it gets room for any.
const (
	arenaAlignment   = 1 << 12
	localArgumentGap = 1 << 20
)

// layOut gives each variable its address, as an I32 that b computes, and sizes
// the array. It returns the bytes of address space that the arena takes.
func (k *Kernel) layOut(b *ir.Builder, a *arena, addresses map[*ir.Value]*ir.Value) int {
	isArgument := func(v *ir.Value) bool { return v.Op == ir.OpParam }
	size, unit := 0, a.Elem.Size()
	for _, v := range a.variables {
		if isArgument(v) {
			if len(a.variables) > 1 {
				unit = max(unit, int(k.signature.Args[v.Int].Align), analysis.MaxAccessSize)
			}
			continue
		}
		bytes, align := extent(v)
		size = round.Up(size, max(align, a.Elem.Size()))
		addresses[v] = b.Word(a.base + size)
		size += bytes
		if size > MaxDataSize {
			ir.Fail(fmt.Errorf("a variable exceeds the limit of %d bytes", MaxDataSize))
		}
	}
	size = round.Up(size, unit)
	a.Length, a.ExtraScale = size/a.Elem.Size(), unit/a.Elem.Size()
	if a.Space == ir.Local {
		k.Out.LocalSize += uint32(round.Up(size, int(k.Out.LocalAlignment)))
	} else {
		k.Out.PrivateSize += uint32(size)
	}
	if k.Out.PrivateSize > MaxPrivateSize {
		ir.Fail(fmt.Errorf("private arrays exceed the limit of %d bytes", MaxPrivateSize))
	}

	next := b.Word(a.base + size)
	for _, v := range a.variables {
		if isArgument(v) {
			id := k.specID(inputOf(layout.ArgLocalLength, int(v.Int)), unit)
			a.Extra = append(a.Extra, id)
			addresses[v] = next
			next = b.Binary(ir.OpAdd, next, b.BinaryInt(ir.OpMul, k.specConstant(b, id), int64(unit)))
		}
	}
	if slices.ContainsFunc(a.variables, isArgument) {
		return size + localArgumentGap
	}
	a.Length = max(a.Length, 1)
	return size + 1
}
