package quirks

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/lower"
	"scoria/compiler/rewrite"
)

// Honeykrisp turns a long whose words are each a pair of 16-bit values into an instruction that it
// does not have. Almost any 64-bit arithmetic can end up as a join of two words, so it is the pairs
// that are avoided. The driver finds them in shifts, and makes them when it merges loads.

// JoinedShorts hides the count of each shift that may put a 16-bit value in the top of a word.
//
//	lo | hi << 16    →   lo | hi << 16 + (work_dim >> 2)
func JoinedShorts(k *lower.Kernel) bool {
	if !k.Body.Contains(func(v *ir.Value) bool { return v.Type.Bits == 16 }) {
		return false
	}
	h := hider{Kernel: k, b: rewrite.Folding(k.Body)}
	return rewrite.Each(h.b, func(v *ir.Value) *ir.Value {
		if x, count, ok := analysis.WithConstant(v, ir.OpShl); ok && count.Int%32 == 16 {
			return h.like(v, x, h.opaque(count.Type, count.Signed()))
		}
		return nil
	})
}

// ShortLoads marks the 16-bit loads from global memory that must read
// their whole word: those from a pointer that is also read in wider types.
func ShortLoads(k *lower.Kernel) bool {
	var shortLoads []*ir.Value
	readWide := map[*ir.Value]bool{}
	for v := range k.Body.Values {
		switch {
		case v.Op != ir.OpLoad || !v.IsDeviceAccess():
		case v.Type.Bits == 16:
			shortLoads = append(shortLoads, v)
		case v.Type.Bits > 16:
			readWide[analysis.RootOf(v.Args[0])] = true
		}
	}
	k.WholeWordLoads = map[*ir.Value]bool{}
	for _, v := range shortLoads {
		k.WholeWordLoads[v] = readWide[analysis.RootOf(v.Args[0])]
	}
	return false
}
