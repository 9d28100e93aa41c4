package rewrite

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// folder replaces an instruction by something simpler as it is built. Its rules
// look only at an instruction and a few levels of its arguments. None brings in
// an integer width, other than 32 bits, that was not there.
type folder struct {
	*ir.Builder
	depth int
	// lowWords has the truncations that the outermost fold has made, so that a shared operand is narrowed once.
	lowWords map[*ir.Value]*ir.Value
}

// maxFoldDepth bounds the rules that build instructions, which are folded in turn.
const maxFoldDepth = 12

// Folding returns a builder that folds what it is given.
func Folding(f *ir.Body) *ir.Builder {
	b := ir.NewBuilder(f)
	b.Fold = (&folder{Builder: b}).fold
	return b
}

func (f *folder) fold(v *ir.Value) *ir.Value {
	if v.Op == ir.OpPhi {
		return FoldPhi(v)
	}
	if v.Op.Lanewise() && v.Type.IsVector() {
		return nil
	}
	if c := foldConstants(f.Body, v); c != nil {
		return c
	}
	if f.depth == maxFoldDepth {
		return nil
	}
	if v.Op.Commutative() && v.Args[0].IsConst() {
		v.Args[0], v.Args[1] = v.Args[1], v.Args[0]
	}
	f.depth++
	w := f.apply(v)
	f.depth--
	if f.depth == 0 {
		f.lowWords = nil
	}
	return w
}

func (f *folder) apply(v *ir.Value) *ir.Value {
	switch v.Op.Class() {
	case ir.IntArithmetic:
		return f.arithmetic(v)
	case ir.Bitwise:
		return f.logic(v)
	case ir.Shift:
		return f.shift(v)
	case ir.FloatArithmetic:
		return f.float(v)
	case ir.IntComparison:
		return f.compare(v)
	case ir.BitConversion, ir.FloatConversion:
		return f.convert(v)
	default:
	}
	switch {
	case v.Op == ir.OpSelect:
		return f.selection(v)
	case v.Op == ir.OpExtract && v.Args[0].Op == ir.OpConstruct:
		return v.Args[0].Args[v.Int].Resolve()
	}
	return f.pointer(v)
}

// FoldPhi returns the only value that a phi can have, if there is one.
func FoldPhi(phi *ir.Value) *ir.Value {
	var only *ir.Value
	for _, a := range phi.Args {
		if a = a.Resolve(); a == phi || a == only {
			continue
		}
		if only != nil {
			return nil
		}
		only = a
	}
	return only
}

func (f *folder) selection(v *ir.Value) *ir.Value {
	cond, x, y := v.Args[0], v.Args[1], v.Args[2]
	if inverse, ok := analysis.Negated(cond); ok {
		return f.Select(inverse, y, x)
	}
	switch {
	case cond.Is(1) || x == y:
		return x
	case cond.Is(0):
		return y
	case x.Op == ir.OpSelect && x.Args[0] == cond:
		return f.Select(cond, x.Args[1], y)
	case y.Op == ir.OpSelect && y.Args[0] == cond:
		return f.Select(cond, x, y.Args[2])
	case v.Type == ir.Bool:
		return f.selectBool(cond, x, y)
	case v.Type.Kind != ir.KindInt:
		return nil
	case x.Is(1) && y.Is(0):
		return f.Op(ir.OpZExt, v.Type, cond)
	case x.Is(0) && y.Is(1):
		return f.Op(ir.OpZExt, v.Type, f.Not(cond))
	}
	// c ? (unsigned char)b : 0 and its kin come from && and || kept in a variable.
	if xBit, yBit := f.asBool(x), f.asBool(y); xBit != nil && yBit != nil {
		return f.Op(ir.OpZExt, v.Type, f.Select(cond, xBit, yBit))
	}
	return nil
}

func (f *folder) selectBool(cond, x, y *ir.Value) *ir.Value {
	switch {
	case x.Is(1):
		return f.Binary(ir.OpOr, cond, y)
	case x.Is(0):
		return f.Binary(ir.OpAnd, f.Not(cond), y)
	case y.Is(0):
		return f.Binary(ir.OpAnd, cond, x)
	case y.Is(1):
		return f.Binary(ir.OpOr, f.Not(cond), x)
	}
	return nil
}

// asBool returns the Bool of which an integer is the zero extension, or nil.
func (f *folder) asBool(v *ir.Value) *ir.Value {
	switch {
	case v.IsConst() && v.Int <= 1:
		return f.Bool(v.Int == 1)
	case v.Op == ir.OpZExt && v.Args[0].Type == ir.Bool:
		return v.Args[0]
	}
	return nil
}

// foldConstants returns the value of an instruction whose arguments are all constants, or nil.
func foldConstants(f *ir.Body, v *ir.Value) *ir.Value {
	if len(v.Args) == 0 || len(v.Args) > 3 || v.Type.Lanes != 1 {
		return nil
	}
	var args [3]uint64
	for i, a := range v.Args {
		if !a.IsConst() {
			return nil
		}
		args[i] = a.Int
	}
	if result, ok := ir.Evaluate(v, args); ok {
		return f.Const(v.Type, result)
	}
	return nil
}
