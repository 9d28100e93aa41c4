package lower

import (
	"encoding/binary"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/internal/round"
)

// segment lays out variables in one buffer.
type segment struct {
	module  *ir.Module
	offsets map[*ir.Global]int
	placed  []*ir.Global
	size    int
}

func newSegment(module *ir.Module) *segment {
	return &segment{module: module, offsets: map[*ir.Global]int{}}
}

// place returns g's offset, adding g and all that its value points at if they are new.
func (s *segment) place(g *ir.Global) int {
	for work := []*ir.Global{g}; len(work) > 0; work = work[1:] {
		next := work[0]
		if _, ok := s.offsets[next]; ok {
			continue
		}
		s.size = round.Up(s.size, max(next.Align, layout.PointerAlignment))
		s.offsets[next] = s.size
		s.size += max(next.Size, 1)
		s.placed = append(s.placed, next)
		for _, ref := range next.Refs {
			if target := s.module.Variable(ref.Target); target != nil {
				work = append(work, target)
			}
		}
	}
	return s.offsets[g]
}

// data returns the buffer's content, or nil if it is empty or beyond MaxDataSize.
func (s *segment) data() *layout.Data {
	if s.size == 0 || s.size > MaxDataSize {
		return nil
	}
	// Narrow loads may read the whole word that they are in.
	data := &layout.Data{Bytes: make([]byte, round.Up(s.size, 4))}
	for _, g := range s.placed {
		start := s.offsets[g]
		copy(data.Bytes[start:start+g.Size], g.Init)
		for _, ref := range g.Refs {
			target := int64(s.offsets[s.module.Variable(ref.Target)]) + ref.Addend
			binary.LittleEndian.PutUint64(data.Bytes[start+ref.Offset:], uint64(target))
			data.Relocations = append(data.Relocations, uint32(start+ref.Offset))
		}
	}
	return data
}
