package shrink

import (
	"cmp"
	"regexp"
	"strings"
)

// The levels at which operators bind. Those of the other binary operators lie between the conditional and the prefixes.
const (
	commaLevel = iota + 1
	assignmentLevel
	conditionalLevel
	prefixLevel  = 20
	postfixLevel = 21
)

var levels = func() map[string]int {
	levels := map[string]int{}
	rows := []string{",", "= += -= *= /= %= <<= >>= &= ^= |=", "?", "||", "&&", "|", "^", "&", "== !=", "< > <= >=", "<< >>", "+ -", "* / %"}
	for i, row := range rows {
		for operator := range strings.FieldsSeq(row) {
			levels[operator] = commaLevel + i
		}
	}
	return levels
}()

// An operand is an expression that has been read. An empty one stands for a failure.
type operand struct {
	span
	level int
	// inner is the level of what is in the parentheses, if it has any, and index its place among the expressions.
	inner, index int
}

func (p *parser) fullExpression(s span) {
	p.whole = s.from
	p.enclosed(s)
}

// enclosed reads an expression that nothing outside its span binds to.
func (p *parser) enclosed(s span) span {
	p.use(p.binary(s, commaLevel), assignmentLevel)
	return s
}

// use returns the span of an operand, in a place that needs a level.
func (p *parser) use(x operand, needed int) span {
	if x.inner >= needed {
		p.expressions[x.index].redundant = true
	}
	return x.span
}

func (p *parser) note(s span, level int, operands ...span) operand {
	p.expressions = append(p.expressions, expression{span: s, whole: p.whole, operands: operands})
	return operand{span: s, level: level, index: len(p.expressions) - 1}
}

// binary reads from the start of a span, for as long as operators have at least a level.
func (p *parser) binary(s span, least int) operand {
	p.nesting++
	defer func() { p.nesting-- }()
	left := p.prefix(s)
	for !left.isEmpty() && left.to < s.to && levels[p.tokens[left.to]] >= least {
		level, rest := levels[p.tokens[left.to]], span{left.to + 1, s.to}
		operands := []span{p.use(left, prefixLevel)}
		rightLevel, needed := level+1, prefixLevel
		if level == assignmentLevel || level == conditionalLevel {
			rightLevel, needed = level, conditionalLevel
		}
		if level == conditionalLevel {
			middle := p.binary(rest, commaLevel)
			if middle.isEmpty() || middle.to == s.to {
				break
			}
			operands, rest.from = append(operands, p.use(middle, conditionalLevel)), middle.to+1
		}
		right := p.binary(rest, rightLevel)
		if right.isEmpty() {
			break
		}
		left = p.note(span{s.from, right.to}, level, append(operands, p.use(right, needed))...)
	}
	return left
}

func (p *parser) prefix(s span) operand {
	p.nesting++
	defer func() { p.nesting-- }()
	if s.isEmpty() || p.nesting > maxNesting {
		return operand{}
	}
	first := p.tokens[s.from]
	isCast := first == "(" && p.last[s.from] > s.from && p.isTypeWord(p.at(s.from+1))
	if !isCast && !isOneOf(first, "-", "+", "!", "~", "*", "&", "++", "--") {
		return p.postfix(s)
	}
	start := p.after(s.from)
	x := p.prefix(span{start, s.to})
	if x.isEmpty() {
		return operand{}
	}
	p.joined[start-1] = true
	result := p.note(span{s.from, x.to}, prefixLevel, p.use(x, prefixLevel))
	if isCast {
		p.expressions[result.index].typeName = p.text(p.inside(s.from))
	}
	return result
}

var conversion = regexp.MustCompile(`^(?:convert|as)_([a-z]+\d*)`)

func (p *parser) postfix(s span) operand {
	x := p.primary(s)
	for !x.isEmpty() && x.to < s.to {
		switch t, end := p.tokens[x.to], p.after(x.to); {
		case t == "(":
			// A function's name is no expression to simplify.
			p.expressions = p.expressions[:x.index]
			x = p.note(span{s.from, end}, postfixLevel, p.list(x.to)...)
			if match := conversion.FindStringSubmatch(p.tokens[s.from]); match != nil {
				p.expressions[x.index].typeName = match[1:]
			}
		case t == "[":
			x = p.note(span{s.from, end}, postfixLevel, p.use(x, postfixLevel), p.enclosed(p.inside(x.to)))
		case t == "++" || t == "--":
			p.joined[x.to-1] = true
			x = p.note(span{s.from, end}, postfixLevel, p.use(x, postfixLevel))
		case (t == "." || t == "->") && end < s.to:
			x = p.note(span{s.from, p.after(end)}, postfixLevel, p.use(x, postfixLevel))
		default:
			return x
		}
	}
	return x
}

// list reads the arguments of a call, or the elements of an initialiser.
func (p *parser) list(open int) (items []span) {
	for _, item := range p.split(p.inside(open), ",") {
		if !item.isEmpty() {
			items = append(items, p.enclosed(item))
		}
	}
	return items
}

func (p *parser) primary(s span) operand {
	whole := span{s.from, p.after(s.from)}
	switch t := p.tokens[s.from]; {
	case t == "{" && !p.inside(s.from).isEmpty():
		p.joined[s.from], p.joined[whole.to-2] = true, true
		return p.note(whole, postfixLevel, p.list(s.from)...)
	case t == "(":
		inner := p.binary(p.inside(s.from), commaLevel)
		if inner.isEmpty() || inner.span != p.inside(s.from) {
			return p.note(whole, postfixLevel)
		}
		x := p.note(whole, postfixLevel, p.use(inner, assignmentLevel))
		x.inner, p.expressions[x.index].parenthesized = cmp.Or(inner.inner, inner.level), true
		return x
	case isWord(t) || isNumber(t) || strings.ContainsAny(t, `'"`):
		return p.note(whole, postfixLevel)
	}
	return operand{}
}
