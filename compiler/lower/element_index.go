package lower

import (
	"math"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/rewrite"
)

// pointerPath is a pointer as a start and the 64-bit byte offsets that were added to it.
type pointerPath struct {
	start *ir.Value
	steps []*ir.Value
}

// maxSteps bounds the work on a long chain of pointers, and divideDepth that on one offset.
const maxSteps, divideDepth = 16, 8

// pathOf takes a long chain for its own start, since only the whole of it need be in bounds.
func pathOf(p *ir.Value) pointerPath {
	path := pointerPath{start: p}
	for ; path.start.Op == ir.OpPtrAdd; path.start = path.start.Args[0] {
		if len(path.steps) == maxSteps {
			return pointerPath{start: p}
		}
		path.steps = append(path.steps, path.start.Args[1])
	}
	return path
}

// elementIndex returns the element, of an arena at a base, that a lowered address is in. It divides each step before
// cutting it to 32 bits: that undoes the multiplication that made it, and a step alone may be far out of bounds.
func elementIndex(b *ir.Builder, address *ir.Value, path pointerPath, base int, elem ir.Type) *ir.Value {
	d := exactDivider{b, rewrite.Log2(elem.Size())}
	if d.shift == 0 || slices.ContainsFunc(path.steps, func(step *ir.Value) bool { return !d.divides(step.Resolve()) }) {
		path = pointerPath{start: address}
	}
	index := b.BinaryInt(ir.OpAShr, b.BinaryInt(ir.OpAdd, path.start.Resolve(), int64(-base)), d.shift)
	for _, step := range slices.Backward(path.steps) {
		index = b.Binary(ir.OpAdd, index, d.quotient(step.Resolve(), divideDepth))
	}
	return index
}

// exactDivider divides multiples of 1<<shift by that.
type exactDivider struct {
	*ir.Builder
	shift int64
}

func (d exactDivider) divides(v *ir.Value) bool { return analysis.NonzeroBits(v)&(1<<d.shift-1) == 0 }

// quotient takes v for signed, and returns the low word of the result.
func (d exactDivider) quotient(v *ir.Value, depth int) *ir.Value {
	word := func(x *ir.Value) *ir.Value { return d.Resize(x, ir.I32, true) }
	// What 64 bits lose by wrapping round is far above the low word of the quotient.
	exact := v.Type == ir.I64 || v.Flags&ir.NoSignedWrap != 0
	switch {
	case depth == 0:
	case v.Op == ir.OpSExt:
		return d.quotient(v.Args[0], depth-1)
	case exact && (v.Op == ir.OpAdd || v.Op == ir.OpSub) && (d.divides(v.Args[0]) || d.divides(v.Args[1])):
		return d.Binary(v.Op, d.quotient(v.Args[0], depth-1), d.quotient(v.Args[1], depth-1))
	case exact && v.Op == ir.OpMul && v.Args[1].IsConst() && d.divides(v.Args[1]):
		return d.BinaryInt(ir.OpMul, word(v.Args[0]), v.Args[1].Signed()>>d.shift)
	case exact && v.Op == ir.OpShl && v.Args[1].IsConst() && v.Args[1].Signed() >= d.shift:
		return d.BinaryInt(ir.OpMul, word(v.Args[0]), 1<<(v.Args[1].Int-uint64(d.shift)))
	}
	switch {
	case v.Type != ir.I64:
		return d.BinaryInt(ir.OpAShr, word(v), d.shift)
	case analysis.NonzeroBits(v) <= math.MaxUint32:
		return d.BinaryInt(ir.OpLShr, word(v), d.shift)
	}
	return word(d.BinaryInt(ir.OpLShr, v, d.shift))
}
