package syntax

import (
	"strings"

	"scoria/compiler/openclc/token"
)

// TypeKeywords are the keywords that name a type or a part of one.
var TypeKeywords = KeywordSet(token.Void, token.Bool, token.Char, token.Short, token.Int, token.Long,
	token.Half, token.Float, token.Double, token.Signed, token.Unsigned, token.Complex, token.AutoType)

var repeatable = KeywordSet(token.Long, token.Signed, token.Unsigned)

// spaceAttributes are other spellings of the address space qualifiers.
var spaceAttributes = map[string]token.Kind{
	"opencl_global": token.Global, "opencl_local": token.Local, "opencl_constant": token.Constant,
	"opencl_private": token.Private, "opencl_generic": token.Generic,
}

func (s *Specifiers) addAttributes(attrs []Attr) {
	for _, a := range attrs {
		if space, ok := spaceAttributes[a.Name]; ok {
			s.Keywords |= KeywordSet(space)
		} else {
			s.Attrs = append(s.Attrs, a)
		}
	}
}

func (p *Parser) startsType(t token.Token) bool {
	return t.Kind.IsSpecifier() || t.Kind == token.Ident && (p.kindOf(t.Sym) == typeName || p.isContextual(t, "typeof"))
}

// isContextual recognises a keyword of GNU C, whose name is free for other uses in standard C.
func (p *Parser) isContextual(t token.Token, keyword string) bool {
	return t.Sym.Name == keyword && p.names.Lookup(t.Sym) == undeclared
}

func (p *Parser) specifiers() *Specifiers {
	p.enter()
	defer p.leave()
	s := &Specifiers{Node: p.node()}
	for {
		k := p.tok.Kind
		typed := s.Type != nil || s.Keywords&TypeKeywords != 0
		switch {
		case k == token.Attribute:
			s.addAttributes(p.attributes(nil))
		case k == token.Alignas:
			s.Attrs = append(s.Attrs, Attr{Node{p.next().Pos}, "aligned", []TypeOrExpr{p.parenthesisedOperand()}})
		case k == token.Struct, k == token.Union, k == token.Enum, k == token.Typeof:
			if typed {
				p.fail("cannot combine with previous declaration specifier")
			}
			s.Type = p.compositeSpecifier()
		case k.IsSpecifier():
			if TypeKeywords.Has(k) && (s.Type != nil || s.Keywords.Has(k) && !repeatable.Has(k)) {
				p.fail("cannot combine with previous declaration specifier")
			}
			s.Keywords |= KeywordSet(p.next().Kind)
		case !typed && !s.Pipe && p.atPipe():
			s.Pipe = true
			p.next()
		case k == token.Ident && !typed:
			if s.Type = p.namedSpecifier(); s.Type == nil {
				return s
			}
		default:
			return s
		}
	}
}

// atPipe recognises the keyword pipe by the type that follows it. Programs that have no pipes use the name freely.
func (p *Parser) atPipe() bool {
	if p.tok.Kind != token.Ident || !p.isContextual(p.tok, "pipe") {
		return false
	}
	next := p.peek(1)
	return next.Kind != token.Attribute && p.startsType(next) || next.Kind == token.Ident && p.peek(2).Kind == token.Ident
}

// namedSpecifier returns nil if the present name is that of a declarator.
func (p *Parser) namedSpecifier() TypeSpec {
	if p.kindOf(p.tok.Sym) == typeName {
		name := p.name()
		return &name
	}
	next := p.peek(1).Kind
	if next == token.LParen && p.isContextual(p.tok, "typeof") {
		return p.compositeSpecifier()
	}
	if next != token.Ident && next != token.Mul && (!next.IsSpecifier() || next == token.Attribute) {
		return nil
	}
	name := p.name()
	p.errorAt(name.At, "unknown type name '"+name.String()+"'")
	if p.startsType(p.tok) { // The name was probably an undefined macro, and a type follows.
		p.specifiers()
	}
	return &Bad{name.Node}
}

