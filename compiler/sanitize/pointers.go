package sanitize

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// location is a pointer's provenance: the I32 number of the variable that it was derived from, and
// the I64 offset there. So an access that lands in a neighbour is still outside. With the number 0, the offset is the address.
type location struct{ variable, offset *ir.Value }

type tracer struct {
	*checker
	locations map[*ir.Value]location
	phis      []*ir.Value
}

// tracePointers computes a location beside every pointer, and gives each access its own. Those that nothing needs are dead code.
func (c *checker) tracePointers() {
	t := &tracer{checker: c, locations: map[*ir.Value]location{}}
	known := len(c.accesses)
	rewrite.Each(c.b, func(v *ir.Value) *ir.Value {
		if int(v.ID) >= known {
			return nil
		}
		if a := c.accesses[v.ID]; a != nil {
			a.at = t.locate(v.Args[0])
		}
		if !v.IsPointer() || v.Op == ir.OpAlloca {
			return nil
		}
		c.b.Insert(v)
		t.locations[v] = t.derive(v)
		return v
	})
	for _, phi := range t.phis {
		at := t.locations[phi]
		for i, a := range phi.Args {
			c.b.Block = phi.Block.Preds[i]
			from := t.locate(a)
			at.variable.Args[i], at.offset.Args[i] = from.variable, from.offset
		}
	}
}

func (t *tracer) locate(p *ir.Value) location {
	if v := t.variables.byRoot[p]; v != nil {
		return location{t.b.Word(v.number), t.startOf(v)}
	}
	if at, known := t.locations[p]; known {
		return at
	}
	// It is null, or a variable that no checked access reaches.
	return location{t.b.Word(0), t.b.Zero(ir.I64)}
}

func (t *tracer) derive(p *ir.Value) location {
	b := t.b
	switch p.Op {
	case ir.OpPtrAdd:
		from := t.locate(p.Args[0])
		return location{from.variable, b.Binary(ir.OpAdd, from.offset, p.Args[1])}
	case ir.OpSpaceCast:
		return t.locate(p.Args[0])
	case ir.OpSelect:
		return t.selectLocation(p.Args[0], t.locate(p.Args[1]), t.locate(p.Args[2]))
	case ir.OpPhi:
		t.phis = append(t.phis, p)
		return location{b.Op(ir.OpPhi, ir.I32, p.Args...), b.Op(ir.OpPhi, ir.I64, p.Args...)}
	case ir.OpIntToPtr:
		if bits := pointerWithin(p.Args[0], integerDepth); bits != nil {
			from := t.locate(bits.Args[0])
			return location{from.variable, b.Binary(ir.OpAdd, from.offset, b.Binary(ir.OpSub, p.Args[0], bits))}
		}
	default:
	}
	return t.search(p, t.variables.reachable[p.ID])
}

func (c *checker) selectLocation(condition *ir.Value, x, y location) location {
	return location{c.b.Select(condition, x.variable, y.variable), c.b.Select(condition, x.offset, y.offset)}
}

// search finds the variable that a pointer is in by its address. Of arguments that overlap, it takes the one that reaches furthest.
func (c *checker) search(p *ir.Value, among []*variable) location {
	b := c.b
	address := rewrite.ToBits(b, p)
	found, mostRoom := location{b.Word(0), address}, b.Zero(ir.I64)
	for _, v := range among {
		offset := b.Binary(ir.OpAdd, b.Binary(ir.OpSub, address, rewrite.ToBits(b, v.root)), c.startOf(v))
		size := c.sizeOf(v)
		room := b.Binary(ir.OpSub, size, offset)
		better := c.and(b.Binary(ir.OpULt, offset, size), b.Binary(ir.OpULt, mostRoom, room))
		found = c.selectLocation(better, location{b.Word(v.number), offset}, found)
		mostRoom = b.Select(better, room, mostRoom)
	}
	return found
}

// integerDepth is enough for rounding an address up and adding a few terms.
const integerDepth = 6

// pointerWithin returns the one conversion of a pointer that an integer was made from by adding and aligning, or nil.
func pointerWithin(x *ir.Value, depth int) *ir.Value {
	switch {
	case x.Op == ir.OpPtrToInt:
		return x
	case depth == 0:
		return nil
	case x.Op == ir.OpAdd && !involvesPointer(x.Args[0], depth):
		return pointerWithin(x.Args[1], depth-1)
	case (x.Op == ir.OpAdd || x.Op == ir.OpSub) && !involvesPointer(x.Args[1], depth):
		return pointerWithin(x.Args[0], depth-1)
	}
	if aligned, mask, ok := analysis.WithConstant(x, ir.OpAnd); ok && mask.Signed() < 0 {
		return pointerWithin(aligned, depth-1)
	}
	return nil
}

func involvesPointer(x *ir.Value, depth int) bool {
	inner := func(a *ir.Value) bool { return involvesPointer(a, depth-1) }
	return x.Op == ir.OpPtrToInt || depth > 0 && x.IsPure() && slices.ContainsFunc(x.Args, inner)
}
