package opt

import (
	"math/bits"

	"scoria/compiler/ir"
)

// byteMix describes an integer of up to 32 bits whose every byte is the exclusive or of some bytes of one word.
type byteMix struct {
	word *ir.Value
	// sources has a byte for each byte of the integer, with a bit for each byte of word.
	sources uint32
}

const unmixed, reversed = 0x08040201, 0x01020408

// findMixes returns the mix of each value, by its ID.
func findMixes(f *ir.Body) []byteMix {
	mixes := make([]byteMix, f.NumValues())
	f.Order()
	for v := range f.Values {
		mixes[v.ID] = mixOf(v, mixes)
	}
	return mixes
}

// onlyByte reports which byte of its word m is, if it is one and has no other bits.
func (m byteMix) onlyByte() (index int, ok bool) {
	return bits.TrailingZeros32(m.sources), m.word != nil && m.sources < 1<<4 && bits.OnesCount32(m.sources) == 1
}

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
