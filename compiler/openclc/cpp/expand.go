package cpp

import (
	"slices"
	"strings"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// expandable returns the macro that t may be a use of.
func (p *Preprocessor) expandable(t token.Token) *macro {
	if t.Kind != token.Ident || t.Flags&token.NoExpand != 0 || p.verbatim {
		return nil
	}
	return p.macros.Get(t.Sym)
}

// expanded returns the next token that is no use of a macro.
func (p *Preprocessor) expanded() token.Token {
	for {
		t := p.raw()
		m := p.expandable(t)
		switch {
		case m == nil:
			return t
		case m.builtin != nil:
			return m.builtin(p, t)
		case !p.expand(m, t):
			return t
		}
	}
}

// expand pushes the expansion of m. It fails if m needs arguments and has none.
func (p *Preprocessor) expand(m *macro, name token.Token) bool {
	var args arguments
	if m.function {
		if t := p.raw(); t.Kind != token.LParen {
			p.unread(t)
			return false
		}
		defer p.releaseArguments(&args)
		if !p.readArguments(m, name, &args) {
			return true
		}
	}
	c := context{macro: m, tokens: m.body, expansion: p.log.Map.AddExpansion(name.Pos, m.name.Pos)}
	if m.function || m.pastes {
		c = context{macro: m, tokens: p.substitute(m, &args, c.expansion), pooled: true}
	}
	p.charge(name.Pos, 1+max(len(c.tokens), len(m.body)))
	p.push(c)
	p.leading = name.Flags & placement
	return true
}

// arguments are those of one use of a macro.
type arguments struct {
	written, expanded []token.Token
	spans             []argumentSpan
}

type argumentSpan struct {
	start, end int32
	// The bounds in arguments.expanded are valid once ready is set.
	expandedStart, expandedEnd int32
	ready                      bool
}

func (a *arguments) asWritten(i int) []token.Token { return a.written[a.spans[i].start:a.spans[i].end] }

func (p *Preprocessor) releaseArguments(args *arguments) {
	p.release(args.written)
	p.release(args.expanded)
}

func (p *Preprocessor) readArguments(m *macro, name token.Token, args *arguments) bool {
	args.written, args.expanded = p.buffer(), p.buffer()
	args.spans = make([]argumentSpan, 0, len(m.params)+1)
	var start int32
	for depth := 1; depth > 0; {
		t := p.raw()
		switch t.Kind {
		case token.EOF:
			p.log.Errorf(name.Pos, "unterminated function-like macro invocation")
			return false
		case token.LParen:
			depth++
		case token.RParen:
			depth--
		}
		inVariable := m.variadic && len(args.spans) == len(m.params)-1
		if depth == 0 || depth == 1 && t.Kind == token.Comma && !inVariable {
			end := int32(len(args.written))
			args.spans, start = append(args.spans, argumentSpan{start: start, end: end}), end
			p.log.Check(name.Pos, &source.Parameters, len(args.spans))
			continue
		}
		t.Flags &^= token.LineStart
		args.written = append(args.written, t)
		p.log.Check(name.Pos, &source.MacroLength, len(args.written))
	}
	p.charge(name.Pos, len(args.written))
	return p.countArguments(m, name, args)
}

func (p *Preprocessor) countArguments(m *macro, name token.Token, args *arguments) bool {
	switch n := len(args.spans); {
	case n == len(m.params), n == 1 && len(m.params) == 0 && len(args.written) == 0:
		return true
	case n == len(m.params)-1 && m.variadic:
		args.spans = append(args.spans, argumentSpan{})
		return true
	case n < len(m.params):
		p.log.Errorf(name.Pos, "too few arguments provided to function-like macro invocation")
	default:
		p.log.Errorf(name.Pos, "too many arguments provided to function-like macro invocation")
	}
	p.log.Notef(m.name.Pos, "macro '%s' defined here", name.Text())
	return false
}

// expandedArgument returns argument i with its macros expanded.
func (p *Preprocessor) expandedArgument(args *arguments, i int) []token.Token {
	span := &args.spans[i]
	if !span.ready {
		written := args.asWritten(i)
		if !slices.ContainsFunc(written, func(t token.Token) bool { return p.expandable(t) != nil }) {
			return written
		}
		span.expandedStart = int32(len(args.expanded))
		args.expanded = p.appendExpanded(args.expanded, written)
		span.expandedEnd, span.ready = int32(len(args.expanded)), true
	}
	return args.expanded[span.expandedStart:span.expandedEnd]
}

func (p *Preprocessor) appendExpanded(out, tokens []token.Token) []token.Token {
	p.nesting++
	p.within(tokens, func() {
		p.log.Check(p.file.lexer.Pos(), &source.MacroNesting, p.nesting)
		for t := p.expanded(); t.Kind != token.EOF; t = p.expanded() {
			out = append(out, t)
			p.log.Check(t.Pos, &source.MacroLength, len(out))
		}
	})
	p.nesting--
	return out
}

// substitute returns the body of m with its parameters replaced and its operators applied.
func (p *Preprocessor) substitute(m *macro, args *arguments, expansion uint32) []token.Token {
	body := m.body
	if m.shortBody != nil && len(p.expandedArgument(args, len(m.params)-1)) == 0 {
		body = m.shortBody
	}
	out := p.buffer()
	// operand is where the left operand of a ## would begin.
	operand, pasting := 0, false
	for i, t := range body {
		t.Pos.Expansion = expansion
		pastesNext := t.Flags&token.PasteNext != 0
		t.Flags &^= token.PasteNext
		if pasting && m.isVariable(t) && body[i-1].Kind == token.Comma {
			// GNU C's ", ## __VA_ARGS__" pastes nothing, but drops a comma that would dangle.
			if pasting = false; len(args.asWritten(int(t.Index))) == 0 {
				out = out[:len(out)-1]
			}
		}
		start := len(out)
		out = p.appendItem(out, t, args, pasting || pastesNext)
		p.log.Check(t.Pos, &source.MacroLength, len(out))
		if !pasting {
			operand = start
		} else if operand < start && start < len(out) && p.paste(&out[start-1], out[start], t.Pos) {
			out = slices.Delete(out, start, start+1)
		}
		pasting = pastesNext
	}
	return out
}

func (m *macro) isVariable(t token.Token) bool {
	return m.variadic && t.Kind == token.MacroParam && int(t.Index) == len(m.params)-1 && t.Flags&token.Stringify == 0
}

// appendItem appends what one token of a macro's body stands for.
func (p *Preprocessor) appendItem(out []token.Token, t token.Token, args *arguments, pasted bool) []token.Token {
	var tokens []token.Token
	switch {
	case t.Kind != token.MacroParam:
		return append(out, t)
	case t.Flags&token.Stringify != 0:
		return append(out, p.stringify(args.asWritten(int(t.Index)), t))
	case pasted:
		tokens = args.asWritten(int(t.Index))
	default:
		tokens = p.expandedArgument(args, int(t.Index))
	}
	out = append(out, tokens...)
	if len(tokens) > 0 {
		first := &out[len(out)-len(tokens)]
		first.Flags = first.Flags&^token.SpaceBefore | t.Flags&token.SpaceBefore
	}
	return out
}

// paste joins right to left, if the two make one token.
func (p *Preprocessor) paste(left *token.Token, right token.Token, at source.Pos) bool {
	text := left.Text() + right.Text()
	p.made += len(text)
	p.log.Check(at, &source.ExpandedSize, p.made)
	lexer := token.NewLexer(text, 0, p.table, nil)
	t := lexer.Next()
	if t.Kind == token.EOF || lexer.Offset != len(text) {
		p.log.Errorf(at, "pasting formed '%s', an invalid preprocessing token", text)
		return false
	}
	t.Pos, t.Flags = left.Pos, left.Flags&placement
	*left = t
	return true
}

var literalEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

func (p *Preprocessor) stringify(tokens []token.Token, at token.Token) token.Token {
	text := p.spell(tokens, func(t token.Token) string {
		if t.Kind == token.StringLit || t.Kind == token.CharLit {
			return literalEscaper.Replace(t.Text())
		}
		return t.Text()
	})
	literal := `"` + text + `"`
	if lexer := token.NewLexer(literal, 0, p.table, nil); lexer.Next().Kind != token.StringLit || lexer.Offset != len(literal) {
		literal = token.Quote(text)
	}
	return p.makeToken(token.StringLit, literal, at)
}

// spell joins the texts of tokens, with one space where there was any.
func (p *Preprocessor) spell(tokens []token.Token, text func(token.Token) string) string {
	var s strings.Builder
	for i, t := range tokens {
		if i > 0 && t.Flags&token.SpaceBefore != 0 {
			s.WriteByte(' ')
		}
		s.WriteString(text(t))
		p.log.Check(t.Pos, &source.ExpandedSize, s.Len())
	}
	return s.String()
}
