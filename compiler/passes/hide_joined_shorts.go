package passes

import "scoria/compiler/ir"

// Honeykrisp turns a long whose words are each a pair of 16-bit values into an instruction that it
// does not have. Almost any 64-bit arithmetic can end up as a join of two words, so it is the pairs
// that are avoided. The driver finds them in shifts, and makes them when it merges loads.

// hideJoinedShorts hides the count of each shift that may put a 16-bit value in the top of a word.
//
//	lo | hi << 16    →   lo | hi << 16 + (work_dim >> 2)
func hideJoinedShorts(u *unit) bool {
	if !u.target.FaultyJoinedShorts || !contains(u.f, func(v *ir.Value) bool { return v.Type.Bits == 16 }) {
		return false
	}
	h := hider{unit: u, b: foldingBuilder(u.f)}
	return rewrite(h.b, func(v *ir.Value) *ir.Value {
		if x, count, ok := withConstant(v, ir.OpShl); ok && count.Int%32 == 16 {
			return h.like(v, x, h.opaque(count.Type, count.Signed()))
		}
		return nil
	})
}

// shortLoadsToWiden returns the 16-bit loads from global memory that must read
// their whole word: those from a pointer that is also read in wider types.
func (u *unit) shortLoadsToWiden() map[*ir.Value]bool {
	if !u.target.FaultyJoinedShorts {
		return nil
	}
	var shortLoads []*ir.Value
	readWide := map[*ir.Value]bool{}
	for v := range u.f.Values {
		switch {
		case v.Op != ir.OpLoad || !isDeviceAccess(v):
		case v.Type.Bits == 16:
			shortLoads = append(shortLoads, v)
		case v.Type.Bits > 16:
			readWide[rootOf(v.Args[0])] = true
		}
	}
	widened := map[*ir.Value]bool{}
	for _, v := range shortLoads {
		widened[v] = readWide[rootOf(v.Args[0])]
	}
	return widened
}
