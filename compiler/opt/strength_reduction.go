package opt

import (
	"math"
	"math/bits"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// maxStepped bounds the addresses that one loop carries, each in two registers.
const maxStepped = 8

// StrengthReduction gives an innermost loop an induction variable for each global address that
// advances evenly. A driver cannot: it does not know that an int index never wraps.
// An index into a bound buffer gets one only if that saves a multiplication.
// The rows that one iteration reads in turn share a variable: each address is the last plus a stride.
//
//	for (k = 0; k < n; k++) s += b[k * n + j];    →   for (p = b + j, k = 0; k < n; k++, p += n) s += *p;
func StrengthReduction(f *ir.Body) bool {
	loops := analysis.FindLoops(f)
	invariance := analysis.FindInvariance(f, loops, analysis.Speculatable)
	changed := false
	for _, l := range loops.All {
		if !l.IsInnermost || !l.HasOneEntry() {
			continue
		}
		s := stepper{f: f, loops: loops, invariance: invariance, loop: l, place: ir.I64, forms: map[*ir.Value]polynomial{}}
		if l.Has((*ir.Value).IsBound) {
			s.place = ir.I32
		}
		changed = s.run() || changed
	}
	return changed
}

type stepper struct {
	f          *ir.Body
	loops      *analysis.Loops
	loop       *analysis.Loop
	forms      map[*ir.Value]polynomial
	invariance *analysis.Invariance
	before     *preheader
	stepped    []steppedAddress
	// place is the type of what is stepped: I64 for addresses, and I32 for indices, which may wrap round freely.
	place ir.Type
}

// steppedAddress is a phi that holds an address, less any constant offset.
type steppedAddress struct {
	address polynomial
	phi     *ir.Value
}

func (s *stepper) run() bool {
	// All forms are taken before any address changes.
	accesses, addresses := make([][]*ir.Value, len(s.loop.Blocks)), make([][]polynomial, len(s.loop.Blocks))
	for i, b := range s.loop.Blocks {
		for _, v := range b.Values {
			if v.IsDeviceAccess() && v.Args[0].Type == s.place {
				accesses[i], addresses[i] = append(accesses[i], v), append(addresses[i], s.form(v.Args[0], polynomialDepth))
			}
		}
	}
	for i, b := range s.loop.Blocks {
		s.rewriteBlock(b, accesses[i], addresses[i])
	}
	return s.before != nil
}

// rewriteBlock gives each access an address that follows from that of an earlier one, or else from a phi.
func (s *stepper) rewriteBlock(b *ir.Block, accesses []*ir.Value, addresses []polynomial) {
	links := s.findLinks(addresses)
	// bases has each address less its constant offset, and added what computes it before its access.
	bases, added := make([]*ir.Value, len(accesses)), map[*ir.Value][]*ir.Value{}
	add := func(at, x, y *ir.Value) *ir.Value {
		sum := s.f.NewValue(ir.OpAdd, s.place, x, y)
		sum.Block, added[at] = b, append(added[at], sum)
		return sum
	}
	for i, v := range accesses {
		address, offset := addresses[i].withoutConstant()
		if l, linked := links[i]; linked {
			if bases[l.previous] == nil {
				_, before := addresses[l.previous].withoutConstant()
				bases[l.previous] = add(v, accesses[l.previous].Args[0], s.f.Const(s.place, -before))
			}
			bases[i] = add(v, bases[l.previous], s.beforeLoop(polynomial{l.stride}))
		} else if bases[i] = s.phiFor(address); bases[i] == nil {
			continue
		}
		v.Args[0] = add(v, bases[i], s.f.Const(s.place, offset))
	}
	var values []*ir.Value
	for _, v := range b.Values {
		values = append(append(values, added[v]...), v)
	}
	b.Values = values
}

// beforeLoop computes what does not change in the loop.
func (s *stepper) beforeLoop(p polynomial) *ir.Value {
	if s.before == nil {
		s.before = newPreheader(rewrite.Folding(s.f), s.loops, s.loop)
	}
	return p.build(s.before.Builder, s.place, s.before.invariant)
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
	case v.Op == ir.OpSExt && v.Args[0].Type == ir.I32, v.Op == ir.OpZExt && v.Args[0].Type == ir.I32 && analysis.IsNonNegative(v.Args[0]):
		p, ok = arg(0), true
	case s.place == ir.I32 && (v.Op == ir.OpTrunc || v.Op == ir.OpZExt) && min(v.Type.Bits, v.Args[0].Type.Bits) == 32:
		p, ok = arg(0), true
	case !s.isExact(v):
	case v.Op == ir.OpAdd:
		p, ok = arg(0).plus(arg(1), 1)
	case v.Op == ir.OpSub:
		p, ok = arg(0).plus(arg(1), math.MaxUint64)
	case v.Op == ir.OpMul && v.Args[1].IsConst():
		p, ok = arg(0).times(arg(1))
	case v.Op == ir.OpMul:
		// Multiplying out what does not change would only add products.
		if invariant := slices.IndexFunc(v.Args, s.isInvariant); invariant >= 0 && !s.isInvariant(v) {
			p, ok = arg(1 - invariant).times(variablePolynomial(v.Args[invariant]))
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

func (s *stepper) isInvariant(v *ir.Value) bool { return s.invariance.IsInvariant(s.loop, v) }

// isExact reports whether arithmetic gives what it would in the type of a place.
func (s *stepper) isExact(v *ir.Value) bool {
	return v.Type == ir.I64 || v.Type == ir.I32 && (s.place == ir.I32 || v.Flags&ir.NoSignedWrap != 0)
}

// multiplies reports whether computing a term takes a multiplication in each iteration.
func (s *stepper) multiplies(term monomial) bool {
	factors := term.variables()
	shifts := bits.OnesCount64(term.coefficient) == 1 || bits.OnesCount64(-term.coefficient) == 1
	return (len(factors) > 1 || !shifts) && slices.ContainsFunc(factors, func(v *ir.Value) bool { return !s.isInvariant(v) })
}

// advance returns an address in the first iteration, and what each one adds to it.
func (s *stepper) advance(address polynomial) (start, step polynomial, ok bool) {
	for _, term := range address {
		first, each := constantPolynomial(term.coefficient), constantPolynomial(term.coefficient)
		inductions := 0
		for _, factor := range term.variables() {
			from, by := variablePolynomial(factor), variablePolynomial(factor)
			if !s.isInvariant(factor) {
				c, ok := s.invariance.Induction(s.loop, factor)
				inductions++
				if !ok || inductions > 1 || !s.isExact(c.Next) {
					return nil, nil, false
				}
				from, by = s.form(c.Start, 0), s.form(c.Step, 0)
			}
			var firstFits, eachFits bool
			first, firstFits = first.times(from)
			each, eachFits = each.times(by)
			if !firstFits || !eachFits {
				return nil, nil, false
			}
		}
		start, ok = start.plus(first, 1)
		if ok && inductions == 1 {
			step, ok = step.plus(each, 1)
		}
		if !ok {
			return nil, nil, false
		}
	}
	return start, step, len(step) > 0
}

func (s *stepper) phiFor(address polynomial) *ir.Value {
	if i := slices.IndexFunc(s.stepped, func(c steppedAddress) bool { return slices.Equal(c.address, address) }); i >= 0 {
		return s.stepped[i].phi
	}
	if len(s.stepped) == maxStepped || s.place == ir.I32 && !slices.ContainsFunc(address, s.multiplies) {
		return nil
	}
	start, step, ok := s.advance(address)
	if !ok {
		return nil
	}
	l := s.loop
	first, each := s.beforeLoop(start), s.beforeLoop(step)
	phi := rewrite.NewPhi(s.f, l.Head, s.place, nil, nil)
	back := l.Head.PredIndex(l.Latch)
	phi.Args[1-back] = first
	phi.Args[back] = l.Latch.Append(s.f.NewValue(ir.OpAdd, s.place, phi, each))
	s.stepped = append(s.stepped, steppedAddress{address, phi})
	return phi
}
