package opt

import (
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// WordSwaps writes the reversal of a word's bytes in the form that drivers
// know as one instruction, however the program put it.
//
//	bitselect(rotate(x, 24), rotate(x, 8), 0x00ff00ff)    →   rotate(x & 0x00ff00ff, 24) | rotate(x, 8) & 0x00ff00ff
func WordSwaps(f *ir.Body) bool {
	mixes := make([]byteMix, f.NumValues())
	found := false
	f.Order()
	for v := range f.Values {
		mixes[v.ID] = mixOf(v, mixes)
		found = found || mixes[v.ID].sources == reversed
	}
	if !found {
		return false
	}
	b := ir.NewBuilder(f)
	rotate := func(x *ir.Value, n int64) *ir.Value {
		return rewrite.WordPairs{Builder: b}.Funnel(rewrite.Pair{Lo: x, Hi: x}, 32-n)
	}
	rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if mixes[v.ID].sources != reversed {
			return nil
		}
		const even = 0x00ff00ff
		x := mixes[v.ID].word.Resolve()
		return b.Binary(ir.OpOr, rotate(b.BinaryInt(ir.OpAnd, x, even), 24), b.BinaryInt(ir.OpAnd, rotate(x, 8), even))
	})
	rewrite.DeadCode(f)
	return true
}

// byteMix describes an integer of up to 32 bits whose every byte is the exclusive or of some bytes of one word.
type byteMix struct {
	word *ir.Value
	// sources has a byte for each byte of the integer, with a bit for each byte of word.
	sources uint32
}

const unmixed, reversed = 0x08040201, 0x01020408

func mixOf(v *ir.Value, mixes []byteMix) byteMix {
	if v.Type.Kind != ir.KindInt || v.Type.IsVector() || v.Type.Bits > 32 {
		return byteMix{}
	}
	if mix := combinedMix(v, mixes); mix.word != nil {
		mix.sources &= uint32(v.Type.Mask())
		return mix
	}
	if v.Type == ir.I32 {
		return byteMix{v, unmixed}
	}
	return byteMix{}
}

func combinedMix(v *ir.Value, mixes []byteMix) byteMix {
	if v.Op == ir.OpTrunc || v.Op == ir.OpZExt {
		return mixes[v.Args[0].ID]
	}
	if v.Op.Class() != ir.Bitwise && v.Op.Class() != ir.Shift {
		return byteMix{}
	}
	x, y, c := mixes[v.Args[0].ID], mixes[v.Args[1].ID], v.Args[1]
	switch {
	case v.Op == ir.OpShl && c.IsConst() && c.Int%8 == 0:
		return byteMix{x.word, x.sources << c.Int}
	case v.Op == ir.OpLShr && c.IsConst() && c.Int%8 == 0:
		return byteMix{x.word, x.sources >> c.Int}
	case v.Op == ir.OpAnd && c.IsConst() && uint32(c.Int) == fillBytes(uint32(c.Int)):
		return byteMix{x.word, x.sources & uint32(c.Int)}
	case x.word == y.word && (v.Op == ir.OpXor || v.Op == ir.OpOr && fillBytes(x.sources)&y.sources == 0):
		return byteMix{x.word, x.sources ^ y.sources}
	}
	return byteMix{}
}

// fillBytes sets all bits of each byte that has any.
func fillBytes(x uint32) (filled uint32) {
	for mask := uint32(0xff); mask != 0; mask <<= 8 {
		if x&mask != 0 {
			filled |= mask
		}
	}
	return filled
}
