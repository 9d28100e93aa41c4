package spirv

import (
	"strconv"

	"scoria/compiler/ir"
	"scoria/compiler/spirv/spv"
)

// The instructions of SPV_INTEL_subgroups.
var (
	intelExpressions = map[spv.Op]expression{
		spv.OpSubgroupShuffleINTEL: intelShuffle(""), spv.OpSubgroupShuffleXorINTEL: intelShuffle("_xor"),
		spv.OpSubgroupShuffleUpINTEL: intelShuffle("_up"), spv.OpSubgroupShuffleDownINTEL: intelShuffle("_down"),
		spv.OpSubgroupBlockReadINTEL: readBlock, spv.OpSubgroupImageBlockReadINTEL: readBlock,
	}
	intelStatements = map[spv.Op]statement{
		spv.OpSubgroupBlockWriteINTEL: writeBlock, spv.OpSubgroupImageBlockWriteINTEL: writeBlock,
	}
)

func intelShuffle(suffix string) expression {
	return func(r *reader, in spv.Inst, t *typ) *ir.Value {
		return r.builtin("intel_sub_group_shuffle"+suffix, unsigned, t.ir, r.operands(in[3:])...)
	}
}

var blockSuffixes = map[uint8]string{8: "_uc", 16: "_us", 32: "_ui", 64: "_ul"}

func blockFunction(verb string, data ir.Type) string {
	name := "intel_sub_group_block_" + verb + blockSuffixes[data.Bits]
	if data.IsVector() {
		name += strconv.Itoa(int(data.Lanes))
	}
	return name
}

func readBlock(r *reader, in spv.Inst, t *typ) *ir.Value {
	return r.builtin(blockFunction("read", t.ir), unsigned, t.ir, r.operands(in[3:])...)
}

func writeBlock(r *reader, in spv.Inst) {
	r.builtin(blockFunction("write", r.arg(in, len(in)-1).Type), unsigned, ir.Void, r.operands(in[1:])...)
}
