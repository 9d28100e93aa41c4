package randprog

import (
	"fmt"
	"slices"
)

// The address spaces, as OpenCL C spells them.
const (
	private  = "private"
	local    = "local"
	global   = "global"
	constant = "constant"
	generic  = "generic"
)

// place is an lvalue.
type place struct {
	code
	*shape
	space    string
	readOnly bool
	// punned marks an array that is aligned to 16 bytes, and accessed as other types too.
	punned bool
	// misaligned marks what may be in a packed structure, whose address is not to be taken.
	misaligned bool
}

// value reads a place that holds a number.
func (p place) value() expr {
	if p.lanes == 1 {
		return expr{p.number, p.cl, []string{p.c}}
	}
	e := expr{number: p.number, cl: p.cl}
	for i := range p.lanes {
		e.c = append(e.c, fmt.Sprintf("%s.s[%d]", p.c, i))
	}
	return e
}

func (p place) field(i int) place {
	p.misaligned = p.misaligned || p.packed
	p.code, p.shape = join(p.code, both(".%s", fieldName(i))), p.fields[i]
	return p
}

func (p place) element(index code) place {
	p.code, p.shape = join(p.code, both("["), index, both("]")), &shape{number: p.number}
	return p
}

// index returns an integer from 0 to below n, of any type.
func (g *generator) index(n int) code {
	if g.indexing > 1 || n == 1 || g.percent(35) {
		return both("%d", g.IntN(n))
	}
	g.indexing++
	defer func() { g.indexing-- }()
	t := g.integerType(1)
	f := form{cl: fmt.Sprintf("($U)$0 %% %d", n)}
	switch {
	case n&(n-1) == 0 && g.percent(70):
		f.cl = fmt.Sprintf("$0 & %d", n-1)
	case n > 2 && g.percent(50):
		// A negative term, which must be extended with its sign.
		t.signed, f.cl = true, fmt.Sprintf("$0 %% %d + %d", (n+1)/2, (n-1)/2)
	}
	return g.expand(f, t, g.expression(t, g.IntN(2))).whole()
}

// descend returns a number within a place.
func (g *generator) descend(p place) place {
	for p.fields != nil {
		p = p.field(g.IntN(len(p.fields)))
	}
	if p.length == 0 {
		return p
	}
	if t := g.smallType(); p.punned && t.lanes != 3 && g.percent(60) {
		p.code, p.shape = join(both("((%s %v *)", p.space, t), p.code, both(")")), &shape{number: t, length: p.length * p.size() / t.size()}
	}
	return p.element(g.index(p.length))
}

// find returns a random object that is wanted, if there is one.
func (g *generator) find(wanted func(place) bool) (place, bool) {
	found := slices.DeleteFunc(slices.Clone(g.objects), func(p place) bool { return !wanted(p) })
	if len(found) == 0 {
		return place{}, false
	}
	return pick(g, found...), true
}

func writable(p place) bool { return !p.readOnly }

// window returns a vector type that fits an array, and the address of some elements for it.
func (g *generator) window(array place) (number, code) {
	t := array.withLanes(min(pick(g, 2, 3, 4, 8), array.length, 4+4*(array.length/8)))
	return t, join(both("("), array.code, both(" + "), g.index(array.length-t.lanes+1), both(")"))
}

// read returns the value of some part of some object.
func (g *generator) read() expr {
	p := pick(g, g.objects...)
	if p.length < 2 || g.percent(80) {
		return g.descend(p).value()
	}
	t, address := g.window(p)
	e := expr{number: t, cl: fmt.Sprintf("vload%d(0, %s)", t.lanes, address.cl)}
	for i := range t.lanes {
		e.c = append(e.c, fmt.Sprintf("%s[%d]", address.c, i))
	}
	return e
}

// addressable returns a writable integer scalar whose address may be taken, and that is wanted.
func (g *generator) addressable(wanted func(place) bool) (place, bool) {
	for range 30 {
		if object, ok := g.find(writable); ok {
			if p := g.descend(object); p.lanes == 1 && !p.float && !p.misaligned && wanted(p) {
				return p, true
			}
		}
	}
	return place{}, false
}

// address returns what may be assigned to a pointer to target.
func (g *generator) address(target place) (code, bool) {
	p, ok := g.addressable(func(p place) bool {
		return p.bits >= target.bits && (p.space == target.space || target.space == generic)
	})
	if !ok {
		return code{}, false
	}
	return join(both("((%s %v *)&", target.space, target.number), p.code, both(" + "), g.index(p.bits/target.bits), both(")")), true
}

// leaves calls visit with each number in a place, or with a loop over each array.
func leaves(p place, visit func(loop code, p place)) {
	switch {
	case p.fields != nil:
		for i := range p.fields {
			leaves(p.field(i), visit)
		}
	case p.length > 0:
		visit(both("for (int k = 0; k < %d; k++) ", p.length), p.element(both("k")))
	default:
		visit(code{}, p)
	}
}
