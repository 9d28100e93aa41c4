package check

import (
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// A complex number is a vector of two in the tree, so all that sets it apart is done here.

// meetAsComplex reports whether two types are numbers, of which at least one is complex.
func meetAsComplex(a, b *types.Type) bool {
	return a.Complex && (b.Complex || b.IsArithmetic()) || b.Complex && a.IsArithmetic()
}

func commonComplex(a, b *types.Type) *types.Type {
	return types.ComplexOf(types.Highest(a.Scalar().Kind, b.Scalar().Kind))
}

func makeComplex(t *types.Type, re, im tree.Expr) tree.Expr {
	if isInvalid(re) || isInvalid(im) {
		return invalid(re.Pos())
	}
	return foldConcat(&tree.Concat{Typed: typed(t, re.Pos()), Parts: []tree.Expr{convert(re, t.Elem), convert(im, t.Elem)}})
}

func realPart(z tree.Expr) tree.Expr      { return swizzle(z, []uint8{0}, z.Pos()) }
func imaginaryPart(z tree.Expr) tree.Expr { return swizzle(z, []uint8{1}, z.Pos()) }

// convertComplex converts between a complex number and a real one.
func convertComplex(x tree.Expr, to *types.Type) tree.Expr {
	if to.Complex {
		return makeComplex(to, x, integer(intType, 0, x.Pos()))
	}
	if to.Kind != types.Bool {
		return asValue(convert(realPart(x), to), to)
	}
	z, wrap := share(x)
	either := &tree.Binary{Typed: typed(intType, x.Pos()), Op: token.OrOr, X: realPart(z), Y: imaginaryPart(z)}
	return wrap(convert(foldBinary(either), to))
}

// tested prepares a value for being compared with zero.
func tested(x tree.Expr) tree.Expr {
	if x.Type().Complex {
		return convert(x, boolType)
	}
	return x
}

// part checks __real__ and __imag__, which also take real numbers.
func (c *checker) part(e *syntax.Unary) tree.Expr {
	x := c.expr(e.X)
	switch t := x.Type(); {
	case t.Complex && e.Op == token.Imag:
		return imaginaryPart(x)
	case t.Complex:
		return realPart(x)
	case t.Kind == types.Invalid, t.IsArithmetic() && e.Op == token.Real:
		return x
	case t.IsArithmetic():
		return afterEffects([]tree.Expr{x}, convert(integer(intType, 0, e.At), t))
	default:
		return c.errorf(e.At, "invalid type '%s' to %s operator", t, e.Op)
	}
}

// addComplexFuncs enters the __builtin_ functions that make complex numbers and take them apart.
func addComplexFuncs(funcs map[string]gnuFunc) {
	funcs["complex"] = fixed(2, complexFromParts)
	for suffix, elem := range map[string]*types.Type{"f": floatType, "": doubleType, "l": doubleType} {
		unary := func(build func(f formula, z tree.Expr) tree.Expr) gnuFunc {
			return fixed(1, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
				z := c.assignable(args[0], types.ComplexOf(c.orFloat(elem).Kind), passing)
				if isInvalid(z) {
					return z
				}
				result := build(formula{c, pos}, z)
				return asValue(result, result.Type())
			})
		}
		funcs["conj"+suffix] = unary(formula.conjugate)
		funcs["creal"+suffix] = unary(func(_ formula, z tree.Expr) tree.Expr { return realPart(z) })
		funcs["cimag"+suffix] = unary(func(_ formula, z tree.Expr) tree.Expr { return imaginaryPart(z) })
	}
}

// complexFromParts is __builtin_complex.
func complexFromParts(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
	t := args[0].Type()
	if !t.IsFloat() || !types.Identical(t, args[1].Type()) {
		return c.errorf(pos, "__builtin_complex needs two floating-point numbers of one type")
	}
	return makeComplex(types.ComplexOf(t.Kind), args[0], args[1])
}

func (f formula) conjugate(x tree.Expr) tree.Expr {
	z, wrap := share(x)
	return wrap(makeComplex(x.Type(), realPart(z), f.negated(imaginaryPart(z))))
}

func (f formula) negated(x tree.Expr) tree.Expr {
	t := x.Type().Promoted()
	return foldUnary(&tree.Unary{Typed: typed(t, f.pos), Op: token.Sub, X: convert(x, t)})
}

// complexOperand has no imaginary part if it is real, which keeps infinities and the signs of zeros right.
type complexOperand struct{ re, im tree.Expr }

