package passes

import (
	"slices"

	"scoria/compiler/ir"
)

// maxCursors bounds the addresses that one loop carries, each in two registers.
const maxCursors = 8

// stepAddresses gives an innermost loop a cursor for each global address that
// advances evenly. A driver cannot: it does not know that an int index never wraps.
//
//	for (k = 0; k < n; k++) s += b[k * n + j];    →   for (p = b + j, k = 0; k < n; k++, p += n) s += *p;
func stepAddresses(u *unit) bool {
	if u.target.KeepAddresses {
		return false
	}
	forest := findLoops(u.f)
	changed := false
	for _, l := range forest.loops {
		if l.innermost && l.hasOneEntry() {
			s := stepper{f: u.f, forest: forest, loop: l, forms: map[*ir.Value]polynomial{}}
			changed = s.run() || changed
		}
	}
	return changed
}

type stepper struct {
	f       *ir.Body
	forest  *loopForest
	loop    *loop
	forms   map[*ir.Value]polynomial
	before  *ir.Builder
	cursors []cursor
}

// cursor is a phi that holds an address, less any constant offset.
type cursor struct {
	address polynomial
	phi     *ir.Value
}

func (s *stepper) run() bool {
	var accesses []*ir.Value
	var addresses []polynomial
	for _, b := range s.loop.blocks {
		for _, v := range b.Values {
			if isAccess(v) && v.Aux == nil {
				accesses, addresses = append(accesses, v), append(addresses, s.form(v.Args[0], polynomialDepth))
			}
		}
	}
	for i, v := range accesses {
		address, offset := addresses[i].withoutConstant()
		if phi := s.cursorFor(address); phi != nil {
			v.Args[0] = s.f.NewValue(ir.OpAdd, ir.I64, phi, s.f.Const(ir.I64, offset))
			v.Args[0].Block = s.loop.head
			s.loop.head.Values = slices.Insert(s.loop.head.Values, len(s.loop.head.Phis()), v.Args[0])
		}
	}
	return len(s.cursors) > 0
}

const polynomialDepth = 12

// form writes v, extended by its sign, in terms of values that it cannot see into.
func (s *stepper) form(v *ir.Value, depth int) polynomial {
	p, known := s.forms[v]
	if known {
		return p
	}
	arg := func(i int) polynomial { return s.form(v.Args[i], depth-1) }
	ok := false
	switch {
	case v.IsConst():
		return constantPolynomial(uint64(v.Signed()))
	case depth == 0:
	case v.Op == ir.OpSExt && v.Args[0].Type == ir.I32, v.Op == ir.OpZExt && v.Args[0].Type == ir.I32 && isNonNegative(v.Args[0]):
		p, ok = arg(0), true
	case !isExact(v):
	case v.Op == ir.OpAdd:
		p, ok = arg(0).plus(arg(1), 1)
	case v.Op == ir.OpSub:
		p, ok = arg(0).plus(arg(1), allOnes)
	case v.Op == ir.OpMul && v.Args[1].IsConst():
		p, ok = arg(0).times(arg(1))
	case v.Op == ir.OpMul:
		// Multiplying out what does not change would only add products.
		if steady := slices.IndexFunc(v.Args, s.isSteady); steady >= 0 && !s.isSteady(v) {
			p, ok = arg(1 - steady).times(variablePolynomial(v.Args[steady]))
		}
	case v.Op == ir.OpShl && v.Args[1].IsConst():
		p, ok = arg(0).times(constantPolynomial(1 << v.Args[1].Int))
	}
	if !ok {
		p = variablePolynomial(v)
	}
	s.forms[v] = p
	return p
}

func (s *stepper) isSteady(v *ir.Value) bool { return s.forest.isSteady(s.loop, v, steadyDepth) }

// isExact reports whether arithmetic gives what it would in 64 bits.
func isExact(v *ir.Value) bool {
	return v.Type == ir.I64 || v.Type == ir.I32 && v.Flags&ir.NoSignedWrap != 0
}

// advance returns an address in the first iteration, and what each one adds to it.
func (s *stepper) advance(address polynomial) (start, step polynomial, ok bool) {
	for _, term := range address {
		first, each := constantPolynomial(term.coefficient), constantPolynomial(term.coefficient)
		counters := 0
		for _, factor := range term.variables() {
			from, by := variablePolynomial(factor), variablePolynomial(factor)
			if !s.isSteady(factor) {
				c, ok := s.forest.counter(s.loop, factor)
				if counters++; !ok || counters > 1 || !isExact(c.next) {
					return nil, nil, false
				}
				from, by = s.form(c.start, 0), s.form(c.step, 0)
			}
			var firstFits, eachFits bool
			first, firstFits = first.times(from)
			if each, eachFits = each.times(by); !firstFits || !eachFits {
				return nil, nil, false
			}
		}
		if start, ok = start.plus(first, 1); ok && counters == 1 {
			step, ok = step.plus(each, 1)
		}
		if !ok {
			return nil, nil, false
		}
	}
	return start, step, len(step) > 0
}

func (s *stepper) cursorFor(address polynomial) *ir.Value {
	if i := slices.IndexFunc(s.cursors, func(c cursor) bool { return slices.Equal(c.address, address) }); i >= 0 {
		return s.cursors[i].phi
	}
	if len(s.cursors) == maxCursors {
		return nil
	}
	start, step, ok := s.advance(address)
	if !ok {
		return nil
	}
	l := s.loop
	if s.before == nil {
		s.before = foldingBuilder(s.f)
		s.before.Block = l.preheader(s.f)
	}
	outside := func(v *ir.Value) *ir.Value { return s.forest.copyBefore(s.before, l, v) }
	phi := newPhi(s.f, l.head, ir.I64, nil, nil)
	back := l.head.PredIndex(l.latch)
	phi.Args[1-back] = start.build(s.before, outside)
	phi.Args[back] = l.latch.Append(s.f.NewValue(ir.OpAdd, ir.I64, phi, step.build(s.before, outside)))
	s.cursors = append(s.cursors, cursor{address, phi})
	return phi
}
