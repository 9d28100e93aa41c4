package shrink

import (
	"strings"

	"scoria/compiler/openclc/types"
)

const attribute = "__attribute__"

// maxNesting is deeper than the compiler allows. What lies beyond it is left as it is.
const maxNesting = 2000

// A parser takes any tokens, and passes over what it does not understand.
type parser struct {
	*program
	nesting int
	// whole is the start of the outermost expression that is being read.
	whole int
}

func parse(tokens []string) *program {
	p := parser{program: &program{
		tokens: tokens, last: matchBrackets(tokens), typedefs: map[string]bool{}, indents: map[int]int{}, joined: map[int]bool{},
	}}
	p.block(span{0, len(tokens)}, 0, true)
	return p.program
}

var (
	qualifiers = strings.Fields("const volatile restrict static inline extern register private generic")
	specifiers = strings.Fields(`typedef kernel global local constant read_only write_only read_write
		void bool char short int long half float double signed unsigned struct union enum typeof`)
)

// bare returns a keyword without its optional underscores.
func bare(t string) string { return strings.Trim(t, "_") }

func (p *program) isTypeWord(t string) bool {
	if !isWord(t) {
		return false
	}
	return t == attribute || p.typedefs[t] || isOneOf(bare(t), specifiers...) || isOneOf(bare(t), qualifiers...) || types.Lookup(t).Type != nil
}

// block reads statements, each of which gets a line if the block is to be spread out.
func (p *parser) block(s span, depth int, spread bool) {
	index := len(p.blocks)
	p.blocks = append(p.blocks, block{depth: depth})
	for i := s.from; i < s.to; {
		follows := p.at(i-1) == ":" || p.at(i-4) == "_Pragma"
		if spread && !follows {
			p.indents[i] = depth
		}
		end := p.statement(span{i, s.to}, depth)
		p.blocks[index].statements = append(p.blocks[index].statements, span{i, end})
		i = end
	}
}

// braces reads a compound statement.
func (p *parser) braces(open, depth int) span {
	body := p.inside(open)
	if !body.isEmpty() {
		p.block(body, depth+1, true)
		p.indents[body.to] = depth
	}
	return body
}

// statement reads the first statement of a span, and returns its end.
func (p *parser) statement(s span, depth int) (end int) {
	p.nesting++
	defer func() { p.nesting-- }()
	switch first := p.at(s.from); {
	case s.isEmpty() || p.nesting > maxNesting:
		return s.to
	case isDirective(first):
		return s.from + 1
	case first == "_Pragma":
		return min(p.after(s.from+1), s.to)
	case first == "{":
		end = p.after(s.from)
		p.wrap(span{s.from, end}, []span{p.braces(s.from, depth)})
		return end
	case first == "do":
		body := p.body(span{s.from + 1, s.to}, depth)
		end = p.simpleStatement(span{body.to, s.to}, depth)
		p.wrap(span{s.from, end}, []span{body})
		return end
	case isOneOf(first, "if", "for", "while", "switch") && p.at(s.from+1) == "(" && s.from+1 < s.to:
		return p.controlStatement(s, depth)
	case first == "case" || isWord(first) && p.at(s.from+1) == ":":
		colon := p.split(s, ":")[0].to
		end = min(colon+1, s.to)
		p.joined[colon-1], p.labels = true, append(p.labels, span{s.from, end})
		if first == "case" {
			p.fullExpression(span{s.from + 1, colon})
		}
		if end == s.to || p.isTypeWord(p.at(end)) {
			p.extensions++
		}
		return end
	}
	return p.simpleStatement(s, depth)
}

func (p *parser) wrap(s span, choices ...[]span) {
	p.wrappers = append(p.wrappers, wrapper{s, choices})
}

// body reads a statement that another controls.
func (p *parser) body(s span, depth int) span { return span{s.from, p.statement(s, depth)} }

