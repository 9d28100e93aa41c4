package shrink

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// simplifyExpressions puts a constant, a variable or one of its own parts in the place of each
// expression. It goes from the last statement to the first, and from the outside in.
func simplifyExpressions(p *program) (edits []edit) {
	bySpan := map[span]expression{}
	for _, x := range p.expressions {
		bySpan[x.span] = x
	}
	// The parts of what is in parentheses count as the parts of the whole.
	parts := func(s span) []span {
		for bySpan[s].parenthesized {
			s = bySpan[s].operands[0]
		}
		return bySpan[s].operands
	}
	order := func(a, b expression) int {
		return cmp.Or(cmp.Compare(b.whole, a.whole), cmp.Compare(a.from, b.from), cmp.Compare(b.to, a.to))
	}
	for _, x := range slices.SortedFunc(slices.Values(p.expressions), order) {
		choices := p.simpleValues(x)
		if x.parenthesized {
			choices = [][]string{p.text(x.operands[0])}
		} else {
			for _, operand := range x.operands {
				choices = append(choices, p.text(operand))
			}
			for _, operand := range x.operands {
				for _, part := range parts(operand) {
					choices = append(choices, p.text(part))
				}
			}
		}
		for _, choice := range choices {
			edits = append(edits, edit{replace(x.span, choice...)})
		}
	}
	return edits
}

var vectorType = regexp.MustCompile(`^([a-z]+)(2|3|4|8|16)$`)

// simpleValues returns what may stand for an expression without any of its parts.
func (p *program) simpleValues(x expression) [][]string {
	if p.tokens[x.from] == "{" {
		return [][]string{{"{", "0", "}"}}
	}
	values := [][]string{{"0"}, {"1"}}
	// A function's first variable is often the work-item's id, which no compiler can fold.
	scope := p.scope(x.span)
	first := slices.IndexFunc(p.declarations, func(d declaration) bool { return d.from > scope.from && d.to < x.from })
	if first >= 0 {
		values = append(values, p.text(one(p.declarations[first].name)))
	}
	if len(x.typeName) == 1 && vectorType.MatchString(x.typeName[0]) {
		for _, value := range values {
			values = append(values, slices.Concat([]string{"("}, x.typeName, []string{")"}, value))
		}
	}
	return values
}

// simplifyArrays makes a single variable of an array.
func simplifyArrays(p *program) (edits []edit) {
	for _, d := range slices.Backward(p.declarations) {
		if p.at(d.name+1) != "[" {
			continue
		}
		var e edit
		for _, use := range p.uses(p.tokens[d.name], span{d.name, p.scope(d.span).to}) {
			if p.at(use+1) == "[" {
				e = append(e, replace(span{use + 1, p.after(use + 1)}))
			}
		}
		if p.at(d.value.from) == "{" && !p.inside(d.value.from).isEmpty() {
			e = append(e, replace(d.value, p.text(p.split(p.inside(d.value.from), ",")[0])...))
		}
		edits = append(edits, e)
	}
	return edits
}

// unwrapRecords puts the type of its only member in the place of a structure or a union, and drops that member's name everywhere.
func unwrapRecords(p *program) (edits []edit) {
	for start, t := range slices.Backward(p.tokens) {
		members := p.inside(start + 1)
		name := members.to - 2
		if !isOneOf(t, "struct", "union") || name <= members.from || !isWord(p.tokens[name]) || p.split(members, ";")[0].to != name+1 {
			continue
		}
		e := edit{replace(span{start, members.to + 1}, p.text(span{members.from, name})...)}
		for i := members.to; i < len(p.tokens); i++ {
			switch {
			case p.at(i+1) != p.tokens[name]:
			case p.tokens[i] == ".":
				e = append(e, replace(span{i, i + 2}))
			case p.tokens[i] == "->":
				e = append(e, replace(span{i, i + 2}, "[", "0", "]"))
			}
		}
		edits = append(edits, e)
	}
	return edits
}

// simplifyWords changes single tokens: first everywhere at once, and then in each place.
func simplifyWords(p *program) []edit {
	var everywhere, singly []edit
	index := map[[2]string]int{}
	for i, t := range p.tokens {
		if t == attribute {
			singly = append(singly, edit{replace(span{i, p.after(i + 1)})})
		}
		for _, simpler := range p.simplerWords(t) {
			r := replace(one(i), strings.Fields(simpler)...)
			change := [2]string{t, simpler}
			if _, known := index[change]; !known {
				index[change], everywhere = len(everywhere), append(everywhere, nil)
			}
			everywhere[index[change]] = append(everywhere[index[change]], r)
			singly = append(singly, edit{r})
		}
	}
	return append(everywhere, singly...)
}

// simplerWords returns what may stand for a token. An empty string removes it.
func (p *program) simplerWords(t string) []string {
	switch vector := vectorType.FindStringSubmatch(t); {
	case isOneOf(bare(t), qualifiers...):
		return []string{""}
	case bare(t) != t && isOneOf(bare(t), specifiers...):
		return []string{bare(t)}
	case levels[t] == assignmentLevel && t != "=":
		return []string{"="}
	case vector != nil && p.isTypeWord(t):
		return []string{"int", vector[1], vector[1] + "2"}
	case p.typedefs[t] || isOneOf(t, "char", "uchar", "short", "ushort", "uint", "long", "ulong", "size_t", "float", "double"):
		return []string{"int", "uint"}
	case conversion.MatchString(t):
		return []string{conversion.FindString(t)}
	case isNumber(t):
		return smallerNumbers(t)
	}
	return nil
}

func smallerNumbers(t string) []string {
	n, err := strconv.ParseUint(strings.TrimRight(t, "uUlL"), 0, 64)
	if err != nil || n < 2 {
		return nil
	}
	return []string{"2", "3", strconv.FormatUint(n%256, 10), strconv.FormatUint(n, 10)}
}
