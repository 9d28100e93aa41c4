package analysis

import (
	"math/bits"
	"slices"

	"scoria/compiler/ir"
)

// HasOneBit reports whether an integer has at most one bit set, as the stride of a reduction has. The body's phis must be complete.
func HasOneBit(v *ir.Value) bool { return new(bitSearch).holds(v, false) }

// bitSearch has the claims that are being proved or have been. One that comes round again holds by induction.
type bitSearch []bitClaim

type bitClaim struct {
	*ir.Value
	// positive adds that the bit is not the sign.
	positive bool
}

func (s *bitSearch) holds(v *ir.Value, positive bool) bool {
	const maxClaims = 16
	if v = v.Resolve(); v.IsConst() {
		return bits.OnesCount64(v.Int) <= 1 && (!positive || v.Signed() >= 0)
	}
	if slices.Contains(*s, bitClaim{v, positive}) {
		return true
	}
	if len(*s) == maxClaims {
		return false
	}
	*s = append(*s, bitClaim{v, positive})
	all := func(args []*ir.Value, positive bool) bool {
		return !slices.ContainsFunc(args, func(a *ir.Value) bool { return !s.holds(a, positive) })
	}
	keepsSign := !positive || v.Flags&ir.NoSignedWrap != 0
	switch v.Op {
	case ir.OpPhi:
		return all(v.Args, positive)
	case ir.OpSelect:
		return all(v.Args[1:], positive)
	case ir.OpShl:
		return keepsSign && s.holds(v.Args[0], positive)
	case ir.OpLShr:
		return s.holds(v.Args[0], positive)
	case ir.OpZExt:
		return s.holds(v.Args[0], false)
	case ir.OpSExt, ir.OpAShr:
		return s.holds(v.Args[0], true)
	case ir.OpSDiv:
		return v.Args[1].IsConst() && !v.Args[1].Is(0) && all(v.Args, true)
	default:
		return false
	}
}
