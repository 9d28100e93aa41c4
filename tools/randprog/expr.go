package randprog

import (
	"fmt"
	"math/bits"
	"strings"
)

// expr is an expression without side effects. In C it is one expression for each lane.
type expr struct {
	number
	cl string
	c  []string
}

// lane returns the C of lane i; a scalar has the same value in every lane.
func (e expr) lane(i int) string { return e.c[i%len(e.c)] }

// braced returns e for use in an initialiser.
func (e expr) braced() code {
	if e.lanes == 1 {
		return code{e.cl, e.c[0]}
	}
	return code{e.cl, "{{" + strings.Join(e.c, ", ") + "}}"}
}

// whole returns e as one expression in both languages.
func (e expr) whole() code {
	out := e.braced()
	if e.lanes > 1 {
		out.c = fmt.Sprintf("(%v)%s", e.number, out.c)
	}
	return out
}

// A form is an operation on lanes. $0 to $3 are operands, and the other $
// names are explained in expand. An empty c is the same as cl.
type form struct{ cl, c string }

// expand fills a form in, for the type t of its result.
func (g *generator) expand(f form, t number, operands ...expr) expr {
	if f.c == "" {
		f.c = f.cl
	}
	mask, widen, truth, minus := t.bits-1, "", "as_"+t.String(), "-"
	if t.lanes == 1 {
		mask, truth, minus = max(mask, 31), "("+t.String()+")", ""
		if t.bits < 32 {
			widen = "(uint)"
		}
	}
	common := []string{
		"$B", fmt.Sprint(t.bits), "$H", fmt.Sprint(t.bits/2 + 1), // the width, and just over half of it
		"$M", fmt.Sprint(uint64(1)<<(t.bits-1) - 1), // the largest signed value
		"$K", fmt.Sprint(pick(g, 1, 2, 3, 4, 7, 8, 10, 16, 31, 100)), // a small constant
		"$X", fmt.Sprint(mask), // the bits of a shift count that matter
		"$W", widen, // keeps a promoted operand unsigned
		"$A", truth, "$N", minus, // turn a comparison's result into t, in OpenCL C and in C
	}
	fill := func(text string, t number, operand func(expr) string) string {
		names := append([]string{"$T", t.String(), "$U", t.unsigned().String()}, common...)
		for i, o := range operands {
			names = append(names, fmt.Sprint("$", i), operand(o))
		}
		return strings.NewReplacer(names...).Replace(text)
	}
	e := expr{number: t, cl: fill(f.cl, t, func(o expr) string { return o.cl })}
	// A vector's operators do not promote, and its cast would be noise.
	if t.lanes == 1 {
		e.cl = fmt.Sprintf("(%v)(%s)", t, e.cl)
	}
	e.cl = "(" + e.cl + ")"
	for i := range t.lanes {
		e.c = append(e.c, fill("(($T)("+f.c+"))", t.scalar(), func(o expr) string { return o.lane(i) }))
	}
	return e
}

var integerForms = []form{
	{"as_$T(($U)($Was_$U($0) + as_$U($1)))", "$0 + $1"},
	{"as_$T(($U)($Was_$U($0) - as_$U($1)))", "$0 - $1"},
	{"as_$T(($U)($Was_$U($0) * as_$U($1)))", "$0 * $1"},
	{"as_$T(($U)($Was_$U($0) * ($U)($K)))", "$0 * $K"},
	{"as_$T(($U)($Was_$U($0) << as_$U($1)))", "(ulong)$0 << ($1 & $X)"},
	{"as_$T(($U)($Was_$U($0) << $K))", "(ulong)$0 << ($K & $X)"},
	{"$0 >> $1", "(wide)$0 >> ($1 & $X)"},
	{"$0 >> $K", "(wide)$0 >> ($K & $X)"},
	// These cannot overflow, which the optimiser may rely on.
	{cl: "($0 >> 2) + ($1 >> 2)"},
	{cl: "($0 >> 2) - ($1 >> 2)"},
	{cl: "($0 >> $H) * ($1 >> $H)"},
	{cl: "-($0 >> 1)"},
	{cl: "$0 / (($1 & ($T)($M)) | ($T)(1))"},
	{cl: "$0 % (($1 & ($T)($M)) | ($T)(1))"},
	{cl: "($0 >> 1) / (($1 >> $H) | ($T)(1))"},
	{cl: "$0 / ($T)($K)"},
	{cl: "$0 % ($T)($K)"},
	{cl: "$0 & $1"}, {cl: "$0 | $1"}, {cl: "$0 ^ $1"}, {cl: "$0 ^ $1"}, {cl: "~$0"}, {cl: "$0 & ($T)($K)"},
	{"$A($0 < $1)", "$N($0 < $1)"},
	{"$A($0 >= $1)", "$N($0 >= $1)"},
	{"$A($0 != $1)", "$N($0 != $1)"},
	{"$A(!$0)", "$N!$0"},
	{"$A($0 > $1 && $2 != ($T)(0))", "$N($0 > $1 && $2)"},
	{"$A($0 <= $1 || !$2)", "$N($0 <= $1 || !$2)"},
	{cl: "$0 < $1 ? $2 : $3"},
	{"as_$T(abs($0))", "absolute($0)"},
	{"as_$T(abs_diff($0, $1))", "absolute((wide)$0 - $1)"},
	{"add_sat($0, $1)", "SATURATE($T, (wide)$0 + $1)"},
	{"sub_sat($0, $1)", "SATURATE($T, (wide)$0 - $1)"},
	{"hadd($0, $1)", "((wide)$0 + $1) >> 1"},
	{"rhadd($0, $1)", "((wide)$0 + $1 + 1) >> 1"},
	{"mul_hi($0, $1)", "(wide)$0 * $1 >> $B"},
	{"min($0, $1)", "least($0, $1)"},
	{"max($0, $1)", "greatest($0, $1)"},
	{"clamp($0, ($T)(1), ($T)($K))", "least(greatest($0, 1), $K)"},
	{"clz($0)", "leading_zeros(($U)$0, $B)"},
	{"popcount($0)", "__builtin_popcountl(($U)$0)"},
	{"rotate($0, $1)", "rotated(($U)$0, $1, $B)"},
	{"bitselect($0, $1, $2)", "mixed($0, $1, $2)"},
	{"select($0, $1, $A($2 > ($T)($K)))", "$2 > $K ? $1 : $0"},
}

