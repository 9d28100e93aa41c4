package analysis

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// propagateIDs returns, by value ID, a bit for each dimension whose
// work-item id the value is computed from, by way of the arguments that follow accepts.
func propagateIDs(f *ir.Body, follow func(v *ir.Value, arg int) bool) []uint8 {
	dimensions := make([]uint8, f.NumValues())
	f.Order()
	for v := range f.Values {
		if in, ok := v.Aux.(*ir.Input); ok && in.Kind == ir.BuiltInInput && in.Lane >= 0 && spv.BuiltIn(in.BuiltIn) != spv.BuiltInWorkgroupId {
			dimensions[v.ID] = 1 << in.Lane
		}
		for i, a := range v.Args {
			if dimensions[a.ID] != 0 && follow(v, i) {
				dimensions[v.ID] |= dimensions[a.ID]
			}
		}
	}
	return dimensions
}

// IDDependence is propagateIDs through every argument. It is a heuristic: it does not see values
// that diverge through branches, atomics or the back edge of a loop.
func IDDependence(f *ir.Body) []uint8 {
	return propagateIDs(f, func(*ir.Value, int) bool { return true })
}

// Divergence is propagateIDs for the values that a driver surely takes for divergent: it
// cannot fold the id away, as it can from id % size once it knows that the size is 1.
// That says nothing of the other values.
func Divergence(f *ir.Body) []uint8 {
	depends, heads := IDDependence(f), LoopHeads(f)
	return propagateIDs(f, func(v *ir.Value, arg int) bool {
		switch v.Op {
		case ir.OpZExt, ir.OpSExt, ir.OpExtract, ir.OpAdd:
			return true
		case ir.OpLoad:
			return v.IsDeviceAccess()
		case ir.OpTrunc:
			return v.Type == ir.I32
		case ir.OpPhi:
			return heads[v.Block.ID]
		case ir.OpSub:
			return depends[v.Args[0].ID]&depends[v.Args[1].ID] == 0
		case ir.OpShl:
			return v.Args[1].IsConst() && v.Args[1].Int < uint64(v.Type.Bits)/2
		case ir.OpMul:
			return isNeverKnownZero(v.Args[1-arg], neverZeroDepth)
		default:
			return false
		}
	})
}

const neverZeroDepth = 6

// isNeverKnownZero reports whether v is a constant other than zero, a local size, or a sum or product with an argument.
func isNeverKnownZero(v *ir.Value, depth int) bool {
	inner := func(a *ir.Value) bool { return isNeverKnownZero(a, depth-1) }
	switch in, _ := v.Aux.(*ir.Input); {
	case v.IsConst():
		return !v.Is(0)
	case in != nil:
		return in.Kind == ir.PushInput || in.Kind == ir.SpecInput && v.Int == GroupSizeBits
	case depth == 0:
		return false
	case v.IsExtension(), v.Op == ir.OpMul:
		return !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !inner(a) })
	}
	return v.Op == ir.OpAdd && slices.ContainsFunc(v.Args, func(a *ir.Value) bool {
		in, ok := a.Aux.(*ir.Input)
		return ok && in.Kind == ir.PushInput
	})
}
