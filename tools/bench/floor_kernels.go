package bench

import (
	"cmp"
	"fmt"
	"strings"
)

// floorKernels has the rows whose kernels are also written by hand, as a GLSL compiler would have them.
var floorKernels = map[string]struct {
	problem func(sizer) problem
	shader  floorShader
}{
	"kernel-triad": {triadProblem, floorShader{elements: []string{"vec4", "vec4", "vec4"}, body: `
		%b_at = OpAccessChain %vec4_pointer %buffer1 %zero %id
		%b = OpLoad %vec4 %b_at
		%c_at = OpAccessChain %vec4_pointer %buffer2 %zero %id
		%c = OpLoad %vec4 %c_at
		%scale = OpBitcast %float %scalar
		%scaled = OpVectorTimesScalar %vec4 %c %scale
		%a = OpFAdd %vec4 %b %scaled
		%a_at = OpAccessChain %vec4_pointer %buffer0 %zero %id
		OpStore %a_at %a`}},

	"kernel-reduce": {reduceProblem, floorShader{elements: []string{"uint", "uvec4"}, body: `
		%groups = OpLoad %uvec3 %group_count
		%groups_x = OpCompositeExtract %uint %groups 0
		%stride = OpIMul %uint %groups_x %group_size
		OpBranch %gather
		%gather = OpLabel
		%i = OpPhi %uint %id %entry %next_i %add
		%sum = OpPhi %uvec4 %zeros %entry %next_sum %add
		%more = OpULessThan %bool %i %scalar
		OpLoopMerge %gathered %add None
		OpBranchConditional %more %add %gathered
		%add = OpLabel
		%in_at = OpAccessChain %uvec4_pointer %buffer1 %zero %i
		%in = OpLoad %uvec4 %in_at
		%next_sum = OpIAdd %uvec4 %sum %in
		%next_i = OpIAdd %uint %i %stride
		OpBranch %gather
		%gathered = OpLabel
		%x = OpCompositeExtract %uint %sum 0
		%y = OpCompositeExtract %uint %sum 1
		%z = OpCompositeExtract %uint %sum 2
		%w = OpCompositeExtract %uint %sum 3
		%xy = OpIAdd %uint %x %y
		%xyz = OpIAdd %uint %xy %z
		%xyzw = OpIAdd %uint %xyz %w
		%local_ids = OpLoad %uvec3 %local_id
		%lane = OpCompositeExtract %uint %local_ids 0
		%own = OpAccessChain %shared_pointer %shared %lane
		OpStore %own %xyzw
		%first_half = OpShiftRightLogical %uint %group_size %one
		OpBranch %halve
		%halve = OpLabel
		%half = OpPhi %uint %first_half %gathered %next_half %halved
		%unfinished = OpULessThan %bool %zero %half
		OpLoopMerge %reduced %halved None
		OpBranchConditional %unfinished %wait %reduced
		%wait = OpLabel
		OpControlBarrier %work_group %work_group %shared_semantics
		%adds = OpULessThan %bool %lane %half
		OpSelectionMerge %paired None
		OpBranchConditional %adds %pair %paired
		%pair = OpLabel
		%partner = OpIAdd %uint %lane %half
		%theirs_at = OpAccessChain %shared_pointer %shared %partner
		%theirs = OpLoad %uint %theirs_at
		%ours = OpLoad %uint %own
		%both = OpIAdd %uint %ours %theirs
		OpStore %own %both
		OpBranch %paired
		%paired = OpLabel
		OpBranch %halved
		%halved = OpLabel
		%next_half = OpShiftRightLogical %uint %half %one
		OpBranch %halve
		%reduced = OpLabel
		%leads = OpIEqual %bool %lane %zero
		OpSelectionMerge %done None
		OpBranchConditional %leads %write %done
		%write = OpLabel
		%total = OpLoad %uint %own
		%group_ids = OpLoad %uvec3 %group_id
		%group = OpCompositeExtract %uint %group_ids 0
		%partial_at = OpAccessChain %uint_pointer %buffer0 %zero %group
		OpStore %partial_at %total
		OpBranch %done
		%done = OpLabel`}},

	"kernel-staging": {stagingProblem, floorShader{elements: []string{"uint", "uint"}, sharedWords: 8192, body: `
		%local_ids = OpLoad %uvec3 %local_id
		%lane = OpCompositeExtract %uint %local_ids 0
		%group_ids = OpLoad %uvec3 %group_id
		%group = OpCompositeExtract %uint %group_ids 0
		%offset0 = OpCopyObject %uint %zero
		%offset1 = OpIAdd %uint %offset0 %group_size
		%offset2 = OpIAdd %uint %offset1 %group_size
		%offset3 = OpIAdd %uint %offset2 %group_size
		%block_size = OpIAdd %uint %offset3 %group_size
		%block = OpIMul %uint %group %block_size
		%first = OpIAdd %uint %block %lane
		%last_lane = OpISub %uint %group_size %one
		%mirror = OpISub %uint %last_lane %lane
		%put = OpIAdd %uint %scalar %lane
		%take = OpIAdd %uint %scalar %mirror` + fourTimes(`
		%i# = OpIAdd %uint %first %offset#
		%in_at# = OpAccessChain %uint_pointer %buffer1 %zero %i#
		%in# = OpLoad %uint %in_at#
		%put# = OpIAdd %uint %put %offset#
		%put_slot# = OpUMod %uint %put# %shared_words
		%put_at# = OpAccessChain %shared_pointer %shared %put_slot#
		OpStore %put_at# %in#`) + `
		OpControlBarrier %work_group %work_group %shared_semantics` + fourTimes(`
		%take# = OpIAdd %uint %take %offset#
		%take_slot# = OpUMod %uint %take# %shared_words
		%take_at# = OpAccessChain %shared_pointer %shared %take_slot#
		%out# = OpLoad %uint %take_at#
		%out_at# = OpAccessChain %uint_pointer %buffer0 %zero %i#
		OpStore %out_at# %out#`)}},

	"kernel-spmv": {spmvProblem, floorShader{elements: []string{"float", "uint", "uint", "float", "float"}, body: `
		%start_at = OpAccessChain %uint_pointer %buffer1 %zero %id
		%start = OpLoad %uint %start_at
		%next_row = OpIAdd %uint %id %one
		%end_at = OpAccessChain %uint_pointer %buffer1 %zero %next_row
		%end = OpLoad %uint %end_at
		%nothing = OpBitcast %float %zero
		OpBranch %head
		%head = OpLabel
		%k = OpPhi %uint %start %entry %next_k %add
		%sum = OpPhi %float %nothing %entry %next_sum %add
		%more = OpULessThan %bool %k %end
		OpLoopMerge %done %add None
		OpBranchConditional %more %add %done
		%add = OpLabel
		%value_at = OpAccessChain %float_pointer %buffer3 %zero %k
		%value = OpLoad %float %value_at
		%column_at = OpAccessChain %uint_pointer %buffer2 %zero %k
		%column = OpLoad %uint %column_at
		%x_at = OpAccessChain %float_pointer %buffer4 %zero %column
		%x = OpLoad %float %x_at
		%product = OpFMul %float %value %x
		%next_sum = OpFAdd %float %sum %product
		%next_k = OpIAdd %uint %k %one
		OpBranch %head
		%done = OpLabel
		%y_at = OpAccessChain %float_pointer %buffer0 %zero %id
		OpStore %y_at %sum`}},
}

