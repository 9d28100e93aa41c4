package randprog

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

const (
	// maxShared is the most objects in local memory, and in global memory.
	maxShared = 2
	// objectStride is the room for the copies of one object that a group has.
	objectStride = 512 * GroupSize
)

type generator struct {
	*rand.Rand
	double, generic bool
	idioms          bool
	names           int
	records         []*shape
	constants       []place
	functions       []function
	// indexing is the nesting of subscripts.
	indexing int
	scope
}

// scope is the state of one function. Its variables are all declared at its start, so that gotos can go anywhere.
type scope struct {
	declarations     []*node
	objects          []place
	pointers         []pointer
	labels, unplaced []string
	// result is nil in the kernel.
	result *shape
	// budget is the number of compound statements that may still be made.
	budget int
}

type pointer struct {
	name   string
	target place
}

type function struct {
	name   string
	result *shape
	// params has a pointer wherever the space is not empty.
	params []place
}

func (g *generator) percent(n int) bool { return g.IntN(100) < n }

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func declaration(name string, pieces ...code) *node {
	n := line(pieces...)
	n.declares = name
	return n
}

func fixed(n *node) *node {
	n.fixed = true
	return n
}

func (g *generator) program() (nodes []*node) {
	for range 1 + g.IntN(3) {
		nodes = append(nodes, g.record())
	}
	for range g.IntN(3) {
		p, text := g.object(constant, "c", "")
		p.readOnly = true
		g.constants = append(g.constants, p)
		nodes = append(nodes, declaration(p.cl, both("constant %s = ", text), g.initialiser(p.shape, g.constant), both(";")))
	}
	for range g.IntN(4) {
		nodes = append(nodes, g.function())
	}
	return append(nodes, g.kernel())
}

// object returns a new array, structure or union, and its declaration.
func (g *generator) object(space, prefix, copies string) (place, string) {
	p := place{code: both("%s", g.name(prefix)), shape: pick(g, g.records...), space: space}
	if g.percent(60) {
		p.punned = g.percent(60)
		p.shape = g.array(p.punned || g.percent(30))
	}
	text := p.declare(p.cl + copies)
	if p.punned {
		text += " __attribute__((aligned(16)))"
	}
	return p, text
}

func (g *generator) declare(p place, name string, pieces ...code) {
	g.objects, g.declarations = append(g.objects, p), append(g.declarations, declaration(name, pieces...))
}

// variable declares a private variable that is not an array.
func (g *generator) variable(s *shape) place {
	p := place{code: both("%s", g.name("v")), shape: s, space: private}
	value := g.initialiser(s, g.leaf)
	if s.float {
		value = g.convert(g.leaf(intType.withLanes(s.lanes)), s.number).braced()
	}
	g.declare(p, p.cl, both("%s = ", s.declare(p.cl)), value, both(";"))
	return p
}

// counter declares a variable that only its loop changes.
func (g *generator) counter() string {
	p := place{code: both("%s", g.name("i")), shape: &shape{number: pick(g, intType, intType, uintType, ulongType)}, readOnly: true}
	g.declare(p, p.cl, both("%s = 0;", p.declare(p.cl)))
	return p.cl
}

func (g *generator) variables(count int) {
	g.variable(&shape{number: uintType})
	for range count {
		g.variable(&shape{number: g.anyType(g.lanes())})
	}
	for range g.IntN(count) {
		p, text := g.object(private, "a", "")
		g.declare(p, p.cl, both("%s = ", text), g.initialiser(p.shape, g.leaf), both(";"))
	}
	for range g.IntN(3) {
		g.pointer()
	}
}

func (g *generator) pointer() {
	first, ok := g.addressable(anyPlace)
	if !ok {
		return
	}
	name := g.name("p")
	target := place{code: both("(*%s)", name), shape: first.shape, space: first.space}
	if g.generic && g.percent(70) {
		target.space = generic
	}
	g.pointers = append(g.pointers, pointer{name, target})
	g.declare(target, name, both("%s %v *%s = &", target.space, target.number, name), first.code, both(";"))
}

// byValue returns a type for a parameter or a result.
func (g *generator) byValue() *shape {
	if g.percent(25) {
		return pick(g, g.records...)
	}
	return &shape{number: g.integerType(g.lanes())}
}

func (g *generator) function() *node {
	f := function{name: g.name("f"), result: g.byValue()}
	g.scope = scope{objects: slices.Clone(g.constants), result: f.result, budget: 4}
	var params []string
	for range 1 + g.IntN(4) {
		name := g.name("x")
		p := place{code: both("%s", name), shape: g.byValue()}
		object, text := p, p.declare(name)
		object.space = private
		if g.percent(40) {
			p.shape, p.space = &shape{number: g.integerType(1)}, pick(g, private, private, local, global)
			if g.generic && g.percent(60) {
				p.space = generic
			}
			object, text = p, fmt.Sprintf("%s %v *%s", p.space, p.number, name)
			object.code = both("(*%s)", name)
		}
		f.params, params, g.objects = append(f.params, p), append(params, text), append(g.objects, object)
	}
	g.variable(f.result)
	g.variables(2)
	body := append(g.region(context{depth: 1}, 6), fixed(line(g.returnStatement())))
	n := enclose(both("%s(%s) { int fuel = 6;", f.result.declare(f.name), strings.Join(params, ", ")), append(g.declarations, body...), both("}"))
	n.declares, g.functions = f.name, append(g.functions, f)
	return n
}

