package check

import (
	"slices"
	"strings"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// addGenericFuncs enters the __builtin_ functions that take operands of many types.
func addGenericFuncs(funcs map[string]gnuFunc) {
	for name, f := range map[string]struct {
		operands       int
		integer, float string
	}{
		"abs": {1, "abs", "fabs"}, "min": {2, "min", "fmin"}, "max": {2, "max", "fmax"},
		"add_sat": {2, "add_sat", ""}, "sub_sat": {2, "sub_sat", ""}, "popcount": {1, "popcount", ""},
		"roundeven": {1, "", "rint"}, "copysign": {2, "", "copysign"}, "pow": {2, "", "pow"}, "fma": {3, "", "fma"},
	} {
		funcs["elementwise_"+name] = elementwise(f.operands, f.integer, f.float)
	}
	for name := range strings.FieldsSeq("ceil floor trunc round rint sqrt sin cos exp exp2 log log2 log10") {
		funcs["elementwise_"+name] = elementwise(1, "", name)
	}
	for name, op := range map[string]token.Kind{"add": token.Add, "mul": token.Mul, "and": token.And, "or": token.Or, "xor": token.Xor} {
		funcs["reduce_"+name] = reduction(func(f formula, x, y tree.Expr) tree.Expr {
			if !x.Type().IsInteger() {
				return f.errorf(f.pos, "the argument must be a vector of integers")
			}
			return f.op(x, op, y)
		})
	}
	for _, name := range []string{"min", "max"} {
		funcs["reduce_"+name] = reduction(func(f formula, x, y tree.Expr) tree.Expr { return f.either(name, "f"+name, x, y) })
	}
	funcs["nontemporal_load"] = fixed(1, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		x := c.rvalue(c.deref(args[0], pos))
		return asValue(x, x.Type())
	})
	funcs["nontemporal_store"] = fixed(2, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		target := c.deref(args[1], pos)
		if !c.modifiable(target, pos) {
			return invalid(pos)
		}
		store := &tree.Assign{Typed: typed(target.Type(), pos), Target: target, Value: c.assignable(args[0], target.Type(), passing)}
		return &tree.Sequence{Typed: typed(voidType, pos), Before: []tree.Stmt{&tree.Eval{X: store}}}
	})
}

// either calls the library's function for integers or its function for floats. The result has the type of the operands.
func (f formula) either(integer, float string, args ...tree.Expr) tree.Expr {
	t, name := args[0].Type(), float
	if t.Scalar().IsInteger() {
		name = integer
	}
	if name == "" {
		return f.errorf(f.pos, "this built-in function does not take '%s'", t)
	}
	result := f.callNamed(name, nil, args, f.pos)
	if result.Type().Size() == t.Size() && !isInvalid(result) {
		return f.bitcast(result, t, f.pos)
	}
	return result
}

func elementwise(operands int, integer, float string) gnuFunc {
	return fixed(operands, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		return formula{c, pos}.either(integer, float, args...)
	})
}

func reduction(combine func(f formula, x, y tree.Expr) tree.Expr) gnuFunc {
	return fixed(1, func(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
		t := args[0].Type()
		if t.Kind != types.Vector {
			return c.errorf(pos, "the argument must be a vector, not '%s'", t)
		}
		x, wrap := share(args[0])
		result := swizzle(x, []uint8{0}, pos)
		for i := 1; i < t.Len && !isInvalid(result); i++ {
			result = convert(combine(formula{c, pos}, result, swizzle(x, []uint8{uint8(i)}, pos)), t.Elem)
		}
		return wrap(result)
	})
}

func infinitySign(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
	f := formula{c, pos}
	x, wrap := share(args[0])
	sign := f.op(f.number(intType, 1), token.Sub, f.op(f.number(intType, 2), token.Mul, f.library("signbit", x)))
	return wrap(f.op(f.library("isinf", x), token.Mul, sign))
}

// classify returns the one of its first five arguments that stands for NaN, infinite, normal, subnormal or zero.
func classify(c *checker, args []tree.Expr, pos source.Pos) tree.Expr {
	f := formula{c, pos}
	x, wrap := share(args[5])
	tests := []tree.Expr{f.library("isnan", x), f.library("isinf", x), f.library("isnormal", x), f.op(x, token.NotEq, f.number(intType, 0))}
	result := c.assignable(args[4], intType, passing)
	for i, test := range slices.Backward(tests) {
		result = &tree.Conditional{Typed: typed(intType, pos), Cond: test, Then: c.assignable(args[i], intType, passing), Else: result}
	}
	return wrap(result)
}
