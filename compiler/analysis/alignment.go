package analysis

import (
	"math/bits"
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// ProvenAlignment returns a power of two that p is known to be a multiple of, up to MaxAccessSize.
func ProvenAlignment(p *ir.Value, paramAlignment int) int {
	s := termSearch{paramAlignment: paramAlignment, zeros: bits.TrailingZeros(MaxAccessSize)}
	s.visit(p, 0)
	return 1 << s.zeros
}

// termSearch goes through all that an address may be a sum of, whichever way choices and loops go.
// A sum has as many low zeros as each of its terms, so a term that comes round again adds nothing.
type termSearch struct {
	paramAlignment int
	// zeros is the fewest that a term has had.
	zeros int
	seen  [maxTerms]term
	count int
}

// maxTerms keeps the search linear.
const maxTerms = 48

// A term is a value that is shifted left.
type term struct {
	*ir.Value
	shift int
}

func (s *termSearch) visit(v *ir.Value, shift int) {
	v = v.Resolve()
	covers := func(t term) bool { return t.Value == v && t.shift <= shift }
	if shift >= s.zeros || slices.ContainsFunc(s.seen[:s.count], covers) {
		return
	}
	parts, more := partsOf(v)
	if parts == nil || s.count == maxTerms {
		s.zeros = min(s.zeros, shift+s.zerosOf(v))
		return
	}
	s.seen[s.count] = term{v, shift}
	s.count++
	for _, part := range parts {
		s.visit(part, shift+more)
	}
}

// partsOf returns the terms that v is made of, if any, and by how much it shifts them.
func partsOf(v *ir.Value) (parts []*ir.Value, shift int) {
	switch v.Op {
	case ir.OpPtrAdd, ir.OpAdd, ir.OpSub, ir.OpPhi, ir.OpZExt, ir.OpSExt, ir.OpTrunc:
		return v.Args, 0
	case ir.OpSelect:
		return v.Args[1:], 0
	case ir.OpMul:
		// The factor that is known to be the more even is taken for a constant.
		x, y := lowZeros(v.Args[0].Resolve()), lowZeros(v.Args[1].Resolve())
		if x > y {
			return v.Args[1:], x
		}
		return v.Args[:1], y
	case ir.OpShl:
		if count := v.Args[1]; count.IsConst() && count.Int < uint64(v.Type.Bits) {
			return v.Args[:1], int(count.Int)
		}
	default:
	}
	return nil, 0
}

func lowZeros(v *ir.Value) int { return bits.TrailingZeros64(NonzeroBits(v)) }

func (s *termSearch) zerosOf(v *ir.Value) int {
	switch {
	case v.Type.Kind != ir.KindPointer:
		return lowZeros(v)
	case v.Op == ir.OpGlobal:
		return bits.TrailingZeros(layout.PointerAlignment)
	case v.Op == ir.OpParam:
		return bits.TrailingZeros(uint(s.paramAlignment))
	}
	return 0
}
