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
	mixes := findMixes(f)
	if !f.Contains(func(v *ir.Value) bool { return mixes[v.ID].sources == reversed }) {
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
