package analysis

import (
	"scoria/compiler/ir"
	"scoria/compiler/layout"
)

// IsRuntimeBuffer reports whether p points into a buffer that the runtime
// makes for one launch, such as that of printf.
func IsRuntimeBuffer(p *ir.Value) bool {
	root := RootOf(p)
	return root.Op == ir.OpIntToPtr && root.Flags&ir.RuntimeBuffer != 0
}

// AccessKind says whether a load, a store or an atomic operation reads, writes or does both.
func AccessKind(v *ir.Value) layout.Access {
	switch {
	case v.Op == ir.OpLoad || v.Op == ir.OpAtomic && ir.AtomicOp(v.Int) == ir.AtomicLoad:
		return layout.Read
	case v.Op == ir.OpStore:
		return layout.Write
	}
	return layout.ReadWrite
}

// OrdersDeviceMemory reports whether v lets work-items communicate through global memory or images.
func OrdersDeviceMemory(v *ir.Value) bool {
	switch v.Op {
	case ir.OpBarrier, ir.OpFence:
		return NonzeroBits(v.Args[0])&(ir.FenceGlobal|ir.FenceImage) != 0
	case ir.OpAtomic:
		return !v.Args[1].Is(ir.Relaxed)
	default:
		return v.Flags&ir.Volatile != 0 && v.IsDeviceAccess()
	}
}

// MaxAccessSize is the widest load or store of a GPU, in bytes.
const MaxAccessSize = 16

// MayOverlap reports whether two accesses may touch the same byte.
func MayOverlap(v, w *ir.Value) bool {
	vBase, vOffset := ConstantOffset(v.Args[0])
	wBase, wOffset := ConstantOffset(w.Args[0])
	return vBase != wBase || vOffset < wOffset+int64(w.AccessType().Size()) && wOffset < vOffset+int64(v.AccessType().Size())
}
