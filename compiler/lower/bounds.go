package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// Bounds guards each access through an
// argument with a test against the size of its buffer. One that fails is
// reported as layout.BoundsReportWords describes, and reads zero or does nothing.
func Bounds(k *Kernel) bool {
	groups := analysis.FindOrigins(k.Body).AccessOrigins(k.Body)
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		group := groups[v.ID]
		notArgument := func(root *ir.Value) bool { return root.Op != ir.OpParam || !root.Type.Space.IsDevice() }
		if !v.IsDeviceAccess() || group.Unknown || len(group.Roots) == 0 || slices.ContainsFunc(group.Roots, notArgument) {
			return nil
		}
		inside := b.Bool(false)
		var offset *ir.Value
		for _, arg := range slices.Backward(group.Roots) {
			offset = b.Binary(ir.OpSub, rewrite.ToBits(b, v.Args[0]), rewrite.ToBits(b, arg))
			size := k.field(b, layout.ArgMemorySize, int(arg.Int), ir.I64)
			end := b.BinaryInt(ir.OpAdd, offset, int64(v.AccessType().Size()))
			inside = b.Binary(ir.OpOr, inside, b.Binary(ir.OpAnd, b.Binary(ir.OpULt, offset, size), b.Binary(ir.OpULe, end, size)))
		}
		return rewrite.Choose(b, inside, v.Type, func() *ir.Value {
			return b.Insert(rewrite.Duplicate(k.Body, v, v.Type, v.Args...))
		}, func() *ir.Value {
			k.reportAccess(b, v, group.Roots[0], offset)
			if v.Type == ir.Void {
				return rewrite.Dropped
			}
			return b.Zero(v.Type)
		})
	}, ir.OpLoad, ir.OpStore, ir.OpAtomic)
}

func (k *Kernel) reportAccess(b *ir.Builder, access, arg, offset *ir.Value) {
	site := "unknown position"
	if access.Pos != nil {
		site = access.Pos.String()
	}
	words := []*ir.Value{b.Word(len(k.Out.BoundsSites)), b.Word(int(arg.Int))}
	k.Out.BoundsSites = append(k.Out.BoundsSites, site)
	words = append(words, rewrite.Repack(b, []*ir.Value{offset}, ir.I32)...)
	for dim := range Dimensions {
		words = append(words, b.ResizeUnsigned(k.WorkItem(b, ir.GlobalID, dim), ir.I32))
	}
	report := k.address(b, layout.BoundsReport)
	earlier := b.Atomic(ir.AtomicAdd, ir.I32, report, b.Word(ir.Relaxed), b.Word(ir.ScopeDevice), b.Word(1))
	b.If(b.BinaryInt(ir.OpEq, earlier, 0), func() {
		for i, w := range words {
			b.Store(b.Offset(report, 4+4*i), w, 4)
		}
	}, nil)
}
