package randprog

import (
	"fmt"
	"strings"
)

// number is a scalar or a vector type.
type number struct {
	bits, lanes   int
	signed, float bool
}

var (
	intType   = number{bits: 32, lanes: 1, signed: true}
	uintType  = number{bits: 32, lanes: 1}
	ulongType = number{bits: 64, lanes: 1}
)

func (t number) String() string {
	name := map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}[t.bits]
	switch {
	case t.float:
		name = map[int]string{32: "float", 64: "double"}[t.bits]
	case !t.signed:
		name = "u" + name
	}
	if t.lanes > 1 {
		name += fmt.Sprint(t.lanes)
	}
	return name
}

func (t number) withLanes(lanes int) number {
	t.lanes = lanes
	return t
}

func (t number) scalar() number   { return t.withLanes(1) }
func (t number) unsigned() number { return number{bits: t.bits, lanes: t.lanes} }
func (t number) size() int        { return t.bits / 8 * t.lanes }

// shape is any type: a number, an array of length elements, or a structure or union of fields.
type shape struct {
	number
	name   string
	length int
	fields []*shape
	union  bool
	packed bool
}

func (s *shape) isNumber() bool { return s.length == 0 && s.fields == nil }

// declare returns the declaration of a variable, without its semicolon.
func (s *shape) declare(variable string) string {
	switch {
	case s.fields != nil:
		return s.name + " " + variable
	case s.length > 0:
		return fmt.Sprintf("%v %s[%d]", s.number, variable, s.length)
	}
	return fmt.Sprintf("%v %s", s.number, variable)
}

func (g *generator) lanes() int { return pick(g, 1, 1, 1, 1, 1, 1, 1, 1, 1, 2, 2, 3, 4, 4, 8, 16) }

func (g *generator) integerType(lanes int) number {
	return number{bits: pick(g, 8, 16, 32, 32, 64), lanes: lanes, signed: g.percent(50)}
}

func (g *generator) floatType(lanes int) number {
	if g.double && g.percent(50) {
		return number{bits: 64, lanes: lanes, float: true}
	}
	return number{bits: 32, lanes: lanes, float: true}
}

// smallType returns an integer type of at most 16 bytes.
func (g *generator) smallType() number {
	for {
		if t := g.integerType(g.lanes()); t.size() <= 16 {
			return t
		}
	}
}

// array returns an array of scalars that is a whole number of 16-byte blocks if it is to be even.
func (g *generator) array(even bool) *shape {
	t := g.integerType(1)
	if even {
		return &shape{number: t, length: pick(g, 16, 32, 64) / t.size()}
	}
	return &shape{number: t, length: 1 + g.IntN(5)}
}

// record defines a structure or a union. Those with no nested record are at most 192 bytes.
func (g *generator) record() *node {
	s := &shape{name: g.name("S"), union: g.percent(30), packed: g.percent(20)}
	for range 2 + g.IntN(3) {
		field := &shape{number: g.smallType()}
		switch {
		case s.union:
			// Members of one size leave no byte unspecified.
			field.number = g.integerType(1)
			field.length = 16 / field.size()
		case g.percent(25):
			field = g.array(false)
		case len(g.records) == 1 && len(s.fields) == 1:
			field = g.records[0]
		}
		s.fields = append(s.fields, field)
	}
	var text strings.Builder
	text.WriteString(map[bool]string{false: "typedef struct ", true: "typedef union "}[s.union])
	if s.packed {
		text.WriteString("__attribute__((packed)) ")
	}
	text.WriteString("{ ")
	for i, field := range s.fields {
		text.WriteString(field.declare(fieldName(i)) + "; ")
	}
	g.records = append(g.records, s)
	return declaration(s.name, both("%s} %s;", text.String(), s.name))
}

func fieldName(i int) string { return string(rune('a' + i)) }

// initialiser returns a value for a shape, which may leave the last elements to be zero.
func (g *generator) initialiser(s *shape, leaf func(number) expr) code {
	parts := s.fields
	switch {
	case s.isNumber():
		return leaf(s.number).braced()
	case s.union:
		parts = parts[:1]
	case s.length > 0:
		for range min(s.length, 1+g.IntN(12)) {
			parts = append(parts, &shape{number: s.number})
		}
	}
	out := both("{")
	for _, part := range parts {
		out = join(out, g.initialiser(part, leaf), both(", "))
	}
	return join(out, both("}"))
}
