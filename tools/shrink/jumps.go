package shrink

import "slices"

// simplifyJumps puts another statement in the place of a goto, or gives it another label, so that its own can go.
func simplifyJumps(p *program) (edits []edit) {
	for i, t := range slices.Backward(p.tokens) {
		if t != "goto" || !isWord(p.at(i+1)) {
			continue
		}
		jump := span{i, i + 2}
		for _, other := range []string{"return", "break", "continue"} {
			edits = append(edits, edit{replace(jump, other)})
		}
		scope := p.scope(jump)
		for _, l := range p.labels {
			if name := p.tokens[l.from]; scope.contains(l) && !isOneOf(name, "case", "default", p.tokens[i+1]) {
				edits = append(edits, edit{replace(jump, "goto", name), replace(p.label(p.tokens[i+1], scope))})
			}
		}
	}
	return edits
}

// label returns the place of a label, or an empty one.
func (p *program) label(name string, scope span) span {
	for _, l := range p.labels {
		if scope.contains(l) && p.tokens[l.from] == name {
			return l
		}
	}
	return span{}
}
