package probe

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// GroupSize is the number of invocations in a work-group of most probes.
const GroupSize = 64

// A Source is the parts of a shader that differ from one to the next, in SPIR-V assembly.
//
// The frame around them declares the types %bool, %uint, %float and %uvec2; each constant that is
// named like %u8 or %u0xff; %glsl; and the buffer %data, whose member 0 is an array of words, with the
// pointer type %word. The body follows the label %entry, and finds the invocation's index in %lane.
type Source struct {
	Capabilities, Extensions, Modes            []string
	Decorations, Declarations, Variables, Body string
	// Inputs names the built-in variables that the shader declares.
	Inputs string
	// samples is set if the shader has an image and a sampler.
	samples bool
	// version14 is set if it needs SPIR-V 1.4, in which Inputs must name all its variables.
	version14 bool
	// pieceWidth is the bits of %piece, if the shader has a narrow view of the buffer.
	pieceWidth int
	// localSize is the size of a work-group, if that is not GroupSize.
	localSize int
}

// join returns the parts of sources, in order.
func join(sources ...Source) (all Source) {
	for _, s := range sources {
		all.Capabilities = append(all.Capabilities, s.Capabilities...)
		all.Extensions = append(all.Extensions, s.Extensions...)
		all.Modes = append(all.Modes, s.Modes...)
		all.Decorations += "\n" + s.Decorations
		all.Declarations += "\n" + s.Declarations
		all.Variables += "\n" + s.Variables
		all.Body += "\n" + s.Body
		all.pieceWidth = max(all.pieceWidth, s.pieceWidth)
		all.Inputs += s.Inputs
		all.samples, all.version14 = all.samples || s.samples, all.version14 || s.version14
	}
	return all
}

// inLanes gives a body its lane's inputs: the low words %a, %b and %c, the high ones %a_high, %b_high
// and %c_high, and the low ones as the floats %x, %y and %z. It stores to %result and %result_high.
func inLanes(s Source) Source {
	var prologue strings.Builder
	fmt.Fprintf(&prologue, "%%first = OpIMul %%uint %%lane %%u%d\n", laneWords)
	words := []string{"a", "a_high", "b", "b_high", "c", "c_high", "result", "result_high", "ran"}
	for i, name := range words {
		fmt.Fprintf(&prologue, "%%%s_index = OpIAdd %%uint %%first %%u%d\n", name, i)
		if i >= resultWord {
			fmt.Fprintf(&prologue, "%%%s = OpAccessChain %%word %%data %%u0 %%%[1]s_index\n", name)
			continue
		}
		fmt.Fprintf(&prologue, "%%%s_at = OpAccessChain %%word %%data %%u0 %%%[1]s_index\n%%%[1]s = OpLoad %%uint %%%[1]s_at\n", name)
	}
	prologue.WriteString(`%x = OpBitcast %float %a
		%y = OpBitcast %float %b
		%z = OpBitcast %float %c
		%lane_number = OpIAdd %uint %lane %u1
		OpStore %ran %lane_number`)
	return join(Source{Body: prologue.String()}, s)
}

// Assembly returns the whole module.
func (s Source) Assembly() string {
	lines := func(format string, items []string) string {
		var text strings.Builder
		for _, item := range slices.Compact(slices.Sorted(slices.Values(items))) {
			fmt.Fprintf(&text, format+"\n", item)
		}
		return text.String()
	}
	var numbers []string
	for _, match := range regexp.MustCompile(`%u(\d\w*)`).FindAllStringSubmatch(s.Declarations+s.Body, -1) {
		numbers = append(numbers, match[1])
	}
	text := strings.NewReplacer(
		"$capabilities", lines("OpCapability %s", s.Capabilities),
		"$extensions", lines("OpExtension %q", s.Extensions),
		"$modes", lines("OpExecutionMode %%main %s", s.Modes),
		"$constants", lines("%%u%s = OpConstant %%uint %[1]s", numbers),
		"$inputs", s.Inputs, "$size", strconv.Itoa(cmp.Or(s.localSize, GroupSize)),
		"$decorations", s.Decorations, "$declarations", s.Declarations, "$variables", s.Variables, "$body", s.Body,
	).Replace(frame)
	var tidy strings.Builder
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line != "" {
			tidy.WriteString(line + "\n")
		}
	}
	return tidy.String()
}

const frame = `
	OpCapability Shader
	$capabilities
	$extensions
	%glsl = OpExtInstImport "GLSL.std.450"
	OpMemoryModel Logical GLSL450
	OpEntryPoint GLCompute %main "main" %index $inputs
	OpExecutionMode %main LocalSize $size 1 1
	$modes
	OpDecorate %index BuiltIn GlobalInvocationId
	OpDecorate %words ArrayStride 4
	OpDecorate %block Block
	OpMemberDecorate %block 0 Offset 0
	OpDecorate %data DescriptorSet 0
	OpDecorate %data Binding 0
	$decorations
	%void = OpTypeVoid
	%function = OpTypeFunction %void
	%bool = OpTypeBool
	%uint = OpTypeInt 32 0
	%float = OpTypeFloat 32
	%uvec2 = OpTypeVector %uint 2
	$constants
	%words = OpTypeRuntimeArray %uint
	%block = OpTypeStruct %words
	%block_pointer = OpTypePointer StorageBuffer %block
	%word = OpTypePointer StorageBuffer %uint
	%data = OpVariable %block_pointer StorageBuffer
	%uvec3 = OpTypeVector %uint 3
	%input = OpTypePointer Input %uvec3
	%index = OpVariable %input Input
	$declarations
	%main = OpFunction %void None %function
	%entry = OpLabel
	$variables
	%ids = OpLoad %uvec3 %index
	%lane = OpCompositeExtract %uint %ids 0
	$body
	OpReturn
	OpFunctionEnd
`
