package syntax

import (
	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// Parser reads the declarations of a translation unit.
type Parser struct {
	read        func() token.Token
	log         *source.Log
	predeclared func(name string) bool

	tok, prev token.Token
	ahead     []token.Token
	// brackets counts the brackets of any shape that are open before tok.
	brackets int
	depth    int
	names    token.Scopes[nameKind]

	pack  int
	packs []int
	// lastError keeps one fault from being reported twice.
	lastError source.Pos
	unwinding bool
}

type nameKind uint8

const (
	undeclared nameKind = iota
	typeName
	objectName
)

// NewParser returns a parser of the tokens that read gives. predeclared says
// which names are types without a declaration.
func NewParser(read func() token.Token, predeclared func(name string) bool, log *source.Log) *Parser {
	return &Parser{read: read, log: log, predeclared: predeclared, tok: read()}
}

// Declarations iterates over the declarations and pragmas at file scope. It
// leaves out those that have syntax errors.
func (p *Parser) Declarations(yield func(Stmt) bool) {
	for p.tok.Kind != token.EOF {
		var s Stmt
		p.guard(func() { s = p.external() })
		if s != nil && !yield(s) {
			return
		}
	}
}

func (p *Parser) external() Stmt {
	switch p.tok.Kind {
	case token.Semicolon:
		p.next()
		return nil
	case token.RBrace, token.RParen, token.RBracket:
		p.errorAt(p.tok.Pos, "extraneous closing '"+p.tok.Text()+"'")
		p.next()
		return nil
	case token.Pragma:
		s, _ := p.pragma()
		return s
	}
	return p.declaration(true)
}

func (p *Parser) next() token.Token {
	switch p.tok.Kind {
	case token.LParen, token.LBracket, token.LBrace:
		p.brackets++
	case token.RParen, token.RBracket, token.RBrace:
		p.brackets--
	}
	p.prev = p.tok
	if len(p.ahead) == 0 {
		p.tok = p.read()
	} else {
		p.tok = p.ahead[0]
		p.ahead = p.ahead[:copy(p.ahead, p.ahead[1:])]
	}
	return p.prev
}

// peek returns the token that is n after the present one.
func (p *Parser) peek(n int) token.Token {
	for len(p.ahead) < n {
		p.ahead = append(p.ahead, p.read())
	}
	return p.ahead[n-1]
}

func (p *Parser) accept(k token.Kind) bool {
	if p.tok.Kind != k {
		return false
	}
	p.next()
	return true
}

func (p *Parser) expect(k token.Kind) token.Token {
	if p.tok.Kind != k {
		p.fail("expected '" + k.String() + "'")
	}
	return p.next()
}

// close expects the bracket that matches open.
func (p *Parser) close(open token.Token) {
	if want := open.Kind.Closer(); !p.accept(want) {
		if p.errorAt(p.tok.Pos, "expected '"+want.String()+"'") {
			p.log.Notef(open.Pos, "to match this '%s'", open.Kind)
		}
		p.unwind()
	}
}

// semicolon expects the end of a statement. If the line ends, it carries on as if one were there.
func (p *Parser) semicolon(after string) {
	if p.accept(token.Semicolon) {
		return
	}
	pos := p.prev.Pos
	if pos.Expansion == 0 {
		pos.Offset += uint32(len(p.prev.Text()))
	}
	p.errorAt(pos, "expected ';' "+after)
	if p.tok.Flags&token.LineStart == 0 && p.tok.Kind != token.RBrace {
		p.unwind()
	}
}

func (p *Parser) node() Node { return Node{p.tok.Pos} }

func (p *Parser) name() Name {
	if p.tok.Kind != token.Ident {
		p.fail("expected identifier")
	}
	return Name{p.node(), p.next().Sym}
}

// optionalName has the position of the present token even if that is no name.
func (p *Parser) optionalName() Name {
	if p.tok.Kind != token.Ident {
		return Name{Node: p.node()}
	}
	return p.name()
}

// enter counts one level of recursion, which leave or guard takes back.
func (p *Parser) enter() {
	p.depth++
	p.log.Check(p.tok.Pos, &source.Nesting, p.depth)
}

func (p *Parser) leave() { p.depth-- }

func (p *Parser) kindOf(sym *token.Symbol) nameKind {
	k := p.names.Lookup(sym)
	if k == undeclared && p.predeclared(sym.Name) {
		return typeName
	}
	return k
}

// unwind returns from the nearest try, after an error has been reported.
func (p *Parser) unwind() {
	p.unwinding = true
	panic("syntax error")
}

func (p *Parser) errorAt(pos source.Pos, message string) (reported bool) {
	if pos == p.lastError {
		return false
	}
	p.lastError = pos
	p.log.Errorf(pos, "%s", message)
	return true
}

func (p *Parser) fail(message string) {
	if p.tok.Kind == token.Unknown {
		message = "unexpected character '" + p.tok.Text() + "'"
		if quote := p.tok.Text()[0]; quote == '"' || quote == '\'' {
			message = "missing terminating " + string(quote) + " character"
		}
	}
	p.errorAt(p.tok.Pos, message)
	p.unwind()
}

// try calls parse, and reports whether it met no syntax error.
func (p *Parser) try(parse func()) (ok bool) {
	depth, scopes := p.depth, p.names.Depth()
	defer func() {
		// Other panics are left alone: to raise them again at each level takes quadratic time.
		if p.unwinding && recover() != nil {
			p.depth, p.unwinding = depth, false
			p.names.CloseTo(scopes)
		}
	}()
	parse()
	return true
}

// guard calls parse for one statement or declaration, and skips the rest of it after an error.
func (p *Parser) guard(parse func()) (ok bool) {
	brackets := p.brackets
	if ok = p.try(parse); !ok {
		p.skipStatement(brackets)
		p.accept(token.Semicolon)
	}
	return ok
}

// skipStatement moves to the end of a statement that began with that many
// brackets open. It trusts braces and line ends more than parentheses.
func (p *Parser) skipStatement(brackets int) {
	for braces := 0; p.tok.Kind != token.EOF; p.next() {
		switch p.tok.Kind {
		case token.LBrace:
			braces++
		case token.RBrace:
			if braces--; braces < 0 && (p.brackets <= brackets || p.peek(1).Kind != token.Semicolon) {
				p.brackets = brackets
				return
			}
			if braces <= 0 {
				p.next()
				p.brackets = brackets
				return
			}
		case token.Semicolon:
			if braces == 0 && (p.brackets <= brackets || p.peek(1).Flags&token.LineStart != 0) {
				p.brackets = brackets
				return
			}
		}
	}
}
