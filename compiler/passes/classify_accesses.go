package passes

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

func isDeviceSpace(s ir.Space) bool { return s == ir.GlobalSpace || s == ir.Constant }

func isDeviceAccess(v *ir.Value) bool { return isAccess(v) && isDeviceSpace(v.Args[0].Type.Space) }

// distinctArguments names, like an optional pass, the use of Variant.AliasedPointers.
const distinctArguments = "distinct-arguments"

// classifyAccesses tells the runtime which arguments the kernel reads and writes,
// and marks the accesses that are read-only and those that must be coherent.
func classifyAccesses(u *unit) bool {
	o := findOrigins(u.f)
	uses := map[*origin]layout.Access{}
	synchronises := false
	for v := range u.f.Values {
		synchronises = synchronises || ordersDeviceMemory(v)
		if isDeviceAccess(v) && !isRuntimeBuffer(v.Args[0]) {
			uses[o.of(v.Args[0])] |= accessKind(v)
		}
	}
	var written, writtenBlindly bool
	for group, access := range uses {
		written = written || access&layout.Write != 0
		writtenBlindly = writtenBlindly || group.unknown && access&layout.Write != 0
		u.out.Untraceable = u.out.Untraceable || group.unknown
		for _, root := range group.roots {
			if root.Op == ir.OpParam && isDeviceSpace(root.Type.Space) {
				u.out.ArgAccess[root.Int] |= access
			}
		}
	}
	// With atomics or fences, the kernel may be reading what the host or another kernel writes.
	distinct := !u.variant.AliasedPointers && !writtenBlindly && !synchronises && !slices.Contains(u.disabled, distinctArguments)
	for v := range u.f.Values {
		if !isDeviceAccess(v) {
			continue
		}
		if group := o.of(v.Args[0]); v.Op == ir.OpLoad && v.Flags&ir.Volatile == 0 && (!written && !synchronises || u.isReadOnly(group, uses[group], distinct)) {
			v.Flags |= ir.ReadOnly
		} else if synchronises {
			v.Flags |= ir.Coherent
		}
	}
	u.shader.Synchronises = synchronises
	return true
}

// isRuntimeBuffer reports whether p points into a buffer that the runtime
// makes for one launch, such as that of printf.
func isRuntimeBuffer(p *ir.Value) bool {
	root := rootOf(p)
	return root.Op == ir.OpIntToPtr && root.Flags&ir.Raw != 0
}

func accessKind(v *ir.Value) layout.Access {
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpAtomic && ir.AtomicOp(v.Int) == ir.AtomicLoad:
		return layout.Read
	case v.Op == ir.OpStore:
		return layout.Write
	}
	return layout.ReadWrite
}

// ordersDeviceMemory reports whether v lets work-items communicate through global memory or images.
func ordersDeviceMemory(v *ir.Value) bool {
	switch v.Op {
	case ir.OpBarrier, ir.OpFence:
		return possibleBits(v.Args[0])&(ir.FenceGlobal|ir.FenceImage) != 0
	case ir.OpAtomic:
		return !v.Args[1].Is(ir.Relaxed)
	default:
		return v.Flags&ir.Volatile != 0 && isDeviceAccess(v)
	}
}

// isReadOnly reports whether nothing in the kernel writes what a group points at.
// Unless the arguments are distinct, two may be one buffer, so const does not say that.
func (u *unit) isReadOnly(group *origin, access layout.Access, distinct bool) bool {
	return access == layout.Read && !group.unknown && !slices.ContainsFunc(group.roots, func(root *ir.Value) bool {
		return root.Type.Space != ir.Constant && (root.Op != ir.OpParam || !distinct && !u.signature.Args[root.Int].Restrict)
	})
}