func (p *Parser) compositeSpecifier() TypeSpec {
	switch t := p.next(); t.Kind {
	case token.Struct, token.Union:
		return p.record(t.Kind == token.Union)
	case token.Enum:
		return p.enum()
	default:
		return &Typeof{Node{t.Pos}, p.parenthesisedOperand()}
	}
}

func (p *Parser) parenthesisedOperand() TypeOrExpr {
	if p.tok.Kind == token.LParen && p.startsType(p.peek(1)) {
		return TypeOrExpr{Type: p.parenthesisedType()}
	}
	return TypeOrExpr{X: p.condition()}
}

// tag parses what comes between struct, union or enum and the opening brace.
func (p *Parser) tag() (tag Name, attrs []Attr, defines bool) {
	attrs = p.attributes(nil)
	tag, defines = p.optionalName(), p.tok.Kind == token.LBrace
	if tag.Sym == nil && !defines {
		p.fail("expected identifier or '{'")
	}
	return tag, attrs, defines
}

func (p *Parser) record(union bool) *Record {
	r := &Record{Union: union, Pack: p.pack}
	if r.Tag, r.Attrs, r.Defines = p.tag(); !r.Defines {
		return r
	}
	open := p.next()
	for p.tok.Kind != token.RBrace && p.tok.Kind != token.EOF {
		p.guard(func() {
			if m := p.member(); m != nil {
				r.Members = append(r.Members, m)
			}
		})
	}
	p.close(open)
	r.Attrs = p.attributes(r.Attrs)
	return r
}

func (p *Parser) member() Stmt {
	switch p.accept(token.Extension); p.tok.Kind {
	case token.Semicolon:
		p.next()
		return nil
	case token.Pragma:
		p.pragma()
		return nil
	case token.StaticAssert:
		return p.staticAssert()
	}
	decl := &Decl{Specifiers: p.specifiers()}
	for more := p.tok.Kind != token.Semicolon; more; more = p.accept(token.Comma) {
		d := p.declarator()
		switch {
		case p.accept(token.Colon):
			p.errorAt(d.At, "bit-fields are not supported in OpenCL")
			p.conditional()
		case d.Sym == nil:
			p.fail("expected member name or ';' after declaration specifiers")
		}
		if d.Sym != nil {
			decl.List = append(decl.List, d)
		}
	}
	if p.tok.Kind == token.RBrace {
		p.log.Warnf(p.tok.Pos, "missing-semicolon", "expected ';' at end of declaration list")
	} else {
		p.semicolon("at end of declaration list")
	}
	return decl
}

func (p *Parser) enum() *Enum {
	e := &Enum{}
	if e.Tag, e.Attrs, e.Defines = p.tag(); !e.Defines {
		return e
	}
	open := p.next()
	for more := true; more; more = p.accept(token.Comma) && p.tok.Kind != token.RBrace {
		v := Enumerator{Name: p.name()}
		if p.attributes(nil); p.accept(token.Assign) {
			v.Value = p.conditional()
		}
		p.names.Bind(v.Sym, objectName)
		e.Values = append(e.Values, v)
	}
	p.close(open)
	e.Attrs = p.attributes(e.Attrs)
	return e
}

// attributes appends any number of __attribute__((...)) to attrs.
func (p *Parser) attributes(attrs []Attr) []Attr {
	for p.accept(token.Attribute) {
		open := p.expect(token.LParen)
		p.list(func() {
			if p.tok.Kind == token.Ident || p.tok.Kind.IsKeyword() {
				attrs = append(attrs, p.attribute())
			}
		})
		p.close(open)
	}
	return attrs
}

func (p *Parser) attribute() Attr {
	p.enter()
	defer p.leave()
	a := Attr{Node: p.node(), Name: strings.Trim(p.next().Text(), "_")}
	if p.tok.Kind != token.LParen {
		return a
	}
	p.list(func() {
		if p.startsType(p.tok) {
			a.Args = append(a.Args, TypeOrExpr{Type: p.typeName()})
		} else {
			a.Args = append(a.Args, TypeOrExpr{X: p.assignment()})
		}
	})
	return a
}
