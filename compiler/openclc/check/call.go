package check

import (
	"slices"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// An overload is a function of the program or of the library.
type overload struct {
	t       *types.Type
	own     *function
	builtin *ir.Func
}

// libraryOverloads returns the forms of a built-in function whose types the language has.
func (c *checker) libraryOverloads(name string) []overload {
	list, known := c.builtins[name]
	if known || c.Library == nil {
		return list
	}
	for _, b := range c.Library.Overloads(name) {
		if c.lacks(b.Result) || slices.ContainsFunc(b.Params, c.lacks) {
			continue
		}
		params := make([]*types.Type, len(b.Params))
		for i, p := range b.Params {
			params[i] = types.FromLibrary(p)
		}
		list = append(list, overload{t: types.FunctionOf(types.FromLibrary(b.Result), params, false), builtin: b.Func})
	}
	c.builtins[name] = list
	return list
}

func (c *checker) lacks(t ir.CType) bool {
	return t.Base == ir.BaseDouble && !c.Double || t.Base == ir.BaseHalf && !t.Pointer && !c.Half ||
		t.Pointer && t.Space == ir.Generic && !c.Generic || (t.Base == ir.BasePipe || t.Base == ir.BaseReserveID) && !c.Pipes
}

func (c *checker) call(e *syntax.Call) tree.Expr {
	name, named := unparen(e.Func).(*syntax.Name)
	var own []*function
	if named {
		entity := c.names.Lookup(name.Sym)
		if entity == nil || len(entity.funcs) > 0 && entity.funcs[0].Type.Variadic {
			if x := c.special(name.String(), e); x != nil {
				return x
			}
		}
		if entity != nil {
			own, named = entity.funcs, entity.funcs != nil
		}
	}
	if !named {
		if x := c.expr(e.Func); !isInvalid(x) {
			c.log.Errorf(e.At, "called object type '%s' is not a function", x.Type())
		}
		return invalid(e.At)
	}
	return c.callNamed(name.String(), own, c.arguments(e), e.At)
}

func (c *checker) arguments(e *syntax.Call) []tree.Expr {
	args := make([]tree.Expr, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.value(arg)
	}
	return args
}

// callNamed calls one of the program's functions, or a built-in one of that name.
func (c *checker) callNamed(name string, own []*function, args []tree.Expr, pos source.Pos) tree.Expr {
	if len(own) == 1 && !own[0].overloadable {
		// A plain function hides the built-in ones, unless it would be a poor match.
		only := overload{t: own[0].Type, own: own[0]}
		if c.worstRank(only.t, args) < widening || len(c.libraryOverloads(name)) == 0 {
			return c.invoke(only, args, pos)
		}
	}
	candidates := c.libraryOverloads(name)
	c.spend((len(own)+1)*(len(candidates)+len(args)), pos)
	if len(own) > 0 {
		candidates = withOwn(candidates, own)
	}
	switch {
	case len(candidates) == 0:
		return c.errorf(pos, "use of undeclared identifier '%s'%s", name, c.suggestion(name))
	case slices.ContainsFunc(args, isInvalid), slices.ContainsFunc(own, func(f *function) bool { return hasInvalid(f.Type) }):
		return invalid(pos)
	}
	best, viable := c.resolve(candidates, args)
	if best == nil && len(own) > 0 {
		best, _ = c.resolve(candidates[:len(own)], args)
	}
	switch {
	case best != nil:
		return c.invoke(*best, args, pos)
	case len(viable) > 0:
		c.log.Errorf(pos, "call to '%s' is ambiguous for argument types (%s)", name, typeList(args))
		c.noteCandidates(name, viable, pos)
	default:
		c.log.Errorf(pos, "no matching function for call to '%s' with argument types (%s)", name, typeList(args))
		c.noteCandidates(name, candidates, pos)
	}
	return invalid(pos)
}

// withOwn returns the program's functions, and then the built-in ones that they do not replace.
func withOwn(library []overload, own []*function) []overload {
	all := make([]overload, 0, len(own)+len(library))
	for _, f := range own {
		all = append(all, overload{t: f.Type, own: f})
	}
	for _, o := range library {
		if !slices.ContainsFunc(own, func(f *function) bool { return types.SameParams(f.Type, o.t) }) {
			all = append(all, o)
		}
	}
	return all
}

func typeList(args []tree.Expr) string {
	names := make([]string, len(args))
	for i, x := range args {
		names[i] = x.Type().String()
	}
	return strings.Join(names, ", ")
}

func (c *checker) noteCandidates(name string, list []overload, pos source.Pos) {
	const shown = 4
	var builtins []string
	for _, o := range list[:min(len(list), shown)] {
		if o.own != nil {
			c.log.Notef(o.own.Pos, "candidate function")
		} else {
			builtins = append(builtins, o.t.Declare(name))
		}
	}
	if len(list) > shown {
		builtins = append(builtins, "and more")
	}
	if builtins != nil {
		c.log.Notef(source.Pos{Offset: c.log.Map.Root(pos)}, "candidates: %s", strings.Join(builtins, "; "))
	}
}

func (c *checker) invoke(o overload, args []tree.Expr, pos source.Pos) tree.Expr {
	if want := len(o.t.Params); len(args) != want {
		amount := "many"
		if len(args) < want {
			amount = "few"
		}
		c.log.Errorf(pos, "too %s arguments to function call, expected %d, have %d", amount, want, len(args))
		c.log.Notef(o.own.Pos, "'%s' declared here", o.own.name)
		return invalid(pos)
	}
	for i, p := range o.t.Params {
		args[i] = c.assignable(args[i], p, passing)
	}
	result := typed(o.t.Elem, pos)
	switch {
	case o.own == nil:
		return &tree.BuiltinCall{Typed: result, Func: o.builtin, Args: args}
	case result.T.Kind == types.Struct && !result.T.IsComplete():
		return c.errorf(pos, "calling '%s' with incomplete return type '%s'", o.own.name, result.T)
	}
	call := &tree.Call{Typed: result, Func: &o.own.Func, Args: args}
	if c.body != nil {
		c.body.Calls = append(c.body.Calls, call)
	}
	return call
}
