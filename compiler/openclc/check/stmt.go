package check

import (
	"scoria/compiler/ir"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/token"
	"scoria/compiler/openclc/tree"
	"scoria/compiler/openclc/types"
)

type userLabel struct {
	syntax.Name
	label   tree.Label
	defined bool
	region  *region
}

// A region is a statement expression, which a jump may leave but not enter. It
// holds the function's gotos from first up to end.
type region struct{ first, end int }

type jumpSite struct {
	syntax.Node
	target *userLabel
}

type jumpTarget struct {
	label tree.Label
	used  bool
}

// stmts checks the statements of a block, whose scope the caller opens.
func (c *checker) stmts(list []syntax.Stmt) []tree.Stmt {
	defer func(contract bool) { c.contract = contract }(c.contract)
	out := make([]tree.Stmt, 0, len(list))
	for _, s := range list {
		if checked := c.stmt(s); checked != nil {
			out = append(out, checked)
		}
	}
	return out
}

func (c *checker) stmt(s syntax.Stmt) tree.Stmt {
	if s == nil {
		return nil
	}
	c.enter(s.Pos())
	defer c.leave()
	switch s := s.(type) {
	case *syntax.ExprStmt:
		c.warnUnused(s.Expr)
		return &tree.Eval{X: c.discarded(s.Expr)}
	case *syntax.Block:
		c.openScope()
		defer c.closeScope()
		return &tree.Block{List: c.stmts(s.List)}
	case *syntax.If:
		return c.ifStmt(s)
	case *syntax.Loop:
		return c.loop(s)
	case *syntax.Switch:
		return c.switchStmt(s)
	case *syntax.Labeled:
		return c.labeled(s)
	case *syntax.Jump:
		return c.jump(s)
	case *syntax.Asm:
		return c.asm(s)
	}
	return c.declaration(s)
}

// substatement checks a statement that another controls, which is a block even without braces.
func (c *checker) substatement(s syntax.Stmt) tree.Stmt {
	c.openScope()
	defer c.closeScope()
	return c.stmt(s)
}

// condition checks an expression that is compared with zero.
func (c *checker) condition(e syntax.Expr) tree.Expr {
	if b, ok := e.(*syntax.Binary); ok && b.Op == token.Assign {
		c.log.Warnf(b.At, "parentheses", "using the result of an assignment as a condition without parentheses")
	}
	x := tested(c.value(e))
	if !x.Type().IsScalar() && !isInvalid(x) {
		return c.errorf(e.Pos(), "statement requires expression of scalar type ('%s' invalid)", x.Type())
	}
	return x
}

func (c *checker) ifStmt(s *syntax.If) tree.Stmt {
	c.openScope()
	defer c.closeScope()
	out := &tree.If{Cond: c.condition(s.Cond)}
	holds, known := truth(out.Cond)
	before, after := c.body.reachable, false
	branch := func(s syntax.Stmt, dead bool) tree.Stmt {
		m := c.mark()
		c.body.reachable = before && !dead
		checked := c.substatement(s)
		if after = after || c.body.reachable; dead && c.discard(m) {
			return nil
		}
		return checked
	}
	out.Then, out.Else = branch(s.Then, known && !holds), branch(s.Else, known && holds)
	c.body.reachable = after
	return out
}

func (c *checker) loop(s *syntax.Loop) tree.Stmt {
	b := c.body
	out := &tree.Loop{TestsLast: s.TestsLast, Break: b.newLabel(), Continue: b.newLabel(), Unroll: c.unroll(s.Hint)}
	c.openScope()
	defer c.closeScope()
	init := c.stmt(s.Init)
	if s.Cond != nil && !s.TestsLast {
		out.Cond = c.condition(s.Cond)
	}
	if s.Post != nil {
		out.Post = c.discarded(s.Post)
	}
	outerBreak, outerContinue, before := b.breakTo, b.continueTo, b.reachable
	b.breakTo, b.continueTo = &jumpTarget{label: out.Break}, &jumpTarget{label: out.Continue}
	out.Body = c.substatement(s.Body)
	tested := b.reachable || b.continueTo.used || before && !s.TestsLast
	broken := b.breakTo.used
	b.breakTo, b.continueTo = outerBreak, outerContinue
	if s.TestsLast {
		out.Cond = c.condition(s.Cond)
	}
	holds, _ := truth(out.Cond)
	b.reachable = broken || tested && out.Cond != nil && !holds
	return sequence(init, out)
}

