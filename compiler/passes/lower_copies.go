package passes

import (
	"scoria/compiler/ir"
	"scoria/internal/round"
)

// maxUnrolledPieces is how many loads and stores a copy may become before it is a loop.
const maxUnrolledPieces = 64

// lowerCopies turns copies and clearings into loads and stores.
//
//	copy p q 8 align 4    →   x = load q; y = load q+4; store p x; store p+4 y
func lowerCopies(u *unit) bool {
	return rewriteOps(u.f, func(b *ir.Builder, v *ir.Value) *ir.Value {
		size := int(v.Int)
		t := ir.Int(8 * min(int(v.Align), 4))
		if v.Align >= 16 {
			t = t.Vector(4)
		}
		done := 0
		if size/t.Size() > maxUnrolledPieces {
			done = size - size%t.Size()
			copyLoop(b, v, t, done)
		}
		var pieces []piece
		for done < size {
			for done+t.Size() > size {
				t = ir.Int(8 * min(t.Size()/2, 4))
			}
			pieces = append(pieces, piece{done, t})
			done += t.Size()
		}
		emitPieces(b, v, v.Args, pieces)
		return dropped
	}, ir.OpCopy, ir.OpZero)
}

func copyLoop(b *ir.Builder, v *ir.Value, t ir.Type, size int) {
	step := duplicate(b.Body, v, ir.Void)
	step.Align = uint32(t.Size())
	repeat(b, b.Zero(ir.I32), func(i *ir.Value) (next, again *ir.Value) {
		offset := b.BinaryInt(ir.OpMul, b.Resize(i, ir.I64, false), int64(t.Size()))
		var pointers []*ir.Value
		for _, p := range v.Args {
			pointers = append(pointers, b.PtrAdd(p, offset))
		}
		emitPieces(b, step, pointers, []piece{{0, t}})
		next = b.BinaryInt(ir.OpAdd, i, 1)
		return next, b.BinaryInt(ir.OpULt, next, int64(size/t.Size()))
	})
}

// emitPieces does the work of bulk, a copy or a clearing, on pieces at pointers.
// All loads come first, so that they can be in flight together.
func emitPieces(b *ir.Builder, bulk *ir.Value, pointers []*ir.Value, pieces []piece) {
	values := make([]*ir.Value, len(pieces))
	for i, p := range pieces {
		if bulk.Op == ir.OpZero {
			values[i] = b.Zero(p.t)
		} else {
			values[i] = loadLike(b, bulk, p.t, b.Offset(pointers[1], p.offset), round.AlignmentAt(int(bulk.Align), p.offset))
		}
	}
	for i, p := range pieces {
		storeLike(b, bulk, b.Offset(pointers[0], p.offset), values[i], round.AlignmentAt(int(bulk.Align), p.offset))
	}
}

// loadLike is a load with the flags and the array of the access that it replaces.
func loadLike(b *ir.Builder, like *ir.Value, t ir.Type, p *ir.Value, align int) *ir.Value {
	v := b.NewValue(ir.OpLoad, t, p)
	v.Flags, v.Aux, v.Align = like.Flags, like.Aux, uint32(align)
	return b.Insert(v)
}

// storeLike is a store with the flags and the array of the access that it replaces.
func storeLike(b *ir.Builder, like, p, x *ir.Value, align int) {
	v := b.NewValue(ir.OpStore, ir.Void, p, x)
	v.Flags, v.Aux, v.Align = like.Flags, like.Aux, uint32(align)
	b.Insert(v)
}
