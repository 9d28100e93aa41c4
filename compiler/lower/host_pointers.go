package lower

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/rewrite"
)

// HostPointers keeps the host's value of a pointer in memory and in integers, and the device's in registers.
// They differ for host allocations on some devices; see layout.PointerMap.
//
//	p = load ptr q      →   p = inttoptr (toDevice (load i64 q))
//	x = ptrtoint p      →   x = toHost (ptrtoint p)
func HostPointers(k *Kernel) bool {
	if !k.Variant.HostPointers {
		return false
	}
	return rewrite.Ops(k.Body, func(b *ir.Builder, v *ir.Value) *ir.Value {
		pointerFrom := func(host *ir.Value) *ir.Value {
			return b.Op(ir.OpIntToPtr, v.Type, k.mapPointer(b, host, layout.ToDevice))
		}
		integerFrom := func(p *ir.Value) *ir.Value {
			return k.mapPointer(b, b.Op(ir.OpPtrToInt, ir.I64, p), layout.ToHost)
		}
		switch {
		case v.Op == ir.OpIntToPtr && mayBeOnHost(v) && v.Flags&ir.RuntimeBuffer == 0:
			return pointerFrom(v.Args[0])
		case v.Op == ir.OpLoad && mayBeOnHost(v):
			return pointerFrom(rewrite.LoadLike(b, v, ir.I64, v.Args[0], int(v.Align)))
		case v.Op == ir.OpPtrToInt && mayBeOnHost(v.Args[0]):
			return integerFrom(v.Args[0])
		case v.Op == ir.OpStore && mayBeOnHost(v.Args[1]):
			rewrite.StoreLike(b, v, v.Args[0], integerFrom(v.Args[1]), int(v.Align))
			return rewrite.Dropped
		}
		return nil
	}, ir.OpIntToPtr, ir.OpPtrToInt, ir.OpLoad, ir.OpStore)
}

func mayBeOnHost(v *ir.Value) bool { return v.IsPointer() && !v.Type.Space.IsSmall() }

// mapPointer searches one of the two trees of the pointer map.
func (k *Kernel) mapPointer(b *ir.Builder, value *ir.Value, tree layout.PointerTree) *ir.Value {
	const entrySize = 8
	entry := func(node *ir.Value) *ir.Value {
		index := b.BinaryInt(ir.OpAdd, b.BinaryInt(ir.OpMul, node, layout.PointerTrees), int64(tree))
		offset := b.ResizeUnsigned(b.BinaryInt(ir.OpMul, index, entrySize), ir.I64)
		load := b.Load(ir.I64, b.PtrAdd(k.address(b, layout.PointerMap), offset), entrySize)
		load.Flags |= ir.ReadOnly
		return load
	}
	leaves := b.ResizeUnsigned(entry(b.Word(0)), ir.I32)
	leaf := rewrite.Repeat(b, b.Word(1), func(node *ir.Value) (child, again *ir.Value) {
		side := b.Select(b.Binary(ir.OpULt, value, entry(node)), b.Word(0), b.Word(1))
		child = b.Binary(ir.OpAdd, b.BinaryInt(ir.OpShl, node, 1), side)
		return child, b.Binary(ir.OpULt, child, leaves)
	})
	return b.Binary(ir.OpAdd, value, entry(leaf))
}
