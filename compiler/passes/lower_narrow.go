package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// lowerNarrowIntegers computes 8- and 16-bit integers in 32 bits. The bits above
// the narrow width hold garbage, and are cleaned only for the instructions that
// would see them. A target that has the types keeps them for memory and native
// instructions alone: drivers' narrow arithmetic is no faster, and less tested.
//
//	v = lshr i8 x y    →   v = lshr i32 (and x 255) (and y 255)
func lowerNarrowIntegers(u *unit) bool {
	involved := func(v *ir.Value) bool { return isNarrow(v) || slices.ContainsFunc(v.Args, isNarrow) }
	missing := func(v *ir.Value) bool { return isNarrow(v) && !hasType(&u.target, v.Type) }
	if !contains(u.f, involved) {
		return false
	}
	// While the pass runs, a lowered value is the truncation of its wide form.
	n := narrowLowering{ir.NewBuilder(u.f)}
	var phis []*ir.Value
	rewrite(n.b, func(v *ir.Value) *ir.Value {
		var wide *ir.Value
		switch {
		case !involved(v):
			return nil
		case v.Op == ir.OpPhi:
			wide = n.b.Op(ir.OpPhi, ir.I32, v.Args...)
			phis = append(phis, wide)
		case v.Op.Lanewise() || missing(v) || slices.ContainsFunc(v.Args, missing):
			wide = n.lower(v)
		case isNarrow(v):
			wide = n.b.Op(ir.OpZExt, ir.I32, n.b.Insert(duplicate(u.f, v, v.Type, v.Args...)))
		default:
			return nil
		}
		if isNarrow(v) {
			return n.b.Op(ir.OpTrunc, v.Type, wide)
		}
		return wide
	})
	for _, phi := range phis {
		for i, a := range phi.Args {
			phi.Args[i] = n.wide(a)
		}
	}
	removeDeadCode(u)
	return true
}

func isNarrow(v *ir.Value) bool { return v.Type == ir.I8 || v.Type == ir.I16 }

type narrowLowering struct{ b *ir.Builder }

func (n narrowLowering) wide(v *ir.Value) *ir.Value {
	switch {
	case !isNarrow(v):
		return v
	case v.IsConst():
		return n.b.Const(ir.I32, v.Int)
	}
	return v.Args[0]
}

func (n narrowLowering) clean(v *ir.Value, signed bool) *ir.Value {
	b, unused := n.b, int64(32-int(v.Type.Bits))
	switch {
	case !isNarrow(v):
		return v
	case signed:
		return b.BinaryInt(ir.OpAShr, b.BinaryInt(ir.OpShl, n.wide(v), unused), unused)
	}
	return b.Binary(ir.OpAnd, n.wide(v), b.Const(ir.I32, v.Type.Mask()))
}

func (n narrowLowering) lower(v *ir.Value) *ir.Value {
	b, t := n.b, v.Type
	if isNarrow(v) {
		t = ir.I32
	}
	args := slices.Clone(v.Args)
	switch v.Op {
	case ir.OpTrunc:
		return b.Resize(n.wide(args[0]), t, false)
	case ir.OpZExt, ir.OpSExt:
		return b.Resize(n.clean(args[0], v.Op == ir.OpSExt), t, v.Op == ir.OpSExt)
	case ir.OpLoad, ir.OpStore:
		// The device has narrow storage, and no narrow values.
		for i, a := range args {
			args[i] = n.wide(a)
		}
		access := duplicate(b.Body, v, t, args...)
		access.Int = uint64(accessType(v).Bits)
		return b.Insert(access)
	case ir.OpBitcast:
		if t == ir.F16 {
			return b.Extract(b.Bitcast(n.wide(args[0]), ir.F16.Vector(2)), 0)
		}
		return b.Bitcast(b.Construct(args[0], b.Zero(ir.F16)), ir.I32)
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpAnd, ir.OpOr, ir.OpXor, ir.OpSelect:
		for i, a := range args {
			args[i] = n.wide(a)
		}
	default:
		if !v.Op.Lanewise() {
			failAt(v, "the device has no "+v.Type.String()+" form of "+v.Op.String())
		}
		signed := slices.Contains([]ir.Op{ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpSLt, ir.OpSLe, ir.OpSToF}, v.Op)
		for i, a := range args {
			args[i] = n.clean(a, signed)
		}
	}
	wide := duplicate(b.Body, v, t, args...)
	wide.Flags &^= ir.NoSignedWrap
	return b.Insert(wide)
}

// widenSwitches makes every selector 32 bits wide; drivers get others wrong.
func widenSwitches(u *unit) bool {
	b := foldingBuilder(u.f)
	changed := false
	for _, block := range u.f.Blocks {
		selector := block.Control
		if block.Exit != ir.Switch || selector.Type == ir.I32 {
			continue
		}
		b.Block, changed = block, true
		if selector.Type != ir.I64 {
			block.Control = b.Resize(selector, ir.I32, false)
			continue
		}
		block.Control = b.Zero(ir.I32)
		for i, c := range block.Cases {
			block.Control = b.Select(b.Binary(ir.OpEq, selector, b.Const(ir.I64, c.Value)), int32Const(b, i+1), block.Control)
			block.Cases[i].Value = uint64(i + 1)
		}
	}
	return changed
}
