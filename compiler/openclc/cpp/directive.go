package cpp

import (
	"strconv"
	"strings"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// A conditional is an #if whose #endif has not been reached.
type conditional struct {
	pos            source.Pos
	taken, sawElse bool
}

// directive carries out the directive whose # has just been read.
func (p *Preprocessor) directive() {
	lexer := &p.file.lexer
	t := lexer.NextInLine()
	switch name := t.Text(); name {
	case "":
	case "define":
		p.define()
	case "undef":
		p.undefine()
	case "include", "include_next", "import":
		p.include(t)
	case "if", "ifdef", "ifndef":
		taken := p.condition(name)
		p.file.conditionals = append(p.file.conditionals, conditional{pos: t.Pos, taken: taken})
		if !taken {
			p.skipGroups()
		}
	case "elif", "elifdef", "elifndef", "else", "endif":
		if !p.nextGroup(t) {
			p.skipGroups()
		}
	case "line":
		p.lineDirective(t, p.appendExpanded(nil, p.line()))
	case "error":
		p.log.Errorf(t.Pos, "%s", strings.TrimSpace(lexer.SkipLine()))
	case "warning":
		p.log.Warnf(t.Pos, "#warnings", "%s", strings.TrimSpace(lexer.SkipLine()))
	case "pragma":
		p.pragma(t, p.line())
	case "ident", "sccs":
		lexer.SkipLine()
	default:
		if t.Kind == token.Number {
			p.lineDirective(t, append([]token.Token{t}, p.line()...))
			return
		}
		p.log.Errorf(t.Pos, "invalid preprocessing directive")
		lexer.SkipLine()
	}
}

func (p *Preprocessor) endDirective(name string) {
	if t := p.file.lexer.NextInLine(); t.Kind != token.EOF {
		p.log.Warnf(t.Pos, "extra-tokens", "extra tokens at end of #%s directive", name)
		p.file.lexer.SkipLine()
	}
}

// condition evaluates the rest of an #if, an #elif or one of their "def" forms.
func (p *Preprocessor) condition(directive string) bool {
	if !strings.HasSuffix(directive, "def") {
		line := p.line()
		defer p.release(line)
		return p.evaluate(line)
	}
	name, ok := p.macroName()
	p.endDirective(directive)
	return ok && (p.macros.Get(name.Sym) == nil) == strings.HasSuffix(directive, "ndef")
}

// nextGroup handles a directive that ends a group, and reports whether the lines after it count.
func (p *Preprocessor) nextGroup(t token.Token) bool {
	name, n := t.Text(), len(p.file.conditionals)
	if n == 0 {
		p.log.Errorf(t.Pos, "#%s without #if", name)
		p.file.lexer.SkipLine()
		return true
	}
	c := &p.file.conditionals[n-1]
	if name == "endif" {
		p.file.conditionals = p.file.conditionals[:n-1]
		p.endDirective(name)
		return true
	}
	if c.sawElse {
		p.log.Errorf(t.Pos, "#%s after #else", name)
	}
	if name == "else" {
		c.sawElse = true
		p.endDirective(name)
	}
	if c.taken {
		return false
	}
	c.taken = name == "else" || p.condition(name)
	return c.taken
}

// skipGroups passes over lines until the innermost conditional lets them count again.
func (p *Preprocessor) skipGroups() {
	for depth := 0; p.file.lexer.SkipToDirective(); {
		t := p.file.lexer.NextInLine()
		switch name := t.Text(); name {
		case "if", "ifdef", "ifndef":
			depth++
		case "elif", "elifdef", "elifndef", "else", "endif":
			if depth == 0 && p.nextGroup(t) {
				return
			}
			if name == "endif" {
				depth--
			}
		}
	}
}

func (p *Preprocessor) lineDirective(at token.Token, operands []token.Token) {
	var line uint64
	err := strconv.ErrSyntax
	if len(operands) > 0 {
		line, err = strconv.ParseUint(operands[0].Text(), 10, 31)
	}
	if err != nil {
		p.log.Errorf(at.Pos, "#line directive requires a positive integer argument")
		return
	}
	name := p.log.Map.Position(at.Pos).File
	if len(operands) > 1 {
		var ok bool
		if name, ok = stringValue(operands[1]); !ok {
			p.log.Errorf(operands[1].Pos, "invalid filename for #line directive")
			return
		}
	}
	p.file.SetLine(p.file.lexer.Offset, int(line), name)
}

func stringValue(t token.Token) (string, bool) {
	if t.Kind != token.StringLit {
		return "", false
	}
	s, err := token.Unquote(t.Text())
	return s, err == nil
}