// fourTimes repeats some code, with 0 to 3 in the place of #.
func fourTimes(code string) (all string) {
	for _, digit := range "0123" {
		all += strings.ReplaceAll(code, "#", string(digit))
	}
	return all
}

// floorShader is a kernel in SPIR-V assembly. Its body finds the global id in %id and the push constant in
// %scalar. Binding N is %bufferN, an array of one of elements; only the first is written.
type floorShader struct {
	elements []string
	// sharedWords is the length of %shared, if that is not one word for each work-item.
	sharedWords int
	body        string
}

var elementSizes = map[string]int{"uint": 4, "float": 4, "uvec4": 16, "vec4": 16}

func (s floorShader) assembly() string {
	var decorations, buffers strings.Builder
	for binding, element := range s.elements {
		fmt.Fprintf(&decorations, `
			OpDecorate %%array%[1]d ArrayStride %[2]d
			OpDecorate %%block%[1]d Block
			OpMemberDecorate %%block%[1]d 0 Offset 0
			OpDecorate %%buffer%[1]d DescriptorSet 0
			OpDecorate %%buffer%[1]d Binding %[1]d`, binding, elementSizes[element])
		if binding > 0 {
			fmt.Fprintf(&decorations, "\nOpMemberDecorate %%block%d 0 NonWritable", binding)
		}
		fmt.Fprintf(&buffers, `
			%%array%[1]d = OpTypeRuntimeArray %%%[2]s
			%%block%[1]d = OpTypeStruct %%array%[1]d
			%%block%[1]d_pointer = OpTypePointer StorageBuffer %%block%[1]d
			%%buffer%[1]d = OpVariable %%block%[1]d_pointer StorageBuffer`, binding, element)
	}
	return strings.NewReplacer(
		"$size", fmt.Sprint(groupSize), "$shared", fmt.Sprint(cmp.Or(s.sharedWords, groupSize)),
		"$decorations", decorations.String(), "$buffers", buffers.String(), "$body", s.body,
	).Replace(floorFrame)
}

