package spv

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// Assemble turns a short, hand-written shader into a SPIR-V 1.3 module, in builds with or without SPIRV-Tools.
//
// It takes a subset of what spirv-as does: one instruction to a line, strings without spaces, numbers
// that are unsigned integers, and the enumerants that [enumerants] lists. It validates nothing.
func Assemble(text string) ([]uint32, error) {
	a := assembler{words: []uint32{Magic, Version(1, 3), 0, 0, 0}, ids: map[string]uint32{}, wide: map[string]bool{}}
	for i, line := range strings.Split(text, "\n") {
		line, _, _ = strings.Cut(line, ";")
		if fields := strings.Fields(line); len(fields) > 0 {
			if err := a.instruction(fields); err != nil {
				return nil, fmt.Errorf("line %d: %w", i+1, err)
			}
		}
	}
	a.words[HeaderBound] = uint32(len(a.ids) + 1)
	return a.words, nil
}

type assembler struct {
	words []uint32
	ids   map[string]uint32
	// wide has the types whose constants take two words.
	wide map[string]bool
}

func (a *assembler) instruction(fields []string) error {
	result := ""
	if len(fields) > 2 && fields[1] == "=" {
		result, fields = fields[0], fields[2:]
	}
	op, known := opcodes()[fields[0]]
	operands := fields[1:]
	info := op.info()
	switch {
	case !known:
		return fmt.Errorf("there is no instruction %s", fields[0])
	case info.hasResult != (result != ""), info.hasType && len(operands) == 0:
		return fmt.Errorf("%v has the wrong form", op)
	case info.hasType:
		operands = append([]string{operands[0], result}, operands[1:]...)
	case info.hasResult:
		operands = append([]string{result}, operands...)
	}
	if (op == OpTypeInt || op == OpTypeFloat) && len(operands) > 1 {
		a.wide[result] = operands[1] == "64"
	}
	start := len(a.words)
	a.words = append(a.words, uint32(op))
	for _, operand := range operands {
		if mode, isMode := floatModes[operand]; isMode && op == OpExecutionMode {
			a.words = append(a.words, uint32(mode))
		} else if err := a.operand(operand, op == OpConstant && a.wide[operands[0]]); err != nil {
			return err
		}
	}
	a.words[start] |= uint32(len(a.words)-start) << 16
	return nil
}

func (a *assembler) operand(text string, wide bool) error {
	if text[0] == '%' {
		if a.ids[text] == 0 {
			a.ids[text] = uint32(len(a.ids) + 1)
		}
		a.words = append(a.words, a.ids[text])
		return nil
	}
	if text[0] == '"' {
		a.words = append(a.words, StringWords(strings.Trim(text, `"`))...)
		return nil
	}
	if value, known := enumerants[text]; known {
		a.words = append(a.words, value)
		return nil
	}
	number, err := strconv.ParseUint(text, 0, 64)
	if err != nil || !wide && number>>32 != 0 {
		return fmt.Errorf("%s is no id, enumerant or number of this width", text)
	}
	a.words = append(a.words, uint32(number))
	if wide {
		a.words = append(a.words, uint32(number>>32))
	}
	return nil
}

// StringWords encodes a literal string, with its terminator and padding.
func StringWords(text string) []uint32 {
	words := make([]uint32, len(text)/4+1)
	for i := range len(text) {
		words[i/4] |= uint32(text[i]) << (i % 4 * 8)
	}
	return words
}

var opcodes = sync.OnceValue(func() map[string]Op {
	byName := map[string]Op{}
	for op := range Op(len(ops)) {
		if name := ops[op].name; name != "" {
			byName[name] = op
		}
	}
	return byName
})

// floatModes share their names with capabilities.
var floatModes = map[string]ExecutionMode{
	"SignedZeroInfNanPreserve": ExecutionModeSignedZeroInfNanPreserve, "DenormPreserve": ExecutionModeDenormPreserve,
	"RoundingModeRTE": ExecutionModeRoundingModeRTE, "RoundingModeRTZ": ExecutionModeRoundingModeRTZ,
}

