package lower

import (
	"math"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// collective is a reduction or a scan over runs of span lanes.
type collective struct {
	opcode spv.Op
	// kind is never a clustered reduction, which is one with a short span.
	kind spv.GroupOperation
	span uint32
}

func isClustered(v *ir.Value) bool {
	native := v.Aux.(*ir.Native)
	return native.LiteralAfter != 0 && spv.GroupOperation(native.Literal) == spv.GroupOperationClusteredReduce
}

// collectiveOf describes an arithmetic instruction in sub-groups of some size.
func collectiveOf(v *ir.Value, size uint32) collective {
	native := v.Aux.(*ir.Native)
	if isClustered(v) {
		return collective{spv.Op(native.Opcode), spv.GroupOperationReduce, min(uint32(v.Args[2].Int), size)}
	}
	return collective{spv.Op(native.Opcode), spv.GroupOperation(native.Literal), size}
}

// combiners has, for each instruction, the operation that combines two values or the comparison that chooses one.
var combiners = map[spv.Op]struct {
	op ir.Op
	// greatest is set if the second operand of the comparison wins.
	greatest bool
	identity float64
}{
	spv.OpGroupNonUniformIAdd:       {op: ir.OpAdd},
	spv.OpGroupNonUniformFAdd:       {op: ir.OpFAdd},
	spv.OpGroupNonUniformIMul:       {op: ir.OpMul, identity: 1},
	spv.OpGroupNonUniformFMul:       {op: ir.OpFMul, identity: 1},
	spv.OpGroupNonUniformBitwiseAnd: {op: ir.OpAnd, identity: math.MaxUint32},
	spv.OpGroupNonUniformBitwiseOr:  {op: ir.OpOr},
	spv.OpGroupNonUniformBitwiseXor: {op: ir.OpXor},
	spv.OpGroupNonUniformSMin:       {op: ir.OpSLt, identity: math.MaxInt32},
	spv.OpGroupNonUniformUMin:       {op: ir.OpULt, identity: math.MaxUint32},
	spv.OpGroupNonUniformFMin:       {op: ir.OpFLt, identity: math.Inf(1)},
	spv.OpGroupNonUniformSMax:       {op: ir.OpSLt, greatest: true, identity: math.MinInt32},
	spv.OpGroupNonUniformUMax:       {op: ir.OpULt, greatest: true},
	spv.OpGroupNonUniformFMax:       {op: ir.OpFLt, greatest: true, identity: math.Inf(-1)},
}

// identity returns the result over no lanes. The only integers here are words.
func (c collective) identity(b *ir.Builder, t ir.Type) *ir.Value {
	if t.Kind == ir.KindFloat {
		return b.Float(t, combiners[c.opcode].identity)
	}
	return b.Int(t, int64(combiners[c.opcode].identity))
}

// combine adds x to a total. A minimum or a maximum ignores an x that is NaN.
func (c collective) combine(b *ir.Builder, total, x *ir.Value) *ir.Value {
	switch row := combiners[c.opcode]; {
	case !row.op.IsComparison():
		return b.Binary(row.op, total, x)
	case row.greatest:
		return b.Select(b.Binary(row.op, total, x), x, total)
	default:
		return b.Select(b.Binary(row.op, x, total), x, total)
	}
}

// onHardware applies c's operation across the hardware's whole sub-group.
func (c collective) onHardware(b *ir.Builder, kind spv.GroupOperation, x *ir.Value) *ir.Value {
	native := subgroupNative(c.opcode, spv.CapabilityGroupNonUniformArithmetic)
	native.Literal, native.LiteralAfter = uint32(kind), 1
	return b.Native(native, x.Type, b.Word(int(spv.ScopeSubgroup)), x)
}

// inHardwareClusters reduces spans that are no wider than the hardware's sub-group.
func (c collective) inHardwareClusters(b *ir.Builder, x *ir.Value) *ir.Value {
	native := subgroupNative(c.opcode, spv.CapabilityGroupNonUniformClustered)
	native.Literal, native.LiteralAfter = uint32(spv.GroupOperationClusteredReduce), 1
	return b.Native(native, x.Type, b.Word(int(spv.ScopeSubgroup)), x, b.Word(int(c.span)))
}

func subgroupNative(opcode spv.Op, capability spv.Capability) *ir.Native {
	return &ir.Native{
		Name: opcode.String(), Opcode: uint32(opcode), Convergent: true,
		Capabilities: []uint32{uint32(spv.CapabilityGroupNonUniform), uint32(capability)},
	}
}
