package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// lowerNarrowIntegers computes in 32 bits the 8- and 16-bit integers that the
// target lacks. The bits above the narrow width hold garbage, and are cleaned
// only for the instructions that would see them.
//
//	v = lshr i8 x y    →   v = lshr i32 (and x 255) (and y 255)
func lowerNarrowIntegers(u *unit) bool {
	missing := func(v *ir.Value) bool { return v.Type.Bits < 32 && !hasType(&u.target, v.Type) }
	involved := func(v *ir.Value) bool { return missing(v) || slices.ContainsFunc(v.Args, missing) }
	if !contains(u.f, involved) {
		return false
	}
	// While the pass runs, a lowered value is the truncation of its wide form.
	n := narrowLowering{ir.NewBuilder(u.f), missing}
	var phis []*ir.Value
	rewrite(n.b, func(v *ir.Value) *ir.Value {
		if !involved(v) {
			return nil
		}
		wide := n.lower(v)
		if v.Op == ir.OpPhi {
			phis = append(phis, wide)
		}
		if missing(v) {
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

type narrowLowering struct {
	b       *ir.Builder
	missing func(*ir.Value) bool
}

func (n narrowLowering) wide(v *ir.Value) *ir.Value {
	switch {
	case !n.missing(v):
		return v
	case v.IsConst():
		return n.b.Const(ir.I32, v.Int)
	}
	return v.Args[0]
}

func (n narrowLowering) clean(v *ir.Value, signed bool) *ir.Value {
	b, unused := n.b, int64(32-int(v.Type.Bits))
	switch {
	case !n.missing(v):
		return v
	case signed:
		return b.BinaryInt(ir.OpAShr, b.BinaryInt(ir.OpShl, n.wide(v), unused), unused)
	}
	return b.Binary(ir.OpAnd, n.wide(v), b.Const(ir.I32, v.Type.Mask()))
}

func (n narrowLowering) lower(v *ir.Value) *ir.Value {
	b, t := n.b, v.Type
	if n.missing(v) {
		t = ir.I32
	}
	args := slices.Clone(v.Args)
	switch v.Op {
	case ir.OpPhi:
	case ir.OpTrunc:
		return b.Resize(n.wide(args[0]), t, false)
	case ir.OpZExt, ir.OpSExt:
		return b.Resize(n.clean(args[0], v.Op == ir.OpSExt), t, v.Op == ir.OpSExt)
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
