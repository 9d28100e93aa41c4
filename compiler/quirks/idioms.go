package quirks

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

// Idioms serves a driver that recognises certain idioms and then computes
// them wrongly. Most get a zero that the driver cannot know for one.
//
//	x << 8 | x >> 8 & 255    →   x << 8 + (work_dim >> 2) | x >> 8 & 255
func Idioms(k *lower.Kernel) bool {
	h := hider{Kernel: k, b: rewrite.Folding(k.Body)}
	rules := []func(*ir.Value) *ir.Value{
		h.byteSwap, h.longParity, h.longComparison, h.longConversion, h.narrowCount, h.scaledIndex, h.atomicOperands,
	}
	return rewrite.Each(h.b, func(v *ir.Value) *ir.Value {
		for _, rule := range rules {
			if w := rule(v); w != nil {
				return w
			}
		}
		return nil
	})
}

// hider has a rule for each idiom, which returns an instruction's replacement or nil.
// A rule asks about the driver last, so that only kernels with the idiom wait for a probe.
type hider struct {
	*lower.Kernel
	b *ir.Builder
}

// opaque returns the constant n in a form that the driver cannot fold.
func (h hider) opaque(t ir.Type, n int64) *ir.Value {
	dimensions := h.b.ResizeUnsigned(h.WorkItem(h.b, ir.WorkDim, 0), ir.I32)
	return h.b.ResizeUnsigned(h.b.BinaryInt(ir.OpAdd, h.b.BinaryInt(ir.OpLShr, dimensions, 2), n), t)
}

// like returns a copy of v with other arguments.
func (h hider) like(v *ir.Value, args ...*ir.Value) *ir.Value {
	return h.b.Insert(rewrite.Duplicate(h.Body, v, v.Type, args...))
}

// involves reports whether v, or integer arithmetic a few steps before it, satisfies match.
func involves(v *ir.Value, match func(*ir.Value) bool) bool {
	const depth = 4
	var search func(v *ir.Value, left int) bool
	search = func(v *ir.Value, left int) bool {
		return match(v) || left > 0 && v.Op.Lanewise() && v.Type.Kind == ir.KindInt &&
			slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return search(a, left-1) })
	}
	return search(v, depth)
}
