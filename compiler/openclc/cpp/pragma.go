package cpp

import (
	"slices"
	"strings"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/token"
)

// forParser is the Index of a Pragma token that Next hands on. Other pragmas are only printed.
const forParser = 1

// verbatimPragma begins preprocessed text. Its identifiers have had their chance to expand.
const verbatimPragma = "scoria preprocessed"

// parserPragmas are the pragmas that the parser acts on, and whether macros expand in their operands.
var parserPragmas = map[string]bool{
	"unroll": true, "nounroll": false, "pack": true, "clang loop": true, "GCC unroll": true,
	"OPENCL FP_CONTRACT": false, "STDC FP_CONTRACT": false, "clang fp": false,
}

// pragmaOperator handles _Pragma("...").
func (p *Preprocessor) pragmaOperator(name token.Token) {
	var operand token.Token
	for _, want := range []token.Kind{token.LParen, token.StringLit, token.RParen} {
		t := p.expanded()
		if t.Kind != want {
			p.log.Errorf(name.Pos, "_Pragma takes a parenthesized string literal")
			return
		}
		if want == token.StringLit {
			operand = t
		}
	}
	text, _ := splitHeaderName(operand.Text())
	p.charge(name.Pos, len(text))
	lexer := token.NewLexer(literalUnescaper.Replace(text), 0, p.table, nil)
	line := p.buffer()
	for t := lexer.Next(); t.Kind != token.EOF; t = lexer.Next() {
		t.Pos = operand.Pos
		line = append(line, t)
		p.log.Check(t.Pos, &source.MacroLength, len(line))
	}
	p.pragma(name, line)
}

var literalUnescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// pragma acts on the pragmas that concern the preprocessor, and pushes those that must be kept.
func (p *Preprocessor) pragma(at token.Token, line []token.Token) {
	if len(line) == 0 {
		return
	}
	name, words := line[0].Text(), 1
	if len(line) > 1 && slices.Contains([]string{"OPENCL", "STDC", "clang", "GCC", "scoria"}, name) {
		name, words = name+" "+line[1].Text(), 2
	}
	if !p.ownPragma(name, line[0].Pos, line[words:]) {
		return
	}
	expands, parsed := parserPragmas[name]
	if expands {
		line = p.appendExpanded(slices.Clone(line[:words]), line[words:])
	}
	tokens := append(p.buffer(), token.Token{Kind: token.Pragma, Pos: at.Pos})
	if parsed {
		tokens[0].Index = forParser
	}
	for _, t := range line {
		if t.Kind != token.Unknown {
			t.Flags = t.Flags&^token.LineStart | token.NoExpand
			tokens = append(tokens, t)
		}
	}
	p.push(context{tokens: append(tokens, token.Token{Kind: token.PragmaEnd, Pos: at.Pos}), pooled: true})
}

// ownPragma reports whether the pragma still matters after preprocessing.
func (p *Preprocessor) ownPragma(name string, pos source.Pos, operands []token.Token) (keep bool) {
	var text string
	for _, t := range operands {
		s, _ := stringValue(t)
		text += s
		p.charge(pos, len(text))
	}
	switch name {
	case verbatimPragma:
		p.verbatim = true
	case "once":
		p.once[p.identity(p.file.Name)] = true
	case "push_macro":
		sym := p.table.Intern(text)
		p.pushed[sym] = append(p.pushed[sym], p.macros.Get(sym))
	case "pop_macro":
		sym := p.table.Intern(text)
		if stack := p.pushed[sym]; len(stack) > 0 {
			p.macros.Set(sym, stack[len(stack)-1])
			p.pushed[sym] = stack[:len(stack)-1]
		}
	case "message", "GCC warning":
		p.log.Warnf(pos, "#pragma-messages", "%s", text)
	case "GCC error":
		p.log.Errorf(pos, "%s", text)
	case "clang diagnostic", "GCC diagnostic":
		if len(operands) > 0 {
			p.diagnosticPragma(operands[0], strings.TrimPrefix(text, "-W"))
		}
		return true
	case "OPENCL EXTENSION":
		p.extensionPragma(pos, operands)
		return true
	default:
		return true
	}
	return false
}

var diagnosticLevels = map[string]source.Level{
	"ignored": source.Ignored, "warning": source.Warning, "error": source.Error, "fatal": source.Error,
}

func (p *Preprocessor) diagnosticPragma(action token.Token, warning string) {
	levels := p.log.Levels()
	p.charge(action.Pos, 16*len(levels))
	switch n := len(p.levels); action.Text() {
	case "push":
		p.levels = append(p.levels, levels)
		return
	case "pop":
		if n > 0 {
			levels, p.levels = p.levels[n-1], p.levels[:n-1]
		}
	default:
		levels[warning] = diagnosticLevels[action.Text()]
	}
	p.log.SetLevels(action.Pos, levels)
}

// extensionPragma does little but check the pragma: a supported extension is always enabled.
func (p *Preprocessor) extensionPragma(pos source.Pos, operands []token.Token) {
	if len(operands) != 3 || operands[0].Kind != token.Ident || operands[1].Kind != token.Colon {
		p.log.Warnf(pos, "ignored-pragmas", "expected 'name : behavior' in '#pragma OPENCL EXTENSION' - ignoring")
		return
	}
	name := operands[0]
	known := name.Text() == "all" || slices.Contains(p.cfg.Extensions, name.Text()) || p.macros.Get(name.Sym) != nil
	switch {
	case operands[2].Text() != "enable":
	case !known:
		p.log.Warnf(name.Pos, "ignored-pragmas", "unsupported OpenCL extension '%s' - ignoring", name.Text())
	case p.OnEnable != nil:
		p.OnEnable(name.Text())
	}
}
