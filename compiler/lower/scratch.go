package lower

import (
	"cmp"
	"slices"

	"scoria/compiler/analysis"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
	"scoria/compiler/spirv/spv"
	"scoria/internal/round"
)

// How many elements of private arrays Scratch leaves to the driver.
const (
	// fewElements is for a driver whose time to compile an array grows with the square of its length.
	fewElements = 1 << 10
	// manyElements is for the others. Vulkan states no limit, and NVIDIA's driver refuses some kernels with twice as many.
	manyElements = 1 << 11
)

// Scratch moves the longest private arrays to a buffer of the runtime's, in which each work-item of a dispatch
// has a part.
//
//	v = load @private0 i    →   v = load (scratch + item * size + min(i, length-1) * 4)
func Scratch(k *Kernel) bool {
	limit := manyElements
	if k.Target.ArraysInScratch {
		limit = fewElements
	}
	offsets := map[*ir.Array]int{}
	for _, a := range longestArrays(k.Body, limit) {
		offsets[a] = int(k.Out.ScratchSize)
		k.Out.ScratchSize += uint32(round.Up(a.Length*a.Elem.Size(), analysis.MaxAccessSize))
	}
	if len(offsets) == 0 {
		return false
	}
	rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		a, _ := v.Aux.(*ir.Array)
		offset, moved := offsets[a]
		if !moved {
			return nil
		}
		// A stray index must not reach the host's memory.
		last := b.Word(a.Length - 1)
		index := b.Select(b.Binary(ir.OpULt, v.Args[0], last), v.Args[0], last)
		within := b.BinaryInt(ir.OpAdd, b.BinaryInt(ir.OpMul, index, int64(a.Elem.Size())), int64(offset))
		return k.accessScratch(b, v, within)
	}, ir.OpLoad, ir.OpStore)
	if !k.Target.DeviceAddresses {
		k.LimitGroupSize(k.Target.MaxStorageRange / k.Out.ScratchSize)
	}
	return true
}

// accessScratch moves an access to some bytes into the work-item's part of the buffer.
func (k *Kernel) accessScratch(b *ir.Builder, v, within *ir.Value) *ir.Value {
	scratch := inputOf(layout.Scratch, 0)
	v.Align = uint32(v.AccessType().Size())
	if hasStorage(k.Target, v.AccessType()) {
		k.pointAt(b, v, scratch, b.Binary(ir.OpAdd, k.ownScratch(b), b.ResizeUnsigned(within, ir.I64)))
		return nil
	}
	word := rewrite.Duplicate(k.Body, v, ir.I32, within)
	start := b.BinaryInt(ir.OpAnd, within, -wordSize)
	k.pointAt(b, word, scratch, b.Binary(ir.OpAdd, k.ownScratch(b), b.ResizeUnsigned(start, ir.I64)))
	v.Aux = word.Aux
	return accessWordPart(b, v, word.Args[0], b.BinaryInt(ir.OpAnd, within, wordSize-1))
}

// longestArrays returns the private arrays without which the rest have at most limit elements.
func longestArrays(f *ir.Body, limit int) []*ir.Array {
	var arrays []*ir.Array
	seen := map[*ir.Array]bool{}
	elements := 0
	for v := range f.Values {
		if a, ok := v.Aux.(*ir.Array); ok && a.Space == ir.Private && !seen[a] {
			seen[a] = true
			arrays = append(arrays, a)
			elements += a.Length
		}
	}
	slices.SortStableFunc(arrays, func(a, b *ir.Array) int { return cmp.Compare(b.Length, a.Length) })
	moved := 0
	for ; elements > limit; moved++ {
		elements -= arrays[moved].Length
	}
	return arrays[:moved]
}

// ownScratch returns the I64 offset of the work-item's part of the buffer.
func (k *Kernel) ownScratch(b *ir.Builder) *ir.Value {
	item := b.Word(0)
	for dim := range Dimensions {
		groups := k.BuiltIn(b, spv.BuiltInNumWorkgroups, dim)
		item = b.Binary(ir.OpAdd, b.Binary(ir.OpMul, item, groups), k.BuiltIn(b, spv.BuiltInWorkgroupId, dim))
	}
	for dim := range Dimensions {
		item = b.Binary(ir.OpMul, item, k.LocalSize(b, dim))
	}
	item = b.Binary(ir.OpAdd, item, k.BuiltIn(b, spv.BuiltInLocalInvocationIndex, -1))
	return b.BinaryInt(ir.OpMul, b.ResizeUnsigned(item, ir.I64), int64(k.Out.ScratchSize))
}
