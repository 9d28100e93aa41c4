package rewrite

import (
	"scoria/compiler/ir"
	"scoria/internal/round"
)

// EmitPieces does the work of bulk, a copy or a clearing, on pieces at pointers.
// All loads come first, so that they can be in flight together.
func EmitPieces(b *ir.Builder, bulk *ir.Value, pointers []*ir.Value, pieces []Piece) {
	values := make([]*ir.Value, len(pieces))
	for i, p := range pieces {
		if bulk.Op == ir.OpZero {
			values[i] = b.Zero(p.Type)
		} else {
			values[i] = LoadLike(b, bulk, p.Type, b.Offset(pointers[1], p.Offset), round.AlignmentAt(int(bulk.Align), p.Offset))
		}
	}
	for i, p := range pieces {
		StoreLike(b, bulk, b.Offset(pointers[0], p.Offset), values[i], round.AlignmentAt(int(bulk.Align), p.Offset))
	}
}

// LoadLike is a load with the flags and the array of the access that it replaces.
func LoadLike(b *ir.Builder, like *ir.Value, t ir.Type, p *ir.Value, align int) *ir.Value {
	v := b.NewValue(ir.OpLoad, t, p)
	v.Flags, v.Aux, v.Align = like.Flags, like.Aux, uint32(align)
	return b.Insert(v)
}

// StoreLike is a store with the flags and the array of the access that it replaces.
func StoreLike(b *ir.Builder, like, p, x *ir.Value, align int) {
	v := b.NewValue(ir.OpStore, ir.Void, p, x)
	v.Flags, v.Aux, v.Align = like.Flags, like.Aux, uint32(align)
	b.Insert(v)
}

// Piece is a scalar or vector at an offset.
type Piece struct {
	Offset int
	Type   ir.Type
}

// End returns the offset after p.
func (p Piece) End() int { return p.Offset + p.Type.Size() }
