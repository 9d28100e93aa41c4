package barevk

import (
	"fmt"
	"strings"
)

// Width is the number of invocations in the work-group of a [Source].
const Width = 64

// A Source is the parts of a shader that differ from one to the next, in SPIR-V assembly.
//
// The frame around them declares the types %bool, %uint, %float and %uvec2; the constants %u0 to %u4,
// %u8 and %u64; %glsl; the buffer %data, whose member 0 is an array of words, with the pointer type
// %word; and the push constants %push, with the pointer type %pushed. The body follows the label
// %entry, and finds the invocation's index in %lane.
type Source struct {
	Capabilities, Extensions, Modes []string
	Decorations, Declarations, Body string
}

// Assembly returns the whole module.
func (s Source) Assembly() string {
	each := func(format string, items []string) string {
		var lines strings.Builder
		for _, item := range items {
			fmt.Fprintf(&lines, format+"\n", item)
		}
		return lines.String()
	}
	return strings.NewReplacer(
		"$capabilities", each("OpCapability %s", s.Capabilities),
		"$extensions", each("OpExtension %q", s.Extensions),
		"$modes", each("OpExecutionMode %%main %s", s.Modes),
		"$decorations", s.Decorations, "$declarations", s.Declarations, "$body", s.Body,
	).Replace(frame)
}

const frame = `
	OpCapability Shader
	$capabilities
	$extensions
	%glsl = OpExtInstImport "GLSL.std.450"
	OpMemoryModel Logical GLSL450
	OpEntryPoint GLCompute %main "main" %index
	OpExecutionMode %main LocalSize 64 1 1
	$modes
	OpDecorate %index BuiltIn LocalInvocationIndex
	OpDecorate %words ArrayStride 4
	OpDecorate %block Block
	OpMemberDecorate %block 0 Offset 0
	OpDecorate %data DescriptorSet 0
	OpDecorate %data Binding 0
	OpDecorate %constants Block
	OpMemberDecorate %constants 0 Offset 0
	$decorations
	%void = OpTypeVoid
	%function = OpTypeFunction %void
	%bool = OpTypeBool
	%uint = OpTypeInt 32 0
	%float = OpTypeFloat 32
	%uvec2 = OpTypeVector %uint 2
	%u0 = OpConstant %uint 0
	%u1 = OpConstant %uint 1
	%u2 = OpConstant %uint 2
	%u3 = OpConstant %uint 3
	%u4 = OpConstant %uint 4
	%u8 = OpConstant %uint 8
	%u64 = OpConstant %uint 64
	%words = OpTypeRuntimeArray %uint
	%block = OpTypeStruct %words
	%block_pointer = OpTypePointer StorageBuffer %block
	%word = OpTypePointer StorageBuffer %uint
	%data = OpVariable %block_pointer StorageBuffer
	%constants = OpTypeStruct %uint
	%constants_pointer = OpTypePointer PushConstant %constants
	%pushed = OpTypePointer PushConstant %uint
	%push = OpVariable %constants_pointer PushConstant
	%input = OpTypePointer Input %uint
	%index = OpVariable %input Input
	$declarations
	%main = OpFunction %void None %function
	%entry = OpLabel
	%lane = OpLoad %uint %index
	$body
	OpReturn
	OpFunctionEnd
`
