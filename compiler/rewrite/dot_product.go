package rewrite

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var (
	unsignedDot = packedDot("UDot", spv.OpUDot)
	signedDot   = packedDot("SDot", spv.OpSDot)
	mixedDot    = packedDot("SUDot", spv.OpSUDot)
)

func packedDot(name string, op spv.Op) *ir.Native {
	return &ir.Native{
		Name: name, Opcode: uint32(op), Extension: "SPV_KHR_integer_dot_product",
		// The literal, 0, says that each operand packs four bytes.
		LiteralAfter: 2,
		Capabilities: []uint32{uint32(spv.CapabilityDotProduct), uint32(spv.CapabilityDotProductInput4x8BitPacked)},
	}
}

// Bytes is four bytes that are packed in an I32.
type Bytes struct {
	Word   *ir.Value
	Signed bool
}

// DotProduct is one instruction, for a target that has IntegerDotProduct.
func DotProduct(b *ir.Builder, x, y Bytes) *ir.Value {
	switch {
	case x.Signed && y.Signed:
		return b.Native(signedDot, ir.I32, x.Word, y.Word)
	case x.Signed:
		return b.Native(mixedDot, ir.I32, x.Word, y.Word)
	case y.Signed:
		return b.Native(mixedDot, ir.I32, y.Word, x.Word)
	}
	return b.Native(unsignedDot, ir.I32, x.Word, y.Word)
}
