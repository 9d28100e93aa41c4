package check

import (
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

func (c *checker) unaryExpr(e *syntax.Unary) tree.Expr {
	switch e.Op {
	case token.Inc, token.Dec:
		return c.increment(c.expr(e.X), e.Op, false, e.At)
	case token.And:
		return c.addressOf(c.expr(e.X), e.At)
	case token.Mul:
		return c.deref(c.value(e.X), e.At)
	case token.Real, token.Imag:
		return c.part(e)
	case token.Sub:
		if negatesToLeastLong(e.X) {
			return integer(longType, 1<<63, e.At)
		}
	}
	x := c.value(e.X)
	if e.Op == token.Not {
		x = tested(x)
	}
	t := x.Type()
	switch elem := t.Scalar(); {
	case isInvalid(x):
		return x
	case e.Op == token.Tilde && t.Complex:
		return formula{c, e.At}.conjugate(x)
	case e.Op == token.Not && elem.IsScalar() && !t.Atomic:
		return foldUnary(&tree.Unary{Typed: typed(t.Mask(), e.At), Op: e.Op, X: x})
	case !elem.IsArithmetic() || t.Atomic || e.Op == token.Tilde && elem.IsFloat():
		return c.errorf(e.At, "invalid argument type '%s' to unary expression", t)
	}
	t = t.Promoted()
	if x = convert(x, t); e.Op == token.Add {
		return asValue(x, t)
	}
	return foldUnary(&tree.Unary{Typed: typed(t, e.At), Op: e.Op, X: x})
}

func (c *checker) binaryExpr(e *syntax.Binary) tree.Expr {
	switch {
	case e.Op.IsAssignment():
		return c.assignment(e)
	case e.Op == token.AndAnd || e.Op == token.OrOr:
		return c.logical(e)
	}
	return c.binary(e.Op, c.value(e.X), c.value(e.Y), e.At)
}

func (c *checker) invalidOperands(x, y tree.Expr, pos source.Pos) tree.Expr {
	if isInvalid(x) || isInvalid(y) {
		return invalid(pos)
	}
	return c.errorf(pos, "invalid operands to binary expression ('%s' and '%s')", x.Type(), y.Type())
}

// binary applies an operator other than assignment, && and || to two values.
func (c *checker) binary(op token.Kind, x, y tree.Expr, pos source.Pos) tree.Expr {
	a, b := x.Type().Scalar(), y.Type().Scalar()
	switch {
	case x.Type().Complex || y.Type().Complex:
		return formula{c, pos}.complexBinary(op, x, y)
	case a.Kind == types.Pointer || b.Kind == types.Pointer:
		return c.pointerBinary(op, x, y, pos)
	case !a.IsArithmetic() || !b.IsArithmetic() || a.Atomic || b.Atomic, op.NeedsIntegers() && (a.IsFloat() || b.IsFloat()):
		return c.invalidOperands(x, y, pos)
	case op == token.Shl || op == token.Shr:
		return c.shift(op, x, y, pos)
	}
	t := c.commonType(x, y, pos)
	if t.Kind == types.Invalid {
		return invalid(pos)
	}
	out := &tree.Binary{Typed: typed(t, pos), Op: op, X: convert(x, t), Y: convert(y, t), Contract: c.contract, NoWrap: t.IsSigned()}
	if op.IsComparison() {
		out.T = t.Mask()
	}
	if k, ok := y.(*tree.Const); ok && t.IsInteger() && dividesByZero(op, k) && pos.Expansion == 0 && c.isLive() {
		c.log.Warnf(pos, "division-by-zero", "division by zero is undefined")
	}
	return foldBinary(out)
}

// commonType applies the usual arithmetic conversions to the types of two numbers or vectors.
func (c *checker) commonType(x, y tree.Expr, pos source.Pos) *types.Type {
	a, b, other := x.Type(), y.Type(), y
	if b.Kind == types.Vector {
		a, b, other = b, a, x
	}
	switch {
	case a.Kind != types.Vector:
		return types.Basic(types.Highest(a.Kind, b.Kind, types.Int))
	case b.Kind == types.Vector && !types.Identical(a, b):
		return c.typeErrorf(pos, "implicit conversions between vector types ('%s' and '%s') are not permitted", x.Type(), y.Type()).Type
	case a.GNU && b.Kind != types.Vector && suitsGNUElement(other, a.Elem):
	case b.Scalar().Kind.Outranks(a.Elem.Kind):
		return c.typeErrorf(pos, "scalar operand type has greater rank than the type of the vector element ('%s' and '%s')", x.Type(), y.Type()).Type
	}
	return a
}

// suitsGNUElement reports whether a scalar loses nothing by becoming an element of a GNU vector.
func suitsGNUElement(scalar tree.Expr, elem *types.Type) bool {
	t := scalar.Type()
	k, constant := scalar.(*tree.Const)
	switch {
	case t.IsFloat() && !elem.IsFloat():
		return false
	case t.Size() <= elem.Size():
		return true
	case !constant:
		return false
	case elem.IsFloat():
		return convertBits(convertBits(k.Bits, t, elem), elem, t) == k.Bits
	}
	limit := int64(1) << (8 * elem.Size())
	return -limit/2 <= int64(k.Bits) && int64(k.Bits) < limit
}

// shift uses only the low bits of the count, as OpenCL C defines.
func (c *checker) shift(op token.Kind, x, y tree.Expr, pos source.Pos) tree.Expr {
	t := x.Type().Promoted()
	if y.Type().GNU && t.Kind != types.Vector {
		t = y.Type()
	}
	if y.Type().Kind == types.Vector && y.Type().Len != t.Lanes() {
		return c.invalidOperands(x, y, pos)
	}
	mask := convert(integer(intType, uint64(8*t.Scalar().Size()-1), pos), t)
	count := foldBinary(&tree.Binary{Typed: typed(t, pos), Op: token.And, X: convert(y, t), Y: mask})
	return foldBinary(&tree.Binary{Typed: typed(t, pos), Op: op, X: convert(x, t), Y: count})
}

func (c *checker) logical(e *syntax.Binary) tree.Expr {
	x := tested(c.value(e.X))
	holds, known := truth(x)
	decided := known && holds == (e.Op == token.OrOr)
	y := tested(c.operand(e.Y, decided))
	a, b := x.Type(), y.Type()
	switch {
	case a.IsScalar() && b.IsScalar() && decided:
		return boolean(holds, e.At)
	case a.IsScalar() && b.IsScalar():
		return foldBinary(&tree.Binary{Typed: typed(intType, e.At), Op: e.Op, X: x, Y: y})
	case !a.Scalar().IsArithmetic() || !b.Scalar().IsArithmetic():
		return c.invalidOperands(x, y, e.At)
	}
	t := c.commonType(x, y, e.At)
	if t.Kind == types.Invalid {
		return invalid(e.At)
	}
	return foldBinary(&tree.Binary{Typed: typed(t.Mask(), e.At), Op: e.Op, X: convert(x, t), Y: convert(y, t)})
}

// operand checks an operand that a constant scalar condition may have made dead.
func (c *checker) operand(e syntax.Expr, dead bool) tree.Expr {
	if c.body == nil {
		return c.value(e)
	}
	m, reachable := c.mark(), c.body.reachable
	c.body.reachable = reachable && !dead
	x := c.value(e)
	if c.body.reachable = reachable; dead && !x.Type().IsVector() {
		c.discard(m)
	}
	return x
}

func (c *checker) isLive() bool { return c.body != nil && c.body.reachable }

func (c *checker) conditional(e *syntax.Conditional) tree.Expr {
	cond := c.value(e.Cond)
	holds, known := truth(tested(cond))
	var x tree.Expr
	wrap := func(x tree.Expr) tree.Expr { return x }
	if e.Then != nil {
		x = c.operand(e.Then, known && !holds)
	} else {
		cond, wrap = share(cond)
		x = cond
	}
	y := c.operand(e.Else, known && holds)
	cond = tested(cond)
	switch t := cond.Type(); {
	case isInvalid(cond) || isInvalid(x) || isInvalid(y):
		return invalid(e.At)
	case t.Scalar().IsFloat():
		return c.errorf(cond.Pos(), "used type '%s' where floating point type is not allowed", t)
	case t.Kind == types.Vector:
		return wrap(c.vectorSelect(cond, x, y, e.At))
	case !t.IsScalar():
		return c.errorf(cond.Pos(), "used type '%s' where arithmetic or pointer type is required", t)
	}
	t := c.conditionalType(x, y, e.At)
	switch {
	case t.Kind == types.Invalid:
		return invalid(e.At)
	case known && holds:
		return asValue(convert(x, t), t)
	case known:
		return asValue(convert(y, t), t)
	}
	return wrap(&tree.Conditional{Typed: typed(t, e.At), Cond: cond, Then: convert(x, t), Else: convert(y, t)})
}

func (c *checker) conditionalType(x, y tree.Expr, pos source.Pos) *types.Type {
	switch a, b := x.Type(), y.Type(); {
	case meetAsComplex(a, b):
		return commonComplex(a, b)
	case a.Scalar().IsArithmetic() && b.Scalar().IsArithmetic():
		return c.commonType(x, y, pos)
	case (a.Kind == types.Void || b.Kind == types.Void) && a.Kind != types.Vector && b.Kind != types.Vector:
		return voidType
	case (a.Kind == types.Pointer || b.Kind == types.Pointer) && a.IsScalar() && b.IsScalar() && !a.IsFloat() && !b.IsFloat():
		return c.commonPointer(x, y, pos)
	case types.Identical(a, b) && !a.IsMemoryObject():
		return a
	}
	return c.typeErrorf(pos, "incompatible operand types ('%s' and '%s')", x.Type(), y.Type()).Type
}

// modifiable reports whether x can be assigned to, and says why not.
func (c *checker) modifiable(x tree.Expr, pos source.Pos) bool {
	t := x.Type()
	q, isObject := tree.Object(x)
	ref, isVariable := x.(*tree.VarRef)
	switch {
	case t.Kind == types.Invalid:
	case !isObject:
		c.log.Errorf(pos, "expression is not assignable")
	case q.ReadOnly() && isVariable:
		c.log.Errorf(pos, "cannot assign to variable '%s' with read-only type '%s'", ref.Var.Name, ref.Var.Qualified)
	case q.ReadOnly() || t.Kind == types.Struct && t.Record.HasConst:
		c.log.Errorf(pos, "read-only variable is not assignable")
	case t.Kind == types.Array || t.IsHandle() || t.Atomic || !t.IsComplete():
		c.log.Errorf(pos, "type '%s' is not assignable", t)
	case t.Kind == types.Half && !c.Half:
		c.log.Errorf(pos, "assigning directly to pointer to type 'half' requires cl_khr_fp16. Use vstore_half instead")
	case repeatsLanes(x):
		c.log.Errorf(pos, "vector is not assignable (contains duplicate components)")
	default:
		return true
	}
	return false
}

func (c *checker) assignment(e *syntax.Binary) tree.Expr {
	target, y := c.expr(e.X), c.value(e.Y)
	if !c.modifiable(target, e.At) || isInvalid(y) {
		return invalid(e.At)
	}
	t := typed(target.Type(), e.At)
	if e.Op == token.Assign {
		return &tree.Assign{Typed: t, Target: target, Value: c.assignable(y, t.T, assigning)}
	}
	out := &tree.Update{Typed: t, Target: target, Old: &tree.Shared{Typed: t}}
	// The operand comes first, since a call in it may change the target.
	if _, constant := y.(*tree.Const); !constant {
		out.Operand = &tree.Shared{Typed: typed(y.Type(), y.Pos()), X: y}
		y = out.Operand
	}
	out.Value = c.assignable(c.binary(e.Op.Operator(), out.Old, y, e.At), t.T, assigning)
	return out
}

func (c *checker) increment(target tree.Expr, op token.Kind, postfix bool, pos source.Pos) tree.Expr {
	if !c.modifiable(target, pos) {
		return invalid(pos)
	}
	t := target.Type()
	if !t.IsScalar() && !t.Complex && !t.Scalar().IsInteger() {
		return c.errorf(pos, "cannot increment or decrement value of type '%s'", t)
	}
	one := integer(types.Basic(types.Char), 1, pos)
	step := token.Add
	if op == token.Dec {
		step = token.Sub
	}
	out := &tree.Update{Typed: typed(t, pos), Target: target, Old: &tree.Shared{Typed: typed(t, pos)}, Postfix: postfix}
	out.Value = convert(c.binary(step, out.Old, one, pos), t)
	return out
}
