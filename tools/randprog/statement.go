package randprog

import (
	"fmt"
	"slices"
)

// context is where a statement is.
type context struct {
	depth, loops int
	canBreak     bool
}

// The nesting is bounded, and every loop that is not counted and every goto
// burns fuel, so that a kernel stays within the iterations that all drivers allow.
const (
	maxDepth = 4
	maxLoops = 2
)

func (g *generator) block(at context, size int) (nodes []*node) {
	at.depth++
	for range 1 + g.IntN(size) {
		if len(g.unplaced) > 0 && g.percent(12) {
			nodes, g.unplaced = append(nodes, line(both("%s:;", g.unplaced[0]))), g.unplaced[1:]
		}
		nodes = append(nodes, g.statement(at))
	}
	return nodes
}

// region returns statements whose gotos stay among them.
func (g *generator) region(at context, size int) []*node {
	g.labels = nil
	for range pick(g, 0, 0, 1, 2, 4) {
		g.labels = append(g.labels, g.name("L"))
	}
	g.unplaced = g.labels
	nodes := g.block(at, size)
	for _, label := range g.unplaced {
		nodes = slices.Insert(nodes, g.IntN(len(nodes)+1), line(both("%s:;", label)))
	}
	return nodes
}

func (g *generator) statement(at context) *node {
	for {
		var n *node
		switch choice := g.IntN(100); {
		case choice < 6 && g.idioms:
			n = g.idiomUpdate()
		case choice < 35:
			n = g.assignment()
		case choice < 50:
			n = pick(g, g.laneAssignment, g.vectorStore, g.recordCopy, g.redirection)()
		case choice < 58 && at.loops == 0:
			n = g.call()
		case choice < 72:
			n = g.jump(at)
		case at.depth < maxDepth && g.budget > 0:
			g.budget--
			n = pick(g, g.conditional, g.conditional, g.selection, g.loop, g.loop)(at)
		}
		if n != nil {
			return n
		}
	}
}

func (g *generator) assign(p place, e expr) *node {
	if p.float {
		e = g.expand(form{"clamp($0, ($T)(-0x1p40f), ($T)(0x1p40f))", "fmin(fmax($0, -0x1p40), 0x1p40)"}, p.number, e)
	}
	return line(p.code, both(" = "), e.whole(), both(";"))
}

func (g *generator) assignment() *node {
	object, _ := g.find(writable)
	p := g.descend(object)
	e := g.expression(p.number, 1+g.IntN(3))
	switch {
	case p.float || g.percent(50):
		return g.assign(p, e)
	case p.lanes > 1:
		return &node{text: []code{{p.cl + " ^= " + e.cl + ";", g.assign(p, g.expand(form{cl: "$0 ^ $1"}, p.number, p.value(), e)).text[0].c}}}
	case !p.signed:
		return line(p.code, both(" %s ", pick(g, "+=", "-=", "^=")), e.whole(), both(";"))
	}
	return line(p.code, both(" ^= "), e.whole(), both(";"))
}

func (g *generator) laneAssignment() *node {
	object, _ := g.find(writable)
	p := g.descend(object)
	if p.lanes == 1 || p.float {
		return nil
	}
	e := g.expression(p.withLanes(min(p.lanes, pick(g, 1, 1, 2, 3))), 2)
	out := code{p.cl + ".s", fmt.Sprintf("{ %v t = %s; ", p.number, p.c)}
	for i, lane := range g.Perm(p.lanes)[:e.lanes] {
		out = join(out, code{fmt.Sprintf("%x", lane), fmt.Sprintf("t.s[%d] = %s; ", lane, e.c[i])})
	}
	return line(out, code{" = " + e.cl + ";", p.c + " = t; }"})
}

func (g *generator) vectorStore() *node {
	array, ok := g.find(func(p place) bool { return writable(p) && p.length > 1 })
	if !ok {
		return nil
	}
	t, address := g.window(array)
	e := g.expression(t, 2).whole()
	return line(code{
		fmt.Sprintf("vstore%d(%s, 0, %s);", t.lanes, e.cl, address.cl),
		fmt.Sprintf("memcpy(%s, (%s).s, %d);", address.c, e.c, t.size()),
	})
}

