package syntax

import (
	"strings"

	"scoria/compiler/openclc/token"
)

func (p *Parser) block() *Block {
	b := &Block{Node: p.node()}
	open := p.expect(token.LBrace)
	p.names.Open()
	item := func() {
		if s := p.stmt(); s != nil {
			b.List = append(b.List, s)
		}
	}
	for p.tok.Kind != token.RBrace && p.tok.Kind != token.EOF {
		if !p.guard(item) {
			b.List = append(b.List, &ExprStmt{&Bad{p.node()}})
		}
	}
	p.names.Close()
	b.End = p.tok.Pos
	p.close(open)
	return b
}

// stmt parses a statement or a declaration.
func (p *Parser) stmt() Stmt {
	p.enter()
	defer p.leave()
	switch p.tok.Kind {
	case token.Semicolon:
		p.next()
		return nil
	case token.LBrace:
		return p.block()
	case token.If, token.For, token.While, token.Do, token.Switch:
		return p.controlStmt()
	case token.Goto, token.Break, token.Continue, token.Return:
		return p.jump()
	case token.Pragma:
		s, hint := p.pragma()
		if hint == nil {
			return s
		}
		return p.hinted(hint)
	case token.Attribute:
		return p.attributed()
	case token.Extension:
		p.next()
		return p.stmt()
	}
	if p.tok.Kind == token.Asm || p.tok.Kind == token.Ident && p.isContextual(p.tok, "asm") && !p.atLabel() {
		return p.emptyAsm()
	}
	if p.atLabel() {
		return p.labeled()
	}
	return p.simpleStmt()
}

// emptyAsm parses assembly without instructions, which only hinders other compilers' optimisers.
func (p *Parser) emptyAsm() Stmt {
	s := &Asm{Node: Node{p.next().Pos}}
	for p.accept(token.Volatile) || p.accept(token.Inline) {
	}
	open := p.expect(token.LParen)
	if strings.TrimSpace(p.stringLiteral()) != "" {
		p.errorAt(s.At, "inline assembly is not supported")
	}
	s.Outputs = p.asmOperands()
	s.Inputs = p.asmOperands()
	for more := p.accept(token.Colon); more && p.tok.Kind == token.StringLit; more = p.accept(token.Comma) {
		p.stringLiteral()
	}
	p.close(open)
	p.semicolon("after asm statement")
	return s
}

func (p *Parser) asmOperands() (list []AsmOperand) {
	if !p.accept(token.Colon) {
		return nil
	}
	for more := p.tok.Kind != token.Colon && p.tok.Kind != token.RParen; more; more = p.accept(token.Comma) {
		var operand AsmOperand
		if open := p.tok; p.accept(token.LBracket) {
			operand.Name = p.name().String()
			p.close(open)
		}
		operand.Constraint = p.stringLiteral()
		operand.X = p.condition()
		list = append(list, operand)
	}
	return list
}

// simpleStmt parses a declaration or an expression, and its semicolon.
func (p *Parser) simpleStmt() Stmt {
	if p.startsDeclaration() {
		return p.declaration(false)
	}
	s := &ExprStmt{p.expr()}
	p.semicolon("after expression")
	return s
}

// body parses the statement that another one controls.
func (p *Parser) body() Stmt {
	if p.tok.Kind != token.Attribute && !p.atLabel() && p.startsType(p.tok) {
		p.fail("expected expression")
	}
	p.names.Open()
	s := p.stmt()
	p.names.Close()
	return s
}

// controlStmt parses a selection or a loop, which is a block of its own.
func (p *Parser) controlStmt() (s Stmt) {
	p.names.Open()
	switch p.tok.Kind {
	case token.If:
		s = p.ifStmt()
	case token.Switch:
		s = &Switch{Node{p.next().Pos}, p.condition(), p.body()}
	default:
		s = p.loop()
	}
	p.names.Close()
	return s
}

func (p *Parser) condition() Expr {
	open := p.expect(token.LParen)
	x := p.expr()
	p.close(open)
	return x
}

func (p *Parser) ifStmt() Stmt {
	s := &If{Node: Node{p.next().Pos}, Cond: p.condition()}
	if t := p.tok; t.Kind == token.Semicolon && t.Pos.Expansion == 0 && t.Pos.Offset == p.prev.Pos.Offset+1 && p.peek(1).Kind != token.Else {
		p.log.Warnf(t.Pos, "empty-body", "if statement has empty body")
	}
	if s.Then = p.body(); p.accept(token.Else) {
		s.Else = p.body()
	}
	return s
}

func (p *Parser) loop() *Loop {
	s := &Loop{Node: p.node()}
	switch p.next().Kind {
	case token.While:
		s.Cond, s.Body = p.condition(), p.body()
	case token.Do:
		s.Body, s.TestsLast = p.body(), true
		p.expect(token.While)
		s.Cond = p.condition()
		p.semicolon("after do/while statement")
	default:
		open := p.expect(token.LParen)
		if !p.accept(token.Semicolon) {
			s.Init = p.simpleStmt()
		}
		if p.tok.Kind != token.Semicolon {
			s.Cond = p.expr()
		}
		if p.expect(token.Semicolon); p.tok.Kind != token.RParen {
			s.Post = p.expr()
		}
		p.close(open)
		s.Body = p.body()
	}
	return s
}

// hinted parses the loop that a hint is for.
func (p *Parser) hinted(hint *UnrollHint) Stmt {
	pos := p.tok.Pos
	if p.tok.Kind == token.RBrace {
		p.log.Warnf(pos, "ignored-pragmas", "an unroll hint must be followed by a loop")
		return nil
	}
	s := p.stmt()
	if loop, ok := s.(*Loop); !ok {
		p.log.Warnf(pos, "ignored-pragmas", "an unroll hint must be followed by a loop")
	} else if loop.Hint == nil {
		loop.Hint = hint
	}
	return s
}

// attributed parses a statement or declaration that begins with attributes.
func (p *Parser) attributed() Stmt {
	attrs := p.attributes(nil)
	if p.startsDeclaration() {
		s := p.declaration(false)
		if d, ok := s.(*Decl); ok {
			d.addAttributes(attrs)
		}
		return s
	}
	for _, a := range attrs {
		if a.Name == "opencl_unroll_hint" {
			hint := &UnrollHint{}
			if len(a.Args) > 0 {
				hint.Count = a.Args[0].X
			}
			return p.hinted(hint)
		}
	}
	return p.stmt()
}

func (p *Parser) jump() Stmt {
	s := &Jump{Node: p.node(), Op: p.next().Kind}
	switch {
	case s.Op == token.Goto:
		s.Label = p.name()
	case s.Op == token.Return && p.tok.Kind != token.Semicolon:
		s.Result = p.expr()
	}
	p.semicolon("after " + s.Op.String() + " statement")
	return s
}

func (p *Parser) atLabel() bool {
	k := p.tok.Kind
	return k == token.Case || k == token.Default || k == token.Ident && p.peek(1).Kind == token.Colon
}

func (p *Parser) labeled() Stmt {
	s := &Labeled{Node: p.node()}
	for p.atLabel() {
		label := Label{Name: p.optionalName()}
		if label.Sym == nil && p.next().Kind == token.Case {
			label.Value, label.Last = p.constantRange()
		}
		p.expect(token.Colon)
		s.Labels = append(s.Labels, label)
	}
	if p.tok.Kind != token.RBrace {
		s.Stmt = p.stmt()
	}
	return s
}
