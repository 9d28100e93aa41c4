package passes

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// checkBounds, where the target asks for it, guards each access through an
// argument with a test against the size of its buffer. One that fails is
// reported as layout.BoundsReportWords describes, and reads zero or does nothing.
func checkBounds(u *unit) bool {
	if !u.target.BoundsCheck {
		return false
	}
	groups := findOrigins(u.f).accessOrigins(u.f)
	return rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		group := groups[v.ID]
		notArgument := func(root *ir.Value) bool { return root.Op != ir.OpParam || !isDeviceSpace(root.Type.Space) }
		if !isDeviceAccess(v) || group.unknown || len(group.roots) == 0 || slices.ContainsFunc(group.roots, notArgument) {
			return nil
		}
		inside := b.Bool(false)
		var offset *ir.Value
		for _, arg := range slices.Backward(group.roots) {
			offset = b.Binary(ir.OpSub, toBits(b, v.Args[0]), toBits(b, arg))
			size := u.field(b, layout.ArgMemorySize, int(arg.Int), ir.I64)
			end := b.BinaryInt(ir.OpAdd, offset, int64(accessType(v).Size()))
			inside = b.Binary(ir.OpOr, inside, b.Binary(ir.OpAnd, b.Binary(ir.OpULt, offset, size), b.Binary(ir.OpULe, end, size)))
		}
		return choose(b, inside, v.Type, func() *ir.Value {
			return b.Insert(duplicate(u.f, v, v.Type, v.Args...))
		}, func() *ir.Value {
			u.reportAccess(b, v, group.roots[0], offset)
			if v.Type == ir.Void {
				return dropped
			}
			return b.Zero(v.Type)
		})
	}, ir.OpLoad, ir.OpStore, ir.OpAtomic)
}

func (u *unit) reportAccess(b *ir.Builder, access, arg, offset *ir.Value) {
	site := "unknown position"
	if access.Pos != nil {
		site = access.Pos.String()
	}
	words := []*ir.Value{int32Const(b, len(u.out.BoundsSites)), int32Const(b, int(arg.Int))}
	u.out.BoundsSites = append(u.out.BoundsSites, site)
	words = append(words, repack(b, []*ir.Value{offset}, ir.I32)...)
	for dim := range dimensions {
		words = append(words, b.Resize(u.workItem(b, ir.GlobalID, dim), ir.I32, false))
	}
	report := u.address(b, layout.BoundsReport)
	earlier := b.Atomic(ir.AtomicAdd, ir.I32, report, int32Const(b, ir.Relaxed), int32Const(b, ir.ScopeDevice), int32Const(b, 1))
	b.If(b.BinaryInt(ir.OpEq, earlier, 0), func() {
		for i, w := range words {
			b.Store(b.Offset(report, 4+4*i), w, 4)
		}
	}, nil)
}
