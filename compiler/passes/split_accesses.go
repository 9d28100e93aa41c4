package passes

import (
	"scoria/compiler/ir"
	"scoria/internal/round"
)

// splitAccesses leaves only loads and stores that Vulkan allows and drivers do
// well: of numbers, aligned to their whole size, with at most four lanes of 32
// bits or more.
//
//	v = load i32 p align 2    →   v = load i16 p | load i16 p+2 << 16
//	v = load i8x4 p align 4   →   the bytes of load i32 p
func splitAccesses(u *unit) bool {
	return rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		t, align := accessType(v), int(v.Align)
		if t.Kind == ir.KindImage {
			failAt(v, "an image is kept in memory")
		}
		unit := u.accessUnit(t, align)
		pieces := accessPieces(unit, t.Size(), align)
		if len(pieces) == 1 && pieces[0].t == t {
			return nil
		}
		if v.Op == ir.OpLoad {
			var units []*ir.Value
			for _, p := range pieces {
				units = append(units, b.Lanes(loadLike(b, v, p.t, b.Offset(v.Args[0], p.offset), round.AlignmentAt(align, p.offset)))...)
			}
			return b.Construct(repack(b, units, t.Scalar())...)
		}
		units := repack(b, b.Lanes(v.Args[1]), unit)
		for _, p := range pieces {
			storeLike(b, v, b.Offset(v.Args[0], p.offset), b.Construct(units[:p.t.Lanes]...), round.AlignmentAt(align, p.offset))
			units = units[p.t.Lanes:]
		}
		return dropped
	}, ir.OpLoad, ir.OpStore)
}

// accessUnit returns the scalar type in which to move a t.
func (u *unit) accessUnit(t ir.Type, align int) ir.Type {
	switch size := t.ElemSize(); {
	case size < 4:
		return ir.Int(8 * min(round.AlignmentAt(align, t.Size()), 4))
	case align < size:
		return ir.Int(8 * align)
	case t.Kind == ir.KindFloat:
		return t.Scalar()
	case size == 8 && !u.target.Int64:
		return ir.I32
	}
	return t.Scalar().AsInt()
}

func accessPieces(unit ir.Type, size, align int) []piece {
	var pieces []piece
	for offset := 0; offset < size; {
		p := piece{offset, unit}
		if unit.Size() >= 4 {
			p.t = unit.Vector(min(round.AlignmentAt(align, offset), maxAccessSize, size-offset) / unit.Size())
		}
		pieces = append(pieces, p)
		offset = p.end()
	}
	return pieces
}
