package lower

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
)

// part names an I32 that stands for some of a traced pointer: its offset in its
// buffer, in units of 1<<part bytes, or else the number of that buffer.
type part uint8

// The parts between inBytes and bufferNumber are the units up to analysis.MaxAccessSize.
const (
	inBytes      part = 0
	inWords      part = 2
	bufferNumber part = 5
)

type pointerPart struct {
	pointer *ir.Value
	part    part
}

// pointerParts computes the parts of pointers, each beside its pointer. An offset is kept in the unit of
// its accesses throughout, as a shader's index is, since a driver cannot cancel a division against a phi.
type pointerParts struct {
	// b does not fold, which could replace a pointer that has been traced.
	b      *ir.Builder
	traces *pointerTraces
	wanted []uint8 // by the ID of a pointer, a bit for each part
	values map[pointerPart]*ir.Value
	// phis have parts whose arguments are still pointers.
	phis []pointerPart
}

func newPointerParts(f *ir.Body, traces *pointerTraces) *pointerParts {
	return &pointerParts{b: ir.NewBuilder(f), traces: traces, wanted: make([]uint8, f.NumValues()), values: map[pointerPart]*ir.Value{}}
}

// want asks for a part of p, and so for that of the pointers that p is derived from.
func (s *pointerParts) want(p *ir.Value, which part) {
	for work := []*ir.Value{p}; len(work) > 0; work = work[1:] {
		if next := work[0]; mayReachDevice(next) && analysis.DerivesPointer(next) && s.wanted[next.ID]>>which&1 == 0 {
			s.wanted[next.ID] |= 1 << which
			work = append(work, next.Args...)
		}
	}
}

// define computes the parts that are wanted of v. Its arguments' are there, unless it is a phi.
func (s *pointerParts) define(v *ir.Value) {
	for which := range bufferNumber + 1 {
		if s.wanted[v.ID]>>which&1 != 0 {
			s.values[pointerPart{v, which}] = s.compute(v, which)
		}
	}
}

func (s *pointerParts) compute(p *ir.Value, which part) *ir.Value {
	switch {
	case p.Op == ir.OpPhi:
		s.phis = append(s.phis, pointerPart{p, which})
		return s.b.Op(ir.OpPhi, ir.I32, slices.Clone(p.Args)...)
	case p.Op == ir.OpSelect:
		return s.b.Select(p.Args[0], s.get(p.Args[1], which), s.get(p.Args[2], which))
	case p.Op == ir.OpPtrAdd && which != bufferNumber:
		step := exactDivider{s.b, int64(which)}.quotient(p.Args[1], divideDepth)
		return s.b.Binary(ir.OpAdd, s.get(p.Args[0], which), step)
	}
	return s.get(p.Args[0], which)
}

// get returns a part that has been defined. Those of a pointer that is in no buffer are zero.
func (s *pointerParts) get(p *ir.Value, which part) *ir.Value {
	if value := s.values[pointerPart{p, which}]; value != nil {
		return value
	}
	root := s.traces.roots[p]
	if which == bufferNumber {
		return s.b.Word(root.buffer)
	}
	return s.b.Word(root.offset >> which)
}

func (s *pointerParts) completePhis() {
	for _, pending := range s.phis {
		phi := s.values[pending]
		for i, a := range phi.Args {
			phi.Args[i] = s.get(a, pending.part)
		}
	}
}
