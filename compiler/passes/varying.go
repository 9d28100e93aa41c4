package passes

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// varyingDimensions returns, by value ID, a bit for each dimension whose
// work-item id the value is computed from, by way of the arguments that follow accepts.
func varyingDimensions(f *ir.Body, follow func(v *ir.Value, arg int) bool) []uint8 {
	varying := make([]uint8, f.NumValues())
	f.Order()
	for v := range f.Values {
		if in, ok := v.Aux.(*ir.Input); ok && in.Kind == ir.BuiltInInput && in.Lane >= 0 && spv.BuiltIn(in.BuiltIn) != spv.BuiltInWorkgroupId {
			varying[v.ID] = 1 << in.Lane
		}
		for i, a := range v.Args {
			if varying[a.ID] != 0 && follow(v, i) {
				varying[v.ID] |= varying[a.ID]
			}
		}
	}
	return varying
}

// mayVary is varyingDimensions for values that may differ between work-items.
func mayVary(f *ir.Body) []uint8 {
	return varyingDimensions(f, func(*ir.Value, int) bool { return true })
}

// mustVary is varyingDimensions for values from which a driver cannot fold the id
// away, as it can from id % size once it knows that the size is 1.
func mustVary(f *ir.Body) []uint8 {
	may, heads := mayVary(f), loopHeads(f)
	return varyingDimensions(f, func(v *ir.Value, arg int) bool {
		switch v.Op {
		case ir.OpZExt, ir.OpSExt, ir.OpExtract, ir.OpAdd:
			return true
		case ir.OpLoad:
			return v.Aux == nil
		case ir.OpTrunc:
			return v.Type == ir.I32
		case ir.OpPhi:
			return heads[v.Block.ID]
		case ir.OpSub:
			return may[v.Args[0].ID]&may[v.Args[1].ID] == 0
		case ir.OpShl:
			return v.Args[1].IsConst() && v.Args[1].Int < uint64(v.Type.Bits)/2
		case ir.OpMul:
			return isNeverKnownZero(v.Args[1-arg], steadyDepth)
		default:
			return false
		}
	})
}

// isNeverKnownZero reports whether v is a constant other than zero, a local size, or a sum or product with an argument.
func isNeverKnownZero(v *ir.Value, depth int) bool {
	inner := func(a *ir.Value) bool { return isNeverKnownZero(a, depth-1) }
	switch in, _ := v.Aux.(*ir.Input); {
	case v.IsConst():
		return !v.Is(0)
	case in != nil:
		return in.Kind == ir.PushInput || in.Kind == ir.SpecInput && v.Int == groupSizeBits
	case depth == 0:
		return false
	case isExtension(v), v.Op == ir.OpMul:
		return !slices.ContainsFunc(v.Args, func(a *ir.Value) bool { return !inner(a) })
	}
	return v.Op == ir.OpAdd && slices.ContainsFunc(v.Args, func(a *ir.Value) bool {
		in, ok := a.Aux.(*ir.Input)
		return ok && in.Kind == ir.PushInput
	})
}