// Every float is a multiple of 1/8, far from overflow, so that the results are
// those of IEEE 754 even where a device lacks denormals, infinities and signed zeros.
var floatForms = []form{
	{cl: "$0 + $1"}, {cl: "$0 - $1"}, {cl: "-$0"}, {cl: "$0 * ($T)($K)"},
	{"$0 * rint(clamp($1, ($T)(-99), ($T)(99)))", "$0 * ($T)rint(fmin(fmax($1, -99), 99))"},
	{cl: "fabs($0)"}, {cl: "floor($0)"}, {cl: "ceil($0)"}, {cl: "trunc($0)"}, {cl: "round($0)"},
	{cl: "fmin($0, $1)"}, {cl: "fmax($0, $1)"}, {cl: "$0 < $1 ? $2 : $3"},
}

// expression returns an expression of type t with at most depth levels of operators.
func (g *generator) expression(t number, depth int) expr {
	switch n := g.IntN(100); {
	case depth <= 0 || n < 10:
		return g.leaf(t)
	case n < 25:
		return g.convert(g.expression(g.anyType(t.lanes), depth-1), t)
	case n < 35 && t.lanes > 1:
		return g.concatenation(t, depth-1)
	case n < 35 && !t.float:
		return g.convert(g.scalarOnly(depth-1), t)
	}
	f := pick(g, integerForms...)
	if t.float {
		f = pick(g, floatForms...)
	}
	// Wide vectors are long in C.
	depth -= 1 + t.lanes/8
	var operands []expr
	for i := 0; strings.Contains(f.cl, fmt.Sprint("$", i)); i++ {
		operands = append(operands, g.expression(t, depth-i/2))
	}
	return g.expand(f, t, operands...)
}

func (g *generator) anyType(lanes int) number {
	if g.percent(15) {
		return g.floatType(lanes)
	}
	return g.integerType(lanes)
}

func (g *generator) leaf(t number) expr {
	if len(g.objects) == 0 || g.percent(15) {
		return g.constant(t)
	}
	return g.adapt(g.read(), t)
}

func (g *generator) constant(t number) expr {
	e := expr{number: t}
	for range t.lanes {
		n := pick(g, 0, 1, ^uint64(0), g.Uint64N(64), g.Uint64(), g.Uint64(), uint64(1)<<(t.bits-1), uint64(1)<<g.IntN(t.bits)-1)
		text := fmt.Sprintf("(%v)%#xUL", t.scalar(), n<<(64-t.bits)>>(64-t.bits))
		if t.float {
			text = fmt.Sprintf("%.3ff", float64(int16(n))/8)
			text = fmt.Sprintf("(%v)%s", t.scalar(), text)
		}
		e.c = append(e.c, "("+text+")")
	}
	if e.cl = e.c[0]; t.lanes > 1 {
		e.cl = fmt.Sprintf("((%v)(%s))", t, strings.Join(e.c, ", "))
	}
	return e
}

