package check

import (
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

var spaceFunctions = map[string]types.Space{"to_global": types.Global, "to_local": types.Local, "to_private": types.Private}

// special checks a call of a built-in function that no list of overloads can
// describe. It returns nil for any other name.
func (c *checker) special(name string, e *syntax.Call) tree.Expr {
	if builtin, ok := strings.CutPrefix(name, "__builtin_"); ok {
		return c.gnuBuiltin(builtin, e)
	}
	if typeName, ok := strings.CutPrefix(name, "as_"); ok && c.IsTypeName(typeName) {
		return c.withArguments(e, 1, func(args []tree.Expr) tree.Expr {
			t := types.Lookup(typeName).Type
			if k := t.Scalar().Kind; k == types.Double && !c.Double || k == types.Half && !c.Half {
				return c.errorf(e.At, "use of undeclared identifier '%s'", name)
			}
			return c.bitcast(args[0], t, e.At)
		})
	}
	switch {
	case gnuSyncFuncs[name] != nil:
		return gnuSyncFuncs[name](c, e)
	case name == "printf":
		return c.printf(e)
	case c.Pipes && pipeTransfers[name] != 0:
		return c.pipeTransfer(name, e)
	case c.Generic && (name == "get_fence" || spaceFunctions[name] != types.Unspecified):
		return c.withArguments(e, 1, func(args []tree.Expr) tree.Expr { return c.spaceQuery(name, args[0], e.At) })
	}
	return nil
}

// withArguments calls build if there are n arguments and all are valid.
func (c *checker) withArguments(e *syntax.Call, n int, build func(args []tree.Expr) tree.Expr) tree.Expr {
	errors := c.log.Errors()
	args := c.arguments(e)
	if len(args) != n {
		return c.errorf(e.At, "wrong number of arguments to function call, expected %d, have %d", n, len(args))
	}
	for _, x := range args {
		if isInvalid(x) || c.log.Errors() > errors {
			return invalid(e.At)
		}
	}
	return build(args)
}

// spaceQuery checks get_fence, to_global and its kin.
func (c *checker) spaceQuery(name string, p tree.Expr, pos source.Pos) tree.Expr {
	if p.Type().Kind != types.Pointer || p.Type().Target.Space == types.Constant {
		return c.errorf(p.Pos(), "invalid argument to '%s', expecting a generic pointer argument", name)
	}
	in := func(s types.Space) *types.Type {
		target := p.Type().Pointee()
		target.Space = s
		return c.pointerTo(target)
	}
	generic, wrap := share(convert(p, in(types.Generic)))
	test := &tree.InSpace{Typed: typed(boolType, pos), Pointer: generic, Space: types.Local}
	out := &tree.Conditional{Cond: test, Then: integer(uintType, ir.FenceLocal, pos), Else: integer(uintType, ir.FenceGlobal, pos)}
	if s, ok := spaceFunctions[name]; ok {
		test.Space, out.Then, out.Else = s, convert(generic, in(s)), integer(in(s), 0, pos)
	}
	out.Typed = typed(out.Then.Type(), pos)
	return wrap(out)
}

func (c *checker) printf(e *syntax.Call) tree.Expr {
	args := c.arguments(e)
	if len(args) == 0 {
		return c.errorf(e.At, "too few arguments to function call, expected at least 1, have 0")
	}
	format := types.Qualified{Type: types.Basic(types.Char), Qualifiers: types.Qualifiers{Const: true, Space: types.Constant}}
	args[0] = c.assignable(args[0], c.pointerTo(format), passing)
	c.checkFormat(args)
	for i, x := range args {
		switch t := x.Type(); {
		case t.Kind == types.Half:
			// A float stays one: it prints as its double would, without needing doubles.
			args[i] = convert(x, floatType)
		case t.Scalar().IsScalar():
			args[i] = convert(x, t.Promoted())
		case !isInvalid(x):
			c.log.Errorf(x.Pos(), "cannot pass an expression of type '%s' to printf", t)
		}
	}
	return &tree.Printf{Typed: typed(intType, e.At), Args: args}
}
