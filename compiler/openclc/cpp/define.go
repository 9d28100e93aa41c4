package cpp

import (
	"slices"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

type macro struct {
	name   token.Token
	params []*token.Symbol
	body   []token.Token
	// shortBody is for uses without variable arguments, if __VA_OPT__ makes a difference.
	shortBody          []token.Token
	function, variadic bool
	pastes             bool
	// builtin computes the value of a macro such as __LINE__.
	builtin func(p *Preprocessor, name token.Token) token.Token
	// active is set while the macro's expansion is being read.
	active bool
}

// macroName reads the name that a directive is about.
func (p *Preprocessor) macroName() (token.Token, bool) {
	t := p.file.lexer.NextInLine()
	switch t.Kind {
	case token.Ident:
		return t, true
	case token.EOF:
		p.log.Errorf(t.Pos, "macro name missing")
	default:
		p.log.Errorf(t.Pos, "macro name must be an identifier")
	}
	p.file.lexer.SkipLine()
	return t, false
}

func (p *Preprocessor) undefine() {
	if name, ok := p.macroName(); ok {
		p.macros.Set(name.Sym, nil)
		p.endDirective("undef")
	}
}

func (p *Preprocessor) define() {
	name, ok := p.macroName()
	if !ok {
		return
	}
	line := p.line()
	defer p.release(line)
	if name.Sym.Name == "defined" {
		p.log.Errorf(name.Pos, "'defined' cannot be used as a macro name")
		return
	}
	m := &macro{name: name}
	body := line
	if len(line) > 0 && line[0].Kind == token.LParen && line[0].Flags&token.SpaceBefore == 0 {
		m.function = true
		if body, ok = p.parameters(m, line); !ok {
			return
		}
	}
	// Each token is compared with each parameter, which is quick.
	const comparisonsPerStep = 128
	p.charge(name.Pos, len(line)*len(m.params)/comparisonsPerStep)
	if !p.setBodies(m, body) {
		return
	}
	if old := p.macros.Get(name.Sym); old != nil && !old.equal(m) {
		p.log.Warnf(name.Pos, "macro-redefined", "'%s' macro redefined", name.Text())
		p.log.Notef(old.name.Pos, "previous definition is here")
	}
	p.macros.Set(name.Sym, m)
}

// parameters reads the list that line begins with, and returns what follows it.
func (p *Preprocessor) parameters(m *macro, line []token.Token) (body []token.Token, ok bool) {
	end := slices.IndexFunc(line, func(t token.Token) bool { return t.Kind == token.RParen })
	if end < 0 {
		p.log.Errorf(line[0].Pos, "missing ')' in macro parameter list")
		return nil, false
	}
	for i := 1; end > 1 && i <= end; i += 2 {
		t := line[i]
		switch {
		case t.Kind == token.Ellipsis:
			m.variadic, t.Sym = true, p.table.Intern("__VA_ARGS__")
		case t.Kind != token.Ident:
			p.log.Errorf(t.Pos, "expected identifier in macro parameter list")
			return nil, false
		case slices.Contains(m.params, t.Sym):
			p.log.Errorf(t.Pos, "duplicate macro parameter name '%s'", t.Text())
			return nil, false
		case line[i+1].Kind == token.Ellipsis:
			m.variadic = true
			i++
		}
		m.params = append(m.params, t.Sym)
		p.log.Check(t.Pos, &source.Parameters, len(m.params))
		if i+1 < end && (m.variadic || line[i+1].Kind != token.Comma) {
			p.log.Errorf(line[i+1].Pos, "expected comma or ')' in macro parameter list")
			return nil, false
		}
	}
	return line[end+1:], true
}

func (p *Preprocessor) setBodies(m *macro, tokens []token.Token) (ok bool) {
	if m.variadic {
		var short []token.Token
		if tokens, short, ok = p.splitOptional(tokens); !ok {
			return false
		}
		if !slices.Equal(short, tokens) {
			if m.shortBody, ok = p.compileBody(m, short); !ok {
				return false
			}
		}
	}
	m.body, ok = p.compileBody(m, tokens)
	return ok
}

// splitOptional returns a body with and without what __VA_OPT__ encloses.
func (p *Preprocessor) splitOptional(tokens []token.Token) (long, short []token.Token, ok bool) {
	for i := 0; i < len(tokens); i++ {
		t := tokens[i]
		if t.Text() != "__VA_OPT__" {
			long, short = append(long, t), append(short, t)
			continue
		}
		n := enclosed(tokens[i+1:])
		if n == 0 {
			p.log.Errorf(t.Pos, "__VA_OPT__ needs a parenthesised argument")
			return nil, nil, false
		}
		long = append(long, tokens[i+2:i+n]...)
		// The empty variable argument keeps a neighbouring ## from reaching further.
		t.Sym = p.table.Intern("__VA_ARGS__")
		short = append(short, t)
		i += n
	}
	return long, short, true
}

// enclosed returns the length of the parenthesised list that tokens begins with, or 0.
func enclosed(tokens []token.Token) int {
	depth := 0
	for i, t := range tokens {
		switch {
		case t.Kind == token.LParen:
			depth++
		case depth == 0:
			return 0
		case t.Kind == token.RParen:
			if depth--; depth == 0 {
				return i + 1
			}
		}
	}
	return 0
}

// compileBody resolves parameters, and turns the operators # and ## into flags.
func (p *Preprocessor) compileBody(m *macro, tokens []token.Token) ([]token.Token, bool) {
	body := make([]token.Token, 0, len(tokens))
	for i := 0; i < len(tokens); i++ {
		t := m.resolve(tokens[i])
		switch {
		case t.Kind == token.HashHash:
			if len(body) == 0 || i == len(tokens)-1 {
				p.log.Errorf(t.Pos, "'##' cannot appear at either end of a macro expansion")
				return nil, false
			}
			body[len(body)-1].Flags |= token.PasteNext
			m.pastes = true
			continue
		case t.Kind == token.Hash && m.function:
			if i++; i == len(tokens) || m.resolve(tokens[i]).Kind != token.MacroParam {
				p.log.Errorf(t.Pos, "'#' is not followed by a macro parameter")
				return nil, false
			}
			t.Kind, t.Index = token.MacroParam, m.resolve(tokens[i]).Index
			t.Flags |= token.Stringify
		}
		body = append(body, t)
	}
	if len(body) > 0 {
		body[0].Flags &^= token.SpaceBefore
	}
	return body, true
}

func (m *macro) resolve(t token.Token) token.Token {
	if t.Kind == token.Ident {
		if i := slices.Index(m.params, t.Sym); i >= 0 {
			t.Kind, t.Index = token.MacroParam, uint16(i)
		}
	}
	return t
}

func (m *macro) equal(other *macro) bool {
	return m.builtin == nil && m.function == other.function && m.variadic == other.variadic &&
		slices.Equal(m.params, other.params) &&
		slices.EqualFunc(m.body, other.body, func(a, b token.Token) bool {
			a.Pos = b.Pos
			return a == b
		})
}
