package syntax

import (
	"slices"
	"strings"

	"scoria/compiler/openclc/token"
)

func (p *Parser) expr() Expr {
	x := p.assignment()
	if p.tok.Kind != token.Comma {
		return x
	}
	list := &Comma{Node{x.Pos()}, []Expr{x}}
	for p.accept(token.Comma) {
		list.List = append(list.List, p.assignment())
	}
	return list
}

func (p *Parser) assignment() Expr {
	x := p.conditional()
	if !p.tok.Kind.IsAssignment() {
		return x
	}
	p.enter()
	defer p.leave()
	op := p.next()
	return &Binary{Node{op.Pos}, op.Kind, x, p.assignment()}
}

func (p *Parser) conditional() Expr {
	x := p.binary(1)
	if p.tok.Kind != token.Question {
		return x
	}
	p.enter()
	defer p.leave()
	c := &Conditional{Node: Node{p.next().Pos}, Cond: x}
	if p.tok.Kind != token.Colon {
		c.Then = p.expr()
	}
	p.expect(token.Colon)
	c.Else = p.conditional()
	return c
}

func (p *Parser) binary(precedence int) Expr {
	x := p.unary()
	for p.tok.Kind.Precedence() >= precedence {
		op := p.next()
		x = &Binary{Node{op.Pos}, op.Kind, x, p.binary(op.Kind.Precedence() + 1)}
	}
	return x
}

// unary parses a cast expression.
func (p *Parser) unary() Expr {
	p.enter()
	defer p.leave()
	at := p.node()
	switch op := p.tok.Kind; op {
	case token.Inc, token.Dec, token.And, token.Mul, token.Add, token.Sub, token.Tilde, token.Not, token.Real, token.Imag:
		p.next()
		return &Unary{at, op, p.unary()}
	case token.Extension:
		p.next()
		return p.unary()
	case token.Sizeof, token.Alignof, token.VecStep:
		p.next()
		return &Measure{at, op, p.measured()}
	case token.LParen:
		if p.startsType(p.peek(1)) {
			t := p.parenthesisedType()
			if p.tok.Kind == token.LBrace {
				return p.compoundLiteral(at, t)
			}
			return &Cast{at, t, p.unary()}
		}
	}
	return p.postfix(p.primary())
}

func (p *Parser) compoundLiteral(at Node, t *TypeName) Expr {
	return p.postfix(&CompoundLiteral{at, t, p.initList()})
}

func (p *Parser) parenthesisedType() *TypeName {
	open := p.expect(token.LParen)
	t := p.typeName()
	p.close(open)
	return t
}

// measured parses the operand of sizeof.
func (p *Parser) measured() TypeOrExpr {
	if p.tok.Kind != token.LParen || !p.startsType(p.peek(1)) {
		return TypeOrExpr{X: p.unary()}
	}
	at, t := p.node(), p.parenthesisedType()
	if p.tok.Kind == token.LBrace {
		return TypeOrExpr{X: p.compoundLiteral(at, t)}
	}
	return TypeOrExpr{Type: t}
}

func (p *Parser) postfix(x Expr) Expr {
	for {
		switch op := p.tok; op.Kind {
		case token.LBracket:
			p.next()
			x = &Index{Node{op.Pos}, x, p.expr()}
			p.close(op)
		case token.LParen:
			call := &Call{Node: Node{x.Pos()}, Func: x}
			p.list(func() { call.Args = append(call.Args, p.assignment()) })
			x = call
		case token.Dot, token.Arrow:
			p.next()
			x = &Member{p.name(), x, op.Kind == token.Arrow}
		case token.Inc, token.Dec:
			p.next()
			x = &Postfix{Node{op.Pos}, op.Kind, x}
		default:
			return x
		}
	}
}

// list parses a parenthesised, comma-separated list that may be empty.
func (p *Parser) list(item func()) {
	open := p.expect(token.LParen)
	for more := p.tok.Kind != token.RParen; more; more = p.accept(token.Comma) {
		item()
	}
	p.close(open)
}