// passed returns an argument or a result.
func (g *generator) passed(s *shape) (code, bool) {
	if s.isNumber() {
		return g.expression(s.number, 2).whole(), true
	}
	p, ok := g.recordOf(s, anyPlace)
	return p.code, ok
}

func (g *generator) returnStatement() code {
	result, _ := g.passed(g.result)
	return join(both("return "), result, both(";"))
}

func (g *generator) call() *node {
	if len(g.functions) == 0 || g.budget == 0 {
		return nil
	}
	f := pick(g, g.functions...)
	text := both("%s(", f.name)
	for i, param := range f.params {
		arg, ok := g.passed(param.shape)
		if param.space != "" {
			arg, ok = g.address(param)
		}
		if !ok {
			return nil
		}
		text = join(text, both("%s", strings.Repeat(", ", min(i, 1))), arg)
	}
	g.budget--
	return line(g.variable(f.result).code, both(" = "), text, both(");"))
}

// shared declares an object of which each work-item has a copy in local or in
// global memory, and returns its name and its place.
func (g *generator) shared(space string, ordinal int) pointer {
	p, text := g.object(space, space[:1], fmt.Sprintf("[%d]", GroupSize))
	name := p.cl
	p.code = both("%s[id]", name)
	start := both("global %s = (global void *)(memory + %d);", p.declare("(*"+name+")"), (ordinal+1)*objectStride)
	if space == local {
		start = code{"local " + text + "; ", "static " + text + "; "}
		leaves(p, func(loop code, part place) {
			start = join(start, loop, g.assign(part, g.leaf(part.number)).text[0], both(" "))
		})
	}
	g.declare(p, name, start)
	return pointer{name, p}
}

// neighbour returns another work-item's copy of a shared object.
func (g *generator) neighbour(object pointer) place {
	object.target.code = both("%s[(id + %d) %% %d]", object.name, 1+g.IntN(GroupSize-1), GroupSize)
	return object.target
}

var barrier = both(" barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE); ")

// exchange reads from another work-item, between barriers.
func (g *generator) exchange(object pointer) *node {
	from := g.descend(g.neighbour(object))
	return line(barrier, g.assign(g.variable(from.shape), from.value()).text[0], barrier)
}

// inputs are what a kernel starts from: values of its own, values that the group
// shares, and ids whose ranges the optimiser knows.
var inputs = []place{
	input("((global ulong *)memory + 8 * id)", shape{number: ulongType, length: 8}),
	input("((global uint *)memory + 5 * get_global_id(0))", shape{number: uintType, length: 5}),
	input("((global int *)memory)", shape{number: intType, length: 7}),
	input("id", shape{number: uintType}),
	input("get_global_id(0)", shape{number: ulongType}),
}

func input(text string, s shape) place {
	return place{code: both("%s", text), shape: &s, space: global, readOnly: true}
}

func (g *generator) kernel() *node {
	g.scope = scope{objects: slices.Clone(g.constants), budget: 14}
	g.objects = append(g.objects, inputs...)
	if g.idioms {
		g.objects = append(g.objects, narrowInputs...)
	}
	var shared []pointer
	for _, space := range []string{local, global} {
		for i := range g.IntN(maxShared + 1) {
			shared = append(shared, g.shared(space, i))
		}
	}
	g.variables(4)
	var body []*node
	for range 2 + g.IntN(2) {
		body = append(body, g.phase(shared)...)
	}
	body = append(body, fixed(line(barrier)))
	for _, p := range g.objects {
		if p.space == private && !p.readOnly {
			body = append(body, g.observe(p)...)
		}
	}
	for _, object := range shared {
		body = append(body, g.observe(g.neighbour(object))...)
	}
	return fixed(enclose(
		both("kernel void test(global ulong *out, global uchar *memory) { uint id = get_local_id(0); int fuel = 24; ulong sum = 0;"),
		append(g.declarations, body...), both("out[id] = sum + fuel; }")))
}

// phase returns divergent statements, perhaps followed by an exchange, perhaps in a loop that all work-items share.
func (g *generator) phase(shared []pointer) []*node {
	nodes := g.region(context{}, 8)
	if g.idioms {
		nodes = append(nodes, g.idiomObservation(), g.idiomObservation())
	}
	if len(shared) == 0 || g.percent(40) {
		return nodes
	}
	nodes = append(nodes, g.exchange(pick(g, shared...)))
	if g.percent(50) {
		return nodes
	}
	return []*node{enclose(both("for (%s = 0; %[1]s < 2 + memory[0] %% 2; %[1]s++) {", g.counter()), nodes, both("}"))}
}

// observe returns statements that make the result depend on every number in a place.
func (g *generator) observe(object place) (nodes []*node) {
	leaves(object, func(loop code, p place) {
		e := p.value()
		if e.float {
			e = g.expand(form{"convert_$T($0 * 8)", "$0 * 8"}, number{bits: 64, lanes: e.lanes, signed: true}, e)
		}
		text := join(loop, both("{ "))
		for i, c := range e.c {
			cl := e.cl
			if e.lanes > 1 {
				cl += fmt.Sprintf(".s%x", i)
			}
			text = join(text, both("sum = sum * 1000003 + "), code{cl, c}, both("; "))
		}
		nodes = append(nodes, line(text, both("}")))
	})
	return nodes
}