// adapt makes a t out of a value of any type.
func (g *generator) adapt(e expr, t number) expr {
	if e.size() == t.size() && e.lanes != 3 && t.lanes != 3 && !e.float && !t.float && e.number != t && g.percent(50) {
		return reinterpret(e, t)
	}
	return g.convert(g.swizzle(e, t.lanes), t)
}

func reinterpret(e expr, t number) expr {
	out := expr{number: t, cl: fmt.Sprintf("as_%v(%s)", t, e.cl)}
	for i := range t.lanes {
		var parts []string
		for j := i * t.bits / e.bits; j*e.bits < (i+1)*t.bits; j++ {
			part, shift := fmt.Sprintf("(ulong)(%v)%s", e.scalar().unsigned(), e.c[j]), j*e.bits-i*t.bits
			parts = append(parts, fmt.Sprintf("%s << %d >> %d", part, max(shift, 0), max(-shift, 0)))
		}
		out.c = append(out.c, fmt.Sprintf("((%v)(%s))", t.scalar(), strings.Join(parts, " | ")))
	}
	return out
}

// swizzle returns that many lanes of e, in any order.
func (g *generator) swizzle(e expr, lanes int) expr {
	out := expr{number: e.withLanes(lanes), cl: e.cl + ".s"}
	if e.lanes == lanes && (lanes == 1 || g.percent(60)) {
		return e
	}
	for range lanes {
		i := g.IntN(e.lanes)
		out.cl, out.c = out.cl+fmt.Sprintf("%x", i), append(out.c, e.c[i])
	}
	if e.lanes == 1 {
		out.cl = fmt.Sprintf("((%v)(%s))", out.number, e.cl)
	}
	return out
}

var roundings = []form{{"", "trunc"}, {"_rte", "rint"}, {"_rtp", "ceil"}, {"_rtn", "floor"}}

// convert changes the type of e's lanes.
func (g *generator) convert(e expr, t number) expr {
	f := form{"convert_$T($0)", "$0"}
	switch {
	case e.number == t:
		return e
	case e.float && !t.float:
		r := pick(g, roundings...)
		f = form{"convert_$T_sat" + r.cl + "($0)", "SATURATE($T, (wide)" + r.c + "($0))"}
	case !t.float && g.percent(20):
		f = form{"convert_$T_sat($0)", "SATURATE($T, $0)"}
	case t.lanes == 1:
		f = form{cl: "$0"}
	}
	return g.expand(f, t, e)
}

// concatenation returns a vector literal, or a shuffle.
func (g *generator) concatenation(t number, depth int) expr {
	if t.lanes != 3 && t.lanes <= 4 && g.percent(30) {
		from, mask := g.leaf(t.withLanes(pick(g, 2, 4))), g.leaf(t.unsigned())
		return g.expand(form{"shuffle(" + from.cl + ", $0)", fmt.Sprintf("(%s).s[$0 & %d]", from.whole().c, from.lanes-1)}, t, mask)
	}
	e := expr{number: t}
	var parts []string
	for len(e.c) < t.lanes {
		part := g.expression(t.withLanes(1<<g.IntN(bits.Len(uint(min(t.lanes-len(e.c), t.lanes-1))))), depth-t.lanes/8)
		parts, e.c = append(parts, part.cl), append(e.c, part.c...)
	}
	e.cl = fmt.Sprintf("((%v)(%s))", t, strings.Join(parts, ", "))
	return e
}

// scalarOnly returns an integer from what vectors lack: mixed operand types, any and all.
func (g *generator) scalarOnly(depth int) expr {
	if g.percent(25) {
		t := g.integerType(pick(g, 2, 3, 4))
		t.signed = true
		v, f := g.leaf(t), pick(g, form{"any", " | "}, form{"all", " & "})
		return expr{intType, f.cl + "(" + v.cl + ")", []string{"((" + strings.Join(v.c, f.c) + ") < 0)"}}
	}
	f := form{cl: pick(g, "$0 < $1", "$0 == $1", "$0 ^ $1", "$0 & $1", "($0 >> 2) + ($1 >> 2)", "$0 & 1 ? $0 : $1")}
	return g.expand(f, ulongType, g.expression(g.integerType(1), depth), g.expression(g.integerType(1), depth))
}

// condition returns a scalar that is often true and often false.
func (g *generator) condition() code {
	t := g.anyType(1)
	f := form{cl: pick(g, "$0 < $1", "$0 > $1", "$0 >= $1")}
	if !t.float && g.percent(60) {
		f.cl = pick(g, "($0 ^ $1) & 1", "$0 & 4 && $1 & 1", "$0 & 1 || !($1 & 6)", "$0 % 3 != 0")
	}
	return g.expand(f, intType, g.expression(t, g.IntN(2)), g.leaf(t)).whole()
}
