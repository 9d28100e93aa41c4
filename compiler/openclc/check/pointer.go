package check

import (
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

func (c *checker) addressOf(x tree.Expr, pos source.Pos) tree.Expr {
	if part, ok := x.(*tree.Swizzle); ok && part.X.Type().Complex {
		x = &tree.Member{Typed: part.Typed, X: part.X, Offset: int(part.Lanes[0]) * part.T.Size()}
	}
	q, isObject := tree.Object(x)
	switch x.(type) {
	case *tree.Swizzle, *tree.Lane:
		return c.errorf(pos, "address of vector element requested")
	}
	switch t := x.Type(); {
	case isInvalid(x):
		return x
	case !isObject:
		return c.errorf(pos, "cannot take the address of an rvalue of type '%s'", t)
	case t.IsHandle():
		return c.errorf(pos, "invalid argument type '%s' to unary expression", t)
	}
	return &tree.AddressOf{Typed: typed(c.pointerTo(types.Qualified{Type: x.Type(), Qualifiers: q}), pos), X: x}
}

func (c *checker) deref(p tree.Expr, pos source.Pos) tree.Expr {
	switch t := p.Type(); t.Kind {
	case types.Invalid:
		return p
	case types.Pointer:
		return &tree.Deref{Typed: typed(t.Elem, pos), Pointer: p}
	default:
		return c.errorf(pos, "indirection requires pointer operand ('%s' invalid)", t)
	}
}

func (c *checker) index(e *syntax.Index) tree.Expr {
	x, i := c.expr(e.X), c.value(e.Index)
	if x.Type().IsInteger() && i.Type().Kind == types.Pointer {
		x, i = i, c.rvalue(x)
	}
	t := x.Type()
	k, constant := i.(*tree.Const)
	switch {
	case isInvalid(x) || isInvalid(i):
		return invalid(e.At)
	case t.Kind != types.Array && t.Kind != types.Pointer && !t.IsVector():
		return c.errorf(e.At, "subscripted value is not an array, pointer, or vector")
	case !i.Type().IsInteger():
		return c.errorf(e.At, "array subscript is not an integer")
	case t.Kind == types.Vector && constant && k.Bits < uint64(t.Len):
		return swizzle(x, []uint8{uint8(k.Bits)}, e.At)
	case t.Kind == types.Vector:
		return &tree.Lane{Typed: typed(t.Elem, e.At), X: x, Index: convert(i, uintType)}
	case t.Kind == types.Array && constant && k.Bits < uint64(max(t.Len, 0)):
		return &tree.Member{Typed: typed(t.Elem, e.At), X: x, Offset: int(k.Bits) * t.Elem.Size()}
	case t.Kind == types.Array && constant && t.Len > 1 && k.Bits != uint64(t.Len) && c.isLive() && e.At.Expansion == 0:
		c.log.Warnf(e.At, "array-bounds", "array index %d is outside the array (which contains %d elements)", int64(k.Bits), t.Len)
	}
	return c.deref(c.advance(c.rvalue(x), i, 1, e.At), e.At)
}

// elementSize returns the step of arithmetic on a pointer type.
func (c *checker) elementSize(t *types.Type, pos source.Pos) int {
	if !t.Elem.IsComplete() && t.Elem.Kind != types.Void {
		c.log.Errorf(pos, "arithmetic on a pointer to an incomplete type '%s'", t.Elem)
	}
	return t.Elem.Size()
}

// advance moves a pointer by index elements, in the direction 1 or -1.
func (c *checker) advance(p, index tree.Expr, direction int, pos source.Pos) tree.Expr {
	scale := direction * c.elementSize(p.Type(), pos)
	return &tree.Advance{Typed: typed(p.Type(), pos), Pointer: p, Index: convert(index, longType), Scale: scale}
}

// pointerBinary is binary where an operand is a pointer.
func (c *checker) pointerBinary(op token.Kind, x, y tree.Expr, pos source.Pos) tree.Expr {
	a, b := x.Type(), y.Type()
	switch {
	case !a.IsScalar() || !b.IsScalar() || a.IsFloat() || b.IsFloat():
	case op == token.Add && b.IsInteger():
		return c.advance(x, y, 1, pos)
	case op == token.Add && a.IsInteger():
		return c.advance(y, x, 1, pos)
	case op == token.Sub && b.IsInteger():
		return c.advance(x, y, -1, pos)
	case op == token.Sub && a.Kind == types.Pointer:
		return c.difference(x, y, pos)
	case op.IsComparison():
		t := c.commonPointer(x, y, pos)
		if t.Kind == types.Invalid {
			return invalid(pos)
		}
		return foldBinary(&tree.Binary{Typed: typed(intType, pos), Op: op, X: convert(x, t), Y: convert(y, t)})
	}
	return c.invalidOperands(x, y, pos)
}

func (c *checker) difference(x, y tree.Expr, pos source.Pos) tree.Expr {
	if !types.Identical(x.Type().Elem, y.Type().Elem) {
		return c.errorf(pos, "'%s' and '%s' are not pointers to compatible types", x.Type(), y.Type())
	}
	t := c.commonPointer(x, y, pos)
	if t.Kind == types.Invalid {
		return invalid(pos)
	}
	a, aKnown := pointerValue(x)
	b, bKnown := pointerValue(y)
	bytes := integer(longType, uint64(a.offset-b.offset), pos)
	if !aKnown || !bKnown || a.base != b.base {
		bytes = c.binary(token.Sub, convert(convert(x, t), longType), convert(convert(y, t), longType), pos)
	}
	if size := c.elementSize(t, pos); size > 1 {
		bytes = c.binary(token.Div, bytes, integer(longType, uint64(size), pos), pos)
	}
	return asValue(bytes, ptrdiffType)
}

// commonPointer returns the type in which a pointer meets another, or an integer.
func (c *checker) commonPointer(x, y tree.Expr, pos source.Pos) *types.Type {
	if x.Type().Kind != types.Pointer || c.isNull(x) && y.Type().Kind == types.Pointer {
		x, y = y, x
	}
	a, b := x.Type(), y.Type()
	switch {
	case c.isNull(y):
		return a
	case b.Kind != types.Pointer:
		c.log.Warnf(pos, "pointer-integer-compare", "pointer and integer are mixed ('%s' and '%s')", a, b)
		return a
	case !overlap(a.Target.Space, b.Target.Space):
		return c.typeErrorf(pos, "'%s' and '%s' are pointers to non-overlapping address spaces", a, b).Type
	}
	target := types.Qualified{Type: a.Elem, Qualifiers: a.Target.Add(b.Target)}
	if a.Target.Space.Contains(b.Target.Space) {
		target.Space = a.Target.Space
	}
	if !types.Identical(a.Elem, b.Elem) {
		if target.Type = voidType; a.Elem.Kind != types.Void && b.Elem.Kind != types.Void {
			c.log.Warnf(pos, "compare-distinct-pointer-types", "distinct pointer types are mixed ('%s' and '%s')", a, b)
		}
	}
	return c.pointerTo(target)
}

func (c *checker) member(e *syntax.Member) tree.Expr {
	x := c.expr(e.X)
	if e.Arrow && !isInvalid(x) {
		if x = c.rvalue(x); x.Type().Kind != types.Pointer {
			return c.errorf(e.At, "member reference type '%s' is not a pointer; did you mean to use '.'?", x.Type())
		}
		x = c.deref(x, e.At)
	}
	switch t := x.Type(); {
	case isInvalid(x):
		return x
	case t.IsVector():
		return c.components(x, e.Name)
	case t.Kind == types.Pointer && !e.Arrow:
		return c.errorf(e.At, "member reference type '%s' is a pointer; did you mean to use '->'?", t)
	case t.Kind != types.Struct:
		return c.errorf(e.At, "member reference base type '%s' is not a structure or union", t)
	case !t.IsComplete():
		return c.errorf(e.At, "incomplete definition of type '%s'", t)
	}
	field, ok := x.Type().Record.Lookup(e.String())
	if !ok {
		return c.errorf(e.At, "no member named '%s' in '%s'", e.Name, x.Type())
	}
	return &tree.Member{Typed: typed(field.Type, e.At), X: x, Offset: field.Offset, Qualifiers: field.Qualifiers}
}