func (c *checker) unroll(hint *syntax.UnrollHint) int {
	switch {
	case hint == nil:
		return 0
	case hint.Never:
		return ir.UnrollNever
	case hint.Count == nil:
		return ir.UnrollFully
	}
	// A hint must not fail a program: NVIDIA's compiler takes counts that are zero or not constant.
	if k, ok := c.rvalue(c.unevaluated(hint.Count)).(*tree.Const); ok && k.T.IsInteger() {
		return max(int(int32(k.Bits)), ir.UnrollNever)
	}
	c.log.Warnf(hint.Count.Pos(), "ignored-pragmas", "unroll count is not an integer constant - ignoring")
	return 0
}

func (c *checker) userLabel(name syntax.Name) *userLabel {
	b := c.body
	l := b.labels[name.Sym]
	if l == nil {
		if b.labels == nil {
			b.labels = map[*token.Symbol]*userLabel{}
		}
		l = &userLabel{Name: name, label: b.newLabel()}
		b.labels[name.Sym] = l
	}
	return l
}

func (c *checker) checkLabels() {
	for i, jump := range c.body.gotos {
		switch l := jump.target; {
		case !l.defined:
			c.log.Errorf(jump.At, "use of undeclared label '%s'", l.Name)
		case l.region != nil && (i < l.region.first || i >= l.region.end):
			c.log.Errorf(jump.At, "cannot jump into a statement expression")
		}
	}
}

func (c *checker) labeled(s *syntax.Labeled) tree.Stmt {
	out := &tree.Block{}
	shared := tree.Label(-1) // Cases that stand together have one label.
	for _, l := range s.Labels {
		if l.Sym == nil {
			if shared < 0 {
				shared = c.body.newLabel()
				out.List = append(out.List, shared)
			}
			c.caseLabel(l, shared)
			continue
		}
		user := c.userLabel(l.Name)
		if user.defined {
			c.redefined(l.Name, user.At, " as a label")
		}
		user.Name, user.defined, user.region = l.Name, true, c.body.region
		out.List = append(out.List, user.label)
		c.body.entries++
	}
	c.body.reachable = true
	out.List = append(out.List, c.stmt(s.Stmt))
	return out
}

func (c *checker) jump(s *syntax.Jump) tree.Stmt {
	b := c.body
	defer func() { b.reachable = false }()
	target, within := b.breakTo, "loop or switch"
	switch s.Op {
	case token.Return:
		return c.returnStmt(s)
	case token.Goto:
		l := c.userLabel(s.Label)
		b.gotos = append(b.gotos, jumpSite{s.Label.Node, l})
		return tree.Goto{Target: l.label}
	case token.Continue:
		target, within = b.continueTo, "loop"
	}
	if target == nil {
		c.log.Errorf(s.At, "'%s' statement not in %s statement", s.Op, within)
		return nil
	}
	target.used = target.used || b.reachable
	return tree.Goto{Target: target.label}
}

func (c *checker) returnStmt(s *syntax.Jump) tree.Stmt {
	want := c.body.Type.Elem
	if s.Result == nil {
		if want.HasValue() {
			c.log.Errorf(s.At, "non-void function '%s' should return a value", c.body.name)
		}
		return &tree.Return{}
	}
	x := c.value(s.Result)
	if want.Kind != types.Void {
		c.warnStackAddress(x)
		return &tree.Return{Result: c.assignable(x, want, returning)}
	}
	if x.Type().HasValue() {
		c.log.Errorf(s.At, "void function '%s' should not return a value", c.body.name)
	}
	return sequence(&tree.Eval{X: x}, &tree.Return{})
}
