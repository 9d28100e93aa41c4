package lower

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
	"scoria/internal/round"
)

// Split leaves only loads and stores that Vulkan allows and drivers do
// well: of numbers, aligned to their whole size, with at most four lanes of 32
// bits or more.
//
//	v = load i32 p align 2    →   v = load i16 p | load i16 p+2 << 16
//	v = load i8x4 p align 4   →   the bytes of load i32 p
func Split(k *Kernel) bool {
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		t, align := v.AccessType(), int(v.Align)
		if t.Kind == ir.KindImage {
			ir.FailAt(v, "an image is kept in memory")
		}
		unit := k.accessUnit(t, align)
		pieces := accessPieces(unit, t.Size(), align)
		if len(pieces) == 1 && pieces[0].Type == t {
			return nil
		}
		if v.Op == ir.OpLoad {
			var units []*ir.Value
			for _, p := range pieces {
				units = append(units, b.Lanes(rewrite.LoadLike(b, v, p.Type, b.Offset(v.Args[0], p.Offset), round.AlignmentAt(align, p.Offset)))...)
			}
			return b.Construct(rewrite.Repack(b, units, t.Scalar())...)
		}
		units := rewrite.Repack(b, b.Lanes(v.Args[1]), unit)
		for _, p := range pieces {
			rewrite.StoreLike(b, v, b.Offset(v.Args[0], p.Offset), b.Construct(units[:p.Type.Lanes]...), round.AlignmentAt(align, p.Offset))
			units = units[p.Type.Lanes:]
		}
		return rewrite.Dropped
	}, ir.OpLoad, ir.OpStore)
}

// accessUnit returns the scalar type in which to move a t.
func (k *Kernel) accessUnit(t ir.Type, align int) ir.Type {
	switch size := t.ElemSize(); {
	case size < 4:
		return ir.Int(8 * min(round.AlignmentAt(align, t.Size()), 4))
	case align < size:
		return ir.Int(8 * align)
	case t.Kind == ir.KindFloat:
		return t.Scalar()
	case size == 8 && !k.Target.Int64:
		return ir.I32
	}
	return t.Scalar().AsInt()
}

func accessPieces(unit ir.Type, size, align int) []rewrite.Piece {
	var pieces []rewrite.Piece
	for offset := 0; offset < size; {
		p := rewrite.Piece{Offset: offset, Type: unit}
		if unit.Size() >= 4 {
			p.Type = unit.Vector(min(round.AlignmentAt(align, offset), analysis.MaxAccessSize, size-offset) / unit.Size())
		}
		pieces = append(pieces, p)
		offset = p.End()
	}
	return pieces
}