// enumerants has no two of one name, so the assembler need not know the kinds of operands.
var enumerants = map[string]uint32{
	"None": 0, "Aligned": uint32(MemoryAccessAligned),

	"Shader": uint32(CapabilityShader), "Float16": uint32(CapabilityFloat16), "Float64": uint32(CapabilityFloat64),
	"Int8": uint32(CapabilityInt8), "Int16": uint32(CapabilityInt16), "Int64": uint32(CapabilityInt64),
	"StorageBuffer8BitAccess":  uint32(CapabilityStorageBuffer8BitAccess),
	"StorageBuffer16BitAccess": uint32(CapabilityStorageBuffer16BitAccess),
	"SignedZeroInfNanPreserve": uint32(CapabilitySignedZeroInfNanPreserve), "DenormPreserve": uint32(CapabilityDenormPreserve),
	"RoundingModeRTE": uint32(CapabilityRoundingModeRTE), "RoundingModeRTZ": uint32(CapabilityRoundingModeRTZ),
	"GroupNonUniform": uint32(CapabilityGroupNonUniform), "GroupNonUniformBallot": uint32(CapabilityGroupNonUniformBallot),

	"WorkgroupMemoryExplicitLayoutKHR": uint32(CapabilityWorkgroupMemoryExplicitLayoutKHR), "Aliased": uint32(DecorationAliased),

	"PhysicalStorageBufferAddresses": uint32(CapabilityPhysicalStorageBufferAddresses),
	"PhysicalStorageBuffer64":        uint32(AddressingModelPhysicalStorageBuffer64),
	"PhysicalStorageBuffer":          uint32(StorageClassPhysicalStorageBuffer),

	"Logical": uint32(AddressingModelLogical), "GLSL450": uint32(MemoryModelGLSL450),
	"GLCompute": uint32(ExecutionModelGLCompute), "LocalSize": uint32(ExecutionModeLocalSize),

	"BuiltIn": uint32(DecorationBuiltIn), "Block": uint32(DecorationBlock), "Offset": uint32(DecorationOffset),
	"ArrayStride": uint32(DecorationArrayStride), "NoContraction": uint32(DecorationNoContraction),
	"DescriptorSet": uint32(DecorationDescriptorSet), "Binding": uint32(DecorationBinding),
	"NonWritable": uint32(DecorationNonWritable), "LocalInvocationId": uint32(BuiltInLocalInvocationId),
	"WorkgroupId": uint32(BuiltInWorkgroupId), "NumWorkgroups": uint32(BuiltInNumWorkgroups),
	"GlobalInvocationId": uint32(BuiltInGlobalInvocationId), "SubgroupId": uint32(BuiltInSubgroupId), "NumSubgroups": uint32(BuiltInNumSubgroups),
	"LocalInvocationIndex": uint32(BuiltInLocalInvocationIndex), "SubgroupLocalInvocationId": uint32(BuiltInSubgroupLocalInvocationId),

	"Input": uint32(StorageClassInput), "Function": uint32(StorageClassFunction), "Workgroup": uint32(StorageClassWorkgroup),
	"StorageBuffer": uint32(StorageClassStorageBuffer), "PushConstant": uint32(StorageClassPushConstant),
	"UniformConstant": uint32(StorageClassUniformConstant),

	"2D": uint32(Dim2D), "Unknown": uint32(ImageFormatUnknown), "Lod": uint32(ImageOperandsLod),

	"FAbs": uint32(GLSLFAbs), "Fma": uint32(GLSLFma), "NMin": uint32(GLSLNMin), "NMax": uint32(GLSLNMax), "UMax": uint32(GLSLUMax),
	"Floor": uint32(GLSLFloor), "Ceil": uint32(GLSLCeil), "Trunc": uint32(GLSLTrunc), "RoundEven": uint32(GLSLRoundEven),
	"Exp2": uint32(GLSLExp2), "Log2": uint32(GLSLLog2), "Sin": uint32(GLSLSin), "Cos": uint32(GLSLCos),
	"Sqrt": uint32(GLSLSqrt), "InverseSqrt": uint32(GLSLInverseSqrt),
}
