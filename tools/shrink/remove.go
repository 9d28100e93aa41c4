package shrink

import (
	"cmp"
	"slices"
)

func (p *program) longestBlock(depth int) (length int) {
	for _, b := range p.blocks {
		if b.depth == depth {
			length = max(length, len(b.statements))
		}
	}
	return length
}

// removeRuns goes backwards, so that the uses of a name go before its declaration.
func (p *program) removeRuns(depth, length int) (edits []edit) {
	for _, b := range slices.Backward(p.blocks) {
		if b.depth != depth {
			continue
		}
		for end := len(b.statements); end > 0; end -= length {
			run := span{b.statements[max(end-length, 0)].from, b.statements[end-1].to}
			edits = append(edits, edit{replace(run)})
		}
	}
	return edits
}

// removeUnused removes every function, variable, type and label that nothing left refers to, except one function.
func (p *program) removeUnused(kernel string) (e edit) {
	type named struct {
		span
		name string
	}
	var all []named
	for _, f := range p.functions {
		all = append(all, named{f.span, p.tokens[f.name]})
	}
	for _, d := range p.declarations {
		if d.single && p.isStatement(d) && !p.isMember(d) {
			all = append(all, named{d.span, p.tokens[d.name]})
		}
	}
	for _, l := range p.labels {
		if name := p.tokens[l.from]; name != "case" && name != "default" {
			all = append(all, named{l, name})
		}
	}
	slices.SortFunc(all, func(a, b named) int { return cmp.Compare(b.to, a.to) })
	places := map[string][]int{}
	for i, t := range p.tokens {
		places[t] = append(places[t], i)
	}
	removed := make([]bool, len(p.tokens))
	for _, item := range all {
		scope := p.scope(item.span)
		isUse := func(i int) bool { return !removed[i] && scope.contains(one(i)) && !item.contains(one(i)) }
		if item.name == kernel || removed[item.from] || slices.ContainsFunc(places[item.name], isUse) {
			continue
		}
		e = append(e, replace(item.span))
		for i := item.from; i < item.to; i++ {
			removed[i] = true
		}
	}
	return e
}

// isStatement reports whether a declaration is not the first clause of a loop.
func (p *program) isStatement(d declaration) bool { return p.at(d.to-1) == ";" }

// isMember reports whether a declaration is in a structure, where it has no line of its own.
func (p *program) isMember(d declaration) bool {
	_, beginsLine := p.indents[d.from]
	return !beginsLine
}

// unwrapStatements puts the bodies of blocks, conditions and loops in their places.
func unwrapStatements(p *program) (edits []edit) {
	for _, w := range slices.Backward(p.wrappers) {
		for _, choice := range w.choices {
			var tokens []string
			for _, part := range choice {
				tokens = append(tokens, p.text(part)...)
			}
			edits = append(edits, edit{replace(w.span, tokens...)})
		}
	}
	return edits
}

// removeParentheses removes all those at once that say nothing.
func removeParentheses(p *program) []edit {
	var all edit
	for _, x := range p.expressions {
		if x.redundant {
			all = append(all, replace(one(x.from)), replace(one(x.to-1)))
		}
	}
	return []edit{all}
}

// removeItem removes one of the items of a list, with its comma.
func removeItem(items []span, n int) replacement {
	switch {
	case n > 0:
		return replace(span{items[n-1].to, items[n].to})
	case len(items) > 1:
		return replace(span{items[0].from, items[1].from})
	}
	return replace(items[0])
}

// removeParameters removes a parameter, and the argument of each call.
func removeParameters(p *program) (edits []edit) {
	for _, f := range slices.Backward(p.functions) {
		lists := p.uses(p.tokens[f.name], span{0, len(p.tokens)})
		for n := range slices.Backward(p.split(p.inside(f.name+1), ",")) {
			var e edit
			for _, name := range lists {
				if items := p.split(p.inside(name+1), ","); n < len(items) {
					e = append(e, removeItem(items, n))
				}
			}
			edits = append(edits, e)
		}
	}
	return edits
}

// removeElements shortens initialisers, and declarations of several names.
func removeElements(p *program) (edits []edit) {
	shorten := func(items []span) {
		for keep := 1; keep < len(items); keep *= 2 {
			edits = append(edits, edit{replace(span{items[keep-1].to, items[len(items)-1].to})})
		}
		for n := range slices.Backward(items) {
			edits = append(edits, edit{removeItem(items, n)})
		}
	}
	for _, x := range slices.Backward(p.expressions) {
		if p.tokens[x.from] == "{" {
			shorten(p.split(p.inside(x.from), ","))
		}
	}
	for _, d := range slices.Backward(p.declarations) {
		if !d.single && p.isStatement(d) {
			shorten(p.split(span{d.name, d.to - 1}, ","))
		}
	}
	return edits
}
