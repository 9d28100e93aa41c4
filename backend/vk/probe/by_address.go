package probe

import (
	"fmt"
	"regexp"
	"strings"

	"scoria/compiler/layout"
)

// A driver may compile shaders that use device addresses along another path, with other faults.
// So where kernels reach memory that way, probes do too.

var (
	boundVariable = regexp.MustCompile(`(?m)^(%\w+) = OpVariable (%\w+) StorageBuffer\n`)
	dataBinding   = regexp.MustCompile(`(?m)^OpDecorate %\w*data (DescriptorSet|Binding) 0\n`)
	dataPointer   = regexp.MustCompile(`(?m)^(%\w+) = OpAccessChain %(word|piece_pointer) `)
	access        = regexp.MustCompile(`(?m)^(?:%\w+ = OpLoad %\w+ (%\w+)|OpStore (%\w+) %\w+)$`)
)

// canGoByAddress knows that a pointer to a narrow type can be cast only if the device has arithmetic for that type.
func (s Source) canGoByAddress(device *layout.Capabilities) bool {
	return device.DeviceAddresses && !s.version14 && (s.pieceWidth != 8 || device.Int8) && (s.pieceWidth != 16 || device.Int16)
}

// assemblyByAddress returns a module that takes its buffer's address from the push constants, in place of a descriptor.
func (s Source) assemblyByAddress() string {
	if s.pieceWidth != 0 {
		s = join(s, Source{Capabilities: []string{fmt.Sprint("Int", s.pieceWidth)}})
	}
	assembly := s.Assembly()
	casts := "%address_at = OpAccessChain %pushed_words %pushed %u0\n%address = OpLoad %uvec2 %address_at\n"
	for _, variable := range boundVariable.FindAllStringSubmatch(assembly, -1) {
		casts += variable[1] + " = OpBitcast " + variable[2] + " %address\n"
	}
	sizes := map[string]int{"word": 4, "piece_pointer": s.pieceWidth / 8}
	alignments := map[string]string{}
	for _, pointer := range dataPointer.FindAllStringSubmatch(assembly, -1) {
		alignments[pointer[1]] = fmt.Sprint(" Aligned ", sizes[pointer[2]])
	}
	assembly = access.ReplaceAllStringFunc(assembly, func(line string) string {
		pointer := access.FindStringSubmatch(line)
		return line + alignments[pointer[1]+pointer[2]]
	})
	assembly = dataBinding.ReplaceAllString(boundVariable.ReplaceAllString(assembly, ""), "")
	return strings.NewReplacer(
		"OpCapability Shader\n", "OpCapability Shader\nOpCapability PhysicalStorageBufferAddresses\n",
		"%glsl =", "OpExtension \"SPV_KHR_physical_storage_buffer\"\n%glsl =",
		"OpMemoryModel Logical", "OpMemoryModel PhysicalStorageBuffer64",
		"OpTypePointer StorageBuffer", "OpTypePointer PhysicalStorageBuffer",
		"%void =", "OpDecorate %arguments Block\nOpMemberDecorate %arguments 0 Offset 0\n%void =",
		"%main =", `%arguments = OpTypeStruct %uvec2
%pushed_arguments = OpTypePointer PushConstant %arguments
%pushed_words = OpTypePointer PushConstant %uvec2
%pushed = OpVariable %pushed_arguments PushConstant
%main =`,
		"%ids =", casts+"%ids =",
	).Replace(assembly)
}
