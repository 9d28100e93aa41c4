package passes

import (
	"fmt"
	"slices"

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
}

type arenaKey struct {
	group *origin
	space ir.Space
}

// arenaTable holds a kernel's arenas, in order of first use.
type arenaTable struct {
	byKey map[arenaKey]*arena
	keys  []arenaKey
}

func (t *arenaTable) get(group *origin, space ir.Space) *arena {
	key := arenaKey{group, space}
	if t.byKey[key] == nil {
		t.byKey[key] = &arena{Array: ir.Array{Name: fmt.Sprint(space, len(t.keys)), Space: space}}
		t.keys = append(t.keys, key)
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
	first := accessType(a.accesses[0])
	same, sameLanes, sameSize := true, true, true
	smallestStore, largestAtomic := 4, 0
	for _, v := range a.accesses {
		t := accessType(v)
		same, sameLanes, sameSize = same && t == first, sameLanes && t.Scalar() == first.Scalar(), sameSize && t.Bits == first.Bits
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
	if !hasType(target, a.Elem.Scalar()) {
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
func (u *unit) layOut(b *ir.Builder, a *arena, addresses map[*ir.Value]*ir.Value) int {
	isArgument := func(v *ir.Value) bool { return v.Op == ir.OpParam }
	size, unit := 0, a.Elem.Size()
	for _, v := range a.variables {
		if isArgument(v) {
			if len(a.variables) > 1 {
				unit = max(unit, int(u.signature.Args[v.Int].Align), maxAccessSize)
			}
			continue
		}
		bytes, align := extent(v)
		size = round.Up(size, max(align, a.Elem.Size()))
		addresses[v] = int32Const(b, a.base+size)
		size += bytes
		if size > MaxDataSize {
			fail("a variable exceeds the limit of %d bytes", MaxDataSize)
		}
	}
	size = round.Up(size, unit)
	a.Length, a.ExtraScale = size/a.Elem.Size(), unit/a.Elem.Size()
	if a.Space == ir.Local {
		u.out.LocalSize += uint32(round.Up(size, int(u.out.LocalAlignment)))
	} else if u.out.PrivateSize += uint32(size); u.out.PrivateSize > MaxPrivateSize {
		fail("private arrays exceed the limit of %d bytes", MaxPrivateSize)
	}

	next := int32Const(b, a.base+size)
	for _, v := range a.variables {
		if isArgument(v) {
			id := u.specID(inputOf(layout.ArgLocalLength, int(v.Int)), unit)
			a.Extra = append(a.Extra, id)
			addresses[v] = next
			next = b.Binary(ir.OpAdd, next, b.BinaryInt(ir.OpMul, u.specConstant(b, id), int64(unit)))
		}
	}
	if slices.ContainsFunc(a.variables, isArgument) {
		return size + localArgumentGap
	}
	a.Length = max(a.Length, 1)
	return size + 1
}
