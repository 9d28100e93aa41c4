//go:build !nospirvtools

package spirv_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"scoria/compiler/builtins"
	"scoria/compiler/ir"
	"scoria/compiler/layout"
	"scoria/compiler/pipeline"
	"scoria/compiler/spirv"
	"scoria/compiler/spirv/spv"
	"scoria/compiler/spirv/tools"
)

// These tests give the reader modules that no validator has seen, as in a build without SPIRV-Tools.

func TestInvalidModulesAreRefusedWithoutAValidator(t *testing.T) {
	for want, change := range map[string][]string{
		"0 OpMemoryModel":                  {"OpMemoryModel Physical64 OpenCL", ""},
		"OpCapability comes too late":      {"%bool =", "OpCapability Int16 %bool ="},
		"OpIAdd cannot stand outside":      {"%bool =", "%stray = OpIAdd %int %stray %stray %bool ="},
		"OpNop cannot stand between":       {"OpFunctionEnd", "OpFunctionEnd OpNop"},
		"is not one of its function's":     {"%x = OpFunctionParameter %int", "%x = OpFunctionParameter %bool"},
		"is not of the type that it names": {"%sum = OpIAdd %int %x %x", "%copy = OpCopyObject %bool %x %sum = OpIAdd %int %x %x"},
		"is not what its pointer points":   {"%sum = OpIAdd %int %x %x", "%sum = OpIAdd %int %x %x %wide = OpLoad %float3 %counter"},
		"is not defined":                   {"%sum = OpIAdd %int %x %x", "%sum = OpIAdd %int %x %nothing"},
		"stands outside a block":           {"OpReturnValue %sum", "OpReturnValue %sum %late = OpIAdd %int %x %x"},
		"has no branch or return":          {"OpReturnValue %sum", ""},
	} {
		words := sample(t, change...)
		require.Error(t, tools.Validate(words, tools.Universal), want)
		_, err := read(words, spirv.Options{})
		assert.ErrorContains(t, err, want, want)
	}
	words := sample(t)
	words[spv.HeaderVersion] = spv.Version(1, 7)
	_, err := read(words, spirv.Options{})
	assert.ErrorContains(t, err, "version 1.7")
}

func TestTypesNeedCapabilitiesEvenIfUndeclared(t *testing.T) {
	file, err := spirv.Parse(sample(t, "OpCapability ImageBasic", "", "%bool =", "%double = OpTypeFloat 64 %bool ="))
	require.NoError(t, err)
	assert.Subset(t, file.Capabilities(), []spv.Capability{spv.CapabilityFloat64, spv.CapabilityImageBasic})
}

const hinted = `
	OpCapability Addresses OpCapability Kernel
	[OpCapability MemoryAccessAliasingINTEL OpCapability OptNoneINTEL OpCapability FPGALoopControlsINTEL
	OpCapability KernelAttributesINTEL OpCapability UnstructuredLoopControlsINTEL OpCapability FPFastMathModeINTEL
	OpExtension "SPV_INTEL_memory_access_aliasing" OpExtension "SPV_INTEL_optnone" OpExtension "SPV_INTEL_fpga_loop_controls"
	OpExtension "SPV_INTEL_kernel_attributes" OpExtension "SPV_INTEL_unstructured_loop_controls" OpExtension "SPV_INTEL_fp_fast_math_mode"]
	OpMemoryModel Physical64 OpenCL
	OpEntryPoint Kernel %k "k"
	OpName %k "k" OpName %p "p" OpName %sum "sum"
	[OpExecutionMode %k MaxWorkgroupSizeINTEL 1 1 1 OpDecorate %sum FPFastMathMode AllowReassocINTEL]
	%void = OpTypeVoid %float = OpTypeFloat 32 %bool = OpTypeBool %no = OpConstantFalse %bool
	%pointer = OpTypePointer CrossWorkgroup %float %type = OpTypeFunction %void %pointer
	%k = OpFunction %void Inline[|OptNoneINTEL] %type %p = OpFunctionParameter %pointer
	%entry = OpLabel [OpLoopControlINTEL 1] OpBranch %loop
	%loop = OpLabel
	%old = OpLoad %float %p Aligned[|AliasScopeINTELMask|NoAliasINTELMask] 4 [%p %p]
	%sum = OpFAdd %float %old %old
	OpStore %p %sum Volatile[|NoAliasINTELMask %p]
	OpLoopMerge %end %loop PartialCount[|InitiationIntervalINTEL] 2 [7] OpBranchConditional %no %loop %end
	%end = OpLabel OpReturn OpFunctionEnd
	[%domain = OpAliasDomainDeclINTEL %scope = OpAliasScopeDeclINTEL %domain %list = OpAliasScopeListDeclINTEL %scope]`

