//go:build !nospirvtools && cgo

package tools

import (
	"slices"

	"scoria/compiler/spirv/spv"
)

// withoutRecentExtensions restates a shader without the extensions that SPIRV-Tools
// may be too old to parse, so that it can check all else.
func withoutRecentExtensions(words []uint32) []uint32 {
	out := slices.Clone(words[:spv.HeaderWords])
	var glsl uint32
	for _, in := range spv.Instructions(words[spv.HeaderWords:]) {
		if in.Op() == spv.OpExtInstImport {
			if name, _ := in.Text(2); name == "GLSL.std.450" {
				glsl = in.Result()
			}
		}
		switch {
		case isRecentDeclaration(in):
		case in.Op() == spv.OpFmaKHR && len(in) == 6:
			out = append(out, 8<<16|uint32(spv.OpExtInst), in[1], in[2], glsl, uint32(spv.GLSLFma), in[3], in[4], in[5])
		default:
			out = append(out, in...)
		}
	}
	return out
}

func isRecentDeclaration(in spv.Inst) bool {
	switch in.Op() {
	case spv.OpCapability:
		return slices.Contains([]spv.Capability{spv.CapabilityFMAKHR, spv.CapabilityFloatControls2}, spv.Capability(in[1]))
	case spv.OpExtension:
		name, _ := in.Text(1)
		return name == spv.ExtensionFMA || name == spv.ExtensionFloatControls2
	case spv.OpExecutionModeId:
		return spv.ExecutionMode(in[2]) == spv.ExecutionModeFPFastMathDefault
	case spv.OpDecorate:
		return spv.Decoration(in[2]) == spv.DecorationFPFastMathMode
	default:
		return false
	}
}
