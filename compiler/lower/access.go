package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// DistinctArguments names, like an optional pass, the use of Variant.AliasedPointers.
const DistinctArguments = "distinct-arguments"

// HasDistinctArguments reports whether passes may take it that no two pointer arguments overlap.
func (k *Kernel) HasDistinctArguments() bool {
	return !k.Variant.AliasedPointers && !k.Target.Disables(DistinctArguments)
}

// Access tells the runtime which arguments the kernel reads and writes,
// and marks the accesses that are read-only and those that must be coherent.
func Access(k *Kernel) bool {
	o := analysis.FindOrigins(k.Body)
	uses := map[*analysis.Origin]layout.Access{}
	synchronises := false
	for v := range k.Body.Values {
		synchronises = synchronises || analysis.OrdersDeviceMemory(v)
		if v.IsDeviceAccess() && !analysis.IsRuntimeBuffer(v.Args[0]) {
			uses[o.Of(v.Args[0])] |= analysis.AccessKind(v)
		}
	}
	var written, writtenBlindly bool
	for group, access := range uses {
		written = written || access&layout.Write != 0
		writtenBlindly = writtenBlindly || group.Unknown && access&layout.Write != 0
		k.Out.Untraceable = k.Out.Untraceable || group.Unknown
		for _, root := range group.Roots {
			if root.Op == ir.OpParam && root.Type.Space.IsDevice() {
				k.Out.ArgAccess[root.Int] |= access
			}
		}
	}
	// With atomics or fences, the kernel may be reading what the host or another kernel writes.
	distinct := k.HasDistinctArguments() && !writtenBlindly && !synchronises
	for v := range k.Body.Values {
		if !v.IsDeviceAccess() {
			continue
		}
		group := o.Of(v.Args[0])
		unchanged := !written && !synchronises || uses[group] == layout.Read && k.isUnaliased(group, distinct)
		if v.Op == ir.OpLoad && v.Flags&ir.Volatile == 0 && unchanged {
			v.Flags |= ir.ReadOnly
		} else if synchronises {
			v.Flags |= ir.Coherent
		}
	}
	k.Shader.Synchronises = synchronises
	return true
}

// isUnaliased reports whether no other group can write what a group points at.
// Unless the arguments are distinct, two may be one buffer, so const does not say that.
func (k *Kernel) isUnaliased(group *analysis.Origin, distinctArguments bool) bool {
	mayAlias := func(root *ir.Value) bool {
		if root.Type.Space == ir.Constant {
			return false
		}
		return root.Op != ir.OpParam || !distinctArguments && !k.signature.Args[root.Int].Restrict
	}
	return !group.Unknown && !slices.ContainsFunc(group.Roots, mayAlias)
}