const floorFrame = `
	OpCapability Shader
	OpMemoryModel Logical GLSL450
	OpEntryPoint GLCompute %main "main" %global_id %local_id %group_id %group_count
	OpExecutionMode %main LocalSize $size 1 1
	OpDecorate %global_id BuiltIn GlobalInvocationId
	OpDecorate %local_id BuiltIn LocalInvocationId
	OpDecorate %group_id BuiltIn WorkgroupId
	OpDecorate %group_count BuiltIn NumWorkgroups
	OpDecorate %constants Block
	OpMemberDecorate %constants 0 Offset 0
	$decorations
	%void = OpTypeVoid
	%function = OpTypeFunction %void
	%bool = OpTypeBool
	%uint = OpTypeInt 32 0
	%float = OpTypeFloat 32
	%uvec3 = OpTypeVector %uint 3
	%uvec4 = OpTypeVector %uint 4
	%vec4 = OpTypeVector %float 4
	%zero = OpConstant %uint 0
	%zeros = OpConstantNull %uvec4
	%one = OpConstant %uint 1
	%work_group = OpConstant %uint 2
	%shared_semantics = OpConstant %uint 0x108
	%group_size = OpConstant %uint $size
	%uint_pointer = OpTypePointer StorageBuffer %uint
	%float_pointer = OpTypePointer StorageBuffer %float
	%uvec4_pointer = OpTypePointer StorageBuffer %uvec4
	%vec4_pointer = OpTypePointer StorageBuffer %vec4
	$buffers
	%input = OpTypePointer Input %uvec3
	%global_id = OpVariable %input Input
	%local_id = OpVariable %input Input
	%group_id = OpVariable %input Input
	%group_count = OpVariable %input Input
	%constants = OpTypeStruct %uint
	%constants_pointer = OpTypePointer PushConstant %constants
	%pushed = OpTypePointer PushConstant %uint
	%push = OpVariable %constants_pointer PushConstant
	%shared_words = OpConstant %uint $shared
	%shared_array = OpTypeArray %uint %shared_words
	%shared_array_pointer = OpTypePointer Workgroup %shared_array
	%shared_pointer = OpTypePointer Workgroup %uint
	%shared = OpVariable %shared_array_pointer Workgroup
	%main = OpFunction %void None %function
	%entry = OpLabel
	%global_ids = OpLoad %uvec3 %global_id
	%id = OpCompositeExtract %uint %global_ids 0
	%scalar_at = OpAccessChain %pushed %push %zero
	%scalar = OpLoad %uint %scalar_at
	$body
	OpReturn
	OpFunctionEnd
`
