package types

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// Predeclared is a type that has a name without any declaration.
type Predeclared struct {
	*Type
	// Since is the first version of OpenCL C that has the name, or 0.
	Since int
}

var predeclared = map[string]Predeclared{}

// Lookup returns the built-in type with that name. Its Type is nil if there is none.
func Lookup(name string) Predeclared { return predeclared[name] }

func declareNames() {
	declare := func(t *Type, since int) { predeclared[t.Name()] = Predeclared{t, since} }
	for _, byLanes := range vectors {
		for _, t := range byLanes {
			if t != nil {
				declare(t, 0)
			}
		}
	}
	declare(basics[Sampler], 0)
	declare(basics[Event], 0)
	declare(basics[UInt].Named("cl_mem_fence_flags"), 0)
	for _, shape := range layout.ImageShapes {
		declare(&Type{Kind: Image, Shape: shape}, 0)
	}
	for name, k := range map[string]Kind{"size_t": ULong, "uintptr_t": ULong, "ptrdiff_t": Long, "intptr_t": Long} {
		declare(&Type{Kind: k, name: name, SizeDependent: true}, 0)
		declare(&Type{Kind: k, name: "atomic_" + name, Atomic: true}, 200)
	}
	for _, k := range []Kind{Int, UInt, Long, ULong, Float, Double} {
		declare(&Type{Kind: k, Atomic: true}, 200)
	}
	declare(&Type{Kind: Int, name: "atomic_flag", Atomic: true}, 200)
	declare(basics[ReserveID], 200)
	declare(basics[UInt].Named("memory_order"), 200)
	declare(basics[UInt].Named("memory_scope"), 200)
}

var libraryKinds = [...]Kind{
	ir.BaseVoid: Void, ir.BaseBool: Bool, ir.BaseChar: Char, ir.BaseUChar: UChar, ir.BaseShort: Short,
	ir.BaseUShort: UShort, ir.BaseInt: Int, ir.BaseUInt: UInt, ir.BaseLong: Long, ir.BaseULong: ULong,
	ir.BaseHalf: Half, ir.BaseFloat: Float, ir.BaseDouble: Double,
	ir.BaseImage: Image, ir.BaseSampler: Sampler, ir.BaseEvent: Event, ir.BasePipe: Pipe, ir.BaseReserveID: ReserveID,
}

// FromLibrary returns the type that the library of built-in functions describes as c.
func FromLibrary(c ir.CType) *Type {
	var t *Type
	switch k := libraryKinds[c.Base]; {
	case k == Image, k == Pipe:
		t = &Type{Kind: k, Shape: c.Shape, Access: c.Access}
	case c.Atomic:
		t = &Type{Kind: k, Atomic: true}
	case c.Lanes > 1:
		t = vectors[k][c.Lanes]
	default:
		t = basics[k]
	}
	if c.Pointer {
		return PointerTo(Qualified{t, Qualifiers{Const: c.Const, Volatile: c.Volatile, Space: SpaceOf(c.Space)}})
	}
	return t
}
