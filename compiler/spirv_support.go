package compiler

import (
	"strings"

	"scoria/compiler/spirv/spv"
)

// SPIRVSupport is what a module of OpenCL SPIR-V may import and declare.
type SPIRVSupport struct {
	InstructionSets, Extensions []string
	Capabilities                []spv.Capability
}

type capabilities = []spv.Capability

// spirvOffers has what comes with each extension or feature of a device. Rows without a name are for all.
var spirvOffers = []struct {
	with, extensions string
	capabilities     capabilities
}{
	{"", "SPV_KHR_non_semantic_info", capabilities{
		spv.CapabilityAddresses, spv.CapabilityLinkage, spv.CapabilityKernel, spv.CapabilityVector16, spv.CapabilityFloat16Buffer,
		spv.CapabilityInt8, spv.CapabilityInt16, spv.CapabilityInt64, spv.CapabilityGroups, spv.CapabilityGenericPointer,
		spv.CapabilityUniformDecoration,
	}},
	{"cl_khr_fp16", "", capabilities{spv.CapabilityFloat16}},
	{"cl_khr_fp64", "", capabilities{spv.CapabilityFloat64}},
	{"cl_khr_int64_base_atomics", "", capabilities{spv.CapabilityInt64Atomics}},
	{"__opencl_c_pipes", "", capabilities{spv.CapabilityPipes}},
	{"__opencl_c_images", "", capabilities{
		spv.CapabilityImageBasic, spv.CapabilityLiteralSampler, spv.CapabilitySampled1D, spv.CapabilityImage1D,
		spv.CapabilitySampledBuffer, spv.CapabilityImageBuffer,
	}},
	{"__opencl_c_read_write_images", "", capabilities{spv.CapabilityImageReadWrite}},

	{"cl_khr_spirv_linkonce_odr", "SPV_KHR_linkonce_odr", nil},
	{"cl_khr_spirv_no_integer_wrap_decoration", "SPV_KHR_no_integer_wrap_decoration", nil},
	{"cl_khr_expect_assume", "SPV_KHR_expect_assume", capabilities{spv.CapabilityExpectAssumeKHR}},
	{"cl_khr_extended_bit_ops", "SPV_KHR_bit_instructions", capabilities{spv.CapabilityBitInstructions}},
	{"cl_khr_kernel_clock", "SPV_KHR_shader_clock", capabilities{spv.CapabilityShaderClockKHR}},
	{"cl_khr_work_group_uniform_arithmetic", "SPV_KHR_uniform_group_instructions", capabilities{spv.CapabilityGroupUniformArithmeticKHR}},
	{"cl_khr_integer_dot_product", "SPV_KHR_integer_dot_product", capabilities{
		spv.CapabilityDotProduct, spv.CapabilityDotProductInput4x8Bit, spv.CapabilityDotProductInput4x8BitPacked,
	}},
	{"cl_ext_float_atomics", "SPV_EXT_shader_atomic_float_add SPV_EXT_shader_atomic_float_min_max", capabilities{
		spv.CapabilityAtomicFloat32AddEXT, spv.CapabilityAtomicFloat32MinMaxEXT,
	}},
	{"__opencl_c_ext_fp64_global_atomic_add", "", capabilities{spv.CapabilityAtomicFloat64AddEXT, spv.CapabilityAtomicFloat64MinMaxEXT}},

	{"__opencl_c_subgroups", "", capabilities{spv.CapabilitySubgroupDispatch}},
	{"cl_khr_subgroup_non_uniform_vote", "", capabilities{spv.CapabilityGroupNonUniform, spv.CapabilityGroupNonUniformVote}},
	{"cl_khr_subgroup_ballot", "", capabilities{spv.CapabilityGroupNonUniformBallot}},
	{"cl_khr_subgroup_non_uniform_arithmetic", "", capabilities{spv.CapabilityGroupNonUniformArithmetic}},
	{"cl_khr_subgroup_clustered_reduce", "", capabilities{spv.CapabilityGroupNonUniformClustered}},
	{"cl_khr_subgroup_shuffle", "", capabilities{spv.CapabilityGroupNonUniformShuffle}},
	{"cl_khr_subgroup_shuffle_relative", "", capabilities{spv.CapabilityGroupNonUniformShuffleRelative}},
	{"cl_khr_subgroup_rotate", "SPV_KHR_subgroup_rotate", capabilities{spv.CapabilityGroupNonUniformRotateKHR}},
	{"cl_intel_subgroups", "SPV_INTEL_subgroups", capabilities{
		spv.CapabilitySubgroupShuffleINTEL, spv.CapabilitySubgroupBufferBlockIOINTEL, spv.CapabilitySubgroupImageBlockIOINTEL,
	}},
}

// SPIRV returns what modules may use, if the compiler takes any.
func (c *Capabilities) SPIRV() SPIRVSupport {
	s := SPIRVSupport{InstructionSets: []string{"OpenCL.std", "OpenCL.DebugInfo.100"}}
	for _, offer := range spirvOffers {
		if offer.with == "" || c.Has(offer.with) {
			s.Extensions = append(s.Extensions, strings.Fields(offer.extensions)...)
			s.Capabilities = append(s.Capabilities, offer.capabilities...)
		}
	}
	return s
}
