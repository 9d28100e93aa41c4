package shrink

import "slices"

func parenthesize(tokens []string) []string {
	return slices.Concat([]string{"("}, tokens, []string{")"})
}

// inlineVariables puts a variable's value where the variable is used, or moves its declaration to an assignment.
func inlineVariables(p *program) (edits []edit) {
	substitute := func(definition span, uses []int, value []string) {
		e := edit{replace(definition)}
		for _, use := range uses {
			e = append(e, replace(one(use), value...))
		}
		edits = append(edits, e)
	}
	for _, a := range slices.Backward(p.assignments) {
		if uses := p.uses(p.tokens[a.from], span{a.to, p.scope(a).to}); len(uses) > 0 && a.to-a.from > 3 {
			value := parenthesize(p.text(span{a.from + 2, a.to - 1}))
			substitute(a, uses, value)
			substitute(a, uses[:1], value)
		}
	}
	for _, d := range slices.Backward(p.declarations) {
		uses := p.uses(p.tokens[d.name], span{d.to, p.scope(d.span).to})
		if !d.single || !p.isStatement(d) || len(uses) == 0 {
			continue
		}
		typeName := p.text(span{d.from, d.name})
		switch {
		case p.tokens[d.from] == "typedef" && len(typeName) > 0:
			substitute(d.span, uses, typeName[1:])
		case !d.value.isEmpty():
			value := parenthesize(p.text(d.value))
			abstract := slices.Concat(typeName, p.text(span{d.name + 1, d.value.from - 1}))
			substitute(d.span, uses, value)
			substitute(d.span, uses, parenthesize(slices.Concat(parenthesize(abstract), value)))
		}
		if p.at(uses[0]+1) == "=" {
			substitute(d.span, uses[:1], p.text(span{d.from, d.name + 1}))
		}
	}
	return edits
}

// inlineFunctions moves a function that is called once to just before the statement that calls it.
func inlineFunctions(p *program) (edits []edit) {
	for _, f := range slices.Backward(p.functions) {
		calls := p.uses(p.tokens[f.name], span{f.to, len(p.tokens)})
		if len(calls) != 1 || p.at(calls[0]+1) != "(" {
			continue
		}
		call := span{calls[0], p.after(calls[0] + 1)}
		params, args := p.split(p.inside(f.name+1), ","), p.split(p.inside(call.from+1), ",")
		if len(params) < len(args) {
			continue
		}
		text := p.renamer(f, p.scope(call))
		var moved []string
		for n, arg := range args {
			moved = slices.Concat(moved, text(params[n]), []string{"="}, p.text(arg), []string{";"})
		}
		body, result := f.body, []string{"0"}
		if last := p.statementAround(span{body.to - 1, body.to}); p.at(last.from) == "return" && last.to-last.from > 2 {
			body.to, result = last.from, parenthesize(text(span{last.from + 1, last.to - 1}))
		}
		start := p.statementAround(call).from
		edits = append(edits, edit{replace(f.span), replace(span{start, start}, append(moved, text(body)...)...), replace(call, result...)})
	}
	return edits
}

// statementAround returns the innermost statement of a block that holds a span.
func (p *program) statementAround(s span) (found span) {
	for _, b := range p.blocks {
		for _, statement := range b.statements {
			if statement.contains(s) {
				found = statement
			}
		}
	}
	return found
}

// renamer returns a function that gives the tokens of a part of f, without the names that its caller declares too.
func (p *program) renamer(f function, caller span) func(span) []string {
	var own []string
	for _, param := range p.split(p.inside(f.name+1), ",") {
		own = append(own, p.at(param.to-1))
	}
	for _, d := range p.declarations {
		if f.body.contains(d.span) {
			own = append(own, p.tokens[d.name])
		}
	}
	clashes := slices.DeleteFunc(own, func(name string) bool { return !isWord(name) || p.isTypeWord(name) || p.uses(name, caller) == nil })
	return func(s span) []string {
		tokens := slices.Clone(p.text(s))
		for _, name := range clashes {
			for _, use := range p.uses(name, s) {
				tokens[use-s.from] = name + "_"
			}
		}
		return tokens
	}
}