func splitComplex(x tree.Expr, elem *types.Type) (complexOperand, func(tree.Expr) tree.Expr) {
	if !x.Type().Complex {
		re, wrap := share(convert(x, elem))
		return complexOperand{re: re}, wrap
	}
	z, wrap := share(convert(x, types.ComplexOf(elem.Kind)))
	return complexOperand{realPart(z), imaginaryPart(z)}, wrap
}

func (f formula) complexBinary(op token.Kind, left, right tree.Expr) tree.Expr {
	if !meetAsComplex(left.Type(), right.Type()) {
		return f.invalidOperands(left, right, f.pos)
	}
	t := commonComplex(left.Type(), right.Type())
	x, wrapX := splitComplex(left, t.Elem)
	y, wrapY := splitComplex(right, t.Elem)
	var result tree.Expr
	switch op {
	case token.Add, token.Sub:
		result = f.complexSum(t, op, x, y)
	case token.Mul:
		result = f.complexProduct(t, x, y)
	case token.Div:
		result = f.complexQuotient(t, x, y)
	case token.Eq:
		result = f.op(f.op(x.re, op, y.re), token.And, f.op(f.orZero(x.im), op, f.orZero(y.im)))
	case token.NotEq:
		result = f.op(f.op(x.re, op, y.re), token.Or, f.op(f.orZero(x.im), op, f.orZero(y.im)))
	default:
		return f.invalidOperands(left, right, f.pos)
	}
	return wrapX(wrapY(result))
}

func (f formula) orZero(x tree.Expr) tree.Expr {
	if x == nil {
		return f.number(intType, 0)
	}
	return x
}

func (f formula) complexSum(t *types.Type, op token.Kind, x, y complexOperand) tree.Expr {
	re := f.op(x.re, op, y.re)
	switch {
	case y.im == nil:
		return makeComplex(t, re, x.im)
	case x.im != nil:
		return makeComplex(t, re, f.op(x.im, op, y.im))
	case op == token.Sub:
		return makeComplex(t, re, f.negated(y.im))
	}
	return makeComplex(t, re, y.im)
}

func (f formula) times(x, y tree.Expr) tree.Expr { return f.op(x, token.Mul, y) }

func (f formula) complexProduct(t *types.Type, x, y complexOperand) tree.Expr {
	if x.im == nil {
		x, y = y, x
	}
	if y.im == nil {
		return makeComplex(t, f.times(x.re, y.re), f.times(x.im, y.re))
	}
	re := f.op(f.times(x.re, y.re), token.Sub, f.times(x.im, y.im))
	im := f.op(f.times(x.re, y.im), token.Add, f.times(x.im, y.re))
	return makeComplex(t, re, im)
}

func (f formula) complexQuotient(t *types.Type, x, y complexOperand) tree.Expr {
	if y.im == nil {
		return makeComplex(t, f.op(x.re, token.Div, y.re), f.op(x.im, token.Div, y.re))
	}
	x.im = f.orZero(x.im)
	if !t.Elem.IsFloat() {
		return f.quotientBy(t, x, y, y)
	}
	// Smith's method: a divisor that is scaled by its larger part has no square that overflows.
	choose := func(t *types.Type, cond, then, otherwise tree.Expr) tree.Expr {
		if holds, known := truth(cond); known && holds {
			return then
		} else if known {
			return otherwise
		}
		return &tree.Conditional{Typed: typed(t, f.pos), Cond: cond, Then: then, Else: otherwise}
	}
	magnitude := func(v tree.Expr) tree.Expr {
		return choose(t.Elem, f.op(v, token.Less, f.number(intType, 0)), f.negated(v), v)
	}
	one := convert(f.number(intType, 1), t.Elem)
	byReal := makeComplex(t, one, f.op(y.im, token.Div, y.re))
	byImaginary := makeComplex(t, f.op(y.re, token.Div, y.im), one)
	scaled, wrap := splitComplex(choose(t, f.op(magnitude(y.re), token.Less, magnitude(y.im)), byImaginary, byReal), t.Elem)
	return wrap(f.quotientBy(t, x, y, scaled))
}

// quotientBy divides x by y, having multiplied both by the conjugate of s, which is a real multiple of y.
func (f formula) quotientBy(t *types.Type, x, y, s complexOperand) tree.Expr {
	divisor, wrap := share(f.op(f.times(y.re, s.re), token.Add, f.times(y.im, s.im)))
	re := f.op(f.times(x.re, s.re), token.Add, f.times(x.im, s.im))
	im := f.op(f.times(x.im, s.re), token.Sub, f.times(x.re, s.im))
	return wrap(makeComplex(t, f.op(re, token.Div, divisor), f.op(im, token.Div, divisor)))
}
