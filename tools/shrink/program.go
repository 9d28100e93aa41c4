package shrink

import (
	"cmp"
	"slices"
)

// A span is the tokens from one index to just before another.
type span struct{ from, to int }

func (s span) isEmpty() bool            { return s.from >= s.to }
func (s span) contains(other span) bool { return s.from <= other.from && other.to <= s.to }

// A program is tokens, with as much of their structure as could be made out. It never changes.
type program struct {
	tokens []string
	// last is what matchBrackets returns.
	last     []int
	typedefs map[string]bool

	blocks       []block
	wrappers     []wrapper
	labels       []span
	functions    []function
	declarations []declaration
	// expressions are in the order in which they end.
	expressions []expression
	// assignments are the statements that give a variable a value with the operator =.
	assignments []span
	// extensions counts what Scoria's compiler takes and others need not: arrays and initialisers of no elements, and labels of no statement.
	extensions int

	// indents has the depth of each token that begins a line, and joined is set for those that no space follows.
	indents map[int]int
	joined  map[int]bool
}

// A block is a sequence of statements, declarations or members. The file has the depth 0.
type block struct {
	depth      int
	statements []span
}

// A wrapper is a statement that holds others.
type wrapper struct {
	span
	// choices are what may take its place, each as a series of parts.
	choices [][]span
}

type function struct {
	span
	// name is an index, and the parameter list follows it. body is what lies between the braces.
	name int
	body span
}

// A declaration is one with a single name, or the first name of several.
type declaration struct {
	span
	name   int
	single bool
	// value is the initialiser, if there is one.
	value span
}

type expression struct {
	span
	// whole is the start of the outermost expression that it is part of.
	whole    int
	operands []span
	// typeName is the expression's type, if it is spelled in it.
	typeName []string
	// parenthesized is set for an expression in parentheses, and redundant if it means the same without them.
	parenthesized, redundant bool
}

func (p *program) at(i int) string {
	if i < 0 || i >= len(p.tokens) {
		return ""
	}
	return p.tokens[i]
}

func (p *program) text(s span) []string { return p.tokens[s.from:s.to:s.to] }

// after returns the index that follows a token, or the group that it opens.
func (p *program) after(i int) int {
	if i >= len(p.tokens) {
		return len(p.tokens)
	}
	return p.last[i] + 1
}

// inside returns what the brackets that open at an index hold.
func (p *program) inside(open int) span {
	if open >= len(p.tokens) || p.last[open] == open {
		return span{}
	}
	return span{open + 1, p.last[open]}
}

// split returns the parts of a span between separators that are in no brackets.
func (p *program) split(s span, separator string) (parts []span) {
	if s.isEmpty() {
		return nil
	}
	start := s.from
	for i := s.from; i < s.to; i = p.after(i) {
		if p.tokens[i] == separator {
			parts, start = append(parts, span{start, i}), i+1
		}
	}
	return append(parts, span{start, s.to})
}

// uses returns the places of a name in a span, except as the name of a member.
func (p *program) uses(name string, within span) (places []int) {
	for i := within.from; i < within.to; i++ {
		if p.tokens[i] == name && !isOneOf(p.at(i-1), ".", "->") {
			places = append(places, i)
		}
	}
	return places
}

// scope returns the function that holds a span, or else the whole program.
func (p *program) scope(s span) span {
	for _, f := range p.functions {
		if f.body.contains(s) {
			return f.span
		}
	}
	return span{0, len(p.tokens)}
}

// A replacement puts tokens in the place of a span.
type replacement struct {
	span
	with []string
}

// An edit is replacements in any order. One that overlaps an earlier one in the source is dropped.
type edit []replacement

func replace(s span, with ...string) replacement { return replacement{s, with} }

func one(i int) span { return span{i, i + 1} }

func (p *program) apply(e edit) *program {
	byPlace := func(a, b replacement) int { return cmp.Compare(a.from, b.from) }
	tokens, next := make([]string, 0, len(p.tokens)), 0
	for _, r := range slices.SortedStableFunc(slices.Values(e), byPlace) {
		if r.from >= next {
			tokens = append(append(tokens, p.tokens[next:r.from]...), r.with...)
			next = r.to
		}
	}
	return parse(append(tokens, p.tokens[next:]...))
}

// cost weighs lines most, then tokens, then their lengths. 0 and 1 are the simplest tokens.
func (p *program) cost() int {
	const line, token = 150, 10
	cost := line * len(p.indents)
	for _, t := range p.tokens {
		if cost += token; t != "0" && t != "1" {
			cost += len(t)
		}
	}
	return cost
}

// isSimplerThan is a well-founded order, so that shrinking ends.
func (p *program) isSimplerThan(other *program) bool {
	return cmp.Or(cmp.Compare(p.cost(), other.cost()), slices.Compare(p.tokens, other.tokens)) < 0
}
