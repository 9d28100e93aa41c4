package probe

import (
	"fmt"
	"strconv"

	"scoria/compiler/layout"
)

var flowProbes = []*Probe{
	{
		Name: "long-loop", Title: "A loop of 200,000 iterations completes", FailsOpenly: true,
		Workaround: "Scoria cannot lift the limit, and fails a launch that meets it (check-loop-budget is on).",
		input:      func(i uint32) Inputs { return Inputs{A: uint64(i), B: 200_000} },
		want: each(func(in Inputs) uint64 {
			v := uint32(in.A)
			for k := range uint32(in.B) {
				v = v*3 + k
			}
			return uint64(v)
		}),
		shader: always(Source{Body: loop("%b", `
			%tripled = OpIMul %uint %v %u3
			%next = OpIAdd %uint %tripled %k`)}),
		Kernel: Kernel{Body: "uint v = a;\nfor (uint k = 0; k < (uint)b; k++) v = v * 3 + k;\n*result = v;"},
	},
	{
		Name: "early-exit", Title: "A lane that leaves a loop early keeps what it loaded last",
		Workaround: "Scoria leaves loops only at their start (exits-at-top is on).",
		// Lane i sums the inputs a of the lanes from b down to 0.
		input: func(i uint32) Inputs { return Inputs{A: noise(i, 0) >> 40, B: uint64(i * 5 % 13)} },
		want: func(all []Lane, i int) (sum uint64) {
			for _, l := range all[:all[i].B+1] {
				sum += l.A
			}
			return sum
		},
		shader: always(Source{Body: `OpBranch %header
			%header = OpLabel
			%k = OpPhi %uint %b %entry %k_next %step
			%sum = OpPhi %uint %u0 %entry %sum_next %step
			%at_index = OpIMul %uint %k %u10
			%at = OpAccessChain %word %data %u0 %at_index
			%loaded = OpLoad %uint %at
			%last = OpIEqual %bool %k %u0
			OpLoopMerge %done %step None
			OpBranchConditional %last %done %step
			%step = OpLabel
			%sum_next = OpIAdd %uint %sum %loaded
			%k_next = OpISub %uint %k %u1
			OpBranch %header
			%done = OpLabel
			%total = OpIAdd %uint %sum %loaded
			OpStore %result %total`}),
		Kernel: Kernel{Body: "uint sum = 0, k = b;\ndo sum += data[5 * k]; while (k--);\n*result = sum;"},
	},
	{
		Name: "wrapping-loop", Title: "A loop ends when its counter wraps round", Workaround: disguised("hide-wrapping-limits"),
		input: func(i uint32) Inputs { return Inputs{A: uint64(i)} },
		want:  each(func(in Inputs) uint64 { return in.A + 20 }),
		shader: always(Source{Body: `OpBranch %header
			%header = OpLabel
			%k = OpPhi %uint %u0xffffffec %entry %k_next %step
			%v = OpPhi %uint %a %entry %next %step
			%more = OpULessThan %bool %u3 %k
			OpLoopMerge %done %step None
			OpBranchConditional %more %step %done
			%step = OpLabel
			%next = OpIAdd %uint %v %u1
			%k_next = OpIAdd %uint %k %u1
			OpBranch %header
			%done = OpLabel
			OpStore %result %v`}),
		Kernel: Kernel{Body: "for (uint k = -20; k > 3; k++) a++;\n*result = a;"},
	},
	{
		Name: "partial-subgroup", Title: "A sub-group that is not full is counted",
		Workaround: "Scoria counts sub-groups itself (count-subgroups is on).",
		// The size is no multiple of 4, and more than a sub-group of a software driver holds.
		localSize: 34, groups: 17,
		input: func(uint32) Inputs { return Inputs{} }, want: each(func(Inputs) uint64 { return 1 }),
		shader: subgroupCountShader,
		Kernel: Kernel{Body: "*result = get_sub_group_id() < get_num_sub_groups();", Options: "-cl-std=CL3.0", Needs: "__opencl_c_subgroups"},
	},
	{
		Name: "subgroup-order", Title: "A row of work-items fills sub-groups in order",
		Workaround: "Scoria makes other sizes of sub-group from local memory alone (ordered-subgroups is off).",
		// The last sub-group is not full, whatever their size.
		localSize: 102, groups: 51,
		input: func(uint32) Inputs { return Inputs{} }, want: each(func(Inputs) uint64 { return 1 }),
		shader: subgroupOrderShader,
		Kernel: Kernel{
			Body:    "uint id = get_local_id(0);\n*result = sub_group_broadcast(id, 0) + get_sub_group_local_id() == id;",
			Options: "-cl-std=CL3.0", Needs: "__opencl_c_subgroups",
		},
	},
	{
		Name: "barriers", Title: "Barriers in a loop order local memory",
		input: func(i uint32) Inputs { return Inputs{A: noise(i, 0) >> 41, B: uint64(i+37) % GroupSize} },
		want: func(all []Lane, i int) uint64 {
			var after func(steps, lane int) uint64
			after = func(steps, lane int) uint64 {
				if steps == 0 {
					return all[lane].A
				}
				return after(steps-1, lane) + after(steps-1, int(all[lane].B))
			}
			return after(8, i)
		},
		shader: always(Source{
			Declarations: `%slots = OpTypeArray %uint %u64
				%slots_pointer = OpTypePointer Workgroup %slots
				%slot = OpTypePointer Workgroup %uint
				%shared = OpVariable %slots_pointer Workgroup
				%acquire_release_local = OpConstant %uint 0x108`,
			Body: loop("%u8", `
				%mine = OpAccessChain %slot %shared %lane
				OpStore %mine %v
				OpControlBarrier %u2 %u2 %acquire_release_local
				%theirs = OpAccessChain %slot %shared %b
				%other = OpLoad %uint %theirs
				%next = OpIAdd %uint %v %other
				OpControlBarrier %u2 %u2 %acquire_release_local`),
		}),
		Kernel: Kernel{Body: `local uint shared[64];
			for (int k = 0; k < 8; k++) {
				shared[lane] = a;
				barrier(CLK_LOCAL_MEM_FENCE);
				a += shared[b];
				barrier(CLK_LOCAL_MEM_FENCE);
			}
			*result = a;`},
	},
	{
		Name: "narrow-stores", Title: "Lanes store neighbouring bytes of a word",
		Workaround: "With SCORIA_FEATURES=-storage8, Scoria stores bytes with atomics on whole words.",
		// Lane i stores a at byte b, which is in the result of lane i/4.
		input: func(i uint32) Inputs { return Inputs{A: uint64(0x80 + i), B: uint64(4*resultOf(i/4) + i%4)} },
		want: func(all []Lane, i int) (word uint64) {
			for _, l := range all {
				if l.B/4 == uint64(resultOf(uint32(i))) {
					word |= l.A << (l.B % 4 * 8)
				}
			}
			return word
		},
		shader: narrowStores,
		Kernel: Kernel{Body: "((global uchar *)data)[b] = a;"},
	},
	{
		Name: "atomics", Title: "Atomic additions are not lost",
		// Lane i adds a to word b, which is the result of lane i%3.
		input: func(i uint32) Inputs { return Inputs{A: noise(i, 0) >> 41, B: uint64(resultOf(i % 3))} },
		want: func(all []Lane, i int) (sum uint64) {
			for _, l := range all {
				if l.B == uint64(resultOf(uint32(i))) {
					sum += l.A
				}
			}
			return sum
		},
		shader: always(Source{Body: `%sum = OpAccessChain %word %data %u0 %b
			%old = OpAtomicIAdd %uint %sum %u1 %u0 %a`}),
		Kernel: Kernel{Body: "atomic_add((global uint *)data + b, (uint)a);"},
	},
}

