package spirv

import (
	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

var groupExpressions = map[spv.Op]expression{
	spv.OpGroupAsyncCopy: func(r *reader, in spv.Inst, t *typ) *ir.Value {
		name, args := "async_work_group_strided_copy", r.operands(in[4:9])
		if args[3].Is(1) {
			name, args = "async_work_group_copy", append(args[:3], args[4])
		}
		return r.builtin(name, unsigned, t.ir, args...)
	},

	spv.OpGroupAll: collective("all"), spv.OpGroupAny: collective("any"), spv.OpGroupBroadcast: broadcast,
	spv.OpGroupIAdd: uniform("add", signed), spv.OpGroupFAdd: uniform("add", signed),
	spv.OpGroupSMin: uniform("min", signed), spv.OpGroupUMin: uniform("min", unsigned), spv.OpGroupFMin: uniform("min", signed),
	spv.OpGroupSMax: uniform("max", signed), spv.OpGroupUMax: uniform("max", unsigned), spv.OpGroupFMax: uniform("max", signed),

	spv.OpGroupIMulKHR: uniform("mul", signed), spv.OpGroupFMulKHR: uniform("mul", signed),
	spv.OpGroupBitwiseAndKHR: uniform("and", signed), spv.OpGroupLogicalAndKHR: uniform("logical_and", signed),
	spv.OpGroupBitwiseOrKHR: uniform("or", signed), spv.OpGroupLogicalOrKHR: uniform("logical_or", signed),
	spv.OpGroupBitwiseXorKHR: uniform("xor", signed), spv.OpGroupLogicalXorKHR: uniform("logical_xor", signed),

	spv.OpReadClockKHR: readClock,

	spv.OpGroupNonUniformElect: collective("elect"), spv.OpGroupNonUniformAllEqual: collective("non_uniform_all_equal"),
	spv.OpGroupNonUniformAll: collective("non_uniform_all"), spv.OpGroupNonUniformAny: collective("non_uniform_any"),
	spv.OpGroupNonUniformBroadcast: collective("non_uniform_broadcast"), spv.OpGroupNonUniformBroadcastFirst: collective("broadcast_first"),
	spv.OpGroupNonUniformBallot: collective("ballot"), spv.OpGroupNonUniformInverseBallot: collective("inverse_ballot"),
	spv.OpGroupNonUniformBallotBitExtract: collective("ballot_bit_extract"), spv.OpGroupNonUniformBallotBitCount: ballotCount,
	spv.OpGroupNonUniformBallotFindLSB: collective("ballot_find_lsb"), spv.OpGroupNonUniformBallotFindMSB: collective("ballot_find_msb"),
	spv.OpGroupNonUniformShuffle: collective("shuffle"), spv.OpGroupNonUniformShuffleXor: collective("shuffle_xor"),
	spv.OpGroupNonUniformShuffleUp: collective("shuffle_up"), spv.OpGroupNonUniformShuffleDown: collective("shuffle_down"),
	spv.OpGroupNonUniformRotateKHR: rotate,

	spv.OpGroupNonUniformIAdd: nonUniform("add", signed), spv.OpGroupNonUniformFAdd: nonUniform("add", signed),
	spv.OpGroupNonUniformIMul: nonUniform("mul", signed), spv.OpGroupNonUniformFMul: nonUniform("mul", signed),
	spv.OpGroupNonUniformSMin: nonUniform("min", signed), spv.OpGroupNonUniformSMax: nonUniform("max", signed),
	spv.OpGroupNonUniformUMin: nonUniform("min", unsigned), spv.OpGroupNonUniformUMax: nonUniform("max", unsigned),
	spv.OpGroupNonUniformFMin: nonUniform("min", signed), spv.OpGroupNonUniformFMax: nonUniform("max", signed),
	spv.OpGroupNonUniformBitwiseAnd: nonUniform("and", signed), spv.OpGroupNonUniformLogicalAnd: nonUniform("logical_and", signed),
	spv.OpGroupNonUniformBitwiseOr: nonUniform("or", signed), spv.OpGroupNonUniformLogicalOr: nonUniform("logical_or", signed),
	spv.OpGroupNonUniformBitwiseXor: nonUniform("xor", signed), spv.OpGroupNonUniformLogicalXor: nonUniform("logical_xor", signed),
}

// groupPrefix returns the start of the names of the functions for an execution scope.
func (r *reader) groupPrefix(scope uint32) string {
	if r.isSubgroup(scope) {
		return "sub_group_"
	}
	return "work_group_"
}

// collective translates an instruction whose operands are a scope and then those of a function.
func collective(name string) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.groupBuiltin(r.groupPrefix(in[3])+name, unsigned, t, r.operands(in[4:]))
	}
}

// groupBuiltin is builtin for the functions that SPIR-V has for vectors and
// OpenCL C may have only for scalars.
func (r *reader) groupBuiltin(name string, s sign, t *typ, args []value) *ir.Value {
	if len(args) == 0 || !t.ir.IsVector() || args[0].Type != t.ir {
		return r.builtin(name, s, t.ir, args...)
	}
	lanes := r.Lanes(args[0].Value)
	for i, lane := range lanes {
		args[0] = plain(lane)
		lanes[i] = r.builtin(name, s, lane.Type, args...)
	}
	return r.Construct(lanes...)
}

func broadcast(r *reader, in spv.Inst, t *typ) *ir.Value {
	args := []value{r.operand(in[4])}
	for _, id := range r.Lanes(r.arg(in, 5)) {
		args = append(args, plain(id))
	}
	return r.groupBuiltin(r.groupPrefix(in[3])+"broadcast", unsigned, t, args)
}

func rotate(r *reader, in spv.Inst, t *typ) *ir.Value {
	if len(in) > 6 {
		return collective("clustered_rotate")(r, in, t)
	}
	return collective("rotate")(r, in, t)
}

var clockScopes = map[spv.Scope]string{spv.ScopeDevice: "device", spv.ScopeWorkgroup: "work_group", spv.ScopeSubgroup: "sub_group"}

func readClock(r *reader, in spv.Inst, t *typ) *ir.Value {
	name := "clock_read_"
	if t.ir.IsVector() {
		name += "hilo_"
	}
	return r.builtin(name+clockScopes[spv.Scope(r.integer(in[3]))], unsigned, t.ir)
}

// groupOperation returns the part of a name that stands for the Group Operation operand.
func groupOperation(in spv.Inst, names ...string) string {
	if int(in[4]) >= len(names) {
		failf("%v with the group operation %d is not supported", in.Op(), in[4])
	}
	return names[in[4]]
}

func uniform(name string, s sign) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		operation := groupOperation(in, "reduce_", "scan_inclusive_", "scan_exclusive_")
		return r.groupBuiltin(r.groupPrefix(in[3])+operation+name, s, t, r.operands(in[5:]))
	}
}

func nonUniform(name string, s sign) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		operation := groupOperation(in, "non_uniform_reduce_", "non_uniform_scan_inclusive_", "non_uniform_scan_exclusive_", "clustered_reduce_")
		return r.groupBuiltin(r.groupPrefix(in[3])+operation+name, s, t, r.operands(in[5:]))
	}
}

func ballotCount(r *reader, in spv.Inst, t *typ) *ir.Value {
	return r.builtin("sub_group_ballot_"+groupOperation(in, "bit_count", "inclusive_scan", "exclusive_scan"), unsigned, t.ir, r.operand(in[5]))
}
