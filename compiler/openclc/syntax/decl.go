package syntax

import (
	"slices"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// startsDeclaration also takes two names in a row for one, whose type is unknown.
func (p *Parser) startsDeclaration() bool {
	return p.tok.Kind == token.StaticAssert || p.startsType(p.tok) || p.atPipe() ||
		p.tok.Kind == token.Ident && p.kindOf(p.tok.Sym) == undeclared && p.peek(1).Kind == token.Ident
}

func (p *Parser) declaration(atFileScope bool) Stmt {
	p.accept(token.Extension)
	if p.tok.Kind == token.StaticAssert {
		return p.staticAssert()
	}
	decl := &Decl{Specifiers: p.specifiers()}
	kind := objectName
	if decl.Keywords.Has(token.Typedef) {
		kind = typeName
	}
	for more := p.tok.Kind != token.Semicolon; more; more = p.accept(token.Comma) {
		d := p.declarator()
		if d.Sym == nil {
			p.fail("expected identifier or '('")
		}
		p.names.Bind(d.Sym, kind)
		if atFileScope && len(decl.List) == 0 && d.Function().listsNames() && p.startsType(p.tok) {
			p.parameterDeclarations(d.Function())
		}
		if p.tok.Kind == token.LBrace && len(decl.List) == 0 && d.Function() != nil {
			if !atFileScope {
				p.fail("function definition is not allowed here")
			}
			return p.funcDef(decl.Specifiers, d)
		}
		decl.List = append(decl.List, d)
		if brackets := p.brackets; p.accept(token.Assign) && !p.try(func() { d.Init = p.initializer() }) {
			// Keep the name, or each use of it would be another error.
			d.Init = &Bad{d.Node}
			p.skipStatement(brackets)
			p.accept(token.Semicolon)
			return decl
		}
	}
	if !p.try(func() { p.semicolon("at end of declaration") }) {
		p.skipStatement(p.brackets)
	}
	return decl
}

// Function returns the parameter list if d declares a function, else nil.
func (d *Declarator) Function() *Step {
	if n := len(d.Steps); n > 0 && d.Steps[n-1].Kind == token.LParen {
		return &d.Steps[n-1]
	}
	return nil
}

// listsNames reports whether a parameter list, which may be nil, has only identifiers.
func (function *Step) listsNames() bool {
	isTyped := func(t *TypeName) bool { return t.Type != nil || t.Keywords != 0 || t.Declarator.Sym == nil }
	return function != nil && len(function.Params) > 0 && !slices.ContainsFunc(function.Params, isTyped)
}

// parameterDeclarations parses what gives their types to the parameters of an old-style definition.
func (p *Parser) parameterDeclarations(function *Step) {
	function.OldStyle = true
	p.names.Open()
	for p.tok.Kind != token.LBrace {
		specifiers := p.specifiers()
		for more := true; more; more = p.accept(token.Comma) {
			d := p.declarator()
			i := slices.IndexFunc(function.Params, func(t *TypeName) bool { return t.Declarator.Sym == d.Sym })
			if i < 0 {
				p.errorAt(d.At, "parameter named '"+d.String()+"' is missing")
				p.unwind()
			}
			function.Params[i] = &TypeName{specifiers, d}
		}
		p.semicolon("at end of declaration")
	}
	p.names.Close()
}

func (p *Parser) funcDef(specifiers *Specifiers, d *Declarator) Stmt {
	p.names.Open()
	p.names.BindAll(d.Function().names)
	def := &FuncDef{specifiers, d, p.block()}
	p.names.Close()
	return def
}

func (p *Parser) staticAssert() Stmt {
	s := &StaticAssert{Node: Node{p.next().Pos}}
	open := p.expect(token.LParen)
	if s.Cond = p.conditional(); p.accept(token.Comma) {
		s.Message = p.stringLiteral()
	}
	p.close(open)
	p.semicolon("after _Static_assert")
	return s
}

func (p *Parser) typeName() *TypeName {
	if !p.startsType(p.tok) {
		p.fail("expected a type")
	}
	t := &TypeName{p.specifiers(), p.declarator()}
	if t.Declarator.Sym != nil {
		p.errorAt(t.Declarator.At, "type name cannot declare '"+t.Declarator.String()+"'")
	}
	return t
}

// declarator parses a declarator, whose name may be missing.
func (p *Parser) declarator() *Declarator {
	d := &Declarator{}
	p.steps(d)
	d.Attrs = p.attributes(d.Attrs)
	return d
}

func (p *Parser) steps(d *Declarator) {
	p.enter()
	defer p.leave()
	d.Attrs = p.attributes(d.Attrs)
	for p.tok.Kind == token.Mul {
		d.Steps = append(d.Steps, Step{Node: Node{p.next().Pos}, Kind: token.Mul, Qualifiers: p.qualifiers(d)})
	}
	// Suffixes bind tighter than pointers, and a nested declarator applies last.
	outer := len(d.Steps)
	if p.tok.Kind == token.LParen && p.startsNested(p.peek(1)) {
		open := p.next()
		p.steps(d)
		p.close(open)
	} else {
		d.Name = p.optionalName()
	}
	for p.tok.Kind == token.LBracket || p.tok.Kind == token.LParen {
		p.log.Check(p.tok.Pos, &source.TypeDepth, len(d.Steps))
		d.Steps = slices.Insert(d.Steps, outer, p.suffix(d))
	}
}

// startsNested tells a parenthesised declarator from a parameter list by its first token.
func (p *Parser) startsNested(t token.Token) bool {
	return t.Kind == token.Attribute || t.Kind != token.RParen && !p.startsType(t)
}

func (p *Parser) qualifiers(d *Declarator) Keywords {
	var set Keywords
	for {
		if d.Attrs = p.attributes(d.Attrs); !p.tok.Kind.IsQualifier() {
			return set
		}
		set |= KeywordSet(p.next().Kind)
	}
}

func (p *Parser) suffix(d *Declarator) Step {
	step := Step{Node: p.node(), Kind: p.tok.Kind}
	if step.Kind == token.LParen {
		p.names.Open()
		p.list(func() { p.parameter(&step) })
		step.names = p.names.Inner()
		p.names.Close()
		return step
	}
	open := p.next()
	p.accept(token.Static)
	step.Qualifiers = p.qualifiers(d)
	if p.accept(token.Static); p.tok.Kind != token.RBracket {
		step.Length = p.assignment()
	}
	p.close(open)
	return step
}

func (p *Parser) parameter(function *Step) {
	if function.Variadic {
		p.fail("expected ')'")
	}
	if function.Variadic = p.accept(token.Ellipsis); function.Variadic {
		return
	}
	if p.tok.Kind != token.Ident && !p.startsType(p.tok) {
		p.fail("expected parameter declarator")
	}
	param := &TypeName{p.specifiers(), p.declarator()}
	if sym := param.Declarator.Sym; sym != nil {
		p.names.Bind(sym, objectName)
	}
	function.Params = append(function.Params, param)
	p.log.Check(param.At, &source.Parameters, len(function.Params))
}
