package quirks

import (
	"fmt"

	"scoria/compiler/ir"
	"scoria/compiler/lower"
)

// frameLimit is SwiftShader's 512 KiB, less room for the longest private arrays and the driver's own variables.
const frameLimit = 480 << 10

// CheckFrame serves a driver that ends the process if a kernel's stack frame is too large. It refuses
// a structured kernel that may need such a frame.
func CheckFrame(k *lower.Kernel) bool {
	size := 0
	for v := range k.Body.Values {
		size += frameBytes(v)
	}
	if size > frameLimit {
		ir.Fail(fmt.Errorf("it has too many accesses of memory for this driver: they may need %d KiB of its stack, and %d are free",
			size>>10, frameLimit>>10))
	}
	return false
}

// frameBytes is the most that SwiftShader's frames were seen to grow by for an instruction. It shares no slots between those.
func frameBytes(v *ir.Value) int {
	switch {
	case v.Op == ir.OpImageRead || v.Op == ir.OpImageSample || v.Op == ir.OpImageWrite:
		return 448
	case v.Op == ir.OpSet || v.Op == ir.OpForget:
		return 32 * int(v.Aux.(*ir.Register).Type.Lanes)
	case v.Op != ir.OpLoad && v.Op != ir.OpStore && v.Op != ir.OpAtomic:
		return 0
	case v.IsDeviceAccess() && !v.IsBound():
		return 48 + 80*int(v.AccessType().Lanes)
	case v.Op == ir.OpAtomic:
		return 64
	}
	return 32 * int(v.AccessType().Lanes)
}
