package check

import (
	"cmp"
	"slices"

	"scoria/compiler/openclc/source"
	"scoria/compiler/openclc/syntax"
	"scoria/compiler/openclc/tree"
)

type switchState struct {
	*tree.Switch
	cases []placedCase
}

type placedCase struct {
	tree.Case
	pos source.Pos
}

func (c *checker) switchStmt(s *syntax.Switch) tree.Stmt {
	c.openScope()
	defer c.closeScope()
	tag := c.value(s.Tag)
	if !tag.Type().IsInteger() && !isInvalid(tag) {
		tag = c.errorf(s.Tag.Pos(), "statement requires expression of integer type ('%s' invalid)", tag.Type())
	}
	b := c.body
	end := b.newLabel()
	state := &switchState{Switch: &tree.Switch{Tag: convert(tag, tag.Type().Promoted()), Default: end, Break: end}}
	outerBreak, outerSwitch := b.breakTo, b.inSwitch
	b.breakTo, b.inSwitch, b.reachable = &jumpTarget{label: end}, state, false
	state.Body = c.substatement(s.Body)
	// Cases without a default are taken to be all that can occur, to avoid false warnings.
	b.reachable = b.reachable || b.breakTo.used
	b.breakTo, b.inSwitch = outerBreak, outerSwitch

	slices.SortStableFunc(state.cases, func(a, b placedCase) int { return state.compare(a.First, b.First) })
	for i, k := range state.cases {
		if i > 0 && state.compare(k.First, state.cases[i-1].Last) <= 0 {
			c.log.Errorf(k.pos, "duplicate case value '%d'", int64(k.First))
			c.log.Notef(state.cases[i-1].pos, "previous case defined here")
		}
		state.Cases = append(state.Cases, k.Case)
	}
	return state.Switch
}

func (s *switchState) compare(a, b uint64) int {
	if s.Tag.Type().IsSigned() {
		return cmp.Compare(int64(a), int64(b))
	}
	return cmp.Compare(a, b)
}

func (c *checker) caseLabel(l syntax.Label, target tree.Label) {
	s := c.body.inSwitch
	c.body.entries++
	switch {
	case s == nil:
		c.log.Errorf(l.At, "'case' or 'default' statement not in switch statement")
	case l.Value != nil:
		first, last, ok := c.constantRange(l.Value, l.Last)
		if !ok || isInvalid(s.Tag) {
			return
		}
		t := s.Tag.Type()
		k := tree.Case{First: normalize(t, uint64(first)), Last: normalize(t, uint64(last)), Target: target}
		if s.compare(k.First, k.Last) <= 0 {
			s.cases = append(s.cases, placedCase{k, l.Value.Pos()})
		}
	case s.Default != s.Break:
		c.log.Errorf(l.At, "multiple default labels in one switch")
	default:
		s.Default = target
	}
}

// constantRange evaluates "from ... to", or a single constant if to is nil.
func (c *checker) constantRange(from, to syntax.Expr) (first, last int64, ok bool) {
	first, ok = c.integerConstant(from)
	if last = first; ok && to != nil {
		last, ok = c.integerConstant(to)
	}
	return first, last, ok
}
