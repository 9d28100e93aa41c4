package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// PackedBytes keeps a vector of four bytes in the word that it came from. Lanes that are
// joined again give that word, and a loop that carries all four carries the word.
//
//	as_uint(as_uchar4(x))    →   x
func PackedBytes(f *ir.Body) bool {
	changed := packPhis(f)
	mixes := findMixes(f)
	for v := range f.Values {
		if mix := mixes[v.ID]; mix.sources == unmixed && mix.word != v {
			v.ReplaceWith(mix.word)
			changed = true
		}
	}
	f.Settle()
	return changed
}

func packPhis(f *ir.Body) (changed bool) {
	if !f.Contains(func(v *ir.Value) bool { return v.Op == ir.OpPhi && v.Type == ir.I8 }) {
		return false
	}
	loops := analysis.FindLoops(f)
	mixes := findMixes(f)
	for _, l := range loops.All {
		for _, quad := range byteQuads(l.Head, l.Head.PredIndex(l.Latch), mixes) {
			pack(f, l.Head, quad)
			changed = true
		}
	}
	f.Settle()
	return changed
}

// byteQuads returns the phis of a loop's head that get the four bytes of one word from the last iteration, in the order of those.
func byteQuads(head *ir.Block, backEdge int, mixes []byteMix) (quads [][4]*ir.Value) {
	byWord := map[*ir.Value][4]*ir.Value{}
	for _, phi := range head.Phis() {
		mix := mixes[phi.Args[backEdge].ID]
		index, ok := mix.onlyByte()
		if phi.Type != ir.I8 || !ok {
			continue
		}
		quad := byWord[mix.word]
		quad[index] = phi
		byWord[mix.word] = quad
		if !slices.Contains(quad[:], nil) {
			quads = append(quads, quad)
			delete(byWord, mix.word)
		}
	}
	return quads
}

// pack replaces four phis by the bytes of a new one.
func pack(f *ir.Body, block *ir.Block, quad [4]*ir.Value) {
	b := ir.NewBuilder(f)
	word := rewrite.NewPhi(f, block, ir.I32)
	for edge, pred := range block.Preds {
		b.Block = pred
		bytes := []*ir.Value{quad[0].Args[edge], quad[1].Args[edge], quad[2].Args[edge], quad[3].Args[edge]}
		word.Args = append(word.Args, rewrite.Repack(b, bytes, ir.I32)[0])
	}
	phis := len(block.Phis())
	rest := slices.Clone(block.Values[phis:])
	block.Values, b.Block = block.Values[:phis], block
	for i, lane := range rewrite.Repack(b, []*ir.Value{word}, ir.I8) {
		quad[i].ReplaceWith(lane)
	}
	block.Values = append(block.Values, rest...)
}
