package lower

import (
	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// Realign distrusts the alignment that the source gives an access of global memory. Unless that can be
// proved, the address is tested. A misaligned load reads the words that it touches, and a store writes bytes.
//
//	v = load f32x4 p align 16    →   v = p & 15 == 0 ? load f32x4 p align 16 : five words from p & -4, shifted
func Realign(k *Kernel) bool {
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		align := min(int(v.Align), analysis.MaxAccessSize)
		if !v.IsDeviceAccess() || align <= analysis.ProvenAlignment(v.Args[0], k.Variant.PointerAlignment()) {
			return nil
		}
		address := k.lowAddressBits(b, v.Args[0])
		withAlignment := func(bytes int) *ir.Value {
			access := rewrite.Duplicate(b.Body, v, v.Type, v.Args...)
			access.Align = uint32(bytes)
			return b.Insert(access)
		}
		aligned := b.BinaryInt(ir.OpEq, b.BinaryInt(ir.OpAnd, address, int64(align-1)), 0)
		return rewrite.Choose(b, aligned, v.Type, func() *ir.Value { return withAlignment(align) }, func() *ir.Value {
			if v.Op == ir.OpLoad && v.Type.Size()%4 == 0 {
				return loadShifted(b, v, b.BinaryInt(ir.OpAnd, address, 3))
			}
			return withAlignment(1)
		})
	}, ir.OpLoad, ir.OpStore)
}

// lowAddressBits returns an I32 that agrees with a pointer below layout.PointerAlignment.
func (k *Kernel) lowAddressBits(b *ir.Builder, p *ir.Value) *ir.Value {
	if analysis.ProvenAlignment(analysis.RootOf(p), k.Variant.PointerAlignment()) >= layout.PointerAlignment {
		return b.ResizeUnsigned(rewrite.OffsetFromRoot(b, p), ir.I32)
	}
	return b.ResizeUnsigned(b.Op(ir.OpPtrToInt, ir.I64, p), ir.I32)
}

// loadShifted does a load of whole words whose address is excess bytes into a word.
func loadShifted(b *ir.Builder, load, excess *ir.Value) *ir.Value {
	count := load.Type.Size() / 4
	wordAt := func(offset *ir.Value) *ir.Value {
		bytes := b.ResizeSigned(b.Binary(ir.OpSub, offset, excess), ir.I64)
		return rewrite.LoadLike(b, load, ir.I32, b.PtrAdd(load.Args[0], bytes), 4)
	}
	shift := b.BinaryInt(ir.OpShl, excess, 3)
	words := make([]*ir.Value, count)
	low := wordAt(b.Word(0))
	for i := range words {
		next := b.Word(4 * (i + 1))
		if i == count-1 {
			// The word after the last may be beyond the buffer.
			next = b.Select(b.BinaryInt(ir.OpEq, excess, 0), b.Word(4*i), next)
		}
		high := wordAt(next)
		// Two shifts, since one by 32 is undefined.
		carried := b.BinaryInt(ir.OpShl, b.Binary(ir.OpShl, high, b.BinaryInt(ir.OpXor, shift, 31)), 1)
		words[i], low = b.Binary(ir.OpOr, b.Binary(ir.OpLShr, low, shift), carried), high
	}
	return b.Construct(rewrite.Repack(b, words, load.Type.Scalar())...)
}