func (p *parser) controlStatement(s span, depth int) (end int) {
	head := p.split(p.inside(s.from+1), ";")
	for _, part := range head {
		p.clause(part, depth)
	}
	body := p.body(span{p.after(s.from + 1), s.to}, depth)
	switch keyword := p.tokens[s.from]; {
	case keyword == "if" && body.to < s.to && p.tokens[body.to] == "else":
		otherwise := p.body(span{body.to + 1, s.to}, depth)
		p.wrap(span{s.from, otherwise.to}, []span{body}, []span{otherwise}, []span{{s.from, body.to}}, []span{{s.from, body.from}, otherwise})
		return otherwise.to
	case keyword == "for" && len(head) > 1:
		choices := [][]span{{body}, {{head[0].from, head[1].from}, body}}
		for _, clause := range head {
			choices = append(choices, []span{{s.from, clause.from}, {clause.to, body.to}})
		}
		p.wrap(span{s.from, body.to}, choices...)
	default:
		p.wrap(span{s.from, body.to}, []span{body})
	}
	return body.to
}

// simpleStatement reads up to a semicolon, or a function's definition.
func (p *parser) simpleStatement(s span, depth int) (end int) {
	name := -1
	for i := s.from; i < s.to; i = p.after(i) {
		switch t := p.tokens[i]; {
		case t == ";":
			before := len(p.declarations)
			p.clause(span{s.from, i}, depth)
			if n := len(p.declarations) - 1; n >= before && p.declarations[n].from == s.from {
				p.declarations[n].to++
			}
			if isWord(p.tokens[s.from]) && p.at(s.from+1) == "=" {
				p.assignments = append(p.assignments, span{s.from, i + 1})
			}
			return i + 1
		case t == "(" && i > s.from && isWord(p.at(i-1)) && p.at(i-1) != attribute:
			name = i - 1
		case t == "{" && name >= 0 && depth == 0:
			p.functions = append(p.functions, function{span{s.from, p.after(i)}, name, p.braces(i, depth)})
			return p.after(i)
		case t == "=":
			name = -1
		}
	}
	return s.to
}

// clause reads a statement without its semicolon.
func (p *parser) clause(s span, depth int) {
	switch first := p.at(s.from); {
	case s.isEmpty() || isOneOf(first, "goto", "break", "continue"):
	case first == "return" || first == "while":
		p.fullExpression(span{s.from + 1, s.to})
	case p.isTypeWord(first):
		p.declaration(s, depth)
	default:
		p.fullExpression(s)
	}
}

func (p *parser) declaration(s span, depth int) {
	declarators := p.split(s, ",")
	d := declaration{span: s, name: -1, single: len(declarators) == 1}
	for n, declarator := range declarators {
		target := p.split(declarator, "=")
		if len(target) == 0 {
			continue
		}
		name := p.declarator(target[0], depth)
		value := span{min(target[0].to+1, declarator.to), declarator.to}
		p.fullExpression(value)
		if p.at(value.from) == "{" && p.at(value.from+1) == "}" {
			p.extensions++
		}
		if name >= 0 && p.tokens[s.from] == "typedef" {
			p.typedefs[p.tokens[name]] = true
		}
		if n == 0 {
			d.name, d.value = name, value
		}
	}
	if d.name >= 0 {
		p.declarations = append(p.declarations, d)
	}
}

// declarator returns the index of the name that is declared, or -1.
func (p *parser) declarator(s span, depth int) (name int) {
	name = -1
	for i := s.from; i < s.to; i = p.after(i) {
		switch t := p.tokens[i]; {
		case t == "{":
			p.block(p.inside(i), depth+1, false)
		case t == "[":
			p.fullExpression(p.inside(i))
			if p.at(i+1) == "0" && p.at(i+2) == "]" {
				p.extensions++
			}
		case t == "(" && p.at(i+1) == "*" && isWord(p.at(i+2)) && i+2 < s.to:
			name = i + 2
		case isWord(t) && !p.isTypeWord(t):
			name = i
		}
	}
	return name
}
