package builtins

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/spirv/spv"
)

func subgroupArithmetic() []family {
	var families []family
	for _, x := range append(slices.Clip(extents), extent{"reduce_", spv.GroupOperationClusteredReduce}) {
		prefix, proto := "sub_group_non_uniform_", "T(T)"
		if x.kind == spv.GroupOperationClusteredReduce {
			prefix, proto = "sub_group_clustered_", "T(T, uint)"
		}
		for op := range operation(len(operations)) {
			bitwise := op == opAnd || op == opOr || op == opXor
			name, emit := operations[op].name, collective{op, x.kind}.emit
			families = append(families, define(prefix+x.name+name, proto, choose(bitwise, integers, numbers), scalar, emit))
			switch {
			case bitwise:
				families = append(families, plain(prefix+x.name+"logical_"+name, proto, ofTruths(emit)))
			case op != opMul && x.kind != spv.GroupOperationClusteredReduce:
				families = append(families, define("sub_group_"+x.name+name, proto, numbers, scalar, emit))
			}
		}
	}
	return families
}

// collective is a reduction or scan over the active work-items of a sub-group.
type collective struct {
	op   operation
	kind spv.GroupOperation
}

type collectiveKey struct {
	opcode spv.Op
	kind   spv.GroupOperation
}

func (c collective) emit(e *emitter, a []*ir.Value) *ir.Value {
	return e.narrow(c.apply(e, e.widen(a[0]), e.optional(a, 1, 0)), a[0].Type)
}

// apply works on a widened x. Only a clustered reduction has a cluster size.
func (c collective) apply(e *emitter, x, cluster *ir.Value) *ir.Value {
	clustered := c.kind == spv.GroupOperationClusteredReduce
	target, needed := &e.lib.target, choose(clustered, layout.SubgroupClustered, layout.SubgroupArithmetic)
	switch {
	case x.Type == ir.I64, e.lib.emulatesDenormals(x.Type), target.HasSubgroups() && !target.SubgroupOps.Has(needed):
		return c.byShuffles(e, x, cluster)
	case clustered:
		return c.inClusters(e, x, cluster, layout.LargestSubgroup)
	}
	x = e.subgroupOp(c.native(e), x.Type, x)
	if x.Type != e.result() && c.kind == spv.GroupOperationExclusiveScan && (c.op == opMin || c.op == opMax) {
		// An empty scan gave the wide type's identity.
		return e.combine(c.op, x, e.identity(c.op))
	}
	return x
}

func (c collective) native(e *emitter) *ir.Native {
	row := &operations[c.op]
	opcode := choose(e.result().Kind == ir.KindFloat, row.groupFloat, choose(e.signed(), row.groupSigned, row.groupUnsigned))
	return e.lib.collectives.get(collectiveKey{opcode, c.kind}, func() *ir.Native {
		clustered := c.kind == spv.GroupOperationClusteredReduce
		n := subgroupNative(opcode, choose(clustered, spv.CapabilityGroupNonUniformClustered, spv.CapabilityGroupNonUniformArithmetic))
		n.Literal, n.LiteralAfter = uint32(c.kind), 1
		return n
	})
}

// inClusters tries each size up to limit, because the instruction needs a
// constant. The argument should be one too, and then the tests fold away.
func (c collective) inClusters(e *emitter, x, size *ir.Value, limit int) *ir.Value {
	if limit == 1 {
		return x
	}
	return e.Choose(e.less(size, e.i32(limit), false), x.Type,
		func() *ir.Value { return c.inClusters(e, x, size, limit/2) },
		func() *ir.Value { return e.subgroupOp(c.native(e), x.Type, x, e.i32(limit)) })
}

// byShuffles has every work-item read every lane, and keep those that count for it.
func (c collective) byShuffles(e *emitter, x, cluster *ir.Value) *ir.Value {
	active, own := e.ballot(e.Bool(true)), e.laneID()
	result := e.NewVar(e.identity(c.op))
	e.For(e.i32(0), e.maxSubgroupSize(), e.i32(1), func(lane *ir.Value) {
		counts := e.isNonZero(e.ballotBit(active, lane))
		switch c.kind {
		case spv.GroupOperationInclusiveScan:
			counts = e.and(counts, e.Binary(ir.OpULe, lane, own))
		case spv.GroupOperationExclusiveScan:
			counts = e.and(counts, e.less(lane, own, false))
		case spv.GroupOperationClusteredReduce:
			counts = e.and(counts, e.less(e.xor(lane, own), cluster, false))
		default:
		}
		e.Set(result, e.Select(counts, e.combine(c.op, e.Get(result), e.readLane(x, lane)), e.Get(result)))
	})
	return e.Get(result)
}