// resultOf returns the index of the low word of a lane's result.
func resultOf(lane uint32) uint32 { return lane*laneWords + resultWord }

func always(source Source) func(*layout.Capabilities) (Source, error) {
	return func(*layout.Capabilities) (Source, error) { return source, nil }
}

// loop repeats step, which makes %next from %v and the counter %k. %v starts as %a, and ends as the result.
func loop(count, step string) string {
	return `OpBranch %header
		%header = OpLabel
		%k = OpPhi %uint %u0 %entry %k_next %step
		%v = OpPhi %uint %a %entry %next %step
		%more = OpULessThan %bool %k ` + count + `
		OpLoopMerge %done %step None
		OpBranchConditional %more %step %done
		%step = OpLabel` + step + `
		%k_next = OpIAdd %uint %k %u1
		OpBranch %header
		%done = OpLabel
		OpStore %result %v`
}

// narrowView declares the buffer again as %piece_data, an array of the integer %piece, with %piece_pointer.
func narrowView(width int) Source {
	return Source{
		pieceWidth:   width,
		Capabilities: []string{fmt.Sprintf("StorageBuffer%dBitAccess", width)},
		Extensions:   []string{fmt.Sprintf("SPV_KHR_%dbit_storage", width)},
		Decorations: "OpDecorate %pieces ArrayStride " + strconv.Itoa(width/8) + `
			OpDecorate %piece_block Block
			OpMemberDecorate %piece_block 0 Offset 0
			OpDecorate %piece_data DescriptorSet 0
			OpDecorate %piece_data Binding 0`,
		Declarations: "%piece = OpTypeInt " + strconv.Itoa(width) + ` 0
			%pieces = OpTypeRuntimeArray %piece
			%piece_block = OpTypeStruct %pieces
			%piece_block_pointer = OpTypePointer StorageBuffer %piece_block
			%piece_pointer = OpTypePointer StorageBuffer %piece
			%piece_data = OpVariable %piece_block_pointer StorageBuffer`,
	}
}

