package opt

import (
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// DotProducts finds the dot products of bytes that a program has written out, among the terms of any sum.
//
//	s + x.s0 * y.s0 + x.s1 * y.s1 + x.s2 * y.s2 + x.s3 * y.s3    →   s + dot(x, y)
func DotProducts(f *ir.Body) bool {
	mixes := findMixes(f)
	products := map[*ir.Value]byteProduct{}
	for v := range f.Values {
		if product, ok := byteProductOf(v, mixes); ok {
			products[v] = product
		}
	}
	if len(products) < 4 {
		return false
	}
	partial := partialSums(f)
	b := ir.NewBuilder(f)
	return rewrite.Each(b, func(v *ir.Value) *ir.Value {
		if !isWordSum(v) || partial[v.ID] {
			return nil
		}
		return sumOfDots(b, termsOf(v, partial), products)
	})
}

// byteProduct is the product of the bytes with one index in two words.
type byteProduct struct {
	factors [2]rewrite.Bytes
	index   int
}

func byteProductOf(v *ir.Value, mixes []byteMix) (byteProduct, bool) {
	if v.Op != ir.OpMul || v.Type != ir.I32 {
		return byteProduct{}, false
	}
	x, xIndex, xOK := extendedByte(v.Args[0], mixes)
	y, yIndex, yOK := extendedByte(v.Args[1], mixes)
	if !xOK || !yOK || xIndex != yIndex {
		return byteProduct{}, false
	}
	if x.Word.ID > y.Word.ID || x.Word == y.Word && x.Signed {
		x, y = y, x
	}
	return byteProduct{[2]rewrite.Bytes{x, y}, xIndex}, true
}

// extendedByte matches one byte of a word, with zeros or its sign above it.
func extendedByte(v *ir.Value, mixes []byteMix) (of rewrite.Bytes, index int, ok bool) {
	mix, signed := mixes[v.ID], false
	if v.Op == ir.OpSExt && v.Args[0].Type == ir.I8 {
		mix, signed = mixes[v.Args[0].ID], true
	} else if x, c, isShift := analysis.WithConstant(v, ir.OpAShr); isShift && c.Is(24) {
		mix, signed = byteMix{mixes[x.ID].word, mixes[x.ID].sources >> 24}, true
	}
	index, ok = mix.onlyByte()
	return rewrite.Bytes{Word: mix.word, Signed: signed}, index, ok
}

func isWordSum(v *ir.Value) bool { return v.Op == ir.OpAdd && v.Type == ir.I32 }

// partialSums marks, by ID, the sums whose only use is as a term of another in their block.
func partialSums(f *ir.Body) []bool {
	partial, used := make([]bool, f.NumValues()), make([]bool, f.NumValues())
	for _, block := range f.Blocks {
		for _, v := range block.Values {
			for _, a := range v.Args {
				isTerm := isWordSum(v) && isWordSum(a) && a.Block == block
				partial[a.ID] = isTerm && !used[a.ID]
				used[a.ID] = true
			}
		}
		if c := block.Control; c != nil {
			partial[c.ID], used[c.ID] = false, true
		}
	}
	return partial
}

func termsOf(sum *ir.Value, partial []bool) (terms []*ir.Value) {
	for work := []*ir.Value{sum.Args[1], sum.Args[0]}; len(work) > 0; {
		v := work[len(work)-1]
		work = work[:len(work)-1]
		if int(v.ID) < len(partial) && partial[v.ID] {
			work = append(work, v.Args[1], v.Args[0])
		} else {
			terms = append(terms, v)
		}
	}
	return terms
}

// sumOfDots returns the sum of the terms with each dot product among them as one, or nil if there is none.
func sumOfDots(b *ir.Builder, terms []*ir.Value, products map[*ir.Value]byteProduct) *ir.Value {
	// open has, for each pair of words, one more than the place of each byte's product.
	open := map[[2]rewrite.Bytes][4]int{}
	var dots [][2]rewrite.Bytes
	for i, term := range terms {
		product, ok := products[term]
		if !ok {
			continue
		}
		places := open[product.factors]
		places[product.index] = i + 1
		open[product.factors] = places
		if slices.Contains(places[:], 0) {
			continue
		}
		delete(open, product.factors)
		dots = append(dots, product.factors)
		for _, place := range places {
			terms[place-1] = nil
		}
	}
	if len(dots) == 0 {
		return nil
	}
	sum := b.Zero(ir.I32)
	for _, term := range terms {
		if term != nil {
			sum = b.Binary(ir.OpAdd, sum, term)
		}
	}
	for _, dot := range dots {
		x, y := dot[0], dot[1]
		x.Word, y.Word = x.Word.Resolve(), y.Word.Resolve()
		sum = b.Binary(ir.OpAdd, sum, rewrite.DotProduct(b, x, y))
	}
	return sum
}
