package lower

import (
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// maxUnrolledPieces is how many loads and stores a copy may become before it is a loop.
const maxUnrolledPieces = 64

// Copies turns copies and clearings into loads and stores.
//
//	copy p q 8 align 4    →   x = load q; y = load q+4; store p x; store p+4 y
func Copies(f *ir.Body) bool {
	return rewrite.Ops(f, func(b *ir.Builder, v *ir.Value) *ir.Value {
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
		var pieces []rewrite.Piece
		for done < size {
			for done+t.Size() > size {
				t = ir.Int(8 * min(t.Size()/2, 4))
			}
			pieces = append(pieces, rewrite.Piece{Offset: done, Type: t})
			done += t.Size()
		}
		rewrite.EmitPieces(b, v, v.Args, pieces)
		return rewrite.Dropped
	}, ir.OpCopy, ir.OpZero)
}

func copyLoop(b *ir.Builder, v *ir.Value, t ir.Type, size int) {
	step := rewrite.Duplicate(b.Body, v, ir.Void)
	step.Align = uint32(t.Size())
	rewrite.Repeat(b, b.Zero(ir.I32), func(i *ir.Value) (next, again *ir.Value) {
		offset := b.BinaryInt(ir.OpMul, b.ResizeUnsigned(i, ir.I64), int64(t.Size()))
		var pointers []*ir.Value
		for _, p := range v.Args {
			pointers = append(pointers, b.PtrAdd(p, offset))
		}
		rewrite.EmitPieces(b, step, pointers, []rewrite.Piece{{Type: t}})
		next = b.BinaryInt(ir.OpAdd, i, 1)
		return next, b.BinaryInt(ir.OpULt, next, int64(size/t.Size()))
	})
}