func (p *Parser) primary() Expr {
	at := p.node()
	switch kind := p.tok.Kind; kind {
	case token.Ident:
		if p.kindOf(p.tok.Sym) == typeName {
			p.fail("unexpected type name '" + p.tok.Text() + "': expected expression")
		}
		return &Name{at, p.next().Sym}
	case token.Number, token.CharLit, token.True, token.False:
		return &Literal{at, kind, p.next().Sym}
	case token.StringLit:
		return p.strings()
	case token.LParen:
		open := p.next()
		var x Expr
		if p.tok.Kind == token.LBrace {
			x = &StmtExpr{p.block()}
		} else {
			x = &Paren{at, p.expr()}
		}
		p.close(open)
		return x
	case token.GenericSelection, token.Offsetof, token.AsType, token.ConvertVector, token.TypesCompatible:
		p.next()
		open := p.expect(token.LParen)
		x := p.specialOperands(at, kind)
		p.close(open)
		return x
	}
	p.fail("expected expression")
	return nil
}

// specialOperands parses the operands of the operators that look like calls but take types.
func (p *Parser) specialOperands(at Node, op token.Kind) Expr {
	switch op {
	case token.GenericSelection:
		s := &Selection{Node: at, X: p.assignment()}
		for p.accept(token.Comma) {
			var c Choice
			if !p.accept(token.Default) {
				c.Type = p.typeName()
			}
			p.expect(token.Colon)
			c.X = p.assignment()
			s.Choices = append(s.Choices, c)
		}
		return s
	case token.Offsetof:
		t := p.typeName()
		p.expect(token.Comma)
		return &Offsetof{at, t, append([]Designator{{Field: p.name()}}, p.designators()...)}
	case token.TypesCompatible:
		t := p.typeName()
		p.expect(token.Comma)
		return &TypesCompatible{at, t, p.typeName()}
	}
	x := p.assignment()
	p.expect(token.Comma)
	return &Reinterpret{at, op, x, p.typeName()}
}

func (p *Parser) stringLiteral() string { return p.strings().Value }

// strings joins adjacent string literals.
func (p *Parser) strings() *String {
	if p.tok.Kind != token.StringLit {
		p.fail("expected string literal")
	}
	s := &String{Node: p.node()}
	var parts []token.Token
	for p.tok.Kind == token.StringLit {
		parts = append(parts, p.next())
	}
	s.IsWide = slices.ContainsFunc(parts, func(t token.Token) bool { return token.IsWide(t.Text()) })
	var value strings.Builder
	for _, t := range parts {
		var err error
		if s.IsWide {
			var units []rune
			units, err = token.UnquoteWide(t.Text())
			s.Wide = append(s.Wide, units...)
		} else {
			var bytes string
			bytes, err = token.Unquote(t.Text())
			value.WriteString(bytes)
		}
		if err != nil {
			p.errorAt(t.Pos, err.Error())
		}
	}
	s.Value = value.String()
	return s
}

func (p *Parser) initializer() Expr {
	if p.tok.Kind == token.LBrace {
		return p.initList()
	}
	return p.assignment()
}

func (p *Parser) initList() *InitList {
	p.enter()
	defer p.leave()
	list := &InitList{Node: p.node()}
	open := p.next()
	for p.tok.Kind != token.RBrace {
		var path []Designator
		if p.tok.Kind == token.Ident && p.peek(1).Kind == token.Colon { // GNU C's old "field: value".
			path = []Designator{{Field: p.name()}}
			p.next()
		} else if path = p.designators(); path != nil && !p.accept(token.Assign) && path[0].Index == nil {
			p.fail("expected '='") // GNU C's old "[index] value" has none.
		}
		list.Items = append(list.Items, InitItem{path, p.initializer()})
		if !p.accept(token.Comma) {
			break
		}
	}
	p.close(open)
	return list
}

func (p *Parser) designators() []Designator {
	var path []Designator
	for {
		switch open := p.tok; {
		case p.accept(token.Dot):
			path = append(path, Designator{Field: p.name()})
		case p.accept(token.LBracket):
			var d Designator
			d.Field.At = open.Pos
			d.Index, d.Last = p.constantRange()
			p.close(open)
			path = append(path, d)
		default:
			return path
		}
	}
}

// constantRange parses "first" or "first ... last".
func (p *Parser) constantRange() (first, last Expr) {
	if first = p.conditional(); p.accept(token.Ellipsis) {
		last = p.conditional()
	}
	return first, last
}