// repaired assembles a module and repairs it.
func repaired(t *testing.T, text string) ([]uint32, error) {
	words, err := tools.Assemble(text, spv.Version(1, 4))
	require.NoError(t, err)
	file, err := spirv.Parse(words)
	require.NoError(t, err)
	return file.Repaired()
}

func TestHintsAreTakenOut(t *testing.T) {
	var plain strings.Builder
	for piece := range strings.SplitSeq(hinted, "]") {
		before, _, _ := strings.Cut(piece, "[")
		plain.WriteString(before)
	}
	want, err := repaired(t, plain.String())
	require.NoError(t, err)
	got, err := repaired(t, strings.NewReplacer("[", "", "]", "").Replace(hinted))
	require.NoError(t, err)
	assert.Equal(t, want[spv.HeaderWords:], got[spv.HeaderWords:])
	assert.NoError(t, tools.Validate(got, tools.Universal))
}

func TestUnknownExtensionsAreNamed(t *testing.T) {
	_, err := repaired(t, `OpExtension "SPV_INTEL_function_pointers" OpExtension "SPV_INTEL_optnone" OpExtension "SPV_NEW_thing"`)
	assert.EqualError(t, err, "the SPIR-V module uses SPV_INTEL_function_pointers and SPV_NEW_thing, which Scoria does not support")
}

var phone = layout.Target{
	Capabilities: layout.Capabilities{
		SPIRVVersion: spv.Version(1, 3), DeviceAddresses: true, Images: true, WriteWithoutFormat: true,
		MaxPushConstants: 128, MaxUniformBuffer: 1 << 16, MaxLocalMemory: 1 << 15, MaxGroupSize: 256, MaxStorageImages: 8,
	},
}

var phoneLibrary = builtins.New(phone, builtins.Options{GenericAddressSpace: true})

// Whatever the reader accepts is lowered to valid Vulkan SPIR-V, or refused for a reason that is not the compiler's fault.
func FuzzLowering(f *testing.F) {
	f.Add(spv.Bytes(sample(f, "%int %other %i", "%int %twice %i")), []byte{})
	words, err := tools.Assemble(strings.NewReplacer("[", "", "]", "").Replace(hinted), spv.Version(1, 4))
	require.NoError(f, err)
	f.Add(spv.Bytes(words), []byte{})
	f.Fuzz(func(t *testing.T, data, edits []byte) {
		words, err := spv.Words(data)
		if err != nil {
			return
		}
		// The compiler refuses these for a device that lacks them.
		optional := func(c spv.Capability) bool {
			return c == spv.CapabilityFloat16 || c == spv.CapabilityFloat64 || c == spv.CapabilityInt64Atomics
		}
		if file, err := spirv.Parse(edited(words, edits)); err != nil || slices.ContainsFunc(file.Capabilities(), optional) {
			return
		}
		m, err := read(words, spirv.Options{Library: phoneLibrary})
		if err == nil {
			m, err = ir.Link(m)
		}
		if err != nil || m.CheckComplete() != nil || slices.ContainsFunc(m.Globals, func(g *ir.Global) bool { return g.Size > math.MaxUint16 }) {
			return
		}
		lowering := pipeline.New(m, phoneLibrary, phone, pipeline.Options{Check: true})
		for _, kernel := range m.Kernels() {
			k, err := lowering.Lower(kernel, layout.Variant{})
			if err != nil {
				require.NotContains(t, err.Error(), "internal")
				continue
			}
			require.NoError(t, tools.Validate(k.SPIRV, tools.VulkanFor(phone.SPIRVVersion)))
		}
	})
}
