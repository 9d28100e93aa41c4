package opt

import (
	"cmp"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// slot is an alloca that is being promoted. Its bytes are divided into cells,
// one register each. Reads outside it give zero, and writes there are lost.
type slot struct {
	size     int
	accesses []rewrite.Piece // each distinct offset and type
	types    map[int][]int   // offset → indices into accesses
	cells    []cell          // in order of offset
}

type cell struct {
	rewrite.Piece
	register *ir.Register
}

func (s *slot) note(offset int, t ir.Type) {
	access := rewrite.Piece{Offset: offset, Type: t}
	if offset < 0 || access.End() > s.size || slices.ContainsFunc(s.types[offset], func(i int) bool { return s.accesses[i] == access }) {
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
		return s.accesses[found[0]].Type
	}
	return ir.Void
}

// preference ranks the types that compete for bytes. Pointers win, since one
// that is split can no longer be traced; then come words, the GPU's own size.
func preference(t ir.Type) int {
	switch {
	case t.IsHandle():
		return 0
	case t.Bits == 32:
		return 1
	}
	return 100 - int(t.Bits)
}

// carve makes cells that cover every access.
func (s *slot) carve(regs *rewrite.Registers) {
	slices.SortStableFunc(s.accesses, func(a, b rewrite.Piece) int { return preference(a.Type) - preference(b.Type) })
	taken := make([]bool, s.size)
	claim := func(p rewrite.Piece) {
		if slices.Contains(taken[p.Offset:p.End()], true) {
			return
		}
		for i := p.Offset; i < p.End(); i++ {
			taken[i] = true
		}
		s.cells = append(s.cells, cell{p, regs.Add(p.Type)})
	}
	for _, access := range s.accesses {
		claim(access)
	}
	for _, access := range s.accesses {
		for _, t := range [...]ir.Type{ir.I32, ir.I8} {
			for at := access.Offset; at+t.Size() <= access.End(); at += t.Size() {
				claim(rewrite.Piece{Offset: at, Type: t})
			}
		}
	}
	slices.SortFunc(s.cells, func(a, b cell) int { return a.Offset - b.Offset })
}

// overlapping returns the cells that hold any byte of p.
func (s *slot) overlapping(p rewrite.Piece) []cell {
	first, _ := slices.BinarySearchFunc(s.cells, p.Offset+1, func(c cell, at int) int { return cmp.Compare(c.End(), at) })
	last := first
	for last < len(s.cells) && s.cells[last].Offset < p.End() {
		last++
	}
	return s.cells[first:last]
}

func (s *slot) read(b *ir.Builder, offset int, t ir.Type) *ir.Value {
	var bits *ir.Value
	for _, c := range s.overlapping(rewrite.Piece{Offset: offset, Type: t}) {
		v := b.Insert(rewrite.NewGet(b.Body, c.register))
		if c.Offset == offset && c.Type.Bits == t.Bits {
			return rewrite.Reinterpret(b, v, t)
		}
		if v = rewrite.ShiftBytes(b, v, c.Offset-offset, t.AsInt()); bits != nil {
			v = b.Binary(ir.OpOr, bits, v)
		}
		bits = v
	}
	if bits == nil {
		return b.Zero(t)
	}
	return rewrite.Reinterpret(b, bits, t)
}

func (s *slot) write(b *ir.Builder, offset int, v *ir.Value) {
	written := rewrite.Piece{Offset: offset, Type: v.Type}
	for _, c := range s.overlapping(written) {
		part := v
		if c.Offset != offset || c.Type.Bits != v.Type.Bits {
			part = rewrite.ShiftBytes(b, v, offset-c.Offset, c.Type.AsInt())
		}
		changed := analysis.BitRange(8*max(offset-c.Offset, 0), 8*min(written.End()-c.Offset, c.Type.Size()))
		if changed != c.Type.Mask() {
			old := rewrite.ToBits(b, b.Insert(rewrite.NewGet(b.Body, c.register)))
			part = b.Binary(ir.OpOr, b.Binary(ir.OpAnd, old, b.Const(old.Type, ^changed)), part)
		}
		b.Insert(rewrite.NewSet(b.Body, c.register, rewrite.Reinterpret(b, part, c.Type)))
	}
}
