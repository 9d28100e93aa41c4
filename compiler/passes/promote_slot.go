package passes

import (
	"cmp"
	"slices"

	"scoria/compiler/ir"
)

// slot is an alloca that is being promoted. Its bytes are divided into cells,
// one register each. Reads outside it give zero, and writes there are lost.
type slot struct {
	size     int
	accesses []piece       // each distinct offset and type
	types    map[int][]int // offset → indices into accesses
	cells    []cell        // in order of offset
}

// piece is a scalar or vector at an offset.
type piece struct {
	offset int
	t      ir.Type
}

func (p piece) end() int { return p.offset + p.t.Size() }

type cell struct {
	piece
	register *ir.Register
}

func (s *slot) note(offset int, t ir.Type) {
	access := piece{offset, t}
	if offset < 0 || access.end() > s.size || slices.ContainsFunc(s.types[offset], func(i int) bool { return s.accesses[i] == access }) {
		return
	}
	if s.types == nil {
		s.types = map[int][]int{}
	}
	s.types[offset] = append(s.types[offset], len(s.accesses))
	s.accesses = append(s.accesses, access)
}

// typeAt returns the type of the first access at offset, or Void.
func (s *slot) typeAt(offset int) ir.Type {
	if found := s.types[offset]; len(found) > 0 {
		return s.accesses[found[0]].t
	}
	return ir.Void
}

// preference ranks the types that compete for bytes. Pointers win, since one
// that is split can no longer be traced; then come words, the GPU's own size.
func preference(t ir.Type) int {
	switch {
	case t.Kind >= ir.KindPointer:
		return 0
	case t.Bits == 32:
		return 1
	}
	return 100 - int(t.Bits)
}

// carve makes cells that cover every access.
func (s *slot) carve(regs *registers) {
	slices.SortStableFunc(s.accesses, func(a, b piece) int { return preference(a.t) - preference(b.t) })
	taken := make([]bool, s.size)
	claim := func(p piece) {
		if slices.Contains(taken[p.offset:p.end()], true) {
			return
		}
		for i := p.offset; i < p.end(); i++ {
			taken[i] = true
		}
		s.cells = append(s.cells, cell{p, regs.add(p.t)})
	}
	for _, access := range s.accesses {
		claim(access)
	}
	for _, access := range s.accesses {
		for _, t := range [...]ir.Type{ir.I32, ir.I8} {
			for at := access.offset; at+t.Size() <= access.end(); at += t.Size() {
				claim(piece{at, t})
			}
		}
	}
	slices.SortFunc(s.cells, func(a, b cell) int { return a.offset - b.offset })
}

// overlapping returns the cells that hold any byte of p.
func (s *slot) overlapping(p piece) []cell {
	first, _ := slices.BinarySearchFunc(s.cells, p.offset+1, func(c cell, at int) int { return cmp.Compare(c.end(), at) })
	last := first
	for last < len(s.cells) && s.cells[last].offset < p.end() {
		last++
	}
	return s.cells[first:last]
}

func (s *slot) read(b *ir.Builder, offset int, t ir.Type) *ir.Value {
	var bits *ir.Value
	for _, c := range s.overlapping(piece{offset, t}) {
		v := b.Insert(newGet(b.Body, c.register))
		if c.offset == offset && c.t.Bits == t.Bits {
			return reinterpret(b, v, t)
		}
		if v = shiftBytes(b, v, c.offset-offset, t.AsInt()); bits != nil {
			v = b.Binary(ir.OpOr, bits, v)
		}
		bits = v
	}
	if bits == nil {
		return b.Zero(t)
	}
	return reinterpret(b, bits, t)
}

func (s *slot) write(b *ir.Builder, offset int, v *ir.Value) {
	written := piece{offset, v.Type}
	for _, c := range s.overlapping(written) {
		part := v
		if c.offset != offset || c.t.Bits != v.Type.Bits {
			part = shiftBytes(b, v, offset-c.offset, c.t.AsInt())
		}
		changed := bitRange(8*max(offset-c.offset, 0), 8*min(written.end()-c.offset, c.t.Size()))
		if changed != c.t.Mask() {
			old := toBits(b, b.Insert(newGet(b.Body, c.register)))
			part = b.Binary(ir.OpOr, b.Binary(ir.OpAnd, old, b.Const(old.Type, ^changed)), part)
		}
		b.Insert(newSet(b.Body, c.register, reinterpret(b, part, c.t)))
	}
}