// recordOf returns a structure or a union of a shape, which may be a field of another.
func (g *generator) recordOf(s *shape, wanted func(place) bool) (place, bool) {
	p, ok := g.find(func(p place) bool { return wanted(p) && (p.shape == s || slices.Contains(p.fields, s)) })
	if ok && p.shape != s {
		p = p.field(slices.Index(p.fields, s))
	}
	return p, ok
}

func anyPlace(place) bool { return true }

func (g *generator) recordCopy() *node {
	s := pick(g, g.records...)
	to, ok := g.recordOf(s, writable)
	if !ok {
		return nil
	}
	from, _ := g.recordOf(s, anyPlace)
	if other, _ := g.recordOf(s, anyPlace); g.percent(30) {
		from.code = join(g.condition(), both(" ? "), from.code, both(" : "), other.code)
	}
	return line(to.code, both(" = "), from.code, both(";"))
}

// redirection points a pointer at something else.
func (g *generator) redirection() *node {
	if len(g.pointers) == 0 {
		return nil
	}
	p := pick(g, g.pointers...)
	first, ok := g.address(p.target)
	if !ok {
		return nil
	}
	if second, ok := g.address(p.target); ok && g.percent(50) {
		first = join(g.condition(), both(" ? "), first, both(" : "), second)
	}
	return line(both("%s = ", p.name), first, both(";"))
}

func (g *generator) jump(at context) *node {
	var action code
	switch choice := g.IntN(10); {
	case choice < 5 && len(g.labels) > 0:
		action = both("{ if (fuel-- > 0) goto %s; }", pick(g, g.labels...))
	case choice < 7 && at.canBreak:
		action = both("break;")
	case choice < 9 && at.loops > 0:
		action = both("continue;")
	case choice == 9 && g.result != nil:
		action = g.returnStatement()
	default:
		return nil
	}
	return line(both("if "), g.condition(), both(" "), action)
}

func (g *generator) conditional(at context) *node {
	n := enclose(join(both("if "), g.condition(), both(" {")), g.block(at, 3), both("}"))
	if g.percent(50) {
		n.text, n.blocks = slices.Insert(n.text, 1, both("} else {")), append(n.blocks, g.block(at, 3))
	}
	return n
}

func (g *generator) selection(at context) *node {
	at.canBreak = true
	labels := []string{"default:", "case 0:", "case 1:", "case 2: case 5:", "case -1:", "case 3:"}
	g.Shuffle(len(labels), func(i, j int) { labels[i], labels[j] = labels[j], labels[i] })
	selector := g.expand(form{cl: "$0 % 6"}, number{bits: pick(g, 8, 32, 64), lanes: 1, signed: true}, g.leaf(g.integerType(1)))
	n := line(both("switch "), selector.whole(), both(" { %s;", labels[0]))
	for _, label := range labels[1 : 2+g.IntN(4)] {
		n.blocks = append(n.blocks, g.block(at, 2))
		n.text = append(n.text, both("%s%s;", pick(g, "break; ", "break; ", ""), label))
	}
	n.blocks, n.text = append(n.blocks, g.block(at, 2)), append(n.text, both("}"))
	return n
}

func (g *generator) loop(at context) *node {
	if at.loops++; at.loops > maxLoops {
		return nil
	}
	at.canBreak = true
	if g.idioms && g.percent(10) {
		return g.wrappingLoop(at)
	}
	switch g.IntN(6) {
	case 0:
		return enclose(join(both("while (fuel-- > 0 && "), g.condition(), both(") {")), g.block(at, 3), both("}"))
	case 1:
		return enclose(both("do {"), g.block(at, 3), join(both("} while ("), g.condition(), both(" && fuel-- > 0);")))
	case 2:
		return enclose(both("for (;;) { if (fuel-- < 0) break;"), g.block(at, 3), both("}"))
	}
	// A goto may enter the loop with any value that the counter has had.
	counter, limit := g.counter(), both("%d", 1+g.IntN(5))
	if g.percent(30) {
		limit = g.index(5)
	}
	head := join(both("for (%s = 0; %[1]s < ", counter), limit, both("; %s++) {", counter))
	if g.percent(25) {
		head = join(both("for (%s = ", counter), limit, both("; %s > 0 && %[1]s < 9; %[1]s--) {", counter))
	}
	if g.percent(30) {
		head.cl = pick(g, `_Pragma("unroll") `, `_Pragma("unroll 2") `, `_Pragma("unroll 1") `) + head.cl
	}
	return enclose(head, g.block(at, 3), both("}"))
}
