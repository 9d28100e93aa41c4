package probe

import (
	"fmt"

	"scoria/compiler/layout"
)

var localProbes = []*Probe{
	{
		Name: "local-views", Title: "Local memory that is stored as words can be loaded as vectors",
		Workaround: "Scoria accesses a local array by one type only (wide-local is off).",
		input:      func(i uint32) Inputs { return Inputs{A: noise(i, 0) >> 41, B: noise(i, 1) % (GroupSize / 2)} },
		want:       func(all []Lane, i int) uint64 { return all[2*all[i].B].A + 2*all[2*all[i].B+1].A },
		shader:     localViewsShader,
		Kernel: Kernel{Body: `local uint shared[64];
			shared[lane] = a;
			barrier(CLK_LOCAL_MEM_FENCE);
			*result = shared[2 * b] + 2 * shared[2 * b + 1];`},
	},
}

func localViewsShader(device *layout.Capabilities) (Source, error) {
	if !device.ExplicitLocalLayout {
		return Source{}, fmt.Errorf("an explicit layout of local memory is %w", ErrNotApplicable)
	}
	return Source{
		Capabilities: []string{"WorkgroupMemoryExplicitLayoutKHR"}, Extensions: []string{"SPV_KHR_workgroup_memory_explicit_layout"},
		Inputs: " %data %as_words %as_pairs", version14: true,
		Decorations: `OpDecorate %slots ArrayStride 4
			OpDecorate %pairs ArrayStride 8
			OpDecorate %slots_block Block
			OpDecorate %pairs_block Block
			OpMemberDecorate %slots_block 0 Offset 48
			OpMemberDecorate %pairs_block 0 Offset 48
			OpDecorate %as_words Aliased
			OpDecorate %as_pairs Aliased`,
		Declarations: `%slots = OpTypeArray %uint %u64
			%pairs = OpTypeArray %uvec2 %u32
			%slots_block = OpTypeStruct %slots
			%pairs_block = OpTypeStruct %pairs
			%slots_pointer = OpTypePointer Workgroup %slots_block
			%pairs_pointer = OpTypePointer Workgroup %pairs_block
			%slot = OpTypePointer Workgroup %uint
			%pair = OpTypePointer Workgroup %uvec2
			%as_words = OpVariable %slots_pointer Workgroup
			%as_pairs = OpVariable %pairs_pointer Workgroup
			%acquire_release_local = OpConstant %uint 0x108`,
		Body: `%mine = OpAccessChain %slot %as_words %u0 %lane
			OpStore %mine %a
			OpControlBarrier %u2 %u2 %acquire_release_local
			%theirs = OpAccessChain %pair %as_pairs %u0 %b
			%both = OpLoad %uvec2 %theirs
			%even = OpCompositeExtract %uint %both 0
			%odd = OpCompositeExtract %uint %both 1
			%twice = OpIAdd %uint %odd %odd
			%sum = OpIAdd %uint %even %twice
			OpStore %result %sum`,
	}, nil
}
