package check

import (
	"slices"
	"strings"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// function gathers what all the declarations of one function say.
type function struct {
	tree.Func
	name                               string
	overloadable, static, weak, kernel bool
	// external is set by a declaration that is not inline, or is extern.
	external    bool
	kernelAttrs []kernelAttribute
	params      []parameter
}

// body is the state of the function being checked.
type body struct {
	*function
	labels map[*token.Symbol]*userLabel
	// entries counts the labels and cases, by which control can enter a statement's middle.
	entries int
	// breakTo and continueTo are nil where those statements are not allowed.
	breakTo, continueTo *jumpTarget
	inSwitch            *switchState
	// region is the innermost statement expression, and gotos are the jumps made so far.
	region *region
	gotos  []jumpSite
	// reachable is false where control certainly cannot flow.
	reachable bool
}

func (b *body) addLocal(v *tree.Var) *tree.Var {
	v.Space, v.Index = types.Private, b.Locals
	b.Locals++
	return v
}

func (b *body) newLabel() tree.Label {
	b.Labels++
	return tree.Label(b.Labels - 1)
}

func (c *checker) declareFunc(d *declared) *function {
	name := d.Name.String()
	if name == "main" {
		c.log.Errorf(d.At, "function cannot be called 'main'")
	}
	if d.Variadic && name != "printf" {
		c.log.Errorf(d.At, "invalid prototype, variadic arguments are not allowed in OpenCL")
	}
	f := c.findFunc(d)
	f.weak = f.weak || d.weak
	f.kernel = f.kernel || d.keywords.Has(token.Kernel)
	f.external = f.external || !d.keywords.Has(token.Inline) || d.keywords.Has(token.Extern)
	c.mergeKernelAttributes(f, d.kernel)
	if d.keywords.Has(token.Kernel) {
		c.checkKernel(f, d)
	}
	return f
}

// findFunc returns the function that d declares, which is new if d is the first to do so.
func (c *checker) findFunc(d *declared) *function {
	f := &function{name: d.Name.String(), overloadable: d.overloadable, static: d.keywords.Has(token.Static)}
	f.Type, f.Pos = d.Type, d.At
	e := c.linked.Get(d.Sym)
	if e == nil {
		e = &entity{pos: d.At}
		c.linked.Set(d.Sym, e)
	} else if e.variable != nil {
		c.redefined(d.Name, e.pos, " as different kind of symbol")
		return f
	}
	c.bind(d.Name, e)
	c.log.Check(d.At, &source.Overloads, len(e.funcs))
	c.spend(len(e.funcs)*len(d.Params), d.At)
	for _, old := range e.funcs {
		if (old.overloadable || f.overloadable) && !types.SameParams(old.Type, f.Type) {
			continue
		}
		if !types.Identical(old.Type, f.Type) {
			if !hasInvalid(old.Type) && !hasInvalid(f.Type) {
				c.log.Errorf(d.At, "conflicting types for '%s'", d.Name)
				c.log.Notef(old.Pos, "previous declaration is here")
			}
			return f
		}
		if f.static && !old.static {
			c.linkageConflict(d.Name, old.Pos)
		}
		return old
	}
	e.funcs, c.funcs = append(e.funcs, f), append(c.funcs, f)
	return f
}

// hasInvalid reports whether a function type has a part that has had an error.
func hasInvalid(t *types.Type) bool {
	return t.Elem.Kind == types.Invalid || slices.ContainsFunc(t.Params, func(p *types.Type) bool { return p.Kind == types.Invalid })
}

func (c *checker) funcDef(def *syntax.FuncDef) {
	c.checkStorage(def.Specifiers, syntax.KeywordSet(token.Extern, token.Static))
	d := c.derive(c.baseType(def.Specifiers, false), def.Specifiers, def.Declarator)
	if def.Declarator.Function().OldStyle {
		c.adoptPrototype(&d)
	}
	f := c.declareFunc(&d)
	if f.Body != nil {
		c.redefined(d.Name, f.Pos, "")
		f = &function{name: f.name, kernel: f.kernel}
	} else if f.kernel && !d.keywords.Has(token.Kernel) {
		c.checkKernel(f, &d)
	}
	f.Type, f.Pos, f.params = d.Type, d.At, d.params
	if result := f.Type.Elem; result.Kind != types.Void && !result.IsComplete() {
		c.log.Errorf(d.At, "incomplete result type '%s' in function definition", result)
	}

	c.body = &body{function: f, reachable: true}
	c.openScope()
	c.names.BindAll(d.names)
	c.tags.BindAll(d.tags)
	var entry []tree.Stmt
	for i, p := range d.params {
		entry = append(entry, c.defineParameter(p, f.Type.Params[i])...)
	}
	errors := c.log.Errors()
	f.Body = &tree.Block{List: append(entry, c.stmts(def.Body.List)...)}
	c.closeScope()
	c.checkLabels()
	if c.body.reachable && f.Type.Elem.HasValue() && c.log.Errors() == errors {
		c.log.Warnf(def.Body.End, "return-type", "non-void function does not return a value in all control paths")
	}
	f.Calls = unique(f.Calls, func(call *tree.Call) *tree.Func { return call.Func })
	f.Uses = unique(f.Uses, func(v *tree.Var) *tree.Var { return v })
	c.body = nil
}

// adoptPrototype gives an old-style definition the type of an earlier declaration that has its parameters promoted.
func (c *checker) adoptPrototype(d *declared) {
	e := c.linked.Get(d.Sym)
	if e == nil || len(e.funcs) != 1 {
		return
	}
	isPromoted := func(passed, declared *types.Type) bool {
		return types.Identical(passed, declared.Promoted()) || declared.Kind == types.Float && passed.Kind == types.Double
	}
	if earlier := e.funcs[0].Type; slices.EqualFunc(earlier.Params, d.Params, isPromoted) {
		d.Type = types.FunctionOf(d.Elem, earlier.Params, false)
	}
}

// defineParameter returns the code that converts an argument, if it is passed as another type than the parameter's.
func (c *checker) defineParameter(p parameter, passed *types.Type) []tree.Stmt {
	if !p.IsComplete() {
		p.Qualified = c.typeErrorf(p.name.At, "variable has incomplete type '%s'", p.Type)
	}
	v := c.body.addLocal(&tree.Var{Name: p.name.String(), Qualified: p.Qualified, Pos: p.name.At})
	if p.name.Sym != nil {
		c.names.Bind(p.name.Sym, &entity{pos: p.name.At, variable: v})
	}
	if passed.Kind == p.Kind || p.Kind == types.Invalid {
		c.body.Params = append(c.body.Params, v)
		return nil
	}
	argument := c.body.addLocal(&tree.Var{Qualified: types.Qualified{Type: passed}, Pos: v.Pos})
	c.body.Params = append(c.body.Params, argument)
	value := convert(&tree.VarRef{Typed: typed(passed, v.Pos), Var: argument}, v.Type)
	return []tree.Stmt{&tree.Initialize{Var: v, Parts: []tree.Init{{Value: value, Size: v.Size()}}}}
}

// unique keeps the first element with each key.
func unique[T any, K comparable](list []T, key func(T) K) []T {
	if len(list) < 2 {
		return list
	}
	seen := map[K]bool{}
	return slices.DeleteFunc(list, func(x T) bool {
		k := key(x)
		repeated := seen[k]
		seen[k] = true
		return repeated
	})
}

// finishFunc settles what depends on all of a function's declarations.
func (c *checker) finishFunc(f *function) {
	if f.Name = f.name; f.overloadable && !f.kernel {
		params := make([]string, len(f.Type.Params))
		for i, p := range f.Type.Params {
			params[i] = p.Canonical()
		}
		f.Name += "(" + strings.Join(params, ",") + ")"
	}
	switch {
	case f.static:
		f.Linkage = ir.Internal
	default:
		// C99 leaves an inline function without an external definition. Programs
		// count on its being inlined, so here it is one that gives way to another.
		f.Linkage = externalLinkage(f.weak || !f.external && !f.kernel)
	}
	switch {
	case f.Body == nil:
		for _, o := range c.libraryOverloads(f.name) {
			if types.Identical(o.t, f.Type) {
				f.Builtin = o.builtin
			}
		}
	case f.kernel:
		f.Kernel = c.signature(f)
	case len(f.kernelAttrs) > 0:
		c.log.Errorf(f.kernelAttrs[0].At, "attribute '%s' can only be applied to an OpenCL kernel function", f.kernelAttrs[0].name)
	}
	c.unit.Funcs = append(c.unit.Funcs, &f.Func)
}

// A mark remembers how much a function has referred to.
type mark struct{ calls, uses, entries int }

func (c *checker) mark() mark {
	if c.body == nil {
		return mark{}
	}
	return mark{len(c.body.Calls), len(c.body.Uses), c.body.entries}
}

// discard forgets the references made since m by code that cannot run, so that
// they need no definition. It fails if control can jump into that code.
func (c *checker) discard(m mark) bool {
	if c.body == nil {
		return true
	}
	if c.body.entries != m.entries {
		return false
	}
	c.body.Calls, c.body.Uses = c.body.Calls[:m.calls], c.body.Uses[:m.uses]
	return true
}

// unevaluated checks an operand that never runs.
func (c *checker) unevaluated(e syntax.Expr) tree.Expr {
	defer c.discard(c.mark())
	return c.expr(e)
}
