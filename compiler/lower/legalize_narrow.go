package lower

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// lowerNarrowIntegers computes 8- and 16-bit integers in 32 bits. The bits above
// the narrow width hold garbage, and are cleaned only for the instructions that
// would see them. A target that has the types keeps them for memory and native
// instructions alone: drivers' narrow arithmetic is no faster, and less tested.
//
//	v = lshr i8 x y    →   v = lshr i32 (and x 255) (and y 255)
func lowerNarrowIntegers(k *Kernel) bool {
	involved := func(v *ir.Value) bool { return v.IsNarrow() || slices.ContainsFunc(v.Args, (*ir.Value).IsNarrow) }
	missing := func(v *ir.Value) bool { return v.IsNarrow() && !hasType(k.Target, v.Type) }
	if !k.Body.Contains(involved) {
		return false
	}
	// While the pass runs, a lowered value is the truncation of its wide form.
	n := narrowLowering{ir.NewBuilder(k.Body), map[*ir.Value][2]*ir.Value{}, map[extension]bool{}}
	var phis []*ir.Value
	rewrite.Each(n.b, func(v *ir.Value) *ir.Value {
		var wide *ir.Value
		switch {
		case !involved(v):
			return nil
		case v.Op == ir.OpPhi:
			wide = n.b.Op(ir.OpPhi, ir.I32, v.Args...)
			phis = append(phis, wide)
		case v.Op.Lanewise() || missing(v) || slices.ContainsFunc(v.Args, missing):
			wide = n.lower(v)
		case v.IsNarrow():
			wide = n.b.Op(ir.OpZExt, ir.I32, n.b.Insert(rewrite.Duplicate(k.Body, v, v.Type, v.Args...)))
		default:
			return nil
		}
		if v.IsNarrow() {
			return n.b.Op(ir.OpTrunc, v.Type, wide)
		}
		return wide
	})
	for _, phi := range phis {
		for i, a := range phi.Args {
			phi.Args[i] = n.wide(a)
		}
	}
	rewrite.DeadCode(k.Body)
	return true
}

type narrowLowering struct {
	b *ir.Builder
	// compared has the narrow operands of each lowered comparison.
	compared map[*ir.Value][2]*ir.Value
	// cleaned has the minima and maxima, which are as clean as their comparisons needed.
	cleaned map[extension]bool
}

// extension says that a word is a narrow integer, extended by its sign or by zeros.
type extension struct {
	word   *ir.Value
	of     ir.Type
	signed bool
}

func (n narrowLowering) wide(v *ir.Value) *ir.Value {
	switch {
	case !v.IsNarrow():
		return v
	case v.IsConst():
		return n.b.Const(ir.I32, v.Int)
	}
	return v.Args[0]
}

func (n narrowLowering) clean(v *ir.Value, signed bool) *ir.Value {
	b, unused := n.b, int64(32-int(v.Type.Bits))
	switch {
	case !v.IsNarrow():
		return v
	case n.cleaned[extension{n.wide(v), v.Type, signed}]:
		return n.wide(v)
	case signed:
		return b.BinaryInt(ir.OpAShr, b.BinaryInt(ir.OpShl, n.wide(v), unused), unused)
	}
	return b.Binary(ir.OpAnd, n.wide(v), b.Const(ir.I32, v.Type.Mask()))
}

func (n narrowLowering) lower(v *ir.Value) *ir.Value {
	b, t := n.b, v.Type
	if v.IsNarrow() {
		t = ir.I32
	}
	if extreme := n.extreme(v); extreme != nil {
		return extreme
	}
	args := slices.Clone(v.Args)
	switch v.Op {
	case ir.OpTrunc:
		return b.ResizeUnsigned(n.wide(args[0]), t)
	case ir.OpZExt, ir.OpSExt:
		return b.Resize(n.clean(args[0], v.Op == ir.OpSExt), t, v.Op == ir.OpSExt)
	case ir.OpLoad, ir.OpStore:
		// The device has narrow storage, and no narrow values.
		for i, a := range args {
			args[i] = n.wide(a)
		}
		access := rewrite.Duplicate(b.Body, v, t, args...)
		access.Int = uint64(v.AccessType().Bits)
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
			ir.FailAt(v, "the device has no "+v.Type.String()+" form of "+v.Op.String())
		}
		for i, a := range args {
			args[i] = n.clean(a, seesSigns(v.Op))
		}
	}
	wide := rewrite.Duplicate(b.Body, v, t, args...)
	wide.Flags &^= ir.NoSignedWrap
	if v.Op.Class() == ir.IntComparison {
		n.compared[wide] = [2]*ir.Value(v.Args)
	}
	return b.Insert(wide)
}

func seesSigns(op ir.Op) bool {
	return slices.Contains([]ir.Op{ir.OpSDiv, ir.OpSRem, ir.OpAShr, ir.OpSLt, ir.OpSLe, ir.OpSToF}, op)
}

// extreme lowers a select between the operands of its own comparison, or returns nil. It chooses between
// their clean forms, so that drivers see a minimum or a maximum, and the next in a row needs no cleaning.
func (n narrowLowering) extreme(v *ir.Value) *ir.Value {
	if v.Op != ir.OpSelect {
		return nil
	}
	test := v.Args[0]
	operands := n.compared[test]
	i, j := slices.Index(operands[:], v.Args[1]), slices.Index(operands[:], v.Args[2])
	if i < 0 || j < 0 {
		return nil
	}
	word := n.b.Select(test, test.Args[i], test.Args[j])
	n.cleaned[extension{word, v.Type, seesSigns(test.Op)}] = true
	return word
}
