package shrink

import "strings"

// String lays the program out, with one statement on each line.
func (p *program) String() string {
	var out strings.Builder
	for i, t := range p.tokens {
		depth, begins := p.indents[i]
		switch {
		case i == 0:
		case isDirective(t):
			out.WriteString("\n")
		case begins && t != "#" || isDirective(p.tokens[i-1]):
			out.WriteString("\n" + strings.Repeat("  ", depth))
		case p.isSpaced(i):
			out.WriteString(" ")
		}
		out.WriteString(t)
	}
	return out.String() + "\n"
}

// isSpaced reports whether a space comes before a token.
func (p *program) isSpaced(i int) bool {
	before, t := p.tokens[i-1], p.tokens[i]
	tight := p.joined[i-1] || isOneOf(before, "(", "[", ".", "->") || isOneOf(t, ")", "]", ",", ";", ".", "->", "[")
	switch {
	case t == "(":
		isKeyword := isOneOf(before, "if", "for", "while", "switch", "return", "else", "case") || p.isTypeWord(before) && before != attribute
		tight = tight || isWord(before) && !isKeyword
	case before == "*":
		// In a type, the star goes with the name.
		tight = tight || p.isTypeWord(p.at(i-2)) || isOneOf(p.at(i-2), "(", "*", "}")
	}
	return !tight || wouldMerge(before, t)
}

// wouldMerge reports whether two tokens might be read otherwise without a space.
func wouldMerge(a, b string) bool {
	const separate = "()[]{},;"
	if strings.Contains(separate, a) || strings.Contains(separate, b) {
		return false
	}
	tokens := tokenize("; " + a + b)
	return len(tokens) != 3 || tokens[1] != a || a == "." && b == "."
}
