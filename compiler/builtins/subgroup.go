package builtins

import (
	"slices"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// Vulkan's sub-group instructions take 8-, 16- and 64-bit integers and halves
// only with a further feature, so values travel between lanes as 32-bit words.
// lower.Subgroups replaces the instructions in a kernel whose sub-groups are not the hardware's.

var (
	groupElect          = subgroupNative(spv.OpGroupNonUniformElect, spv.CapabilityGroupNonUniform)
	groupAll            = subgroupNative(spv.OpGroupNonUniformAll, spv.CapabilityGroupNonUniformVote)
	groupAny            = subgroupNative(spv.OpGroupNonUniformAny, spv.CapabilityGroupNonUniformVote)
	groupBallot         = subgroupNative(spv.OpGroupNonUniformBallot, spv.CapabilityGroupNonUniformBallot)
	groupBroadcastFirst = subgroupNative(spv.OpGroupNonUniformBroadcastFirst, spv.CapabilityGroupNonUniformBallot)
	groupShuffle        = subgroupNative(spv.OpGroupNonUniformShuffle, spv.CapabilityGroupNonUniformShuffle)
)

func subgroupNative(op spv.Op, capability spv.Capability) *ir.Native {
	return &ir.Native{
		Name: op.String(), Opcode: uint32(op), Convergent: true,
		Capabilities: []uint32{uint32(spv.CapabilityGroupNonUniform), uint32(capability)},
	}
}

func subgroupFamilies() []family {
	return slices.Concat(subgroupQueries(), subgroupVotes(), subgroupShuffles(), subgroupBallots(), subgroupArithmetic(), intelFamilies())
}

func (e *emitter) subgroupOp(n *ir.Native, t ir.Type, args ...*ir.Value) *ir.Value {
	return e.Native(n, t, append([]*ir.Value{e.i32(int(spv.ScopeSubgroup))}, args...)...)
}

func (e *emitter) laneID() *ir.Value          { return e.queryWord(ir.SubgroupLocalID, 0) }
func (e *emitter) maxSubgroupSize() *ir.Value { return e.queryWord(ir.MaxSubgroupSize, 0) }

func (e *emitter) subgroupSize() *ir.Value { return e.queryWord(ir.SubgroupSize, 0) }

func nullary(f func(*emitter) *ir.Value) body {
	return func(e *emitter, _ []*ir.Value) *ir.Value { return f(e) }
}

func subgroupQueries() []family {
	return []family{
		plain("get_sub_group_id", "uint()", wordQuery(ir.SubgroupID)),
		plain("get_sub_group_local_id", "uint()", wordQuery(ir.SubgroupLocalID)),
		plain("get_num_sub_groups", "uint()", wordQuery(ir.SubgroupCount)),
		plain("get_sub_group_size", "uint()", nullary((*emitter).subgroupSize)),
		plain("get_max_sub_group_size", "uint()", nullary((*emitter).maxSubgroupSize)),
		plain("get_enqueued_num_sub_groups", "uint()", nullary(func(e *emitter) *ir.Value {
			size := e.maxSubgroupSize()
			return e.Binary(ir.OpUDiv, e.add(e.volume(ir.EnqueuedLocalSize), e.sub(size, e.i32(1))), size)
		})),
		plain("sub_group_barrier", "void(uint); void(uint, int)", barrier(ir.ScopeSubgroup)),
	}
}

func subgroupVotes() []family {
	vote := func(n *ir.Native) body {
		return unary(func(e *emitter, x *ir.Value) *ir.Value { return e.word(e.subgroupOp(n, ir.Bool, e.isNonZero(x))) })
	}
	return []family{
		plain("sub_group_all sub_group_non_uniform_all", "int(int)", vote(groupAll)),
		plain("sub_group_any sub_group_non_uniform_any", "int(int)", vote(groupAny)),
		plain("sub_group_elect", "int()", nullary(func(e *emitter) *ir.Value { return e.word(e.subgroupOp(groupElect, ir.Bool)) })),
		define("sub_group_non_uniform_all_equal", "int(T)", numbers, scalar, unary(func(e *emitter, x *ir.Value) *ir.Value {
			same := e.Binary(choose(x.Type.Kind == ir.KindFloat, ir.OpFEq, ir.OpEq), x, e.exchange(groupBroadcastFirst, x))
			return e.word(e.subgroupOp(groupAll, ir.Bool, same))
		})),
	}
}

// exchange applies an instruction that moves words between lanes to a scalar of any type.
func (e *emitter) exchange(n *ir.Native, x *ir.Value, args ...*ir.Value) *ir.Value {
	move := func(word *ir.Value) *ir.Value { return e.subgroupOp(n, ir.I32, append([]*ir.Value{word}, args...)...) }
	if x.Type.Bits <= 32 {
		return e.fromBits(move(e.word(e.asInt(x))), x.Type)
	}
	return e.Bitcast(e.Construct(mapped(e.Lanes(e.Bitcast(x, ir.I32.Vector(2))), move)...), x.Type)
}

// readLane returns the x of another work-item. The lane is taken modulo the
// size, because software drivers index memory with it.
func (e *emitter) readLane(x, lane *ir.Value) *ir.Value {
	return e.exchange(groupShuffle, x, e.and(lane, e.sub(e.maxSubgroupSize(), e.i32(1))))
}

// relativeShuffle reads from the lane that op makes of this one and the last argument.
func relativeShuffle(op ir.Op) body {
	return binary(func(e *emitter, x, n *ir.Value) *ir.Value { return e.readLane(x, e.Binary(op, e.laneID(), n)) })
}

func subgroupShuffles() []family {
	return []family{
		define("sub_group_broadcast sub_group_non_uniform_broadcast", "T(T, uint)", numbers, anyLanes, binary((*emitter).readLane)),
		define("sub_group_broadcast_first", "T(T)", numbers, anyLanes, unary(func(e *emitter, x *ir.Value) *ir.Value {
			return e.exchange(groupBroadcastFirst, x)
		})),
		define("sub_group_shuffle", "T(T, uint)", numbers, scalar, binary((*emitter).readLane)),
		define("sub_group_shuffle_xor", "T(T, uint)", numbers, scalar, relativeShuffle(ir.OpXor)),
		define("qcom_sub_group_shuffle_xor", "T(T, uint, int, T)", numbers, scalar, func(e *emitter, a []*ir.Value) *ir.Value {
			lane, otherwise := e.xor(e.laneID(), a[1]), a[3]
			return e.Select(e.less(lane, e.subgroupSize(), false), e.readLane(a[0], lane), otherwise)
		}),
		define("sub_group_shuffle_up", "T(T, uint)", numbers, scalar, relativeShuffle(ir.OpSub)),
		define("sub_group_shuffle_down", "T(T, uint)", numbers, scalar, relativeShuffle(ir.OpAdd)),
		define("sub_group_rotate", "T(T, int)", numbers, scalar, relativeShuffle(ir.OpAdd)),
		define("sub_group_clustered_rotate", "T(T, int, uint)", numbers, scalar, ternary(func(e *emitter, x, delta, cluster *ir.Value) *ir.Value {
			return e.readLane(x, e.mergeBits(e.laneID(), e.add(e.laneID(), delta), e.sub(cluster, e.i32(1))))
		})),
	}
}
