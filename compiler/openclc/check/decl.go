package check

import (
	"math/bits"

	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

var storageKeywords = syntax.KeywordSet(token.Typedef, token.Extern, token.Static)

// declaration checks anything that may stand at file scope but a function
// definition. It returns the code that initialises private variables.
func (c *checker) declaration(s syntax.Stmt) tree.Stmt {
	switch s := s.(type) {
	case *syntax.Contract:
		c.contract = s.On || s.Default && c.Contract
	case *syntax.StaticAssert:
		if n, ok := c.integerConstant(s.Cond); ok && n == 0 {
			c.log.Errorf(s.At, "static assertion failed: %s", s.Message)
		}
	case *syntax.Decl:
		return c.decl(s)
	}
	return nil
}

func (c *checker) decl(decl *syntax.Decl) tree.Stmt {
	c.checkStorage(decl.Specifiers, storageKeywords)
	if len(decl.List) == 0 {
		c.baseType(decl.Specifiers, true)
		c.warnEmpty(decl)
		return nil
	}
	var code tree.Stmt
	base := c.declaredBase(decl)
	for _, declarator := range decl.List {
		d := c.derive(base, decl.Specifiers, declarator)
		switch {
		case !d.keywords.Has(token.Typedef) && d.Kind != types.Function:
			code = sequence(code, c.variable(&d, declarator.Init))
		case declarator.Init != nil:
			c.log.Errorf(d.At, "illegal initializer (only variables can be initialized)")
		case d.keywords.Has(token.Typedef):
			c.typedef(&d)
		default:
			c.declareFunc(&d)
		}
	}
	return code
}

// declaredBase is baseType, but takes the type of the initialiser for __auto_type.
func (c *checker) declaredBase(decl *syntax.Decl) types.Qualified {
	d := decl.List[0]
	if !decl.Keywords.Has(token.AutoType) || len(decl.List) > 1 || d.Init == nil || len(d.Steps) > 0 {
		return c.baseType(decl.Specifiers, false)
	}
	errors := c.log.Errors()
	t := c.rvalue(c.unevaluated(d.Init)).Type()
	if c.log.Errors() > errors { // The initialiser will be checked again.
		d.Init = &syntax.Bad{Node: d.Node}
	}
	return c.qualify(types.Qualified{Type: t}, decl.Keywords, decl.At)
}

// sequence joins two statements, the first of which is no block of the user's.
func sequence(first, second tree.Stmt) tree.Stmt {
	if block, ok := first.(*tree.Block); ok {
		block.List = append(block.List, second)
		return block
	}
	if first == nil {
		return second
	}
	return &tree.Block{List: []tree.Stmt{first, second}}
}

func (c *checker) warnEmpty(decl *syntax.Decl) {
	switch decl.Type.(type) {
	case *syntax.Record, *syntax.Enum, *syntax.Bad:
	default:
		c.log.Warnf(decl.At, "missing-declarations", "declaration does not declare anything")
	}
}

func (c *checker) checkStorage(s *syntax.Specifiers, allowed syntax.Keywords) {
	switch storage := s.Keywords & storageKeywords; {
	case s.Keywords.Has(token.Register):
		c.log.Errorf(s.At, "OpenCL C does not support the 'register' storage class specifier")
	case s.Keywords.Has(token.Auto):
		c.log.Errorf(s.At, "OpenCL C does not support the 'auto' storage class specifier")
	case storage&^allowed != 0:
		c.log.Errorf(s.At, "invalid storage class specifier")
	case bits.OnesCount64(uint64(storage)) > 1:
		c.log.Errorf(s.At, "cannot combine storage class specifiers")
	}
}

func (c *checker) typedef(d *declared) {
	t := d.Qualified
	if t.Type = t.Named(d.Name.String()); d.align != 0 {
		t.Type = t.Aligned(d.align)
	}
	old := c.names.Innermost(d.Sym)
	if old == nil && c.names.Depth() == 0 && c.reservesType(d.Name.String()) {
		old = &entity{typedef: types.Qualified{Type: types.Lookup(d.Name.String()).Type}}
	}
	if old == nil || old.typedef.Type == nil {
		c.bind(d.Name, &entity{pos: d.At, typedef: t})
		return
	}
	if !sameType(old.typedef, t) {
		c.log.Errorf(d.At, "typedef redefinition with different types ('%s' vs '%s')", t.Canonical(), old.typedef.Canonical())
		c.log.Notef(old.pos, "previous definition is here")
	}
}

// sameType is also true if either type is invalid.
func sameType(a, b types.Qualified) bool {
	return a.Kind == types.Invalid || b.Kind == types.Invalid || a.Qualifiers == b.Qualifiers && types.Identical(a.Type, b.Type)
}

func (c *checker) variable(d *declared, init syntax.Expr) tree.Stmt {
	if d.keywords.Has(token.Kernel) || d.keywords.Has(token.Inline) {
		c.log.Errorf(d.At, "'kernel' and 'inline' can only appear on functions")
	}
	extern := d.keywords.Has(token.Extern)
	static := c.body == nil || extern || d.keywords.Has(token.Static)
	if d.Kind != types.Invalid {
		if problem := c.placeVariable(d, static, init != nil); problem != "" {
			d.Qualified = c.typeErrorf(d.At, "%s", problem)
		}
	}
	if d.Kind == types.Invalid {
		c.bind(d.Name, &entity{pos: d.At, variable: &tree.Var{Qualified: d.Qualified}})
		return nil
	}
	v := &tree.Var{Name: d.Name.String(), Qualified: d.Qualified, Pos: d.At, Align: d.align}
	switch {
	case c.body == nil || extern:
		c.linkedVariable(d, v, init)
	case v.IsStatic():
		c.bind(d.Name, &entity{pos: d.At, variable: c.addStatic(v)})
		c.defineStatic(v, init)
	default:
		c.bind(d.Name, &entity{pos: d.At, variable: c.body.addLocal(v)})
		if init != nil {
			return c.initializePrivate(v, init)
		}
	}
	return nil
}

// placeVariable settles a variable's address space, and returns the rule that the variable breaks, if any.
func (c *checker) placeVariable(d *declared, static, initialized bool) (problem string) {
	extern := d.keywords.Has(token.Extern)
	switch inner := d.Innermost(); {
	case inner.Kind == types.Pipe:
		return "type '" + inner.String() + "' can only be used as a function parameter in OpenCL"
	case inner.Kind == types.Image:
		return "type '" + inner.Name() + "' can only be used as a function parameter in OpenCL"
	case inner.Kind == types.Half && !c.Half:
		return "declaring variable of type '" + d.Type.String() + "' is not allowed without cl_khr_fp16"
	case inner.Kind == types.Event && (static || !d.Space.IsPrivate()):
		return "the event_t type can only be used with __private address space qualifier"
	case inner.Kind == types.Sampler && (d.Space == types.Global || d.Space == types.Local):
		return "sampler type cannot be used with the __local and __global address space qualifiers"
	case inner.Kind == types.Sampler && static && !d.ReadOnly():
		return "global sampler requires a const or constant address space qualifier"
	case inner.Kind == types.Sampler && static:
		d.Space = types.Constant
	case !d.IsComplete() && !extern && !c.mayBeCompleted(d, initialized):
		return "variable has incomplete type '" + d.Type.String() + "'"
	}
	switch {
	case d.Space == types.Constant && !initialized && !extern:
		return "variable in constant address space must be initialized"
	case static:
		return c.placeStatic(d)
	}
	return c.placeAutomatic(d, initialized)
}

// mayBeCompleted reports whether an initialiser or a later declaration can give a variable its size.
func (c *checker) mayBeCompleted(d *declared, initialized bool) bool {
	if initialized {
		return d.Kind == types.Array
	}
	return c.body == nil && d.Kind != types.Void
}

func (c *checker) placeStatic(d *declared) (problem string) {
	if c.ProgramVariables && d.Space == types.Unspecified {
		d.Space = types.Global
	}
	if d.Space == types.Constant || d.Space == types.Global && c.ProgramVariables {
		return ""
	}
	what, where := "program scope", "constant"
	if c.body != nil {
		what = "static or extern"
	}
	if c.ProgramVariables {
		where = "global or constant"
	}
	return what + " variable must reside in " + where + " address space"
}

func (c *checker) placeAutomatic(d *declared, initialized bool) (problem string) {
	space := d.Space.IR().String()
	switch {
	case d.Space.IsPrivate():
		d.Space = types.Private
	case d.Space == types.Global || d.Space == types.Generic:
		return "function scope variable cannot be declared in " + space + " address space"
	case !c.body.kernel:
		return "non-kernel function variable cannot be declared in " + space + " address space"
	case c.names.Depth() > 1:
		return "variables in the " + space + " address space can only be declared in the outermost scope of a kernel function"
	case d.Space == types.Local && initialized:
		return "'__local' variable cannot have an initializer"
	}
	return ""
}

func (c *checker) addStatic(v *tree.Var) *tree.Var {
	v.Index = len(c.unit.Statics)
	c.unit.Statics = append(c.unit.Statics, v)
	return v
}

// linkedVariable declares a variable that other declarations may also name.
func (c *checker) linkedVariable(d *declared, v *tree.Var, init syntax.Expr) {
	extern, static := d.keywords.Has(token.Extern), d.keywords.Has(token.Static)
	e := c.linked.Get(d.Sym)
	switch {
	case e == nil:
		e = &entity{pos: d.At, variable: c.addStatic(v)}
		if c.linked.Set(d.Sym, e); !static {
			v.Linkage = externalLinkage(d.weak)
		}
	case e.variable == nil || !sameType(e.variable.Qualified, v.Qualified):
		c.redefined(d.Name, e.pos, " with a different type")
		return
	case init != nil && e.variable.Data != nil:
		c.redefined(d.Name, e.pos, "")
		return
	case !extern && static != (e.variable.Linkage == ir.Internal):
		c.linkageConflict(d.Name, e.pos)
	case v.IsComplete():
		e.variable.Type = v.Type
	}
	c.bind(d.Name, e)
	e.variable.Align = max(e.variable.Align, d.align)
	if init != nil && c.body != nil {
		c.log.Errorf(d.At, "declaration of block scope identifier with linkage cannot have an initializer")
	} else if init != nil || !extern {
		c.defineStatic(e.variable, init)
	}
}

func externalLinkage(weak bool) ir.Linkage {
	if weak {
		return ir.Weak
	}
	return ir.External
}

func (c *checker) linkageConflict(name syntax.Name, previous source.Pos) {
	c.log.Errorf(name.At, "'%s' is declared both static and non-static", name)
	c.log.Notef(previous, "previous declaration is here")
}
