package check

import (
	"math"
	"math/big"
	"strconv"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// integer returns a scalar constant of any type but a floating-point one.
func integer(t *types.Type, bits uint64, pos source.Pos) tree.Expr {
	return &tree.Const{Typed: typed(t, pos), Bits: normalize(t, bits)}
}

// boolean returns an int that is 1 or 0.
func boolean(b bool, pos source.Pos) tree.Expr { return integer(intType, bit(b), pos) }

func floating(t *types.Type, x float64, pos source.Pos) tree.Expr {
	return &tree.Const{Typed: typed(t, pos), Bits: ir.FloatBits(t.IR(), x)}
}

func (c *checker) literal(e *syntax.Literal) tree.Expr {
	switch text := e.Sym.Name; {
	case e.Kind == token.CharLit:
		n, err := token.ParseChar(text)
		if err != nil {
			return c.errorf(e.At, "%v", err)
		}
		return integer(intType, uint64(n), e.At)
	case e.Kind != token.Number:
		return integer(boolType, bit(e.Kind == token.True), e.At)
	default:
		digits, imaginary := token.CutImaginary(text)
		x := c.numberLiteral(digits, e.At)
		if imaginary && !isInvalid(x) {
			return makeComplex(types.ComplexOf(x.Type().Kind), integer(intType, 0, e.At), x)
		}
		return x
	}
}

func (c *checker) numberLiteral(text string, pos source.Pos) tree.Expr {
	if token.IsFloat(text) {
		return c.floatLiteral(text, pos)
	}
	return c.integerLiteral(text, pos)
}

func (c *checker) integerLiteral(text string, pos source.Pos) tree.Expr {
	n, err := token.ParseInteger(text)
	if err != nil {
		return c.errorf(pos, "%v", err)
	}
	t := ulongType
	switch {
	case !n.Long && !n.Unsigned && n.Value <= math.MaxInt32:
		t = intType
	case !n.Long && (n.Unsigned || !n.Decimal) && n.Value <= math.MaxUint32:
		t = uintType
	case !n.Unsigned && n.Value <= math.MaxInt64:
		t = longType
	}
	return integer(t, n.Value, pos)
}

func negatesToLeastLong(e syntax.Expr) bool {
	literal, ok := unparen(e).(*syntax.Literal)
	if !ok || literal.Kind != token.Number {
		return false
	}
	n, err := token.ParseInteger(literal.Sym.Name)
	return err == nil && n.NegatesToLeastLong()
}

// widestFloat is the type of a literal without a suffix.
func (c *checker) widestFloat() *types.Type {
	if c.Double && !c.SinglePrecisionConstant {
		return doubleType
	}
	return floatType
}

func (c *checker) floatLiteral(text string, pos source.Pos) tree.Expr {
	number, suffix, err := token.SplitFloat(text)
	if err != nil {
		return c.errorf(pos, "%v", err)
	}
	t := c.widestFloat()
	switch suffix {
	case 'f':
		t = floatType
	case 'h':
		if t = types.Basic(types.Half); !c.Half {
			return c.errorf(pos, "half precision constant requires cl_khr_fp16")
		}
	}
	precision := 64
	if t == floatType {
		precision = 32
	}
	x, err := strconv.ParseFloat(number, precision)
	switch {
	case math.IsInf(x, 0):
		c.log.Warnf(pos, "literal-range", "magnitude of floating-point constant too large for type '%s'", t)
	case err != nil:
		return c.errorf(pos, "invalid floating constant")
	case x != 0 && c.Truncates != nil && c.Truncates(int(t.IR().Bits)):
		x = truncatedLiteral(t.IR(), number, x)
	}
	return floating(t, x, pos)
}

// truncatedLiteral returns the greatest value of type t that does not exceed a number, which is about x.
func truncatedLiteral(t ir.Type, number string, x float64) float64 {
	bits := ir.FloatBits(t, x)
	nearest := new(big.Rat).SetFloat64(ir.FloatValue(t, bits))
	if exact, ok := new(big.Rat).SetString(number); ok && nearest != nil && nearest.Cmp(exact) > 0 {
		bits--
	}
	return ir.FloatValue(t, bits)
}

func (c *checker) stringLiteral(s string, pos source.Pos) tree.Expr {
	v := c.strings[s]
	if v == nil {
		v = c.addStatic(&tree.Var{Name: ".string", Pos: pos, Defined: true, Data: append([]byte(s), 0)})
		v.Type, v.Space = types.ArrayOf(types.Basic(types.Char), len(v.Data)), types.Constant
		c.strings[s] = v
	}
	return &tree.VarRef{Typed: typed(v.Type, pos), Var: v}
}

func (c *checker) wideLiteral(e *syntax.String) tree.Expr {
	v := c.addStatic(&tree.Var{Name: ".string", Pos: e.At})
	v.Type, v.Space = types.ArrayOf(intType, types.Unsized), types.Constant
	c.defineStatic(v, e)
	return &tree.VarRef{Typed: typed(v.Type, e.At), Var: v}
}

// literalName is the name of the variable behind a compound literal.
const literalName = ".literal"

func (c *checker) compoundLiteral(e *syntax.CompoundLiteral) tree.Expr {
	v := &tree.Var{Name: literalName, Qualified: c.typeName(e.Type), Pos: e.At}
	switch {
	case v.Kind == types.Invalid:
		return invalid(e.At)
	case !v.IsComplete() && v.Kind != types.Array:
		return c.errorf(e.At, "compound literal has incomplete type '%s'", v.Type)
	case c.body != nil && !v.Space.IsPrivate():
		return c.errorf(e.At, "compound literal in function scope may not be qualified with an address space")
	case c.body != nil:
		init := c.initializePrivate(c.body.addLocal(v), e.Init)
		return &tree.CompoundLiteral{Typed: typed(v.Type, e.At), Init: init}
	case c.ProgramVariables && v.Space != types.Constant:
		v.Space = types.Global
	default:
		v.Space = types.Constant
	}
	c.defineStatic(c.addStatic(v), e.Init)
	return &tree.VarRef{Typed: typed(v.Type, e.At), Var: v}
}
