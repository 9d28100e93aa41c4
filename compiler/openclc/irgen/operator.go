package irgen

import (
	"scoria/compiler/ir"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// instructions has, for each operator, the instruction for signed, unsigned and floating-point operands.
var instructions = [...]struct{ signed, unsigned, float ir.Op }{
	token.Add: {ir.OpAdd, ir.OpAdd, ir.OpFAdd}, token.Sub: {ir.OpSub, ir.OpSub, ir.OpFSub},
	token.Mul: {ir.OpMul, ir.OpMul, ir.OpFMul}, token.Div: {ir.OpSDiv, ir.OpUDiv, ir.OpFDiv},
	token.Rem: {signed: ir.OpSRem, unsigned: ir.OpURem},
	token.Shl: {signed: ir.OpShl, unsigned: ir.OpShl}, token.Shr: {signed: ir.OpAShr, unsigned: ir.OpLShr},
	token.And: {signed: ir.OpAnd, unsigned: ir.OpAnd}, token.Or: {signed: ir.OpOr, unsigned: ir.OpOr},
	token.Xor: {signed: ir.OpXor, unsigned: ir.OpXor},
	token.Eq:  {ir.OpEq, ir.OpEq, ir.OpFEq}, token.NotEq: {ir.OpNe, ir.OpNe, ir.OpFNe},
	token.Less: {ir.OpSLt, ir.OpULt, ir.OpFLt}, token.LessEq: {ir.OpSLe, ir.OpULe, ir.OpFLe},
	token.Greater: {ir.OpSLt, ir.OpULt, ir.OpFLt}, token.GreaterEq: {ir.OpSLe, ir.OpULe, ir.OpFLe},
}

func instruction(op token.Kind, operands *types.Type) ir.Op {
	switch t := operands.Scalar(); {
	case t.IsFloat():
		return instructions[op].float
	case t.IsSigned():
		return instructions[op].signed
	}
	return instructions[op].unsigned
}

func isLogical(op token.Kind) bool { return op == token.AndAnd || op == token.OrOr }

// mask gives truth values the type t: true is 1 in a scalar and -1 in a vector.
func (g *generator) mask(holds *ir.Value, t *types.Type) *ir.Value {
	return g.Resize(holds, t.IR(), t.Kind == types.Vector)
}

func (g *generator) unary(x *tree.Unary) *ir.Value {
	if x.Op == token.Not {
		return g.mask(g.test(x), x.T)
	}
	switch v := g.value(x.X); {
	case x.Op == token.Tilde:
		return g.Not(v)
	case v.Type.Kind == ir.KindFloat:
		return g.Op(ir.OpFNeg, v.Type, v)
	default:
		return g.Binary(ir.OpSub, g.Zero(v.Type), v)
	}
}

func (g *generator) binary(x *tree.Binary) *ir.Value {
	sum := x.Op == token.Add || x.Op == token.Sub
	switch {
	case x.Op.IsComparison() || isLogical(x.Op):
		return g.mask(g.test(x), x.T)
	case sum && x.T.Scalar().IsFloat():
		return g.floatSum(x)
	}
	var flags ir.Flags
	if x.NoWrap && (sum || x.Op == token.Mul) {
		flags = ir.NoSignedWrap
	}
	return g.OpFlags(instruction(x.Op, x.T), flags, x.T.IR(), g.value(x.X), g.value(x.Y))
}

// An operand is a value, or a floating-point product that has not been computed yet.
type operand struct{ value, times *ir.Value }

// operand evaluates x. If lazy is set, it leaves a product for a sum to fuse with.
func (g *generator) operand(x tree.Expr, lazy bool) operand {
	switch x := x.(type) {
	case *tree.Shared:
		if lazy {
			return g.shared[x]
		}
	case *tree.Binary:
		if lazy && x.Op == token.Mul && x.Contract && x.T.Scalar().IsFloat() {
			return operand{g.value(x.X), g.value(x.Y)}
		}
	}
	return operand{value: g.value(x)}
}

func (g *generator) multiplied(o operand) *ir.Value {
	if o.times == nil {
		return o.value
	}
	return g.Binary(ir.OpFMul, o.value, o.times)
}

// floatSum contracts as clang does, which prefers a product on the left.
func (g *generator) floatSum(sum *tree.Binary) *ir.Value {
	x := g.operand(sum.X, sum.Contract)
	y := g.operand(sum.Y, sum.Contract && x.times == nil)
	signed := func(v *ir.Value) *ir.Value {
		if sum.Op == token.Sub {
			return g.Op(ir.OpFNeg, v.Type, v)
		}
		return v
	}
	switch t := sum.T.IR(); {
	case x.times != nil:
		return g.Op(ir.OpMad, t, x.value, x.times, signed(y.value))
	case y.times != nil:
		return g.Op(ir.OpMad, t, signed(y.value), y.times, x.value)
	}
	return g.Binary(instruction(sum.Op, sum.T), x.value, y.value)
}

// test evaluates whether x, or each of its lanes, is not zero.
func (g *generator) test(x tree.Expr) *ir.Value {
	switch x := x.(type) {
	case *tree.Unary:
		if x.Op == token.Not {
			return g.Not(g.test(x.X))
		}
	case *tree.Binary:
		if isLogical(x.Op) {
			return g.logical(x)
		}
		if x.Op.IsComparison() {
			a, b := g.value(x.X), g.value(x.Y)
			if x.Op == token.Greater || x.Op == token.GreaterEq {
				a, b = b, a
			}
			return g.Binary(instruction(x.Op, x.X.Type()), a, b)
		}
	}
	v := g.value(x)
	if v.Type == ir.Bool {
		return v
	}
	return g.Binary(instruction(token.NotEq, x.Type()), v, g.Zero(v.Type))
}

// isEager reports whether both operands of && or || can be evaluated, which saves a branch.
func isEager(x *tree.Binary) bool {
	if compare, ok := x.Y.(*tree.Binary); ok && compare.Op.IsComparison() && isTrivial(compare.X) && isTrivial(compare.Y) {
		return true
	}
	return x.T.Kind == types.Vector || isTrivial(x.Y)
}

func (g *generator) logical(x *tree.Binary) *ir.Value {
	first := g.test(x.X)
	second := func() *ir.Value { return g.test(x.Y) }
	decided := func() *ir.Value { return g.Bool(x.Op == token.OrOr) }
	switch {
	case isEager(x) && x.Op == token.AndAnd:
		return g.Binary(ir.OpAnd, first, second())
	case isEager(x):
		return g.Binary(ir.OpOr, first, second())
	case x.Op == token.AndAnd:
		return g.Choose(first, ir.Bool, second, decided)
	}
	return g.Choose(first, ir.Bool, decided, second)
}

// branch ends the block with a choice. && and || become values first, so that
// each branch has one join, as structured control flow needs.
func (g *generator) branch(cond tree.Expr, ifTrue, ifFalse *ir.Block) {
	switch holds := g.test(cond); {
	case !holds.IsConst():
		g.Branch(holds, ifTrue, ifFalse)
	case holds.Is(0):
		g.Jump(ifFalse)
	default:
		g.Jump(ifTrue)
	}
}
