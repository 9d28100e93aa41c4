package analysis

import (
	"slices"

	"scoria/compiler/ir"
)

// Aliases tells which accesses of a kernel may touch the same memory.
type Aliases struct {
	origins *origins
	// distinctArguments is set if no two pointer arguments are in one allocation.
	distinctArguments bool
}

// FindAliases analyses the pointers that f has now.
func FindAliases(f *ir.Body, distinctArguments bool) Aliases {
	return Aliases{FindOrigins(f), distinctArguments}
}

// Conflict reports whether two accesses may touch the same byte, and one that the kernel may write.
func (a Aliases) Conflict(v, w *ir.Value) bool {
	if v.Memory() != w.Memory() || (v.Flags|w.Flags)&ir.ReadOnly != 0 {
		return false
	}
	vOrigin, wOrigin := a.origins.Of(v.Args[0]), a.origins.Of(w.Args[0])
	if vOrigin == wOrigin {
		return MayOverlap(v, w)
	}
	return v.IsDeviceAccess() && (!a.distinctArguments || !vOrigin.isOfArguments() || !wOrigin.isOfArguments())
}

func (g *Origin) isOfArguments() bool {
	return !g.Unknown && !slices.ContainsFunc(g.Roots, func(root *ir.Value) bool { return root.Op != ir.OpParam })
}

// SamePlace reports whether two accesses move the same type at the same address.
func SamePlace(v, w *ir.Value) bool {
	vBase, vOffset := ConstantOffset(v.Args[0])
	wBase, wOffset := ConstantOffset(w.Args[0])
	return vBase == wBase && vOffset == wOffset && v.AccessType() == w.AccessType()
}

// IsPlainAccess reports whether v is a load or a store that need not happen as written.
func IsPlainAccess(v *ir.Value) bool {
	return (v.Op == ir.OpLoad || v.Op == ir.OpStore) && v.Flags&ir.Volatile == 0
}

// SharesMemory reports whether v may show the work-item's writes to others, or theirs to it.
func SharesMemory(v *ir.Value) bool { return v.IsConvergent() || v.HasEffect() && !IsPlainAccess(v) }