func narrowStores(device *layout.Capabilities) (Source, error) {
	if !device.Storage8 {
		return Source{}, fmt.Errorf("storageBuffer8BitAccess is %w", ErrNotApplicable)
	}
	return join(narrowView(8), Source{Body: `%at = OpAccessChain %piece_pointer %piece_data %u0 %b
		%narrow = OpUConvert %piece %a
		OpStore %at %narrow`}), nil
}

func subgroupCountShader(device *layout.Capabilities) (Source, error) {
	if device.SubgroupSize == 0 {
		return Source{}, fmt.Errorf("sub-groups are %w", ErrNotApplicable)
	}
	return Source{
		Capabilities: []string{"GroupNonUniform"},
		Inputs:       "%id_input %count_input",
		Decorations:  "OpDecorate %id_input BuiltIn SubgroupId\nOpDecorate %count_input BuiltIn NumSubgroups",
		Declarations: `%word_input = OpTypePointer Input %uint
			%id_input = OpVariable %word_input Input
			%count_input = OpVariable %word_input Input`,
		Body: `%id = OpLoad %uint %id_input
			%count = OpLoad %uint %count_input
			%counted = OpULessThan %bool %id %count
			%flag = OpSelect %uint %counted %u1 %u0
			OpStore %result %flag`,
	}, nil
}

// subgroupOrderShader checks that a work-item's lane, and its sub-group's first work-item, follow from its linear id.
func subgroupOrderShader(device *layout.Capabilities) (Source, error) {
	if !device.HasSubgroups() {
		return Source{}, fmt.Errorf("sub-groups are %w", ErrNotApplicable)
	}
	return Source{
		Capabilities: []string{"GroupNonUniform", "GroupNonUniformBallot"},
		Inputs:       "%lane_input %place_input",
		Decorations:  "OpDecorate %lane_input BuiltIn SubgroupLocalInvocationId\nOpDecorate %place_input BuiltIn LocalInvocationIndex",
		Declarations: fmt.Sprintf(`%%word_input = OpTypePointer Input %%uint
			%%lane_input = OpVariable %%word_input Input
			%%place_input = OpVariable %%word_input Input
			%%lanes = OpConstant %%uint %d`, device.SubgroupSize),
		Body: `%own_lane = OpLoad %uint %lane_input
			%place = OpLoad %uint %place_input
			%first_place = OpGroupNonUniformBroadcastFirst %uint %u3 %place
			%due_lane = OpUMod %uint %place %lanes
			%due_first = OpISub %uint %place %due_lane
			%lane_follows = OpIEqual %bool %own_lane %due_lane
			%first_follows = OpIEqual %bool %first_place %due_first
			%ordered = OpLogicalAnd %bool %lane_follows %first_follows
			%flag = OpSelect %uint %ordered %u1 %u0
			OpStore %result %flag`,
	}, nil
}
