package check

import (
	"scoria/compiler/ir"
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

// expr checks an expression, and leaves an object as it is.
func (c *checker) expr(e syntax.Expr) tree.Expr {
	c.enter(e.Pos())
	defer c.leave()
	switch e := e.(type) {
	case *syntax.Name:
		return c.identifier(e)
	case *syntax.Literal:
		return c.literal(e)
	case *syntax.Paren:
		return c.expr(e.X)
	case *syntax.Binary:
		return c.binaryExpr(e)
	case *syntax.Unary:
		return c.unaryExpr(e)
	case *syntax.Postfix:
		return c.increment(c.expr(e.X), e.Op, true, e.At)
	case *syntax.Index:
		return c.index(e)
	case *syntax.Member:
		return c.member(e)
	case *syntax.Call:
		return c.call(e)
	case *syntax.Cast:
		return c.castExpr(e)
	case *syntax.Conditional:
		return c.conditional(e)
	}
	return c.rareExpr(e)
}

func (c *checker) rareExpr(e syntax.Expr) tree.Expr {
	switch e := e.(type) {
	case *vectorLiteral:
		return c.vectorLiteral(e)
	case *syntax.String:
		if e.IsWide {
			return c.wideLiteral(e)
		}
		return c.stringLiteral(e.Value, e.At)
	case *syntax.Comma:
		return c.comma(e)
	case *syntax.CompoundLiteral:
		return c.compoundLiteral(e)
	case *syntax.Measure:
		return c.measure(e)
	case *syntax.StmtExpr:
		return c.stmtExpr(e)
	case *syntax.Selection:
		return c.selection(e)
	case *syntax.Reinterpret:
		return c.reinterpret(e)
	case *syntax.Offsetof:
		return c.offsetof(e)
	case *syntax.TypesCompatible:
		return boolean(types.Identical(c.typeName(e.A).Type, c.typeName(e.B).Type), e.At)
	case *syntax.InitList:
		return c.errorf(e.At, "expected expression")
	}
	return invalid(e.Pos())
}

// value checks an expression whose value is needed.
func (c *checker) value(e syntax.Expr) tree.Expr { return c.rvalue(c.expr(e)) }

// discarded checks an expression whose value is not.
func (c *checker) discarded(e syntax.Expr) tree.Expr {
	x := c.expr(e)
	if k := x.Type().Kind; k == types.Void || k == types.Half {
		return x
	}
	return c.rvalue(x)
}

// rvalue makes an array decay, and replaces a read-only object by its value if that is known.
func (c *checker) rvalue(x tree.Expr) tree.Expr {
	t := x.Type()
	q, isObject := tree.Object(x)
	switch {
	case t.Kind == types.Array:
		return &tree.AddressOf{Typed: typed(c.pointerTo(types.Qualified{Type: t.Elem, Qualifiers: q}), x.Pos()), X: x}
	case t.Kind == types.Struct && !t.IsComplete():
		return c.errorf(x.Pos(), "incomplete type '%s' where a complete type is required", t)
	case !isObject || t.Kind == types.Struct:
		return x
	case t.Kind == types.Half && !c.Half:
		return c.errorf(x.Pos(), "loading directly from pointer to type 'half' requires cl_khr_fp16. Use vload_half instead")
	}
	if _, literal := x.(*tree.CompoundLiteral); (literal || q.ReadOnly() || c.body == nil) && !q.Volatile {
		if k := knownValue(x); k != nil {
			return k
		}
	}
	return x
}

// enumerators are the constants of memory_order and memory_scope, and the one width of Qualcomm's shuffle.
var enumerators = map[string]uint64{
	"memory_order_relaxed": ir.Relaxed, "memory_order_acquire": ir.Acquire, "memory_order_release": ir.Release,
	"memory_order_acq_rel": ir.AcqRel, "memory_order_seq_cst": ir.SeqCst,
	"memory_scope_work_item": ir.ScopeWorkItem, "memory_scope_work_group": ir.ScopeWorkGroup,
	"memory_scope_device": ir.ScopeDevice, "memory_scope_sub_group": ir.ScopeSubgroup,
	"memory_scope_all_svm_devices": ir.ScopeAllDevices, "memory_scope_all_devices": ir.ScopeAllDevices,
	"CLK_SUB_GROUP_SHUFFLE_WIDTH_WAVE_SIZE_QCOM": 0,
}

func (c *checker) identifier(name *syntax.Name) tree.Expr {
	switch e := c.names.Lookup(name.Sym); {
	case e == nil:
		return c.undeclared(name)
	case e.variable != nil:
		v := e.variable
		if v.IsStatic() && !v.Defined && c.body != nil {
			c.body.Uses = append(c.body.Uses, v)
		}
		return &tree.VarRef{Typed: typed(v.Type, name.At), Var: v}
	case e.constant != nil:
		return integer(e.constant.T, e.constant.Bits, name.At)
	case e.funcs != nil:
		return c.errorf(name.At, "taking address of function is not allowed")
	}
	return c.errorf(name.At, "unexpected type name '%s': expected expression", name)
}

func (c *checker) undeclared(name *syntax.Name) tree.Expr {
	text := name.String()
	if n, ok := enumerators[text]; ok && (c.Version >= 200 || c.earlyAtomics) {
		return integer(intType, n, name.At)
	}
	switch {
	case c.body != nil && (text == "__func__" || text == "__FUNCTION__" || text == "__PRETTY_FUNCTION__"):
		return c.stringLiteral(c.body.name, name.At)
	case len(c.libraryOverloads(text)) > 0:
		return c.errorf(name.At, "built-in function '%s' must be called", name)
	}
	return c.errorf(name.At, "use of undeclared identifier '%s'%s", name, c.suggestion(text))
}

func (c *checker) comma(e *syntax.Comma) tree.Expr {
	out := &tree.Sequence{}
	last := len(e.List) - 1
	for _, item := range e.List[:last] {
		x := c.discarded(item)
		if _, constant := x.(*tree.Const); !constant {
			out.Before = append(out.Before, &tree.Eval{X: x})
		}
	}
	out.Result = c.value(e.List[last])
	if _, constant := out.Result.(*tree.Const); constant && out.Before == nil {
		return out.Result
	}
	out.Typed = typed(out.Result.Type(), e.At)
	return out
}

func (c *checker) stmtExpr(e *syntax.StmtExpr) tree.Expr {
	if c.body == nil {
		return c.errorf(e.At, "statement expression not allowed at file scope")
	}
	b := c.body
	outerRegion, outerSwitch, entries := b.region, b.inSwitch, b.entries
	b.region, b.inSwitch = &region{first: len(b.gotos)}, nil
	c.openScope()
	defer func() {
		c.closeScope()
		b.region.end = len(b.gotos)
		b.region, b.inSwitch, b.entries = outerRegion, outerSwitch, entries
	}()
	out := &tree.Sequence{Typed: typed(voidType, e.At)}
	if n := len(e.List); n > 0 {
		if last, ok := e.List[n-1].(*syntax.ExprStmt); ok {
			out.Before, out.Result = c.stmts(e.List[:n-1]), c.value(last.Expr)
			out.T = out.Result.Type()
			return out
		}
	}
	out.Before = c.stmts(e.List)
	return out
}

func (c *checker) measure(e *syntax.Measure) tree.Expr {
	var t *types.Type
	var align int
	if e.Of.Type != nil {
		t = c.typeName(e.Of.Type).Type
		align = t.Align()
	} else {
		x := c.unevaluated(e.Of.X)
		t, align = x.Type(), tree.Alignment(x)
	}
	switch {
	case t.Kind == types.Invalid:
		return invalid(e.At)
	case !t.IsComplete() && e.Op != token.VecStep:
		return c.errorf(e.At, "invalid application of '%s' to an incomplete type '%s'", e.Op, t)
	case e.Op == token.Sizeof:
		return integer(sizeType, uint64(t.Size()), e.At)
	case e.Op == token.Alignof:
		return integer(sizeType, uint64(align), e.At)
	case !t.Scalar().IsArithmetic() && t.Kind != types.Void:
		return c.errorf(e.At, "'vec_step' requires built-in scalar or vector type, '%s' invalid", t)
	}
	return integer(sizeType, uint64(t.PaddedLanes()), e.At)
}

func (c *checker) selection(e *syntax.Selection) tree.Expr {
	t := c.rvalue(c.unevaluated(e.X)).Type()
	var chosen, fallback syntax.Expr
	for _, choice := range e.Choices {
		if choice.Type == nil {
			fallback = choice.X
		} else if q := c.typeName(choice.Type); q.Qualifiers == (types.Qualifiers{}) && types.Identical(q.Type, t) {
			chosen = choice.X
		}
	}
	if chosen == nil {
		chosen = fallback
	}
	switch {
	case t.Kind == types.Invalid:
		return invalid(e.At)
	case chosen == nil:
		return c.errorf(e.At, "controlling expression type '%s' not compatible with any generic association type", t)
	}
	return c.expr(chosen)
}

func (c *checker) offsetof(e *syntax.Offsetof) tree.Expr {
	t, offset := c.typeName(e.Type).Type, integer(sizeType, 0, e.At)
	for _, d := range e.Path {
		var step tree.Expr
		switch {
		case t.Kind == types.Invalid:
			return invalid(e.At)
		case d.Index != nil && t.Kind == types.Array:
			t = t.Elem
			step = c.binary(token.Mul, c.value(d.Index), integer(sizeType, uint64(t.Size()), e.At), e.At)
		case d.Index == nil && t.Kind == types.Struct:
			field, ok := t.Record.Lookup(d.Field.String())
			if !ok {
				return c.errorf(d.Field.At, "no member named '%s' in '%s'", d.Field, t)
			}
			t, step = field.Type, integer(sizeType, uint64(field.Offset), e.At)
		default:
			return c.errorf(d.Field.At, "offsetof cannot be applied to this part of '%s'", t)
		}
		offset = c.binary(token.Add, offset, step, e.At)
	}
	return offset
}

// share returns a stand-in for x that may be used many times, and a function
// that wraps the expression which does so.
func share(x tree.Expr) (standIn tree.Expr, wrap func(tree.Expr) tree.Expr) {
	if _, constant := x.(*tree.Const); constant {
		return x, func(user tree.Expr) tree.Expr { return user }
	}
	shared := &tree.Shared{Typed: typed(x.Type(), x.Pos()), X: x}
	return shared, func(user tree.Expr) tree.Expr {
		return &tree.Let{Typed: typed(user.Type(), user.Pos()), Shared: shared, X: user}
	}
}

// nothing is a void expression without effect.
func nothing(pos source.Pos) tree.Expr { return &tree.Sequence{Typed: typed(voidType, pos)} }
