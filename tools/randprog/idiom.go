package randprog

import "strings"

// idiomForms are what a driver's compiler recognises as one instruction, and random operators seldom add up to.
var idiomForms = []form{
	{"as_$T(($U)($Was_$U($0) << 8 | as_$U($0) >> 8))", "(ulong)$0 << (8 & $X) | ($U)$0 >> (8 & $X)"},
	{"as_$T(($U)((as_$U($0) & ($U)(255)) << 8 | as_$U($0) >> 8 & ($U)(255)))", "((ulong)$0 & 255) << (8 & $X) | ($U)$0 >> (8 & $X) & 255"},
	{"rotate($0, ($T)($K))", "rotated(($U)$0, $K, $B)"},
	{"popcount($0)", "__builtin_popcountl(($U)$0)"},
	{"as_$T(($U)(as_$U($0) < as_$U($1) ? ($U)(0) : as_$U($0) - as_$U($1)))", "($U)$0 < ($U)$1 ? 0 : (ulong)$0 - $1"},
	{"as_$T(($U)(($U)(as_$U($0) + as_$U($1)) < as_$U($0) ? ($U)(-1) : as_$U($0) + as_$U($1)))", "($U)((ulong)$0 + $1) < ($U)$0 ? -1 : (ulong)$0 + $1"},
	{"as_$T(($U)(max(as_$U($0), as_$U($1)) - as_$U($1)))", "greatest(($U)$0, ($U)$1) - ($U)$1"},
	{"$A((($0 ^ $1) & ($T)(1)) != ($T)(0) ? $1 <= $0 : $2 == ($T)(1))", "$N(($0 ^ $1) & 1 ? $1 <= $0 : $2 == 1)"},
}

// narrowInputs are loaded in their own types, which is where idioms of bytes and shorts begin.
var narrowInputs = []place{
	input("((global ushort *)memory + 9 * id)", shape{number: number{bits: 16, lanes: 1}, length: 9}),
	input("(memory + 3 * id)", shape{number: number{bits: 8, lanes: 1}, length: 3}),
}

// idiom applies an idiom to an integer as it is read, with nothing between them.
func (g *generator) idiom(first expr) expr {
	f, operands := pick(g, idiomForms...), []expr{first}
	for _, name := range []string{"$1", "$2"} {
		if strings.Contains(f.cl, name) {
			operands = append(operands, g.leaf(first.number))
		}
	}
	return g.expand(f, first.number, operands...)
}

// idiomUpdate loads an integer, applies an idiom, and stores it in the same type.
func (g *generator) idiomUpdate() *node {
	object, ok := g.find(func(p place) bool { return writable(p) && p.space == global })
	if !ok || g.percent(30) {
		object, _ = g.find(writable)
	}
	p := g.descend(object)
	if p.float {
		return nil
	}
	return g.assign(p, g.idiom(p.value()))
}

// idiomObservation makes the kernel's result depend on an idiom, which no later statement can then overwrite.
func (g *generator) idiomObservation() *node {
	e := g.swizzle(g.read(), 1)
	if e.float {
		// The low word of a long that is made of a float.
		e = g.convert(g.expand(form{cl: "fabs($0)"}, e.number, e), ulongType)
		e = g.expand(form{cl: "$0"}, uintType, e)
	} else {
		e = g.idiom(e)
	}
	return line(both("sum = sum * 1000003 + "), e.whole(), both(";"))
}

// wrappingLoop ends when its counter wraps round. Gotos into it have too little fuel to take the counter past the limit.
func (g *generator) wrappingLoop(at context) *node {
	p := place{code: both("%s", g.name("i")), shape: &shape{number: uintType}, readOnly: true}
	g.declare(p, p.cl, both("%s = 0;", p.declare(p.cl)))
	return enclose(both("for (%s = -%d; %[1]s > 99; %[1]s++) {", p.cl, 1+g.IntN(5)), g.block(at, 3), both("}"))
}
